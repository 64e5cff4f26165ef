"""Where in a run an alarm came, a program was loaded, the mode changed, or a signal was forced."""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from plc.core.alarms.events import AlarmEvent, Change

KINDS = ("alarm", "load", "mode", "force", "restore")
_MOST = 200_000  # of one kind
_LONGEST_TEXT = 200


class Mark(NamedTuple):
    kind: str
    place: int
    after: int
    text: str
    more: int = 0  # how many others of its kind it stands for


class Outline(NamedTuple):
    """What a timeline shows of a whole run."""

    first: int
    last: int
    marks: list[Mark]
    has_dropped: bool = False  # the oldest past is gone
    expected: int | None = None  # the last scan of a recording that is still being replayed, or 0 if that is unknown
    problem: str = ""  # why a recording ends early
    is_cut: bool = False


class _Row:
    """One kind's marks in order. They are held in columns, since a chattering alarm brings very many."""

    def __init__(self) -> None:
        self.places, self.afters, self.texts = array("q"), array("q"), list[str]()

    def drop(self, count: int) -> None:
        del self.places[:count], self.afters[:count], self.texts[:count]


class Marks:
    def __init__(self) -> None:
        self._rows = {kind: _Row() for kind in KINDS}

    def add(self, kind: str, place: int, after: int, text: str) -> None:
        row = self._rows[kind]
        at = bisect_right(row.places, place)
        row.places.insert(at, place)
        row.afters.insert(at, after)
        row.texts.insert(at, sys.intern(text[:_LONGEST_TEXT]) if kind == "alarm" else text[:_LONGEST_TEXT])
        if len(row.places) > _MOST:
            row.drop(_MOST // 4)

    def add_alarms(self, events: Iterable[AlarmEvent], shift: int = 0) -> None:
        """`shift` is what the scans' numbers lack of their places."""
        for event in events:
            if event.change is Change.RAISED:
                self.add("alarm", event.at.scan + shift, 0, f"alarm {event.name}")

    def drop_before(self, place: int) -> None:
        for row in self._rows.values():
            row.drop(bisect_left(row.places, place))

    def _mark(self, kind: str, at: int, more: int = 0) -> Mark:
        row = self._rows[kind]
        return Mark(kind, row.places[at], row.afters[at], row.texts[at], more)

    def spread(self, first: int, last: int, most: int) -> list[Mark]:
        """At most so many of each kind. One stands for all those that a slider could not tell from it."""
        found, width = [], (last - first) // most + 1
        for kind, row in self._rows.items():
            at, end = bisect_left(row.places, first), bisect_right(row.places, last)
            while at < end:
                following = bisect_left(row.places, row.places[at] + width, at, end)
                found.append(self._mark(kind, at, following - at - 1))
                at = following
        return found

    def next_to(self, kinds: Iterable[str], place: int, after: int, direction: int) -> Mark | None:
        """The nearest one that comes later, or with a negative `direction` earlier."""
        found = []
        for kind in kinds:
            row = self._rows[kind]
            low, high = bisect_left(row.places, place), bisect_right(row.places, place)
            if direction > 0:
                at = bisect_right(row.afters, after, low, high)
            else:
                at = bisect_left(row.afters, after, low, high) - 1
            if 0 <= at < len(row.places):
                found.append(self._mark(kind, at))
        return min(found, key=lambda mark: (direction * mark.place, direction * mark.after), default=None)
