"""The scans that have changed some chosen bytes, with a copy of those bytes for each."""

from __future__ import annotations

import ctypes
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import itemgetter

from plc.backend.llvm.native import pinned
from plc.backend.llvm.watch_loop import PIECE, LogState
from plc.model.program import Header, Signal


def spans_of(signal: Signal) -> list[range]:
    """That of its value, and then that of its quality if it has one."""
    value, quality = range(signal.offset, signal.offset + signal.type.size), signal.quality_offset
    return [value] if quality is None else [value, range(quality, quality + signal.type.length)]


def _stretches(spans: Iterable[range], size: int) -> list[range]:
    """The header, and then whole pieces that cover the spans. The last ones may reach back, to stay inside memory."""
    stretches = [range(Header.SIZE)]
    for span in sorted(spans, key=lambda span: span.start):
        if span.stop > stretches[-1].stop:
            joins = len(stretches) > 1 and span.start <= stretches[-1].stop
            start = stretches.pop().start if joins else span.start
            stretches.append(range(start, span.stop + (start - span.stop) % PIECE))
    if (excess := stretches[-1].stop - size) > 0:
        stretches[-1] = range(stretches[-1].start - excess, size)
    return stretches


class ChangeLog:
    """The native loop adds rows to it, and `look` does the same from Python. A row starts with memory's header.

    Row 0 is what the next is compared with. It has room for `most_bytes` of other rows, and for one at least.
    """

    def __init__(self, memory: bytearray, spans: Iterable[range], most_bytes: int = 0) -> None:
        self._memory, self.spans = memory, list(spans)
        self._stretches = stretches = _stretches(self.spans, len(memory))
        self._stops = [each.stop for each in stretches]
        *self._positions, self.row_size = accumulate(map(len, stretches), initial=0)
        self._pick = itemgetter(slice(0), *(slice(each.start, each.stop) for each in stretches))
        masks = bytearray(self.row_size)
        for span in self.spans:
            start = self.position(span)
            masks[start : start + len(span)] = b"\xff" * len(span)
        self._mask = int.from_bytes(masks)
        offsets = array("Q")
        for each in stretches:
            offsets.extend(each[::PIECE])
        self._rows = bytearray((1 + max(1, most_bytes // self.row_size * bool(self.spans))) * self.row_size)
        self._pinned = pinned(bytearray(offsets)), pinned(masks), pinned(self._rows)
        offsets_at, masks_at, self._first = map(ctypes.addressof, self._pinned)
        self._last = self._first + len(self._rows) - self.row_size
        self.state = LogState(len(offsets), offsets_at, masks_at, self._first, self._last)
        self.begin()

    def position(self, span: range) -> int:
        """Where a row has one of the spans."""
        index = bisect_right(self._stops, span.stop - 1)
        return self._positions[index] + span.start - self._stretches[index].start

    def begin(self) -> None:
        """Drops the rows. What memory holds now is no change."""
        self._rows[: self.row_size] = b"".join(self._pick(self._memory))
        self.state.newest_row = self._first

    @property
    def is_empty(self) -> bool:
        return self.state.newest_row == self._first  # type: ignore[no-any-return]

    @property
    def is_full(self) -> bool:
        return self.state.newest_row == self._last  # type: ignore[no-any-return]

    def look(self) -> None:
        start, row = self.state.newest_row - self._first, b"".join(self._pick(self._memory))
        end = start + self.row_size
        if (int.from_bytes(row) ^ int.from_bytes(self._rows[start:end])) & self._mask:
            self._rows[end : end + self.row_size] = row
            self.state.newest_row += self.row_size

    def take(self) -> bytes:
        """The rows since the last call, end to end."""
        newest = self.state.newest_row - self._first
        rows = bytes(memoryview(self._rows)[self.row_size : newest + self.row_size])
        self._rows[: self.row_size] = self._rows[newest : newest + self.row_size]
        self.state.newest_row = self._first
        return rows
