"""Rows of instances and FOR loops that run as vectors leave all of memory as the interpreter does.

PLC_ROWS=500 makes it a long run.
"""

import os
import random

import pytest

from plc import ir
from plc.backend.llvm.module import llvm_text
from plc.core.requests import ControllerFault
from plc.ir import repeats
from plc.ir.lanes import in_lanes
from plc.model.datatypes import USINT
from tests.iec.running import Plc, build, program
from tests.ir.random_rows import random_rows

SEEDS = range(9, 9 + int(os.environ.get("PLC_ROWS", 8)))
ARRAYS = "a, b : ARRAY[1..32] OF REAL; i, n, top : INT; x, total, last : REAL;"
FILTER = "a[i] := a[i] * x + INT_TO_REAL(i + n) * x - b[i] * x;"


@pytest.fixture(autouse=True)
def always_pays(monkeypatch):
    monkeypatch.setattr(repeats, "_pays", lambda runs: (lanes := in_lanes(runs)) and not lanes.has_left)


def code_of(text):
    return llvm_text(build(text).body)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_rows_in_calls_of_one_scan_and_of_several(seed):
    chance = random.Random(seed)
    text = random_rows(chance)
    plc = Plc(text)
    qualities = [each.quality_offset for each in plc.program.signals.values() if each.quality_offset is not None]
    for scans in (1, 4, 2, 1, 3):
        for offset in chance.sample(qualities, len(qualities) // 4):
            for machine in plc.machines:
                machine.memory[offset] = 1
        plc.step(scans)


def test_the_random_rows_are_vectors_and_some_use_the_shelf():
    codes = [code_of(random_rows(random.Random(seed))) for seed in SEEDS]
    assert sum("@lanes1" in code for code in codes) > len(SEEDS) / 2
    assert sum("%shelved" in code for code in codes) > len(SEEDS) / 8


def looping(loops, before=""):
    return program(ARRAYS, f"n := n + 1; x := 0.25; b[3] := b[3] + 1.0; {loops}", before)


@pytest.mark.parametrize(
    ("loops", "is_vectors"),
    [
        (f"FOR i := 2 TO 31 BY 3 DO {FILTER} END_FOR;", True),
        ("FOR i := 1 TO 14 DO a[2 * i] := b[i] + x; a[2 * i + 3] := INT_TO_REAL(n + i); END_FOR;", True),
        (f"FOR i := 1 TO 32 DO IF i = n THEN CONTINUE; END_IF; {FILTER} END_FOR;", True),
        (f"FOR i := 1 TO 32 DO {FILTER} IF a[i] > 3.0 AND i < 9 + n THEN total := a[i]; END_IF; END_FOR;", True),
        (f"FOR i := 1 TO 32 DO {FILTER} END_FOR; FOR i := 1 TO 32 DO b[i] := a[33 - i] * x; END_FOR;", True),
        (f"FOR i := 1 TO 29 DO {FILTER} total := total * 0.9 + a[i] / INT_TO_REAL((i + n) MOD 31); END_FOR;", True),
        (
            f"FOR i := 1 TO 32 DO {FILTER} IF a[i] > 3.0 THEN last := a[i] * x; top := i; END_IF; END_FOR;",
            True,
        ),
        (f"FOR i := 1 TO 32 DO {FILTER} last := total; total := MAX(total, a[i]); END_FOR;", True),
        ("FOR i := 1 TO 32 DO total := total + x; a[i] := total; END_FOR;", False),
        (f"FOR i := 1 TO 32 DO IF i = n THEN EXIT; END_IF; {FILTER} END_FOR;", False),
        (f"FOR i := 1 TO 32 DO {FILTER} IF i = 32 THEN EXIT; END_IF; END_FOR;", False),
        (f"FOR i := 1 TO 32 DO {FILTER} i := i + 1; END_FOR;", False),
        (f"FOR i := 1 TO 40 DO {FILTER} END_FOR;", False),
        ("FOR i := 32760 TO 32767 DO total := x * INT_TO_REAL(i); END_FOR;", False),
        ("FOR i := 2 TO 32 DO a[i] := a[i - 1] * x + b[i]; END_FOR;", False),
    ],
)
def test_a_for_loop_keeps_its_meaning(loops, is_vectors):
    assert ("@lanes1" in code_of(looping(loops))) == is_vectors
    plc = Plc(looping(loops))
    for scans in (1, 5, 2):
        plc.step(scans)


def test_a_cleared_byte_is_not_taken_for_0_once_another_lane_has_stored_it():
    runs = [[ir.Store(ir.Load(USINT, 41 + n), ir.op("not", ir.Load(USINT, 40 + n)))] for n in range(4)]
    assert in_lanes(runs, zeros=set(range(64))) is None


def test_lanes_that_a_scan_runs_twice():
    function = """
        FUNCTION_BLOCK Twice VAR_EXTERNAL a, b : ARRAY[1..32] OF REAL; i, n : INT; x : REAL; END_VAR
          FOR i := 1 TO 32 DO {} END_FOR;
        END_FUNCTION_BLOCK
        CONFIGURATION c VAR_GLOBAL a, b : ARRAY[1..32] OF REAL; i, n : INT; x : REAL := 0.5; END_VAR
          RESOURCE r ON PLC TASK t(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM p WITH t : main; END_RESOURCE
        END_CONFIGURATION
    """
    text = program("one, two : Twice;", "one(); two();", function.format(FILTER * 6))
    assert "@lanes1" in code_of(text)
    Plc(text).step(3)


def test_a_spent_budget_undoes_the_same_scan_as_in_the_interpreter():
    spend = "IF n = 4 THEN FOR k := 1 TO 9999980 DO END_FOR; END_IF;"
    text = program(f"{ARRAYS} k : DINT;", f"n := n + 1; x := 0.25; {spend} FOR i := 1 TO 32 DO {FILTER} END_FOR;")
    assert "%shelved" in code_of(text)
    faulting, plain = Plc(text), Plc(text)
    with pytest.raises(ControllerFault, match="scan 4"):
        faulting.machines[0].run(9)
    plain.step(3)
    assert faulting.memory == plain.memory


@pytest.mark.parametrize(
    "around",
    [
        "{} total := total + a[7];",
        "{} total := total + a[n MOD 32 + 1];",
        "IF n MOD 3 = 0 THEN a[n] := 1.0; END_IF; {}",
        "{} b[5] := b[5] * 0.5 + 1.0;",
        "IF n MOD 3 <> 1 THEN {} END_IF;",
        "IF n MOD 3 = 1 THEN RETURN; END_IF; {}",
    ],
)
def test_other_code_sees_and_changes_the_lanes_in_every_scan_of_a_call(around):
    plc = Plc(program(ARRAYS, "n := n + 1; x := 0.25;" + around.format(f"FOR i := 1 TO 32 DO {FILTER} END_FOR;")))
    for scans in (4, 3, 5):
        plc.step(scans)


@pytest.mark.parametrize("before", ["", "a[2] := 1.0 / x;", "a[n MOD 32 + 1] := 1.0 / x;"])
def test_qualities_are_cleared_before_any_code_that_stores_them(before):
    loop = "FOR i := 1 TO 32 DO b[i] := a[i] * 2.0; a[i] := a[i] / INT_TO_REAL(i - n); END_FOR;"
    plc = Plc(program(ARRAYS, f"n := n + 1; {before} {loop}"))
    for scans in (1, 3):
        plc.step(scans)
