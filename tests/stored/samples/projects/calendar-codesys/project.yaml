format: 1
name: calendar
program: main.st
dialect: codesys
retain: true
