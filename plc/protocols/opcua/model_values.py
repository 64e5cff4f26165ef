"""The values of a model's variables that are no tags, such as structures, node ids and matrices.

Such a variable has the value that its file gives it, or the last one that a client wrote, which the server alone
keeps. But if a structure's fields have variables of their own, its value is put together from theirs.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator

from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua import ua_binary
from asyncua.ua.uaerrors import UaError

from plc.host.messages import Frame
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.nodeset import WRITABLE, Field, ModelNode, NodeClass, NodeKey, NodeSet
from plc.model.xml_values import BuiltIn, Xml
from plc.protocols.opcua import limits
from plc.protocols.opcua.data_types import DataTypes
from plc.protocols.opcua.values import Computed, Constant, InImage, Source
from plc.protocols.opcua.wire import GOOD, Bad, Code, EncodedValue, Id, key_of
from plc.protocols.opcua.xml_encoding import IS_ARRAY, XmlEncoder

_DEEPEST = 16  # structures within structures
_NUMBERS = {
    Id.Number: range(BuiltIn.SByte, BuiltIn.Double + 1),
    Id.Integer: range(BuiltIn.SByte, BuiltIn.UInt64, 2),
    Id.UInteger: range(BuiltIn.Byte, BuiltIn.UInt64 + 1, 2),
}


@dataclass(frozen=True, slots=True)
class Assembled(Computed):
    """It has the status of its worst part."""

    tags: tuple[InImage, ...] = ()

    def read(self, frame: Frame) -> EncodedValue:
        statuses = (tag.read(frame)[1] for tag in self.tags)
        return self.compute(frame), max(statuses, default=GOOD, key=lambda status: status[::-1])


@dataclass
class _Parts:
    """A structure's fields that have variables: a tag, or a structure with more of them."""

    node: ModelNode
    value: Xml
    fields: dict[str, tuple[ModelNode, InImage | _Parts]]

    def tags(self) -> Iterator[InImage]:
        for _, part in self.fields.values():
            yield from part.tags() if isinstance(part, _Parts) else (part,)


