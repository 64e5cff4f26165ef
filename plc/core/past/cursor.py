"""A replay that can begin at any checkpoint, and that runs in short bursts."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from plc.core.alarm_reports import stamp_of, take_reports
from plc.core.alarms.events import AlarmEvent, Stamp
from plc.core.alarms.journal import AlarmJournal
from plc.core.alarms.log import AlarmLog, states_in
from plc.core.engine import Engine
from plc.core.machine import Machine
from plc.core.past.checkpoints import Checkpoint
from plc.core.past.moment import Entry, Moment
from plc.core.past.tape import Tape
from plc.core.recording.file import Event
from plc.core.recording.repeating import checked_input, repeat_event, repeat_load, scans_before
from plc.core.recording.verdict import Mismatch
from plc.core.requests import Request
from plc.core.system.core import make_core
from plc.core.system.machine import SystemMachine
from plc.core.wording import describe_force

BETWEEN_SCANS = ("force", "mode", "calendar", "load", "restore")
CHECKED: Any = object()  # the key under which an input keeps its request; no file can have it


class Listeners(NamedTuple):
    checksum: Callable[[Event], None] = lambda event: None
    entry: Callable[[Entry], None] = lambda entry: None  # of an event between two scans, once it has taken effect
    alarms: Callable[[list[AlarmEvent]], None] = lambda events: None


class Cursor:
    """`wrap` may stand in for each program's engine. Without a `journal` it does not follow the alarms."""

    def __init__(
        self,
        tape: Tape,
        start: Checkpoint,
        journal: AlarmJournal | None = None,
        wrap: Callable[[Engine], Engine] = lambda engine: engine,
    ) -> None:
        self._tape, self._wrap, self.listeners = tape, wrap, Listeners()
        self.generation, self.recorded = start.generation, tape.program(start.generation)
        self.core = make_core(wrap(self.recorded.engine).machine_with(self.recorded.program.memory))
        self._log = None if journal is None else AlarmLog(self.machine.interface.alarms, journal)
        if journal is not None:
            journal.latest = {event.name: event for event in start.alarms}
        self.go_back_to(start)

    def go_back_to(self, start: Checkpoint) -> None:
        """It must be of the same program. The alarms' journal stays as it is."""
        machine, memory = self.machine, zlib.decompress(start.packed)
        unforced = bytearray(memory) if start.forces else memory
        for offset, byte in start.unforced_bytes:
            assert isinstance(unforced, bytearray)
            unforced[offset] = byte
        machine.set_state(bytes(unforced), start.forces)
        if start.forces:
            machine.memory[:] = memory
        self.core.mode, self.core.reason = start.mode, start.reason
        self.place, (self._block, self._index) = start.place, start.position
        self._events: list[Event] = self._tape.block(self._block) or []
        self.entered: list[Entry] = []  # into the last scan
        self.since: list[Entry] = []  # the events since then, but for inputs
        self._inputs: list[Entry] = []  # for the next scan

    def _cold_machine(self) -> Machine:
        return self._wrap(self.recorded.engine).machine(self._tape.header["seed"])

    @property
    def machine(self) -> Machine:
        return self.core.machine

    @property
    def position(self) -> tuple[int, int]:
        return self._block, self._index

    def checkpoint(self, work: int = 0, level: int = 1) -> Checkpoint:
        """Call it just after a scan. `level` is that of the compression."""
        machine, core = self.machine, self.core
        memory = zlib.compress(machine.memory, level), machine.unforced_bytes(), tuple(machine.forces.values())
        where = self.place, self.position, work, self.generation
        return Checkpoint(*where, *memory, core.mode, core.reason, self._statuses())

    def _statuses(self) -> tuple[AlarmEvent, ...]:
        return tuple(event for event in self._log.journal.latest.values() if event.state) if self._log else ()

    def moment(self) -> Moment:
        machine, core = self.machine, self.core
        where = self.place, len(self.since), machine.scans, machine.time, self.generation, self.recorded.engine.build
        state = bytes(machine.memory), dict(machine.forces), core.mode, core.reason, self._statuses()
        return Moment(*where, *state, tuple(self.entered), tuple(self.since), len(self.since))

    # Events

    def _peek(self) -> Event | None:
        while self._index >= len(self._events):
            following = self._block + (self._index > 0)
            if not (events := self._tape.block(following)):
                return None
            self._block, self._index, self._events = following, 0, events
        return self._events[self._index]

    def take_events(self, most: int | None = None) -> None:
        """Takes those that come before the next scan, or only the first so many that are not inputs."""
        while len(self.since) != most and (event := self._peek()) and scans_before(event) <= self.machine.scans:
            kind = event["event"]
            if kind == "input":
                interface = self.machine.interface
                request = event.get(CHECKED) or event.setdefault(CHECKED, checked_input(event, interface))
                self._inputs.append(Entry(self.place + 1, kind, request.client, event, interface, request))
            elif kind == "checksum":
                self.listeners.checksum(event)
            elif kind in BETWEEN_SCANS:
                self._repeat(event)
            self._index += 1

    def count_following(self) -> int:
        """How many events lie between the last scan and the next, but for inputs. It may take them to find out."""
        position, events, count = self.position, self._events, len(self.since)
        while (event := self._peek()) and scans_before(event) <= self.machine.scans and event["event"] != "restore":
            count, self._index = count + (event["event"] in BETWEEN_SCANS), self._index + 1
        (self._block, self._index), self._events = position, events
        if event and event["event"] == "restore" and scans_before(event) <= self.machine.scans:
            self.take_events()  # only memory tells from which number the scans count on
            return len(self.since)
        return count

    def _repeat(self, event: Event) -> None:
        kind, stamp = event["event"], stamp_of(self.machine, None)
        if kind == "load":
            old, self.generation = self.recorded, self.generation + 1
            self.recorded = self._tape.program(self.generation)
            repeat_load(self.core, old, self.recorded, self._cold_machine())
        else:
            repeat_event(self.core, self.recorded, event)
        if kind in ("load", "restore"):
            self.follow_alarms(stamp if kind == "load" else None)
        words = describe_force(self.recorded.force(event)) if kind == "force" else ""
        client = str(event.get("source", ""))
        self.since.append(Entry(self.place + 1, kind, client, event, self.machine.interface, None, words))
        self.listeners.entry(self.since[-1])

    def follow_alarms(self, stamp: Stamp | None = None) -> None:
        """For when memory has been replaced."""
        if self._log:
            alarms, machine = self.machine.interface.alarms, self.machine
            self._log.follow(alarms, stamp or stamp_of(machine, None), states_in(alarms, machine.memory))

    def apply_inputs(self) -> None:
        """Leaves memory as the next scan's code finds it. The cursor is of no use afterwards."""
        self.take_events()
        for part in self._parts():
            self.machine.apply(part)
        self.entered, self.since = [*self.since, *self._inputs], []

    def _parts(self) -> list[Request]:
        return [entry.request for entry in self._inputs if entry.request]

    # Scans

    def run(self, most: int) -> int:
        """Runs up to the next event, but at most so many scans. Gives their number, which is 0 at the end."""
        self.take_events()
        machine, event = self.machine, self._peek()
        scan = machine.scans
        room = scans_before(event) - scan if event else max(self._tape.last_scan - scan, bool(self._inputs))
        if (count := min(room, most)) <= 0:
            return 0
        parts = self._parts()
        if isinstance(machine, SystemMachine):
            machine.run(count, parts)
        else:  # no scan of the run failed, so the copy of memory that would undo one is spared
            for part in parts:
                machine.apply(part)
            if machine.runner(count):
                raise Mismatch(f"scan {machine.scans} spends the loop budget in the replay, and did not in the run")
        self.entered = [*self.since, *self._inputs] if count == 1 else []
        self.place, self.since, self._inputs = self.place + count, [], []
        if machine.alarm_tap.taken:
            self._take_alarms(scan + 1, parts)
        return count

    @property
    def waiting(self) -> list[Entry]:
        """What `take_events` has taken for the next scan."""
        return [*self.since, *self._inputs]

    def _take_alarms(self, scan: int, parts: list[Request]) -> None:
        if self._log:
            for report in take_reports(self.machine, None, scan, parts):
                self.listeners.alarms(self._log.take(report))
        self.machine.alarm_tap.taken.clear()
