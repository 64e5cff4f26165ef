format: 1
inputs: {heat: BOOL, fan: BOOL}
macros:
  Heater:
    inputs: {wanted: BOOL, cooled: BOOL}
    blocks:
      both: {type: AND, in: [wanted, cooled]}
    outputs: {out: both}
    checks:
      cooled: {always: NOT out OR cooled}
blocks:
  heater: {type: Heater, wanted: heat, cooled: fan}
checks:
  idle: {never: heater AND NOT heat, doc: It heats only on demand}
  heats: {reachable: heater}
  fan_runs: {assume: fan OR NOT heat}
