format: 1
name: bench
cycle: 10ms

commands:
  panel: [kick]

inputs:
  level: {type: REAL, unit: bar}
  exact: LREAL
  count: ULINT
  wait: TIME
  note: STRING(20)
  gear: {type: UINT, labels: {0: neutral, 1: slow, 2: fast}}
  spare: INT

outputs:
  kicked: {from: panel.kick}
  engaged: {from: gear}
