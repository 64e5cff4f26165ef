"""Making a macro of a selection. test_behaviour.py runs the results."""

from textwrap import dedent

from tests.editing.edits.editing import Draft
from tests.editing.edits.samples import PLANT


def test_the_wires_that_cross_the_border_become_ports():
    draft = Draft("""\
        commands:
          panel: [start, stop]

        inputs:
          guard: BOOL

        blocks:
          halt: {type: OR, in: [panel.stop, not guard, prev late.q]}
          motor: {type: RS, s: panel.start, r1: halt.out}
          late: {type: TON, in: motor.q1, pt: 5s}

        outputs:
          running: not motor.q1
        """)
    draft.do("make_macro", names=["motor", "halt"], name="BeltDrive")
    assert draft.text.endswith(
        dedent("""\
        macros:
          BeltDrive:
            inputs:
              stop: BOOL
              guard: BOOL
              late: BOOL
              start: BOOL
            blocks:
              halt: {type: OR, in: [stop, not guard, late]}
              motor: {type: RS, s: start, r1: halt.out}
            outputs:
              motor: motor.q1

        blocks:
          belt_drive: {type: BeltDrive, stop: panel.stop, guard: guard, late: prev late.q, start: panel.start}
          late: {type: TON, in: belt_drive.motor, pt: 5s}

        outputs:
          running: not belt_drive.motor
        """)
    )
    assert [item.name for item in draft.edited.made] == ["BeltDrive", "belt_drive"]


def test_blocks_in_between_move_or_the_edit_is_refused():
    draft = Draft("""\
        inputs: {x: BOOL}
        blocks:
          a: {type: NOT, in: x}
          reads: {type: NOT, in: a}
          feeds: {type: NOT, in: x}
          b: {type: NOT, in: feeds}
          c: {type: NOT, in: reads}
        """)
    assert "Select reads too, or leave c out" in draft.refusal("make_macro", names=["a", "c"])
    draft.do("make_macro", names=["a", "b"], block="a")
    assert draft.text.endswith(
        "  feeds: {type: NOT, in: x}\n  a: {type: Macro1, x: x, feeds: feeds}\n"
        "  reads: {type: NOT, in: a.a}\n  c: {type: NOT, in: reads}\n"
    )
    assert "reads now runs after a" in draft.notes


def test_a_block_keeps_the_type_that_its_reader_gave_it():
    draft = Draft(PLANT)
    assert "limit: {type: SEL, g: guard, in0: 5, in1: 7, with: {type: INT}}" in draft.new("make_macro", names=["limit"])
    draft.program()


def test_sizes_go_on_following_their_parameters():
    draft = Draft(PLANT)
    lines = draft.new("make_macro", names=["total"])
    assert {"high: {type: BOOL, size: count}", "levels: {type: INT, size: count}"} <= set(lines)
    lines = draft.new("make_macro", macro="Pump", names=["any"])
    assert {"lamps: {type: BOOL, size: width}", "macro2: {type: Macro2, lamps: lamps, with: {width: width}}"} <= set(
        lines
    )
    draft.program()


def test_what_a_retained_output_kept_is_still_kept_and_no_more():
    draft = Draft(PLANT)
    draft.do("make_macro", names=["sum", "counter"], block="m")
    signals = draft.program().signals
    assert (signals["m.sum.out"].retain, signals["m.counter.count_up.cv"].retain) == (True, False)


def test_a_draft_with_errors():
    draft = Draft(
        "blocks:\n  t: {type: TON}\n  sum: {type: ADD}\n  a: {type: RS, s: t.q, r1: lost}\n  b: {type: ABS, in: sum}\n"
    )
    assert "type of 'sum' is not known" in draft.refusal("make_macro", names=["b"])
    assert {"t: BOOL", "a: {type: RS, s: t, r1: lost}"} <= set(draft.new("make_macro", names=["a"]))


def test_blocks_of_structured_text():
    tank = "FUNCTION_BLOCK Tank VAR_INPUT fill : BOOL; END_VAR VAR_OUTPUT level : REAL; END_VAR END_FUNCTION_BLOCK"
    draft = Draft("include: [tank.st]\nblocks:\n  high: {type: GT, in: [1, 2]}\n", {"tank.st": tank})
    assert draft.new("add_block", type="TANK", before="high", settings={"fill": True}) == [
        "tank1: {type: Tank, fill: true}"
    ]
    draft.do("wire", name="high", pin="in1", source="tank1.level")
    assert "level: REAL" in draft.new("make_macro", names=["high"])
    draft.program()
