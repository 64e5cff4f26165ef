format: 1
name: station
doc: Pumps that take turns to fill a reservoir. They fill it up at night, and by day only keep a reserve.
cycle: 1s
screen: screen.yaml

parameters:
  pumps: {type: INT, default: 2, min: 2, max: 8}
  night_from: {type: TOD, default: "22:00", doc: When the cheap tariff begins}
  night_until: {type: TOD, default: "06:00"}

commands:
  request: {select: [fill], coils: 0, doc: "Fills the reservoir once, whatever the tariff"}

inputs:
  level: {type: REAL, default: 50, unit: "%", modbus: {at: input 0, type: UINT, scale: 0.01}, status: discrete 11}
  tripped: {type: BOOL, size: pumps, modbus: coil 10, doc: A pump's motor protection has tripped}
  manual: {type: BOOL, size: pumps, retain: true, doc: "A pump is left out of the turns, and started and stopped by hand"}
  start: {type: BOOL, size: pumps, doc: Starts a pump that is in manual}
  stop: {type: BOOL, size: pumps}
  well_low: {type: BOOL, modbus: coil 20, doc: "The well's low-level switch: a pump would run dry"}

macros:
  Pump:
    inputs: {called: BOOL, manual: BOOL, start: BOOL, stop: BOOL, tripped: BOOL, full: BOOL, dry: BOOL}
    blocks:
      overfills: {type: AND, in: [manual, full]}
      held: {type: OR, in: [tripped, overfills, dry]}
      motor: {type: MOTOR, auto: not manual, request: called, start: start, stop: stop, interlock: held}
    outputs: {out: motor.out}
    alarms:
      trip: {when: tripped, message: Pump tripped, priority: 650}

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

  # No pump may run dry, even in manual. A switch that cannot be trusted counts as an empty well.
  well_switch: {type: QUALITY, in: well_low}
  dry: {type: SEL, g: well_switch.good, in0: true, in1: well_low}

  # The duty passes to the next pump after each run, and at once from one that has tripped or is in manual.
  finished: {type: F_TRIG, clk: needed}
  left_out: {type: OR, each: pumps, in: [tripped, manual]}
  duty_left_out: {type: ARRAY_READ, in: left_out, index: prev duty.out}
  hand_over: {type: OR, in: [finished, duty_left_out]}
  turns: {type: ACCUMULATOR, add: hand_over, with: {type: DINT}, retain: true}
  duty: {type: MOD, in1: turns, in2: pumps}
  on_duty: {type: EQ, each: pumps, in: [duty, index]}
  leads: {type: AND, each: pumps, in: [on_duty, needed]}
  called: {type: OR, each: pumps, in: [leads, urgent]}
  pump:
    type: Pump
    each: pumps
    called: called
    manual: manual
    start: start
    stop: stop
    tripped: tripped
    full: full
    dry: dry
  running: {type: ARRAY_COUNT, in: pump, value: true}

outputs:
  run: {from: pump, safe: false, modbus: discrete 0, doc: Each pump's contactor}
  running: {from: running, safe: 0, modbus: input 2, doc: How many pumps run}
  duty: {from: duty, modbus: input 4, doc: "The pump that starts first, from 0"}
  night: {from: night, modbus: discrete 10, doc: The cheap tariff applies}
  filling: {from: asked, doc: The reservoir is being filled on request}
  dry: {from: dry, modbus: discrete 12, doc: "The well is low or its switch has failed, so no pump can run"}
  start_at: {from: start_at, unit: "%", doc: A pump starts below this level}
  stop_at: {from: stop_at, unit: "%", doc: It stops above this one}

alarms:
  low_level: {of: level, low: 20, low_low: 10, deadband: 2, delay: 10s, message: The reservoir is running empty, priority: 850}
  high_level: {of: level, high: 98, deadband: 1, delay: 10s, message: The reservoir is about to overflow, priority: 700}
  no_level: {when: not measured.good, delay: 5s, message: "There is no level, so no pump starts by itself", priority: 800}
  dry_well: {when: dry, message: "The well is low or its switch has failed, so no pump can run", priority: 900}

checks:
  no_dry_run:
    never: running > 0 AND (well_low OR NOT GOOD(well_low))
    doc: No pump runs unless the switch says that the well has water
