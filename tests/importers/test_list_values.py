import re

import pytest

TYPES = {
    "UINT": ["uint16", "U16", "UINT (Unsigned16)", "16-bit unsigned", "uint16_t", "word", "enum16", "INT16U"],
    "INT": ["int16", "S16", "signed", "short", "Signed 16 bit", "sunssf"],
    "UDINT": ["uint32", "DWORD", "acc32", "unsigned long"],
    "DINT": ["int32", "i32", "long", "sint32"],
    "ULINT": ["uint64"],
    "LINT": ["Int64"],
    "REAL": ["float", "FLOAT32", "f32", "IEEE 754", "32-bit float", "floatbe"],
    "LREAL": ["double", "float64"],
    "USINT": ["u8", "byte"],
    "SINT": ["int8"],
    "WORD": ["bitfield16", "WORD (BitString16)"],
    "BOOL": ["Boolean"],
}


def rows(heading, *cells):
    """Rows that lie well apart."""
    return f"Name;Address;{heading}\n" + "".join(f"r{at};{40001 + 20 * at};{each}\n" for at, each in enumerate(cells))


def test_the_words_for_types(imported):
    found = imported(rows("Data type", *(word for words in TYPES.values() for word in words)))
    assert found.each("type") == [name for name, words in TYPES.items() for _ in words]


def test_a_type_that_is_not_known(imported):
    text = rows("Type", "u16", "T5", "Analog")
    question = imported.refusal(text)
    assert "row 3: the type 'T5' is not known" in question and "row 4: the type 'Analog'" in question
    found = imported(text, "--type=t5=uint32", "--type=Analog=int16*0.1")
    assert (found.each("type"), found.scales) == (["UINT", "UDINT", "REAL"], [1, 1, 0.1])


def test_rows_with_no_type(imported):
    text = rows("Type;Words", ";1", ";2")
    found = imported(text)
    assert (found.each("type"), found.each("size")) == (["UINT", "UINT"], [None, 2])
    assert "row 2: the row has no type" in found.said
    assert imported(text, "--type=int").each("type") == ["INT", "DINT"]


@pytest.mark.parametrize(
    ("text", "flags", "length", "is_in_doubt"),
    [
        (rows("Type;Length", "string;8", "float32;2"), [], 16, False),
        (rows("Type;Length", "string;8", "float32;4"), [], 8, False),
        (rows("Type;Size (bytes)", "string;8"), [], 8, False),
        (rows("Type;Size", "string;8"), [], 16, True),
        (rows("Type;Length", "string;8"), [], 8, True),
        (rows("Type;Length", "string;8"), ["--lengths=registers"], 16, False),
        (rows("Type;Length;Value", "string;4;EM-300"), [], 8, True),
        (rows("Type;Length", "string;20", "u16;"), [], 40, False),
        (rows("Type;Length", "string;8", "float;2"), [], 16, False),
        (rows("Type;Length", "string;40", "float32;2"), [], 40, False),
        (rows("Type;Length", "string;32", "float32;2"), [], 32, True),
        (rows("Type;Size", "string;8"), ["--lengths=bytes"], 8, False),
        (rows("Type", "string[20]", "u16"), [], 40, False),
        (rows("Type", "STRING(40)", "u16"), [], 40, False),
        (rows("Type", "string[6]"), [], 6, True),
        (rows("Type", "string[6]"), ["--lengths=registers"], 12, False),
        ("Name,Start,End,Type\nr0,40001,40004,ASCII\n", [], 8, False),
    ],
)
def test_the_length_of_a_string(imported, text, flags, length, is_in_doubt):
    found = imported(text, *flags)
    assert (found.tags["r0"]["length"], "--lengths" in found.said) == (length, is_in_doubt)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows("Type", "string"), "row 2: the string has no length"),
        (rows("Type;Words", "float32;3"), "row 2: its length is 3, but 'float32' takes 2 registers"),
        (rows("Type;Words", "string;9999"), "past the limit of 2,000"),
        ("Name,Address,Type\na,465536,float32\n", "run past the last address"),
        ("Name,Address,Table,Type\na,00001,coil,float32\n", "does not fit in coil 0"),
        (rows("Scale", "about 0.1"), "row 2: the scale 'about 0.1' cannot be read"),
        (rows("Scale", "1e-99"), "out of range"),
        (rows("Access", "R", "R/WS"), "row 3: the access 'R/WS' is not known. Say what it is, as in --access R/WS=rw"),
        (rows("Type;Byte order", "u32;mixed"), "row 2: the order 'mixed' is not known"),
        (rows("Decimals", "2"), "--scale decimals"),
    ],
)
def test_a_cell_that_cannot_be_right(imported, text, cause):
    assert cause in imported.refusal(text)


