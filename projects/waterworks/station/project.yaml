format: 1
name: station
doc: Pumps that take turns to fill a reservoir. They fill it up at night, and by day only keep a reserve.
cycle: 1s

parameters:
  pumps: {type: INT, default: 2, min: 2, max: 8}
  night_from: {type: TOD, default: "22:00", doc: When the cheap tariff begins}
  night_until: {type: TOD, default: "06:00"}

commands:
  request: {select: [fill], coils: 0, doc: "Fills the reservoir once, whatever the tariff"}

inputs:
  level: {type: REAL, default: 50, unit: "%", modbus: {at: input 0, type: UINT, scale: 0.01}, status: discrete 11}
  tripped: {type: BOOL, size: pumps, modbus: coil 10, doc: A pump's motor protection has tripped}

blocks:
  # The tariff chooses the band in which the level is held.
  clock: {type: CLOCK}
  late: {type: GE, in: [clock.time_of_day, night_from]}
  early: {type: LT, in: [clock.time_of_day, night_until]}
  night: {type: OR, in: [late, early]}
  full: {type: GT, in: [level, 95]}
  asked: {type: RS, s: request.fill, r1: full}
  fill_up: {type: OR, in: [night, asked]}
  start_at: {type: SEL, g: fill_up, in0: 30.0, in1: 90.0}
  stop_at: {type: SEL, g: fill_up, in0: 40.0, in1: 95.0}
  enough: {type: HYSTERESIS, in: level, low: start_at, high: stop_at}
  reserve: {type: HYSTERESIS, in: level, low: 20, high: 30}

  # With no level to go by, the pumps stop, since an overflow is worse than a pause.
  measured: {type: QUALITY, in: level}
  needed: {type: AND, in: [not enough.q, measured.good]}
  urgent: {type: AND, in: [not reserve.q, measured.good]}

  # The duty passes to the next pump after each run, and at once from one that has tripped.
  finished: {type: F_TRIG, clk: needed}
  duty_tripped: {type: ARRAY_READ, in: tripped, index: prev duty.out}
  hand_over: {type: OR, in: [finished, duty_tripped]}
  turns: {type: ACCUMULATOR, add: hand_over, with: {type: DINT}, retain: true}
  duty: {type: MOD, in1: turns, in2: pumps}
  on_duty: {type: EQ, each: pumps, in: [duty, index]}
  leads: {type: AND, each: pumps, in: [on_duty, needed]}
  called: {type: OR, each: pumps, in: [leads, urgent]}
  run: {type: AND, each: pumps, in: [called, not tripped]}
  running: {type: ARRAY_COUNT, in: run, value: true}

outputs:
  run: {from: run, safe: false, modbus: discrete 0, doc: Each pump's contactor}
  running: {from: running, safe: 0, modbus: input 2, doc: How many pumps run}
  duty: {from: duty, modbus: input 4, doc: "The pump that starts first, from 0"}
  night: {from: night, modbus: discrete 10, doc: The cheap tariff applies}
