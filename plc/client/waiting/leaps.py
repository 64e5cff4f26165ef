"""Waits for a condition that is known to depend on memory alone, by leaping from one change of that to the next."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from plc.client.local_target import LocalTarget
from plc.client.waiting.bands import Band, BandJudge, Comparison, Probe, band_of, pinned_bands
from plc.client.waiting.purity import purity
from plc.core.change_log import spans_of
from plc.core.system_watch import make_watch
from plc.core.watch import Judge, Watch

if TYPE_CHECKING:
    from plc.client.waiting.expression import Expression

_MOST_WATCHES, _MOST_BANDS = 200, 200
# A leap costs as much as a few plain scans. After a shorter one than this, some scans are taken one at a time.
_SHORT_LEAP, _PLAIN_SCANS = 4, 50
# Finding the bands costs as much as so many calls of a function. They are tried that often only while they pay,
# since a try may also take a compile.
_CALLS_BETWEEN_BANDS, _CALLS_BEFORE_BANDS = 300, 2000


class Spied(Protocol):
    _spy: Callable[[str, Any], Any] | None


class Leaps:
    """Each method says whether the condition, which has been false so far, came true by the scan `last`.

    It gives None where the rest of the wait must go scan by scan, as it must once a system's member has failed.
    """

    def __init__(self, target: LocalTarget) -> None:
        self._target = target
        self._core, self._engine, self._machine = target.core, target.engine, target.core.machine
        self._signal = lru_cache(None)(target.program.signal)
        self._watches: dict[object, Watch] = {}
        self._band_judges: dict[tuple[tuple[int, int], ...], BandJudge] = {}
        self._calls_until_bands = _CALLS_BEFORE_BANDS

    def _watch(self, key: object, spans: Callable[[], Iterable[range]]) -> Watch:
        if (watch := self._watches.get(key)) is None:
            if len(self._watches) >= _MOST_WATCHES:
                self._watches.clear()
            watch = self._watches[key] = make_watch(self._core, self._engine, time.monotonic, spans())
        return watch

    def until_expression(self, expression: Expression, last: int) -> bool | None:
        machine, watch = self._machine, self._watch(expression, lambda: expression.spans)
        while left := last - machine.scans:
            if not self._target.runs_by_itself:
                return None
            watch.step(left, expression.judge)
            if expression():
                return True
        return False

    def until_function(self, function: Callable[[], object], controller: Spied, last: int) -> bool | None:
        if not (pure := purity(function, controller)):
            return None
        first_values: dict[str, Any] = {}  # of all that it has read, since what it reads may depend on the values

        def note(name: str, value: Any) -> Any:
            first_values.setdefault(name, value)
            return value

        def spans() -> list[range]:
            return [span for name in first_values for span in spans_of(self._signal(name))]

        machine, is_busy = self._machine, False
        try:
            controller._spy = note
            while not function():
                if not (left := last - machine.scans):
                    return False
                if not self._target.runs_by_itself:
                    return None
                self._calls_until_bands -= 1
                tries_bands = self._calls_until_bands <= 0 and not pure.tests_identity
                judge = self._band_judge(function, controller, first_values) if tries_bands else None
                controller._spy, first = None, machine.scans
                if judge or not is_busy:
                    self._watch(tuple(first_values), spans).step(left, judge)
                    is_busy = machine.scans - first < _SHORT_LEAP
                else:
                    self._scan_by_scan(function, min(left, _PLAIN_SCANS))
                    is_busy = False
                if tries_bands:
                    has_paid = judge and machine.scans - first >= _CALLS_BETWEEN_BANDS
                    self._calls_until_bands = _CALLS_BETWEEN_BANDS if has_paid else _CALLS_BEFORE_BANDS
                controller._spy = note
            return True
        finally:
            controller._spy = None

    def _scan_by_scan(self, function: Callable[[], object], scans: int) -> None:
        """It ends early once the function is true."""
        step = self._core.step
        self._calls_until_bands -= scans
        for _ in range(scans):
            step(1)
            if function():
                return

    def _band_judge(self, function: Callable[[], object], controller: Spied, first: Mapping[str, Any]) -> Judge | None:
        """The numbers that have moved get probes, and all else that the function reads is pinned."""
        comparisons: dict[str, list[Comparison]] = {}

        def probe(name: str, value: Any) -> Any:
            has_moved = type(value) in (int, float) and math.isfinite(value) and value != first[name]
            return Probe(value, comparisons.setdefault(name, [])) if has_moved else value

        controller._spy, memory, bands = probe, self._machine.memory, list[Band]()
        with suppress(TypeError, ArithmeticError):
            bool(function())
            for name in first:
                value, *quality = spans_of(signal := self._signal(name))
                if name in comparisons:
                    bands.append(band_of(signal, memory, comparisons[name]))
                for span in quality if name in comparisons else (value, *quality):
                    if len(span) > _MOST_BANDS:
                        return None
                    bands += pinned_bands(span, memory)
            if comparisons and len(bands) <= _MOST_BANDS:
                places = tuple((band.offset, band.width) for band in bands)
                if places not in self._band_judges:
                    self._band_judges[places] = BandJudge(bands, len(memory))
                return self._band_judges[places].within(bands)
        return None
