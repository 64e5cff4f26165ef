"""The client of `opcua_reads`. It encodes each request once and checks replies by itself, since asyncua's codec takes
far longer than either server."""

from __future__ import annotations

import asyncio
import struct
from collections.abc import Sequence
from typing import NamedTuple

from asyncua import Client, ua
from asyncua.ua.ua_binary import struct_to_binary

_FORMATS = {
    ua.VariantType[name]: struct.Struct(f"<{code}")
    for name, code in {"Boolean": "?", "Int16": "h", "Int32": "i", "Float": "f", "Double": "d"}.items()
}
_RESPONSE_HEAD = struct.Struct("<16xI8xi")  # the service's result, and the number of values
_STATUS, _SOURCE_TIME, _SERVER_TIME = 2, 4, 8
_TIMES = {"Source": _SOURCE_TIME, "Server": _SERVER_TIME, "Both": _SOURCE_TIME | _SERVER_TIME, "Neither": 0}


class Variable(NamedTuple):
    node: ua.NodeId
    kind: ua.VariantType
    number: int

    def value(self, generation: int) -> object:
        """It differs from the last generation's. A text also has another length."""
        count = self.number + generation
        if self.kind is ua.VariantType.String:
            return f"batch {count}" + "!" * (count % 3)
        return bool(count % 2) if self.kind is ua.VariantType.Boolean else count


class Poll(NamedTuple):
    variables: Sequence[Variable]
    timestamps: str
    parameters: bytes

    @classmethod
    def of(cls, variables: Sequence[Variable], timestamps: str = "Both") -> Poll:
        targets = [ua.ReadValueId(each.node, ua.AttributeIds.Value) for each in variables]
        return cls(
            variables, timestamps, struct_to_binary(ua.ReadParameters(0, ua.TimestampsToReturn[timestamps], targets))
        )

    def values(self, reply: bytes) -> list[object]:
        """Each must be good, and have its variable's type and the timestamps that were asked for."""
        assert _RESPONSE_HEAD.unpack_from(reply) == (0, len(self.variables)), reply[:40]
        found, at, times = list[object](), _RESPONSE_HEAD.size, _TIMES[self.timestamps]
        for variable in self.variables:
            mask, kind, at = reply[at], reply[at + 1], at + 2
            assert (mask & ~_STATUS, kind) == (1 | times, variable.kind), (variable, mask, kind)
            if number := _FORMATS.get(kind):
                found.append(number.unpack_from(reply, at)[0])
                at += number.size
            else:
                start, at = at + 4, at + 4 + int.from_bytes(reply[at : at + 4], "little")
                found.append(reply[start:at].decode())
            if mask & _STATUS:
                assert reply[at : at + 4] == bytes(4), f"{variable} is not good"
                at += 4
            at += 8 * times.bit_count()
        return found


class Poller(Client):
    def __init__(self, url: str) -> None:
        super().__init__(url, timeout=60, watchdog_intervall=3600)

    async def _ask(self, service: str, parameters: bytes) -> bytes:
        protocol, header = self.uaclient.protocol, ua.RequestHeader()
        protocol._setup_request_header(header, 60)
        kind = ua.FourByteNodeId(getattr(ua.ObjectIds, f"{service}Request_Encoding_DefaultBinary"))
        protocol._request_id += 1
        reply = protocol._callbackmap[protocol._request_id] = asyncio.get_running_loop().create_future()
        body = kind.to_binary() + struct_to_binary(header) + parameters
        protocol.transport.write(protocol._connection.message_to_binary(body, request_id=protocol._request_id))
        return bytes(await reply)

    async def poll(self, poll: Poll) -> bytes:
        return await self._ask("Read", poll.parameters)

    async def fill(self, variables: Sequence[Variable], generation: int) -> None:
        items = [
            ua.WriteValue(each.node, ua.AttributeIds.Value, None, ua.DataValue(ua.Variant(value, each.kind)))
            for each in variables
            for value in [each.value(generation)]
        ]
        for result in await self.uaclient.write(ua.WriteParameters(items)):
            result.check()
