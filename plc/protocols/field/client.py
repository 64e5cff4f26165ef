"""Reads and writes a device's tables, and checks what it answers."""

from __future__ import annotations

from pymodbus.constants import ExcCodes
from pymodbus.pdu import DecodePDU
from pymodbus.pdu.utils import unpack_bitstring

from plc.core.registers import codec, pdus
from plc.core.registers.pdus import Extent
from plc.model.program import Device
from plc.protocols.field.lines import Line, LinkLost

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

    def __init__(self, line: Line, device: Device) -> None:
        self._line, self._device = line, device
        self._unsupported: set[int] = set()  # functions that write one address

    async def read(self, extent: Extent) -> bytes:
        size = (extent.length + 7) // 8 if extent.table.is_bits else 2 * extent.length
        request = DecodePDU.pdu_table[_READ_FUNCTIONS[extent.table]][0](address=extent.start, count=extent.length)
        reply = await self._ask(pdus.encode(request), 2 + size)
        if reply[1] != size:
            raise LinkLost(f"its reply to a read of {extent} has the wrong byte count")
        return bytes(unpack_bitstring(reply[2:])[: extent.length]) if extent.table.is_bits else reply[2:]

    async def write(self, extent: Extent, data: bytes, keep: bytes = b"") -> None:
        """`keep` marks the bits of one register that are not ours to change."""
        if keep:
            return await self._write_bits(extent, data, keep)
        single, multiple = (5, 15) if extent.table.is_bits else (6, 16)
        if extent.length == 1 and single not in self._unsupported:
            try:
                return await self._write_with(single, extent, data)
            except DeviceRefusal as refusal:
                if refusal.code != ExcCodes.ILLEGAL_FUNCTION:
                    raise
                self._unsupported.add(single)
        return await self._write_with(multiple, extent, data)

    async def _write_bits(self, extent: Extent, data: bytes, keep: bytes) -> None:
        """With function 22, or on a device that lacks it, by reading the register and writing it back."""
        if _MASK_WRITE not in self._unsupported:
            pdu = bytes([_MASK_WRITE]) + extent.start.to_bytes(2) + keep + data
            try:
                if (await self._ask(pdu, len(pdu)))[1:3] != pdu[1:3]:
                    raise LinkLost(f"its reply to a write of {extent} names another address")
                return
            except DeviceRefusal as refusal:
                if refusal.code != ExcCodes.ILLEGAL_FUNCTION:
                    raise
                self._unsupported.add(_MASK_WRITE)
        others = int.from_bytes(await self.read(extent)) & int.from_bytes(keep)
        await self.write(extent, (others | int.from_bytes(data)).to_bytes(2))

    async def _write_with(self, function: int, extent: Extent, data: bytes) -> None:
        kind = DecodePDU.pdu_table[function][0]
        if extent.table.is_bits:
            pdu = pdus.encode(kind(address=extent.start, bits=[bool(bit) for bit in data]))
        else:
            pdu = pdus.encode(kind(address=extent.start, registers=codec.to_registers(data)))
        if (await self._ask(pdu, _WRITE_REPLY_SIZE))[1:3] != pdu[1:3]:
            raise LinkLost(f"its reply to a write of {extent} names another address")

    async def _ask(self, pdu: bytes, reply_size: int) -> bytes:
        reply = await self._line.exchange(self._device, pdu, reply_size)
        if len(reply) == 2 and reply[0] == pdu[0] | pdus.EXCEPTION_FLAG:
            if reply[1] in _GATEWAY_FAILURES:
                raise LinkLost(f"unit {self._device.unit} is not there (exception {reply[1]:02X})")
            raise DeviceRefusal(reply[1])
        if reply[0] != pdu[0] or len(reply) != reply_size:
            raise LinkLost(f"its reply to function {pdu[0]} has the wrong function or length")
        return reply
