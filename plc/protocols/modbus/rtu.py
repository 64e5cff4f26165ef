"""The Modbus RTU server: one unit among others on a serial line."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from plc.host.options import SerialLine
from plc.model.diagnostics import PlcError
from plc.protocols.modbus.serial_bus import SerialBus
from plc.protocols.modbus.service import BROADCAST, LineEvent, Service

_MOST_WAITING = 64
_REOPEN_SECONDS = 0.5


class RtuServer:
    def __init__(self, service: Service, line: SerialLine) -> None:
        self._service, self._line = service, line
        self._client = f"modbus {line.port}"
        self._frames_heard = 0
        self._requests: asyncio.Queue[tuple[int, int, bytes]] = asyncio.Queue(_MOST_WAITING)

    def start(self) -> None:
        try:
            self._open()
        except OSError as error:
            raise PlcError(str(error)) from None
        self._task = asyncio.create_task(self._serve())

    def _open(self) -> None:
        self._bus = SerialBus(self._line, True, self._hear, self._lose, self._hear_damage, self._service.log)
        self._service.note_client(self, self._client)

    def _lose(self, reason: str) -> None:
        self._service.note_client(self, None)
        self._service.log(f"lost the serial port {self._line.port}: {reason}")
        self._reopen_later()

    def _reopen_later(self) -> None:
        asyncio.get_running_loop().call_later(_REOPEN_SECONDS, self._reopen)

    def _reopen(self) -> None:
        try:
            self._open()
        except OSError:
            self._reopen_later()
        else:
            self._service.log(f"the serial port {self._line.port} is back")

    def _hear_damage(self) -> None:
        self._service.count(LineEvent.DAMAGED_MESSAGE)

    def _hear(self, unit: int, pdu: bytes) -> None:
        self._frames_heard += 1
        if not self._service.takes_rtu(unit, pdu):
            self._service.count(LineEvent.OTHER_MESSAGE)
        elif self._requests.full():
            self._service.count(LineEvent.OVERRUN)
            self._service.note_refusal(self._client, f"a request was skipped: {_MOST_WAITING} are waiting")
        else:
            self._requests.put_nowait((self._frames_heard, unit, pdu))

    async def _serve(self) -> None:
        while True:
            number, unit, pdu = await self._requests.get()
            answer = self._service.answer(unit, pdu, self._client)
            reply = await answer if isinstance(answer, asyncio.Future) else answer
            if not isinstance(reply, bytes):
                continue
            # Once the master has moved on, a reply would collide with another frame, or pass for its answer.
            if unit != BROADCAST and number == self._frames_heard:
                with suppress(OSError):  # the reader reports a lost port
                    await self._bus.send(unit, reply)
            else:
                self._service.count(LineEvent.NO_REPLY)
