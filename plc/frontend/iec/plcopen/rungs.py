"""Lays out the networks that CODESYS exports without positions, one below another as its editor shows them."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from plc.model.program import Box, Pin, Wire
from plc.model.program.diagram import Rectangle

_GAP = 48  # between columns
_CAPTION = 24  # above a contact, a coil or a block
_SYMBOL = 22  # the width of a contact or a coil
_RAIL = 4


def arranged(boxes: Sequence[Box], wires: Sequence[Wire]) -> tuple[list[Box], list[Wire]]:
    """The boxes come with their sizes."""
    layout = _Layout(boxes, wires)
    placed = layout.boxes()
    return placed, [_from_rail(wire, placed) for wire in wires]


def _size(box: Box) -> Rectangle:
    return box.place or Rectangle(0, 0, 0, 0)


def _level(pin: Pin) -> float:
    return pin.at[1] if pin.at else 0


def _from_rail(wire: Wire, boxes: Sequence[Box]) -> Wire:
    """Each rung leaves the rail at its own height."""
    rail, target = boxes[wire.source[0]], boxes[wire.target[0]]
    if rail.kind != "rail":
        return wire
    y = _size(target).y + _level(target.inputs[wire.target[1]])
    return replace(wire, points=((_RAIL, y), (_size(target).x, y)))


class _Layout:
    def __init__(self, boxes: Sequence[Box], wires: Sequence[Wire]) -> None:
        self.given = boxes
        self.feeds: dict[int, list[Wire]] = defaultdict(list)
        for wire in wires:
            if "rail" not in (boxes[wire.source[0]].kind, boxes[wire.target[0]].kind):
                self.feeds[wire.target[0]].append(wire)
        self.columns = self._columns()
        self.free = [0.0] * (max(self.columns, default=0) + 1)  # where each column's next box may begin
        self.tops: dict[int, float] = {}

    def _columns(self) -> list[int]:
        columns = [0] * len(self.given)
        feeders = {index: [wire.source[0] for wire in self.feeds[index]] for index in range(len(columns))}
        try:
            order = list(TopologicalSorter(feeders).static_order())
        except CycleError:
            order = list(feeders)
        for index in order:
            columns[index] = max((columns[source] + 1 for source in feeders[index]), default=0)
        for index in reversed(order):
            for wire in self.feeds[index]:
                if self.given[wire.source[0]].kind == "input":  # it stands close to its reader
                    columns[wire.source[0]] = max(columns[index] - 1, 0)
        return columns

    def boxes(self) -> list[Box]:
        # A loop has no end, so whatever is left over comes last.
        for index in (*self._ends(), *(index for index, box in enumerate(self.given) if box.kind != "rail")):
            if index not in self.tops:
                self._place_rung(index)
        widths = [0.0] * len(self.free)
        for box, column in zip(self.given, self.columns, strict=True):
            widths[column] = max(widths[column], 0 if box.kind == "comment" else _size(box).width)
        lefts = list(itertools.accumulate((width + _GAP for width in widths), initial=_GAP / 2))
        return [self._placed(index, lefts, widths) for index in range(len(self.given))]

    def _ends(self) -> list[int]:
        """The boxes that feed nothing. A variable at a block's lower pin waits for the end of that block's rung."""
        sources = {wire.source[0] for wires in self.feeds.values() for wire in wires}
        ends: list[int] = []
        held: list[int] = []
        for index, box in enumerate(self.given):
            if index in sources or box.kind == "rail":
                continue
            if box.kind == "output" and any(wire.source[1] for wire in self.feeds[index]):
                held.append(index)
            else:
                ends += [*held, index] if box.kind == "comment" else [index, *held]
                held = []
        return ends + held

    def _place_rung(self, end: int) -> None:
        first = next(iter(self.feeds[end]), None)
        if first and first.source[0] in self.tops:  # another coil or output of the same rung
            feeder = self.given[first.source[0]]
            level = self.tops[first.source[0]] + _level(feeder.outputs[first.source[1]])
            self._place(end, level - _level(self.given[end].inputs[first.target[1]]), self.columns[end])
        else:
            self.free = [max(self.free) + _CAPTION / 2] * len(self.free)
            self._place(end, self.free[0] + 2 * _CAPTION * bool(first), self.columns[end])
        waiting = self.feeds[end][::-1]
        while waiting:
            wire = waiting.pop()
            (source, output), (target, pin) = wire.source, wire.target
            if source not in self.tops:
                level = self.tops[target] + _level(self.given[target].inputs[pin])
                self._place(source, level - _level(self.given[source].outputs[output]), self.columns[target] - 1)
                waiting += self.feeds[source][::-1]

    def _place(self, index: int, wanted: float, last_column: int) -> None:
        """Keeps the columns up to `last_column` clear, for its wire."""
        box, first = self.given[index], self.columns[index]
        span = range(first, max(first, last_column) + 1)
        behind = span if box.kind in ("input", "output") else range(span.stop)
        caption = _CAPTION if box.kind in ("block", "contact", "coil") else 0
        self.tops[index] = top = max(wanted, *(self.free[column] + caption for column in behind))
        for column in span:
            self.free[column] = top + _size(box).height

    def _placed(self, index: int, lefts: list[float], widths: list[float]) -> Box:
        box, column = self.given[index], self.columns[index]
        _, _, width, height = _size(box)
        if box.kind == "rail":
            return replace(box, place=Rectangle(lefts[-1] if box.inputs else 0, 0, _RAIL, max(self.free) + _CAPTION))
        slack = {"comment": 0, "output": 0, "input": widths[column] - width}.get(box.kind, (widths[column] - width) / 2)
        if box.kind in ("contact", "coil"):
            slack, width = (widths[column] - _SYMBOL) / 2, _SYMBOL
            box = replace(box, outputs=tuple(replace(pin, at=(width, _level(pin))) for pin in box.outputs))
        return replace(box, place=Rectangle(lefts[column] + slack, self.tops[index], width, height))
