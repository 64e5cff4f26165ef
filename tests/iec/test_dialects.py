"""The blocks that differ between the dialects, and those that only a dialect has."""

import pytest

from tests.iec.running import Plc, program


def trace(block, call, output, levels, dialect="matiec"):
    plc = Plc(program(f"b : {block}; x : REAL; on : BOOL;", f"on := x > 0.0; b({call});"), dialect=dialect)
    return [plc.step(x=level)[f"b.{output}"] for level in levels]


@pytest.mark.parametrize(
    ("block", "call", "output", "levels", "matiec", "codesys"),
    [
        ("CTU", "CU := on, PV := 2", "CV", [1, 0, 1, 0, 1], [1, 1, 2, 2, 2], [1, 1, 2, 2, 3]),
        ("CTD", "CD := on, LOAD := x < 0.0, PV := 1", "CV", [-1, 1, 0, 1], [1, 0, 0, 0], [1, 0, 0, 0]),
        ("CTU_DINT", "CU := on, RESET := x < 0.0, PV := 70000", "CV", [1, -1], [1, 0], [1, 0]),
        ("TON", "IN := on, PT := T#0s", "Q", [1, 1, 0], [0, 1, 0], [1, 1, 0]),
        ("TON", "IN := on, PT := T#20ms", "Q", [1, 1, 1], [0, 0, 1], [0, 0, 1]),
        ("TOF", "IN := on, PT := T#0s", "Q", [1, 0, 0], [1, 1, 0], [1, 0, 0]),
        ("F_TRIG", "CLK := on", "Q", [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 1]),
        ("RS", "SET := on, RESET1 := x < 0.0", "Q1", [1, 0, -1], [1, 1, 0], [1, 1, 0]),
        ("SEMA", "CLAIM := on, RELEASE := x < 0.0", "BUSY", [1, 0, -1], [1, 1, 0], [1, 1, 0]),
    ],
)
def test_blocks_of_both_dialects(block, call, output, levels, matiec, codesys):
    assert trace(block, call, output, levels) == matiec
    assert trace(block, call, output, levels, "codesys") == codesys


@pytest.mark.parametrize(
    ("block", "call", "output", "levels", "expected"),
    [
        ("INTEGRAL", "RUN := TRUE, R1 := NOT on, XIN := x, X0 := 9.0, CYCLE := T#500ms", "XOUT", [2, 4, 0], [1, 3, 9]),
        ("DERIVATIVE", "RUN := TRUE, XIN := x, CYCLE := T#1s", "XOUT", [10, 20, 30, 40], [3, 7, 10, 10]),
        ("HYSTERESIS", "XIN1 := x, XIN2 := 5.0, EPS := 1.0", "Q", [5.5, 6.5, 4.5, 3.5], [0, 1, 1, 0]),
        ("RAMP", "RUN := on, X0 := 1.0, X1 := 3.0, TR := T#2s, CYCLE := T#1s", "XOUT", [0, 1, 1, 1], [1, 1, 2, 3]),
        ("PID", "AUTO := TRUE, PV := x, SP := 1.0, KP := 2.0, TR := 4.0, CYCLE := T#1s", "XOUT", [3, 3], [5, 6]),
        ("RTC", "IN := on, PDT := DT#1970-01-01-00:00:05", "CDT", [1, 1], [5000, 5010]),
    ],
)
def test_the_additional_blocks_of_openplc_and_beremiz(block, call, output, levels, expected):
    assert trace(block, call, output, levels) == expected
