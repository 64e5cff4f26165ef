"""The few pieces of OPC UA's binary encoding that are too hot for asyncua's general codec, and refusals."""

from __future__ import annotations

import base64
import functools
import struct
import uuid
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua import ua_binary
from asyncua.ua.attribute_ids import AttributeIds
from asyncua.ua.object_ids import ObjectIds
from asyncua.ua.status_codes import StatusCodes

from plc.model.program.nodeset import NodeId
from plc.protocols.opcua import limits

Attribute = AttributeIds
Code = StatusCodes
Id = ObjectIds
# A node's id in short. The standard node `i=85` has the key 85, the project's `ns=2;s=level` has the key "level", and a
# model's node has its whole id as text. No name in a project starts with "ns=".
NodeKey = int | str
Identifier = int | str | bytes | uuid.UUID  # a node's id without its namespace
EncodedValue = tuple[bytes, bytes]  # a variant and its status, each as it goes on the wire

NULL_VARIANT = b"\0"
NO_ITEMS = bytes(4)
_TICKS_TO_1970 = 116_444_736_000_000_000
_IDENTIFIERS: dict[str, Callable[[str], object]] = {"i": int, "s": str, "g": uuid.UUID, "b": base64.b64decode}
_OVERFLOW = 0x480  # "the info bits are a data value's", and the overflow bit

uint32 = struct.Struct("<I").pack
int64 = struct.Struct("<q").pack
# The response's type, its time, the request's handle, the result, and an empty rest of the header.
RESPONSE_HEAD = struct.Struct("<BBHqII8x")
GOOD = uint32(Code.Good)
_NO_DATA_IN_RANGE = NULL_VARIANT, uint32(Code.BadIndexRangeNoData)
_ARRAY_HEAD = 5  # a variant's type and its length
_ARRAY_WIDTHS = {  # of an element, by an array's first byte
    0x80 | ua.VariantType[name]: width
    for width, names in {
        1: "Boolean SByte Byte",
        2: "Int16 UInt16",
        4: "Int32 UInt32 Float",
        8: "Int64 UInt64 Double DateTime",
    }.items()
    for name in names.split()
}


class Bad(Exception):
    """Refuses a request, or one item of it. With a reason, it is listed among the refused requests."""

    def __init__(self, code: int, reason: str = "") -> None:
        super().__init__(code, reason)
        self.code, self.reason = code, reason

    def explanation(self, node: ua.NodeId | None) -> str:
        """Empty, unless a user would want this refusal explained."""
        if not self.reason and self.code == Code.BadNodeIdUnknown and node is not None:
            return f"there is no node {node.to_string()[:200]}"
        return self.reason


class BadArgument(Bad):
    """One of a method's arguments is wrong."""

    def __init__(self, code: int, reason: str, place: int = 0, count: int = 1) -> None:
        super().__init__(code, reason)
        self.codes = [code if each == place else Code.Good for each in range(count)]


def key_of(node_id: ua.NodeId) -> NodeKey:
    """As a standard node or a model's has it. `Model.key_of` also knows the project's own nodes."""
    return key_in(node_id.NamespaceIndex, node_id.Identifier)


def key_in(index: int, name: Identifier) -> NodeKey:
    if isinstance(name, int):
        return f"ns={index};i={name}" if index else name
    if isinstance(name, bytes):
        return f"ns={index};b={base64.b64encode(name).decode()}"
    return f"ns={index};{'g' if isinstance(name, uuid.UUID) else 's'}={name}"


def parsed_key(text: str) -> NodeKey:
    """The null key, 0, if the text is no id with a namespace's index."""
    found = NodeId.parse(text.strip())
    return found.key(found.namespace) if found and isinstance(found.namespace, int) else 0


def node_id(key: NodeKey) -> ua.NodeId:
    """The reverse of `key_of`."""
    if isinstance(key, int):
        return ua.NodeId(ua.Int32(key))
    index, text = NodeId.of(key)
    fields: Any = (_IDENTIFIERS[text[0]](text[2:]), index)
    return ua.NodeId(*fields)


def ticks(seconds: float) -> int:
    """OPC UA's time from Unix time, in whole microseconds."""
    return round(seconds * 1_000_000) * 10 + _TICKS_TO_1970


def ticks_of_nanoseconds(nanoseconds: int) -> int:
    return nanoseconds // 100 + _TICKS_TO_1970


def nanoseconds_of_ticks(count: int) -> int:
    return (count - _TICKS_TO_1970) * 100


def variant(value: Any, kind: ua.VariantType | None = None) -> bytes:
    return ua_binary.variant_to_binary(ua.Variant(value) if kind is None else ua.Variant(value, kind))


