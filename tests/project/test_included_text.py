"""Enumerations cross from included Structured Text into a diagram, and errors in one file hide none in another."""

import json

import pytest

from plc import Controller
from plc.client.local_target import LocalTarget
from plc.core.carry_over import plan_carry_over
from plc.core.engine import Engine
from plc.core.recording.file import header
from plc.core.recording.recorded_program import RecordedProgram
from plc.frontend import loader
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources

PUMP = """
TYPE Mode : (Idle, Running := 5, Worn_out); END_TYPE
FUNCTION_BLOCK Pump
  VAR_INPUT wish : Mode; END_VAR
  VAR_OUTPUT state : Mode; both : ARRAY[1..2] OF Mode; END_VAR
  VAR before : Mode; END_VAR
  before := state;
  state := wish;
END_FUNCTION_BLOCK"""
DIAGRAM = """
include: main.st
inputs: {wish: Mode, go: BOOL, n: INT}
macros:
  Through: {inputs: {x: INT}, outputs: {y: x}}
blocks:
  pump: {type: Pump, wish: wish}
  pumps: {type: Pump, each: 2, wish: Mode#Worn_out}
  through: {type: Through, x: pump.state}
  chosen: {type: SEL, g: go, in0: pump.state, in1: Mode#Idle}
  held: {type: CHOOSE, when: go, then: pump.state, else: prev held}
  mixed: {type: SEL, g: go, in0: pump.state, in1: n}
  sum: {type: ADD, in: [pump.state, 1]}
  runs: {type: EQ, in: [pump.state, Mode#running]}
outputs:
  direct: pump.state
  wider: {from: pump.state, type: DINT}
  element: pump.both.1
  copies: pumps.state
  earlier: prev pump.state
  through: through
  chosen: chosen
  held: held
  mixed: mixed
  sum: sum
  real: {from: pump.state, type: REAL}
  own: {from: pump.state, labels: {5: on}}
"""
LABELS = ((0, "Idle"), (5, "Running"), (6, "Worn_out"))


def build(project, text=PUMP):
    return loader.build(Sources("project.yaml", files={"project.yaml": project.encode(), "main.st": text.encode()}))


def codes(project, text):
    with pytest.raises(ProjectError) as raised:
        build(project, text)
    return sorted(problem.code for problem in raised.value.problems)


def test_the_labels_follow_the_wires():
    program = build(DIAGRAM).program
    unlabelled = {tag.name for tag in program.interface.tags if tag.labels != LABELS}
    assert unlabelled == {"go", "n", "mixed", "sum", "real", "own"}
    assert program.interface.tag("own").labels == ((5, "on"),)
    for name in ("pump.state", "pump.wish", "pump.before", "through.x", "through.y", "chosen.out", "direct"):
        assert program.signal(name).labels == LABELS, name


def test_a_diagram_names_the_values():
    c = Controller(LocalTarget(Engine(build(DIAGRAM)), 0))
    c["wish"] = 5
    assert (c["runs.out"], c["copies"]) == (True, [6, 6])


def test_the_projects_own_enum_wins():
    program = build("include: main.st\nenums: {Mode: [a, b]}\ninputs: {x: Mode}").program
    assert program.interface.tag("x").labels == ((0, "a"), (1, "b"))


def test_an_online_change_keeps_the_label_but_an_old_recording_kept_the_number():
    project = "include: main.st\nblocks: {pump: {type: Pump}}"
    programs = [build(project, text).program for text in (PUMP, PUMP.replace(":= 5", ":= 7"))]
    assert "pump.state" in [each.name for each in plan_carry_over(*programs).conversions]
    headers = [json.loads(json.dumps(header(each, 0, each.memory, each.memory))) | {"revision": 0} for each in programs]
    assert plan_carry_over(*(RecordedProgram(each, each).program for each in headers)).conversions == []


BROKEN = "PROGRAM main VAR x : INTEGER; END_VAR END_PROGRAM"


@pytest.mark.parametrize(
    ("project", "expected"),
    [
        ("program: main.st\ncycel: 5ms", ["E201", "E505"]),
        ("program: main.st\nblocks: {}\ncycle: 5", ["E201", "E205", "E505"]),
        ("program: main.st\ninputs: {x: {unti: m, modbus: nowhere, status: coil}}", ["E201", "E401", "E401", "E505"]),
        ("program: main.st\ndialect: step7\noutputs: {x: {simulate: {}}}", ["E201", "E205"]),
        ("program: other.st\ndialect: step7\ninputs: {x: {unti: m}}", ["E106", "E201", "E205"]),
    ],
)
def test_an_error_in_the_program_hides_none_in_its_wrapper(project, expected):
    assert codes(project, BROKEN) == expected


def test_an_error_in_included_text_hides_none_in_the_diagram_and_causes_none():
    broken = (
        PUMP.replace("state := wish", "state := wsih")
        + " FUNCTION_BLOCK PID VAR_INPUT a : INT; END_VAR END_FUNCTION_BLOCK"
    )
    project = DIAGRAM.replace("blocks:\n", "blocks:\n  own: {type: PID, a: 1}\n  wait: {type: TON, in: og, pt: 1s}\n")
    assert codes(project.replace("n: INT", "n: {type: INT, unti: m}"), broken) == ["E201", "E301", "E504"]
