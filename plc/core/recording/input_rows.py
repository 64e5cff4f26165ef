"""The rows of an inputs file. They are kept by column, so that each different cell is read only once."""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, compress
from operator import eq
from typing import NamedTuple

from plc.backend.llvm.watch_loop import INPUT, STORE
from plc.core.queue import MAX_WAITING_REQUESTS
from plc.core.requests import Press, Request, Write
from plc.model.datatypes import UINT
from plc.model.program import Interface
from plc.model.program.members import Member, SystemInterface

CLIENT = "inputs"


class Column(NamedTuple):
    """A cell is a key of `requests` or of `numbers`. A number is written as `model` is, but for its value."""

    cells: Sequence[Hashable]
    requests: Mapping[Hashable, Request]
    numbers: Mapping[Hashable, float] = {}
    model: Write | None = None

    def request(self, row: int, interface: Interface) -> Request:
        cell, model = self.cells[row], self.model
        if model is None or cell in self.requests:
            return self.requests[cell]
        return Request((model._replace(values=(interface.tag(model.tag).type.wrap(self.numbers[cell]),)),))

    def stores(self, interface: Interface) -> dict[Hashable, bytes]:
        """Of each different cell."""
        stores = {cell: _stores(interface, request) for cell, request in self.requests.items()}
        if self.model:
            datatype, like = interface.tag(self.model.tag).type, _stores(interface, Request((self.model,)))
            before, after = like[: STORE.size], like[STORE.size + datatype.width :]
            pack = struct.Struct("<" + datatype.code).pack
            stores |= {cell: before + pack(number) + after for cell, number in self.numbers.items()}
        return stores


def _stores(interface: Interface, request: Request) -> bytes:
    """What `Machine.apply` would do, in the form of a watch's feed."""
    stores = []
    for name, values, start, quality, _ in request.writes:
        tag = interface.tag(name)
        stores.append((tag.offset + start * tag.type.width, b"".join(map(tag.type.element.pack, values))))
        if tag.written_flag is not None:
            stores.append((tag.written_flag, b"\1"))
        if tag.quality_offset is not None:
            stores.append((tag.quality_offset + start, quality.to_bytes() * len(values)))
    for name, number in request.presses:
        stores.append((interface.selectors_by_name[name.casefold()].mailbox, UINT.pack(number)))
    return b"".join(STORE.pack(offset, len(data)) + data for offset, data in stores)


class InputRows:
    def __init__(self, interface: Interface, scans: Sequence[int] = (), columns: Sequence[Column] = ()) -> None:
        self._interface, self.scans, self._columns = interface, scans, columns

    def __iter__(self) -> Iterator[tuple[int, Request]]:
        """Each row's scan and what it writes, in order."""
        return ((scan, self._request(row)) for row, scan in enumerate(self.scans))

    def _request(self, row: int) -> Request:
        request = Request(client=CLIENT)
        for column in self._columns:
            part = column.request(row, self._interface)
            request.writes += part.writes
            request.presses += part.presses
        return request

    def feed(self, first_scan: int, last_scan: int) -> bytes | None:
        """The rows of those scans, for a watch. None if the write queue would hold back or refuse any row."""
        if self._would_wait():
            return None
        wanted = slice(bisect_right(self.scans, first_scan - 1), bisect_right(self.scans, last_scan))
        by_column = (map(each.stores(self._interface).__getitem__, each.cells[wanted]) for each in self._columns)
        rows = list(map(b"".join, zip(*by_column, strict=True)))
        headings = map(INPUT.pack, self.scans[wanted], map(len, rows))
        return b"".join(chain.from_iterable(zip(headings, rows, strict=True)))

    def _members_written(self) -> set[Member]:
        system = self._interface
        if not isinstance(system, SystemInterface):
            return set()
        names = {name for column in self._columns for each in column.requests.values() for name in each.names()}
        return set(map(system.owner, names | {column.model.tag for column in self._columns if column.model}))

    def _would_wait(self) -> bool:
        """By the rules in `plc/core/queue.py`. A member takes a row when it is due, and none once it has failed."""
        scans = self.scans
        if any(member.period > 1 or member.loops for member in self._members_written()):
            return True
        if any(map(eq, scans, scans[MAX_WAITING_REQUESTS:])):
            return True
        last_presses: dict[str, tuple[int, int]] = {}
        for row, (selector, number) in sorted(chain.from_iterable(map(_presses, self._columns))):
            scan, (last_scan, last_number) = scans[row], last_presses.get(selector, (-1, 0))
            is_followed = row + 1 < len(scans) and scans[row + 1] == scan
            if is_followed or last_scan == scan or (last_scan, last_number) == (scan - 1, number):
                return True
            last_presses[selector] = scan, number
        return False


def _presses(column: Column) -> Iterator[tuple[int, Press]]:
    """Each with its row."""
    if pressing := {cell: request.presses for cell, request in column.requests.items() if request.presses}:
        for row, cell in compress(enumerate(column.cells), map(pressing.__contains__, column.cells)):
            for press in pressing[cell]:
                yield row, press
