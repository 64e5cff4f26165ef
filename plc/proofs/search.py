"""Looks for the goals by running the program at random, at the speed of the native scan.

It works in stretches of any length from one scan to millions. Each starts from the beginning or from a state that was
kept because it showed something new: a BOOL that had never been true, or a counter that had never been so large. Rare
states are chosen most often, so the search works its way down a long sequence.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from plc.backend.smt.cells import Cell
from plc.backend.smt.samples import Column
from plc.backend.smt.solver import Steps
from plc.model.datatypes import Kind, Value
from plc.model.lazy_dataclasses import dataclass
from plc.proofs.claims import Claim
from plc.proofs.player import ALWAYS, EVENT, MOST_DRIVERS, Driver, Events, Player, Stop, Trace
from plc.proofs.rig import Rig
from plc.proofs.stimulus import Stimulus
from plc.proofs.workspace import Choice

_SCALES = 8  # of a stretch's length, each eight times the one before
_LONGEST_STRETCH = 0.3  # seconds
_NEVER = 1 << 62  # as a number of scans
_LOOKS = 16  # at the state, in one stretch
_MOST_NEWS, _LONGEST_WITH_NEWS = 24, 300_000
_MOST_SAMPLES = 20_000
_MOST_KEPT_BYTES = 300_000_000
_BUCKETS = 96  # for each cell: a small number has one of its own, and a larger one goes by its magnitude


@dataclass(eq=False, slots=True)
class _Waypoint:
    state: bytes
    scans: int
    seed: int
    events: Events  # since the one before
    before: _Waypoint | None = None
    drivers: Sequence[Driver] = ()  # that kept moving on the way here
    uses: int = 0


class Search:
    def __init__(self, rig: Rig, player: Player, cells: Sequence[Cell]) -> None:
        """`cells` hold the state on which the claims depend."""
        self._rig, self._player, self._random = rig, player, Random(0)
        self.found: dict[Claim, Trace] = {}
        self.open = dict.fromkeys(rig.goals)
        self.scans = self.longest_run = 0
        self._cells = {cell: place for place, cell in enumerate(cells)}
        self._memory = np.frombuffer(player.memory, np.uint8, player.state_size)
        # Each cell's bytes, and then its last byte again until there are eight.
        self._bytes = np.array(
            [[cell.offset + min(at, cell.type.width - 1) for at in range(8)] for cell in cells], np.intp
        ).reshape(-1, 8)
        self._shifts = np.array([64 - 8 * cell.type.width for cell in cells], np.int64)
        self._fineness = np.array([4 if cell.type.width <= 2 else 1.2 for cell in cells])  # buckets to an octave
        self._is_telling = np.array([cell.type.kind is not Kind.REAL for cell in cells], bool)
        self._visits = np.zeros((len(cells), _BUCKETS), np.int64)
        self._nearest = np.full((len(cells), _BUCKETS), _NEVER)  # the fewest scans that led there
        self._waypoints: dict[int, _Waypoint] = {}  # by the place in those two tables
        self._firsts: list[_Waypoint] = []  # of each kind of state
        self._kept_bytes = 0
        self._first_places = np.arange(len(cells)) * _BUCKETS
        self._samples: list[Column] = []
        self._most_samples = min(_MOST_SAMPLES, _MOST_KEPT_BYTES // 32 // (len(cells) + 1) + 10)
        self._kinds: set[int] = set()
        self.looks = self.last_news = 0  # the second is the look that last saw a new kind of state
        self._root: _Waypoint | None = None

    def begin_with(self, trace: Trace, deadline: float) -> bool:
        """For assumptions that a random first scan would hardly keep. Says whether this run keeps them."""
        if self._player.play(trace, None, deadline) is None:
            return False
        self._root = _Waypoint(self._player.state(), trace.scans, trace.seed, trace.events)
        self.longest_run = max(self.longest_run, trace.scans)
        return True

    def samples(self) -> tuple[int, dict[Cell, Column]]:
        rows = np.array(self._samples, np.uint8).reshape(len(self._samples), len(self._cells), 8)
        columns = {
            cell: rows[:, place, : cell.type.width].copy().view(cell.type.code)[:, 0]
            for cell, place in self._cells.items()
        }
        return len(rows), columns

    def steps(self, choices: Sequence[Choice], cells: Iterable[Cell], landmarks: Sequence[Value]) -> Steps[None]:
        """It moves those choices, and seeks new values in those cells. It never ends."""
        stimulus, seconds = Stimulus(choices, landmarks, self._random), [0.0] * (_SCALES + 1)
        # One more kind of stretch is just long enough for one of the program's timers or counters to run out.
        cycle = self._rig.sides[0].program.interface.cycle
        waits = [
            mark // cycle if mark >= 2 * cycle else mark for mark in landmarks if isinstance(mark, int) and mark > 8
        ]
        is_watched = np.zeros(self._visits.shape, bool)
        is_watched[[self._cells[cell] for cell in cells]] = True
        if not self.scans:  # it finds out how long a scan takes
            self._player.play(Trace(np.empty(0, EVENT), 5000), None, time.monotonic() + 0.02)
        while True:
            scale, began = seconds.index(min(seconds)), time.monotonic()
            scans = (
                round(8 ** (scale + self._random.random()))
                if scale < _SCALES
                else round(1.3 * self._random.choice(waits or [8]))
            )
            share = _SCALES / 2 if scale == _SCALES and waits else 1
            # A long stretch waits until as much time has gone into the short ones.
            if (cost := min(scans * self._player.seconds_a_scan, _LONGEST_STRETCH)) > 2 * seconds[0] + 0.001:
                seconds[scale] += cost / 8 / share
                continue
            self._stretch(self._start(is_watched), stimulus, scans, began + _LONGEST_STRETCH)
            seconds[scale] += (time.monotonic() - began) / share
            yield

    def _start(self, is_watched: Column) -> _Waypoint:
        random = self._random
        if self._firsts and random.random() < 0.45:
            first = min(random.choices(self._firsts, k=4), key=lambda each: each.uses)
            first.uses += 1
            return first
        if random.random() < 0.7 and len(places := np.flatnonzero(is_watched & (self._nearest < _NEVER))):
            weights = np.cumsum(1 / self._visits.ravel()[places])
            place = int(places[min(np.searchsorted(weights, random.random() * weights[-1]), len(places) - 1)])
            self._visits.ravel()[place] += 1
            return self._waypoints[place]
        if self._root and random.random() < 0.5:
            return self._root
        seed = random.randrange(1000) if any(side.program.seeds for side in self._rig.sides) else 0
        return _Waypoint(self._player.start(seed), 0, seed, np.empty(0, EVENT))

    def _stretch(self, start: _Waypoint, stimulus: Stimulus, scans: int, deadline: float) -> None:
        player, (moving, setting), settling = self._player, stimulus.drivers(scans), 1
        if start.drivers and self._random.random() < 0.5:  # what got this far may get further
            heirs = {each.choice: each for each in start.drivers if self._random.random() < 0.85}
            others = [each for each in moving if each.choice not in heirs and self._random.random() < 0.3]
            moving = [*heirs.values(), *others][:MOST_DRIVERS]
            setting = [each for each in setting if each.choice not in heirs][: MOST_DRIVERS - len(moving)]
        if self._rig.assumptions:  # a scan that breaks one is undone, so each value gets several tries
            setting, settling = [each._replace(chance=ALWAYS // 3) for each in setting], 8
        player.look_for(self.open)
        player.improvise(start.state, [*moving, *setting], self._random.getrandbits(64))
        news_left = _MOST_NEWS if scans < _LONGEST_WITH_NEWS else 0
        player.mind_news(news_left > 0)
        stop, looks = player.run(settling, deadline), min(scans, _LOOKS)
        player.keep_drivers(len(moving))
        while stop in (0, Stop.FOUND, Stop.FULL, Stop.NEWS):
            if player.scans > start.scans:
                self._look_around(start, moving, is_news=stop == Stop.NEWS)
            if stop == Stop.NEWS:
                player.mind_news((news_left := news_left - 1) > 0)
            elif stop or not (looks := looks - 1) or time.monotonic() > deadline:
                break
            # At uneven distances, so that the looks see all phases of what repeats.
            stop = player.run(self._random.randint(1, 2 * scans // min(scans, _LOOKS)), deadline)
        self.scans += player.scans - start.scans
        self.longest_run = max(self.longest_run, player.scans)
        if stop == Stop.FOUND:
            trace = self._trace(_Waypoint(b"", player.scans, start.seed, player.noted_events(), start))
            for goal in list(filter(player.has_reached, self.open)):
                self.found[goal] = trace
                del self.open[goal]

    def _look_around(self, start: _Waypoint, drivers: Sequence[Driver], is_news: bool) -> None:
        player, row, scans = self._player, self._memory[self._bytes], self._player.scans
        numbers = np.abs((row.view(np.int64)[:, 0] << self._shifts >> self._shifts).astype(float))
        buckets = np.where(numbers < 32, numbers, 12 + self._fineness * np.log2(numbers + 1)).astype(np.intp)
        buckets *= self._is_telling
        places = self._first_places + buckets
        visits, nearest = self._visits.ravel(), self._nearest.ravel()
        counts = visits[places] = visits[places] + 1
        self._keep_sample(row, buckets, is_rare=bool(len(counts)) and counts.min() < 4)
        is_better = nearest[places] > scans
        if self._random.random() < 0.02:  # so that no single state, which may be a dead end, stands for a feature
            is_better |= counts < 50
        if (is_news or is_better.any()) and self._kept_bytes < _MOST_KEPT_BYTES:
            waypoint = _Waypoint(player.state(), scans, start.seed, player.noted_events(), start, drivers)
            self._kept_bytes += len(waypoint.state) + waypoint.events.nbytes
            self._firsts += [waypoint] if is_news else []
            nearest[places[is_better]] = scans
            self._waypoints.update(dict.fromkeys(places[is_better].tolist(), waypoint))

    def _keep_sample(self, row: Column, buckets: Column, is_rare: bool) -> None:
        """One of each kind, and a few more of the first kinds for the sake of the numbers in them."""
        kind = hash(np.minimum(buckets, 5).tobytes())
        self.looks += 1
        if kind not in self._kinds and len(self._kinds) < 100 * _MOST_SAMPLES:
            self._kinds.add(kind)
            self.last_news = self.looks
        if len(self._samples) < self._most_samples:
            if is_rare or self.last_news == self.looks or len(self._samples) < 500:
                self._samples.append(row)
        elif is_rare or self.last_news == self.looks:
            self._samples[self._random.randrange(self._most_samples)] = row

    def _trace(self, end: _Waypoint) -> Trace:
        parts, waypoint = [end.events], end
        while waypoint.before:
            waypoint = waypoint.before
            parts.append(waypoint.events)
        return Trace(np.concatenate(parts[::-1]), end.scans, end.seed)
