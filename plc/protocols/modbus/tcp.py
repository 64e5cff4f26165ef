"""Modbus TCP: who may connect, framing, and the order of one connection's requests."""

from __future__ import annotations

import asyncio
import ipaddress
import socket
import struct
from collections import deque
from contextlib import suppress
from typing import NamedTuple, cast

from plc.host.listener import open_listener
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import SECOND, format_duration, format_endpoint
from plc.protocols.modbus import rtu_frames
from plc.protocols.modbus.rush import Rush
from plc.protocols.modbus.service import Answer, LineEvent, NoReply, Service

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

MBAP = struct.Struct(">HHHB")  # transaction, protocol, length from the unit on, unit
LENGTHS = range(2, 255)
_LENGTH_END = 6
_MOST_BUFFERED = 16_384  # bytes each way, past which a client is not read from
_MOST_WAITING = 64  # requests of one connection
_REQUESTS_A_TURN = 64  # then other connections have theirs
_PARTIAL_FRAME_SECONDS = 5
_RTU_ADVICE = (
    "this port speaks Modbus TCP, so set the client or gateway to that, and not to RTU over TCP,"
    " or run with --modbus-framing rtu"
)


@dataclass(frozen=True)
class Admission:
    networks: tuple[Network, ...] = ()  # with none, everybody may connect
    connections: int = 128
    idle: int = 600 * SECOND

    def allows(self, host: str) -> bool:
        address = ipaddress.ip_address(host.partition("%")[0])
        address = getattr(address, "ipv4_mapped", None) or address
        return not self.networks or any(address in network for network in self.networks)


class TcpServer:
    def __init__(
        self, service: Service, admission: Admission, kind: type[Connection] | None = None, rush: Rush | None = None
    ) -> None:
        self.service, self.admission = service, admission
        self._kind = kind or Connection
        self.connections: set[Connection] = set()
        self.quick_reads, self.rush = service.short_cut(), rush

    async def listen(self, host: str, port: int) -> int:
        """Gives the real port."""
        loop, listener = asyncio.get_running_loop(), open_listener(host, port)
        self._server = await loop.create_server(lambda: self._kind(self), sock=listener, backlog=512)
        self._sweep()
        return int(listener.getsockname()[1])

    def objection(self, host: str) -> str:
        if not self.admission.allows(host):
            return "its address is not on the allow-list"
        if len(self.connections) >= self.admission.connections:
            return f"all {self.admission.connections} connections are in use"
        return ""

    def _sweep(self) -> None:
        loop, idle = asyncio.get_running_loop(), self.admission.idle
        for connection in list(self.connections):
            connection.close_if_idle(loop.time(), idle)
        loop.call_later(min(1, max(idle / SECOND / 4, 0.01)), self._sweep)


class _Begun(NamedTuple):
    transaction: int
    unit: int
    answer: Answer
    can_overlap: bool


