"""Answers Modbus requests for a running controller."""

from __future__ import annotations

import asyncio
import struct
from collections.abc import Awaitable
from typing import assert_never

from pymodbus.constants import ExcCodes

from plc.core.faults import FaultKind, ReplyFault
from plc.core.registers import codec, identity, pdus
from plc.core.registers.layout import Layout
from plc.core.registers.pdus import Extent, Query, Rejected
from plc.core.registers.reads import TableReader
from plc.core.registers.spare import SpareAddresses
from plc.core.registers.windows import TableWindows
from plc.core.registers.writes import request_for
from plc.core.requests import Mode, Reason, Refused
from plc.host.link import Link
from plc.host.messages import Frame, Step
from plc.model.datatypes import UINT
from plc.model.program import Table
from plc.model.values import SECOND
from plc.protocols.modbus.diagnostics import Diagnostics
from plc.protocols.modbus.service import Answer, NoReply, Reply

_EXCEPTION_CODES = {
    Reason.UNKNOWN: ExcCodes.ILLEGAL_ADDRESS,
    Reason.READ_ONLY: ExcCodes.ILLEGAL_ADDRESS,
    Reason.RANGE: ExcCodes.ILLEGAL_VALUE,
    Reason.BUSY: ExcCodes.DEVICE_BUSY,
    Reason.STATE: ExcCodes.DEVICE_FAILURE,
}
_READ = struct.Struct(">xHH")  # the first address and the quantity


class ControllerService:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._spare = SpareAddresses()
        self._take_program()
        self._take_frame(link.frame())
        link.on_program, link.on_frame = self._take_program, self._take_frame

    def _take_program(self) -> None:
        interface = self._link.interface
        self._layout = Layout(interface, self._link.options.field)
        self._readers = {table: TableReader(self._layout, table, self._link.system) for table in Table}
        self.windows = {
            function: TableWindows(function, self._layout, self._readers[table], self._spare)
            for function, table in pdus.READS.items()
        }
        self.units = (interface.modbus.unit, 0, 255)
        system = interface.modbus.system
        self._step_register = None if system is None else Extent(Table.HOLDING, system, 1)

    def _take_frame(self, frame: Frame) -> None:
        for windows in self.windows.values():
            windows.show(frame)

    def can_overlap(self, pdu: bytes) -> bool:
        table = pdus.WRITES.get(pdu[0])
        return table is not None and (table, int.from_bytes(pdu[1:3]), 1) != self._step_register

    def answer(self, unit: int, pdu: bytes, client: str, diagnostics: Diagnostics) -> Answer:
        link = self._link
        if link.faults.active and (fault := link.faults.draw()):
            return self._answer_badly(fault, unit, pdu, client, diagnostics)
        if len(pdu) == _READ.size and pdu[0] in pdus.READS:
            link.frame()  # which shows the windows any news
            if unit in self.units and (reply := self.windows[pdu[0]].reply(*_READ.unpack(pdu))):
                return reply
        return self._answer_afresh(unit, pdu, client, diagnostics)

    def _answer_badly(self, fault: ReplyFault, unit: int, pdu: bytes, client: str, diagnostics: Diagnostics) -> Answer:
        """A request with a late or dropped reply still takes effect; the others do not."""
        match fault.kind:
            case FaultKind.DISCONNECT:
                return NoReply.HANG_UP
            case FaultKind.EXCEPTION:
                return pdus.exception_reply(pdu[0], fault.code)
            case FaultKind.LATE | FaultKind.DROP:
                return asyncio.ensure_future(_spoil(self._answer_afresh(unit, pdu, client, diagnostics), fault))
            case _:
                assert_never(fault.kind)

    def _answer_afresh(self, unit: int, pdu: bytes, client: str, diagnostics: Diagnostics) -> Answer:
        frame = self._link.frame()
        try:
            if unit not in self.units:
                raise Rejected(ExcCodes.GATEWAY_NO_RESPONSE, f"this is unit {self.units[0]}, not unit {unit}")
            if reply := self._describe_itself(pdu, frame, diagnostics):
                return reply
            query = pdus.parse(pdu)
            if query.write:
                return self._write(query, query.write, frame, client)
            return self._reply(query, frame)
        except Rejected as rejection:
            return self._refuse(pdu, rejection, client)

    def _describe_itself(self, pdu: bytes, frame: Frame, diagnostics: Diagnostics) -> Reply | None:
        """None for a function that is not about the server itself."""
        match pdu[0]:
            case pdus.EXCEPTION_STATUS:
                pdus.check_bare(pdu)
                return pdu + bytes([_status(frame)])
            case pdus.DIAGNOSTICS:
                return diagnostics.answer(pdu, _status(frame), self._link.options.modbus_read_only)
            case pdus.EVENT_COUNTER:
                return diagnostics.event_counter(pdu)
            case pdus.SERVER_ID:
                return identity.server_id(pdu, self._link.interface, frame.mode is Mode.RUN)
            case pdus.IDENTIFY:
                return identity.identify(pdu, self._link.interface)
        return None

    def _reply(self, query: Query, frame: Frame) -> bytes:
        if (extent := query.read) is None:
            return query.reply()
        data = self._readers[extent.table].read(extent, frame)
        return query.reply(self._spare.filled_in(self._layout, extent, data))

    def _write(self, query: Query, extent: Extent, frame: Frame, client: str) -> Answer:
        link = self._link
        if link.options.modbus_read_only:
            raise Rejected(ExcCodes.ILLEGAL_FUNCTION, f"cannot write {extent}: Modbus is read-only here")
        if query.read:
            self._readers[query.read.table].check(query.read)
        if extent == self._step_register:
            done = link.ask(Step(codec.decode(query.data, UINT, self._layout.order), client))
        else:
            request = request_for(self._layout, query, extent, client)
            if not (request.writes or request.presses) and frame.mode is Mode.RUN:
                self._note_write(query)
                return self._reply(query, frame)  # a momentary button was let go, or the addresses are unused
            done = link.submit(request)
        return asyncio.ensure_future(self._reply_after(done, query, client))

    def _note_write(self, query: Query) -> None:
        if self._readers[Table.HOLDING].note_write(query) | self._spare.write(self._layout, query):
            for windows in self.windows.values():
                windows.note_write()

    async def _reply_after(self, done: Awaitable[object], query: Query, client: str) -> Reply:
        try:
            await done
            self._note_write(query)
            return self._reply(query, self._link.frame())
        except Refused as refusal:
            rejection = Rejected(_EXCEPTION_CODES[refusal.reason], f"cannot write {query.write}: {refusal}")
            return self._refuse(query.pdu, rejection, client)
        except Rejected as rejection:  # an online change has taken away what function 23 was to read
            return self._refuse(query.pdu, rejection, client)

    def _refuse(self, pdu: bytes, rejection: Rejected, client: str) -> bytes:
        self._link.note_refusal(client, f"{rejection} (exception {rejection.code:02X})")
        return pdus.exception_reply(pdu[0], rejection.code)


def _status(frame: Frame) -> int:
    """A bit for each way in which the controller is not running normally."""
    conditions = (frame.mode is Mode.STOP, frame.mode is Mode.FAULT, bool(frame.forced), frame.manual)
    return sum(holds << bit for bit, holds in enumerate(conditions))


async def _spoil(answer: Answer, fault: ReplyFault) -> Reply:
    reply = await answer if isinstance(answer, asyncio.Future) else answer
    if fault.kind is FaultKind.DROP:
        return NoReply.SILENCE
    await asyncio.sleep(fault.delay / SECOND)
    return reply
