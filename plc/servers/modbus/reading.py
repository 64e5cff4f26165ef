"""Reads a range of addresses out of one published scan."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import itemgetter

from pymodbus.constants import ExcCodes

from plc.datatypes import REAL, SINT, UDINT, UINT, Kind, Quality
from plc.program import Table, Tag
from plc.runtime.board import Frame
from plc.runtime.link import System
from plc.runtime.requests import Mode
from plc.servers.modbus import codec
from plc.servers.modbus.layout import Entry, Layout, Use
from plc.servers.modbus.pdus import Extent, Rejected, bytes_per_address

_ZERO = -1  # the position of the zero byte that follows the image
_STATUS_NUMBERS = {Quality.GOOD: 0, Quality.UNCERTAIN: 1, Quality.BAD: 2}
_TEST_REAL, _TEST_WORDS = 123.456, 0x01020304


class TableReader:
    """Most bytes on the wire are bytes of the image, picked in one call. The few others are computed."""

    def __init__(self, layout: Layout, table: Table, system: Callable[[Frame], System]) -> None:
        self._layout, self._table, self._system = layout, table, system
        self._width, self._end = bytes_per_address(table), layout.ends[table]
        self._positions = [_ZERO] * self._width * (max(layout.owners[table], default=0) + 1)
        self._computed: list[Entry] = []
        for entry in layout.entries[table]:
            if entry.use is Use.VALUE and entry.tag and _is_copied(entry.tag):
                span = slice(entry.extent.start * self._width, entry.extent.end * self._width)
                self._positions[span] = self._positions_of(entry.tag)
            elif entry.use is not Use.COMMAND:
                self._computed.append(entry)
        self._starts = [entry.extent.start for entry in self._computed]
        self._ends = [entry.extent.end for entry in self._computed]

    def check(self, extent: Extent) -> None:
        if extent.end > self._end and (address := self._layout.first_unreadable(extent)) is not None:
            hint = self._layout.hint(self._table, address)
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"a read of {extent} goes past the last tag: {hint}")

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
        pattern = codec.arrange(range(max(width, 2))[::-1], self._layout.order)
        return [offset + byte if byte < width else _ZERO for offset in offsets for byte in pattern]

    def _compute(self, entry: Entry, frame: Frame, first: int, last: int) -> bytes:
        """The entry's addresses from `first` up to `last`, counted from its start."""
        tag, order = entry.tag, self._layout.order
        if tag is None:
            block = _system_block(self._system(frame), order) if self._table is Table.INPUT else bytes(2)
            return block[2 * first : 2 * last]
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


def _system_block(system: System, order: codec.Order) -> bytes:
    """Counts wrap at 32 bits, and times stop at the largest number."""
    counts = [UDINT.wrap(system.scans), UDINT.wrap(system.late_scans)]
    times = [min(time, UDINT.maximum) for time in (system.scan_time_us, system.worst_lateness_us)]
    return (
        codec.encode([system.mode, system.fault_code], UINT.array(2), order)
        + codec.encode(counts + times, UDINT.array(4), order)
        + codec.encode(_TEST_REAL, REAL, order)
        + codec.encode(_TEST_WORDS, UDINT, order)
    )
