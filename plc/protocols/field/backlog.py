"""The changes of a device's outputs that wait for its line, oldest first.

Each is a whole image, so dropping one loses only the values that the next one replaces. Say that a setpoint moves in
every scan, and the line is busy while a command goes 0, 3, 0. Then each image in which only the setpoint has moved is
replaced by the next. The two in which the command has changed stay, each with the setpoint of its own scan.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from enum import IntEnum

from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import Image

_MOST_SWITCHES, _MOST_STEPS, MOST_CHANGES = 4, 8, 256


class Weight(IntEnum):
    """How much it matters that the device gets just this change."""

    NONE = 0
    DRIFT = 1  # of an on-change REAL or TIME, of which the newest value will do
    SWITCH = 2  # of a BOOL that every poll writes
    STEP = 3  # of any other on-change value, which the next may replace once the line is behind
    EDGE = 4  # of an on-change BOOL or whole number from or to zero, as a command's pulse is


@dataclass(eq=False, slots=True)
class Change:
    image: Image
    weight: Weight
    made_at: float


class Backlog:
    def __init__(self) -> None:
        self._changes: deque[Change] = deque()

    @property
    def first(self) -> Change | None:
        """It stays until it is `done`, so that a write which was cut short can go on."""
        return self._changes[0] if self._changes else None

    def add(self, image: Image, weight: Weight) -> bool:
        """Says whether it overflowed, and so lost its oldest change."""
        changes = self._changes
        last = changes[-1].weight if changes else Weight.NONE
        if last is Weight.DRIFT or (last is Weight.STEP and len(changes) >= _MOST_STEPS):
            changes.pop()
        changes.append(Change(image, weight, time.monotonic()))
        if weight is Weight.SWITCH:
            switches = [each for each in changes if each.weight is Weight.SWITCH]
            if len(switches) > _MOST_SWITCHES + 1:  # one is being written
                changes.remove(switches[1])
        if has_overflowed := len(changes) > MOST_CHANGES:
            changes.popleft()
        return has_overflowed

    def done(self, change: Change) -> None:
        if self.first is change:
            self._changes.popleft()

    def clear(self) -> int:
        """Gives the number of edges that it dropped."""
        edges = sum(each.weight is Weight.EDGE for each in self._changes)
        self._changes.clear()
        return edges

    def translate(self, translated: Callable[[Image], Image]) -> None:
        """For a new program. Only the changes of on-change outputs are kept."""
        kept = (each for each in self._changes if each.weight >= Weight.STEP)
        self._changes = deque(Change(translated(each.image), each.weight, each.made_at) for each in kept)
