"""Takes a request to its service, and the answer back. What is not listed here is not supported."""

from __future__ import annotations

import asyncio
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, assert_never

from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua.object_ids import ObjectIdNames
from asyncua.ua.ua_binary import from_binary, nodeid_from_binary, struct_from_binary

from plc.core.faults import FaultKind, ReplyFault
from plc.model.values import SECOND
from plc.protocols.opcua import (
    method_services,
    read_services,
    session_services,
    subscription_services,
    view_services,
    write_services,
)
from plc.protocols.opcua.channel import Channel
from plc.protocols.opcua.context import Context, Shared
from plc.protocols.opcua.read_requests import READ_REQUEST, decode_read
from plc.protocols.opcua.wire import RESPONSE_HEAD, Bad, Code, Id, NodeKey, key_of, ticks

Handler = Callable[[Context, Any], Awaitable[bytes]]


class Service(NamedTuple):
    handler: Handler
    parameters: Any  # their type
    response: int  # its encoding's id
    needs_session: bool


_WITHOUT_SESSION: dict[str, Handler] = {
    "FindServers": session_services.find_servers,
    "GetEndpoints": session_services.get_endpoints,
    "CreateSession": session_services.create_session,
    "ActivateSession": session_services.activate_session,
    "CloseSession": session_services.close_session,
}
_IN_SESSION: dict[str, Handler] = {
    "Cancel": session_services.cancel,
    "Browse": view_services.browse,
    "BrowseNext": view_services.browse_next,
    "TranslateBrowsePathsToNodeIds": view_services.translate,
    "RegisterNodes": view_services.register_nodes,
    "UnregisterNodes": view_services.unregister_nodes,
    "Read": read_services.read,
    "HistoryRead": read_services.history_read,
    "Write": write_services.write,
    "Call": method_services.call,
    "CreateSubscription": subscription_services.create_subscription,
    "ModifySubscription": subscription_services.modify_subscription,
    "SetPublishingMode": subscription_services.set_publishing_mode,
    "TransferSubscriptions": subscription_services.transfer_subscriptions,
    "DeleteSubscriptions": subscription_services.delete_subscriptions,
    "Publish": subscription_services.publish,
    "Republish": subscription_services.republish,
    "CreateMonitoredItems": subscription_services.create_items,
    "ModifyMonitoredItems": subscription_services.modify_items,
    "SetMonitoringMode": subscription_services.set_monitoring_mode,
    "DeleteMonitoredItems": subscription_services.delete_items,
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
_SESSION_REQUESTS = (_encoding("CreateSessionRequest"), _encoding("ActivateSessionRequest"))
_SERVICE_FAULT = _encoding("ServiceFault")
_READ, _PUBLISH = _encoding("ReadRequest"), _encoding("PublishRequest")
_UNDECODABLE = "a request could not be decoded"
_LARGE_REQUEST_BYTES = 16_384
_LARGE_READ_BYTES = 65_536  # its items are only told apart
_DECODER = ThreadPoolExecutor(1, "decode")  # more threads would only take the interpreter's lock from the event loop


class Decoded(NamedTuple):
    """As much of a request as could be decoded."""

    kind: NodeKey = 0  # its encoding's id
    header: ua.RequestHeader | None = None
    parameters: Any = None


async def decode(body: bytes) -> Decoded:
    """A large request takes seconds to decode, and the server must not stand still for that long."""
    if len(body) <= (_LARGE_READ_BYTES if body.startswith(READ_REQUEST) else _LARGE_REQUEST_BYTES):
        return _decode(body)
    return await asyncio.get_running_loop().run_in_executor(_DECODER, _decode, body)


def _decode(data: bytes) -> Decoded:
    decoded, body = Decoded(), Buffer(data)
    with suppress(Exception):  # asyncua's decoder raises errors of many kinds
        decoded = Decoded(key_of(nodeid_from_binary(body)), struct_from_binary(ua.RequestHeader, body))
        if decoded.kind == _READ:
            return Decoded(decoded.kind, decoded.header, decode_read(bytes(body)))
        if service := _SERVICES.get(decoded.kind):
            return Decoded(decoded.kind, decoded.header, from_binary(service.parameters, body))
    return decoded


async def answer(shared: Shared, channel: Channel, request_id: int, decoded: Decoded) -> None:
    handle, code, fault = 0, Code.Good, None
    context = None
    kind, header, request = decoded
    channel.under_way += kind != _PUBLISH
    try:
        if header is None:
            raise Bad(Code.BadDecodingError, _UNDECODABLE)
        handle, context = header.RequestHandle, Context(shared, channel, header)
        service = _admitted(context, kind)
        if request is None:
            raise Bad(Code.BadDecodingError, _UNDECODABLE)
        fault = _injected_fault(context, service, request)
        encoding, response = service.response, await service.handler(context, request)
        if len(response) + RESPONSE_HEAD.size > channel.response_bytes:
            raise Bad(Code.BadResponseTooLarge, f"the client takes answers of up to {channel.response_bytes} bytes")
    except Bad as bad:
        encoding, response, code = _SERVICE_FAULT, b"", bad.code
        shared.totals.count_rejection(code, kind in _SESSION_REQUESTS)
        if bad.reason:
            shared.link.note_refusal(context.client if context else f"opcua {channel.peer}", bad.reason)
    except OSError:  # the connection has ended
        return
    except Exception:
        encoding, response, code = _SERVICE_FAULT, b"", Code.BadInternalError
        shared.link.log(f"an error in the OPC UA server: {traceback.format_exc()}")
    finally:
        channel.under_way -= kind != _PUBLISH
    if fault and fault.kind is FaultKind.DROP:
        return
    if fault:
        await asyncio.sleep(fault.delay / SECOND)
    channel.send(request_id, RESPONSE_HEAD.pack(1, 0, encoding, ticks(time.time()), handle, code) + response)


def _admitted(context: Context, kind: NodeKey) -> Service:
    if (service := _SERVICES.get(kind)) is None:
        name = ObjectIdNames.get(kind, "an unknown service") if isinstance(kind, int) else "an unknown service"
        raise Bad(Code.BadServiceUnsupported, f"{name.partition('Request_')[0]} is not supported")
    if service.needs_session:
        context.enter_session()
    return service


def _injected_fault(context: Context, service: Service, request: Any) -> ReplyFault | None:
    """A request with a late or dropped reply still takes effect; the others do not."""
    if not context.link.faults.active:
        return None
    is_read = service.handler is read_services.read and request.reads_the_project
    can_be_hit = is_read or service.handler in (write_services.write, method_services.call)
    if not (can_be_hit and (fault := context.link.faults.draw())):
        return None
    match fault.kind:
        case FaultKind.DISCONNECT:
            context.channel.close()
            raise Bad(Code.BadDeviceFailure)
        case FaultKind.EXCEPTION:
            raise Bad(Code.BadDeviceFailure)
        case FaultKind.LATE | FaultKind.DROP:
            return fault
        case _:
            assert_never(fault.kind)
