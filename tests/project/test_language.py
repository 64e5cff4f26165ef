import pytest

from plc import Controller
from plc.model.datatypes import TIME
from tests.project.building import build, controller, examples, page

EXAMPLES = examples(page("project-format.md"))


def scans(plc, name, count):
    values = []
    for _ in range(count):
        plc.step()
        values.append(plc[name])
    return values


@pytest.mark.parametrize("text", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_in_the_manual_compiles_with_no_warning(text):
    assert build(text).program.warnings == []


@pytest.mark.parametrize(("parameters", "scans_to_settle"), [({}, 5), ({"SETTLE": "80ms"}, 8)])
def test_the_conveyor(parameters, scans_to_settle):
    plc = controller(EXAMPLES[0], parameters)
    plc.press("panel.start")
    assert not plc["running"]
    plc["guard_closed"] = True
    assert plc.run_until(lambda: plc["guard.steady"]) == scans_to_settle
    plc.press("panel.start")
    assert plc["running"]
    plc.press("panel.stop")
    assert not plc["running"]


def test_the_manuals_state_machine():
    plc = controller(next(text for text in EXAMPLES if "enums" in text))
    plc.press("panel.start")
    assert scans(plc, "state", 2) == [1, 1]
    plc.press("panel.stop")
    assert plc["state"] == 0


def test_the_manuals_repetition():
    plc = controller(next(text for text in EXAMPLES if "each" in text))
    plc.write({"temperatures": [1, 9, 2, 8], "limit": 5})
    assert (plc["sum"], plc["any_hot"], plc["numbers"][:4], plc["so_far.1.out"]) == (20, True, [99, 1, 99, 3], 10)


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("{TYPE: add, IN1: N, In2: 1}", 8),
        ("{type: NOT, in: [a]}", False),
        ("{type: MOVE, in: NOT(a)}", False),
        ("{type: MOVE, in: not not a}", True),
        ("{type: MOVE, in: not prev(a)}", True),
        ("{type: MOVE, in: prev not a}", True),
        ("{type: MOVE, in: 'row[2]'}", 3),
        ("{type: MOVE, in: 010}", 10),
        ("{type: MOVE, in: 16#FF}", 255),
        ("{type: MOVE, in: 1e3}", 1000.0),
        ("{type: MOVE, in: 1,5}", 1.5),
        ("{type: MOVE, in: 0,5s}", 500),
        ("{type: MOVE, in: T#1m30s}", 90_000),
        ("{type: MOVE, in: TIME#5ms}", 5),
        ("{type: MOVE, in: on}", True),
        ("{type: MOVE, in: no}", 4),
        ("{type: MOVE, in: left}", 5),
        ("{type: MOVE, in: Уровень}", 6),
        ("{type: MOVE, in: table.1}", 20),
        ("{type: MUX, k: 2, in: table}", 30),
        ("{type: ARRAY_READ, in: table, index: 1}", 20),
        ("{type: ARRAY_SUM, in: [row, table, 1]}", 67),
        ("{type: ADD, in: [row, n]}", 13),
        ("{type: ADD, in: [" + ", ".join(["n"] * 256) + "]}", 7 * 256),
        ("{type: SUB, in: [n, 1]}", 6),
        ("{type: SEL, g: a, in: [1, 2]}", 2),
        ("{type: MUL, in: [n, 0.5]}", 3.5),
        ("{type: MUL, in: [2s, n]}", 14_000),
        ("{type: DIV, in: [n, 2]}", 3),
        ("{type: DIV, in: [n, 2.0]}", 3.5),
        ("{type: INT_TO_REAL, in: n}", 7.0),
        ("{type: LIMIT, mn: 0, in: n, mx: 5}", 5),
    ],
)
def test_what_a_newcomer_would_write_works(block, expected):
    plc = controller(f"""
        parameters:
          table: {{type: INT, size: 3, default: [10, 20, 30]}}
        inputs:
          a: {{type: bool, default: yes}}
          n: {{type: INT, default: 7}}
          no: {{type: INT, default: 4}}
          left: {{type: INT, default: 5}}
          уровень: {{type: INT, default: 6}}
          row: {{type: INT, size: 3, default: [1, 2, 3]}}
        blocks:
          x: {block}
        outputs: {{y: x.out}}
        """)
    plc.step()
    assert repr(plc["y"]) == repr(expected)


def test_a_selector_may_have_any_names_and_many_outputs():
    names = ["in", "out", "left", "prev", "on", "Select", *(f"b{number}" for number in range(250))]
    plc = controller(f"commands: {{panel: [{', '.join(names)}]}}\noutputs: {{number: panel, last: panel.b249}}")
    for name in ("in", "select", "b249"):
        plc.press(f"panel.{name}")
        assert [each.lower() for each in names if plc[f"panel.{each}"]] == [name]
    assert (plc["number"], plc["last"]) == (256, True)
    assert scans(plc, "number", 1) == [0]


