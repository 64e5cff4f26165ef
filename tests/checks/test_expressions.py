"""What a check's text can say, and what it is told when it cannot."""

from functools import cache

import pytest

from plc import PlcError
from plc.core.engine import Engine
from plc.frontend import loader
from plc.frontend.checks import compile_condition
from plc.ir import Load, Store
from plc.ir.interpreter import Interpreter
from plc.model.datatypes import BOOL
from plc.model.sources import Sources
from tests.project.building import build, examples, page, problems

DIAGRAM = """
parameters:
  top: {type: INT, default: 7}
  table: {type: INT, size: 3, default: [4, 5, 6]}
  opens: {type: TOD, default: "06:00"}
enums: {Phase: [idle, filling_up, done]}
commands: {panel: [start, stop]}
inputs:
  levels: {type: INT, size: 4, default: [10, 20, 30, -1]}
  at: {type: UINT, default: 2}
  big: {type: DINT, default: 2147483647}
  real: {type: REAL, default: 1.5}
  word: {type: WORD, default: 8}
  text: {type: STRING, default: hello}
  phase: {type: Phase, default: 1}
  flags: {type: BOOL, size: 2, default: [false, true]}
  уровень: {type: INT, default: 3}
  step: {type: INT, default: 1}
  time: {type: TIME, default: 5s}
  by: {type: INT, default: 2}
  min: {type: INT, default: 9}
  mod: {type: INT, default: 4}
  checks: {type: BOOL, default: true}
macros:
  Pump:
    inputs: {called: BOOL}
    blocks:
      motor: {type: MOVE, in: called}
    outputs: {runs: motor, rests: not motor}
blocks:
  filling_up: {type: MOVE, in: false}
  latch: {type: RS, s: true, r1: false}
  pump: {type: Pump, each: 2, called: flags}
  ratio: {type: DIV, in: [at, 0]}
alarms: {trip: latch}
"""
PROGRAM = """
TYPE Colour : (Red, Green); Motor : STRUCT speed : INT := 5; runs : BOOL; END_STRUCT; END_TYPE
PROGRAM Main
VAR CONSTANT TOP : INT := 2; END_VAR
VAR
  lamp AT %QX0.1 : BOOL; colour : Colour := Green; motors : ARRAY[1..2] OF Motor; wait : TON; i : INT := 2;
  grid : ARRAY[1..2, -1..0] OF INT := [1, 2, 3, 4]; far : ARRAY[5..6] OF Motor; noon : TOD := TOD#12:00:00;
END_VAR
INITIAL_STEP Fill: Work(N); END_STEP
STEP Drain: END_STEP
TRANSITION FROM Fill TO Drain := FALSE; END_TRANSITION
ACTION Work: lamp := TRUE; motors[2].runs := TRUE; wait(IN := TRUE, PT := T#1s); END_ACTION
END_PROGRAM
CONFIGURATION c RESOURCE r ON PLC TASK t(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM one WITH t : Main;
END_RESOURCE END_CONFIGURATION
"""


@cache
def after_a_scan(name):
    files = {
        "diagram.yaml": DIAGRAM,
        "main.st": PROGRAM,
        "system.yaml": "controllers: {north: diagram.yaml, south: main.st}",
    }
    built = loader.build(Sources(name, files={key: text.encode() for key, text in files.items()}))
    machine = Engine(built, interpreted=True).machine(0)
    machine.run(1)
    return built.program, bytes(machine.memory)


def value_of(text, name, member=""):
    program, scanned = after_a_scan(name)
    memory = bytearray(scanned + b"\0")
    code, value = compile_condition(program, text, memory, member)
    Interpreter([*code, Store(Load(BOOL, len(scanned)), value)]).bind(memory)(1)
    assert memory[: len(scanned)] == scanned
    return memory[len(scanned)]


IN_A_DIAGRAM = [
    "levels[1] = 20 AND LEVELS.2 = 30 AND levels[at] = 30 AND levels[at + 5] = 0 AND BAD(levels[at + 5])",
    "levels[3] < at AND levels[0] > real AND levels.3.15 AND word.3 AND NOT word.2 AND word.%B0 = 16#08",
    "big + 1 < 0 AND TO_LINT(big) + 1 > 0 AND 2 + 3 * 4 = 14 AND INT#3 = Уровень",
    "latch AND latch = 1 AND latch == TRUE && latch.q1 != 0 AND trip.active AND NOT panel.start AND checks",
    "pump.1.motor.out AND pump[1].motor AND pump[1] AND pump.0.rests AND pump[at - 1].runs AND NOT pump[at].runs",
    "step = 1 AND time = T#5s AND MIN(min, by) = 2 AND min MOD mod = 1 AND LIMIT(0, min, top) = 7",
    "phase = Phase#filling_up AND phase = filling_up AND NOT filling_up AND done <> phase AND phase > Phase.idle",
    "table[at] = 6 AND table.0 = 4 AND opens < TOD#07:00:00",
    "text = 'hello' AND LEN(CONCAT(text, INT_TO_STRING(min))) = 6 AND ABS(SIN(real) - 0.997) < 0.001",
    "GOOD(levels) AND BAD(ratio) AND NOT UNCERTAIN(ratio) AND NOT GOOD(ratio + 1)",
]
IN_A_PROGRAM = [
    "lamp AND Main.lamp AND one.lamp AND %QX0.1 AND %q0.1",
    "colour = Green AND colour <> Colour#Red AND i = TOP AND noon = TOD#12:00:00",
    "motors[2].runs AND motors[i].runs AND NOT motors[i - 1].runs AND motors[TOP].speed = 5 AND wait.PT = T#1s",
    "far[i + 3].speed = 5 AND far[i + 4].speed = 5 AND far[i + 5].speed = 0",
    "grid[2, -1] = 3 AND grid[i, i - 2] = 4 AND grid[1][0] = 2",
    "Fill.X AND NOT main.Drain.X AND Fill.T < T#1s",
]


