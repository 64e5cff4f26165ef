"""Which variables of a model are tags, what they are called, and how a project's own tags join them."""

import re
import shutil
from datetime import datetime

import pytest
import yaml
from jsonschema import Draft7Validator

from plc import Controller
from plc.core.changes import plan_change
from plc.frontend.loader import load
from plc.frontend.nodeset import codes, nodes
from plc.frontend.yaml.schema import project_schema
from plc.model.diagnostics import ProjectError
from plc.model.sources import Sources
from plc.views.fuxa import fuxa_devices
from plc.views.tag_list import entries
from tests.nodeset.models import MIXER, PLAIN, compiled, nodeset, problem, variable
from tests.support import ROOT

OF_MIXER = "opcua: {nodeset: mixer.xml}\n"


def ids(program):
    return {entry.name: entry.node_id for entry in entries(program.interface)}


def test_each_variable_that_a_tag_can_hold_is_one_with_the_files_value():
    program = load(MIXER).program
    assert {each.name: (each.type, each.access, each.node_id) for each in entries(program.interface)} == {
        "panel": ("UINT", "command", "ns=4;s=panel"),
        "panel.start": ("BOOL", "command", "ns=4;s=panel.start"),
        "spare": ("INT", "write", "ns=4;s=spare"),
        "level": ("REAL", "read", "ns=3;s=Mixer.Level#1"),
        "Mixer_1_Drive_Speed": ("LREAL", "write", "ns=3;i=11"),
        "Mixer_1_Drive_Running": ("BOOL", "read", "ns=3;i=14"),
        "Mixer_1_State": ("DINT", "write", "ns=3;g=09087e75-8e5e-499b-954f-f2a9603db28a"),
        "Mixer_1_Maker": ("STRING(255)", "write", "ns=3;b=AAEC/w=="),
        "Mixer_1_Built": ("DT", "write", "ns=3;i=20"),
        "Mixer_1_Serviced": ("DT", "write", "ns=3;i=21"),
        "Mixer_1_Rest": ("TIME", "write", "ns=3;i=22"),
        "Mixer_1_Zones": ("INT[3]", "write", "ns=3;i=23"),
        "Mixer_1_Password": ("STRING(255)", "write", "ns=3;i=24"),
        "Mixer_1_Batches": ("UDINT", "read", "ns=3;i=25"),
        "Mixer_1_Door": ("UINT", "read", "ns=3;i=26"),
        "Mixer_1_Tuning_Gain": ("LREAL", "write", "ns=3;i=32"),
        "Mixer_1_Tuning_Steps": ("INT", "write", "ns=3;i=33"),
    }
    speed, state = program.interface.tag("Mixer_1_Drive_Speed"), program.interface.tag("Mixer_1_State")
    assert (speed.doc, speed.unit, state.labels) == (
        "Of the shaft",
        "rpm",
        ((1, "Empty"), (2, "Mixing"), (7, "Draining")),
    )
    assert [box.name for box in program.diagrams[""].boxes if box.kind == "input"] == ["level", "spare", speed.name]
    assert '"address": "ns=3;i=11"' in fuxa_devices(program.interface, None, "opc.tcp://127.0.0.1:4840")
    with Controller.load(MIXER) as plc:
        plc.step()
        first = {"Drive_Running": True, "State": 1, "Maker": "Stir & Sons", "Rest": 1500, "Zones": [1, -2, 3]}
        first |= {"Built": datetime(2020, 6, 1, 10), "Batches": 7, "Tuning_Gain": 1.5}
        assert {name: plc[f"Mixer_1_{name}"] for name in first} == first
        assert plc["level"] == 0.5