def test_prev_is_one_scan_late_wherever_its_source_stands():
    plc = controller("""
        macros:
          Delay: {inputs: {x: DINT}, outputs: {y: prev x}}
        blocks:
          before: {type: MOVE, in: prev count}
          count: {type: ADD, in: [prev count, 1]}
          after: {type: MOVE, in: prev count}
          twice: {type: Delay, x: prev count}
        outputs:
          all: [before, count, after, twice, prev twice]
        """)
    assert scans(plc, "all", 4) == [[0, 1, 0, 0, 0], [1, 2, 1, 0, 0], [2, 3, 2, 1, 0], [3, 4, 3, 2, 1]]


def test_a_loop_recovers_when_its_input_does():
    plc = controller("inputs: {x: INT}\nblocks: {sum: {type: ADD, in: [prev sum, x]}}\noutputs: {y: sum}")
    plc.write({"x": 1}, quality={"x": "bad"})
    assert plc.quality("y") == "bad"
    plc["x"] = 1
    assert (plc["y"], plc.quality("y")) == (2, "good")


def test_a_signal_that_is_always_good_has_no_quality_byte():
    program = build("""
        inputs: {x: INT}
        blocks:
          count: {type: ACCUMULATOR}
          by_constant: {type: DIV, in: [count, 13]}
          by_wire: {type: DIV, in: [13, count]}
          from_input: {type: NEG, in: x}
        """).program
    graded = {name for name, signal in program.signals.items() if signal.quality_offset is not None}
    assert graded == {"x", "by_wire.out", "by_wire.rem", "from_input.out"}


def test_macros_nest_and_each_instance_has_its_own_state_and_parameters():
    plc = controller(
        """
        include: [outer.yaml, inner.yaml]
        parameters: {step: {type: INT, default: 10}}
        blocks:
          a: {type: Pair, with: {by: step}}
          b: {type: Pair}
          c: {type: Counter, with: {by: 3}, run: false}
        outputs: {all: [a.sum, b.sum, c]}
        """,
        outer="""
        include: inner.yaml
        macros:
          Pair:
            parameters: {by: {type: INT, default: 1}}
            blocks:
              one: {type: Counter, with: {by: by}}
              two: {type: Counter, with: {by: 100}}
              sum: {type: ADD, in: [one, two]}
            outputs: {sum: sum}
        """,
        inner="""
        macros:
          Counter:
            parameters: {by: INT}
            inputs: {run: {type: BOOL, default: true}}
            blocks: {total: {type: ACCUMULATOR, in: by, add: run}}
            outputs: {out: total}
        """,
    )
    assert scans(plc, "all", 2) == [[110, 101, 0], [220, 202, 0]]
    assert plc["a.one.total.out"] == 20


def test_a_macro_can_wrap_the_library_block_of_its_name():
    plc = controller("""
        macros:
          Limit:
            inputs: {x: INT}
            blocks: {inner: {type: LIMIT, mn: 0, in: x, mx: 9}}
            outputs: {y: inner}
        blocks: {limited: {type: Limit, x: 50}}
        outputs: {y: limited}
        """)
    assert scans(plc, "y", 1) == [9]


def test_copies_share_out_an_array_of_arrays():
    plc = controller("""
        inputs: {cards: {type: SINT, size: 6, default: [1, 2, 3, 4, 5, 6]}}
        macros:
          Hand:
            inputs: {cards: {type: INT, size: 2}, seat: SINT}
            blocks: {sum: {type: ADD, in: [cards, seat]}}
            outputs: {sum: sum, swapped: [cards.1, cards.0]}
        blocks: {hands: {type: Hand, each: 3, cards: cards, seat: index}}
        outputs: {sums: hands.sum, swapped: hands.swapped, second: hands.1.swapped, one: hands.2.swapped.0}
        """)
    plc.write({}, quality={"cards.2": "bad"})
    assert [plc[name] for name in ("sums", "swapped", "second", "one")] == [[3, 8, 13], [2, 1, 4, 3, 6, 5], [4, 3], 6]
    assert [plc.quality(f"sums.{index}") for index in range(3)] == ["good", "bad", "good"]


