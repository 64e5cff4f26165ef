"""Plans how values move between memory and vectors: by rows of up to 16 bytes a lane, and not one by one.

Places that lie at the same distance from each other in every lane form a *record*, as the variables of instances do:

    bytes    0          4     8     12
    record   automatic  pv    sp    kp       one row, and so one store a lane

The three bytes after the BOOL are a *gap*. They are loaded, and stored again as they were.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from plc.ir.columns import Column
from plc.ir.lanes import Lanes, Stores

ROW = 16

Record = tuple[int, ...]  # each lane's distance from the first


class Row(NamedTuple):
    record: Record
    start: int  # in the first lane
    size: int

    @property
    def span(self) -> range:
        return range(self.start, self.start + self.size)


def span_of(place: Column) -> range:
    return range(place.args[0], place.args[0] + place.type.width)


def word_of(lanes: Lanes) -> int:
    """The bytes that a vector has for each lane: 8 where most values are that wide, and else 4."""
    widths = [place.type.width for place in (*lanes.read, *lanes.stores)]
    return 8 if 2 * widths.count(8) > widths.count(4) else 4


class RowPlan:
    """For some of the loads and stores of the `lanes`."""

    def __init__(self, lanes: Lanes, loaded: Iterable[Column], stores: Stores) -> None:
        self.word = word_of(lanes)
        self._end = max(
            max(place.args) + place.type.width for place in (*lanes.read, *lanes.stores)
        )  # of memory, maybe
        self._written = set[int]().union(*(place.covered for place in stores))
        self.stored = _by_record(place for place, value in stores.items() if not value.is_for_all_lanes)
        needed = defaultdict(set, {record: set(each) for record, each in _by_record(loaded).items()})
        self.stores: list[Row] = []
        for record, own in self.stored.items():
            rows = list(self._rows(record, own, lambda byte: byte in own or self._is_gap(record, byte)))  # noqa: B023
            needed[record].update(byte for row in rows for byte in row.span if byte not in own)
            self.stores += rows
        self.loads = {
            (record, byte): row
            for record, own in needed.items()
            for row in self._rows(record, own, lambda byte: byte + max(record) < self._end)  # noqa: B023
            for byte in row.span
        }

    def _is_gap(self, record: Record, byte: int) -> bool:
        return byte + max(record) < self._end and self._written.isdisjoint([byte + each for each in record])

    def _rows(self, record: Record, wanted: Iterable[int], may_cover: Callable[[int], bool]) -> Iterator[Row]:
        """From the first byte that is left, the smallest row that covers as many as any does."""
        left, lowest = set(wanted), min(record)
        while left:
            first = min(left)
            aligned = first - first % self.word
            sizes = (size for size in (1, 2, 4, 8, ROW) if size <= self.word or any(record))
            rows = (Row(record, first if size < self.word else aligned, size) for size in sizes)
            possible = [row for row in rows if row.start + lowest >= 0 and all(map(may_cover, row.span))]
            yield (best := max(possible, key=lambda row: len(left.intersection(row.span))))
            left.difference_update(best.span)


def _by_record(places: Iterable[Column]) -> dict[Record, dict[int, Column]]:
    """The place at each of the first lane's bytes."""
    records: dict[Record, dict[int, Column]] = defaultdict(dict)
    for place in places:
        records[place.distances].update(dict.fromkeys(span_of(place), place))
    return records
