format: 1
name: codesys-ladder
program: plc.xml
retain: true
