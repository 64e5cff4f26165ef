"""The stages of the compiler, each by what it hands on."""

import textwrap

import pytest

from plc.frontend.iec.check.passes import check_program
from plc.frontend.iec.compiler import symbol_table
from plc.frontend.iec.documents import read_file
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.parser.units import parse
from plc.frontend.iec.typed import tree
from plc.model.diagnostics import Position
from plc.model.sources import Sources
from tests.iec.plcopen import sheets
from tests.support import ROOT

TEXT = textwrap.dedent("""\
    VAR_GLOBAL limit : INT := 10; END_VAR
    FUNCTION Twice : DINT
      VAR_INPUT n : DINT; END_VAR
      Twice := n * 2;
    END_FUNCTION
    PROGRAM Main
      VAR n : INT; big : LREAL; timer : TON; END_VAR
      big := Twice(n + 1) + 2 * 3;
      IF timer.Q AND n < limit THEN n := n + 1; END_IF;
    END_PROGRAM""")


def sources(name, text):
    return Sources(name, files={name: text.encode()})


def body_of(name, text):
    program = check_program(read_file(sources(name, text), name, None), name)[0].program
    return next(body for record, body in program.bodies.items() if record.kind == "PROGRAM").parts[0]


def test_a_node_spans_its_text():
    spanned = [TEXT[node.at : node.end] for node in ast.walk(parse(TEXT).pous[1].body)]
    assert spanned[:5] == ["big := Twice(n + 1) + 2 * 3", "big", "Twice(n + 1) + 2 * 3", "Twice(n + 1)", "Twice"]
    assert {"IF timer.Q AND n < limit THEN n := n + 1; END_IF", "timer.Q", "Q", "n < limit"} <= set(spanned)


@pytest.mark.parametrize(
    "path",
    [ROOT / "plc/library/helpers.st", *sorted(ROOT.glob("tests/stored/samples/projects/*/*.st"))],
    ids=lambda path: path.parent.name,
)
def test_every_node_has_a_span(path):
    library = parse(path.read_text("utf-8"))
    nodes = list(ast.walk([library.pous, library.types, library.globals, library.configurations]))
    assert nodes
    assert [node for node in nodes if not node.at < node.end] == []


def test_the_typed_tree_has_types_constants_and_conversions():
    conversion = body_of("main.st", TEXT)[0].value
    assert (type(conversion), conversion.type.name, conversion.operand.type.name) == (tree.Conversion, "LREAL", "DINT")
    call, (link,) = conversion.operand.first, conversion.operand.links
    assert (call.record.name, call.arguments[0].value.operand.type.name) == ("Twice", "INT")
    assert (call.known, link.operand.known.value) == (None, 6)


def test_a_rung_and_its_text_give_the_same_kind_of_tree():
    sheet = sheets.Sheet()
    sheet.coil("motor", sheet.contact("stop", sheet.contact("start", sheet.rail()), negated="true"))
    xml = sheets.project(sheets.pou(sheet, "start stop motor: BOOL"))
    first, second, _, last = body_of("plc.xml", xml)
    assert (first.target.root.name, first.value.root.name, last.target.root.name) == ("__contact_2", "start", "motor")
    assert [(link.operator, link.operand.operator) for link in second.value.links] == [("AND", "NOT")]


def test_the_symbol_table_says_what_a_name_is_and_where_it_is_used():
    table = symbol_table(sources("main.st", TEXT), "main.st")
    own, parameter = table.lookup("N", "main"), table.lookup("n", "Twice")
    assert [(each.kind, each.type.name, each.declared.start.line) for each in (own, parameter)] == [
        ("VAR", "INT", 7),
        ("VAR_INPUT", "DINT", 3),
    ]
    assert [(use.start.line, use.start.column, use.end.column) for use in table.uses(own)] == [
        (8, 16, 17),
        (9, 18, 19),
        (9, 33, 34),
        (9, 38, 39),
    ]
    assert (table.lookup("limit", "Main").kind, table.lookup("twice").kind, table.lookup("big")) == (
        "VAR_GLOBAL",
        "FUNCTION",
        None,
    )


@pytest.mark.parametrize(
    ("line", "column", "found"),
    [
        (4, 12, "n DINT"),
        (8, 16, "n INT"),
        (8, 14, "Twice Twice"),
        (9, 12, "Q BOOL"),
        (9, 26, "limit INT"),
        (1, 12, "limit INT"),
        (8, 18, None),
    ],
)
def test_the_symbol_at_a_position(line, column, found):
    symbol = symbol_table(sources("main.st", TEXT), "main.st").at(Position("main.st", line, column))
    assert (symbol and f"{symbol.name} {symbol.type.name}") == found
