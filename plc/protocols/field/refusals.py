"""The writes that a device refuses."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable

from plc.core.registers.blocks import Block
from plc.core.registers.points import Point
from plc.model.program import Address

# Long enough for the logic and for clients to see that a pulse was refused, though the write that ended it was taken.
SHOWN_FOR_SECONDS = 1.0


class Refusals:
    def __init__(self, log: Callable[[str], None], shown_for: float = SHOWN_FOR_SECONDS) -> None:
        self._log, self._shown_for = log, shown_for
        self._places: set[Address] = set()  # whose last write was refused
        self._logged: set[str] = set()
        self.shown_until = -math.inf
        self.latest = ""

    @property
    def are_current(self) -> bool:
        return bool(self._places) or time.monotonic() < self.shown_until

    def note(self, block: Block, reason: str) -> None:
        self.note_failure(f"refuses a write of '{block.points[0].tag.name}' to {block.extent} ({reason})")
        self._places.update(point.address for point in block.points)

    def note_failure(self, text: str) -> None:
        """The log gets each text once, until the device has taken all its writes again."""
        if not self.are_current:
            self._logged.clear()
        if text not in self._logged:
            self._logged.add(text)
            self._log(text)
        self.latest, self.shown_until = text, time.monotonic() + self._shown_for

    def is_refused(self, point: Point) -> bool:
        return point.address in self._places

    def note_taken(self, block: Block) -> None:
        if self._places:
            self._places.difference_update(point.address for point in block.points)

    def take_over(self, old: Refusals, points: Iterable[Point]) -> None:
        self._places = old._places & {point.address for point in points}
        self._logged, self.shown_until, self.latest = old._logged, old.shown_until, old.latest
