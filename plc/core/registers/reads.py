"""Reads a range of addresses out of one published scan."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Generic, NamedTuple, Protocol, TypeVar

from pymodbus.constants import ExcCodes

from plc.core.registers import codec
from plc.core.registers.copies import ZERO, Picker, byte_order, positions_of, rearranged
from plc.core.registers.layout import Entry, Layout, Use
from plc.core.registers.pdus import Extent, Query, Rejected, bytes_per_address
from plc.core.registers.system_block import System
from plc.core.requests import Mode
from plc.model.datatypes import SINT, UDINT, UINT, Kind, Quality
from plc.model.paged import Image
from plc.model.program import Table, Tag, Unmapped
from plc.model.program.modbus import ADDRESSES
from plc.model.values import BadValue

_STATUS_NUMBERS = {Quality.GOOD: 0, Quality.UNCERTAIN: 1, Quality.BAD: 2}
_TEST_REAL, _TEST_WORDS = 123.456, 0x01020304
_SYSTEM = struct.Struct("<HHIIIIfI")
_SYSTEM_FIELDS = ((0, 2), (2, 2), *((offset, 4) for offset in range(4, _SYSTEM.size, 4)))  # offsets and widths
_LARGEST = UDINT.maximum
_MOST_PLANNED = 2 * ADDRESSES  # in all of a table's plans together
_LONG_ARRAY = 16  # addresses, from which it is quicker to copy an array by itself
_LONGEST_COMPUTED = 8  # addresses in one part, since a window computes whole parts


class Scanned(Protocol):
    """A controller after one scan."""

    @property
    def image(self) -> Image: ...

    @property
    def mode(self) -> Mode: ...


Frame = TypeVar("Frame", bound=Scanned)


class Computed(NamedTuple, Generic[Frame]):
    """The addresses from `first` up to `last`, counted from the start of the plan."""

    first: int
    last: int
    compute: Callable[[Frame], bytes]
    is_live: bool  # it moves on while the frame stays


class Plan(NamedTuple, Generic[Frame]):
    picker: Picker
    arrays: list[tuple[slice, Callable[[Image], bytes | bytearray]]]  # where each goes, and what takes it from an image
    computed: list[Computed[Frame]]

    def copy(self, image: Image) -> bytearray:
        """The data, with 0 for what is computed."""
        data = self.picker.pick(image)
        for span, take in self.arrays:
            data[span] = take(image)
        return data


class TableReader(Generic[Frame]):
    """Most bytes on the wire are bytes of the image, picked in one call. The few others are computed.

    Clients poll with the same few requests, so each gets a plan that says where in the image each byte lies. Take an
    INT at register 0 that lies at offset 40, and nothing at register 1. Memory has the low byte first and Modbus the
    high one, so the positions are [41, 40, ZERO, ZERO]. A long array is copied as a whole. What is no plain copy (a
    TIME, a string, a scaled value, bits of a register, a status, the system block) is in the plan's `computed`.
    """

    def __init__(self, layout: Layout, table: Table, system: Callable[[Frame], System]) -> None:
        self._layout, self._table, self._system = layout, table, system
        self._width, self._owners = bytes_per_address(table), layout.owners[table]
        self._plans: dict[Extent, Plan[Frame]] = {}
        self._planned = 0
        self._written: dict[int, tuple[bytes, bytes]] = {}  # by an element's offset: its usual data, and a client's
        self._latest: dict[int, tuple[bytes, bytes]] = {}  # likewise: its memory when it was last read, and its data

    def check(self, extent: Extent) -> None:
        settings = self._layout.settings
        if extent.end > ADDRESSES == settings.answered(self._table):
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"a read of {extent} goes past the last address, 65535")
        for address in self.refused(extent):
            problem = f"includes the unused address {address}" if settings.unmapped else "goes past the last tag"
            hint = self._layout.hint(self._table, address)
            raise Rejected(ExcCodes.ILLEGAL_ADDRESS, f"a read of {extent} {problem}: {hint}")

    def refused(self, extent: Extent) -> Iterator[int]:
        """Its addresses that no read may include."""
        unmapped, answered = self._layout.settings.unmapped, self._layout.settings.answered(self._table)
        # Past the last tag there is only the system block.
        start = extent.start if unmapped is Unmapped.REFUSE else max(extent.start, self._layout.ends[self._table])
        return (address for address in range(max(start, answered), extent.end) if address not in self._owners)

    def read(self, extent: Extent, frame: Frame) -> bytes:
        plan, width = self._plans.get(extent) or self._kept_plan(extent), self._width
        data = plan.copy(frame.image)
        for first, last, compute, _ in plan.computed:
            data[first * width : last * width] = compute(frame)
        return bytes(data)

    def note_write(self, query: Query) -> bool:
        """Takes a write that was accepted, and says whether it touched a converted value.

        A tag may be coarser than its registers: a REAL has 24 bits, so the raw 123456789 would read back as 123456792.
        So the client's own data is shown for as long as the tag holds the value that it stands for.
        """
        extent, is_touched = query.write, False
        if extent is None or extent.table.is_bits or query.keep:
            return False
        for entry, part in self._layout.parts(extent):
            tag = entry.tag
            if entry.use is not Use.VALUE or tag is None or not _is_converted(tag) or tag.type.kind is Kind.STRING:
                continue
            is_touched, size, convert = True, tag.element_registers, self._layout.conversion(tag)
            for address in range(part.start + (entry.extent.start - part.start) % size, part.end - size + 1, size):
                offset = tag.offset + (address - entry.extent.start) // size * tag.type.width
                given = query.data[2 * (address - extent.start) :][: 2 * size]
                self._written.pop(offset, None)
                self._latest.pop(offset, None)
                with suppress(BadValue):  # after an online change, the write may have been meant for another tag
                    if (usual := convert.data(convert.written(given))[0]) != given:
                        self._written[offset] = usual, given
        return is_touched

    def _kept_plan(self, extent: Extent) -> Plan[Frame]:
        self.check(extent)
        if self._planned > _MOST_PLANNED:
            self._plans, self._planned = {}, 0
        self._planned += extent.length + 8
        plan = self._plans[extent] = self.plan(extent)
        return plan

    def plan(self, extent: Extent) -> Plan[Frame]:
        """An address that is refused reads as 0 in it."""
        width, positions = self._width, [ZERO] * (self._width * extent.length)
        arrays, computed = [], list[Computed[Frame]]()
        for entry, (_, start, length) in self._layout.parts(extent):
            first, place = start - entry.extent.start, start - extent.start
            span = slice(place * width, (place + length) * width)
            if entry.use is Use.VALUE and entry.tag and _is_copied(entry.tag):
                if length >= _LONG_ARRAY:
                    arrays.append((span, self._array_copier(entry.tag, first, first + length)))
                else:
                    positions[span] = self._positions_of(entry.tag, first, first + length)
            elif entry.use is not Use.COMMAND:
                is_live = entry.use is Use.SYSTEM
                longest = length if is_live else _LONGEST_COMPUTED
                for done in range(0, length, longest):
                    until = min(done + longest, length)
                    compute = self._computer(entry, first + done, first + until)
                    computed.append(Computed(place + done, place + until, compute, is_live))
        return Plan(Picker(positions), arrays, computed)

    def positions(self, extent: Extent) -> list[int]:
        """Where in the image each byte of its data lies, for an extent in which nothing is computed."""
        positions = [ZERO] * (self._width * extent.length)
        for entry, (_, start, length) in self._layout.parts(extent):
            if entry.tag:
                first, place = start - entry.extent.start, (start - extent.start) * self._width
                positions[place : place + length * self._width] = self._positions_of(entry.tag, first, first + length)
        return positions

    def _positions_of(self, tag: Tag, first: int, last: int) -> list[int]:
        if self._table.is_bits:
            return list(range(tag.offset + first, tag.offset + last))
        (offsets, wanted), order = _elements(tag, first, last), byte_order(tag.type.width, self._layout.order_of(tag))
        return [position for offset in offsets for position in positions_of(offset, order)][wanted]

    def _array_copier(self, tag: Tag, first: int, last: int) -> Callable[[Image], bytes | bytearray]:
        if self._table.is_bits:
            return lambda image: image[tag.offset + first : tag.offset + last]
        (offsets, wanted), order = _elements(tag, first, last), byte_order(tag.type.width, self._layout.order_of(tag))
        return lambda image: rearranged(image[offsets.start : offsets.stop], offsets.step, order)[wanted]

    def _computer(self, entry: Entry, first: int, last: int) -> Callable[[Frame], bytes]:
        """For the entry's addresses from `first` up to `last`, counted from its start."""
        if entry.bits:
            return partial(self._bits, entry)
        if (tag := entry.tag) is None:
            return partial(self._system_block, slice(2 * first, 2 * last))
        if entry.use is Use.STATUS:
            return partial(self._status, tag)
        return partial(self._encoded, self._encoder(tag), *_elements(tag, first, last))

    def _encoder(self, tag: Tag) -> Callable[[bytes], bytes]:
        """From an element's memory to its data."""
        element, order = tag.type.element, self._layout.order
        if tag.encoding is None:
            return lambda memory: codec.encode(element.unpack(memory), element, order)
        return self._layout.conversion(tag).data_of_memory

    def _encoded(self, encode: Callable[[bytes], bytes], offsets: range, wanted: slice, frame: Frame) -> bytes:
        image, data = frame.image, b""
        for offset in offsets:
            memory, latest = image[offset : offset + offsets.step], self._latest.get(offset)
            if latest is None or latest[0] != memory:
                usual, written = encode(memory), self._written.get(offset)
                latest = self._latest[offset] = memory, written[1] if written and written[0] == usual else usual
            data += latest[1]
        return data[wanted]

    def _status(self, tag: Tag, frame: Frame) -> bytes:
        quality = self._quality(tag, frame)
        if self._table.is_bits:
            return bytes([quality is Quality.GOOD])
        return self._status_registers[quality]

    @cached_property
    def _status_registers(self) -> dict[Quality, bytes]:
        return {quality: codec.encode(number, UINT, self._layout.order) for quality, number in _STATUS_NUMBERS.items()}

    def _system_block(self, wanted: slice, frame: Frame) -> bytes:
        if self._table is Table.HOLDING:
            return bytes(2)
        return bytes(self._system_picker.pick(_system_memory(self._system(frame)))[wanted])

    @cached_property
    def _system_picker(self) -> Picker:
        order = self._layout.order
        return Picker([at for offset, width in _SYSTEM_FIELDS for at in positions_of(offset, byte_order(width, order))])

    def _bits(self, entry: Entry, frame: Frame) -> bytes:
        image, number = frame.image, 0
        for tag, position, mask, is_status in entry.bits:
            if self._quality(tag, frame) is Quality.GOOD if is_status else image[tag.offset + position]:
                number |= mask
        return number.to_bytes(2)

    def _quality(self, tag: Tag, frame: Frame) -> Quality:
        """A value that its registers cannot hold is no better than what they show."""
        if frame.mode is Mode.FAULT:
            return Quality.BAD
        quality = tag.quality(frame.image)
        if _is_converted(tag):
            convert, value = self._layout.conversion(tag), tag.read(frame.image)
            return max(quality, *(convert.data(each)[1] for each in (value if tag.type.count else [value])))
        return quality


def _is_converted(tag: Tag) -> bool:
    encoding = tag.encoding
    return encoding is not None and (encoding.is_scaled or encoding.type != tag.type.element)


def _is_copied(tag: Tag) -> bool:
    return tag.type.kind not in (Kind.TIME, Kind.STRING) and tag.type.element != SINT and not _is_converted(tag)


def _elements(tag: Tag, first: int, last: int) -> tuple[range, slice]:
    """The offsets of the elements that have a part in the tag's registers from `first` up to `last`, and where those
    registers lie in the data of these elements."""
    size, width, skipped = tag.element_registers, tag.type.width, first % tag.element_registers
    offsets = range(tag.offset + first // size * width, tag.offset + -(-last // size) * width, width)
    return offsets, slice(2 * skipped, 2 * (skipped + last - first))


def _system_memory(system: System) -> bytes:
    """Counts wrap at 32 bits, and times stop at the largest number."""
    mode, fault, scans, late, scan_time, lateness = system
    times = min(scan_time, _LARGEST), min(lateness, _LARGEST)
    return _SYSTEM.pack(mode, fault, scans & _LARGEST, late & _LARGEST, *times, _TEST_REAL, _TEST_WORDS)