def test_names_are_valid_and_distinct_whatever_the_order_of_the_file():
    named = {
        "i=9": "Speed",
        "i=10": "speed",
        "s=x": "Speed",
        "i=3": "Speed 10",
        "i=4": "true",
        "i=5": "2nd",
        "i=6": "°",
    }
    named |= {"i=7": "Уставка (м³/ч)", "i=8": "mixer", "i=11": "a" * 200 + "x", "i=12": "b" + "a" * 200 + "x"}
    listed = [variable(*each) for each in named.items()]
    project = PLAIN + "blocks: {mixer: {type: UPTIME}}"
    found = ids(compiled(project, model_xml=nodeset(*listed)))
    assert found == ids(compiled(project, model_xml=nodeset(*reversed(listed))))
    assert len(found) == len(named)
    assert {name: node[5:] for name, node in found.items() if len(name) < 100} == {
        "Speed": "i=9",
        "Speed_10": "i=3",
        "speed_10_2": "i=10",
        "Speed_9dc0beab": "s=x",
        "tag_true": "i=4",
        "tag_2nd": "i=5",
        "tag": "i=6",
        "Уставка_м³_ч": "i=7",
        "mixer_8": "i=8",
    }


@pytest.mark.parametrize(
    "node",
    [
        "nsu=urn:test:mixer;i=11",
        "ns=3;i=11",
        "ns=1;i=11",
        "drive/speed",
        "/Objects/2:Vessels/3:Mixer 1/3:Drive/3:Speed",
    ],
)
def test_a_node_is_named_by_its_uri_by_either_index_or_by_its_path(node):
    program = compiled(OF_MIXER + f"inputs: {{rpm: {{node: '{node}'}}}}")
    assert ids(program)["rpm"] == "ns=3;i=11"
    assert "Mixer_1_Drive_Speed" not in ids(program)
    assert program.signal("rpm").read(program.memory) == 12.5


def test_an_index_that_the_file_and_the_server_read_differently_is_not_guessed():
    both = nodeset(variable("i=1", "A"), variable("i=1", "B").replace("ns=1;i=1", "ns=2;i=1"), uris=("urn:a", "urn:b"))
    found = problem(PLAIN + "inputs: {x: {node: ns=2;i=1}}", model_xml=both)
    assert found.suggestion == "Write 'nsu=urn:a;i=1' for A or 'nsu=urn:b;i=1' for B."


def test_a_tags_own_default_wins_and_a_narrower_tag_takes_the_files_value():
    program = compiled(OF_MIXER + "inputs: {Mixer_1_Batches: {default: 9}, Mixer_1_Drive_Speed: REAL}")
    assert [program.signal(f"Mixer_1_{each}").read(program.memory) for each in ("Batches", "Drive_Speed")] == [9, 12.5]


def test_an_iec_program_stands_for_variables_by_name_or_by_node(tmp_path):
    shutil.copytree(MIXER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "main.st").write_text("""
        TYPE Drive : STRUCT Speed : REAL := 2.0; END_STRUCT END_TYPE
        PROGRAM main VAR Mixer_1_Drive : Drive; count : UINT; END_VAR count := count + 1; END_PROGRAM""")
    settings = (
        "retain: true\nprogram: main.st\noutputs: {count: {node: Batches}}\ninputs: {Mixer_1_Door: {modbus: holding 0}}"
    )
    (tmp_path / "project.yaml").write_text(OF_MIXER + settings)
    found = ids(program := load(tmp_path).program)
    assert program.interface.tag("Mixer_1_Maker").retain
    assert (found["Mixer_1_Drive.Speed"], found["count"]) == ("ns=3;i=11", "ns=3;i=25")
    with Controller.load(tmp_path) as plc:
        plc["Mixer_1_Maker"] = "Whisk"
        plc.step(3)
        assert [plc[name] for name in ("count", "Mixer_1_Door", "Mixer_1_Maker")] == [plc.scans, 1, "Whisk"]


def test_namespaces_take_the_indexes_that_the_project_fixes():
    settings = compiled("opcua: {nodeset: mixer.xml, namespaces: {'urn:test:mixer': 2}}").interface.opcua
    assert settings.uris("p") == {2: "urn:test:mixer", 3: "urn:test:vessels", 4: "urn:kvint-plc:project:p"}
    assert settings.dates


