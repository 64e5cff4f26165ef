format: 1
name: bench
cycle: 5ms

commands:
  panel: {select: [start, stop], modbus: holding 0, coils: 0}

inputs:
  speed: {type: REAL, min: 0, max: 100, modbus: holding 2, status: input 20}
  level: {type: INT, min: -50, max: 50, modbus: holding 4}
  flags: {type: WORD, modbus: holding 5}
  wide: {type: DWORD, modbus: holding 6}
  small: {type: SINT, modbus: holding 8}
  octet: {type: BYTE, modbus: holding 9}
  switch: {type: BOOL, modbus: holding 10}
  delay: {type: TIME, modbus: holding 11}
  exact: {type: LREAL, modbus: holding 13}
  huge: {type: LINT, modbus: holding 17}
  table: {type: DINT, size: 3, modbus: holding 21}
  divisor: {type: INT, default: 1, modbus: holding 30}
  lamps: {type: BOOL, size: 12, modbus: coil 10}
  guard: {type: BOOL, modbus: coil 2}

blocks:
  starts: {type: CTU, cu: panel.start, pv: 0}
  stops: {type: CTU, cu: panel.stop, pv: 0}
  motor: {type: RS, s: panel.start, r1: panel.stop}
  share: {type: DIV, in1: 100, in2: divisor}

outputs:
  started: {from: starts.cv, modbus: input 0}
  stopped: {from: stops.cv, modbus: input 1}
  level_seen: {from: level, modbus: input 2}
  ratio: {from: share.out, modbus: input 5, status: discrete 3}
  shown: {from: level, modbus: holding 31, status: input 21}
  running: {from: motor.q1, modbus: discrete 0, safe: false}
