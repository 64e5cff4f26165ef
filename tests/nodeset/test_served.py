"""A model as clients see it."""

import shutil
import uuid
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from asyncua import ua

from plc import Controller
from plc.client.target import Unsupported
from plc.core.requests import Refused
from plc.frontend.loader import load
from plc.model.program.nodeset import NodeSet
from plc.protocols.opcua.nodeset import nodeset as exported
from plc.views.tag_list import entries
from tests.nodeset.models import MIXER, PLAIN, compiled
from tests.protocols.opcua.client import RIG, Probe, Type, item, names, nid, target
from tests.support import plc_command

Attribute = ua.AttributeIds
MACHINE, LEVEL = ua.NodeId("Mixer", 3), ua.NodeId("Mixer.Level#1", 3)
STATE, MAKER = ua.NodeId(uuid.UUID("09087e75-8e5e-499b-954f-f2a9603db28a"), 3), ua.NodeId(b"\0\1\2\xff", 3)


def at(number):
    return ua.NodeId(number, 3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(MIXER, tmp_path_factory.mktemp("served") / "mixer")


@pytest.fixture(scope="module")
def mixer(module_plc, folder):
    return module_plc(folder, "--clock=manual", "--record", folder.parent / "run.jsonl", servers="opcua web")


async def test_every_node_of_the_files_is_reached_by_browsing(mixer):
    async with Probe(mixer) as client:
        assert (await client.get_namespace_array())[2:] == [
            "urn:test:vessels",
            "urn:test:mixer",
            "urn:kvint-plc:project:mixer",
        ]
        found, waiting = {}, [nid(each) for each in (85, 58, 47, 29, 22, 12756)]
        while waiting:
            for each in await client.get_node(waiting.pop()).get_references(direction=ua.BrowseDirection.Forward):
                if each.NodeId.NamespaceIndex in (2, 3) and each.NodeId not in found:
                    found[each.NodeId] = f"UA{each.NodeClass.name}", each.BrowseName.Name
                    waiting.append(each.NodeId)
    written = {
        ua.NodeId.from_string(node.get("NodeId").replace("ns=1", f"ns={index}", 1))
        if "b=" not in node.get("NodeId")
        else MAKER: (
            node.tag.partition("}")[2],
            node.get("BrowseName").rpartition(":")[2],
        )
        for index, file in ((2, "vessels.xml"), (3, "mixer.xml"))
        for node in ElementTree.parse(MIXER / file).iterfind("*[@NodeId]")
    }
    assert found == written


async def test_types_references_and_paths_are_the_files(mixer):
    async with Probe(mixer) as client:
        machine, has_drive = client.node(MACHINE), ua.NodeId(2, 2)
        assert await machine.read_display_name() == ua.LocalizedText("Rührwerk", "de")
        assert await machine.read_type_definition() == at(100)
        assert await machine.get_children(has_drive) == [client.node(at(10))]
        assert await client.nodes.objects.get_child("2:Vessels/3:Mixer 1/3:Drive/3:Speed/0:EURange") == client.node(
            at(12)
        )
        assert await machine.get_child("2:Maker") == client.node(MAKER)
        assert await client.node("$project").get_child("4:Shortcuts/3:Level") == client.node(LEVEL)
        wanted = target(has_drive, Attribute.InverseName), target(ua.NodeId(3, 2), Attribute.IsAbstract)
        wanted += target(STATE, Attribute.DataType), target(at(11), Attribute.AccessLevel)
        assert await client.values(*wanted) == [ua.LocalizedText("Drives"), True, ua.NodeId(5, 2), 3]
        assert await client.values(ua.NodeId("spare", 4), "spare", "$system.mode") == [0, 0, 1]


async def test_values_have_the_files_types_whether_or_not_they_are_tags(mixer):
    expected = {
        LEVEL: ua.Variant(0.5, Type.Float),
        MAKER: ua.Variant(ua.LocalizedText("Stir & Sons", "en")),
        at(20): ua.Variant(datetime(2020, 6, 1, 10, tzinfo=UTC)),
        at(21): ua.Variant(datetime(1601, 1, 1, tzinfo=UTC)),
        at(22): ua.Variant(1500.0),
        at(25): ua.Variant(7, Type.UInt32),
        at(28): ua.Variant(ua.LocalizedText("shut")),
        at(12): ua.Variant(ua.Range(0, 200)),
        at(34): ua.Variant(ua.NodeId(1, 2)),
        at(35): ua.Variant(b"\0\1\2"),
        at(36): ua.Variant([[1, 2], [3, 4]], Type.Int32),
        at(37): ua.Variant(ua.QualifiedName("Paddle", 3)),
        at(38): ua.Variant(uuid.UUID("72962b91-fa75-4ae6-8d28-b404dc7daf63")),
    }
    async with Probe(mixer) as client:
        assert dict(zip(expected, [each.Value for each in await client.data(*expected)], strict=True)) == expected
        assert names(await client.data(at(24), at(404), MACHINE)) == [
            "BadNotReadable",
            "BadNodeIdUnknown",
            "BadAttributeIdInvalid",
        ]


async def test_a_client_learns_the_structures_and_reads_and_writes_them(mixer):
    async with Probe(mixer) as client:
        await client.load_data_type_definitions()
        recipe = await client.value(at(30))
        assert (recipe.Title, recipe.State.name, recipe.Speeds) == ("Soup", "Draining", [1, 2.5])
        assert (recipe.Amount.Scoops, recipe.Heat, recipe.Note, recipe.Pause) == (4, ua.Range(60, 80), None, 250)
        recipe.Note = "Salt"
        stream = await client.subscribe(at(31))
        await client.apply(item(at(30), recipe), item(at(32), 2.5))
        await client.apply(item(at(31), ua.MixerTuning(4.0, -1)))
        assert await client.values(at(30), at(32), at(33)) == [recipe, 4.0, -1]
        assert await stream.values() == [ua.MixerTuning(1.5, 3), ua.MixerTuning(2.5, 3), ua.MixerTuning(4.0, -1)]
        assert await client.write(item(at(30), ua.Range(0, 1)), item(at(31), recipe)) == ["BadTypeMismatch"] * 2


async def test_writes_follow_the_access_level_and_the_type(mixer):
    taken = {at(24): ("x", None), STATE: (7, Type.Int32), MAKER: (ua.LocalizedText("Whisk", "en"), None)}
    taken |= {at(34): (at(10), None), at(36): ([[5, 6, 7], [8, 9, 0]], Type.Int32)}
    refused = [
        (item(LEVEL, 1.0, Type.Float), "BadNotWritable"),
        (item("level", 1.0, Type.Float), "BadNotWritable"),
        (item(at(14), True), "BadNotWritable"),
        (item(at(35), b""), "BadNotWritable"),
        (item(MACHINE, 1), "BadAttributeIdInvalid"),
        (item(STATE, 3, Type.Int32), "BadOutOfRange"),
        (item(MAKER, "Whisk"), "BadTypeMismatch"),
        (item(at(34), 1), "BadTypeMismatch"),
        (item(at(36), [1], Type.Int32), "BadTypeMismatch"),
    ]
    async with Probe(mixer) as client:
        await client.apply(*(item(node, *value) for node, value in taken.items()))
        assert await client.write(*(each for each, _ in refused)) == [status for _, status in refused]
        assert await client.values(*list(taken)[1:]) == [value for value, _ in taken.values()][1:]


async def test_a_method_says_that_it_has_no_code(mixer):
    async with Probe(mixer) as client:
        answers = [await client.call(at(40), on=MACHINE), await client.call(at(41), on=MACHINE)]
        assert names(answers) == ["BadNotImplemented", "BadNotExecutable"]


async def test_subscriptions_and_history_follow_a_node_through_an_online_change(mixer, folder):
    percent = ua.DataChangeFilter(ua.DataChangeTrigger.StatusValue, ua.DeadbandType.Percent, 10)
    async with Probe(mixer) as client:
        stream = await client.subscribe(at(11), data_filter=percent)
        await client.apply(item(at(11), 20.0), item(at(34), at(11)))
        text = (folder / "mixer.xml").read_text("utf-8")
        (folder / "mixer.xml").write_text(text.replace("Paddle", "Hook"), "utf-8")
        done = plc_command("load", folder, "--url", mixer.web, "--token", mixer.token)
        assert done.returncode == 0, done.stderr
        await client.apply(item(at(11), 40.0))
        assert await stream.values() == [12.5, 40.0]
        assert [each.Value.Value for each in await client.node(at(11)).read_raw_history()] == [40.0, 20.0, 12.5]
        assert await client.values(at(37), at(34)) == [ua.QualifiedName("Hook", 3), at(11)]


def test_the_test_kit_finds_nodes_by_their_namespaces_uris(mixer, tmp_path):
    shutil.copytree(MIXER, tmp_path, dirs_exist_ok=True)
    other = "name: other\nopcua: {nodeset: mixer.xml, namespaces: {'urn:test:mixer': 9}}\ninputs: {spare: INT}"
    (tmp_path / "project.yaml").write_text(other)
    values = {"Mixer_1_Maker": "Beater", "Mixer_1_Zones[1]": 5, "Mixer_1_Rest": 20, "spare": 4}
    values |= {"Mixer_1_Serviced": datetime(2030, 1, 2)}
    with Controller.connect(mixer.opcua, tmp_path) as plc:
        plc.write(values)
        plc.step()
        assert {name: plc[name] for name in values} == values
        assert plc["Mixer_1_Zones"] == [1, 5, 3]
        with pytest.raises(Unsupported, match="read-only"):
            plc["Mixer_1_Batches"] = 1
    (tmp_path / "mixer.xml").write_bytes(
        (MIXER / "mixer.xml").read_bytes().replace(b"urn:test:mixer", b"urn:test:pump")
    )
    (tmp_path / "project.yaml").write_text("opcua: {nodeset: mixer.xml}")
    with Controller.connect(mixer.opcua, tmp_path) as plc, pytest.raises(Refused, match="no namespace urn:test:pump"):
        plc["Mixer_1_Rest"]


def test_the_recording_replays_without_the_files(mixer, folder):
    mixer.stop()
    shutil.rmtree(folder)
    done = plc_command("replay", folder.parent / "run.jsonl")
    assert done.returncode == 0, done.stdout + done.stderr


async def test_with_no_nodeset_a_tag_is_served_and_exported_under_the_id_that_it_is_given(run_plc, tmp_path):
    (tmp_path / "project.yaml").write_text("""
        name: plain
        inputs:
          a: {type: INT, node: ns=5;i=7, max: 9, folder: Line}
          b: {type: REAL, size: 2, node: "nsu=urn:x;s=B"}
          c: {type: BOOL, node: "ns=2;s=Line.1/On"}""")
    async with Probe(run_plc(tmp_path, "--clock=manual", servers="opcua")) as client:
        first, array = ua.NodeId(7, 5), ua.NodeId("B", 3)
        uris = ["urn:kvint-plc:project:plain", "urn:x", "urn:kvint-plc:namespace:4", "urn:kvint-plc:namespace:5"]
        assert (await client.get_namespace_array())[2:] == uris
        assert await client.node("$project").get_child("2:Line/2:a") == client.node(first)
        assert await client.node(first).get_properties() == [client.node("a#EURange")]
        assert await client.node("b[1]").get_parent() == client.node(array)
        await client.apply(item(first, 3, Type.Int16), item("b[1]", 2.5, Type.Float), item("Line.1/On", True))
        assert await client.values(first, array, "c") == [3, [0, 2.5], True]
    again = compiled(PLAIN, model_xml=exported(load(tmp_path).program.interface))
    assert {each.name: each.node_id[4:] for each in entries(again.interface)} == {
        "a": ";i=7",
        "b": ";s=B",
        "c": ";s=Line.1/On",
    }


def test_the_export_of_a_model_gives_the_same_model_again():
    first = load(MIXER).program.interface
    again = compiled(PLAIN, model_xml=exported(first)).interface
    before, after = (NodeSet.unpacked(each.opcua.packed_model) for each in (first, again))
    assert {key: after.nodes[key] for key in before.nodes} == before.nodes
    assert all(own.keys() <= after.references[key].keys() for key, own in before.references.items() if own)
    assert again.opcua.node_id("spare") == "ns=4;s=spare"


def test_the_export_of_a_plain_project_gives_its_tags_again():
    first = load(RIG).program.interface
    again = compiled("name: rig\n" + PLAIN, model_xml=exported(first))
    found = {each.name: each for each in entries(again.interface)}
    assert again.warnings == []
    assert found.keys() == {each.name.replace(".", "_") for each in entries(first)}
    for each in entries(first):
        copy = found[each.name.replace(".", "_")]
        assert (copy.node_id, copy.unit, copy.access == "read") == (each.node_id, each.unit, each.access == "read")
    assert again.interface.opcua.node_id("table[2]") == "ns=2;s=table[2]"
    assert len(set(again.interface.opcua.uris("rig").values())) == 2


async def test_a_members_null_date_is_null_on_the_systems_port(run_plc, tmp_path):
    shutil.copytree(MIXER, tmp_path / "mixer")
    (tmp_path / "system.yaml").write_text("controllers: {m: {project: mixer}, n: {project: mixer}}")
    null, built = datetime(1601, 1, 1, tzinfo=UTC), datetime(2020, 6, 1, 10, tzinfo=UTC)
    async with Probe(run_plc(tmp_path, "--watchdog=1m", servers="opcua")) as client:
        serviced, other = client.node("m.Mixer_1_Serviced"), client.node("m.Mixer_1_Built")
        assert [await serviced.read_value(), await other.read_value()] == [null, built]
        assert [each.Value.Value for each in await serviced.read_raw_history()] == [null]
        await other.write_value(ua.Variant(null))
        assert await other.read_value() == null
