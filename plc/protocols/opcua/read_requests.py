"""Decodes a Read request only as far as is needed to tell its items apart. Their bytes then serve as their names."""

from __future__ import annotations

import struct
from typing import NamedTuple

from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua.ua_binary import Primitives, nodeid_from_binary, struct_from_binary

from plc.protocols.opcua.wire import Id, Identifier

READ_REQUEST = struct.pack("<BBH", 1, 0, Id.ReadRequest_Encoding_DefaultBinary)  # how its body usually begins
_HEAD = struct.Struct("<dii")  # MaxAge, TimestampsToReturn, and the number of items
_MAX_AGE_BYTES = 8
_Form = ua.NodeIdType
_ID_BYTES = {_Form.TwoByte.value: 2, _Form.FourByte.value: 4, _Form.Numeric.value: 7, _Form.Guid.value: 19}
_STRING, _FORM_BITS = _Form.String.value, 0x3F
_STRING_HEAD = struct.Struct("<xHI")  # a string id's namespace and length
_NO_TEXT = (bytes(4), b"\xff" * 4)  # empty, or null
# Behind the node id and the attribute, most items have no index range and no data encoding.
_USUAL_ENDS = frozenset(index_range + bytes(2) + name for index_range in _NO_TEXT for name in _NO_TEXT)
_ATTRIBUTE = struct.Struct("<I")
_ATTRIBUTE_BYTES, _END_BYTES = _ATTRIBUTE.size, 10


class ReadRequest(NamedTuple):
    max_age: float
    timestamps: ua.TimestampsToReturn
    targets: list[bytes]  # each an encoded ReadValueId
    encoded: bytes  # all but MaxAge, which changes no answer

    @property
    def reads_the_project(self) -> bool:
        """Clients read the server's state to see that it lives, and that must wait for no write."""
        return any(map(_has_namespace, self.targets))


def decode_read(parameters: bytes) -> ReadRequest:
    """Raises errors of many kinds, as asyncua's decoder does."""
    max_age, timestamps, count = _HEAD.unpack_from(parameters)
    targets, end, string_head = [], _HEAD.size, _STRING_HEAD.unpack_from
    for _ in range(count):
        form, start = parameters[end], end
        id_bytes = _STRING_HEAD.size + string_head(parameters, start)[1] if form == _STRING else _ID_BYTES.get(form)
        end += (id_bytes or 0) + _ATTRIBUTE_BYTES + _END_BYTES
        if not id_bytes or parameters[end - _END_BYTES : end] not in _USUAL_ENDS:
            end = _end_of_any_target(parameters, start)
        targets.append(parameters[start:end])
    return ReadRequest(max_age, ua.TimestampsToReturn(timestamps), targets, parameters[_MAX_AGE_BYTES:])


def decode_target(target: bytes) -> tuple[int, Identifier, int, str | None]:
    """Its node's namespace and identifier, its attribute and its index range."""
    if target[0] == _STRING:
        namespace, length = _STRING_HEAD.unpack_from(target)
        end = _STRING_HEAD.size + length
        if target[end + _ATTRIBUTE_BYTES :] in _USUAL_ENDS:
            name = target[_STRING_HEAD.size : end].decode("utf-8", "surrogateescape")
            return namespace, name, _ATTRIBUTE.unpack_from(target, end)[0], None
    node = nodeid_from_binary(data := Buffer(target))
    return node.NamespaceIndex, node.Identifier, Primitives.UInt32.unpack(data), Primitives.String.unpack(data)


def node_of(target: bytes) -> ua.NodeId:
    return nodeid_from_binary(Buffer(target))


def _end_of_any_target(parameters: bytes, start: int) -> int:
    data = Buffer(parameters, start)
    struct_from_binary(ua.ReadValueId, data)
    if data.cur_pos <= start:
        raise ValueError("a text has a negative length")
    decode_target(parameters[start : data.cur_pos])  # a negative length may also reach outside the item
    return data.cur_pos


def _has_namespace(target: bytes) -> bool:
    form = target[0] & _FORM_BITS
    return form != _Form.TwoByte and any(target[1 : 2 if form == _Form.FourByte else 3])
