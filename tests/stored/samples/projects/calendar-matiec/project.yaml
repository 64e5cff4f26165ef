format: 1
name: calendar
program: main.st
dialect: matiec
retain: true
