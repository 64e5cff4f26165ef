format: 1
name: "$name"
doc: A conveyor that runs only while its guard is closed.
cycle: 10ms

parameters:                       # fixed at compile time: --set settle=80ms
  settle: {type: TIME, default: 50ms}

commands:                         # each press is true for one scan
  panel: {select: [start, stop], modbus: holding 0, coils: 0, doc: The operator's buttons}

inputs:                           # clients write these
  guard_closed: {type: BOOL, modbus: coil 10, doc: The guard's limit switch}

blocks:                           # they run in this order, once a scan
  guard: {type: TON, in: guard_closed, pt: settle}
  halt: {type: OR, in: [panel.stop, not guard.q]}
  motor: {type: RS, s: panel.start, r1: halt.out}
  starts: {type: CTU, cu: motor.q1}

outputs:                          # clients read these
  running: {from: motor.q1, modbus: discrete 0, safe: false, doc: The motor's contactor}
  starts: {from: starts.cv, modbus: input 0, doc: How often it has started}
