format: 1
name: conveyor
doc: A belt with <b>a guard</b>.

commands:
  panel: {select: [start, stop], modbus: holding 0, doc: The buttons at the belt}

inputs:
  guard_closed: {type: BOOL, doc: <img src=x onerror="window.injected=1">}
  speed: {type: REAL, min: 0, max: 100, unit: "%", modbus: holding 2}
  gear: {type: UINT, default: 1, labels: {0: neutral, 1: slow, 2: fast}}
  delay: {type: TIME, default: 20ms}
  recipe: {type: INT, size: 3}
  odometer: LINT
  reading: LREAL

macros:
  Debounce:
    inputs: {raw: BOOL, time: TIME}
    blocks:
      wait: {type: TON, in: raw, pt: time}
    outputs: {steady: wait.q}
  Double:
    inputs: {number: INT}
    blocks:
      twice: {type: MUL, in: [number, 2]}
    outputs: {result: twice.out}

blocks:
  guard: {type: Debounce, raw: guard_closed, time: delay}
  halt: {type: OR, in: [panel.stop, not guard.steady], doc: "</title><script>window.injected=1</script>"}
  motor: {type: RS, s: panel.start, r1: halt.out}
  secret: {type: ADD, in: [prev secret.out, 1], with: {type: UDINT}}
  share: {type: DIV, in: [100, gear], with: {type: UINT}}
  doubled: {type: Double, each: recipe, number: recipe}

outputs:
  running: {from: motor.q1, modbus: discrete 0, safe: false}
  started: {from: panel.start}
  ratio: {from: share.out}
  engaged: {from: gear, labels: {0: neutral, 1: slow, 2: fast}}
