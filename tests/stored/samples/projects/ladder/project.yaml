format: 1
name: ladder
program: plc.xml
retain: true