def test_scales_that_say_which_way_they_work(imported):
    cells = ["0.1", "0,01", "1/10", "/100", "x0.5", "10^-2", "1E-03", "0.1 V", "1", "-", ""]
    assert imported(rows("Scale", *cells)).scales == [0.1, 0.01, 0.1, 0.01, 0.5, 0.01, 0.001, 0.1, 1, 1, 1]
    assert imported(rows("Multiplier", 10)).scales == [10]
    assert imported(rows("Division factor", 10)).scales == [0.1]


@pytest.mark.parametrize("heading", ["scale", "Scaling", "Scale factor", "Factor", "Multiplier", "Faktor", "Échelle"])
def test_a_scale_multiplies_with_a_warning_if_it_looks_like_a_divisor(imported, heading):
    found = imported(rows(heading, 1, 10, 100))
    assert found.scales == [1, 10, 100]
    assert "row 3: the scale '10' multiplies the register. Give --scale divide" in found.said


@pytest.mark.parametrize(
    ("scales", "is_in_doubt"),
    [([2], False), ([0.5, 2, 60], False), ([0.1, 10, 100], True), ([256], True), ([1, 2, 3], True), ([0.1, -1], True)],
)
def test_whole_scales(imported, scales, is_in_doubt):
    found = imported(rows("Scale", *scales))
    assert (found.scales, "--scale" in found.said) == (scales, is_in_doubt)


@pytest.mark.parametrize(
    "text",
    [rows("Gain", 1, 10), rows("SF", 1, 2), rows("Scale", 1, -2), rows("Scale", 0, 2), rows("Multiplier", 0, -1)],
)
def test_a_scale_that_may_well_not_multiply_is_asked_about(imported, text):
    assert re.search("row 3: the scale '.+' can be read in several ways. Give --scale", imported.refusal(text))


def test_the_scale_flag(imported):
    text = rows("Scale factor", 1, 10, -2)
    assert imported(text, "--scale=multiply").scales == [1, 10, -2]
    assert imported(text, "--scale=divide").scales == [1, 0.1, -0.5]
    assert imported(rows("SF", 0, 1, -2), "--scale=power").scales == [1, 10, 0.01]


def test_a_scale_in_the_unit(imported):
    found = imported(rows("Unit", "0.1 V", "0,01Hz", "1/10 °C", "100 ms", "1 rpm", "1/min", "nA", "0.1V/0.01Hz"))
    assert found.scales == [0.1, 0.01, 0.1, 100, 1, 1, 1, 1]
    assert found.each("unit") == ["V", "Hz", "°C", "ms", "rpm", "1/min", "nA", "0.1V/0.01Hz"]
    assert imported(rows("Unit;Scale", "0.1 V;0.1")).scales == [0.1]


def test_a_scale_that_another_register_holds(imported):
    found = imported("Name,Address,Type,SF\nW,40001,int16,W_SF\nW_SF,40002,sunssf,\n")
    assert (found.scales, "its scale is in the register 'W_SF'" in found.said) == ([1, 1], True)


def test_a_separator_that_may_mark_decimals_or_thousands(imported):
    text = rows("Type;Max", "float;1,500")
    assert "row 2: the separator in '1,500' may mark decimals or thousands" in imported.refusal(text)
    assert imported(text, "--decimal=comma").each("max") == [1.5]
    assert imported(text, "--decimal=point").each("max") == [1500]
    assert imported(rows("Type;Max", "float;1,500", "float;2.000", "float;0,5")).each("max") == [1.5, 2000, 0.5]
    assert imported(rows("Type;Max", "float;1,234,567.5", "float;1 000")).each("max") == [1234567.5, 1000]


