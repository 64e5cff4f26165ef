"""The project's OPC UA nodes as a NodeSet2 file (OPC UA Part 6, Annex F)."""

from __future__ import annotations

import dataclasses
import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from asyncua import ua

from plc.model.program import Interface
from plc.protocols.opcua.model import Model, ProjectNode, namespace_uri
from plc.protocols.opcua.space import access_level
from plc.protocols.opcua.wire import Id, NodeKey

_NAMESPACES = {
    "xmlns": "http://opcfoundation.org/UA/2011/03/UANodeSet.xsd",
    "xmlns:uax": "http://opcfoundation.org/UA/2008/02/Types.xsd",
}
_STANDARD_MODEL = {
    "ModelUri": "http://opcfoundation.org/UA/",
    "Version": "1.04",
    "PublicationDate": "2019-05-01T00:00:00Z",
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def nodeset(interface: Interface) -> str:
    """The project is namespace 1 of the file, which a server that has no other model loads as 2."""
    root, uri = Element("UANodeSet", _NAMESPACES), namespace_uri(interface)
    SubElement(SubElement(root, "NamespaceUris"), "Uri").text = uri
    model = SubElement(SubElement(root, "Models"), "Model", ModelUri=uri)
    SubElement(model, "RequiredModel", _STANDARD_MODEL)
    SubElement(root, "Aliases")
    root.extend(map(_node, Model(interface).walk()))
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"


def _id(key: NodeKey) -> str:
    return f"ns=1;s={key}" if isinstance(key, str) else f"i={key}"


def _node(node: ProjectNode) -> Element:
    browse_name = node.name if node.is_property else f"1:{node.name}"
    element = Element(f"UA{node.kind.name}", NodeId=_id(node.key), BrowseName=browse_name)
    element.set("ParentNodeId", _id(node.parent))
    SubElement(element, "DisplayName").text = node.name
    if node.doc:
        SubElement(element, "Description").text = node.doc
    references = SubElement(element, "References")
    upward = SubElement(references, "Reference", ReferenceType=_id(node.reference_type), IsForward="false")
    upward.text = _id(node.parent)
    if node.type_definition:
        typed = SubElement(references, "Reference", ReferenceType=_id(Id.HasTypeDefinition))
        typed.text = _id(node.type_definition)
    if node.kind is ua.NodeClass.Variable:
        _describe_variable(element, node)
    return element


def _describe_variable(element: Element, node: ProjectNode) -> None:
    access = str(access_level(node, has_history=False))  # history is a setting of the run
    element.attrib.update(DataType=_id(node.data_type), AccessLevel=access, UserAccessLevel=access)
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