def test_with_no_nodeset_a_tag_takes_the_id_that_it_is_given():
    program = compiled("inputs: {a: {type: INT, node: ns=3;i=7}, b: {type: INT, node: 'nsu=urn:x;s=B'}, c: INT}")
    assert ids(program) == {"a": "ns=3;i=7", "b": "ns=4;s=B", "c": "ns=2;s=c"}


def test_an_online_change_that_moves_a_node_says_so():
    old = load(MIXER).program
    moved = old.sources.files["mixer.xml"].replace(b'"ns=1;i=25"', b'"ns=1;i=99"')
    plan = plan_change(old, Sources("project.yaml", None, old.sources.files | {"mixer.xml": moved}), {}, None)
    assert plan.moved == ["the OPC UA node of Mixer_1_Batches goes from ns=3;i=25 to ns=3;i=99"]


def test_the_newest_companion_is_found_and_only_it_becomes_a_source(tmp_path):
    vessels = (MIXER / "vessels.xml").read_text()
    (tmp_path / "specs" / "deep").mkdir(parents=True)
    shutil.copy(MIXER / "mixer.xml", tmp_path)
    (tmp_path / "broken.xml").write_text("<UANodeSet>urn:test:vessels")
    (tmp_path / "specs" / "old.xml").write_text(vessels.replace("2024-03", "2020-03"))
    (tmp_path / "project.yaml").write_text(OF_MIXER)
    with pytest.raises(ProjectError, match=r"required model urn:test:vessels \(version 1.1, 2024-03-01\)"):
        load(tmp_path)
    (tmp_path / "project.yaml").write_text("opcua: {nodeset: mixer.xml, companions: specs}")
    assert [each.code for each in load(tmp_path).program.warnings] == [codes.OLDER_MODEL]
    (tmp_path / "specs" / "deep" / "new.XML").write_text(vessels.replace("utf-8", "utf-16"), "utf-16")
    program = load(tmp_path).program
    assert (list(program.sources.files), program.warnings) == (["project.yaml", "mixer.xml", "specs/deep/new.XML"], [])


ONE = variable("i=1", "A")
MISTAKES = [
    (PLAIN, "<UANodeSet><a></UANodeSet>", "E801", "mismatched tag"),
    (PLAIN, '<!DOCTYPE x [<!ENTITY a "b">]><UANodeSet>&a;</UANodeSet>', "E802", "DOCTYPE"),
    (PLAIN, "<UANodeSet>" + "<a>" * 200, "E803", "100 levels"),
    (PLAIN, "<project/>", "E804", "<project>"),
    (PLAIN, nodeset(), "E804", "no nodes"),
    (PLAIN, nodeset(ONE, ONE), "E805", "already a node ns=1;i=1"),
    (PLAIN, nodeset(ONE, variable("i=x", "B")), "E805", "'ns=1;i=x' is neither"),
    (PLAIN, nodeset(variable("i=1", "A", parent="ns=7;i=1")), "E805", "namespace 7"),
    (PLAIN, nodeset(variable("i=1", "A", "Byte", "<Byte>256</Byte>")), "E805", "'256' is no Byte"),
    (PLAIN, nodeset(variable("i=1", "A", more='ValueRank="many"')), "E805", "ValueRank"),
    (PLAIN, nodeset(variable("i=1", "A", "ns=2;i=1"), uris=("urn:a", "urn:gone")), "E806", "urn:gone"),
    (OF_MIXER + "inputs: {x: {node: Drive/Sped}}", "", "E807", "Did you mean 'Drive/Speed'"),
    (OF_MIXER + "inputs: {x: {node: ns=3;i=30}}", "", "E807", "no tag can hold"),
    (OF_MIXER + "inputs: {x: {node: ns=3;i=10}}", "", "E807", "is no variable"),
    ("inputs: {x: {type: INT, node: Drive/Speed}}", "", "E807", "with no NodeSet file"),
    (OF_MIXER + "inputs: {x: {node: Level, type: LREAL}}", "", "E808", "Give the tag the type REAL"),
    (OF_MIXER + "inputs: {x: {node: Zones, type: INT}}", "", "E808", "Int16[3]"),
    (OF_MIXER + "inputs: {x: {node: Level}, y: {node: Level}}", "", "E103", "'x' stands for this node"),
    (OF_MIXER + "outputs: {x: Mixer_1_Drive_Sped}", "", "E301", "mixer_1_drive_speed"),
    ("opcua: {nodeset: gone.xml}", "", "E106", "gone.xml"),
    ("opcua: {nodeset: mixer.xml, namespaces: {'urn:test:mixr': 2}}", "", "E205", "'urn:test:mixer'"),
]


