"""Wires, constants, and the order of blocks."""

import pytest

from plc.core.engine import Engine
from plc.frontend import loader
from tests.editing.edits.editing import Draft

CONVEYOR = """\
commands:
  panel: [start, stop]
inputs:
  guard: BOOL
  mode: STRING
blocks:
  halt: {type: OR, in: [panel.stop, not guard]}
  motor: {type: RS, s: panel.start, r1: halt.out}
  new: {type: EQ}
outputs:
  running: motor.q1
"""


def test_a_backward_wire_gets_prev_and_keeps_its_inversion():
    draft = Draft(CONVEYOR)
    assert draft.new("wire", name="HALT", pin="IN2", source="motor.q1") == [
        "halt: {type: OR, in: [panel.stop, not prev motor.q1]}"
    ]
    assert "halt.in2 now reads not prev motor.q1" in draft.notes
    assert "needs 'prev'" in draft.refusal("prev", name="halt", pin="in2")
    assert draft.new("wire", name="motor", pin="s", source="motor.q1") == [
        "motor: {type: RS, s: prev motor.q1, r1: halt.out}"
    ]
    assert draft.new("wire", section="outputs", name="running", pin="from", source="halt") == ["running: halt"]
    assert not draft.notes


def test_reordering_never_changes_the_logic_silently():
    draft = Draft(CONVEYOR)
    assert "motor: {type: RS, s: panel.start, r1: prev halt.out}" in draft.new("move", names=["halt"], after="motor")
    assert "motor.r1 now reads prev halt.out" in draft.notes
    moved = draft.sources
    draft.do("move", names=["halt"], before="motor")
    assert "r1: prev halt.out" in draft.text
    assert "motor.r1 still reads prev halt.out" in draft.notes
    draft.sources = moved
    draft.do(
        "steps",
        edits=[{"kind": "move", "names": ["halt"], "before": "motor"}, {"kind": "prev", "name": "motor", "pin": "r1"}],
    )
    assert (draft.text, draft.notes) == (CONVEYOR, "")
    assert draft.do("move", names=["halt"], before="halt") == draft.do("move", names=["halt", "motor", "new"]) == []


def test_reordering_knows_each_and_the_alarms_inside_a_block():
    draft = Draft("""\
        macros:
          M: {inputs: {x: BOOL}, alarms: {trip: x}}
        blocks:
          m: {type: M, x: true}
          row: {type: NOT, each: 3, in: m.trip.active}
          more: {type: NOT, each: row, in: left more}
        """)
    assert "must run after m" in draft.refusal("move", names=["m"])
    assert "more: {type: NOT, each: prev row, in: left more}" in draft.new("move", names=["more"], before="row")
    draft.program()


def test_numbered_pins():
    draft = Draft(
        "inputs: {a: INT, b: INT, c: INT}\nblocks:\n"
        "  x: {type: ADD, in: [a, b]}\n  m: {type: MUX, k: a, in: [a, b, c]}\n"
    )
    assert draft.new("wire", name="x", pin="in", source="c") == ["x: {type: ADD, in: [a, b, c]}"]
    assert draft.new("unwire", name="x", pin="in1") == ["x: {type: ADD, in: [b, c]}"]
    assert draft.new("unwire", name="m", pin="in1") == ["m: {type: MUX, k: a, in: [a], in2: c}"]
    assert draft.new("wire", name="m", pin="in1", source="b") == ["m: {type: MUX, k: a, in: [a, b, c]}"]
    assert draft.new("unwire", name="m", pin="in0", close=True) == ["m: {type: MUX, k: a, in: [b, c]}"]
    assert draft.new("unwire", name="m", pin="in") == ["m: {type: MUX, k: a}"]
    assert "no more than 256" in draft.refusal("wire", name="x", pin="in999", source="a")


def test_no_gap_is_made_where_an_array_would_shift_the_later_pins():
    draft = Draft(
        "inputs: {a: {type: INT, size: 2}, b: INT, c: INT, k: INT}\nblocks:\n  m: {type: MUX, k: k, in: [a, b, c]}\n"
    )
    assert "The array a takes several pins of m" in draft.refusal("unwire", name="m", pin="in1")
    assert "The array a takes several pins of m" in draft.refusal("delete", section="inputs", names=["b"])
    assert draft.new("unwire", name="m", pin="in2") == ["m: {type: MUX, k: k, in: [a, b]}"]