def test_limits_and_first_values_before_or_after_the_scale(imported):
    text = rows("Type;Scale;Range;Default", "int16;0.1;-50 to 300;200")
    found = imported(text)
    assert [found.tags["r0"][key] for key in ("min", "max", "default")] == [-50, 300, 200]
    assert "--values raw" in found.said and "--limits raw" in found.said
    found = imported(text, "--values=raw", "--limits=raw")
    assert [found.tags["r0"][key] for key in ("min", "max", "default")] == [-5, 30, 20]


@pytest.mark.parametrize(
    ("text", "limits"),
    [("0-100", [0, 100]), ("-10 ... -5", [-10, -5]), ("2 Hz ~ 50 Hz", [2, 50]), ("-99999 to 99999", [None, None])],
)
def test_a_range(imported, text, limits):
    tag = imported(rows("Type;Range", f"int16;{text}")).tags["r0"]
    assert [tag.get("min"), tag.get("max")] == limits


@pytest.mark.parametrize("value", ["auto", "70000", "1.5", "101", "10k"])
def test_a_first_value_that_the_tag_cannot_have_is_reported_and_kept_as_text(imported, value):
    found = imported(rows("Type;Max;Value", f"u16;100;{value}"))
    assert (found.each("default"), found.each("doc")) == ([None], [f"Listed value: {value}"])
    assert f"row 2: the value '{value}'" in found.said


def test_labels(imported):
    assert imported(rows("Type;Notes", 'u16;"0=Off; 1=On; 5 = Auto"')).each("labels") == [
        {0: "Off", 1: "On", 5: "Auto"}
    ]


@pytest.mark.parametrize(
    ("text", "flags", "writable"),
    [
        (rows("Access", "R", "RO", "R/W", "Read-Write", "W", "read only", ""), [], [0, 0, 1, 1, 1, 0, 0]),
        (rows("Access", "R", ""), ["--access=rw"], [0, 1]),
        (rows("Writable", "yes", "no", "", "TRUE"), [], [1, 0, 0, 1]),
        (rows("Read only", "x", ""), [], [0, 1]),
        (rows("Type", "R", "RW"), [], [0, 1]),
        (rows("Function", "3", "3/6"), [], [0, 1]),
        (rows("Function", "3"), [], [1]),
        (rows("Unit", "V"), ["--access=r"], [0]),
        (rows("Access", ""), [], [1]),
    ],
)
def test_access(imported, text, flags, writable):
    assert imported(text, *flags).writable == writable


def test_a_row_that_is_read_only_for_want_of_a_write_function_is_pointed_out(imported):
    text = "name,function,address\na,3,1\nb,4,1\nc,1,1\nd,3,5\nd,16,5\n"
    found = imported(text, "--base=1")
    assert found.writable == [False, False, False, True]
    assert "row 2: the row names no function that writes, as row 6 does" in found.said
    assert "--access rw makes such rows writable. (Also in row 4.)" in found.said
    assert imported(text, "--base=1", "--access=rw").writable == [True, False, True, True]


def test_a_word_order_that_the_list_does_not_give_is_pointed_out(imported):
    text = rows("Type", "u16", "u32")
    found = imported(text)
    assert "row 3: the list does not say which register of this value comes first" in found.said
    assert found.project["modbus"]["word_order"] == "high-first"
    found = imported(text, "--order=cdab")
    assert (found.project["modbus"]["word_order"], "warning" in found.said) == ("low-first", False)


def test_the_order_flag_leaves_single_registers_alone(imported):
    found = imported(rows("Type", "u16", "u32", "string[40]", "u16"), "--order=DCBA")
    assert found.each("modbus")[:3] == ["holding 0", {"at": "holding 20", "order": "DCBA"}, "holding 40"]


def test_orders_in_words(imported):
    found = imported(rows("Type;Word order", "u32;big-endian", "u32;MSW first", "u32;little", "u32;byte swap"))
    assert [place["order"] for place in found.each("modbus")[2:]] == ["CDAB", "BADC"]
    assert found.each("modbus")[:2] == ["holding 0", "holding 20"]
