format: 1
name: boiler
doc: Three-element drum level control, with voted transmitters and a low-level trip.
cycle: 20ms
screen: screen.yaml

parameters:
  trip_level: {type: REAL, default: -150, doc: The burner trips below this level}
  alarm_band: {type: REAL, default: 80, doc: The level alarm comes this far from the setpoint}

enums:
  Cause: [none, low_level, failed_transmitters]

devices:
  drum: {tcp: "127.0.0.1:5021", poll: 40ms, timeout: 2s}

commands:
  burner: {select: [start, stop, reset], modbus: holding 0, coils: 0, doc: Reset clears a trip whose cause is gone}
  feed: {select: [auto, manual], modbus: holding 1, coils: 3, doc: Who moves the feed valve}
  alarms: {select: [ack], coils: 5, doc: Acknowledges all alarms}

inputs:
  setpoint: {type: REAL, min: -100, max: 100, unit: mm, retain: true, modbus: holding 2, doc: The level to hold}
  load: {type: REAL, min: 0, max: 100, default: 50, unit: "%", retain: true, modbus: holding 4, doc: Steam demand}
  manual_valve:
    type: REAL
    min: 0
    max: 100
    unit: "%"
    follow: position
    retain: true
    modbus: holding 6
    doc: The feed valve in manual
  break_transmitters: {type: BOOL, size: 3, modbus: coil 10, doc: For exercises with the plant model}

  level_a: &transmitter
    type: REAL
    unit: mm
    doc: A level transmitter
    modbus: holding 20
    status: input 20
    field: &level {device: drum, modbus: input 0, raw: [0, 27648], scaled: [-300, 300]}
  level_b: {<<: *transmitter, modbus: holding 22, status: input 21, field: {<<: *level, modbus: input 1}}
  level_c: {<<: *transmitter, modbus: holding 24, status: input 22, field: {<<: *level, modbus: input 2}}
  steam_flow:
    type: REAL
    unit: t/h
    modbus: holding 26
    status: input 23
    field: &flow {device: drum, modbus: input 3, raw: [0, 27648], scaled: [0, 150]}
  feed_flow: {type: REAL, unit: t/h, modbus: holding 28, status: input 24, field: {<<: *flow, modbus: input 4}}

