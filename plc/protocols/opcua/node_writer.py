"""Writes the ids of any node, and the nodes of a project's model, as a NodeSet2 file has them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement

from plc.model.program.nodeset import Field, ModelNode, NodeClass, NodeId, NodeKey, Reference, Text, renumbered
from plc.protocols.opcua.model import Model
from plc.protocols.opcua.wire import key_of
from plc.protocols.opcua.xml_encoding import as_element

_OF_A_DEFINITION = frozenset(("IsUnion", "IsOptionSet"))


class NodeWriter:
    """`indexes` gives the file's index for each of the server's namespaces."""

    def __init__(self, model: Model, indexes: Mapping[int, int]) -> None:
        self._model, self._indexes = model, indexes

    def id(self, key: NodeKey) -> str:
        index, identifier = NodeId.of(key_of(self._model.node_id(key)))
        return f"ns={self._indexes[int(index)]};{identifier}" if index else identifier

    def browse_name(self, index: int, name: str) -> str:
        return f"{self._indexes[index]}:{name}" if index or name[:1].isdigit() else name

    def references(self, references: Iterable[Reference]) -> Element:
        element = Element("References")
        for kind, forward, target in references:
            direction = {} if forward else {"IsForward": "false"}
            SubElement(element, "Reference", {"ReferenceType": self.id(kind)} | direction).text = self.id(target)
        return element

    def node(self, node: ModelNode) -> Element:
        name = self.browse_name(node.name_namespace, node.name)
        element = Element(f"UA{node.node_class.name}", NodeId=self.id(node.key), BrowseName=name)
        element.attrib.update(dict.fromkeys(sorted(node.flags - _OF_A_DEFINITION), "true"))
        if node.parent:
            element.set("ParentNodeId", self.id(node.parent))
        if node.node_class is NodeClass.Method and "Executable" not in node.flags:
            element.set("Executable", "false")
        if node.node_class in (NodeClass.Variable, NodeClass.VariableType):
            element.attrib.update(self._shape(node))
        if node.node_class is NodeClass.Variable:
            element.attrib.update(dict.fromkeys(("AccessLevel", "UserAccessLevel"), str(node.access_level)))
            element.attrib.update(
                {"MinimumSamplingInterval": str(node.sampling_interval)} if node.sampling_interval else {}
            )
        _add_texts(element, DisplayName=node.display_name, Description=node.description)
        element.append(self.references(self._model.nodes.references.get(node.key, ())))
        _add_texts(element, InverseName=node.inverse_name)
        if node.value:
            SubElement(element, "Value").append(as_element(renumbered(node.value, self._indexes.__getitem__)))
        if node.fields is not None:
            flags = dict.fromkeys(sorted(node.flags & _OF_A_DEFINITION), "true")
            SubElement(element, "Definition", flags, Name=name).extend(map(self._field, node.fields))
        return element

    def _shape(self, typed: ModelNode | Field) -> dict[str, str]:
        shape = {"DataType": self.id(typed.data_type), "ValueRank": str(typed.value_rank)}
        return shape | ({"ArrayDimensions": ",".join(map(str, typed.dimensions))} if typed.dimensions else {})

    def _field(self, field: Field) -> Element:
        element = Element("Field", {"Name": field.name} | self._shape(field), Value=str(field.number))
        flags = {"IsOptional": field.is_optional, "AllowSubTypes": field.allows_subtypes}
        element.attrib.update({name: "true" for name, is_set in flags.items() if is_set})
        element.attrib.update({"MaxStringLength": str(field.longest_string)} if field.longest_string else {})
        _add_texts(element, DisplayName=field.display_name, Description=field.description)
        return element


def _add_texts(element: Element, **texts: Text) -> None:
    for tag, (text, locale) in texts.items():
        if text:
            SubElement(element, tag, {"Locale": locale} if locale else {}).text = text
