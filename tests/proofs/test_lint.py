"""`plc prove --lint`."""

import pytest

from plc.proofs.claims import Status
from plc.proofs.report import headline, lines_of
from tests.iec.plcopen import sheets
from tests.proofs.commands import fails_until_mended, inputs_of, prove, statuses_in, violation
from tests.proofs.support import verdicts, written

FAULTY = """PROGRAM main
VAR_INPUT n, x, i : INT; go : BOOL; END_VAR
VAR_OUTPUT q : DINT; lamp, dead, unused : BOOL; sum : INT; END_VAR
VAR a : ARRAY[1..4] OF INT; END_VAR
q := INT_TO_DINT(x) / INT_TO_DINT(n);
lamp := a[i] = 0 AND go;
dead := go AND NOT go;
sum := x + 1;
END_PROGRAM
"""
CHART = """PROGRAM main
VAR_INPUT level : INT; END_VAR
INITIAL_STEP Idle: END_STEP
TRANSITION FROM Idle TO Fill := level < 10; END_TRANSITION
STEP Fill: END_STEP
TRANSITION FROM Fill TO Heat := level > 90 AND level < 80; END_TRANSITION
STEP Heat: END_STEP
TRANSITION FROM Heat TO Idle := TRUE; END_TRANSITION
END_PROGRAM
"""
LISTED = """PROGRAM main
VAR_INPUT n : UINT; END_VAR
VAR q : UINT; END_VAR
LD 100
DIV n
ST q
END_PROGRAM
"""
BLOCKS = """inputs: {total: UINT, count: UINT, go: BOOL}
blocks:
  mean: {type: DIV, in1: total, in2: count}
  both: {type: AND, in: [go, not go]}
outputs:
  lamp: {from: both}
"""


def findings(project, **flags):
    found = verdicts(project, lint=True, **flags)
    assert Status.UNKNOWN not in {each.status for each in found}
    folder = f"{project.parent}/"
    return [headline(each).replace(folder, "") for each in found if each.status is Status.VIOLATED]


def test_each_finding_names_its_kind_its_place_and_the_name(tmp_path):
    assert findings(written(tmp_path, FAULTY)) == [
        "dead: an output that can never change at main.st:7:1",
        "unused: an output that can never change in main.st (the program never writes it)",
        "main: division by zero at main.st:5:6: 'INT_TO_DINT(x) / INT_TO_DINT(n)' divides by zero (in scan 1)",
        "main: index out of range at main.st:6:9: 'a[i]' is outside 1..4 (in scan 1)",
        "main: overflow at main.st:8:8: 'x + 1' overflows INT (in scan 1)",
    ]


def test_a_chart(tmp_path):
    assert findings(written(tmp_path, CHART)) == ["main.Heat: an unreachable step at main.st:7:6"]


def test_an_instruction_list_and_an_assumption(tmp_path):
    (finding,) = findings(written(tmp_path, LISTED))
    assert finding.startswith("main: division by zero at main.st:5:")
    assert findings(tmp_path / "main.st", assume="n > 0") == []


def test_a_project_with_a_program_has_the_limits_of_its_inputs(tmp_path):
    written(tmp_path, LISTED.replace("VAR_INPUT n : UINT;", "VAR_INPUT n : UINT := 1;"))
    assert findings(written(tmp_path, "program: main.st\ninputs:\n  n: {min: 1}\n")) == []


def test_a_ladder(tmp_path):
    sheet = sheets.Sheet()
    sheet.coil("motor", sheet.contact("start", sheet.contact("start", sheet.rail()), negated="true"))
    project = written(
        tmp_path, sheets.project(sheets.pou(sheet, inputVars="start: BOOL", outputVars="motor: BOOL")), "a.xml"
    )
    (finding,) = findings(project)
    assert finding.startswith("motor: an output that can never change at a.xml:")


def test_the_members_of_a_system(tmp_path):
    written(tmp_path, BLOCKS, "one.yaml")
    found = findings(written(tmp_path, "controllers:\n  north: {project: one.yaml}\n", "system.yaml"))
    assert found[0] == "north.lamp: an output that can never change at one.yaml:6:16"
    assert found[1].startswith("north.mean: division by zero at one.yaml:3:3") and len(found) == 2


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("IF n <> 0 THEN q := 100 / n; END_IF;", 0),
        ("ok := n <> 0 AND 100 / n > 1;", 0),
        ("part := 100 / n; IF n <> 0 THEN q := part; END_IF;", 1),
    ],
)
def test_a_guard_excuses_a_division_but_not_across_a_variable(tmp_path, body, count):
    text = f"PROGRAM main\nVAR_INPUT n : UINT; END_VAR\nVAR q, part : UINT; ok : BOOL; END_VAR\n{body}\nEND_PROGRAM\n"
    assert len(findings(written(tmp_path, text))) == count


def test_a_finding_becomes_a_test(tmp_path):
    written(tmp_path, BLOCKS.replace("count: UINT", "count: {type: UINT, default: 1}"))
    assert inputs_of(violation(tmp_path, ".", "--lint")) == [(1, "count := 0")]
    assert "division by zero in scan 1, in mean" in fails_until_mended(tmp_path, "project.yaml", "in2: count", "in2: 2")


def test_a_counter_that_takes_too_long_to_overflow_is_unknown_and_says_why(tmp_path):
    project = written(tmp_path, "PROGRAM main\nVAR n : LINT; END_VAR\nn := n + 1000;\nEND_PROGRAM\n")
    (verdict,) = verdicts(project, lint=True, timeout=0.2)
    assert verdict.status is Status.UNKNOWN and "a wide counter" in lines_of(verdict)[1]


def test_a_program_with_nothing_to_look_at_passes(tmp_path):
    written(tmp_path, "inputs: {go: BOOL}\nchecks:\n  false_one: {never: go}\n")
    done = prove(tmp_path, ".", "--lint")
    assert (done.returncode, statuses_in(done)) == (0, []) and "nothing that --lint looks at" in done.stderr
