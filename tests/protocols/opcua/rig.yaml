name: rig
doc: Every kind of tag.
commands:
  panel: {select: [start, stop], doc: The buttons}
  other: [go]
inputs:
  flag: {type: BOOL, labels: {0: shut, 1: open}}
  i8: SINT
  i16: INT
  i32: DINT
  i64: LINT
  u8: USINT
  u16: UINT
  u32: UDINT
  u64: ULINT
  w8: BYTE
  w16: WORD
  w32: DWORD
  w64: LWORD
  f32: REAL
  f64: LREAL
  delay: {type: TIME, min: 0, max: 2s}
  speed: {type: REAL, min: 0, max: 100, unit: "%", doc: "Belt <speed> & more"}
  mass: {type: LREAL, unit: stone}
  state: {type: UINT, labels: {0: idle, 5: running}}
  table: {type: INT, size: 4, min: -100}
  octets: {type: BYTE, size: 2}
  delays: {type: TIME, size: 2}
  divisors: {type: INT, size: 2, default: 1}
  Уставка: INT
blocks:
  tick: {type: ADD, in: [prev tick, 1], with: {type: UDINT}}
  next: {type: ADD, in: [prev starts, 1], with: {type: UDINT}}
  starts: {type: MEMORY, in: next, write: panel.start}
  seen: {type: MEMORY, in: i16, write: panel.start}
  share: {type: DIV, each: 2, in1: 100, in2: divisors}
  sum: {type: ADD, in: [i32, i16]}
outputs:
  tick: tick
  tock: tick
  pulse: panel.start
  starts: starts
  seen: seen
  share: share.out
  sum: sum
  lamp: {from: flag, safe: false}
