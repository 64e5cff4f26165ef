format: 1
program: main.st
dialect: matiec
inputs:
  button: {modbus: coil 3, doc: The button}
outputs:
  lamp: {modbus: discrete 1, safe: false}
