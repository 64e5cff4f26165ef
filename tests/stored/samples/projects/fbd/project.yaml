format: 1
name: fbd
program: plc.xml
retain: true