class Connection(asyncio.Protocol):
    """Requests take effect and are answered in order. Writes may wait together; a read waits for those before it."""

    def __init__(self, server: TcpServer) -> None:
        self._server, self._service = server, server.service
        self.quick_reads, self._rush = server.quick_reads, server.rush
        self._received = bytearray()
        self._begun: deque[_Begun] = deque()
        self._is_clear = True  # nothing is received, waiting or held up
        self._is_blocked = False  # the client is not reading its replies
        self._is_ending = False  # no more requests will come
        self._is_reading = True
        self._has_spoken = False  # in this port's framing
        self._has_turn_booked = False
        self._was_active, self._active_at = True, 0.0
        self._partial_since: float | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        peer = transport.get_extra_info("peername")
        if not peer:  # it has gone already
            self._transport.abort()
            return
        self._client = f"modbus {format_endpoint(*peer[:2])}"
        if objection := self._server.objection(peer[0]):
            self._service.note_refusal(self._client, f"connection closed: {objection}")
            self._transport.abort()
            return
        self._server.connections.add(self)
        self._descriptor: int = transport.get_extra_info("socket").fileno() if self._rush else -1
        self._service.note_client(self, self._client)
        self._transport.set_write_buffer_limits(_MOST_BUFFERED)
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self._server.connections:
            self._server.connections.remove(self)
            if self._rush:
                self._rush.forget(self)
            self._service.note_client(self, None)

    def data_received(self, data: bytes) -> None:
        # Nearly all traffic is one read at a time, which needs no buffer and no queue.
        if self._is_clear and self.quick_reads and (reply := self.quick_reads.reply(data)):
            self._was_active = self._has_spoken = True
            self._transport.write(reply)
            if self._rush:
                self._rush.note_read(self)
            return
        if not self._is_ending:
            self._received += data
        self._advance()

    def lend_socket(self) -> int | None:
        transport = self._transport
        if not self._is_clear or transport.is_closing() or transport.get_write_buffer_size():
            self.take_back_socket()
            return None
        if self._is_reading:
            self._is_reading = False
            transport.pause_reading()
        return self._descriptor

    def take_back_socket(self, received: bytes = b"", unsent: bytes = b"") -> None:
        if unsent:
            self._transport.write(unsent)
        if received:
            self.data_received(received)
        if self._is_clear:  # otherwise whatever is under way has resumed reading, or will
            self._advance()

    def note_activity(self) -> None:
        self._was_active = True

    def eof_received(self) -> bool:
        """Stays open for the answers that are still to come."""
        self._is_ending, self._is_reading = True, False
        self._advance()
        return True

    def pause_writing(self) -> None:
        self._is_blocked, self._is_clear = True, False

    def resume_writing(self) -> None:
        self._is_blocked = False
        self._book_turn()

    def close_if_idle(self, now: float, idle: int) -> None:
        is_partial = bool(self._received) and not (self._is_blocked or self._begun or self._was_active)
        self._partial_since = (self._partial_since or now) if is_partial else None
        if self._was_active or self._begun:
            self._was_active, self._active_at = False, now
        elif now - self._active_at >= idle / SECOND:
            self._abort(f"it was idle for {format_duration(idle)}")
        elif self._partial_since and now - self._partial_since >= _PARTIAL_FRAME_SECONDS:
            self._give_up_frame()

    def _give_up_frame(self) -> None:
        self._abort(self._damage(f"the rest of a frame did not come in {_PARTIAL_FRAME_SECONDS}s"))

    def _damage(self, reason: str) -> str:
        """Counts the frame that is at the start of the buffer as damaged, and gives the reason for the log."""
        self._service.count(LineEvent.DAMAGED_MESSAGE)
        may_be_rtu = not self._has_spoken and rtu_frames.may_begin_request(bytes(self._received[:2]))
        return f"{reason}; it may be a Modbus RTU frame, but {_RTU_ADVICE}" if may_be_rtu else reason

    def _rtu_request(self) -> bytes | None:
        """By chance, a TCP frame can begin with a right CRC too. A whole one for our unit is taken as what it says."""
        received = self._received
        if len(received) > MBAP.size:
            _, protocol, length, unit = MBAP.unpack_from(received)
            is_whole = length in LENGTHS and len(received) >= _LENGTH_END + length
            if is_whole and not protocol and (unit in (0, 255) or self._service.serves(unit)):
                return None
        return rtu_frames.first_request(bytes(received))

    def _stop_reading(self, reason: str) -> None:
        """Nothing tells where the next frame starts."""
        self._service.note_refusal(self._client, f"connection closed: {reason}")
        self._is_ending = True
        self._received.clear()

    def _abort(self, reason: str) -> None:
        self._service.note_refusal(self._client, f"connection closed: {reason}")
        self._transport.abort()

    def _book_turn(self) -> None:
        if not self._has_turn_booked:
            self._has_turn_booked = True
            asyncio.get_running_loop().call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._has_turn_booked = False
        self._advance()

    def _advance(self) -> None:
        for _ in range(_REQUESTS_A_TURN):
            self._send_answers()
            if self._transport.is_closing():
                return
            if self._is_blocked or not self._begin_next():
                break
        else:
            self._book_turn()
        is_busy = bool(self._begun or self._is_blocked or self._has_turn_booked)
        self._is_clear = not (is_busy or self._received or self._is_ending)
        if self._is_ending and not is_busy:
            self._transport.close()
        elif not self._is_ending and self._is_reading != (len(self._received) < _MOST_BUFFERED):
            self._is_reading = not self._is_reading
            (self._transport.resume_reading if self._is_reading else self._transport.pause_reading)()

    def _begin_next(self) -> bool:
        """Takes one frame, if a whole one has come and may begin."""
        received = self._received
        if not self._has_spoken and (frame := self._rtu_request()):
            self._service.count(LineEvent.DAMAGED_MESSAGE)
            self._stop_reading(f"it sent a Modbus RTU frame (unit {frame[0]}, function {frame[1]}), but {_RTU_ADVICE}")
            return False
        if len(received) < _LENGTH_END:
            return False
        length = int.from_bytes(received[4:_LENGTH_END])
        if length not in LENGTHS:
            self._stop_reading(self._damage(f"not Modbus TCP (a length of {length})"))
            return False
        if len(received) < _LENGTH_END + length:
            return False
        transaction, protocol, _, unit = MBAP.unpack_from(received)
        pdu = bytes(received[MBAP.size : _LENGTH_END + length])
        if self._begun and not self._can_join(pdu):
            return False
        if protocol:
            reason = self._damage(f"a frame was skipped: its protocol id is {protocol}, not 0")
            self._service.note_refusal(self._client, reason)
        else:
            self._was_active = self._has_spoken = True
            self._enqueue(transaction, unit, pdu, self._service.answer(unit, pdu, self._client))
        del received[: _LENGTH_END + length]
        return True

    def _can_join(self, pdu: bytes) -> bool:
        return self._begun[-1].can_overlap and len(self._begun) < _MOST_WAITING and self._service.can_overlap(pdu)

    def _enqueue(self, transaction: int, unit: int, pdu: bytes, answer: Answer) -> None:
        can_overlap = answer is not NoReply.HANG_UP and self._service.can_overlap(pdu)
        self._begun.append(_Begun(transaction, unit, answer, can_overlap))
        if isinstance(answer, asyncio.Future):
            answer.add_done_callback(lambda _: self._advance())

    def _send_answers(self) -> None:
        while self._begun and not self._transport.is_closing():
            transaction, unit, reply, _ = self._begun[0]
            if isinstance(reply, asyncio.Future):
                if not reply.done():
                    return
                reply = reply.result()
            self._begun.popleft()
            self._was_active = True
            if isinstance(reply, bytes):
                self._send(transaction, unit, reply)
            elif reply is NoReply.HANG_UP:
                self._transport.close()

    def _send(self, transaction: int, unit: int, pdu: bytes) -> None:
        self._transport.write(MBAP.pack(transaction, 0, len(pdu) + 1, unit) + pdu)
