format: 1
name: codesys
program: main.st
dialect: codesys
retain: true
