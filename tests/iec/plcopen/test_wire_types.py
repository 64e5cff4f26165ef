"""The types of wires where a drawing has no counterpart in text, and as recordings of format 1 have them."""

import pytest

from plc.frontend import loader
from plc.model.sources import Sources
from tests.iec.plcopen.sheets import End, Sheet, build, only_error, pou, project, start, trace

BUMP = pou("n := n + 1;", name="Bump", kind="functionBlock", inOutVars="n: INT")


def fed_back(function, pin, others, variables):
    """The function's result goes to `result`, and back to its own `pin`."""
    sheet = Sheet("FBD")
    inputs = {name: sheet.input(text) for name, text in others.items()}
    block = sheet.block(function, dict(sorted({pin: sheet.next.OUT, **inputs}.items())))
    sheet.output("result", block.OUT)
    return project(pou(sheet, variables))


def format_1_wires(xml):
    built = loader.build(Sources("plc.xml", None, {"plc.xml": xml.encode()}), corrected=False)
    wires = (each for each in built.program.signals.values() if each.name.startswith("__"))
    return [str(each.type) for each in wires if not each.name.endswith("_ENO")]


@pytest.mark.parametrize(
    ("function", "others", "result", "values"),
    [
        ("CONCAT", {"IN2": "'ab'"}, "string", ["ab", "abab", "ababab"]),
        ("ADD_TIME", {"IN2": "T#2s"}, "TIME", [2000, 4000, 6000]),
        ("ADD_DT_TIME", {"IN2": "T#2s"}, "DT", [2000, 4000, 6000]),
        ("MUL", {"IN2": "2"}, "TIME", [0, 0, 0]),
    ],
)
def test_a_function_can_read_its_own_result(function, others, result, values):
    assert trace(fed_back(function, "IN1", others, f"result: {result}"), "result", scans=3) == values


def test_a_loop_of_bare_numbers_takes_the_type_of_its_reader():
    plc = start(fed_back("ADD", "IN1", {"IN2": "0.1"}, "result: REAL"))
    plc.step(10)
    assert plc["result"] == 1.0000001  # summed in an LREAL, it would be 1.0


@pytest.mark.parametrize("datatype", ["INT", "UDINT", "WORD", "REAL"])
@pytest.mark.parametrize(
    ("function", "pin", "others"), [("SEL", "IN0", {"G": "g", "IN1": "x"}), ("MAX", "IN1", {"IN2": "x"})]
)
def test_a_value_that_a_loop_holds_keeps_its_type(function, pin, others, datatype):
    program = build(fed_back(function, pin, others, f"g: BOOL; x result: {datatype}")).program
    assert str(program.signal(f"__{function}_{len(others) + 1}").type) == datatype


def test_a_library_function_on_a_loop_takes_the_type_of_its_reader():
    assert trace(fed_back("SET_QUALITY", "IN", {"BAD": "FALSE"}, "result: BOOL"), "result", scans=2) == "00"
    assert trace(fed_back("NEG", "IN", {}, "result: INT"), "result", scans=2) == [0, 0]


def test_a_string_on_a_loop_keeps_the_usual_length():
    plc = start(fed_back("CONCAT", "IN1", {"IN2": "'0123456789'"}, "result: string"))
    plc.step(20)
    assert len(plc["__CONCAT_2"]) == 126


def test_a_bare_number_takes_its_type_through_a_library_function():
    sheet = Sheet("FBD")
    sheet.output("n", sheet.block("NEG", {"IN": sheet.block("MOVE", {"IN": "5"}).OUT}).OUT)
    assert trace(project(pou(sheet, "n: INT")), "n") == [-5]


@pytest.mark.parametrize(("function", "given", "value"), [("TRUNC", "x", 3), ("QUALITY", "n", 1)])
def test_the_copy_for_an_in_out_pin_has_the_type_of_the_pin(function, given, value):
    sheet = Sheet("FBD")
    bump = sheet.block("bump: Bump", {"n": sheet.block(function, {"IN": given}).OUT}, "n")
    sheet.output("wide", End(bump.key, "n"))
    assert trace(project(pou(sheet, "x: REAL := 2.5; n: INT; wide: DINT; bump: Bump"), BUMP), "wide") == [value]


def test_an_expression_of_mixed_types_is_not_cut_short_on_the_next_wire():
    sheet = Sheet("FBD")
    sheet.output("d", sheet.block("MAX", {"IN1": "i + w", "IN2": "i"}).OUT)
    assert trace(project(pou(sheet, "i: INT := 1; w: WORD := 65535; d: DINT")), "d") == [65536]


