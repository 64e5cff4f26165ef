"""Any scan of a run, from the nearest checkpoint before it. `moment.py` says what a place is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from plc.core.alarms.journal import AlarmJournal
from plc.core.engine import Engine
from plc.core.past.checkpoints import Checkpoint, Checkpoints, work_between_checkpoints
from plc.core.past.cursor import Cursor
from plc.core.past.moment import Entry, Moment
from plc.core.past.pace import Pace
from plc.core.past.tape import Tape
from plc.core.past.watcher import Change, Watcher
from plc.core.recording.repeating import well_formed
from plc.core.requests import Reason, Refused
from plc.model.program import Signal

_MOST_NEAR_BYTES = 16_000_000
_NEAR_FRACTION = 8  # of the usual work between two checkpoints


class Stretch(NamedTuple):
    """The scans from the start of a run, or from a restored snapshot, up to the next restore."""

    place: int  # the last before them
    shift: int  # what their numbers lack of their places


class Past(ABC):
    """It has no thread and no clock. Its methods may take turns at `Pace.breathe`, but may not run at the same time."""

    def __init__(self, tape: Tape, pace: Pace, checkpoints: Checkpoints) -> None:
        self._tape, self._pace, self._checkpoints = tape, pace, checkpoints
        self._near = deque[Checkpoint]()  # left by the last seeks, so that a step back is quick in a slow program
        self._stretches = [Stretch(0, 0)]
        self.last = 0

    @property
    def first(self) -> int:
        """The earliest place. Of its scan only the outcome is known."""
        return self._checkpoints[0].place

    @property
    def has_start(self) -> bool:
        """Whether it begins where the run began, and not at a later part or after the oldest scans were dropped."""
        return "qualities" not in self._tape.header and self._checkpoints[0].position == (0, 0)

    @abstractmethod
    def reach(self, place: int) -> None:
        """Makes `last` at least that, if the run went so far."""

    @abstractmethod
    def is_verified(self, place: int) -> bool:
        """Whether a checksum from that place or a later one has matched."""

    def _confirm(self, cursor: Cursor) -> None:  # noqa: B027
        """Raises `Mismatch` if what the cursor has given is wrong. It may move the cursor on."""

    # Places and scans

    @property
    def has_restores(self) -> bool:
        return len(self._stretches) > 1

    def scan_of(self, place: int) -> int:
        return place - self._stretches[self._stretch_at(place)].shift

    def _stretch_at(self, place: int) -> int:
        return max(0, bisect_right(self._stretches, place - 1, key=lambda each: each.place) - 1)

    def _span(self, number: int) -> range:
        """The places of a stretch."""
        start = self._stretches[number].place + 1 if number else self.first
        return range(start, (self._stretches[number + 1].place if number + 1 < len(self._stretches) else self.last) + 1)

    def places_of(self, scan: int) -> list[int]:
        """Each time that the run had that number, as far as it is known."""
        self.reach(scan + self._stretches[-1].shift)
        return [scan + each.shift for at, each in enumerate(self._stretches) if scan + each.shift in self._span(at)]

    def place_of(self, scan: int, near: int | None = None) -> int:
        """The last time that the run had that number, unless the scans around `near` have it."""
        if not (places := self.places_of(scan)):
            raise self._outside(scan)
        own = None if near is None else scan + self._stretches[self._stretch_at(near)].shift
        return own if own in places else places[-1]

    def place_at_time(self, time: int, near: int | None = None) -> int:
        """Of the last scan at or before that logic time. The cycle may have changed, so each guess is looked at."""
        guess = self.last if near is None else min(max(near, self.first), self.last)
        moment, stretch = self.at(guess), self._stretch_at(guess)
        self.reach(guess + (time - moment.time) // moment.program.interface.cycle)
        span = self._span(stretch)
        low, high = span[0], span[-1]
        while True:
            scans = (time - moment.time) // moment.program.interface.cycle
            low, high = (guess, high) if scans >= 0 else (low, guess - 1)
            if high < low or (low == high == guess == span[-1] and scans > 0):
                raise Refused(
                    Reason.RANGE, f"that time is {'before the first' if scans < 0 else 'after the last'} scan"
                )
            if low == high == guess:
                return guess
            guess = min(max(guess + scans, low + (low < high)), high)
            moment = self.at(guess)

    def _outside(self, scan: int) -> Refused:
        spans = (span for span in map(self._span, range(len(self._stretches))) if span)
        numbers = [self.scan_of(place) for span in spans for place in (span[0], span[-1])]
        return Refused(
            Reason.RANGE, f"there is no scan {scan} here: the past has scans {min(numbers)} to {max(numbers)}"
        )

    def _require(self, place: int) -> None:
        self.reach(place)
        if not self.first <= place <= self.last:
            raise self._outside(self.scan_of(place))

    # Moments

    def at(self, place: int, after: int = 0) -> Moment:
        """As that scan left it, or after so many of the events that came before the next, or all if there are fewer."""
        self._require(place)
        with well_formed():
            cursor = self._cursor_at(place)
            cursor.take_events(after)
            moment = cursor.moment()
            moment = replace(moment, following=cursor.count_following())
            self._confirm(cursor)
        return moment

    def before(self, place: int) -> Moment:
        """As the code of that scan found it. Its `scan` and `time` are still those of the scan before."""
        self._require(place)
        self._require(place - 1)
        with well_formed():
            cursor = self._cursor_at(place - 1)
            cursor.apply_inputs()
            return replace(cursor.moment(), place=place)

    def cursor(self, place: int, wrap: Callable[[Engine], Engine]) -> Cursor:
        """One that stands just after that scan, and that runs each program's code through `wrap`."""
        self._require(place)
        return Cursor(self._tape, self._cursor_at(place).checkpoint(level=0), wrap=wrap)

    def breathe(self) -> None:
        """For long work that replays nothing."""
        self._pace.breathe()

    def advance(self, cursor: Cursor, most: int) -> None:
        """Runs it for one burst of at most so many scans."""
        with well_formed():
            self._run(cursor, most)

    def _start_for(self, place: int) -> Checkpoint:
        near = (each for each in self._near if self.first <= each.place < place)
        return max(self._checkpoints.before(place), *near, self._checkpoints[0], key=lambda each: each.place)

    def _cursor_at(self, place: int) -> Cursor:
        cursor = Cursor(self._tape, self._start_for(place), AlarmJournal())
        spacing, work = work_between_checkpoints(len(cursor.machine.memory) * 2) // _NEAR_FRACTION, 0
        # The last scan is a burst of its own, so that the cursor knows what entered it.
        while cursor.place < place:
            work += self._run(cursor, max(1, place - 1 - cursor.place))
            if work > spacing and cursor.place < place:
                self._keep_near(cursor.checkpoint(level=0))
                work = 0
        return cursor

    def _run(self, cursor: Cursor, most: int) -> int:
        self._pace.breathe()
        count, work = self._pace.run(cursor, most)
        if not count:
            raise self._outside(cursor.machine.scans + 1)
        return work

    def _keep_near(self, checkpoint: Checkpoint) -> None:
        self._near.append(checkpoint)
        while len(self._near) > 1 and (len(self._near) > 200 or len(self._near) * checkpoint.size > _MOST_NEAR_BYTES):
            self._near.popleft()

    # Searches

    def _watcher(self, signal: str | Signal, place: int, quality: bool) -> Watcher:
        self._require(place)
        generation = self.at(place).generation if isinstance(signal, Signal) else 0
        return Watcher(self._tape, self._pace, signal, generation, quality)

    def _batches(self, watcher: Watcher, first: int, last: int) -> Iterator[list[Change]]:
        with well_formed():
            yield from watcher.changes(self._start_for(first + 1), first, last)

    def changes(self, signal: str | Signal, first: int, last: int, quality: bool = True) -> Iterator[Change]:
        """The signal's bytes at `first`, and then after each scan up to `last` that changed them."""
        self._require(first)
        for batch in self._batches(self._watcher(signal, last, quality), first, last):
            yield from batch

    def next_change(self, signal: str | Signal, place: int, quality: bool = True) -> int | None:
        """The first later scan that left it otherwise than the scan before."""
        watcher = self._watcher(signal, place, quality)
        while place < self.last or self._grows():
            first, place = place, self.last
            changes = (change for batch in self._batches(watcher, first, place) for change in batch)
            if found := next((change for change in changes if change[0] > first), None):
                return found[0]
        return None

    def _grows(self) -> bool:
        last = self.last
        self.reach(last + max(1000, (last - self.first) // 4))
        return self.last > last

    def last_change(self, signal: str | Signal, place: int, quality: bool = True) -> int | None:
        """The last scan, up to that one, that left it otherwise than the scan before."""
        watcher = self._watcher(signal, place, quality)
        for first, last in self._backwards(place):
            found = max(batch[-1][0] for batch in self._batches(watcher, first, last) if batch)
            if found > first:
                return found
        return None

    def _backwards(self, place: int) -> Iterator[tuple[int, int]]:
        """Spans that begin at checkpoints. They grow, since each costs a new cursor."""
        size = 1
        while place > self.first:
            first = self._start_for(place + 1 - size).place
            yield first, place
            place, size = first, 2 * (place - first)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """What entered the scans from `first` to `last`. After the last scan of all, `last + 1` has what came then."""
        self.reach(last)
        with well_formed():
            cursor = Cursor(self._tape, self._start_for(first))
            while cursor.place < min(last, self.last + 1):
                cursor.take_events()
                yield from cursor.waiting if cursor.place + 1 >= first else ()
                if cursor.place >= self.last:
                    return
                self._run(cursor, self.last - cursor.place)

    def last_entry(self, place: int, wanted: Callable[[Entry], bool]) -> Entry | None:
        """The last that entered that scan or an earlier one."""
        self.reach(place)
        for first, last in self._backwards(place):
            if found := deque(filter(wanted, self.entries(first + 1, last)), maxlen=1):
                return found[0]
        return None
