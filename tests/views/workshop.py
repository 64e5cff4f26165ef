"""A system with a member in each kind of language, for the tests of the engineering view's tools."""

from tests.iec.plcopen.sheets import Sheet, pou, project

LINE = """\
include: [stage.st]
enums:
  phase: [idle, warming_up, done]
parameters:
  limit: {type: INT, default: 17, doc: The most parts}
commands:
  panel: {select: [start, stop], modbus: holding 0, coils: 4}
devices:
  link: {tcp: "127.0.0.1:1", poll: 20ms}
inputs:
  jog: {type: BOOL, modbus: coil 0}
  wanted: {type: phase, modbus: holding 1}
  levels: {type: INT, size: 3, modbus: holding 10}
  echo: {type: INT, follow: parts.cv}
  big: LINT
  remote: {type: BOOL, field: {device: link, modbus: coil 0}}
macros:
  Guard:
    parameters:
      delay: {type: TIME, default: 20ms}
    inputs: {raw: BOOL, spare: {type: INT, default: 4}}
    blocks:
      wait: {type: TON, in: raw, pt: delay}
    outputs: {steady: wait.q}
  Double:
    inputs: {number: INT}
    blocks:
      twice: {type: MUL, in: [number, 2]}
    outputs: {result: twice.out}
blocks:
  guard: {type: Guard, raw: not jog}
  parts: {type: CTU, cu: jog, pv: limit}
  gate: {type: AND, in: [not jog, true, prev latch.q1]}
  latch: {type: RS, s: panel.start, r1: panel.stop}
  state: {type: SEL, g: jog, in0: phase#idle, in1: phase#warming_up}
  doubled: {type: Double, each: levels, number: levels}
  stage: {type: Stage, go: jog}
alarms:
  jammed: {when: parts.q, message: The belt is jammed}
outputs:
  lamp: {from: guard.steady, safe: false, modbus: discrete 0}
  count: parts.cv
  shown: state.out
  last: doubled.result.2
  sent: {from: true, safe: false, field: {device: link, modbus: coil 1}}
"""

STAGE = """\
FUNCTION_BLOCK Stage
VAR_INPUT go : BOOL; END_VAR
VAR_OUTPUT busy : BOOL; END_VAR VAR spin : BOOL; END_VAR
busy := go;
WHILE spin DO busy := NOT busy; END_WHILE;
END_FUNCTION_BLOCK
"""

PLANT = """\
TYPE
  Colour : (Red, Amber, Green);
  Tank : STRUCT level : INT; light : Colour; END_STRUCT;
END_TYPE

FUNCTION Scale : INT
VAR_INPUT raw : INT; END_VAR
VAR_EXTERNAL gain : INT; END_VAR
Scale := raw * gain;
END_FUNCTION

FUNCTION Unused : INT
Unused := 1;
END_FUNCTION

FUNCTION_BLOCK Filler
VAR_INPUT rate : INT; END_VAR
VAR_IN_OUT tank : Tank; total : INT; END_VAR
tank.level := rate;
total := rate + 1;
END_FUNCTION_BLOCK

PROGRAM Main
VAR_EXTERNAL gain : INT; END_VAR
VAR
  motor AT %QX0.0 : BOOL;
  tanks : ARRAY[1..3] OF Tank;
  lights : ARRAY[0..1] OF Colour := [Amber, Green];
  outputs AT %QW4 : ARRAY[0..2] OF INT;
  first, second : Filler;
  sum, other, feed, at_tank : INT := 1;
END_VAR
motor := TRUE;
first(rate := feed, tank := tanks[1], total := sum);
second(rate := Scale(2), tank := tanks[2], total := other);
tanks[at_tank].light := lights[0];
outputs[1] := LIMIT(0, tanks[2].level, 9);
END_PROGRAM

PROGRAM Listed
VAR
  running AT %QX0.0 : BOOL;
  copy AT %QX0.2 : BOOL; taken AT %QX0.1 : BOOL;
END_VAR
LD running
ST copy
END_PROGRAM

PROGRAM Sequence
VAR_EXTERNAL gain : INT; END_VAR
VAR horn : BOOL; END_VAR
INITIAL_STEP Waiting: END_STEP
TRANSITION FROM Waiting TO Loud := gain > 5; END_TRANSITION
STEP Loud: horn(N); Lower(N); END_STEP
ACTION Lower:
  gain := 3;
END_ACTION
END_PROGRAM

CONFIGURATION Site
VAR_GLOBAL gain : INT := 2; END_VAR
RESOURCE One ON PLC
  TASK Fast(INTERVAL := T#10ms, PRIORITY := 0);
  PROGRAM main WITH Fast : Main;
  PROGRAM listed WITH Fast : Listed;
  PROGRAM sequence WITH Fast : Sequence;
END_RESOURCE
END_CONFIGURATION
"""

WRAPPER = """\
program: plant.st
outputs:
  motor: {safe: false}
alarms:
  overfull: {of: sum, high: 100}
"""

SYSTEM = """\
format: 1
name: workshop
controllers:
  line: {project: line.yaml, unit: 1, devices: {link: plant}}
  plant: {project: plant.yaml, unit: 2}
  rungs: {project: rungs.yaml, unit: 3}
"""


def ladder():
    sheet = Sheet("LD", step=0)
    rail = sheet.rail()
    sheet.coil("lamp", sheet.contact("button", rail, at=(80, 30), negated="true"), at=(240, 30))
    pins = {"CU": sheet.contact("button", rail, at=(80, 100)), "R": sheet.input("lamp", at=(80, 150))}
    modifiers = {"CU": {"edge": "rising"}, "R": {"negated": "true"}}
    sheet.block(
        "count: CTU", pins | {"PV": sheet.input("7", at=(80, 190)), "EN": []}, "Q", modifiers=modifiers, at=(240, 100)
    )
    both = {"IN1": sheet.input("button", at=(80, 260)), "IN2": sheet.input("lamp", at=(80, 300))}
    gate = sheet.block("AND", both, modifiers={"IN1": {"negated": "true"}}, at=(240, 260))
    sheet.output("both", gate.OUT, at=(380, 260))
    return project(pou(sheet, "button AT %IX0.0: BOOL; lamp AT %QX0.0: BOOL; both: BOOL; count: CTU"))


def write_workshop(folder):
    files = {"line.yaml": LINE, "stage.st": STAGE, "plant.st": PLANT, "plant.yaml": WRAPPER, "system.yaml": SYSTEM}
    files |= {"rungs.xml": ladder(), "rungs.yaml": "program: rungs.xml\noutputs:\n  lamp: {safe: false}\n"}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "system.yaml"
