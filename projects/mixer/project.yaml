format: 1
name: mixer
doc: A batch mixer whose sequence is a Sequential Function Chart. Open the block "batch" to see it.
cycle: 50ms
screen: screen.yaml
include: [batch.st, tank.st]

commands:
  order: {select: [start, hold, resume, abort], modbus: holding 0, coils: 0}

inputs:
  water_wanted: {type: REAL, default: 60, min: 20, max: 75, unit: L, retain: true, modbus: holding 2}
  syrup_wanted: {type: REAL, default: 10, min: 0, max: 20, unit: L, retain: true, modbus: holding 4}
  heat_to: {type: REAL, default: 60, min: 30, max: 90, unit: °C, retain: true, modbus: holding 6}
  mix_time: {type: TIME, default: 5s, min: 1s, max: 1m, retain: true, modbus: holding 8}
  serve_cold: {type: BOOL, retain: true, modbus: coil 10, doc: The batch is cooled before it is drained}
  mains_failed: {type: BOOL, modbus: coil 11, doc: "For an exercise: no water comes"}

blocks:
  batch:
    type: Batch
    start: order.start
    hold: order.hold
    resume: order.resume
    abort: order.abort
    level: prev tank.level
    syrup_added: prev tank.syrup_added
    temperature: prev tank.temperature
    water_wanted: water_wanted
    syrup_wanted: syrup_wanted
    heat_to: heat_to
    mix_time: mix_time
    serve_cold: serve_cold
  tank:
    type: Tank
    water: batch.water
    syrup: batch.syrup
    heater: batch.heater
    cooler: batch.cooler
    drain: batch.drain
    mains_failed: mains_failed
    seconds: 0.05
  dry: {type: AND, in: [batch.water, not tank.flowing]}

alarms:
  no_water: {when: dry, delay: 2s, message: The water valve is open and nothing flows, priority: 600, modbus: discrete 20}

outputs:
  phase: {from: batch.progress, modbus: input 0, doc: How far the batch has come}
  batches: {from: batch.batches, modbus: input 1, doc: How many were finished}
  level: {from: tank.level, unit: L, min: 0, max: 100, modbus: input 2}
  temperature: {from: tank.temperature, unit: °C, modbus: input 4}
  water_valve: {from: batch.water, safe: false, modbus: discrete 0}
  syrup_pump: {from: batch.syrup, safe: false, modbus: discrete 1}
  heater: {from: batch.heater, safe: false, modbus: discrete 2}
  agitator: {from: batch.agitator, safe: false, modbus: discrete 3}
  cooler: {from: batch.cooler, safe: false, modbus: discrete 4}
  drain_valve: {from: batch.drain, safe: false, modbus: discrete 5}
  horn: {from: batch.horn, safe: false, modbus: discrete 6}
  held: {from: batch.on_hold, modbus: discrete 7}
  aborting: {from: batch.giving_up, modbus: discrete 8}

checks:
  heats_or_cools: {never: heater AND cooler}
  no_syrup_lost: {never: drain_valve AND syrup_pump, doc: No syrup is pumped into an open tank}
