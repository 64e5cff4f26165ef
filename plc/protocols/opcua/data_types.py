"""What the data types of a model are made of, whether the model defines them or namespace 0 does."""

from __future__ import annotations

import dataclasses
import functools
import re
from typing import Any

from asyncua import ua
from asyncua.ua import uaprotocol_auto
from asyncua.ua.object_ids import ObjectIdNames

from plc.model.program.nodeset import Field, ModelNode, NodeKey, NodeSet, Text
from plc.model.xml_values import BuiltIn, Xml
from plc.protocols.opcua.standard import StandardNodes
from plc.protocols.opcua.wire import Id, node_id, parsed_key

_ABSTRACT = (BuiltIn.Number, BuiltIn.Integer, BuiltIn.UInteger)
_ANNOTATION = re.compile(r"ua\.(\w+)")


def localized(text: Text) -> ua.LocalizedText:
    return ua.LocalizedText(text.text or None, text.locale or None)


class DataTypes:
    def __init__(self, nodes: NodeSet, standard: StandardNodes) -> None:
        self._nodes, self._standard = nodes, standard
        self.lineage = functools.cache(self._lineage)
        self.fields = functools.cache(self._fields)

    def _lineage(self, key: NodeKey) -> list[NodeKey]:
        """The type and all its supertypes."""
        line = self._nodes.lineage(key)
        while above := self._targets(line[-1], Id.HasSubtype, False) if isinstance(line[-1], int) else []:
            if not isinstance(above[0], int):
                break
            line.append(above[0])
        return line

    def _targets(self, key: NodeKey, kind: int, forward: bool = True) -> list[NodeKey]:
        if isinstance(key, str):
            return self._nodes.targets(key, kind, forward)
        node = self._standard.find(key)
        return [target for each, way, target in (node.references if node else ()) if (each, way) == (kind, forward)]

    def _name(self, key: NodeKey) -> str:
        node = self._nodes.node(key) or (self._standard.find(key) if isinstance(key, int) else None)
        return node.name if node else ""

    def built_in(self, key: NodeKey) -> BuiltIn:
        """What holds its values. A type that leaves that open gives Variant."""
        found = (BuiltIn(each) for each in self.lineage(key) if isinstance(each, int) and 0 < each <= max(BuiltIn))
        kind = next(found, BuiltIn.Variant)
        return BuiltIn.Int32 if kind is BuiltIn.Enumeration else BuiltIn.Variant if kind in _ABSTRACT else kind

    def is_union(self, key: NodeKey) -> bool:
        return Id.Union in self.lineage(key) or self._has_flag(key, "IsUnion")

    def lies_inline(self, field: Field) -> bool:
        """Whether the field is a structure of exactly its own type, which needs no ExtensionObject around it."""
        is_open = (
            field.allows_subtypes or field.data_type == Id.Structure or self._has_flag(field.data_type, "IsAbstract")
        )
        return self.built_in(field.data_type) is BuiltIn.ExtensionObject and not is_open

    def _has_flag(self, key: NodeKey, flag: str) -> bool:
        return bool((node := self._nodes.node(key)) and flag in node.flags)

    def _fields(self, key: NodeKey) -> list[Field] | None:
        """Of a structure, with those that it inherits. None if nothing defines them."""
        line = self._nodes.lineage(key)
        fields = {each.name: each for each in _standard_fields(line[-1])}
        for node in filter(None, map(self._nodes.node, reversed(line))):
            if "IsOptionSet" not in node.flags:  # whose fields are the names of its bits
                fields |= {each.name: each for each in node.fields or ()}
        own = self._nodes.node(key)
        return list(fields.values()) if fields or (own and own.fields is not None) else None

    def binary_encoding(self, key: NodeKey) -> NodeKey | None:
        if isinstance(key, int):
            return getattr(Id, f"{ObjectIdNames.get(key)}_Encoding_DefaultBinary", None)
        encodings = self._targets(key, Id.HasEncoding)
        return next((each for each in encodings if self._name(each).replace(" ", "") == "DefaultBinary"), None)

    def encoded_by(self, key: NodeKey) -> NodeKey:
        """The type whose encoding this is, or else the key itself."""
        return next(iter(self._targets(key, Id.HasEncoding, False)), key)

    def of_value(self, value: Xml, declared: NodeKey) -> NodeKey:
        """The type of an ExtensionObject. Tools differ in what they write as its TypeId, and some write nothing."""
        named = self.encoded_by(parsed_key(value.text_at("TypeId", "Identifier")))
        return named if named != Id.Structure and Id.Structure in self.lineage(named) else declared

    def definition(self, node: ModelNode) -> Any:
        """The attribute DataTypeDefinition, from which a client learns to decode the type. None if it has none."""
        if node.fields is not None and ("IsOptionSet" in node.flags or Id.Structure not in self.lineage(node.key)):
            return ua.EnumDefinition(list(map(_enum_field, node.fields)))
        if Id.Structure not in self.lineage(node.key) or (fields := self.fields(node.key)) is None:
            return None
        has_subtypes, kinds = any(each.allows_subtypes for each in fields), ua.StructureType
        if self.is_union(node.key):
            kind = kinds.UnionWithSubtypedValues if has_subtypes else kinds.Union
        elif any(each.is_optional for each in fields):
            kind = kinds.StructureWithOptionalFields
        else:
            kind = kinds.StructureWithSubtypedValues if has_subtypes else kinds.Structure
        encoding, base = node_id(self.binary_encoding(node.key) or 0), node_id(self.lineage(node.key)[1])
        is_flag_for_subtypes = kind is not kinds.StructureWithOptionalFields
        return ua.StructureDefinition(encoding, base, kind, [_field(each, is_flag_for_subtypes) for each in fields])


def _standard_fields(key: NodeKey) -> list[Field]:
    structure = getattr(uaprotocol_auto, ObjectIdNames.get(key, ""), None) if isinstance(key, int) else None
    found = []
    for each in dataclasses.fields(structure) if dataclasses.is_dataclass(structure) else ():
        name = (_ANNOTATION.findall(str(each.type)) or ["Variant"])[-1]
        data_type = int(BuiltIn[name]) if name in BuiltIn.__members__ else getattr(Id, name, Id.BaseDataType)
        found.append(Field(each.name, data_type, 1 if "list[" in str(each.type) else -1))
    return found


def _enum_field(field: Field) -> ua.EnumField:
    shown = field.display_name if field.display_name.text else Text(field.name)
    values: Any = (field.number, localized(shown), localized(field.description), field.name)
    return ua.EnumField(*values)


def _field(field: Field, is_flag_for_subtypes: bool) -> ua.StructureField:
    """OPC UA has one flag, which means "optional" in some kinds of structure and "any subtype" in the others."""
    shape = (node_id(field.data_type), field.value_rank, list(field.dimensions) or None, field.longest_string)
    flag = field.allows_subtypes if is_flag_for_subtypes else field.is_optional
    values: Any = (field.name, localized(field.description), *shape, flag)
    return ua.StructureField(*values)