class ModelValues:
    """`written` outlives an online change. `tag_of` gives the source of a variable that is a tag."""

    def __init__(
        self,
        nodes: NodeSet,
        types: DataTypes,
        written: dict[tuple[str, NodeKey], bytes],
        tag_of: Callable[[str], InImage | None],
    ) -> None:
        self._nodes, self._types, self._written, self._tag_of = nodes, types, written, tag_of

    def source(self, node: ModelNode) -> Source:
        """Raises `ValueError` if the file's value is malformed."""
        try:
            if parts := self._parts(node):
                self._body(parts, None)
                return Assembled(lambda frame: self._assembled(parts, frame), 0.0, tuple(parts.tags()))
            first = XmlEncoder(self._types).variant(node.value, node.data_type)
        except RecursionError:
            raise ValueError("its structure contains itself") from None
        if not node.access_level & WRITABLE:
            return Constant(first)
        return Computed(lambda _: self._written.get((node.key, node.data_type), first))

    def _parts(self, node: ModelNode, outer: Xml | None = None, above: tuple[str, ...] = ()) -> _Parts | None:
        types, found = self._types, dict[str, tuple[ModelNode, InImage | _Parts]]()
        if node.value_rank >= 0 or types.built_in(node.data_type) is not BuiltIn.ExtensionObject:
            return None
        if types.is_union(node.data_type) or not (above or types.binary_encoding(node.data_type)):
            return None
        value = (node.value and node.value.content) or outer or Xml("")
        children = {each.name: each for each in self._nodes.children(node.key) if each.node_class is NodeClass.Variable}
        for field in types.fields(node.data_type) or ():
            if (child := children.get(field.name)) is None or child.key in above or len(above) == _DEEPEST:
                continue
            part: InImage | _Parts | None = self._tag_of(child.key)
            if part is None and types.lies_inline(field) and child.data_type == field.data_type:
                part = self._parts(child, value.child(field.name), (*above, node.key))
            if part and (isinstance(part, _Parts) or part.first_byte == self._first_byte(field)):
                found[field.name] = child, part
        return _Parts(node, value, found) if found else None

    def _first_byte(self, field: Field) -> int:
        """Of a variant that holds the field's value."""
        return self._types.built_in(field.data_type) | (IS_ARRAY if field.value_rank in (0, 1) else 0)

    def _assembled(self, parts: _Parts, frame: Frame) -> bytes:
        body = self._body(parts, frame)
        return bytes([BuiltIn.ExtensionObject]) + XmlEncoder(self._types).wrapped(parts.node.data_type, body)

    def _body(self, parts: _Parts, frame: Frame | None) -> bytes:
        """With no frame, it only checks the fields that come from the file."""
        given = {
            name: self._body(part, frame) if isinstance(part, _Parts) else part.read(frame)[0][1:] if frame else b""
            for name, (_, part) in parts.fields.items()
        }
        return XmlEncoder(self._types).body(parts.node.data_type, parts.value, given)

    def write(self, node: ModelNode, given: ua.Variant) -> list[tuple[str, ua.Variant]] | bytes:
        """Checks a client's value. Gives the writes to its fields' variables, or else the variant to `keep`."""
        self._check_type(node, given)
        encoded = bytes(ua_binary.variant_to_binary(given))
        if parts := self._parts(node):
            data = Buffer(encoded[1:])
            try:
                ua_binary.nodeid_from_binary(data)
                data.skip(5)  # the kind of body, and its length
                return list(self._split(parts, data))
            except (UaError, struct.error, ValueError):
                raise Bad(Code.BadTypeMismatch, f"the value for '{node.name}' is not its structure") from None
        others = sum(map(len, self._written.values()))
        if len(encoded) > limits.KEPT_VALUE_BYTES or others + len(encoded) > limits.KEPT_BYTES:
            raise Bad(Code.BadOutOfMemory, f"the value for '{node.name}' is too large for the server to keep")
        return encoded

    def keep(self, node: ModelNode, encoded: bytes) -> None:
        self._written[node.key, node.data_type] = encoded

    def _split(self, parts: _Parts, data: Buffer) -> Iterator[tuple[str, ua.Variant]]:
        fields = self._types.fields(parts.node.data_type) or []
        optional = [field for field in fields if field.is_optional]
        mask = int.from_bytes(data.read(4), "little") if optional else 0
        for field in (each for each in fields if not each.is_optional or mask >> optional.index(each) & 1):
            if field.name not in parts.fields:
                why = f"the field {field.name} of '{parts.node.name}' is no tag; write the other fields one by one"
                raise Bad(Code.BadWriteNotSupported, why)
            child, part = parts.fields[field.name]
            if isinstance(part, _Parts):
                yield from self._split(part, data)
                continue
            kind = ua.VariantType(self._types.built_in(field.data_type))
            unpack = ua_binary.unpack_uatype_array if part.first_byte & IS_ARRAY else ua_binary.unpack_uatype
            yield child.key, ua.Variant(unpack(kind, data), kind, is_array=bool(part.first_byte & IS_ARRAY))

    def _check_type(self, node: ModelNode, given: ua.Variant) -> None:
        wanted, kind, lineage = (
            self._types.built_in(node.data_type),
            given.VariantType,
            self._types.lineage(node.data_type),
        )
        numbers = next((_NUMBERS[each] for each in lineage if each in _NUMBERS), None)
        fits = kind.value == wanted or (wanted is BuiltIn.Variant and (numbers is None or kind.value in numbers))
        rank = max(len(given.Dimensions or ()), 1) if given.is_array else -1
        fits &= {-3: rank <= 1, -2: True, 0: rank > 0}.get(node.value_rank, rank == node.value_rank)
        if fits and wanted is BuiltIn.ExtensionObject and node.data_type != Id.Structure:
            items = given.Value or [] if given.is_array else [given.Value]
            fits = all(node.data_type in self._types.lineage(self._type_of(each)) for each in items)
        if not fits:
            shape = "an array of " if node.value_rank >= 0 else ""
            raise Bad(
                Code.BadTypeMismatch, f"'{node.name}' takes {shape}the data type {node.data_type} ({wanted.name})"
            )

    def _type_of(self, structure: object) -> NodeKey:
        encoding = ua_binary.nodeid_from_binary(Buffer(ua_binary.extensionobject_to_binary(structure)))
        return self._types.encoded_by(key_of(encoding))
