"""A TCP connection to one device, or to a gateway and the units behind it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from plc.model.program import Device
from plc.model.values import SECOND, parse_endpoint
from plc.protocols.field import replies
from plc.protocols.field.line import Line
from plc.protocols.field.question import LinkLost, Question, Reply, Unconfirmed
from plc.protocols.modbus.rtu_frames import build_frame
from plc.protocols.modbus.tcp import MBAP

_MOST_BUFFERED = 4096
_SPARE_TIMEOUTS = 2


class _Connection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self) -> None:
        self.received = bytearray()
        self.is_open = True
        self.replies = 0
        self.unanswered: list[int] = []  # the unit of each request that has timed out since the last reply
        self._news = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.received += data
        del self.received[:-_MOST_BUFFERED]
        self._news.set()

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        self._news.set()

    def eof_received(self) -> None:
        self.connection_lost(None)

    async def more(self) -> None:
        if not self.is_open:
            raise EOFError
        self._news.clear()
        await self._news.wait()


class TcpLine(Line):
    def __init__(self, endpoint: str) -> None:
        super().__init__()
        self._endpoint = parse_endpoint(endpoint)
        self._connection: _Connection | None = None
        self._transaction = 0
        self._has_strays = False  # whether there may be bytes between the frames
        self._answers_once = False  # whether the device closed its last connection after one reply
        self._owing: set[int] = set()  # units whose late reply would look like the next one

    def serve(self, devices: Sequence[Device]) -> None:
        super().serve(devices)
        self._has_strays = any(device.lenient or device.rtu_framing for device in devices)

    async def _exchange(self, question: Question) -> Reply:
        if self._connection and not self._connection.is_open:
            self._answers_once = self._connection.replies == 1
            self._disconnect()
        if self._answers_once and not question.is_repeatable:
            self._disconnect()  # the device's closing may still be on its way
        time_left = question.device.timeout / SECOND
        if connection := self._connection:
            began = time.monotonic()
            try:
                return await self._ask(connection, question, time_left)
            except EOFError:  # devices close idle connections, which is no lost link
                self._answers_once = connection.replies == 1
                if not question.is_repeatable:
                    raise Unconfirmed("it closed the connection") from None
            time_left -= time.monotonic() - began
            await asyncio.sleep(question.device.request_gap / SECOND)
        self._refuse_long_wait(question.device)
        began = time.monotonic()
        async with asyncio.timeout(time_left):
            _, connection = await asyncio.get_running_loop().create_connection(_Connection, *self._endpoint)
        self._connection, time_left = connection, time_left - (time.monotonic() - began)
        await self._after_opening()
        return await self._ask(connection, question, time_left)

    async def _ask(self, connection: _Connection, question: Question, seconds: float) -> Reply:
        device, sent_at = question.device, time.monotonic()
        try:
            self._send(connection, question)
            reply, heard_another = None, False
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while True:
                        if pdu := self._take_reply(connection.received, question):
                            reply = Reply(pdu, time.monotonic() - sent_at)
                            # Replies come in order, so of those from a unit that owes one, the last is ours.
                            if device.unit not in self._owing:
                                break
                        elif reply and not connection.is_open:
                            break
                        else:
                            await connection.more()
                            heard_another = True
        except (EOFError, LinkLost):
            self._disconnect()
            raise
        if reply is None:
            if not question.is_probe:
                self._note_silence(connection, device)
            has_misfits = bool(connection.received) if device.rtu_framing else heard_another
            raise question.no_reply(self._advice(device) if has_misfits else "")
        self._owing.discard(device.unit)
        self._answers_once &= not connection.replies
        connection.replies += 1
        connection.unanswered.clear()
        return reply

    def _send(self, connection: _Connection, question: Question) -> None:
        device, pdu = question.device, question.pdu
        if not connection.is_open:
            raise EOFError
        if self._has_strays:
            connection.received.clear()
        self._transaction = (self._transaction + 1) % 65_536
        if device.rtu_framing:
            self._echoes.note_sending(question)
            connection.transport.write(build_frame(device.unit, pdu))
        else:
            connection.transport.write(MBAP.pack(self._transaction, 0, len(pdu) + 1, device.unit) + pdu)

    def _take_reply(self, received: bytearray, question: Question) -> bytes | None:
        device = question.device
        if device.rtu_framing:
            self._echoes.remove_from(received)
            return replies.take_rtu(received, question)
        if device.lenient:
            return replies.take_among_strays(received, question, None, None if self._is_own(device) else device.unit)
        if self._has_strays:
            return replies.take_among_strays(received, question, self._transaction, None)
        return replies.take_framed(received, self._transaction)

    def _is_own(self, device: Device) -> bool:
        return self._units == {device.unit}

    def _note_silence(self, connection: _Connection, device: Device) -> None:
        """One silent unit does not cost the others their connection. If none answers, the connection may be dead."""
        if device.rtu_framing or device.lenient:
            self._owing.add(device.unit)  # a converter passes a late reply on even to a new connection
        connection.unanswered.append(device.unit)
        if self._units <= set(connection.unanswered) or len(connection.unanswered) > len(self._units) + _SPARE_TIMEOUTS:
            self._disconnect()

    def _advice(self, device: Device) -> str:
        if not self._is_own(device):
            return ""  # what came may have been another unit's late reply
        keys = "'framing'" if device.lenient else "'framing' and 'lenient'"
        return f", but only bytes that do not fit the request (see the keys {keys})"

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.transport.abort()
        self._connection = None
