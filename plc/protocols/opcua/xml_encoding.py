"""Turns a value from a NodeSet file into OPC UA's binary encoding (Part 6, 5.2 and 5.3)."""

from __future__ import annotations

import base64
import struct
import uuid
from collections.abc import Mapping
from xml.etree.ElementTree import Element, tostring

from plc.model.program.nodeset import Field, NodeId, NodeKey
from plc.model.xml_values import NUMBER_CODES, BuiltIn, Xml, nanoseconds, number
from plc.protocols.opcua.data_types import DataTypes
from plc.protocols.opcua.wire import (
    NULL_VARIANT,
    Id,
    array,
    byte_string,
    int64,
    node_id,
    parsed_key,
    ticks_of_nanoseconds,
    uint32,
)

IS_ARRAY, HAS_DIMENSIONS = 0x80, 0x40  # in a variant's first byte
_BINARY_BODY, _XML_BODY = b"\1", b"\2"
_ABSENT = Xml("")
_NULL = byte_string(None)  # also a null array
_MOST_VALUES = 1_000_000  # in one variable; nested structures with no fields written can stand for very many


def as_element(value: Xml) -> Element:
    element = Element(f"{{{value.namespace}}}{value.tag}" if value.namespace else value.tag)
    element.text = value.text or None
    element.extend(map(as_element, value.children))
    return element


def encoded_id(key: NodeKey) -> bytes:
    return bytes(node_id(key).to_binary())


