"""Whatever a list's cells hold, they stay text, and the project runs."""

import ast
import csv
import io
import re
import unicodedata
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from plc import PlcError
from plc.importers.quoting import one_line
from tests.support.quick import trials

TRAPS = [*"\"'\\\n#{}[,=|`%@éяx\u2028\x85\x1b\u202e", '"""', "'''", " #", ": ", "&a", "*a", "<b>", "---"]
TRAPS += ["!!python/object/apply:os.system", "STRING#", "null"]
TEXT = st.lists(st.sampled_from(TRAPS) | st.characters(codec="utf-8", min_codepoint=1), max_size=8).map("".join)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def registers_in_test(found):
    """The arguments of each `Register(…)`, which must all be literals."""
    tree = ast.parse((found.folder / "test_device.py").read_bytes())
    (table,) = (node.value for node in tree.body if isinstance(node, ast.Assign) and node.targets[0].id == "REGISTERS")
    return [
        [ast.literal_eval(each) for each in (*call.args, *(key.value for key in call.keywords))] for call in table.elts
    ]


@settings(max_examples=trials(60))
@given(name=TEXT, unit=TEXT, value=TEXT, doc=TEXT, title=TEXT)
def test_text_stays_text(imported, name, unit, value, doc, title):
    value, doc = f"{value}z", f"d{doc}"
    rows = [["Name", "Address", "Type", "Words", "Unit", "Value", "Notes"], [f"t{title}"]]
    found = imported(as_csv([*rows, [f"n{name}", "40001", "string", "200", unit, value, doc], ["b", "30001", "u16"]]))
    tag, _ = found.program.interface.tags
    assert found.project.keys() == {"format", "name", "doc", "modbus", "opcua", "inputs"}
    assert all(one_line(line) in tag.doc for line in doc.replace("\r", "\n").split("\n"))
    first = unicodedata.normalize("NFC", one_line(re.sub("[\u200b\ufeff]", "", value)))
    assert tag.type.unpack(found.program.memory, tag.offset) == first
    listed, _ = registers_in_test(found)
    assert (listed[0], listed[-1]) == (tag.name, first)
    last_line = (found.folder / "README.md").read_text(encoding="utf-8").splitlines()[-1]
    assert re.fullmatch(r"\| 2 \| a heading or a note \| t(\\.|[^\\|<>`*\[\]])* \|", last_line)


def test_names(imported):
    names = {
        "Voltage L1": "Voltage_L1",
        "voltage (L1)": "voltage_L1_3",
        "Voltage_L1_2": "Voltage_L1_2",
        "3-phase power, m³/h": "_3_phase_power_m3_h",
        "Напряжение фазы А": "Напряжение_фазы_А",
        "电压": "电压",
        "not": "not_",
        "TRUE": "TRUE_",
        "%": "input_8",
        "x" * 200: "x" * 100,
    }
    names |= {word: word for word in ("null", "on", "no", "IF", "type", "prev", "index", "class", "INT", "scan", "inf")}
    found = imported(as_csv([["Name", "Address"], *([name, 30001 + at] for at, name in enumerate(names))]))
    assert list(found.tags) == [tag.name for tag in found.program.interface.tags] == list(names.values())
    assert found.tags["voltage_L1_3"]["doc"] == "voltage (L1)"


NUMBERS = ["", "0", "1", "-1", "2", "10", "0.1", "0,5", "1/3", "-40", "65535", "1e30", "1e-30", "1e39", "0xFFFF", "x"]
CELLS = {
    "Name": ["a", "b", "", "Bit 1: c"],
    "Address": ["40001", "40002", "40001.1", "40001.20", "30001-30004", "00001", "10001-10003", "465536", ""],
    "Type": ["", "u8", "s16", "u16", "u32", "s64", "u64", "float", "double", "bool", "string", "u8[3]", "3bit"],
    "Length": ["", "", "", "1", "2", "4", "0"],
    "Bit": ["", "", "", "0", "2-3"],
    "Order": ["", "ABCD", "DCBA"],
    "Access": ["", "R", "RW"],
    "Unit": ["", "V", "0.1 V", "0=a;1=b"],
    **dict.fromkeys(("Multiplier", "Offset", "Min", "Max", "Value"), ["", ""] * 4 + NUMBERS),
}


@settings(max_examples=trials(100))
@given(st.lists(st.tuples(*map(st.sampled_from, CELLS.values())), min_size=1, max_size=3))
def test_any_list_is_refused_or_gives_a_project_that_compiles(imported, rows):
    with suppress(PlcError):
        found = imported(as_csv([CELLS, *rows]), "--overlaps=first", "--decimal=point")
        assert [each[0] for each in registers_in_test(found)] == list(found.tags)
