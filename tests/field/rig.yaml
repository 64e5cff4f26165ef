format: 1
name: rig
cycle: 5ms

devices:
  rack: {tcp: 127.0.0.1:0, poll: 20ms, timeout: 1s}
  drive: {tcp: 127.0.0.1:0, unit: 2, poll: 20ms, timeout: 1s, word_order: low-first}

commands:
  panel: {select: [kick]}

inputs:
  level:
    type: REAL
    min: 0
    max: 100
    status: input 0
    field: {device: rack, modbus: input 0, raw: [4000, 20000], scaled: [0, 100]}
  pressure: {type: INT, modbus: holding 5, field: {device: rack, modbus: input 1, substitute: -1}}
  probes: {type: UINT, size: 3, field: {device: rack, modbus: input 4}}
  door: {type: BOOL, field: {device: rack, modbus: discrete 9}}
  speed: {type: REAL, field: {device: drive, modbus: holding 10}}
  demand: {type: REAL, default: 50, modbus: holding 0}
  run: {type: BOOL, default: true}

outputs:
  valve: {from: demand, safe: 10, field: {device: rack, modbus: holding 0, raw: [0, 1000], scaled: [0, 100]}}
  echo: {from: pressure, field: {device: rack, modbus: holding 1}}
  pump: {from: run, safe: false, field: {device: rack, modbus: coil 0}}
  kick: {from: panel.kick, safe: false, field: {device: rack, modbus: coil 1}}
  reference: {from: demand, safe: 0, field: {device: drive, modbus: holding 0, type: UINT}}
