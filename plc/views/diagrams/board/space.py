"""Finds what lies in a part of the sheet, in a time that does not grow with the sheet."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

from plc.views.diagrams.board.frames import Area
from plc.views.diagrams.sheet import ROW

T = TypeVar("T")

_CELL = 256
_MOST_TRIES = 400


def _cells(area: Area) -> Iterator[tuple[int, int]]:
    for column in range(area[0] // _CELL, area[2] // _CELL + 1):
        for row in range(area[1] // _CELL, area[3] // _CELL + 1):
            yield column, row


class Space(Generic[T]):
    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[Area, T]]] = defaultdict(list)
        self.bottom = 0

    def add(self, area: Area, item: T) -> None:
        self.bottom = max(self.bottom, area.bottom)
        for cell in _cells(area):
            self._cells[cell].append((area, item))

    def remove(self, area: Area, item: T) -> None:
        for cell in _cells(area):
            self._cells[cell].remove((area, item))

    def within(self, area: Area) -> list[tuple[Area, T]]:
        """What spans several cells may come more than once."""
        left, top, right, bottom = area
        return [
            each
            for cell in _cells(area)
            for each in self._cells.get(cell, ())
            if (at := each[0])[0] < right and left < at[2] and at[1] < bottom and top < at[3]
        ]

    def nearest_free(self, area: Area) -> tuple[int, int]:
        """The shortest move, by whole rows, after which the area meets nothing and lies on the sheet."""
        first = (max(0, -area.left), max(0, _whole_rows(-area.top)))
        waiting, seen = [(0, first)], {first}
        for _ in range(_MOST_TRIES):
            across, down = heapq.heappop(waiting)[1]
            moved = area.moved(across, down)
            if not (met := self.within(moved)):
                return across, down
            other = met[0][0]
            for move in (
                (across, down + _whole_rows(other.bottom - moved.top)),
                (across, down - _whole_rows(moved.bottom - other.top)),
                (across + other.right - moved.left, down),
                (across - moved.right + other.left, down),
            ):
                if move not in seen and area.left + move[0] >= 0 and area.top + move[1] >= 0:
                    seen.add(move)
                    heapq.heappush(waiting, (move[0] ** 2 + move[1] ** 2, move))
            if not waiting:
                break
        return first[0], _whole_rows(self.bottom - area.top)


def _whole_rows(distance: int) -> int:
    return -(-distance // ROW) * ROW