def value_of(encoded_variant: bytes) -> Any:
    return ua_binary.variant_from_binary(Buffer(encoded_variant)).Value


def array(items: Sequence[bytes]) -> bytes:
    return uint32(len(items)) + b"".join(items)


def byte_string(data: bytes | None) -> bytes:
    return b"\xff\xff\xff\xff" if data is None else uint32(len(data)) + data


def extension_object(encoding: int, body: bytes) -> bytes:
    return struct.pack("<BBHBI", 1, 0, encoding, 1, len(body)) + body


def results(items: Iterable[bytes]) -> bytes:
    """The body of most responses: a result for each operation, and no diagnostics."""
    return array(list(items)) + NO_ITEMS


def check_response_size(size: int) -> None:
    if size > limits.RESPONSE_BYTES:
        raise Bad(Code.BadResponseTooLarge, f"the answer is over {limits.RESPONSE_BYTES} bytes; ask for less")


def statuses(codes: Iterable[int]) -> bytes:
    return results(map(uint32, codes))


def operations(items: Sequence[Any] | None) -> Sequence[Any]:
    if not items:
        raise Bad(Code.BadNothingToDo)
    if len(items) > limits.OPERATIONS:
        raise Bad(Code.BadTooManyOperations, f"a request holds {len(items)} items; the most is {limits.OPERATIONS}")
    return items


def value_mask(wanted: ua.TimestampsToReturn, is_value: bool = True) -> tuple[bytes, int, int]:
    """The first byte of a DataValue, and whether it has the source's timestamp and the server's."""
    if wanted > ua.TimestampsToReturn.Neither:
        raise Bad(Code.BadTimestampsToReturnInvalid)
    source = is_value and wanted in (ua.TimestampsToReturn.Source, ua.TimestampsToReturn.Both)
    server = wanted in (ua.TimestampsToReturn.Server, ua.TimestampsToReturn.Both)
    return bytes([3 | source << 2 | server << 3]), source, server


def with_overflow(status: bytes) -> bytes:
    return uint32(int.from_bytes(status, "little") | _OVERFLOW)


def index_range(text: str | None) -> slice | None:
    if not text:
        return None
    ends = text.partition(",")[0].split(":")
    if len(ends) > 2 or not all(end.isascii() and end.isdigit() and len(end) <= 10 for end in ends):
        raise Bad(Code.BadIndexRangeInvalid, f"'{text[:40]}' is not an index range such as 3 or 2:5")
    if len(ends) == 2 and int(ends[0]) >= int(ends[1]):
        raise Bad(Code.BadIndexRangeInvalid, f"the index range '{text[:40]}' does not rise")
    if "," in text:
        raise Bad(Code.BadIndexRangeNoData, "arrays have one dimension")
    return slice(int(ends[0]), int(ends[-1]) + 1)


def part_of(reading: EncodedValue, part: slice) -> EncodedValue:
    encoded, status = reading
    if encoded == NULL_VARIANT:
        return reading
    if width := _ARRAY_WIDTHS.get(encoded[0]):
        data = encoded[_ARRAY_HEAD + part.start * width : _ARRAY_HEAD + part.stop * width]
        return (encoded[:1] + uint32(len(data) // width) + data, status) if data else _NO_DATA_IN_RANGE
    whole = _decoded_variant(encoded)
    if whole.Dimensions:
        return _NO_DATA_IN_RANGE
    if not isinstance(whole.Value, list | str | bytes) or not whole.Value[part]:
        return _NO_DATA_IN_RANGE
    return variant(whole.Value[part], whole.VariantType), status


@functools.lru_cache(maxsize=1)  # many items may watch parts of one value
def _decoded_variant(encoded: bytes) -> ua.Variant:
    return ua_binary.variant_from_binary(Buffer(encoded))


def bound_the_decoder() -> None:
    """asyncua builds a billion nulls, or a million empty rows, from a few bytes that announce them."""
    unpack_array = ua_binary.unpack_uatype_array

    def unpack_real_array(kind: ua.VariantType, data: Any) -> list[Any] | None:
        if kind == ua.VariantType.Null:
            data.skip(4)
            return []
        return unpack_array(kind, data)

    vars(ua_binary).update(unpack_uatype_array=unpack_real_array, _reshape=lambda flat, dimensions: flat)


def let_unknown_operators_through() -> None:
    """A filter with an unknown operator is refused by itself. asyncua would fail to decode the whole request."""

    def unknown(enumeration: type[ua.FilterOperator], number: int) -> ua.FilterOperator:
        return int.__new__(enumeration, number)

    setattr(ua.FilterOperator, "_missing_", classmethod(unknown))  # noqa: B010 (mypy forbids the assignment)