def test_a_loop_through_an_array_on_numbered_pins():
    plc = controller("""
        parameters: {states: {type: UINT, size: 3, default: [0, 1, 2]}}
        blocks:
          now: {type: EQ, each: states, in: [states, prev state]}
          state: {type: CHOOSE, when: now, then: [1, 2, 0], else: prev state, with: {type: UINT}}
        outputs: {state: state}
        """)
    assert scans(plc, "state", 4) == [1, 2, 0, 1]


def test_padding_is_0_whatever_was_there():
    plc = controller("outputs: {y: {from: [1, 2], size: 4, default: 9}}")
    assert scans(plc, "y", 1) == [[1, 2, 0, 0]]


def test_structured_text_is_a_block_type(tmp_path):
    (tmp_path / "sums.st").write_text("""
        FUNCTION Twice : INT VAR_INPUT x : INT; END_VAR Twice := 2 * x; END_FUNCTION
        FUNCTION_BLOCK Total VAR_INPUT Step : INT; END_VAR VAR_OUTPUT Sum : INT; END_VAR
        Sum := Sum + Step; END_FUNCTION_BLOCK
        """)
    (tmp_path / "project.yaml").write_text("""
        include: sums.st
        inputs: {x: {type: INT, size: 2, default: [1, 5]}}
        blocks:
          doubled: {type: twice, each: x, x: x}
          totals: {type: Total, each: 2, step: doubled.out}
        outputs: {y: totals.sum}
        """)
    plc = Controller.load(tmp_path)
    assert scans(plc, "y", 2) == [[2, 10], [4, 20]]
    plc.set_quality("x.1", "bad")
    assert (plc.quality("y.0"), plc.quality("y.1")) == ("good", "bad")


def test_an_array_parameter_can_be_set():
    text = "parameters: {table: {type: INT, size: 3, default: 0}}\noutputs: {y: table}"
    assert scans(controller(text, {"table": "[4, 5]"}), "y", 1) == [[4, 5, 0]]


def test_retain_reaches_into_macros_and_from_an_output_to_its_block():
    program = build("""
        macros:
          M:
            blocks:
              kept: {type: RS}
              lost: {type: RS, retain: false}
        blocks:
          m: {type: M, retain: true}
          plain: {type: M}
          count: {type: CTU, cu: not prev latch}
          latch: {type: RS, retain: true}
        outputs: {count: {from: count.cv, retain: true}}
        """).program
    retained = {name for name, signal in program.signals.items() if signal.retain}
    assert retained == {"m.kept.q1", "count", "count.q", "count.cv", "count._last", "latch.q1", "latch.q1$prev"}


def test_the_type_of_a_loop_comes_from_its_reader():
    program = build("blocks: {n: {type: ADD, in: [prev n, 1]}}\noutputs: {y: {from: n, type: UINT}}").program
    assert program.signal("n.out").type.name == "UINT"


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ("a: {type: ADD, in: [prev y, 1]}, y: {type: MUL, in: [a, 0.5]}", [0.5, 0.75]),
        ("a: {type: ARRAY_SUM, in: [prev y, n]}, y: {type: MOVE, in: a}", [1, 2]),
        (
            "a: {type: ARRAY_READ, in: prev y, index: n}, b: {type: ADD, in: [a, 1], with: {type: UINT}},"
            "y: {type: ARRAY_MEMORY, index: n, value: b, write: true, with: {size: 2}}",
            [[0, 1], [0, 2]],
        ),
        (
            "a: {type: ARRAY_READ, in: prev y, index: n}, b: {type: ADD, in: [a, 1]},"
            "y: {type: ARRAY_MEMORY, index: n, value: b, write: true, with: {size: 2}}",
            [[0, 1], [0, 2]],
        ),
    ],
)
def test_a_loop_is_typed_from_the_block_that_knows_most(blocks, expected):
    plc = controller(f"inputs: {{n: {{type: INT, default: 1}}}}\nblocks: {{{blocks}}}\noutputs: {{y: y}}")
    assert scans(plc, "y", 2) == expected


def test_anchors_and_merges():
    program = build("inputs:\n  a: &time {type: TIME, default: 1s}\n  b: {<<: *time, default: 2s}").program
    assert [TIME.unpack(program.memory, program.signal(name).offset) for name in "ab"] == [10**9, 2 * 10**9]


def test_the_diagram_numbers_blocks_and_marks_feedback():
    program = build("blocks:\n  a: {type: NOT, in: prev b}\n  b: {type: RS, s: not a}").program
    diagram = program.diagrams[""]
    assert [(box.number, box.name, box.inputs[0].inverted) for box in diagram.boxes] == [
        (1, "a", False),
        (2, "b", True),
    ]
    assert [(wire.signal, wire.feedback) for wire in diagram.wires] == [("b.q1", True), ("a.out", False)]
    assert program.feedback == ["b → a.in"]
