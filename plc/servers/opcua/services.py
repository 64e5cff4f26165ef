"""Takes a request to its service, and the answer back. What is not listed here is not supported."""

from __future__ import annotations

import asyncio
import struct
import time
import traceback
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua.object_ids import ObjectIdNames
from asyncua.ua.ua_binary import from_binary, nodeid_from_binary, struct_from_binary

from plc.runtime.faults import Fault
from plc.servers.opcua import browsing, connecting, reading, subscribing, writing
from plc.servers.opcua.channel import Channel
from plc.servers.opcua.context import Context, Shared
from plc.servers.opcua.wire import Bad, Code, Id, key_of, ticks
from plc.values import SECOND

Handler = Callable[[Context, Any], Awaitable[bytes]]


class Service(NamedTuple):
    handler: Handler
    parameters: Any  # their type
    response: int  # its encoding's id
    needs_session: bool


_WITHOUT_SESSION: dict[str, Handler] = {
    "FindServers": connecting.find_servers,
    "GetEndpoints": connecting.get_endpoints,
    "CreateSession": connecting.create_session,
    "ActivateSession": connecting.activate_session,
    "CloseSession": connecting.close_session,
}
_IN_SESSION: dict[str, Handler] = {
    "Cancel": connecting.cancel,
    "Browse": browsing.browse,
    "BrowseNext": browsing.browse_next,
    "TranslateBrowsePathsToNodeIds": browsing.translate,
    "RegisterNodes": browsing.register_nodes,
    "UnregisterNodes": browsing.unregister_nodes,
    "Read": reading.read,
    "HistoryRead": reading.history_read,
    "Write": writing.write,
    "Call": writing.call,
    "CreateSubscription": subscribing.create_subscription,
    "ModifySubscription": subscribing.modify_subscription,
    "SetPublishingMode": subscribing.set_publishing_mode,
    "TransferSubscriptions": subscribing.transfer_subscriptions,
    "DeleteSubscriptions": subscribing.delete_subscriptions,
    "Publish": subscribing.publish,
    "Republish": subscribing.republish,
    "CreateMonitoredItems": subscribing.create_items,
    "ModifyMonitoredItems": subscribing.modify_items,
    "SetMonitoringMode": subscribing.set_monitoring_mode,
    "DeleteMonitoredItems": subscribing.delete_items,
}


def _encoding(name: str) -> int:
    return int(getattr(Id, f"{name}_Encoding_DefaultBinary"))


_SERVICES: dict[object, Service] = {
    _encoding(f"{name}Request"): Service(
        handler,
        ua.Boolean if name == "CloseSession" else getattr(ua, f"{name}Parameters"),
        _encoding(f"{name}Response"),
        name in _IN_SESSION,
    )
    for name, handler in (_WITHOUT_SESSION | _IN_SESSION).items()
}
_SERVICE_FAULT = _encoding("ServiceFault")
# The response's type, its time, the request's handle, the result, and an empty rest of the header.
_RESPONSE_HEAD = struct.Struct("<BBHqII8x")


async def answer(shared: Shared, channel: Channel, request_id: int, body: Buffer) -> None:
    handle, code, fault = 0, Code.Good, None
    context = None
    try:
        kind, header = _decoded(lambda: (nodeid_from_binary(body), struct_from_binary(ua.RequestHeader, body)))
        handle, context = header.RequestHandle, Context(shared, channel, header)
        service, request = _admitted(context, key_of(kind), body)
        fault = _injected_fault(context, service, request)
        encoding, response = service.response, await service.handler(context, request)
        if len(response) + _RESPONSE_HEAD.size > channel.response_bytes:
            raise Bad(Code.BadResponseTooLarge, f"the client takes answers of up to {channel.response_bytes} bytes")
    except Bad as bad:
        encoding, response, code = _SERVICE_FAULT, b"", bad.code
        if bad.reason:
            shared.link.note_refusal(context.client if context else f"opcua {channel.peer}", bad.reason)
    except OSError:  # the connection has ended
        return
    except Exception:
        encoding, response, code = _SERVICE_FAULT, b"", Code.BadInternalError
        shared.link.log(f"an error in the OPC UA server: {traceback.format_exc()}")
    if fault and fault.kind == "drop":
        return
    if fault:
        await asyncio.sleep(fault.delay / SECOND)
    channel.send(request_id, _RESPONSE_HEAD.pack(1, 0, encoding, ticks(time.time()), handle, code) + response)


def _decoded(decode: Callable[[], Any]) -> Any:
    try:
        return decode()
    except Exception:  # asyncua's decoder raises errors of many kinds
        raise Bad(Code.BadDecodingError, "a request could not be decoded") from None


def _admitted(context: Context, kind: object, body: Buffer) -> tuple[Service, Any]:
    if (service := _SERVICES.get(kind)) is None:
        name = ObjectIdNames.get(kind, "an unknown service") if isinstance(kind, int) else "an unknown service"
        raise Bad(Code.BadServiceUnsupported, f"{name.partition('Request_')[0]} is not supported")
    if service.needs_session:
        context.enter_session()
    return service, _decoded(lambda: from_binary(service.parameters, body))


def _injected_fault(context: Context, service: Service, request: Any) -> Fault | None:
    """A request with a late or dropped reply still takes effect; the others do not."""
    if not context.link.faults.active:
        return None
    is_read = service.handler is reading.read and reading.reads_the_project(request)
    fault = context.link.faults.draw() if is_read or service.handler in (writing.write, writing.call) else None
    if fault and fault.kind == "disconnect":
        context.channel.close()
    if fault and fault.kind in ("disconnect", "exception"):
        raise Bad(Code.BadDeviceFailure)
    return fault
