"""The engineering view's trend: every change of the chosen signals, from every scan. A message holds

lanes    after the names or the program have changed: each signal's type and labels, or null if there is none
spans    [name, first scan, last scan]: the scans that were seen. Nothing is known of any other
points   [name, scan, value, quality]: each change, and the first scan of a span that continues no other
clock    [scan, logic time in milliseconds]. Between two of these, time rises evenly
run      another after a restart, which scan numbers alone do not always show
"""

from __future__ import annotations

from collections.abc import Sequence

from plc.model.datatypes import TIME, Buffer
from plc.model.program import Signal, Tag
from plc.model.values import MILLISECOND, format_value
from plc.protocols.web.messages import Json, json_value
from plc.protocols.web.probes import NOW, Probes
from plc.protocols.web.published import fingerprint

MOST_LANES = 16
_MOST_POINTS = 50_000  # that wait for one client
_BYTES_OF_A_POINT = 32  # a longer string counts as several
_LONGEST_EXACT_TIME = 10**15  # nanoseconds; past it, a float of milliseconds would lose digits

Point = tuple[str, int, object, str]


def describe_lane(signal: Signal | None) -> Json | None:
    if signal is None or signal.type.count:
        return None
    unit = signal.unit if isinstance(signal, Tag) else ""
    return {"type": signal.type.public_name, "labels": dict(signal.labels), "unit": unit}


def point_of(name: str, scan: int, signal: Signal, memory: Buffer) -> Point:
    value = signal.read(memory)
    is_long = signal.type == TIME and abs(value) >= _LONGEST_EXACT_TIME and value % MILLISECOND
    return name, scan, (format_value if is_long else json_value)(value, signal.type), signal.quality(memory).label


def weight_of(signal: Signal) -> int:
    return 1 + signal.type.size // _BYTES_OF_A_POINT


class _Batch:
    """What waits for the client. Once that is too much, further scans are not seen."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.spans: list[list[object]] = []
        self.weight = 0
        self.scan = -1
        self.has_refused = False

    def takes(self, scan: int) -> bool:
        if scan != self.scan and self.weight >= _MOST_POINTS:
            self.has_refused = True
            return False
        self.scan = scan
        return True


class _Lane:
    def __init__(self, name: str, signal: Signal, batch: _Batch) -> None:
        self._name, self._signal, self._weight = name, signal, weight_of(signal)
        self._scan = -1
        self._last: bytes | None = None
        self.repeats = True  # the next sample counts even if its scan was seen, for a page that has not had it
        self.begin(batch)

    def begin(self, batch: _Batch) -> None:
        self._batch = batch
        self._span: list[object] = []

    def note(self, scan: int, memory: Buffer) -> None:
        """A force or a load between two scans brings the last one again. They belong to the next, as in a recording."""
        batch, continues = self._batch, scan == self._scan + 1 and not self.repeats
        if (scan == self._scan and not self.repeats) or not batch.takes(scan):
            return
        if continues and self._span:
            self._span[2] = scan
        else:
            self._span = [self._name, scan, scan]
            batch.spans.append(self._span)
        seen = fingerprint(self._signal, memory) if continues else None
        if seen is None or seen != self._last:
            batch.points.append(point_of(self._name, scan, self._signal, memory))
            batch.weight += self._weight
        self._scan, self._last, self.repeats = scan, seen, False


class Trend:
    """Every signal listens by itself, so that adding one costs the others no scan."""

    def __init__(self, probes: Probes, run: str) -> None:
        self._probes, self._run = probes, run
        self._lanes: dict[str, _Lane] = {}
        self._described: Json = {}
        self._batch = _Batch()
        self._clock: list[tuple[int, int]] = []

    def follow(self, signals: dict[str, Signal], asked: Sequence[str] = ()) -> None:
        """`asked` also has the names that the program lacks."""
        self._described |= {name: describe_lane(signals.get(name)) for name in asked}
        signals = {name: signal for name, signal in signals.items() if not signal.type.count}
        if not signals:
            self._probes.leave(self._note_time)
        elif not self._lanes:
            self._probes.listen(self._note_time, [NOW])
        for name in self._lanes.keys() - signals.keys():
            self._probes.leave(self._lanes.pop(name).note)
        for name, signal in signals.items():
            if name not in self._lanes:
                self._lanes[name] = _Lane(name, signal, self._batch)
                self._probes.listen(self._lanes[name].note, [signal])
            self._lanes[name].repeats = True

    def _note_time(self, scan: int, memory: Buffer) -> None:
        clock, time = self._clock, NOW.read(memory)
        if clock and clock[-1][0] == scan:
            return
        if len(clock) > 1:
            (first, began), (last, ended) = clock[-2:]
            if (time - began) * (last - first) == (ended - began) * (scan - first):
                clock.pop()
        clock.append((scan, time))

    def take(self) -> list[Json]:
        batch, clock, described = self._batch, self._clock, self._described
        self._batch, self._clock, self._described = _Batch(), [], {}
        for lane in self._lanes.values():
            lane.begin(self._batch)
        if batch.has_refused and self._lanes:  # this brings the last scan again, after which a paused run has none
            self._probes.listen(self._note_time, [NOW])
        if not (batch.spans or described):
            return []
        times = [(scan, time / MILLISECOND) for scan, time in clock]
        seen = {"scan": batch.scan, "spans": batch.spans, "points": batch.points, "clock": times}
        return [{"type": "trend", "run": self._run, "lanes": described, **seen}]