def test_pins_that_are_spelled_out_or_listed_or_take_an_array():
    draft = Draft("""\
        inputs: {a: INT, b: INT}
        blocks:
          x: {type: ADD, in1: a, in2: b}
          s: {type: SUB, in: [a, b]}
          t: {type: ARRAY_SUM, in: a}
        """)
    assert draft.new("wire", name="x", pin="in", source="a") == ["x: {type: ADD, in1: a, in2: b, in3: a}"]
    assert draft.new("unwire", name="x", pin="in1", close=True) == ["x: {type: ADD, in1: b, in2: a}"]
    assert draft.new("constant", name="s", pin="in2", value="4") == ["s: {type: SUB, in: [a, 4]}"]
    assert draft.new("unwire", name="s", pin="in1") == ["s: {type: SUB, in2: 4}"]
    assert draft.new("wire", name="t", pin="in", item=1, source="b") == ["t: {type: ARRAY_SUM, in: [a, b]}"]
    assert draft.new("unwire", name="t", pin="in", item=0) == ["t: {type: ARRAY_SUM, in: [b]}"]
    assert draft.new("constant", name="t", pin="in", value="[1, 2,5]") == ["t: {type: ARRAY_SUM, in: [1, 2.5]}"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("1,5", "1.5"),
        (" T#1m ", "T#1m"),
        ("auto", '"auto"'),
        ("a, b: c", '"a, b: c"'),
        ("not ready", '"not ready"'),
        ("mode", "mode"),
        ('"mode"', '"STRING#mode"'),
        ("'5'", '"STRING#5"'),
        ('""', '""'),
        ("02:00", '"02:00"'),
    ],
)
def test_a_constant_is_written_so_that_it_means_what_was_typed(typed, written):
    assert Draft(CONVEYOR).new("constant", name="new", pin="in1", value=typed) == [
        f"new: {{type: EQ, in: [{written}]}}"
    ]


@pytest.mark.parametrize(
    "text", ["guard", "not guard", "5", "on", "State#idle", "STRING#x", "'guard'", "prev left x", " a "]
)
def test_a_text_reaches_the_program_as_it_is(text):
    draft = Draft("inputs: {guard: BOOL}\nblocks:\n  m: {type: MOVE}\noutputs: {moved: m, direct: {}}\n")
    draft.do("constant", name="m", pin="in", value=text, text=True)
    draft.do("constant", section="outputs", name="direct", pin="from", value=text, text=True)
    engine = Engine(loader.build(draft.sources), interpreted=True)
    machine = engine.machine(0)
    machine.run(1)
    assert [engine.program.signals[name].read(machine.memory) for name in ("moved", "direct")] == [text, text]


@pytest.mark.parametrize(
    ("written", "inverted"),
    [
        ("NOT  guard", "guard"),
        ("not(guard)", "guard"),
        ("prev(guard)", "not prev(guard)"),
        ("prev not guard", "prev guard"),
    ],
)
def test_inverting(written, inverted):
    draft = Draft(f"inputs: {{guard: BOOL}}\nblocks:\n  a: {{type: NOT, in: {written}}}\n")
    assert draft.new("invert", name="a", pin="in") == [f"a: {{type: NOT, in: {inverted}}}"]


@pytest.mark.parametrize(
    ("kind", "keys", "told"),
    [
        ("wire", {"name": "motor", "pin": "s", "source": "hlat"}, "Did you mean 'halt'"),
        ("wire", {"name": "motor", "pin": "set", "source": "halt"}, "RS has no pin 'set'"),
        ("wire", {"name": "motor", "pin": "type", "source": "halt"}, "'type' is not a pin"),
        ("wire", {"name": "moter", "pin": "s", "source": "halt"}, "no block 'moter'"),
        ("wire", {"name": "motor", "pin": "s", "source": "halt", "macro": "M"}, "no macro 'M'"),
        ("constant", {"name": "new", "pin": "in1", "value": "1,500"}, "decimals or thousands"),
        ("constant", {"name": "motor", "pin": "s", "value": "x}, y: {z"}, "neither a value nor a name"),
        ("invert", {"name": "new", "pin": "in1"}, "no wire yet"),
    ],
)
def test_refusals(kind, keys, told):
    assert told in Draft(CONVEYOR).refusal(kind, **keys)
