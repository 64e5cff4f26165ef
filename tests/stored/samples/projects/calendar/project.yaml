format: 1
name: calendar
retain: true
include: schedule.st
inputs:
  a: BOOL
  n: INT
  text: {type: STRING, length: 12, default: auto}
  stamp: DT
blocks:
  clock: {type: CLOCK}
  job: {type: DAILY, at: "02:30", weekdays: [sat, sun]}
  pulses: {type: ACCUMULATOR, add: job.q}
  own: {type: RTC, in: a, pdt: stamp}
  held: {type: MEMORY, in: text, write: a, initial: "none"}
  schedule: {type: Schedule, a: a}
outputs:
  now: clock.now
  today: clock.date
  time: clock.time_of_day
  pulses: pulses
  own: own.cdt
  held: held
  ahead: schedule.ahead
