"""Drives a controller, or any server with the same namespaces and node ids, over OPC UA."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from asyncua import ua
from asyncua.client.client import Client
from asyncua.ua.attribute_ids import AttributeIds
from asyncua.ua.uaerrors._base import UaError, UaStatusCodeError

from plc.client.wire_target import TIMEOUT, NoAnswer, SideChannel, WireTarget
from plc.core.requests import Mode, Reason, Refused, Request, Write
from plc.model.datatypes import TIME, UDINT, UINT, DataType, Kind, Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.moments import from_datetime, to_datetime
from plc.model.program import Program, Tag
from plc.model.program.bindings import PROJECT_URI_START, Binding
from plc.model.program.nodeset import NodeId
from plc.model.values import MILLISECOND
from plc.protocols.opcua.wire import node_id

_NULL_DATE = datetime(1601, 1, 1, tzinfo=UTC)
_VARIANTS = {
    "?": "Boolean",
    **dict(zip("bhiq", ("SByte", "Int16", "Int32", "Int64"), strict=True)),
    **dict(zip("BHIQ", ("Byte", "UInt16", "UInt32", "UInt64"), strict=True)),
    "f": "Float",
    "d": "Double",
}
_REASONS = {
    "BadNodeIdUnknown": Reason.UNKNOWN,
    "BadNotWritable": Reason.READ_ONLY,
    "BadUserAccessDenied": Reason.READ_ONLY,
    "BadOutOfRange": Reason.RANGE,
    "BadTooManyOperations": Reason.BUSY,
    "BadResourceUnavailable": Reason.BUSY,
}

_Result = TypeVar("_Result")


def _nanoseconds(value: float | datetime) -> int:
    return max(from_datetime(value), TIME.minimum) if isinstance(value, datetime) else round(value * MILLISECOND)


def _variant(value: Value, datatype: DataType, is_date: bool = False, binding: Binding | None = None) -> ua.Variant:
    """`value` is a list if the type is an array's."""
    kind = (
        ua.VariantType.Double if datatype.kind is Kind.TIME else ua.VariantType[_VARIANTS.get(datatype.code, "String")]
    )
    kind = (
        ua.VariantType(binding.variant) if binding and binding.variant else ua.VariantType.DateTime if is_date else kind
    )

    def one(item: Value) -> Any:
        if kind is ua.VariantType.DateTime:
            return to_datetime(item) if item != TIME.minimum else _NULL_DATE
        if kind is ua.VariantType.LocalizedText:
            return ua.LocalizedText(item, binding and (binding.locale or None))
        if kind is ua.VariantType.StatusCode:
            return ua.StatusCode(item)
        return item / MILLISECOND if datatype.kind is Kind.TIME else item

    return ua.Variant(list(map(one, value)) if datatype.count else one(value), kind)


def _stored(item: Any, datatype: DataType) -> Value:
    """One element, as the tag's memory holds it."""
    if datatype.kind is Kind.TIME:
        return _nanoseconds(item)
    if datatype.kind is Kind.STRING:
        return (item.Text if isinstance(item, ua.LocalizedText) else item) or ""
    number = item.value if isinstance(item, ua.StatusCode) else item
    return int(number) if datatype.is_integer else number


