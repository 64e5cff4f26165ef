format: 1
name: included
doc: Structured Text in a diagram.
retain: true
include: [blocks.st]

inputs:
  a: BOOL
  b: BOOL
  c: BOOL
  n: INT
  x: REAL

blocks:
  standard: {type: Standard, a: a, b: b, c: c, n: n, x: x}
  filler: {type: Filler, a: a, b: b, c: c, n: n, x: x}
  buttons: {type: Button, each: 2, pressed: [a, b], released: c, shared: filler.clicks}
  clamp: {type: Clamp, given: n}
  census: {type: Census, go: b}

outputs:
  digest: standard.digest
  clicks: filler.clicks
  share: filler.share
  presses: buttons.presses
  clamped: clamp.out
  seen: census.seen
