"""The project's OPC UA nodes as a NodeSet2 file (OPC UA Part 6, Annex F)."""

from __future__ import annotations

import dataclasses
import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from asyncua import ua

from plc.model.program import Interface
from plc.model.program.bindings import STANDARD_URI
from plc.model.program.nodeset import ModelVersion, NodeId, Reference
from plc.protocols.opcua.attributes import access_level
from plc.protocols.opcua.model import Model, ProjectNode, namespace_uris, unnamed_uri
from plc.protocols.opcua.node_writer import NodeWriter
from plc.protocols.opcua.wire import Id

_NAMESPACES = {
    "xmlns": "http://opcfoundation.org/UA/2011/03/UANodeSet.xsd",
    "xmlns:uax": "http://opcfoundation.org/UA/2008/02/Types.xsd",
}
_STANDARD_MODEL = ModelVersion(STANDARD_URI, "1.04", "2019-05-01T00:00:00Z")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def nodeset(interface: Interface) -> str:
    """The server's namespace 2 is namespace 1 of the file, and so on, so a server with no other model keeps the ids.

    It holds the project's own nodes and those of the files that the project names. Their companions are only required.
    """
    model, root = Model(interface), Element("UANodeSet", _NAMESPACES)
    uris = dict(sorted(namespace_uris(interface).items(), key=lambda entry: (entry[0] == 1, entry[0])))
    if 1 not in uris and any(NodeId.of(each.node).namespace == 1 for each in interface.opcua.bindings.values()):
        uris[1] = unnamed_uri(1)
    writer = NodeWriter(model, {0: 0} | {index: place for place, index in enumerate(uris, 1)})
    listed, models = SubElement(root, "NamespaceUris"), SubElement(root, "Models")
    for uri in uris.values():
        SubElement(listed, "Uri").text = uri
    own_nodes = [node for node in model.walk() if not node.defined]
    for version in (*model.nodes.models, ModelVersion(uris[interface.opcua.project_index])):
        SubElement(models, "Model", _named(version))
    for required in (_STANDARD_MODEL, *model.nodes.companions):  # once, since asyncua's importer fails on repeats
        SubElement(models[0], "RequiredModel", _named(required))
    SubElement(root, "Aliases")
    named = {version.uri for version in model.nodes.models}
    root.extend(writer.node(node) for key, node in model.nodes.nodes.items() if uris[int(NodeId.of(key)[0])] in named)
    root.extend(_node(model, writer, node) for node in own_nodes)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"


def _named(version: ModelVersion) -> dict[str, str]:
    return {name: text for name, text in zip(("ModelUri", "Version", "PublicationDate"), version, strict=True) if text}


def _node(model: Model, writer: NodeWriter, node: ProjectNode) -> Element:
    name = writer.browse_name(model.browse_name(node).NamespaceIndex, node.name)
    element = Element(f"UA{node.kind.name}", NodeId=writer.id(node.key), BrowseName=name)
    element.set("ParentNodeId", writer.id(node.parent))
    SubElement(element, "DisplayName").text = node.name
    if node.doc:
        SubElement(element, "Description").text = node.doc
    references: list[Reference] = [(node.reference_type, False, node.parent)]
    references += [(Id.HasTypeDefinition, True, node.type_definition)] if node.type_definition else []
    references += [(child.reference_type, True, child.key) for child in model.children(node) if child.defined]
    element.append(writer.references(references))
    if node.kind is ua.NodeClass.Variable:
        _describe_variable(element, node)
    return element


def _describe_variable(element: Element, node: ProjectNode) -> None:
    access = str(access_level(node, has_history=False))  # history is a setting of the run
    element.attrib.update(DataType=f"i={node.data_type}", AccessLevel=access, UserAccessLevel=access)
    if node.length:
        element.attrib.update(ValueRank="1", ArrayDimensions=str(node.length))
    if node.constant is None:
        return
    value = SubElement(element, "Value")
    if isinstance(node.constant, ua.LocalizedText):
        _field(value, "LocalizedText", node.constant)
    elif isinstance(node.constant, list):
        SubElement(value, "uax:ListOfExtensionObject").extend(map(_structure, node.constant))
    else:
        value.append(_structure(node.constant))


def _structure(value: Any) -> Element:
    name, element = type(value).__name__, Element("uax:ExtensionObject")
    _field(element, "TypeId", ua.NodeId(getattr(Id, f"{name}_Encoding_DefaultXml")))
    body = SubElement(SubElement(element, "uax:Body"), f"uax:{name}")
    for field in dataclasses.fields(value):
        _field(body, field.name, getattr(value, field.name))
    return element


def _field(parent: Element, name: str, value: Any) -> None:
    element = SubElement(parent, f"uax:{name}")
    if isinstance(value, ua.NodeId):
        SubElement(element, "uax:Identifier").text = value.to_string()
    elif isinstance(value, ua.LocalizedText):
        if value.Text is not None:
            SubElement(element, "uax:Text").text = value.Text
    elif value != []:
        element.text = str(value)
