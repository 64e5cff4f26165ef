format: 1
name: simulated
retain: true
inputs:
  a: BOOL
  b: BOOL
  c: BOOL
  n: {type: INT, simulate: {count: 1}}
  x: REAL
  saw: {type: REAL, simulate: {ramp: [0, 10], period: 700ms}}
  pulse: {type: BOOL, simulate: {square: [false, true], period: 300ms}}
  dice: {type: USINT, size: 2, simulate: {noise: [1, 6], period: 50ms}}
  noise: {type: REAL, simulate: {noise: [-1, 1]}}
  played: {type: REAL, simulate: {replay: x.csv}}
blocks:
  wait: {type: TON, in: pulse, pt: 100ms}
outputs:
  late: wait.q