blocks:
  # The level: the median of three, so one transmitter may fail or lie.
  voted: {type: MEDIAN3, in1: level_a, in2: level_b, in3: level_c, tolerance: 40}
  level: {type: LAG, in: voted.out, t: 200ms}
  measured: {type: QUALITY, in: level}

  # The trip: two votes out of three, where a failed transmitter votes to trip.
  low_a: {type: LT, in: [level_a, trip_level]}
  low_b: {type: LT, in: [level_b, trip_level]}
  low_c: {type: LT, in: [level_c, trip_level]}
  unsafe: {type: VOTE_2OO3, in1: low_a, in2: low_b, in3: low_c}
  trips: {type: AND, in: [unsafe.out, prev lit.q1]}
  clears: {type: AND, in: [burner.reset, not unsafe.out]}
  tripped: {type: SR, s1: trips, r: clears, retain: true}
  why: {type: SEL, g: measured.bad, in0: Cause#low_level, in1: Cause#failed_transmitters}
  cause: {type: MEMORY, in: why, write: trips, reset: not tripped}
  off: {type: OR, in: [burner.stop, unsafe.out, tripped]}
  lit: {type: RS, s: burner.start, r1: off}
  demand: {type: SEL, g: lit, in0: 0, in1: load}
  firing: {type: RATE_LIMIT, in: demand, up: 25, down: 1e6}

  # The feed: replace the steam that leaves, and trim that by the level. With no level, shut the valve.
  by_hand: {type: RS, s: feed.manual, r1: feed.auto, retain: true}
  opened: {type: OR, in: [by_hand, measured.bad], doc: The level loop has no say and follows the real flow}
  level_loop:
    type: PID
    doc: Asks for the feed flow that holds the level
    sp: setpoint
    pv: level
    kp: 1.2
    ti: 8s
    feedforward: steam_flow
    max: 130
    track: opened
    track_out: feed_flow

  # After a restart every input is bad until its first poll. That is no reason to shut a valve that was set by hand.
  answers: {type: OR, in: [drum.online, not measured.bad]}
  polled: {type: SR, s1: answers}
  may_shut: {type: OR, in: [polled, not by_hand]}
  blind: {type: AND, in: [measured.bad, may_shut], doc: "With no level to go by, the valve is shut"}

  # The PID takes only a changed value. So it is shown its own output, but for the scan that brings an entry.
  entered: {type: AND, in: [by_hand, manual_valve.written]}
  entry: {type: SEL, g: entered, in0: prev flow_loop.out, in1: manual_valve}
  flow_loop:
    type: PID
    doc: Moves the valve to get the flow wanted
    sp: level_loop.out
    pv: feed_flow
    kp: 0.8
    ti: 500ms
    manual: by_hand
    manual_out: entry
    track: blind
  position: {type: SEL, g: by_hand, in0: manual_valve, in1: flow_loop.out}

  # The causes of the alarms, and two lamps that stay lit until their alarm has gone and is acknowledged.
  error: {type: SUB, in: [level, setpoint]}
  distance: {type: ABS, in: error}
  far: {type: GT, in: [distance, alarm_band]}
  doubtful: {type: OR, in: [unsafe.degraded, voted.disagree]}
  started: {type: OR, in: [polled, no_signal.active], doc: The wait for the first poll is over}
  suspect: {type: AND, in: [doubtful, started]}
  too_low: {type: AND, in: [unsafe.out, not measured.bad]}
  lost: {type: AND, in: [measured.bad, polled]}
  steam: {type: QUALITY, in: steam_flow}
  level_unseen: {type: AND, in: [deviation.unacknowledged, not alarms.ack]}
  level_alarm: {type: OR, in: [deviation.active, level_unseen]}
  transmitter_unseen: {type: AND, in: [transmitter.unacknowledged, not alarms.ack]}
  transmitter_alarm: {type: OR, in: [transmitter.active, transmitter_unseen]}

alarms:
  trip: {when: tripped, message: The burner has tripped, priority: 900, ack_when: alarms.ack, modbus: discrete 20}
  low_level: &cause
    when: too_low
    message: The drum level is below the trip level
    priority: 950
    first_out: burner
    max_shelve: 0s
    ack_when: alarms.ack
    modbus: discrete 21
  level_lost: {<<: *cause, when: lost, message: Two level transmitters have failed, modbus: discrete 22}
  deviation: &warning
    when: far
    message: The level is far from the setpoint
    priority: 600
    delay: 500ms
    ack_when: alarms.ack
    modbus: discrete 23
  transmitter: {<<: *warning, when: suspect, message: A level transmitter is bad or disagrees, modbus: discrete 24}
  no_signal: {<<: *warning, when: steam.bad, message: There is no signal from the drum, delay: 3s, modbus: discrete 25}

outputs:
  level: {from: level, unit: mm, min: -300, max: 300, modbus: input 0, status: input 25, doc: The voted drum level}
  feed_valve:
    from: flow_loop.out
    unit: "%"
    safe: 0
    retain: true
    modbus: input 2
    field: &percent {device: drum, modbus: holding 0, raw: [0, 27648], scaled: [0, 100]}
  firing: {from: firing, unit: "%", safe: 0, modbus: input 4, field: {<<: *percent, modbus: holding 1}}
  burner_on: {from: lit, safe: false, modbus: discrete 0, field: {device: drum, modbus: coil 0}, doc: The fuel valve}
  tripped: {from: tripped, modbus: discrete 1, doc: The burner has tripped and needs a reset}
  trip_cause: {from: cause, type: Cause, retain: true, modbus: input 6, doc: "Why the burner tripped, until the reset"}
  unsafe: {from: unsafe.out, modbus: discrete 6, doc: "Two transmitters are low or bad, so a reset is refused"}
  trips_at: {from: trip_level, unit: mm, doc: The level below which the burner trips}
  can_start: {from: not off, safe: false, modbus: discrete 2, doc: Nothing holds the burner off}
  in_manual: {from: by_hand, modbus: discrete 3, doc: The operator moves the feed valve}
  level_alarm: {from: level_alarm, modbus: discrete 4, doc: The level is far from the setpoint}
  transmitter_alarm: {from: transmitter_alarm, modbus: discrete 5, doc: A transmitter has failed or disagrees}
  broken: {from: break_transmitters, field: {device: drum, modbus: coil 10}, doc: Tells the plant model what to break}

checks:
  off_while_tripped: {never: burner_on AND tripped, doc: The fuel valve is shut for as long as the trip stands}
