format: 1
cycle: 1s
inputs:
  wave: {type: INT, simulate: {sine: [0, 10], period: 4s, phase: 180}}
  saw: {type: INT, simulate: {ramp: [0, 3], period: 4s}}
  pulse: {type: BOOL, simulate: {square: [false, true], period: 4s, duty: 75%}}
  dice: {type: INT, simulate: {noise: [1, 1000]}}
  parts: {type: INT, simulate: {count: [0, 100], step: 10, period: 1s}}
  volts: {type: REAL, simulate: {replay: day.csv, column: U, repeat: false}}
