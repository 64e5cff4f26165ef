"""Reads a range of addresses out of one published scan."""

from __future__ import annotations

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import itemgetter
from typing import Generic, Protocol, TypeVar

from pymodbus.constants import ExcCodes

from plc.core.registers import codec
from plc.core.registers.layout import Entry, Layout, Use
from plc.core.registers.pdus import Extent, Rejected, bytes_per_address
from plc.core.registers.system_block import System
from plc.core.requests import Mode
from plc.model.datatypes import SINT, UDINT, UINT, Kind, Quality
from plc.model.program import Table, Tag

_ZERO = -1  # the position of the zero byte that follows the image
_STATUS_NUMBERS = {Quality.GOOD: 0, Quality.UNCERTAIN: 1, Quality.BAD: 2}
_TEST_REAL, _TEST_WORDS = 123.456, 0x01020304
_SYSTEM = struct.Struct("<HHIIIIfI")
_SYSTEM_FIELDS = ((0, 2), (2, 2), *((offset, 4) for offset in range(4, _SYSTEM.size, 4)))  # offsets and widths
_LARGEST = UDINT.maximum


class Scanned(Protocol):
    """A controller after one scan."""

    @property
    def image(self) -> bytes: ...

    @property
    def mode(self) -> Mode: ...


Frame = TypeVar("Frame", bound=Scanned)


class TableReader(Generic[Frame]):
    """Most bytes on the wire are bytes of the image, picked in one call. The few others are computed.

    `_positions` says, for each byte of the table, where in the image it lies. Take an INT at register 0 that lies at
    offset 40, and nothing at register 1. Memory has the low byte first and Modbus the high one, so the positions are
    [41, 40, _ZERO, _ZERO]. What is no plain copy (a TIME, a string, a status, the system block) is in `_computed`.
    """

    def __init__(self, layout: Layout, table: Table, system: Callable[[Frame], System]) -> None:
        self._layout, self._table, self._system = layout, table, system
        self._width, self._end = bytes_per_address(table), layout.ends[table]
        self._owners = layout.owners[table]
        self._positions = [_ZERO] * self._width * (max(self._owners, default=0) + 1)
        self._computed: list[Entry] = []
        for entry in layout.entries[table]:
            if entry.use is Use.VALUE and entry.tag and _is_copied(entry.tag):
                span = slice(entry.extent.start * self._width, entry.extent.end * self._width)
                self._positions[span] = self._positions_of(entry.tag)
            elif entry.use is not Use.COMMAND:
                self._computed.append(entry)
        self._pick_system = itemgetter(*(at for field in _SYSTEM_FIELDS for at in _positions(*field, layout.order)))
        self._starts = [entry.extent.start for entry in self._computed]
        self._ends = [entry.extent.end for entry in self._computed]

    def check(self, extent: Extent) -> None:
        if (address := self._first_unreadable(extent.start, extent.end)) is not None:
            hint = self._layout.hint(self._table, address)
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"a read of {extent} goes past the last tag: {hint}")

    def _first_unreadable(self, start: int, end: int) -> int | None:
        """Past the last tag there is only the system block."""
        if end <= self._end:
            return None
        start = max(start, self._end)
        system = self._owners.get(start)
        return start if system is None else system.extent.end if end > system.extent.end else None

    def read(self, extent: Extent, frame: Frame, padded_image: bytes) -> bytes:
        """`padded_image` is the frame's image and one zero byte."""
        self.check(extent)
        start, end, width = extent.start, extent.end, self._width
        # The extra position makes even one bit come as a tuple.
        data = bytearray(itemgetter(*self._positions[start * width : end * width], _ZERO)(padded_image))
        for entry in self._computed[bisect_right(self._ends, start) : bisect_left(self._starts, end)]:
            first, last = max(start, entry.extent.start), min(end, entry.extent.end)
            part = self._compute(entry, frame, first - entry.extent.start, last - entry.extent.start)
            data[(first - start) * width : (last - start) * width] = part
        return bytes(data[:-1])

    def _positions_of(self, tag: Tag) -> list[int]:
        width = tag.type.width
        offsets = range(tag.offset, tag.offset + tag.type.size, width)
        if self._table.is_bits:
            return list(offsets)
        return [position for offset in offsets for position in _positions(offset, width, self._layout.order)]

    def _compute(self, entry: Entry, frame: Frame, first: int, last: int) -> bytes:
        """The entry's addresses from `first` up to `last`, counted from its start."""
        tag, order = entry.tag, self._layout.order
        if tag is None:
            if self._table is Table.HOLDING:
                return bytes(2)
            return bytes(self._pick_system(_system_memory(self._system(frame)))[2 * first : 2 * last])
        if entry.use is Use.STATUS:
            quality = Quality.BAD if frame.mode is Mode.FAULT else tag.quality(frame.image)
            if self._table.is_bits:
                return bytes([quality is Quality.GOOD])
            return codec.encode(_STATUS_NUMBERS[quality], UINT, order)
        element, registers = tag.type.element, entry.extent.length // tag.type.length
        indexes = range(first // registers, -(-last // registers))
        values = (element.unpack(frame.image, tag.offset + index * element.width) for index in indexes)
        data = b"".join(codec.encode(value, element, order) for value in values)
        return data[2 * (first % registers) :][: 2 * (last - first)]


def _is_copied(tag: Tag) -> bool:
    return tag.type.kind not in (Kind.TIME, Kind.STRING) and tag.type.element != SINT


def _positions(offset: int, width: int, order: codec.Order) -> list[int]:
    """Where the bytes of a little-endian number's registers are."""
    return [offset + byte if byte < width else _ZERO for byte in codec.arrange(range(max(width, 2))[::-1], order)]


def _system_memory(system: System) -> bytes:
    """Counts wrap at 32 bits, and times stop at the largest number."""
    mode, fault, scans, late, scan_time, lateness = system
    times = min(scan_time, _LARGEST), min(lateness, _LARGEST)
    return _SYSTEM.pack(mode, fault, scans & _LARGEST, late & _LARGEST, *times, _TEST_REAL, _TEST_WORDS)