def test_the_negation_of_a_bare_1_is_a_bool_in_a_drawing_from_codesys():
    sheet = Sheet("FBD")
    sheet.output("on", sheet.block("NOT", {"In1": "0"}).OUT)
    sheet.output("off", sheet.block("NOT", {"In1": "1"}).OUT)
    xml = project(pou(sheet, "on off: BOOL"), product="CODESYS")
    assert (trace(xml, "on"), trace(xml, "off"), format_1_wires(xml)) == ("1", "0", ["BOOL", "BOOL"])


@pytest.mark.parametrize(("function", "inputs"), [("NOT", {"IN": "16#0F"}), ("ROR", {"IN": "16#0FFF", "N": "12"})])
def test_a_bare_number_takes_its_width_from_the_function_that_reads_it(function, inputs):
    sheet = Sheet("FBD")
    sheet.output("same", sheet.block("EQ", {"IN1": "w", "IN2": sheet.block(function, inputs).OUT}).OUT)
    assert trace(project(pou(sheet, "w: WORD := 16#FFF0; same: BOOL")), "same") == "1"


def test_a_rotation_of_a_bare_number_is_as_wide_as_what_it_is_compared_with():
    sheet = Sheet("FBD")
    sheet.output("same", sheet.block("EQ", {"IN1": sheet.block("ROR", {"IN": "1", "N": "1"}).OUT, "IN2": "b"}).OUT)
    assert trace(project(pou(sheet, "b: BYTE := 16#80; same: BOOL")), "same") == "1"


def test_the_wire_of_a_library_function_is_stored_as_wide_as_its_input():
    sheet = Sheet("FBD")
    sheet.output("n", sheet.block("SUB", {"IN1": sheet.block("QUALITY", {"IN": "i"}).OUT, "IN2": "1"}).OUT)
    xml = project(pou(sheet, "i n: INT"))
    assert [str(build(xml).program.signal(name).type) for name in ("__QUALITY_2", "__SUB_4")] == ["INT", "INT"]
    assert trace(xml, "n") == [255]


def rotated_into(target):
    sheet = Sheet("FBD")
    sheet.output("result", sheet.block("ROR", {"IN": sheet.block("TRUNC", {"IN": "x"}).OUT, "N": "1"}).OUT)
    return project(pou(sheet, f"x: REAL := 3.5; result: {target}"))


def test_a_drawing_that_fits_only_with_the_types_of_the_first_release_gets_those():
    assert trace(rotated_into("WORD"), "result") == [0x8001]


def test_a_drawing_that_fits_with_neither_is_refused():
    assert only_error(rotated_into("string")).code == "E507"


@pytest.mark.parametrize(
    ("function", "given", "wire"),
    [
        ("QUALITY", "i", "INT"),
        ("MOVE", "LEN(s)", "INT"),
        ("MOVE", "-LEN(s) + 1", "INT"),
        ("MOVE", "i * 0.5", "REAL"),
        ("MOVE", "i ** 2", "REAL"),
        ("MOVE", "SQRT(i)", "REAL"),
        ("MOVE", "i + w", "DINT"),
    ],
)
def test_a_recording_of_format_1_has_the_wire_types_of_its_day(function, given, wire):
    sheet = Sheet("FBD")
    sheet.output("result", sheet.block(function, {"IN": given}).OUT)
    assert format_1_wires(project(pou(sheet, "i: INT; w: WORD; s: string; result: LREAL"))) == [wire]


def test_in_a_recording_of_format_1_a_negated_number_takes_no_type_from_its_reader():
    sheet = Sheet("FBD")
    sheet.output("x", sheet.input("16#F0", negated="true"))
    assert format_1_wires(project(pou(sheet, "x: REAL"))) == ["DINT"]


def test_in_a_recording_of_format_1_the_first_reader_in_the_file_types_a_wire():
    sheet = Sheet("FBD")
    constant = sheet.block("MOVE", {"IN": "0.1"}).OUT
    sheet.output("single", constant, at=(0, 900))
    sheet.output("double", constant, at=(0, 500))
    assert format_1_wires(project(pou(sheet, "single: REAL; double: LREAL"))) == ["REAL"]


def test_in_a_recording_of_format_1_the_first_wire_in_the_file_is_typed_first():
    sheet = Sheet("FBD")
    constant = sheet.block("MOVE", {"IN": "5"}).OUT
    sheet.output("x", sheet.block("ADD", {"IN1": constant, "IN2": constant}).OUT)
    sheet.output("n", constant)
    assert format_1_wires(project(pou(sheet, "x: REAL; n: INT"))) == ["INT", "INT"]
