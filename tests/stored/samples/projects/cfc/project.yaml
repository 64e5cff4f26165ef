format: 1
name: cfc
program: plc.xml
retain: true
