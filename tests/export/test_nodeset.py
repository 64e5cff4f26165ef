import asyncio
import dataclasses
from xml.etree import ElementTree

from asyncua import Server, ua

from plc.model.datatypes import INT
from plc.model.program import Interface, Tag
from plc.protocols.opcua.nodeset import nodeset
from tests.protocols.opcua.client import RIG, Probe
from tests.support import plc_command

COMPARED = [
    ua.AttributeIds[name]
    for name in ("NodeClass", "BrowseName", "DisplayName", "DataType", "ValueRank", "AccessLevel", "Executable")
]


def contents(value):
    """asyncua has two classes for an Argument."""
    if isinstance(value, list):
        return [[getattr(each, field.name) for field in dataclasses.fields(each)] for each in value]
    return value


async def describe(parent):
    """Every node of namespace 2 below `parent`."""
    found = {}
    for reference in await parent.get_children_descriptions():
        if reference.NodeId.NamespaceIndex == 2:
            node = type(parent)(parent.session, reference.NodeId)
            facts = [each.Value.Value for each in await node.read_attributes(COMPARED)]
            facts += [parent.nodeid, reference.ReferenceTypeId, await node.read_type_definition()]
            if reference.NodeClass == ua.NodeClass.Variable:
                facts.append(await node.read_array_dimensions() or None)
            if "#" not in node.nodeid.Identifier:
                facts.append((await node.read_description()).Text or node.nodeid.Identifier)
            elif not node.nodeid.Identifier.endswith("#ValueAsText"):
                facts.append(contents(await node.read_value()))
            found |= {node.nodeid.Identifier: facts} | await describe(node)
    return found


def test_the_file_loads_into_a_plain_server_and_matches_the_live_one(run_plc, tmp_path):
    controller, path = run_plc(RIG, "--opcua-history=0", servers="opcua"), tmp_path / "rig.xml"
    path.write_text(plc_command("tags", RIG, "--format", "nodeset").stdout, "utf-8")

    async def compare():
        plain = Server()
        await plain.init()
        await plain.import_xml(str(path))
        async with Probe(controller) as client:
            assert (await plain.get_namespace_array())[2:] == (await client.get_namespace_array())[2:]
            return await describe(plain.nodes.objects), await describe(client.nodes.objects)

    loaded, live = asyncio.run(compare())
    assert {"speed#EURange", "table[3]", "Уставка", "panel.start()#OutputArguments", "$system.mode"} <= live.keys()
    assert loaded.keys() == live.keys()
    for name, facts in live.items():
        assert loaded[name] == facts, name


def test_users_text_stays_text():
    tag = Tag("x", INT, 32, doc="</Description><a>\x07&", unit="]]>")
    root = ElementTree.fromstring(nodeset(Interface('a "b" <c>', 1, 34, (tag,))))
    texts = {element.text for element in root.iter()}
    assert {"</Description><a>\ufffd&", "]]>", 'a "b" <c>', "urn:kvint-plc:project:a%20%22b%22%20%3Cc%3E"} <= texts
