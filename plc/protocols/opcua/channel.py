"""One client's TCP connection and its secure channel: whole requests in, whole responses out."""

from __future__ import annotations

import asyncio
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from asyncua import ua
from asyncua.common.connection import SecureConnection, TransportLimits
from asyncua.common.utils import Buffer
from asyncua.crypto.security_policies import SecurityPolicyNone
from asyncua.crypto.uacrypto import x509_from_der
from asyncua.ua.ua_binary import struct_from_binary, struct_to_binary, uatcp_to_binary

from plc.core.queue import MAX_WAITING_TURNS
from plc.model.values import format_endpoint
from plc.protocols.opcua import limits
from plc.protocols.opcua.chunks import FINAL, MOST_CHUNKS, Chunks
from plc.protocols.opcua.security import Mode, Security
from plc.protocols.opcua.tokens import Tokens
from plc.protocols.opcua.wire import Bad, Code

_HEAD = struct.Struct("<3scI")
_OPENER_HEAD_BYTES = 12
_SMALLEST_CHUNK = 1024
_CHUNK_OVERHEAD = 100  # headers, padding and the signature
_UNREAD_BYTES = 2 * limits.CHUNK_BYTES  # with more, the socket is left alone
_SLICE_SECONDS = 0.002  # of work on one connection's chunks, before the others get their turn
_Message: Any = ua.MessageType
_HELLO, _OPEN, _MESSAGE, _CLOSE = b"HEL", b"OPN", b"MSG", b"CLO"


