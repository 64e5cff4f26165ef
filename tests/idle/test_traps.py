"""Programs that look as if they repeat themselves, each of which a proof with one part missing would get wrong."""

import pytest

from plc.backend.idle import jumper
from plc.backend.idle.jumper import Jumper
from plc.backend.idle.periods import GroupRun
from plc.backend.idle.proof import Period, Proof
from plc.core.engine import Engine
from tests.iec.running import build, program

VARIABLES = """n, m, kept, shown, total : DINT; i : INT; t : TON; r, old : REAL; on : BOOL := TRUE; lamp : BOOL;
    row : ARRAY[0..9] OF DINT := [1, 2, 3, 4]; few : ARRAY[1..3] OF DINT; sum, other : LREAL;"""
BLINKER = "t(IN := NOT t.Q, PT := T#200ms);"
TRAPS = {
    "a cell that is overwritten only for a while": "IF n < 300 THEN kept := n * n; END_IF;",
    "a store that comes with no other change": "IF n = 500 THEN row[i] := 7; END_IF;",
    "a kept value that is shown just before such a store": (
        "shown := kept; IF on THEN kept := n * n; END_IF; IF n = 500 THEN row[i] := 7; END_IF;"
    ),
    "a store whose place moves": "row[n / 200] := n;",
    "a load whose place moves on to a cell": "row[3] := n; total := total + row[n / 200];",
    "a curve that a kept value reads late": (
        "shown := REAL_TO_DINT(old); IF on THEN old := r; r := DINT_TO_REAL(n) / 7.0; END_IF;"
        "IF r > 80.0 THEN total := total + 1; END_IF;"
    ),
    "a limit that is first passed at the end of a wait": (
        BLINKER + "IF t.Q THEN m := m + 1; END_IF;"
        "IF t.ET > T#0s AND t.ET < T#190ms AND TIME_TO_DINT(t.ET) / 10 + 3 * m > 70 THEN total := total + 1; END_IF;"
    ),
    "a small array whose index moves past its end": "few[n / 150] := few[n / 150] + few[1] + 1;",
    "an element that takes the one before": "few[n / 150] := few[i] + n / 150; i := DINT_TO_INT(n / 150);",
    "a total": BLINKER + "IF t.ET > T#50ms THEN r := r + 0.1; END_IF;",
    "a total that a condition reads": "IF n > 9 THEN r := r + 0.1; END_IF; IF r > 30.0 THEN m := m + 1; END_IF;",
    "a total that is copied": "IF n > 9 THEN r := r + 0.1; END_IF; IF n = 200 THEN old := r; END_IF;",
    "a total that is reset": "IF n > 9 THEN r := r + 0.1; END_IF; IF n = 200 THEN r := 0.0; END_IF;",
    "a total with two amounts": "IF n > 200 THEN r := r + 0.1; ELSIF n > 9 THEN r := r + 0.7; END_IF;",
    "a total whose amount changes": "IF n > 9 THEN r := r + DINT_TO_REAL(m); END_IF; IF n = 200 THEN m := 3; END_IF;",
    "two sums that cross": "sum := sum + 0.5; other := other + 0.25; IF sum > other + 60.0 THEN m := m + 1; END_IF;",
    "a choice between two values that are equal for a while": (
        "IF n MOD 50 = 0 THEN m := SEL(n > 320, 0, 1); END_IF; total := total + m;"
    ),
    "a cell that is set only in the middle of a wait": BLINKER + "IF n = 516 THEN lamp := TRUE; END_IF;",
}


def prepared(body):
    engine = Engine(build(program(VARIABLES, f"n := n + 1; {body}"), dialect="codesys"))
    machine, made = engine.machine(0), Jumper(engine.build.body, b"", ())
    machine.run(1)
    made.prepare(machine.memory, 10**9)
    return machine, made


@pytest.mark.parametrize("trap", TRAPS)
def test_a_leap_and_a_real_scan_leave_what_every_scan_leaves(trap, monkeypatch):
    monkeypatch.setattr(jumper, "_EXPRESSIONS_A_WORK", 0.001)
    machine, made = prepared(TRAPS[trap])
    memories = [bytes(machine.memory)]
    for _ in range(1000):
        machine.run(1)
        memories.append(bytes(machine.memory))
    for most in (150, 297, 298, 299, 497, 498, 499, 555, 999):
        machine.memory[:] = memories[0]
        scans = made.leap(machine.memory, most, 10**9, 100).scans
        machine.run(1)
        assert scans >= 150
        assert machine.memory == memories[scans + 1], most


def test_a_total_is_counted_until_an_input_resets_it():
    machine, made = prepared("IF n > 9 THEN r := r + 0.1; END_IF; IF NOT on THEN r := 0.0; END_IF;")
    assert any(group.totals for group in made._groups)
    assert made.leap(machine.memory, 10**6, 10**9, 100).scans == 10**6
    machine.store(build(program(VARIABLES, ""), dialect="codesys").program.signals["main.on"].offset, b"\0")
    assert made.leap(machine.memory, 10**6, 10**9, 100) == (0, 1)


def test_a_step_that_holds_only_in_the_first_round_is_refuted():
    machine, made = prepared("total := total + n;")
    [group] = [each for each in made._groups if each.active == 2]
    state, fixed = GroupRun(group, machine.memory).state, group.proof.fixed_values(machine.memory)
    assert state == [1, 1]
    assert Proof(group, fixed, Period([None], (1, 2), 1, 1), 100, 3).rounds_from(state) == 0
