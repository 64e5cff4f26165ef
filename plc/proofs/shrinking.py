"""Makes a counterexample short and plain. Each change is run natively, and kept if the goal is still met."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from plc.model.datatypes import TIME, Kind, Value
from plc.model.values import MILLISECOND, SECOND
from plc.proofs.claims import Claim
from plc.proofs.freedoms import FreeValue
from plc.proofs.player import EVENT, MOST_EVENTS, Events, Player, Trace
from plc.proofs.rig import Rig
from plc.proofs.stimulus import plain_values
from plc.proofs.workspace import Choice

_FEW_EVENTS = 300  # with more, they are not tried one by one
_SEEDS_TO_TRY = 3000


class _OutOfTime(Exception):
    pass


def tidied(events: Events, choices: Sequence[Choice]) -> Events:
    """In order, and without those that change nothing. Of two for one choice in one scan, the later counts."""
    events = events[np.lexsort((events["scan"], events["choice"]))]
    is_followed = (events["choice"][:-1] == events["choice"][1:]) & (events["scan"][:-1] == events["scan"][1:])
    events = events[~np.append(is_followed, False)[: len(events)]]
    defaults = np.array([each.bits(each.default) for each in choices], np.uint64)[events["choice"]]
    holds = ~np.array([each.is_momentary for each in choices], bool)[events["choice"]]
    has_earlier = holds & (np.append(-1, events["choice"][:-1])[: len(events)] == events["choice"])
    events = events[events["bits"] != np.where(has_earlier, np.roll(events["bits"], 1), defaults)]
    return events[np.argsort(events["scan"], kind="stable")]


class Shrinker:
    def __init__(self, rig: Rig, player: Player, goal: Claim, landmarks: Sequence[Value]) -> None:
        self._rig, self._player, self._goal, self._landmarks = rig, player, goal, landmarks

    def shrunk(self, trace: Trace, seconds: float) -> Trace:
        self._best, self._deadline = (
            trace._replace(events=tidied(trace.events, self._rig.choices)),
            time.monotonic() + seconds,
        )
        try:
            size = None
            while size != (size := (self._best.scans, len(self._best.events))):
                self._steady_inputs()
                self._cut_time()
                self._drop_events()
                self._shorten_waits()
            self._find_seed()
            self._plain_values()
            self._good_qualities()
        except _OutOfTime:
            pass
        return self._best

    def _try(self, events: Events, scans: int | None = None, seed: int | None = None) -> bool:
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        best = self._best
        trial = Trace(
            tidied(events, self._rig.choices),
            best.scans if scans is None else scans,
            best.seed if seed is None else seed,
        )
        if (reached := self._player.play(trial, self._goal, self._deadline)) is not None:
            self._best = Trace(trial.events[trial.events["scan"] <= reached], reached, trial.seed)
        return reached is not None

    def _moved_choices(self) -> list[Choice]:
        """The busiest first."""
        indexes, counts = np.unique(self._best.events["choice"], return_counts=True)
        return [self._rig.choices[index] for index in indexes[np.argsort(-counts, kind="stable")]]

    def _steady_inputs(self) -> None:
        """Each input had best be left alone, or be set once. One that is counted had best change in every scan."""
        for choice in self._moved_choices():
            is_own = self._best.events["choice"] == choice.index
            own, others = self._best.events[is_own], self._best.events[~is_own]
            if len(own) and not self._try(others) and len(own) > 1:
                patterns = self._patterns(choice, own)
                any(self._try(np.concatenate((others, pattern))) for pattern in patterns)

    def _patterns(self, choice: Choice, own: Events) -> Iterator[Events]:
        values, counts = np.unique(own["bits"], return_counts=True)
        usual = values[np.argsort(-counts, kind="stable")][:3].tolist()
        for bits in () if choice.is_momentary else dict.fromkeys((int(own["bits"][-1]), *usual)):
            yield np.array([(1, bits, choice.index)], EVENT)
        pairs = [(each, 0) for each in usual] if choice.is_momentary else []
        pairs += [(max(usual[:2]), min(usual[:2])), (min(usual[:2]), max(usual[:2]))]
        scans = min(self._best.scans, MOST_EVENTS // 2)
        is_regular = len(np.unique(np.diff(own["scan"]))) == 1 and own["scan"][0] <= 2 and own["scan"][1] <= 3
        for pair in pairs if len(own) > 12 and not is_regular else ():
            pattern, before = np.zeros(scans, EVENT), self._best
            pattern["scan"], pattern["choice"] = np.arange(1, scans + 1), choice.index
            pattern["bits"] = np.resize(np.array(pair, np.uint64), scans)
            # It has more events than it replaces, so it must make the run shorter.
            others = before.events[before.events["choice"] != choice.index]
            if self._try(np.concatenate((others, pattern)), before.scans - 1):
                return

    def _without_scans(self, first: int, count: int) -> bool:
        """What was set in the scans that go is set in the next one."""
        events = self._best.events.copy()
        scans = events["scan"]
        scans[:] = np.where(scans < first, scans, np.maximum(scans - count, first))
        return count < self._best.scans and self._try(events, self._best.scans - count)

    def _moments(self) -> list[int]:
        return np.unique(np.concatenate(([1], self._best.events["scan"], [self._best.scans]))).tolist()  # type: ignore[no-any-return]

    def _cut_time(self) -> None:
        def cut(start: int, end: int) -> bool:
            moments = self._moments()
            first, after = moments[min(start, len(moments) - 1)], moments[min(end, len(moments) - 1)]
            scans = self._best.events["scan"]
            later = self._best.events[(scans < first) | (scans >= after)].copy()
            later["scan"] -= (later["scan"] >= after) * (after - first)
            count = after - first
            return count > 0 and (self._try(later, self._best.scans - count) or self._without_scans(first, count))

        _in_ever_smaller_pieces(lambda: len(self._moments()) - 1, cut)

    def _drop_events(self) -> None:
        def drop(start: int, end: int) -> bool:
            return self._try(np.delete(self._best.events, slice(start, end)))

        _in_ever_smaller_pieces(lambda: len(self._best.events), drop)
        for place in reversed(range(len(self._best.events) if len(self._best.events) < _FEW_EVENTS else 0)):
            events = self._best.events  # a pulse needs both its edges gone at once
            later = np.flatnonzero(events["choice"][place:] == events["choice"][place : place + 1])
            if len(later) > 1:
                self._try(np.delete(events, place + later[:2]))

    def _shorten_waits(self) -> None:
        moments = self._moments()
        for first, after in list(pairwise(moments))[::-1] if len(moments) < _FEW_EVENTS else ():
            spare = after - first - 1
            if spare and not self._without_scans(first + 1, spare) and self._without_scans(first + 1, 1):
                spare, count = spare - 1, 1 << spare.bit_length()
                while count := count // 2:
                    spare -= count if count <= spare and self._without_scans(first + 1, count) else 0

    def _find_seed(self) -> None:
        """A run that needs no forced draws is easier to follow."""
        is_forced = np.isin(
            self._best.events["choice"], [each.choices[0].index for each in self._rig.surroundings.seeds]
        )
        if self._best.seed:
            self._try(self._best.events, seed=0)
        if is_forced.any():
            events, halfway = self._best.events[~is_forced], (time.monotonic() + self._deadline) / 2
            any(time.monotonic() > halfway or self._try(events, seed=seed) for seed in range(_SEEDS_TO_TRY))

    def _plain_values(self) -> None:
        seeds = {each.choices[0] for each in self._rig.surroundings.seeds}
        for place in reversed(range(len(self._best.events) if len(self._best.events) < _FEW_EVENTS else 0)):
            if (
                place < len(events := self._best.events.copy())
                and (choice := self._rig.choices[events["choice"][place]]) not in seeds
            ):
                for value in self._plainer(choice, choice.value(int(events["bits"][place]))):
                    events["bits"][place] = choice.bits(value)
                    if self._try(events):
                        break

    def _good_qualities(self) -> None:
        """A polled input starts with bad quality. A run that sets it had best make it good, if that will do."""
        for freedom in self._rig.surroundings.freedoms:
            if isinstance(freedom, FreeValue) and (quality := freedom.quality) and quality.default:
                events = self._best.events
                own = events[np.isin(events["choice"], [each.index for each in freedom.choices])]
                if len(own) and quality.index not in own["choice"]:
                    self._try(np.append(events, np.array([(own["scan"][0], 0, quality.index)], EVENT)))

    def _plainer(self, choice: Choice, value: Value) -> Iterator[Value]:
        rounded = []
        if choice.type is TIME:
            units = (3600 * SECOND, 60 * SECOND, SECOND, MILLISECOND)
            rounded = [(value // unit + up) * unit for unit in units for up in (0, 1)]
        elif choice.type.kind is Kind.REAL and math.isfinite(value):
            rounded = [choice.type.wrap(float(f"{value:.{digits}g}")) for digits in range(1, 7)]
        for other in (*plain_values(choice, self._landmarks)[:60], *rounded):
            if other == value:
                return
            if choice.limits[0] <= other <= choice.limits[1]:
                yield other


def _in_ever_smaller_pieces(length: Callable[[], int], remove: Callable[[int, int], bool]) -> None:
    """Tries to remove each half, then each quarter and so on. Where that fails for many in a row, it gives up."""
    size, failures = 1 << length().bit_length(), 0
    while (size := size // 2) and (failures < 64 or length() < _FEW_EVENTS):
        start = 0
        while start < length():
            is_removed = remove(start, min(start + size, length()))
            start, failures = (start, 0) if is_removed else (start + size, failures + 1)
