"""Finds a clean way for one wire among the boxes, the labels and the other wires.

A clean way has at most four bends: out of the source, up or down, along a free row, up or down again, and into the
target. A wire with no such way, or with one that crosses many others, reads better as a flag.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from plc.views.diagrams.board.frames import LEAD, Area, Point, around
from plc.views.diagrams.board.memory import Route
from plc.views.diagrams.board.space import Space
from plc.views.diagrams.sheet import ROW

LONGEST = 1300  # from end to end, across and down together
_BEND, _CROSSING, _HALF_ROW = 24, 70, 20  # each costs as much as this length of wire
_MOST_EXTRA = 4 * _BEND + 4 * _CROSSING + 260  # beyond the distance between its ends
_SHARED = 0.6  # is saved of a stretch that its own net has already
_APART = 7  # the least distance between two wires that run side by side
_AIR, _HUGGING = 10, 0.5  # a stretch that is nearer than this to a row of pins costs this much more
_REACH_ACROSS, _REACH_DOWN = 110, 12 * ROW
_MOST_TRACKS, _BEST_TRACKS = 12, 3


class NetId(NamedTuple):
    start: Point
    is_feedback: bool


class _Lane:
    """One level or upright line through the part of the sheet that is searched."""

    def __init__(self) -> None:
        self.closed: list[tuple[int, int]] = []
        self.shared: list[tuple[int, int]] = []
        self.hugging: list[tuple[int, int]] = []
        self.crossings: list[int] = []

    def cost(self, one: int, other: int) -> float:
        low, high = (one, other) if one < other else (other, one)
        for start, end in self.closed:
            if start < high and low < end:
                return math.inf
        shared = hugged = 0
        for start, end in self.shared:
            if start < high and low < end:
                shared = max(shared, min(high, end) - max(low, start))
        for start, end in self.hugging:
            if start < high and low < end:
                hugged += min(high, end) - max(low, start)
        crossed = bisect_left(self.crossings, high) - bisect_right(self.crossings, low - 1)
        return high - low - _SHARED * shared + _HUGGING * hugged + _CROSSING * crossed


def find_route(net: NetId, end: Point, lead: int, obstacles: Space[None], wires: Space[NetId]) -> Route | None:
    """`lead` is the straight stretch that the target needs. The stretches in `wires` are grown by one."""
    start = net.start
    distance = abs(start[0] - end[0]) + abs(start[1] - end[1])
    if distance > LONGEST:
        return None
    window = around([start, end]).grown(_REACH_ACROSS, _REACH_DOWN)
    blocks = {area for area, _ in obstacles.within(window)}
    stretches = {(area.grown(-1, -1), owner) for area, owner in wires.within(window.grown(_APART, _APART))}
    search = _Search(net, (start[0] + LEAD, start[1]), (end[0] - lead, end[1]), window, blocks, stretches)
    cost, corners = min(search.short_ways(), default=(math.inf, ()))
    if cost > distance + 2 * _BEND + _CROSSING:
        cost, corners = min([(cost, corners), *search.long_ways()])
    return (start, *corners, end) if cost <= distance + _MOST_EXTRA else None


class _Search:
    def __init__(
        self, net: NetId, first: Point, last: Point, window: Area, blocks: set[Area], wires: set[tuple[Area, NetId]]
    ) -> None:
        self._net, self._first, self._last, self._window = net, first, last, window
        self._blocks, self._wires = blocks, wires
        self._lane = cache(self._make_lane)
        edges = {x for area in blocks for x in (area.left - _AIR, area.right + _AIR)}
        for area, owner in wires:
            if area.left == area.right:
                edges |= {area.left} if owner == net else {area.left - 10, area.left + 10}
        self._middle = (first[0] + last[0]) // 2
        edges |= {first[0] + 4, last[0] - _AIR, self._middle, last[0] - 4}
        self._tracks = sorted(x for x in edges if max(window.left, 2) < x < window.right)

    def _make_lane(self, axis: int, at: int) -> _Lane:
        """`axis` is 0 for a level one."""
        lane, across, crossings = _Lane(), 1 - axis, set()
        lane.closed = [(area[axis], area[axis + 2]) for area in self._blocks if area[across] < at < area[across + 2]]
        if axis:
            lane.hugging = [
                (area.top, area.bottom) for area in self._blocks if area.left - _AIR < at < area.right + _AIR
            ]
        for area, owner in self._wires:
            if area[across] == area[across + 2]:
                if area[across] == at and (owner == self._net or self._leaves_with(axis, at, owner)):
                    lane.shared.append((area[axis], area[axis + 2]))
                elif abs(area[across] - at) < _APART:
                    lane.closed.append((area[axis] - _APART, area[axis + 2] + _APART))
            elif area[across] <= at <= area[across + 2] and owner != self._net:
                crossings.add(area[axis])
        lane.crossings = sorted(crossings)
        return lane

    def _leaves_with(self, axis: int, at: int, owner: NetId) -> bool:
        """Feedback branches off the plain wire from the same pin."""
        return owner.start == self._net.start and axis == 0 and at == self._first[1]

    def short_ways(self) -> Iterator[tuple[float, tuple[Point, ...]]]:
        (x, y), (to_x, to_y) = self._first, self._last
        if x > to_x:
            return
        if y == to_y:
            yield self._lane(0, y).cost(x, to_x), ()
            return
        for track in self._tracks:
            if x <= track <= to_x:
                level = self._lane(0, y).cost(x, track) + self._lane(0, to_y).cost(track, to_x)
                if level < math.inf:
                    cost = level + self._lane(1, track).cost(y, to_y) + 2 * _BEND + abs(track - self._middle) / 20
                    yield cost, ((track, y), (track, to_y))

    def long_ways(self) -> Iterator[tuple[float, tuple[Point, ...]]]:
        (x, y), (to_x, to_y) = self._first, self._last
        leaving = self._open_tracks(self._first, [track for track in self._tracks if track >= x])
        arriving = self._open_tracks(self._last, [track for track in reversed(self._tracks) if track <= to_x])
        for row in range(max(ROW // 2, self._window.top + ROW // 2), self._window.bottom, ROW // 2):
            outs = self._best(leaving, y, row) if row not in (y, to_y) else []
            for back_cost, back in self._best(arriving, to_y, row) if outs else ():
                for out_cost, out in outs:
                    if abs(out - back) >= _APART:
                        cost = out_cost + self._lane(0, row).cost(out, back) + back_cost + 4 * _BEND
                        yield cost + _HALF_ROW * bool(row % ROW), ((out, y), (out, row), (back, row), (back, to_y))

    def _open_tracks(self, pin: Point, tracks: list[int]) -> list[tuple[float, int]]:
        lane = self._lane(0, pin[1])
        return [(cost, track) for track in tracks[:_MOST_TRACKS] if (cost := lane.cost(pin[0], track)) < math.inf]

    def _best(self, tracks: list[tuple[float, int]], y: int, row: int) -> list[tuple[float, int]]:
        costs = ((cost + self._lane(1, track).cost(y, row), track) for cost, track in tracks)
        return sorted(each for each in costs if each[0] < math.inf)[:_BEST_TRACKS]
