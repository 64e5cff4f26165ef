format: 1
doc: Shared macros
include: []
enums:
  Position: {shut: 0, open: 100}
macros:
  Valves:
    doc: Opens them one at a time
    parameters:
      count: UINT
      travel: {type: TIME, default: 1s}
    inputs:
      wanted: {type: BOOL, size: count, doc: Which to open}
      enable: {type: BOOL, default: true}
    blocks:
      earlier: {type: OR, each: count, in: [left earlier, wanted]}
      first: {type: ARRAY_FIND, in: earlier, value: true}
      chosen: {type: EQ, each: count, in: [first.out, index]}
      go: {type: AND, each: wanted, in: [chosen, enable]}
      moving: {type: TON, each: go, in: go, pt: travel}
    outputs:
      open: {from: moving.q, type: BOOL, size: count, doc: They have opened}
