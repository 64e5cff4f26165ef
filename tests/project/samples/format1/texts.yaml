format: 1
inputs:
  model: {type: STRING, length: 16, default: KV-100}
  service: {type: DATE, default: "2026-03-29"}
blocks:
  known: {type: EQ, in: [model, "KV-100"]}
  night: {type: DAILY, at: "00:00", weekdays: [thu]}
outputs: {known: known, night: night}
