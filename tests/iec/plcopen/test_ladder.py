import pytest

from tests.iec.plcopen.sheets import Sheet, only_error, pou, project, start, tag, trace, warnings, wires

NAMES = "a b c x y: BOOL; n: INT; timer: TON; counter: CTU"


@pytest.fixture
def sheet():
    return Sheet()


def program(sheet):
    return project(pou(sheet, NAMES))


def test_series_is_and_and_parallel_is_or(sheet):
    rail = sheet.rail()
    sheet.coil("x", sheet.contact("c", sheet.contact("a", rail), sheet.contact("b", rail), negated="true"))
    assert trace(program(sheet), "x", a="01010101", b="00110011", c="00001111") == "01110000"


def test_a_coil_holds_itself(sheet):
    rail = sheet.rail()
    sheet.coil("x", sheet.contact("b", sheet.contact("a", rail), sheet.contact("x", rail), negated="true"))
    assert trace(program(sheet), "x", a="010000", b="000010") == "011100"


def test_a_wire_from_the_rail_bridges_a_contact(sheet):
    rail = sheet.rail()
    sheet.coil("x", sheet.contact("b", rail, sheet.contact("a", rail)))
    assert trace(program(sheet), "x", a="0011", b="0101") == "0101"


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [({"negated": "true"}, "10010"), ({"edge": "rising"}, "01001"), ({"edge": "falling"}, "00010")],
)
@pytest.mark.parametrize("on_coil", [False, True])
def test_modifiers(sheet, modifier, expected, on_coil):
    contact = sheet.contact("a", sheet.rail(), **({} if on_coil else modifier))
    sheet.coil("x", contact, **(modifier if on_coil else {}))
    assert trace(program(sheet), "x", a="01101") == expected


def test_an_edge_contact_watches_its_variable_while_it_has_no_power(sheet):
    sheet.coil("x", sheet.contact("b", sheet.contact("a", sheet.rail()), edge="rising"))
    assert trace(program(sheet), "x", a="00111", b="01101") == "00001"


def test_the_lower_of_a_set_and_a_reset_coil_wins(sheet):
    rail = sheet.rail()
    sheet.coil("x", sheet.contact("a", rail), storage="set")
    sheet.coil("x", sheet.contact("b", rail), storage="reset")
    assert trace(program(sheet), "x", a="010001", b="000101") == "011000"


def test_power_passes_through_a_coil_unchanged(sheet):
    rail = sheet.rail()
    sheet.coil("y", sheet.coil("x", sheet.contact("a", rail), sheet.contact("b", rail), negated="true"))
    assert trace(program(sheet), "y", a="0101", b="0011") == "0111"


def test_rungs_run_by_position_and_not_in_the_order_of_the_file(sheet):
    rail = sheet.rail()
    sheet.coil("y", sheet.contact("x", rail), at=(100, 200))
    sheet.coil("x", sheet.contact("a", rail), at=(100, 100))
    assert trace(program(sheet), "y", a="0100") == "0100"


@pytest.mark.parametrize(("lower_by", "expected"), [(9, "0100"), (10, "0010")])
def test_coils_at_nearly_one_height_run_from_left_to_right(sheet, lower_by, expected):
    rail = sheet.rail()
    sheet.coil("y", sheet.contact("x", rail), at=(500, 100))
    sheet.coil("x", sheet.contact("a", rail), at=(100, 100 + lower_by))
    assert trace(program(sheet), "y", a="0100") == expected


@pytest.mark.parametrize(("dialect", "expected"), [("matiec", "00"), ("codesys", "10")])
def test_a_second_coil_sees_what_the_first_wrote_only_for_matiec(sheet, dialect, expected):
    shared = sheet.contact("x", sheet.rail(), negated="true")
    sheet.coil("x", shared, storage="set")
    sheet.coil("y", shared)
    assert trace(program(sheet), "y", dialect, scans=2) == expected


def test_a_block_that_feeds_two_coils_runs_once(sheet):
    total = sheet.block("ADD", {"EN": sheet.rail(), "IN1": "n", "IN2": "1"}, "ENO OUT")
    sheet.coil("x", total.ENO)
    sheet.coil("y", total.ENO)
    sheet.output("n", total.OUT)
    assert trace(program(sheet), "n", scans=3) == [1, 2, 3]


def test_a_block_that_feeds_nothing_runs_after_all_coils(sheet):
    rail = sheet.rail()
    sheet.block("counter: CTU", {"CU": sheet.contact("a", rail), "PV": "1"}, "Q CV")
    sheet.coil("x", sheet.contact("counter.Q", rail))
    assert trace(program(sheet), "x", a="0110") == "0011"


def test_a_timer_in_a_rung(sheet):
    timer = sheet.block("timer: TON", {"IN": sheet.contact("a", sheet.rail()), "PT": "T#20ms"}, "Q ET")
    sheet.coil("x", sheet.contact("b", timer.Q, negated="true"))
    assert trace(program(sheet), "x", a="0111110", b="0000010") == "0001100"


def test_several_wires_into_a_block_are_ored(sheet):
    rail = sheet.rail()
    either = [sheet.contact("a", rail), sheet.contact("b", rail)]
    sheet.output("n", sheet.block("counter: CTU", {"CU": either, "PV": "9"}, "Q CV").CV)
    assert trace(program(sheet), "n", a="10010", b="00110") == [1, 1, 2, 2, 2]


def test_a_jump_passes_over_rungs_and_a_return_ends_the_body(sheet):
    rail = sheet.rail()
    sheet.add("jump", wires(sheet.contact("a", rail)), label="past")
    sheet.coil("x", rail)
    sheet.add("label", label="past")
    sheet.add("return", wires(sheet.contact("b", rail)))
    sheet.coil("y", rail)
    assert trace(program(sheet), "x", a="110") == "001"
    assert trace(program(sheet), "y", a="111", b="110") == "001"


def test_loose_elements_are_named_and_the_rest_runs(sheet):
    sheet.coil("y")
    sheet.coil("x", sheet.contact("a"), sheet.contact("b", sheet.rail()))
    sheet.block("ADD", {"IN1": [], "IN2": []})
    assert [(each.code, each.message) for each in warnings(program(sheet))] == [
        ("W601", "in program Main: the coil y has no wire into it, so it does nothing"),
        ("W601", "in program Main: the contact a has no wire on its left, so it passes no power"),
        ("W601", "in program Main: the ADD has no wire into it, so it does nothing"),
    ]
    assert trace(program(sheet), "x", a="11", b="01") == "01"


def test_a_wire_from_a_deleted_element_is_named(sheet):
    sheet.coil("x", sheet.contact("a", sheet.rail()), sheet.next._replace(key=99))
    assert "a wire into the coil x comes from nothing" in warnings(program(sheet))[0].message
    assert trace(program(sheet), "x", a="01") == "01"


def test_contacts_in_a_circle_are_refused(sheet):
    first = sheet.contact("a", sheet.next._replace(key=2))
    sheet.coil("x", sheet.contact("b", first))
    assert only_error(program(sheet)).message == "in program Main: the contact b is wired in a circle to itself"


def test_an_unknown_element_is_refused(sheet):
    sheet.add("vendorElement", tag("alternativeText", "Selector"))
    assert only_error(program(sheet)).message == "in program Main: the element Selector is not supported"


def test_a_long_rung_and_many_parallel_pairs_stay_small(sheet):
    ends = [sheet.rail()]
    for _ in range(400):
        ends = [sheet.contact("a", *ends), sheet.contact("b", *ends)]
    sheet.coil("x", *ends)
    plc = start(program(sheet))
    plc["b"] = True
    assert plc["x"]
