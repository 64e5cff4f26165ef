"""The work for each frame of a project with thousands of tags, done for all of them at once with NumPy.

A step in Python for each changed tag would take longer than the scan's cycle. Smaller projects never import this
module, and so do not pay for NumPy in memory and start-up time.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from plc.model.paged import PAGE, Image, PagedBytes, changed_pages, page_of
from plc.model.program import Tag
from plc.protocols.opcua.history import History

_NO_RECORD = 2  # neither false nor true
_ALL = slice(None)
_TAGS_FOR_A_PAGE = 2000  # taking so many with all the others costs as much as taking one page's by themselves


def mark_changes(marks: memoryview, old: bytes, new: bytes, number: int) -> None:
    """Sets the mark of each byte that differs to `number`, which is above every mark so far."""
    view, differs = np.frombuffer(marks, np.uint8), np.frombuffer(old, np.uint8) != np.frombuffer(new, np.uint8)
    np.maximum(view, differs.view(np.uint8) * np.uint8(number), out=view)


def settle_marks(settled: memoryview, marks: bytearray, times: list[int]) -> None:
    """Gives each marked byte the time that its mark stands for."""
    view = np.frombuffer(marks, np.uint8)
    np.copyto(np.frombuffer(settled, np.int64), np.array(times, np.int64)[view], where=view != 0)


def _shape(tag: Tag) -> tuple[int, int]:
    return tag.type.size, 0 if tag.quality_offset is None else tag.type.length


class _Part:
    """The values, or the qualities, of the tags of one size."""

    def __init__(self, offsets: list[int], size: int, cells: int) -> None:
        self.type = np.dtype(f"<u{size}" if size in (1, 2, 4, 8) else f"V{size}")  # numbers are much faster
        self._step = math.gcd(size, *offsets)
        self._places = np.array(offsets) // self._step
        self.latest, self.cells = np.zeros(len(offsets), self.type), np.zeros(cells, self.type)

    def columns_on(self, page: int) -> Any:
        """Those that have a byte on it."""
        order, offsets = self._by_offset
        first, end = offsets.searchsorted((page * PAGE - self.type.itemsize + 1, (page + 1) * PAGE))
        return order[first:end]

    @cached_property
    def _by_offset(self) -> tuple[Any, Any]:
        order = np.argsort(self._places)
        return order, self._places[order] * self._step

    def take(self, image: bytes | bytearray, columns: Any) -> Any:
        """Gives which of these differ from the image before."""
        count = (len(image) - self.type.itemsize) // self._step + 1
        latest = np.ndarray(count, self.type, image, strides=(self._step,))[self._places[columns]]
        differs, self.latest[columns] = latest != self.latest[columns], latest
        return differs


class _Rings:
    """The histories of the tags of one size. Each tag is a column of a table, and goes round and round its rows."""

    def __init__(self, tags: Sequence[Tag], depth: int) -> None:
        (size, qualities), cells = _shape(tags[0]), depth * len(tags)
        self._parts = {"value": _Part([tag.offset for tag in tags], size, cells)}
        if qualities:
            self._parts["quality"] = _Part([tag.quality_offset or 0 for tag in tags], qualities, cells)
        fields = [(name, part.type) for name, part in self._parts.items()]
        self._record = np.dtype([("time", "<i8"), ("in_fault", "?"), *fields])  # as `History` has it
        self._stamps = np.zeros(cells, np.int64)  # twice the time, plus 1 in FAULT; 0 in a cell that is not used yet
        self._fault = np.full(len(tags), _NO_RECORD, np.int8)  # in each tag's last record
        self._next = np.arange(len(tags))  # each tag's cell for its next record

    def columns_on(self, pages: list[int]) -> Any:
        """Some may come twice, which does no harm."""
        return np.concatenate([part.columns_on(page) for part in self._parts.values() for page in pages])

    def take(self, image: bytes | bytearray, time: int, in_fault: bool, columns: Any = _ALL) -> None:
        is_new = self._fault[columns] != in_fault
        for part in self._parts.values():
            is_new |= part.take(image, columns)
        changed = np.flatnonzero(is_new) if columns is _ALL else columns[is_new]
        if not len(changed):
            return
        cells = self._next[changed]
        self._stamps[cells], self._fault[columns] = 2 * time + in_fault, in_fault
        for part in self._parts.values():
            part.cells[cells] = part.latest[changed]
        cells += len(self._next)
        cells[cells >= len(self._stamps)] -= len(self._stamps)
        self._next[changed] = cells

    def records(self, column: int) -> bytearray:
        """The oldest first."""
        cells = np.arange(self._next[column], self._next[column] + len(self._stamps), len(self._next))
        cells %= len(self._stamps)
        cells = cells[self._stamps[cells] != 0]
        records = np.zeros(len(cells), self._record)
        records["time"], records["in_fault"] = np.divmod(self._stamps[cells], 2)
        for name, part in self._parts.items():
            records[name] = part.cells[cells]
        return bytearray(records.tobytes())

    def start_with(self, column: int, records: bytearray) -> None:
        given, columns = np.frombuffer(records, self._record), len(self._next)
        cells = slice(column, len(given) * columns, columns)
        self._stamps[cells], self._fault[column] = 2 * given["time"] + given["in_fault"], given["in_fault"][-1]
        for name, part in self._parts.items():
            part.cells[cells], part.latest[column] = given[name], given[name][-1]
        self._next[column] = (column + len(given) * columns) % len(self._stamps)


class HistoryTable:
    """`earlier` gives what a tag's history was before an online change."""

    def __init__(self, tags: Sequence[Tag], depth: int, earlier: Callable[[str], History | None]) -> None:
        alike = defaultdict(list)
        for tag in tags:
            alike[_shape(tag)].append(tag)
        self._depth, self._rings = depth, {shape: _Rings(each, depth) for shape, each in alike.items()}
        self._columns: dict[str, tuple[Tag, int]] = {}
        self._last: tuple[Image, bool] | None = None
        self._flat = bytearray()  # a large image, in the one piece that NumPy needs
        for shape, members in alike.items():
            for column, tag in enumerate(members):
                self._columns[tag.name.casefold()] = tag, column
                if (before := earlier(tag.name)) and (records := History(tag, depth, before).records):
                    self._rings[shape].start_with(column, records)

    def take(self, image: Image, time: int, in_fault: bool) -> None:
        pages = self._follow(image, in_fault) if isinstance(image, PagedBytes) else None
        flat = self._flat if isinstance(image, PagedBytes) else image
        for rings in self._rings.values():
            if pages is None:
                rings.take(flat, time, in_fault)
            elif len(columns := rings.columns_on(pages)):
                rings.take(flat, time, in_fault, columns)

    def _follow(self, image: PagedBytes, in_fault: bool) -> list[int] | None:
        """Gives the pages that have changed, or None if all the tags are to be looked at."""
        last, self._last = self._last, (image, in_fault)
        if last is None:
            self._flat[:] = bytes(image)
            return None
        pages = changed_pages(last[0], image)
        for page in pages:
            self._flat[page * PAGE : (page + 1) * PAGE] = page_of(image, page)
        return pages if last[1] == in_fault and 0 < len(pages) * _TAGS_FOR_A_PAGE < len(self._columns) else None

    def history(self, name: str) -> History | None:
        """A copy, as it is now."""
        if name.casefold() not in self._columns:
            return None
        tag, column = self._columns[name.casefold()]
        history = History(tag, self._depth)
        history.records = self._rings[_shape(tag)].records(column)
        return history