class XmlEncoder:
    """For one value. What the XML leaves out is null or zero. Its methods raise `ValueError`."""

    def __init__(self, types: DataTypes) -> None:
        self._types, self._values = types, 0

    def variant(self, value: Xml | None, declared: NodeKey = Id.BaseDataType) -> bytes:
        if value is None:
            return NULL_VARIANT
        if value.tag == "Variant":
            return self._scalar(BuiltIn.Variant, value, declared)
        is_matrix = value.tag == "Matrix"
        items = _matrix_items(value) if is_matrix else value.children
        named = items[0] if is_matrix and items else value
        kind = named.built_in or self._types.built_in(declared)
        if kind > BuiltIn.DiagnosticInfo or (kind is BuiltIn.Variant and not (is_matrix or value.is_list)):
            raise ValueError(f"<{value.tag}> is no value of OPC UA")
        if not (is_matrix or value.is_list):
            return bytes([kind]) + self._scalar(kind, value, declared)
        elements = array([self._scalar(kind, item, declared) for item in items])
        if is_matrix:
            return bytes([kind | IS_ARRAY | HAS_DIMENSIONS]) + elements + self._dimensions(value)
        return bytes([kind | IS_ARRAY]) + elements

    def body(self, data_type: NodeKey, value: Xml, given: Mapping[str, bytes] | None = None) -> bytes:
        """A structure's fields. Those that are `given` are encoded already, and replace the XML's."""
        fields, given = self._types.fields(data_type), given or {}
        if fields is None:
            raise ValueError(f"nothing defines the fields of {data_type}")
        present = [each for each in fields if each.name in given or value.child(each.name)]
        head = b""
        if self._types.is_union(data_type):
            head, fields = uint32(fields.index(present[0]) + 1 if present else 0), present[:1]
        elif optional := [each for each in fields if each.is_optional]:
            head = uint32(sum(1 << bit for bit, each in enumerate(optional[:32]) if each in present))
            fields = [each for each in fields if not each.is_optional or each in present]
        parts = (
            given[each.name] if each.name in given else self._field(each, value.child(each.name)) for each in fields
        )
        return head + b"".join(parts)

    def wrapped(self, data_type: NodeKey, body: bytes) -> bytes:
        """An ExtensionObject around a structure's fields."""
        if (encoding := self._types.binary_encoding(data_type)) is None:
            raise ValueError(f"{data_type} has no binary encoding")
        return encoded_id(encoding) + _BINARY_BODY + byte_string(body)

    def _field(self, field: Field, value: Xml | None) -> bytes:
        def one(item: Xml) -> bytes:
            if self._types.lies_inline(field):
                self._count()
                return self.body(field.data_type, item)
            return self._scalar(self._types.built_in(field.data_type), item, field.data_type)

        if field.value_rank < 0:
            return one(value or _ABSENT)
        if field.value_rank > 1:
            matrix = value and (value.child("Matrix") or value)
            return self._dimensions(matrix) + b"".join(map(one, _matrix_items(matrix))) if matrix else _NULL
        return array(list(map(one, value.children))) if value else _NULL

    def _dimensions(self, matrix: Xml) -> bytes:
        lengths = (matrix.child("Dimensions") or _ABSENT).children
        return array([self._scalar(BuiltIn.Int32, each, Id.Int32) for each in lengths])

    def _count(self) -> None:
        self._values += 1
        if self._values > _MOST_VALUES:
            raise ValueError(f"it has more than {_MOST_VALUES:,} parts")

    def _scalar(self, kind: BuiltIn, value: Xml, declared: NodeKey) -> bytes:
        self._count()
        if code := NUMBER_CODES.get(kind):
            return struct.pack(f"<{code}", number(value.text, kind))
        match kind:
            case BuiltIn.String:
                return _NULL if value is _ABSENT else byte_string(value.text.encode())
            case BuiltIn.DateTime:
                return int64(0 if (time := nanoseconds(value.text)) is None else ticks_of_nanoseconds(time))
            case BuiltIn.Guid:
                return uuid.UUID((value.text_at("String") or value.text).strip() or "0" * 32).bytes_le
            case BuiltIn.ByteString:
                return _NULL if value is _ABSENT else byte_string(base64.b64decode(value.text))
            case BuiltIn.XmlElement:
                return byte_string(tostring(as_element(value.children[0]), "utf-8") if value.children else None)
            case BuiltIn.NodeId | BuiltIn.ExpandedNodeId:
                return _node_id(value.text_at("Identifier").strip(), kind is BuiltIn.ExpandedNodeId)
            case BuiltIn.StatusCode:
                return self._scalar(BuiltIn.UInt32, value.child("Code") or _ABSENT, declared)
            case BuiltIn.QualifiedName:
                index = self._scalar(BuiltIn.UInt16, value.child("NamespaceIndex") or _ABSENT, declared)
                return index + self._scalar(BuiltIn.String, value.child("Name") or _ABSENT, declared)
            case BuiltIn.LocalizedText:
                parts = (value.text_at("Locale").strip(), value.text_at("Text") or value.text.strip())
                mask = bool(parts[0]) | bool(parts[1]) << 1
                return bytes([mask]) + b"".join(byte_string(part.encode()) for part in parts if part)
            case BuiltIn.ExtensionObject:
                return self._extension_object(value, declared)
            case BuiltIn.Variant:
                return self.variant(next(iter((value.child("Value") or value).children), None))
            case BuiltIn.DataValue if inner := value.child("Value"):
                return b"\1" + self._scalar(BuiltIn.Variant, inner, declared)
        return b"\0"  # a DataValue or a DiagnosticInfo with nothing in it

    def _extension_object(self, value: Xml, declared: NodeKey) -> bytes:
        """A structure that the model does not define stays XML, which OPC UA allows."""
        if not (content := value.content):
            return encoded_id(0) + b"\0"
        named, data_type = parsed_key(value.text_at("TypeId", "Identifier")), self._types.of_value(value, declared)
        if content.tag == "ByteString":
            return encoded_id(named) + _BINARY_BODY + self._scalar(BuiltIn.ByteString, content, declared)
        if self._types.fields(data_type) is None or self._types.binary_encoding(data_type) is None:
            return encoded_id(named) + _XML_BODY + byte_string(tostring(as_element(content), "utf-8"))
        return self.wrapped(data_type, self.body(data_type, content))


def _matrix_items(matrix: Xml) -> tuple[Xml, ...]:
    items = (matrix.child("Elements") or matrix.child("Value") or _ABSENT).children
    return items[0].children if len(items) == 1 and items[0].is_list else items


def _node_id(text: str, is_expanded: bool) -> bytes:
    found = NodeId.parse(text or "i=0")
    if found is None or (isinstance(found.namespace, str) and not is_expanded):
        raise ValueError(f"'{text}' is no NodeId")
    if isinstance(found.namespace, int):
        return encoded_id(found.key(found.namespace))
    local = encoded_id(found.key(0))
    return bytes([local[0] | 0x80]) + local[1:] + byte_string(found.namespace.encode())