@pytest.mark.parametrize(("project", "model", "code", "words"), MISTAKES, ids=[each[3] for each in MISTAKES])
def test_a_mistake_gets_one_message_that_names_it(project, model, code, words):
    found = problem(project, model_xml=model)
    assert found.code == code
    assert words.casefold() in f"{found.message} {found.suggestion}".casefold()


def test_a_model_with_too_many_nodes_is_refused(monkeypatch):
    monkeypatch.setattr(nodes, "MAX_NODES", 1)
    assert problem(PLAIN, model_xml=nodeset(ONE, variable("i=2", "B"))).code == codes.TOO_LARGE


def test_loose_ends_are_left_out_with_a_warning_and_circles_end():
    circle = variable("i=1", "A", parent="ns=1;i=2"), variable("i=2", "B", parent="ns=1;i=1")
    program = compiled(PLAIN, model_xml=nodeset(*circle, variable("i=3", "C", parent="ns=1;i=404")))
    assert list(ids(program)) == ["B_A", "A_B", "C"]
    assert [(each.code, each.position.line) for each in program.warnings] == [(codes.LOOSE_ENDS, 5)]


def test_the_stored_sample_of_format_1_keeps_its_meaning():
    sample = ROOT / "tests/project/samples/format1/model.yaml"
    program = load(sample).program
    assert ids(program) == {"panel": "ns=2;s=panel", "panel.start": "ns=2;s=panel.start"} | {
        "Pump_Flow": "ns=4;i=2",
        "running": "ns=4;i=3",
    }
    assert program.interface.selectors[0].folder == ("Controls", "Local")
    Draft7Validator(project_schema()).validate(yaml.safe_load(sample.read_text()))


def test_every_code_is_documented():
    documented = re.findall(r"^\| ([EW]8[0-9]{2}) ", (ROOT / "docs/opcua-models.md").read_text("utf-8"), re.MULTILINE)
    assert documented == [code for name, code in vars(codes).items() if name.isupper()]


@pytest.mark.parametrize(
    ("keys", "kind", "value", "said"),
    [
        ("type: INT", "Double", "<Double>12.5</Double>", "12.5 is not a whole number"),
        ("type: SINT", "Int32", "<Int32>300</Int32>", "outside the range of SINT"),
        ("max: 10", "Double", "<Double>12.5</Double>", "12.5 is outside 'min' and 'max'"),
        ("type: STRING(2)", "String", "<String>long</String>", "holds up to 2 bytes"),
        ("type: INT", "Double", "<Double>12</Double>", None),
        ("type: INT, default: 12", "Double", "<Double>12.5</Double>", None),
    ],
)
def test_a_tag_that_cannot_start_with_the_models_value_gets_a_warning(keys, kind, value, said):
    model = nodeset(variable("i=1", "A", kind, value))
    program = compiled(PLAIN + f"inputs: {{x: {{node: A, {keys}}}}}", model_xml=model)
    assert [(each.code, said in each.message) for each in program.warnings] == [("W803", True)] * bool(said)
    assert ids(program)["x"] == "ns=2;i=1"
