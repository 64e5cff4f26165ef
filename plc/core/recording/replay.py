"""Runs a recording again, unpaced."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from plc.core.alarm_reports import stamp_of
from plc.core.alarms.journal import AlarmJournal
from plc.core.alarms.log import AlarmLog, states_in
from plc.core.carry_over import plan_carry_over
from plc.core.check_failures import CheckFailure, CheckFailures
from plc.core.engine import Engine
from plc.core.events import AlarmsChanged, CoreEvent, Loaded, Restored
from plc.core.machine import Machine
from plc.core.recording.file import Event, start_of
from plc.core.recording.recorded_program import RecordedProgram
from plc.core.recording.repeating import checked_input, repeat_event, repeat_load, scans_before, well_formed
from plc.core.recording.verdict import Verdict
from plc.core.requests import Request
from plc.core.state import stateful
from plc.core.system.core import make_core
from plc.model.datatypes import Buffer, DataType, Quality
from plc.model.program import Program, Signal, Tag, UnknownSignal
from plc.model.values import format_value


class Replay:
    """With an `edited` program, that one gets the recorded inputs, and checksums and online changes are passed over."""

    def __init__(self, header: Event, events: Iterable[Event], edited: Engine | None = None) -> None:
        self._header, self._events, self._is_edited = header, events, edited is not None
        self.verdict, self.inputs = Verdict(), 0
        self._alarm_log: AlarmLog | None = None
        with well_formed():
            self.seed = header["seed"]
            self._follow(RecordedProgram(header, header, edited))
            machine = self.engine.machine(self.seed)
            self._recorded.restore(start_of(header), machine.memory)
            if self._is_edited and self.program.charts and start_of(header)["state"]:
                self._fit_charts(machine.memory)
            self._core = make_core(machine, self._take_event)
            self._checks = CheckFailures(machine)
            self.check_failures: dict[tuple[str, bool, bool], CheckFailure] = {}  # the first of each sort
            self.scans_before = machine.scans
            self.verdict.restored(0, machine.scans)

    def _fit_charts(self, memory: bytearray) -> None:
        """The edited program gets the tokens of a warm start as an online change would hand them over."""
        original = RecordedProgram(self._header, self._header)
        old_memory = bytearray(original.program.memory)
        original.restore(start_of(self._header), old_memory)
        for chart in plan_carry_over(original.program, self.program).charts:
            chart.run(old_memory, memory)

    def _follow(self, recorded: RecordedProgram) -> None:
        self._recorded, self.engine, self.program = recorded, recorded.engine, recorded.program
        if not self._is_edited:
            self.verdict.follow(recorded)

    def keep_alarms(self) -> AlarmJournal:
        """Call it before the run. The journal fills as that goes on."""
        self._alarm_log = AlarmLog()
        self._take_event(Restored(0, b""))
        self._alarm_log.journal.events.clear()  # what a warm start brings is no event of this run
        return self._alarm_log.journal

    def _take_event(self, event: CoreEvent) -> None:
        if self._alarm_log and isinstance(event, AlarmsChanged):
            self._alarm_log.take(event)
        elif self._alarm_log and isinstance(event, Loaded | Restored):
            alarms, machine = self.program.interface.alarms, self.machine
            at = event.at if isinstance(event, Loaded) else stamp_of(machine, None)
            self._alarm_log.follow(alarms, at, states_in(alarms, machine.memory))

    @property
    def machine(self) -> Machine:
        return self._core.machine

    @property
    def checksums(self) -> int:
        """How many have matched so far."""
        return self.verdict.matched

    def run(self) -> None:
        for _ in self.play(each_scan_from=sys.maxsize):
            pass

    def last_scan(self) -> int:
        with well_formed():
            return int(deque(chain([{"scan": 0}], self._events), maxlen=1)[0]["scan"])

    def play(self, each_scan_from: int = 0) -> Iterator[list[Request]]:
        """Pauses after each scan from that one on, and gives what the scan took."""
        parts: list[Request] = []
        with well_formed():
            for event in self._events:
                done = scans_before(event)
                while (left := done - self.machine.scans) > 0:
                    self._repeat(max(1, min(left, each_scan_from - self.machine.scans, self._most_scans)), parts)
                    yield parts
                    parts = []
                if event["event"] == "input":
                    parts.append(checked_input(event, self.program.interface))
                    self.inputs += 1
                else:
                    self._apply(event)
        if parts:
            self._repeat(1, parts)
            yield parts

    @property
    def _most_scans(self) -> int:
        """Failures are sorted by what came before them, which takes frequent looks. A longer run can skip more."""
        return 100_000 if self.check_failures or self._checks.has_assumptions else sys.maxsize

    def _repeat(self, scans: int, parts: list[Request]) -> None:
        self._core.repeat(scans, parts)
        for failure in self._checks.look():
            sort = (failure.check.name, failure.follows_force, bool(failure.broken_assumption))
            first = self.check_failures.get(sort)
            self.check_failures[sort] = first._replace(times=first.times + failure.times) if first else failure

    def _apply(self, event: Event) -> None:
        machine, kind, scan = self.machine, event["event"], self.machine.scans
        if kind == "checksum" and not self._is_edited:
            self.verdict.check(event, scan, machine.memory)
        elif kind == "load" and not self._is_edited:
            old = self._recorded
            self._follow(RecordedProgram(self._header, event))
            repeat_load(self._core, old, self._recorded, self.engine.machine(self.seed))
        else:
            repeat_event(self._core, self._recorded, event)
        if kind in ("load", "restore"):
            self._checks.follow(self.machine)
        if kind == "restore":
            self.verdict.restored(scan, machine.scans)


class Difference(NamedTuple):
    scan: int
    signal: str
    recorded: str
    edited: str

    def __str__(self) -> str:
        return f"scan {self.scan}: {self.signal} is {self.edited}, and was {self.recorded} in the recording"


def first_differences(recorded: Replay, edited: Replay) -> tuple[Difference | None, Difference | None]:
    """The first among all signals, in the order of execution, and the first among the published ones."""
    first: Difference | None = None
    program = None
    for _ in zip(recorded.play(), edited.play(), strict=True):
        if program is not recorded.program:
            program = recorded.program
            tags = _Comparison(program.interface.tags, edited.program)
            gone = [tag for tag in program.interface.tags if not edited.program.interface.has_tag(tag.name)]
            inner = [each for each in stateful(program) if each.is_wire and not isinstance(each, Tag)]
            wires = _Comparison(inner, edited.program)
        published = tags.first(recorded, edited)
        if gone and not published:
            was = _shown(gone[0], recorded.machine.memory)
            published = Difference(recorded.machine.scans, gone[0].name, was, "missing")
        first = first or wires.first(recorded, edited) or published
        if published:
            return first, published
    return first, None


class _Comparison:
    """Of the values and qualities of those signals that the other program has too."""

    def __init__(self, signals: Iterable[Signal], other: Program) -> None:
        self.pairs: list[tuple[Signal, Signal]] = []
        for signal in signals:
            with suppress(UnknownSignal):
                self.pairs.append((signal, other.signal(signal.name)))
        # Bytes are far quicker to compare than values, and an edit leaves most signals with their layout.
        alike = [(old, new) for old, new in self.pairs if _layout(old) == _layout(new)]
        self._unlike = [(old, new) for old, new in self.pairs if _layout(old) != _layout(new)]
        self._slices = [[part for pair in alike for part in _places(pair[side])] for side in (0, 1)]

    def first(self, recorded: Replay, edited: Replay) -> Difference | None:
        memories = (recorded.machine.memory, edited.machine.memory)
        before, after = (b"".join(map(each.__getitem__, at)) for each, at in zip(memories, self._slices, strict=True))
        for pair in self._unlike if before == after else self.pairs:
            old, new = map(_shown, pair, memories)
            if old != new:
                return Difference(recorded.machine.scans, pair[0].name, old, new)
        return None


def _layout(signal: Signal) -> tuple[DataType, bool]:
    return signal.type, signal.quality_offset is None


def _places(signal: Signal) -> Iterator[slice]:
    yield slice(signal.offset, signal.offset + signal.type.size)
    if signal.quality_offset is not None:
        yield slice(signal.quality_offset, signal.quality_offset + signal.type.length)


def _shown(signal: Signal, memory: Buffer) -> str:
    text, quality = format_value(signal.read(memory), signal.type), signal.quality(memory)
    return text if quality is Quality.GOOD else f"{text} ({quality.label})"
