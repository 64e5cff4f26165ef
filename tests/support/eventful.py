"""A project in which things happen now and then: timers, alarms, checks, the calendar, and a loop that can fail."""

from functools import cache

from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.sources import Sources

SOURCE = """\
FUNCTION_BLOCK Busy
  VAR_INPUT passes : DINT; level : REAL; END_VAR
  VAR_OUTPUT slow : INT; quick : DINT; drift : REAL; fine : LREAL; text : STRING[20]; END_VAR
  VAR i : DINT; END_VAR
  quick := quick + 1;
  slow := DINT_TO_INT(quick / 97) - 3;
  drift := drift + (level - drift) * 0.01;
  fine := INT_TO_LREAL(slow) / 3.0;
  text := SEL(slow MOD 2 = 0, '-a,"%s"', '');
  i := 0;
  WHILE i < passes DO i := i + 1; END_WHILE;
END_FUNCTION_BLOCK
"""
PROJECT = """\
name: eventful
cycle: 100ms
include: [busy.st]
commands:
  panel: {select: [up, other]}
inputs:
  switch: BOOL
  gain: {type: INT, min: -100, max: 100}
  level: REAL
  passes: DINT
  delays: {type: TIME, size: 2}
  note: STRING(12)
blocks:
  busy: {type: Busy, passes: passes, level: level}
  count: {type: CTU, cu: panel.up, r: panel.other, pv: 3}
  wait: {type: TON, in: switch, pt: 7s}
  clock: {type: CLOCK}
  ratio: {type: DIV, in: [count.cv, gain]}
outputs:
  count: count.cv
  late: wait.q
  hour: clock.hour
  ratio: ratio
  slow: busy.slow
alarms:
  late: wait.q
  high: {of: busy.drift, high: 20}
checks:
  small: {always: gain < 50}
  chatter: {always: NOT switch OR busy.quick MOD 20 > 0}
"""
START_TIME, ZONE = "2026-03-29T01:59", "Europe/Berlin"  # the clocks go forward in scan 600

FAILING = """\
PROGRAM main VAR n, tens : DINT; END_VAR
n := n + 1; tens := n / 10; WHILE n = 345 DO tens := tens + 1; END_WHILE;
END_PROGRAM"""
SLEEPY = """\
cycle: 100ms
inputs: {go: BOOL, delay: {type: TIME, default: 33s}}
blocks: {wait: {type: TON, in: go, pt: delay}, longer: {type: TON, in: go, pt: 47s}}
outputs: {done: wait.q}
alarms: {overdue: longer.q}
"""
SYSTEM = """\
controllers:
  a: eventful.yaml
  failing: failing.yaml
  b: sleepy.yaml
  c: sleepy.yaml
"""
SYSTEM_CHECK = "checks: {apart: {never: b.done AND c.done}}\n"


@cache
def system_engine(text):
    """Its member `failing` spends its loop budget in its scan 345."""
    files = {
        "system.yaml": text,
        "eventful.yaml": PROJECT,
        "busy.st": SOURCE,
        "sleepy.yaml": SLEEPY,
        "main.st": FAILING,
    }
    files["failing.yaml"] = "program: main.st\ncycle: 300ms\n"
    return Engine(loader.build(Sources("system.yaml", None, {name: each.encode() for name, each in files.items()})))
