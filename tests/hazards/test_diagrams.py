"""The hazards of YAML projects and of systems."""

import pytest

from tests.hazards.running import diagram

INPUTS = """inputs:
  x: {type: INT}
  n: {type: INT}
  go: {type: BOOL}
  table: {type: INT, size: 3}
"""
QUOTIENT = "q: {type: DIV, in1: x, in2: n}"
DIVIDES = "'x / n' divides by zero"


@pytest.mark.parametrize(
    ("blocks", "harmless", "harmful", "description"),
    [
        (QUOTIENT, {"n": 1}, {"n": 0}, DIVIDES),
        (QUOTIENT + ", m: {type: MOVE, in: q.rem}", {"n": -1, "x": -32768}, {"n": 0}, DIVIDES),
        (QUOTIENT + ", s: {type: SEL, g: go, in0: 0, in1: q.out}", {}, {"go": True}, DIVIDES),
        (QUOTIENT + ", s: {type: CHOOSE, when: [not go], then: [0], else: q.out}", {}, {"go": True}, DIVIDES),
        (QUOTIENT + ", s: {type: MEMORY, in: q.out, write: go}", {}, {"go": True}, DIVIDES),
        (QUOTIENT + ", c: {type: GT, in1: q.out, in2: 1}, a: {type: AND, in: [c, go]}", {}, {"go": True}, DIVIDES),
        ("a: {type: NEG, in: x}", {"x": -32767}, {"x": -32768}, "'NEG(x)' overflows INT"),
        ("a: {type: TO_USINT, in: x}", {"x": 255}, {"x": 256}, "'TO_USINT(x)' overflows USINT"),
        ("a: {type: MUX, k: n, in: ['STRING#a', 'STRING#b']}", {"n": 1}, {"n": 2}, "the k 'n' of MUX is outside 0..1"),
        (
            "a: {type: ARRAY_READ, in: table, index: n}",
            {"n": 2},
            {"n": 3},
            "the index 'n' of ARRAY_READ is outside 0..2",
        ),
        (
            "a: {type: ARRAY_WRITE, in: table, index: 3, value: 1, write: go}",
            {},
            {"go": True},
            "the index '3' of ARRAY_WRITE is outside 0..2",
        ),
        (
            "a: {type: ARRAY_SLICE, in: table, start: n, with: {size: 2}}",
            {"n": 1},
            {"n": 2},
            "the start 'n' of ARRAY_SLICE is outside 0..1",
        ),
        (
            "a: {type: ARRAY_SUM, in: table}",
            {"table": [32767, 1, -1]},
            {"table": [-32768, 1, -2]},
            "'ARRAY_SUM(table)' overflows INT",
        ),
        ("a: {type: ACCUMULATOR, in: x, initial: 32766}", {"x": 1}, {"x": 2}, "the total of ACCUMULATOR overflows INT"),
    ],
)
def test_a_flag_is_set_in_the_scans_in_which_its_hazard_happens(blocks, harmless, harmful, description):
    program = diagram(f"{INPUTS}blocks: {{{blocks}}}\n")
    usual = dict.fromkeys(harmful, 0) | harmless
    assert [program.scan(**each) for each in (usual, harmful, usual)] == [[], [description], []]


@pytest.mark.parametrize(
    "use",
    ["}\noutputs: {seen: q.out}", ", m: {type: MOVE, in: prev q.out}}", "}\nalarms: {high: {of: q.out, high: 5}}"],
)
def test_a_guard_does_not_excuse_another_use(use):
    program = diagram(f"{INPUTS}blocks: {{{QUOTIENT}, s: {{type: SEL, g: go, in0: 0, in1: q.out}}{use}\n")
    assert program.scan() == [DIVIDES]


def test_each_instance_of_a_macro_has_its_own_and_a_guard_outside_it_counts():
    program = diagram(
        INPUTS
        + """macros:
  Share:
    inputs: {parts: {type: INT}}
    blocks: {q: {type: DIV, in1: 100, in2: parts}}
    outputs: {out: q.out}
blocks:
  share: {type: Share, each: 3, parts: table}
  guarded: {type: SEL, each: 3, g: go, in0: 0, in1: share.out}
"""
    )
    assert [each.where for each in program.program.hazards] == ["share.0.q", "share.1.q", "share.2.q"]
    assert program.scan(table=[1, 0, 1]) == []
    program.scan(go=True)
    assert [(each.where, each.span.start.line) for each in program.happened] == [("share.1.q", 9)]


def test_included_text_has_hazards_and_uses_all_that_it_is_given():
    text = "FUNCTION Next : INT VAR_INPUT v : INT; END_VAR Next := v + 1; END_FUNCTION"
    program = diagram(f"include: [next.st]\n{INPUTS}blocks: {{{QUOTIENT}, a: {{type: Next, v: q.out}}}}\n", next=text)
    assert (program.scan(), program.scan(x=32767, n=1)) == ([DIVIDES], ["'v + 1' overflows INT"])