class OpcUaTarget(WireTarget):
    """Its client has a thread and a loop of its own, so that a test may run any other."""

    name = "opcua"

    def __init__(self, program: Program, seed: int, url: str, side: SideChannel | None = None) -> None:
        self._url = url
        self._client: Client | None = None
        self._indexes: dict[int, int] = {}  # the server's index for each of the project's namespaces
        self._missing: dict[int, str] = {}  # the model's namespaces that the server lacks
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        scheme, _, rest = url.partition("://")
        try:
            super().__init__(program, seed, f"{scheme}://{rest.rpartition('@')[2]}", side)
        except PlcError:
            self.close()
            raise

    def _ask(self, question: Callable[[Client], Awaitable[_Result]]) -> _Result:
        return asyncio.run_coroutine_threadsafe(self._connected(question), self._loop).result()

    async def _connected(self, question: Callable[[Client], Awaitable[_Result]]) -> _Result:
        try:
            if self._client is None:
                # The client's own keep-alive would use up injected faults.
                client = Client(self._url, timeout=TIMEOUT, watchdog_intervall=600)
                await client.connect()
                self._client = client
                await self._find_namespaces(client)
            return await question(self._client)
        except UaStatusCodeError as error:
            raise self._refusal(ua.StatusCode(error.code)) from None
        except (OSError, UaError) as error:
            await self._disconnect()
            raise NoAnswer(f"no answer over OPC UA from {self.address}: {error or type(error).__name__}") from None

    async def _disconnect(self) -> None:
        client, self._client = self._client, None
        with suppress(Exception):  # the connection may be gone in any number of ways
            if client:
                await asyncio.wait_for(client.disconnect(), TIMEOUT)

    def _refusal(self, status: ua.StatusCode) -> Refused:
        return Refused(_REASONS.get(status.name, Reason.STATE), f"{self.address} answered with {status.name}")

    async def _find_namespaces(self, client: Client) -> None:
        """Another server may have them at other indexes, and may run the project under another name."""
        interface, served = self.program.interface, await client.get_namespace_array()
        uris = interface.opcua.uris(interface.name)
        self._indexes = {index: served.index(uri) for index, uri in uris.items() if uri in served}
        self._missing = {index: uri for index, uri in interface.opcua.namespaces if uri not in served}
        projects = [
            at for at, uri in enumerate(served) if uri.startswith(PROJECT_URI_START) and uri not in uris.values()
        ]
        if projects:
            self._indexes.setdefault(interface.opcua.project_index, projects[-1])

    def _node(self, name: str) -> ua.NodeId:
        """Once connected."""
        namespace, identifier = NodeId.of(self.program.interface.opcua.node_id(name))
        index = int(namespace)
        if index in self._missing:
            raise Refused(Reason.UNKNOWN, f"{self.address} has no namespace {self._missing[index]}, where '{name}' is")
        return node_id(f"ns={self._indexes.get(index, index)};{identifier}")

    def _data(self, *names: str) -> list[Any]:
        return self._ask(lambda client: client.uaclient.read_attributes([*map(self._node, names)], AttributeIds.Value))

    def _system(self) -> tuple[Mode, int] | None:
        mode, scans = (data.Value.Value if data.Value else None for data in self._data("$system.mode", "$system.scans"))
        return None if mode is None or scans is None else (Mode(mode), scans)

    def _step_remotely(self, scans: int) -> None:
        count, owner, method = _variant(scans, UDINT), "$system", "$system.step()"
        self._ask(lambda client: client.get_node(self._node(owner)).call_method(self._node(method), count))

    def _array_of(self, tag: Tag) -> Tag | None:
        """For an element that has no node of its own in the project's model."""
        interface = self.program.interface
        is_part = tag.name not in interface.opcua.bindings and interface.opcua.binding(tag.name)
        return interface.tag(tag.name.rpartition("[")[0]) if is_part else None

    def _tag_data(self, tag: Tag) -> Any:
        (data,) = self._data((self._array_of(tag) or tag).name)
        if data.StatusCode.name == "BadNodeIdUnknown":
            raise Refused(Reason.UNKNOWN, f"{self.address} has no tag '{tag.name}'; does it run this project?")
        return data

    def _read_tag(self, tag: Tag) -> Value:
        data = self._tag_data(tag)
        if not data.Value or data.Value.VariantType is ua.VariantType.Null:
            raise self.cannot(f"read '{tag.name}': with the status {data.StatusCode.name} it has no value")
        value = data.Value.Value
        if array := self._array_of(tag):
            value = value[(tag.offset - array.offset) // tag.type.width]
        return [_stored(item, tag.type) for item in value] if tag.type.count else _stored(value, tag.type)

    def _tag_quality(self, tag: Tag) -> Quality:
        status = self._tag_data(tag).StatusCode
        return Quality.GOOD if status.is_good() else Quality.UNCERTAIN if status.is_uncertain() else Quality.BAD

    def _is_read_only(self, tag: Tag) -> bool:
        binding = self.program.interface.opcua.binding(tag.name)
        return binding is not None and not binding.is_writable

    def _send(self, request: Request) -> None:
        items = [item for write in request.writes for item in self._items(write)]
        items += [(selector, None, _variant(number, UINT)) for selector, number in request.presses]

        def write(client: Client) -> Awaitable[list[ua.StatusCode]]:
            fields: Any = (
                (self._node(name), AttributeIds.Value, part, ua.DataValue(value)) for name, part, value in items
            )
            return client.uaclient.write(ua.WriteParameters([ua.WriteValue(*each) for each in fields]))

        for status in self._ask(write):
            if not status.is_good():
                raise self._refusal(status)

    def _items(self, write: Write) -> Iterator[tuple[str, str | None, ua.Variant]]:
        """Each the name of a node, an index range and a value."""
        settings, tag = self.program.interface.opcua, self.program.interface.tag(write.tag)
        is_date, binding, count = settings.is_date(tag), settings.binding(tag.name), len(write.values)
        if binding and tag.type.count:
            ends = dict.fromkeys((write.start, write.start + count - 1))
            part = None if count == tag.type.count else ":".join(map(str, ends))
            yield tag.name, part, _variant(write.values, tag.type, is_date, binding)
            return
        for element, value in zip(tag.elements()[write.start :], write.values, strict=False):
            yield element.name, None, _variant(value, element.type, is_date, binding)

    def close(self) -> None:
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._disconnect(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
        super().close()
