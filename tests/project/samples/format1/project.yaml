# Format 1, with every key. Later releases must read it as it stands: add a new sample rather than edit this one.
format: 1
name: mixer
doc: Смеситель
cycle: 20ms
retain: false
loop_budget: 1000
screen: screen
include: [valves.yaml]

modbus: {unit: 3, word_order: low-first, byte_order: high-first, system: 8000}
devices:
  rack: {tcp: "127.0.0.1:1502", unit: 2, poll: 50ms, timeout: 500ms, word_order: low-first, byte_order: low-first}
  drive: {rtu: COM3, baud: 9600, parity: none, stop_bits: 2}

enums:
  Stage: [idle, filling_up]

parameters:
  tanks: {type: UINT, default: 2, min: 1, max: 4, doc: How many}
  recipe: {type: REAL, size: tanks, default: [1.5, 2.5]}

commands:
  panel: {select: [start, stop], modbus: holding 0, coils: 0, doc: Buttons}

inputs:
  уровень:
    type: REAL
    size: tanks
    default: [1, 3]
    min: 0
    max: 10
    unit: м
    doc: Уровень в баках
    retain: true
    modbus: holding 10
    status: discrete 5
    field: {device: rack, modbus: input 0, type: INT, raw: [0, 27648], scaled: [0, 10], substitute: 0}
  grade: {type: INT, labels: {0: fine, 1: coarse}}

macros:
  Below:
    inputs: {level: REAL, wanted: REAL}
    blocks:
      low: {type: LT, in: [level, wanted]}
    outputs: {low: low.out}

blocks:
  stage:
    type: CHOOSE
    when: [panel.stop, panel.start]
    then: [Stage#idle, Stage#filling_up]
    else: prev stage
    retain: true
    doc: The state machine
  idle: {type: EQ, in1: stage, in2: Stage#idle}
  tank: {type: Below, each: tanks, level: уровень, wanted: recipe}
  valves: {type: Valves, wanted: tank.low, enable: not idle, with: {count: tanks, travel: 40ms}}

outputs:
  stage: {from: stage, type: Stage, modbus: input 0}
  open: {from: valves.open, size: 4, modbus: discrete 0, safe: false}
  speed:
    from: stage
    type: DINT
    default: 1
    min: 0
    max: 1
    unit: rpm
    doc: Of the stirrer
    labels: [slow, fast]
    retain: true
    status: input 9
    field: {device: drive, modbus: holding 4}
