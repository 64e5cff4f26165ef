"""Stretches of a table that are encoded once for each scan, so that a read is a slice of one."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from functools import cache, cached_property
from typing import Generic, NamedTuple

from plc.core.registers import pdus
from plc.core.registers.layout import Layout
from plc.core.registers.pdus import Extent, bytes_per_address
from plc.core.registers.reads import Frame, TableReader
from plc.core.registers.spare import SpareAddresses
from plc.model.program.modbus import ADDRESSES

_STRIDE = 1024  # addresses from one window to the next, which the native code of a rush also knows
_READY, _NOT_READY = b"\0", 1


class Snapshot(NamedTuple):
    """A window in a form for native code. One that only copies has no `data`, and holds for later frames too."""

    start: int
    length: int
    most: int  # addresses in one read
    width: int  # bytes for each address
    positions: bytes  # of each such byte in `data`, or else in the image, as 32-bit integers; a negative one gives 0
    pending: bytes  # not 0 for each address that it cannot give, or empty if there is none
    data: bytes


class _Window(Generic[Frame]):
    """An extent's data. What is copied is filled in at once, and what is computed when a read first includes it."""

    def __init__(self, reader: TableReader[Frame], extent: Extent) -> None:
        self.start, self.length, self._is_bits = extent.start, extent.length, extent.table.is_bits
        self.extent, self._plan, self._width = extent, reader.plan(extent), bytes_per_address(extent.table)
        self.spare: list[tuple[slice, bytes]] | None = None
        self.data, self.bits = bytearray(), 0  # of bits, the first is the lowest
        # Each of these has a byte for each address, or is empty if all would be 0.
        self._refused = _marks(extent.length, [address - extent.start for address in reader.refused(extent)])
        computed = [at for part in self._plan.computed for at in range(part.first, part.last)]
        refused = [at for at, is_refused in enumerate(self._refused) if is_refused]
        self._never_copied = _marks(extent.length, computed + refused)
        self.pending = bytearray()
        self._reader = reader
        self._ends = [part.last for part in self._plan.computed]

    def fill(self, frame: Frame) -> None:
        data = self.data = self._plan.copy(frame.image)
        for span, kept in self.spare or ():
            data[span] = kept
        if self._never_copied:
            self.pending = bytearray(self._never_copied)
        if self._is_bits:
            self.bits = pdus.bits_as_number(data)

    def snapshot(self, most: int, only_holds_now: bool) -> Snapshot:
        if only_holds_now or self._plan.computed or self.spare:
            positions, data = _rising_positions(), bytes(self.data)
        else:
            positions, data = self._image_positions, b""
        return Snapshot(self.start, self.length, most, self._width, positions, bytes(self.pending), data)

    @cached_property
    def _image_positions(self) -> bytes:
        return array("i", self._reader.positions(self.extent)).tobytes()

    def complete(self, first: int, last: int, frame: Frame) -> bool:
        """Computes what is pending from `first` up to `last`, unless a read of that is to be refused."""
        if self._refused.find(_NOT_READY, first, last) >= 0:
            return False
        data, pending, width, computed = self.data, self.pending, self._width, self._plan.computed
        for start, end, compute, is_live in computed[bisect_right(self._ends, first) :]:
            if start >= last:
                break
            if pending[start]:
                data[start * width : end * width] = compute(frame)
                if not is_live:
                    pending[start:end] = _READY * (end - start)
        if self._is_bits:
            self.bits = pdus.bits_as_number(data)
        return True


class TableWindows(Generic[Frame]):
    """The fast path of one read function. It gives the same replies as a `TableReader`, or else none.

    A read of registers 1030 to 1039 goes to the window for the reads that start at 1024 to 2047. The first such read
    after a scan fills the window, and each later one cuts its reply out of it, whatever its place and length. A window
    reaches only about as far as reads have needed, so a client that polls one register pays for no more.
    """

    _frame: Frame

    def __init__(self, function: int, layout: Layout, reader: TableReader[Frame], spare: SpareAddresses) -> None:
        self._layout, self._reader, self._spare = layout, reader, spare
        self._table, self._heads = pdus.READS[function], pdus.reply_heads(function)
        self._is_bits = self._table.is_bits
        self._most = pdus.MOST_BITS_READ if self._is_bits else pdus.MOST_REGISTERS_READ
        self._windows: dict[int, _Window[Frame]] = {}
        self._filled: dict[int, _Window[Frame]] = {}  # those that hold the present frame
        self.writes = 0  # each of which outdates all snapshots

    def show(self, frame: Frame) -> None:
        self._frame = frame
        self._filled.clear()

    def note_write(self) -> None:
        """For a write that has changed a raw value or a spare address, which no frame shows."""
        self._filled.clear()
        self.writes += 1
        for window in self._windows.values():
            window.spare = None

    def reply(self, start: int, count: int) -> bytes | None:
        """None for a read that is to be refused."""
        if not 0 < count <= self._most:
            return None
        window = self._filled.get(start // _STRIDE)
        if window is None or (first := start - window.start) < 0 or first + count > window.length:
            if start + count > ADDRESSES:
                return None
            window = self._fill(start, start + count)
            first = start - window.start
        last = first + count
        if (
            window.pending
            and _NOT_READY in window.pending[first:last]
            and not window.complete(first, last, self._frame)
        ):
            return None
        if self._is_bits:
            size = (count + 7) // 8
            return self._heads[size] + (window.bits >> first & (1 << count) - 1).to_bytes(size, "little")
        return self._heads[2 * count] + window.data[2 * first : 2 * last]

    def snapshot(self, start: int, count: int, only_holds_now: bool) -> Snapshot | None:
        """Of the window that has just answered this read. The system block is in none, since it keeps moving."""
        window = self._filled.get(start // _STRIDE)
        if window is None or _NOT_READY in window.pending[start - window.start :][:count]:
            return None
        return window.snapshot(self._most, only_holds_now)

    def _fill(self, start: int, end: int) -> _Window[Frame]:
        window = self._windows.get(number := start // _STRIDE)
        if window is None or start < window.start or end > window.start + window.length:
            window = self._windows[number] = self._widened(window, start, end)
        if window.spare is None:
            window.spare = self._spare.runs(self._layout, window.extent)
        window.fill(self._frame)
        self._filled[number] = window
        return window

    def _widened(self, window: _Window[Frame] | None, start: int, end: int) -> _Window[Frame]:
        """It at least doubles, so that reads at ever new places make few plans."""
        if window:
            old, lowest = window.extent, start - start % _STRIDE
            highest = min(lowest + _STRIDE + self._most, ADDRESSES)
            start = old.start if start >= old.start else max(min(start, old.start - old.length), lowest)
            end = old.end if end <= old.end else min(max(end, old.end + old.length), highest)
        return _Window(self._reader, Extent(self._table, start, end - start))


@cache
def _rising_positions() -> bytes:
    """Enough for the longest window."""
    return array("i", range(_STRIDE + pdus.MOST_BITS_READ)).tobytes()


def _marks(length: int, places: list[int]) -> bytes:
    marks = bytearray(length if places else 0)
    for place in places:
        marks[place] = _NOT_READY
    return bytes(marks)