class Channel(asyncio.Protocol):
    """Chunks are taken only while the server waits in `next_request`.

    Each request is first offered to `answer_at_once`, in the event loop's own call for the socket's data. If that
    answers it, the server goes on waiting, and the request has cost no task and no further turn of the loop."""

    def __init__(
        self,
        security: Security,
        on_connection: Callable[[Channel], None],
        answer_at_once: Callable[[Channel, int, bytes], bool],
    ) -> None:
        self._security, self._on_connection, self._answer_at_once = security, on_connection, answer_at_once
        self.idle_since = time.monotonic()  # since when it has had no session
        self.failed_sign_ins = 0
        self.response_bytes = limits.RESPONSE_BYTES
        self.turn = asyncio.Lock()  # keeps the requests that touch the controller in order
        self.writes: dict[asyncio.Future[Any], int] = {}  # that wait, with the number of scans that each needs
        self.under_way = 0  # requests that have no answer yet, other than Publish
        no_security: Any = SecurityPolicyNone
        self._secure = SecureConnection(no_security(), TransportLimits())
        self._secure.set_policy_factories(security.factories)
        self.tokens = Tokens(self._secure)
        self._chunks = Chunks(self.tokens)
        self._expected: tuple[bytes, ...] = (_HELLO,)
        self._received, self._taken = b"", 0  # and how many of those bytes have been taken as chunks
        self._request: asyncio.Future[tuple[int, bytes] | None] | None = None  # that the server waits for
        self._has_room = asyncio.Event()  # the client reads what it is sent
        self._has_room.set()
        self._is_paused = self._is_resting = self._has_ended = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.peer, self.address = (_address(transport, end) for end in ("peername", "sockname"))
        with suppress(OSError):  # the client may have gone already
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._on_connection(self)

    def data_received(self, data: bytes) -> None:
        self._received, self._taken = self._received[self._taken :] + data, 0
        self._take_chunks()
        if len(self._received) - self._taken > _UNREAD_BYTES:
            self._is_paused = True
            self._transport.pause_reading()

    def eof_received(self) -> bool:
        self._has_ended = True
        self._take_chunks()
        return True  # the requests that came before it are still taken

    def connection_lost(self, error: Exception | None) -> None:
        self._received, self._taken, self._has_ended = b"", 0, True
        self._has_room.set()
        self._take_chunks()

    def pause_writing(self) -> None:
        self._has_room.clear()

    def resume_writing(self) -> None:
        self._has_room.set()
        asyncio.get_running_loop().call_soon(self._take_chunks)  # not from within the transport's own writing

    @property
    def policy(self) -> Any:
        return self._secure.security_policy

    def allow_large_requests(self) -> None:
        self._chunks.request_bytes = limits.REQUEST_BYTES

    def next_request(self) -> asyncio.Future[tuple[int, bytes] | None]:
        """A request's id and body, or None when the client closes the channel."""
        request = self._request = asyncio.get_running_loop().create_future()
        self._take_chunks()
        return request

    async def earlier_writes(self) -> None:
        """Waits until the earlier writes have had their scans, and the client has read the answers so far."""
        if self.writes:
            await asyncio.wait(self.writes)
        await self._has_room.wait()
        if self._transport.is_closing():
            raise ConnectionResetError

    async def room_for(self, operations: int) -> None:
        """Waits where the scan might call the connection busy, since each operation may need a scan of its own."""
        while self.writes and sum(self.writes.values()) + operations > MAX_WAITING_TURNS:
            await asyncio.wait(self.writes, return_when=asyncio.FIRST_COMPLETED)

    def is_congested(self) -> bool:
        return self._transport.get_write_buffer_size() > limits.NOTIFICATION_BYTES

    def send(self, request_id: int, body: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(self._chunks.of_response(request_id, body))

    def close(self, why: Bad | None = None) -> None:
        transport = self._transport
        if why and not transport.is_closing():
            fields: Any = (ua.StatusCode(ua.UInt32(why.code)), None)  # the reason may name the server's files
            transport.write(uatcp_to_binary(_Message.Error, ua.ErrorMessage(*fields)))
        if transport.get_write_buffer_size():
            transport.abort()
        transport.close()

    def _take_chunks(self) -> None:
        request, rest_at = self._request, time.monotonic() + _SLICE_SECONDS
        if request is None or request.done() or self._is_resting:
            return None
        try:
            while self._has_room.is_set():  # a client that does not read is not read from
                if self._transport.is_closing() or (chunk := self._next_chunk()) is None:
                    return self._wait_for_more(request)
                kind, data = chunk
                if kind == _MESSAGE:
                    whole = self._chunks.receive(data)
                    if whole and not self._answer_at_once(self, *whole):
                        return request.set_result(whole)
                elif kind == _CLOSE:
                    self._chunks.receive(data)
                    return request.set_result(None)
                else:
                    (self._open if kind == _OPEN else self._greet)(data)
                if not self._received:
                    return self._wait_for_more(request)
                if time.monotonic() > rest_at:
                    self._is_resting = True
                    asyncio.get_running_loop().call_soon(self._end_rest)
                    return None
        except Exception as error:
            request.set_exception(error)

    def _end_rest(self) -> None:
        self._is_resting = False
        self._take_chunks()

    def _wait_for_more(self, request: asyncio.Future[tuple[int, bytes] | None]) -> None:
        if self._has_ended:
            request.set_result(None)
        elif self._is_paused and not self._transport.is_closing():
            self._is_paused = False
            self._transport.resume_reading()

    def _next_chunk(self) -> tuple[bytes, bytes] | None:
        """Its kind and all its bytes, if they have come."""
        received, start = self._received, self._taken
        if len(received) < start + _HEAD.size:
            return None
        kind, part, size = _HEAD.unpack_from(received, start)
        if kind not in self._expected or (kind != _MESSAGE and part != FINAL) or size < 2 * _HEAD.size:
            head = received[start : start + _HEAD.size]
            raise Bad(Code.BadTcpMessageTypeInvalid, f"it sent {head!r}, which is not the OPC UA message due")
        if size > limits.CHUNK_BYTES:
            raise Bad(Code.BadTcpMessageTooLarge, f"it sent a chunk of {size} bytes; the most is {limits.CHUNK_BYTES}")
        if (end := start + size) > len(received):
            return None
        self._received, self._taken = (received, end) if end < len(received) else (b"", 0)
        return kind, received[start:end]

    def _greet(self, chunk: bytes) -> None:
        hello = struct_from_binary(ua.Hello, Buffer(chunk, _HEAD.size))
        if min(hello.ReceiveBufferSize, hello.SendBufferSize) < _SMALLEST_CHUNK:
            raise Bad(Code.BadInvalidArgument, "the client's buffers are too small")
        sending = self._chunks.chunk_bytes = min(hello.ReceiveBufferSize, limits.CHUNK_BYTES)
        in_chunks = hello.MaxChunkCount * (sending - _CHUNK_OVERHEAD)
        self.response_bytes = min(size for size in (limits.RESPONSE_BYTES, hello.MaxMessageSize, in_chunks) if size)
        answer: Any = (0, min(hello.SendBufferSize, limits.CHUNK_BYTES), sending, limits.REQUEST_BYTES, MOST_CHUNKS)
        self._transport.write(uatcp_to_binary(_Message.Acknowledge, ua.Acknowledge(*answer)))
        self._expected = (_OPEN,)

    def _check_opener(self, header: ua.AsymmetricAlgorithmHeader) -> None:
        """A channel with no security is always opened, because discovery needs one."""
        uri = header.SecurityPolicyURI
        if self._secure.is_open() and uri != self.policy.URI:
            raise Bad(Code.BadSecurityPolicyRejected, "a renewal may not change the security policy")
        if uri == SecurityPolicyNone.URI:
            return
        if self._secure.is_open() and not (header.SenderCertificate or b"").startswith(self.policy.peer_certificate):
            raise Bad(Code.BadSecurityChecksFailed, "a renewal may not change the certificate")
        if self._security.pki is None or not any(factory.matches(uri) for factory in self._security.factories):
            raise Bad(Code.BadSecurityPolicyRejected, f"the policy {uri} is not offered; see --opcua-security")
        parse: Any = x509_from_der
        self._security.pki.check(parse(self.policy.peer_certificate or header.SenderCertificate))

    def _open(self, chunk: bytes) -> None:
        header = struct_from_binary(ua.AsymmetricAlgorithmHeader, Buffer(chunk, _OPENER_HEAD_BYTES))
        self._check_opener(header)
        if not (is_renewal := self._secure.is_open()):
            self._secure.select_policy(header.SecurityPolicyURI, header.SenderCertificate)
        request_id, body = self._chunks.receive_opener(self.policy, chunk)
        request = struct_from_binary(ua.OpenSecureChannelRequest, Buffer(body))
        wanted = request.Parameters
        if is_renewal != (wanted.RequestType == ua.SecurityTokenRequestType.Renew):
            raise Bad(Code.BadRequestTypeInvalid, "a channel is opened once, and then renewed")
        if is_renewal and wanted.SecurityMode != self.policy.Mode:
            raise Bad(Code.BadSecurityModeRejected, "a renewal may not change the security mode")
        if not is_renewal:
            uri, mode = header.SecurityPolicyURI, wanted.SecurityMode
            is_plain = (uri, mode) == (SecurityPolicyNone.URI, Mode.None_)
            if not is_plain and not any(factory.matches(uri, mode) for factory in self._security.factories):
                raise Bad(Code.BadSecurityModeRejected, f"the mode {mode.name} is not offered; see --opcua-security")
            self._secure.select_policy(uri, header.SenderCertificate, mode)
        if len(wanted.ClientNonce or b"") < self.policy.secure_channel_nonce_length:
            raise Bad(Code.BadNonceInvalid, "the channel's nonce is too short")
        response = ua.OpenSecureChannelResponse(Parameters=self.tokens.issue(wanted))
        response.ResponseHeader.RequestHandle = request.RequestHeader.RequestHandle
        self._transport.write(self._chunks.of_opener(self.policy, request_id, struct_to_binary(response)))
        self._expected = (_MESSAGE, _OPEN, _CLOSE)


def _address(transport: asyncio.BaseTransport, end: str) -> str:
    host, port, *_ = transport.get_extra_info(end) or ("unknown", 0)
    return format_endpoint(host.removeprefix("::ffff:"), port)
