"""What the scan process tells the supervisor about the run, for the files that the supervisor writes."""

from __future__ import annotations

from plc.core.core import Core
from plc.core.events import Acted, AlarmsChanged, Checkpoint, CoreEvent, Taken
from plc.core.past.notes import NoteTaker
from plc.host.alarm_outbox import AlarmOutbox
from plc.host.messages import Happened, Noted, Timings
from plc.host.options import RunOptions
from plc.host.peers import SupervisorChannel
from plc.model.values import SECOND

_CHECKPOINT_EVERY = 100  # scans
_TIMINGS_EVERY = SECOND // 4  # of logic time


class ScanReporter:
    def __init__(self, supervisor: SupervisorChannel, options: RunOptions, board: memoryview) -> None:
        self._supervisor, self._options = supervisor, options
        self.alarms = AlarmOutbox(supervisor, board)
        self._unwanted = () if options.audit else (Acted,) if options.record else (Acted, Taken)
        self.events: list[CoreEvent] = []  # they wait so that the frame can go out first
        self._notes: NoteTaker | None = None
        self._timings: list[tuple[int, int, int]] = []

    def begin(self, core: Core) -> None:
        """Only the web server can show the past, so without one no notes are taken."""
        if self._options.web:
            self._notes = NoteTaker(core, lambda note: self._supervisor.send(Noted(note)))

    def take(self, event: CoreEvent) -> None:
        self.events.append(event)
        if type(event) is AlarmsChanged:
            self.alarms.count()

    def send_events(self) -> None:
        for event in self.events:
            if type(event) is AlarmsChanged:
                self.alarms.send(event)
            elif type(event) is Checkpoint:
                self._supervisor.send_with(event.memory, Happened(event))
            elif not isinstance(event, self._unwanted):
                self._supervisor.send(Happened(event))
        if self._notes:
            self._notes.take(self.events)
        self.events.clear()

    def send_notes(self) -> None:
        self.send_events()
        if self._notes:
            self._notes.catch_up()

    def scanned(self, core: Core, lateness: int, took: int) -> None:
        machine = core.machine
        if self._options.record and machine.scans % _CHECKPOINT_EVERY == 0:
            core.checkpoint()
        if self.events:
            self.send_events()
        if self._notes:
            self._notes.scanned(took)
        if self._options.timing:
            self._timings.append((machine.scans, lateness, took))
            if len(self._timings) * machine.interface.cycle >= _TIMINGS_EVERY:
                self._send_timings()

    def finish(self, core: Core) -> None:
        if self._timings:
            self._send_timings()
        self.record_checksum(core)

    def record_checksum(self, core: Core) -> None:
        if self._options.record:
            core.checkpoint()
            self.send_events()

    def _send_timings(self) -> None:
        self._supervisor.send(Timings(self._timings))
        self._timings = []