@pytest.mark.parametrize(
    ("text", "name", "member"),
    [
        *((text, "diagram.yaml", "north") for text in IN_A_DIAGRAM),
        *((text, "main.st", "south") for text in IN_A_PROGRAM),
    ],
)
def test_what_a_check_can_name_alone_and_in_a_member(text, name, member):
    assert value_of(text, name)
    assert value_of(text, "system.yaml", member)
    assert not value_of(f"NOT ({text})", name)


def test_a_systems_own_check_names_its_members():
    text = (
        "north.latch AND north.pump[south.i - 1].motor AND north.top = 7 AND south.colour = Green AND south.Main.lamp"
    )
    assert value_of(text + " AND north.$mode = RUN", "system.yaml")


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("latch AND levles[1] > 0", 11, "Did you mean 'levels'?"),
        ("motor", 1, "Did you mean 'pump.0.motor' or 'pump.1.motor'?"),
        ("pump[2].runs", 1, "pump has the numbers 0 to 1"),
        ("trip", 1, "such as 'trip.active'"),
        ("at + 1", 1, "a check is a BOOL, and this is UINT"),
        ("flags", 1, "Name one of its elements"),
        ("levels[4] > 0", 8, "outside 0..3"),
        ("phase = Phase#dome", 9, "Did you mean 'phase#done'?"),
        ("time > 5", 6, "cannot take TIME"),
        ("TON(IN := latch)", 1, "only reads"),
        ("ADD(1, 2, OUT => at) > 0", 11, "cannot write"),
        ("ABZ(at) > 0", 1, "Did you mean 'ABS'?"),
        ("GOOD()", 1, "takes one value"),
        ("at := 1", 4, "Compare with ="),
        ("!latch", 1, "Write NOT"),
        ("latch => checks", 7, "NOT a OR b"),
        ("%QX0.0", 1, "nothing at %QX0.0"),
        ("", 1, "expected a value"),
        pytest.param("(" * 300 + "latch" + ")" * 300, 201, "nested more than", id="deep"),
        pytest.param("latch OR " * 3000 + "latch", 1, "longer than", id="long"),
    ],
)
def test_bad_text_is_told_where_and_why(text, column, words):
    with pytest.raises(PlcError, match=f"at character {column} ") as raised:
        value_of(text, "diagram.yaml")
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("written", "code", "line", "column"),
    [
        ("{never: a AND bb}", "E504", 3, 20),
        ('{never: "a AND bb"}', "E504", 3, 21),
        ("\n    never: >\n      a AND\n      a AND bb", "E504", 6, 13),
        ("a", "E203", 3, 6),
        ("{doc: soon}", "E202", 3, 6),
        ("{nevr: a}", "E201", 3, 7),
        ("{never: a, always: a}", "E201", 3, 17),
        ("{never: AND(a, a)}", "E203", 3, 14),
    ],
)
def test_a_bad_check_is_an_error_with_its_place(written, code, line, column):
    (problem,) = problems(f"inputs: {{a: BOOL}}\nchecks:\n  x: {written}\n")
    assert (problem.code, problem.position.line, problem.position.column) == (code, line, column)


MACRO = """\
parameters: {top: {type: INT, default: 9}}
inputs: {n: INT}
macros:
  Cap:
    parameters: {most: INT}
    inputs: {raw: INT}
    blocks: {cut: {type: MIN, in: [raw, most]}}
    outputs: {out: cut}
    checks: {capped: {always: ABS(cut) <= most AND most < top}}
blocks: {cap: {type: Cap, each: 2, raw: n, with: {most: 5}}}
"""


def test_a_macro_has_its_check_once_for_each_instance_and_its_mistake_once():
    assert [(each.name, each.text) for each in build(MACRO).program.checks] == [
        (f"cap.{n}.capped", f"ABS(cap.{n}.cut) <= cap.{n}.most AND cap.{n}.most < top") for n in (0, 1)
    ]
    (problem,) = problems(MACRO.replace("< top", "< n"))
    assert problem.quoted[problem.position.column - 1 :] == "n}}"


def test_the_manuals_project_compiles():
    assert len(build(examples(page("checks.md"))[0]).program.checks) == 4
