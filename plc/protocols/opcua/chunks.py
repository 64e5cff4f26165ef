"""The chunks of a secure channel (OPC UA Part 6, 6.7.2): puts requests together, and cuts responses up.

asyncua gives the cryptography, and frames the messages that open a channel. For all others its classes would take
longer than the rest of a short request. Such a chunk is laid out like this:

    MSG, F or C or A, size, channel's id, token's id | sequence number, request's id, body, padding, signature

The signature covers all that comes before it, and everything behind the bar is encrypted.
"""

from __future__ import annotations

import struct
from typing import Any

from asyncua import ua
from asyncua.common.connection import MessageChunk
from asyncua.common.utils import Buffer
from asyncua.ua.ua_binary import header_from_binary

from plc.protocols.opcua import limits
from plc.protocols.opcua.tokens import Tokens
from plc.protocols.opcua.wire import Bad, Code

MOST_CHUNKS = limits.REQUEST_BYTES // 1000  # of one request
FINAL, _CONTINUED, _ABORTED = b"F", b"C", b"A"
_HEAD = struct.Struct("<3scIII")
_SEQUENCE = struct.Struct("<II")
_LAST_NUMBER = 2**32 - 1
_WRAP_WINDOW = 1024  # a client's sequence numbers may start again this near the end, and this near the start


class Chunks:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self.request_bytes = limits.REQUEST_BYTES_WITHOUT_SESSION
        self.chunk_bytes = limits.CHUNK_BYTES  # of those that it sends
        self._body_bytes = 0  # that fit in one of those
        self._sent = 0  # the last sequence number
        self._received: int | None = None
        self._parts: list[bytes] = []  # of a request that is not whole yet
        self._parts_id = self._parts_bytes = 0

    def receive(self, chunk: bytes) -> tuple[int, bytes] | None:
        """A request's id and body, once its last chunk has come."""
        _, part, _, channel_id, token_id = _HEAD.unpack_from(chunk)
        token = self._tokens.choose_for_receiving(token_id)
        plain, keys = chunk[_HEAD.size :], token.keys
        if signature_bytes := keys.vsignature_size():
            plain = keys.decrypt(plain)
            plain, signature = plain[:-signature_bytes], plain[-signature_bytes:]
            keys.verify(chunk[: _HEAD.size] + plain, signature)
            plain = keys.remove_padding(plain)
        if channel_id != token.issued.ChannelId:
            raise Bad(Code.BadSecurityChecksFailed, "a message has the id of another channel")
        number, request_id = _SEQUENCE.unpack_from(plain)
        self._count_received(number)
        body = plain[_SEQUENCE.size :]
        if part == FINAL and not self._parts and len(body) <= self.request_bytes:
            return request_id, body
        return self._collect(part, request_id, body)

    def receive_opener(self, policy: Any, chunk: bytes) -> tuple[int, bytes]:
        data = Buffer(chunk)
        opener = MessageChunk.from_header_and_body(policy, header_from_binary(data), data)
        self._count_received(opener.SequenceHeader.SequenceNumber)
        if self._parts:
            raise Bad(Code.BadSecurityChecksFailed, "a renewal came between the chunks of a request")
        return opener.SequenceHeader.RequestId, opener.Body

    def of_response(self, request_id: int, body: bytes) -> bytes:
        token = self._tokens.choose_for_sending()
        issued, keys, chunks = token.issued, token.keys, list[bytes]()
        room = self._body_bytes = self._body_bytes or MessageChunk.max_body_size(keys, self.chunk_bytes)
        signature_bytes = keys.signature_size()
        for start in range(0, len(body), room):
            plain = _SEQUENCE.pack(self._next_number(), request_id) + body[start : start + room]
            if signature_bytes:
                plain += keys.padding(len(plain))
            part, size = _CONTINUED if start + room < len(body) else FINAL, _HEAD.size + len(plain) + signature_bytes
            head = _HEAD.pack(b"MSG", part, size, issued.ChannelId, issued.TokenId)
            chunks += head, keys.encrypt(plain + keys.signature(head + plain)) if signature_bytes else plain
        return b"".join(chunks)

    def of_opener(self, policy: Any, request_id: int, body: bytes) -> bytes:
        kind: Any = ua.MessageType.SecureOpen
        channel_id = self._tokens.choose_for_sending().issued.ChannelId
        [opener] = MessageChunk.message_to_chunks(policy, body, self.chunk_bytes, kind, channel_id, request_id)
        opener.SequenceHeader.SequenceNumber = ua.UInt32(self._next_number())
        return opener.to_binary()

    def _next_number(self) -> int:
        self._sent = self._sent % _LAST_NUMBER + 1
        return self._sent

    def _count_received(self, number: int) -> None:
        last, self._received = self._received, number
        if last is None or number == last + 1 or (number < _WRAP_WINDOW and last > _LAST_NUMBER - _WRAP_WINDOW):
            return
        raise Bad(Code.BadSecurityChecksFailed, f"a message has the sequence number {number}, after {last}")

    def _collect(self, part: bytes, request_id: int, body: bytes) -> tuple[int, bytes] | None:
        parts = self._parts
        if part not in (FINAL, _CONTINUED, _ABORTED) or (parts and request_id != self._parts_id):
            raise Bad(Code.BadSecurityChecksFailed, "a chunk is of no known kind, or lies within another request")
        parts.append(body)
        self._parts_id, self._parts_bytes = request_id, self._parts_bytes + len(body)
        if self._parts_bytes > self.request_bytes or len(parts) > MOST_CHUNKS:
            raise Bad(Code.BadRequestTooLarge, "a request is too large")
        if part == _CONTINUED:
            return None
        self._parts, self._parts_bytes = [], 0
        return (request_id, b"".join(parts)) if part == FINAL else None
