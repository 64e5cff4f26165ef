"""One small case for each way in which real projects' text once differed from matiec, or still does on purpose."""

import pytest

from tests.iec.plcopen.sheets import pou, project, start

NAMES = "r level: REAL; i n: INT; t: TIME; x: BOOL; s: string; edge: F_TRIG"


def after_one_scan(text):
    plc = start(project(pou(text, NAMES)))
    plc.step()
    return plc


def test_arithmetic_with_a_bare_fraction_is_done_in_double():
    plc = after_one_scan("level := 0.1; r := 1.0E9 * (level - 0.1);")
    assert plc["r"] == pytest.approx(1.490116)


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("edge(CLK := FALSE); x := edge.Q;", "x", False),
        ("FOR i := 0 TO 7 DO n := n + 1; END_FOR;", "i", 8),
        ("x := EQ(s, '1234');", "x", False),
        ("r := 1.0 / level;", "r", 0),
        ("x := T#2ms = T#1ms + T#1ms;", "x", True),
        ("t := MUL(T#50ms, 1000);", "t", 50_000),
    ],
)
def test_where_a_copy_of_matiec_gives_something_else(text, name, expected):
    assert after_one_scan(text)[name] == expected
