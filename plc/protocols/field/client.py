"""Reads and writes a device's tables, and checks what it answers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pymodbus.constants import ExcCodes
from pymodbus.pdu import DecodePDU
from pymodbus.pdu.utils import unpack_bitstring

from plc.core.registers import codec, pdus
from plc.core.registers.pdus import Extent
from plc.host.device_report import Counts
from plc.model.program import Device
from plc.model.values import SECOND
from plc.protocols.field.line import Line
from plc.protocols.field.question import LinkLost, NoReply, Question
from plc.protocols.field.replies import has_byte_count

_READ_FUNCTIONS = {table: function for function, table in pdus.READS.items()}
_WRITE_REPLY_SIZE = 5
_MASK_WRITE = 22
_GATEWAY_FAILURES = (ExcCodes.GATEWAY_PATH_UNAVIABLE, ExcCodes.GATEWAY_NO_RESPONSE)
_MEANINGS = {1: "illegal function", 2: "illegal address", 3: "illegal value", 4: "device failure", 6: "busy"}


class DeviceRefusal(Exception):
    """The device answered with an exception."""

    def __init__(self, code: int) -> None:
        super().__init__(f"exception {code:02X}" + (f", {_MEANINGS[code]}" if code in _MEANINGS else ""))
        self.code = code


class Client:
    """Data is one byte a bit, and two bytes a register."""

    def __init__(self, line: Line, device: Device, counts: Counts | None = None) -> None:
        self.line, self.counts, self._device = line, counts or Counts(), device
        self.timeout = device.timeout / SECOND
        self._unsupported = {5, 6, _MASK_WRITE} if device.multiple_writes else set()  # functions

    async def read(self, extent: Extent) -> bytes:
        size = (extent.length + 7) // 8 if extent.table.is_bits else 2 * extent.length
        request = DecodePDU.pdu_table[_READ_FUNCTIONS[extent.table]][0](address=extent.start, count=extent.length)
        question = Question(self._device, pdus.encode(request), 2 + size)
        with self._counting_losses():
            reply = await self._ask(question)
            if not has_byte_count(reply, question):
                raise LinkLost(f"its reply to a read of {extent} has the wrong byte count")
        return bytes(unpack_bitstring(reply[2:])[: extent.length]) if extent.table.is_bits else reply[2:]

    async def read_if_allowed(self, extent: Extent) -> bytes | None:
        with suppress(DeviceRefusal):
            return await self.read(extent)
        return None

    async def write(self, extent: Extent, data: bytes, keep: bytes = b"", is_repeatable: bool = True) -> None:
        """`keep` marks the bits of one register that are not ours to change."""
        if keep:
            await self._write_bits(extent, data, keep, is_repeatable)
            return
        single, multiple = (5, 15) if extent.table.is_bits else (6, 16)
        tries_single = extent.length == 1 and single not in self._unsupported
        if tries_single and await self._knows(_write_request(single, extent, data), extent, is_repeatable):
            return
        if not await self._knows(_write_request(multiple, extent, data), extent, is_repeatable):
            raise DeviceRefusal(ExcCodes.ILLEGAL_FUNCTION)  # it may only be locked, so both are tried the next time
        if tries_single:
            self._unsupported.add(single)

    async def _write_bits(self, extent: Extent, data: bytes, keep: bytes, is_repeatable: bool) -> None:
        """With function 22, or on a device that lacks it, by reading the register and writing it back."""
        pdu = bytes([_MASK_WRITE]) + extent.start.to_bytes(2) + keep + data
        if _MASK_WRITE not in self._unsupported and await self._knows(pdu, extent, is_repeatable):
            return
        others = int.from_bytes(await self.read(extent)) & int.from_bytes(keep)
        await self.write(extent, (others | int.from_bytes(data)).to_bytes(2), is_repeatable=is_repeatable)
        self._unsupported.add(_MASK_WRITE)

    async def _knows(self, pdu: bytes, extent: Extent, is_repeatable: bool) -> bool:
        """Sends a write, and says whether the device has its function."""
        reply_size = len(pdu) if pdu[0] == _MASK_WRITE else _WRITE_REPLY_SIZE
        try:
            with self._counting_losses():
                if (await self._ask(Question(self._device, pdu, reply_size, is_repeatable)))[1:3] != pdu[1:3]:
                    raise LinkLost(f"its reply to a write of {extent} names another address")
        except DeviceRefusal as refusal:
            if refusal.code != ExcCodes.ILLEGAL_FUNCTION:
                raise
            return False
        return True

    async def _ask(self, question: Question) -> bytes:
        device, function, size = self._device, question.pdu[0], question.reply_size
        self.counts.requests += 1
        reply, seconds = await self.line.exchange(question)
        is_refusal = reply[0] == function | pdus.EXCEPTION_FLAG
        if device.lenient:
            reply = reply[: 2 if is_refusal else size]
        if is_refusal and len(reply) == 2:
            if reply[1] in _GATEWAY_FAILURES:
                kind = NoReply if reply[1] == ExcCodes.GATEWAY_NO_RESPONSE else LinkLost
                raise kind(f"unit {device.unit} is not there (exception {reply[1]:02X})")
            self.counts.note_reply(seconds)
            raise DeviceRefusal(reply[1])
        if reply[0] != function or len(reply) != size:
            advice = " (see the key 'lenient')" if reply[0] == function and len(reply) > size else ""
            raise LinkLost(f"its reply to function {function} has the wrong function or length{advice}")
        self.counts.note_reply(seconds)
        return reply

    @contextmanager
    def _counting_losses(self) -> Iterator[None]:
        try:
            yield
        except LinkLost as loss:
            self.counts.errors["timeout" if isinstance(loss, NoReply) else "link"] += 1
            raise


def _write_request(function: int, extent: Extent, data: bytes) -> bytes:
    kind = DecodePDU.pdu_table[function][0]
    if extent.table.is_bits:
        return pdus.encode(kind(address=extent.start, bits=[bool(bit) for bit in data]))
    return pdus.encode(kind(address=extent.start, registers=codec.to_registers(data)))
