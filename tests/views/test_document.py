"""`plc diagram`, and finding instances."""

from xml.etree import ElementTree

import pytest

from plc.frontend import loader
from plc.model.diagnostics import PlcError
from plc.views.diagrams import Instance, find_instance, search, svg_document
from plc.views.diagrams.instances import first_instances
from tests.protocols.web.support import CONVEYOR, edited_conveyor
from tests.support import plc_command, shared_folder

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def program():
    return loader.load(CONVEYOR).program


def texts(document):
    return ["".join(node.itertext()) for node in ElementTree.fromstring(document).iter(f"{SVG}text")]


def test_plc_diagram_writes_a_file_that_stands_alone(tmp_path):
    project = edited_conveyor(tmp_path, "wait", "выдержка")
    assert plc_command("diagram", project, "debounce", "-o", tmp_path / "out.svg").returncode == 0
    document = (tmp_path / "out.svg").read_text()
    assert {"Debounce", "1.выдержка", "TON", "steady"} <= set(texts(document))
    assert "stroke-dasharray" in document


def test_a_projects_text_stays_text(program):
    root = ElementTree.fromstring(svg_document(Instance(program)))
    assert not list(root.iter(f"{SVG}script"))
    assert "</title><script>window.injected=1</script>" in [node.text for node in root.iter(f"{SVG}title")]


@pytest.mark.parametrize(
    ("name", "path"), [("", ""), ("Double", "doubled.0"), ("DOUBLED.2", "doubled.2"), ("guard", "guard")]
)
def test_an_instance_is_found_by_macro_or_path(program, name, path):
    assert find_instance(program, name).path == path


@pytest.mark.parametrize(("name", "hint"), [("Debunce", "'Debounce'"), ("doubled.3", "Double"), ("motor", "It uses")])
def test_an_unknown_macro_gets_a_hint(program, name, hint):
    with pytest.raises(PlcError, match=hint):
        find_instance(program, name)


@pytest.mark.parametrize(
    ("text", "first"),
    [("3", ("", "motor")), ("3.mot", ("", "motor")), ("ton", ("guard", "wait")), ("guard.wait.et", ("guard", "wait"))],
)
def test_search(program, text, first):
    instance, index = search(program, text, 10)[0]
    assert (instance.path, instance.diagram.boxes[index].name) == first


def test_real_imported_programs_are_drawn_with_every_box():
    traces = sorted(shared_folder("plcopen").glob("*/expected.csv"))
    assert traces
    for trace in traces:
        for instance in first_instances(loader.load(trace.parent).program):
            root = ElementTree.fromstring(svg_document(instance))
            assert len(root.findall(".//*[@data-box]")) == len(instance.diagram.boxes), trace.parent.name


def test_a_long_name_is_shortened_to_its_flag_and_not_squeezed(tmp_path):
    project = edited_conveyor(tmp_path, "  ratio:", f"  {'long_' * 14}name:")
    document = svg_document(find_instance(loader.load(project).program, ""))
    assert any(text.startswith("long_long_") and text.endswith("…") for text in texts(document))
    assert "matrix(" not in document


SCOPES = """
TYPE Pile : STRUCT size : INT; END_STRUCT END_TYPE
VAR_GLOBAL limits : ARRAY[0..1] OF INT; END_VAR
FUNCTION_BLOCK Dealer
  VAR deck : Pile; wait : TON; END_VAR
  wait(pt := T#1s);
  deck.size := limits[1];
END_FUNCTION_BLOCK
PROGRAM main
  VAR deck, pt : INT; one : Dealer; END_VAR
  one();
END_PROGRAM
"""


def test_a_listing_has_its_files_line_numbers_and_only_its_own_variables(tmp_path):
    (tmp_path / "scopes.st").write_text(SCOPES)
    dealer = find_instance(loader.load(tmp_path / "scopes.st").program, "Dealer")
    found = {name: [each.name for each in dealer.signals(name)] for name in ("deck.size", "limits[1]", "deck", "pt")}
    assert found == {"deck.size": ["one.deck.size"], "limits[1]": ["limits[1]"], "deck": [], "pt": []}
    assert [text for text in texts(svg_document(dealer)) if text.isdigit()] == ["4", "5", "6", "7", "8"]
