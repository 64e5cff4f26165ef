format: 1
name: blocks
doc: Every block that has state.
cycle: 10ms
retain: true

commands:
  panel: {select: [go, reset]}

inputs:
  a: BOOL
  b: BOOL
  c: BOOL
  n: INT
  x: REAL

macros:
  Timers:
    inputs: {run: BOOL}
    blocks:
      late: {type: TON, in: run, pt: 70ms}
      long: {type: TOF, in: run, pt: 90ms}
      pulse: {type: TP, in: run, pt: 60ms}
      ticks: {type: PULSE_GENERATOR, enable: run, period: 40ms, width: 20ms}
      alarm: {type: ALARM, in: run, ack: pulse.q, delay: 30ms}
      bits: {type: PACK, in: [late.q, long.q, pulse.q, ticks.q, alarm.q]}
      history: {type: ADD, in: [prev history, bits]}
    outputs: {history: history, elapsed: late.et}

blocks:
  rare: {type: AND, in: [a, b, c, panel.go]}
  timers: {type: Timers, each: 2, run: [a, not a]}
  reset_wins: {type: RS, s: a, r1: c}
  set_wins: {type: SR, s1: b, r: c}
  rise: {type: R_TRIG, clk: a}
  fall: {type: F_TRIG, clk: b}
  train: {type: PULSE_TRAIN, start: a, count: 5, period: 30ms, hold: c, reset: panel.reset}
  up: {type: CTU, cu: a, r: rare, pv: 3}
  down: {type: CTD, cd: b, ld: rare, pv: 4}
  both: {type: CTUD, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5, with: {type: SINT}}
  up_int: {type: CTU_INT, cu: a, r: rare, pv: 3}
  down_int: {type: CTD_INT, cd: b, ld: rare, pv: 4}
  both_int: {type: CTUD_INT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  up_dint: {type: CTU_DINT, cu: a, r: rare, pv: 3}
  down_dint: {type: CTD_DINT, cd: b, ld: rare, pv: 4}
  both_dint: {type: CTUD_DINT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  up_lint: {type: CTU_LINT, cu: a, r: rare, pv: 3}
  down_lint: {type: CTD_LINT, cd: b, ld: rare, pv: 4}
  both_lint: {type: CTUD_LINT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  up_uint: {type: CTU_UINT, cu: a, r: rare, pv: 3}
  down_uint: {type: CTD_UINT, cd: b, ld: rare, pv: 4}
  both_uint: {type: CTUD_UINT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  up_udint: {type: CTU_UDINT, cu: a, r: rare, pv: 3}
  down_udint: {type: CTD_UDINT, cd: b, ld: rare, pv: 4}
  both_udint: {type: CTUD_UDINT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  up_ulint: {type: CTU_ULINT, cu: a, r: rare, pv: 3}
  down_ulint: {type: CTD_ULINT, cd: b, ld: rare, pv: 4}
  both_ulint: {type: CTUD_ULINT, cu: a, cd: b, r: panel.reset, ld: rare, pv: 5}
  total: {type: ACCUMULATOR, in: n, add: rise, reset: rare, initial: 7}
  spent: {type: ACCUMULATOR, in: 3ms, add: train.q}
  cell: {type: MEMORY, in: x, write: fall, reset: rare, initial: 1.5}
  dice: {type: RANDOM, draw: a, min: 0, max: 5, with: {type: INT}}
  cells: {type: ARRAY_MEMORY, index: dice, value: n, write: b, reset: rare, with: {size: 5}}
  sum: {type: INTEGRATOR, in: x, reset: rare, hold: c, initial: 2}
  smooth: {type: LAG, in: x, t: 200ms}
  delayed: {type: DEAD_TIME, in: x, t: 50ms, with: {size: 8}}
  coarse: {type: DEAD_TIME, in: sum, t: 300ms, with: {size: 6}}
  ramp: {type: RATE_LIMIT, in: x, up: 30, down: 20}
  switch: {type: HYSTERESIS, in: x, high: 3, low: -3}
  gain: {type: SEL, g: b, in0: 0.5, in1: 0.75}
  loop:
    type: PID
    sp: 5
    pv: x
    kp: gain
    ti: 500ms
    td: 20ms
    feedforward: smooth
    manual: c
    manual_out: cell
    track: rare
    track_out: 40
  share: {type: DIV, in1: 100, in2: n}

outputs:
  history: timers.history
  elapsed: timers.elapsed
  latches: reset_wins
  count: both.cv
  total: total
  spent: spent
  cells: cells
  sum: sum
  delayed: delayed
  coarse: coarse
  ramp: ramp
  switch: switch
  valve: loop.out
  share: share.out
