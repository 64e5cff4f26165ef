"""A controller as one of its ports shows it: the TCP port or the serial line, each with its own diagnostics."""

from __future__ import annotations

import asyncio
from abc import abstractmethod
from collections.abc import Awaitable

from plc.host.link import Link
from plc.protocols.modbus.controller import ControllerService
from plc.protocols.modbus.diagnostics import Diagnostics
from plc.protocols.modbus.quick_reads import QuickReads, Route
from plc.protocols.modbus.service import Answer, LineEvent, NoReply, Reply, Service


class LinkedService(Service):
    """It passes its notes on to the controller."""

    _link: Link

    @abstractmethod
    def route(self, unit: int, function: int) -> Route | None:
        """For a read of a TCP client. It holds until the link's next frame."""

    def short_cut(self) -> QuickReads:
        return QuickReads(self._link, self.route)

    def log(self, text: str) -> None:
        self._link.log(text)

    def note_refusal(self, client: str, reason: str) -> None:
        self._link.note_refusal(client, reason)

    def note_client(self, owner: object, description: str | None) -> None:
        self._link.note_client(owner, description)


class Port(LinkedService):
    def __init__(self, link: Link, controller: ControllerService, serial_port: str | None = None) -> None:
        self._link, self._controller = link, controller
        self._diagnostics = Diagnostics(serial_port, link.log)

    def serves(self, unit: int) -> bool:
        return unit == self._link.interface.modbus.unit

    def route(self, unit: int, function: int) -> Route | None:
        windows = self._controller.windows.get(function)
        return Route(windows, self._diagnostics.quick) if windows and unit in self._controller.units else None

    def answer(self, unit: int, pdu: bytes, client: str) -> Answer:
        diagnostics = self._diagnostics
        if unit in self._controller.units:
            diagnostics.own_messages += 1
        else:
            self.count(LineEvent.OTHER_MESSAGE)
        if diagnostics.listens_only:
            diagnostics.overhear(pdu)
            return NoReply.SILENCE
        answer = self._controller.answer(unit, pdu, client, diagnostics)
        if isinstance(answer, asyncio.Future):
            return asyncio.ensure_future(self._counted(pdu, answer))
        diagnostics.count_outcome(pdu, answer)
        return answer

    async def _counted(self, pdu: bytes, answer: Awaitable[Reply]) -> Reply:
        self._diagnostics.count_outcome(pdu, reply := await answer)
        return reply

    def can_overlap(self, pdu: bytes) -> bool:
        return self._controller.can_overlap(pdu)

    def count(self, event: LineEvent) -> None:
        self._diagnostics.events[event] += 1
