"""A serial port, and the units on it."""

from __future__ import annotations

import asyncio
import time

from plc.core.registers.pdus import EXCEPTION_FLAG
from plc.host.options import SerialLine
from plc.model.values import SECOND
from plc.protocols.field.line import Line
from plc.protocols.field.question import Question, Reply
from plc.protocols.modbus.rtu_frames import build_frame
from plc.protocols.modbus.serial_bus import SerialBus

_FRAMING_BYTES = 2 * (3 + 4)  # the unit, the CRC and the silence, both ways


class RtuLine(Line):
    def __init__(self) -> None:
        super().__init__()
        self._settings: SerialLine | None = None
        self._bus: SerialBus | None = None
        self._awaited: tuple[int, int, asyncio.Future[bytes]] | None = None  # a unit, a function and their reply

    async def _exchange(self, question: Question) -> Reply:
        device, pdu, reply_size = question.device, question.pdu, question.reply_size
        settings = SerialLine(device.rtu or "", device.baud, device.parity, device.stop_bits)
        if settings != self._settings:  # around an online change
            self._disconnect()
            self._settings = settings
        if not (bus := self._bus):
            bus = self._bus = SerialBus(settings, False, self._hear, self._lose)
            await self._after_opening()
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._awaited = device.unit, pdu[0], reply
        # On a slow line the bytes alone may take longer than the timeout.
        on_the_wire = (len(pdu) + reply_size + _FRAMING_BYTES) * bus.character_time
        try:
            async with asyncio.timeout(device.timeout / SECOND + on_the_wire):
                sent_at = time.monotonic()
                self._echoes.note_sending(question)
                await bus.send(device.unit, pdu)
                return Reply(await reply, time.monotonic() - sent_at)
        except TimeoutError:
            raise question.no_reply() from None
        finally:
            self._awaited = None
            reply.cancel()

    def _hear(self, unit: int, pdu: bytes) -> None:
        if self._echoes.remove_from(bytearray(build_frame(unit, pdu))):
            return
        if self._awaited and self._awaited[:2] == (unit, pdu[0] & ~EXCEPTION_FLAG) and not self._awaited[2].done():
            self._awaited[2].set_result(pdu)

    def _lose(self, reason: str) -> None:
        """The request under way runs into its timeout, and the next one opens the port again."""
        self._bus = None
        self._echoes.forget()

    def _disconnect(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None
