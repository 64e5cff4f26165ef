"""The past of a recording. It is replayed once from its start, as far as it is wanted, and checked on the way."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from plc.core.alarms.events import AlarmEvent
from plc.core.alarms.journal import AlarmJournal
from plc.core.past.checkpoints import Checkpoint, Checkpoints, work_between_checkpoints
from plc.core.past.cursor import Cursor, Listeners
from plc.core.past.file_tape import FileTape
from plc.core.past.marks import KINDS, Marks, Outline
from plc.core.past.moment import Entry
from plc.core.past.pace import Pace
from plc.core.past.past import Past, Stretch
from plc.core.recording.file import Event, Recording, start_of
from plc.core.recording.parts import open_parts
from plc.core.recording.repeating import well_formed
from plc.core.recording.verdict import Mismatch, Verdict
from plc.core.requests import Reason, Refused
from plc.core.system.core import make_core
from plc.model.diagnostics import PlcError

_CHECKED_EVERY = 100  # scans, in a recording of `plc run`


def open_past(paths: Sequence[Path], pace: Pace | None = None) -> RecordedPast:
    return RecordedPast(open_parts(paths), pace or Pace(), Checkpoints())


class RecordedPast(Past):
    """If a checksum differs, it ends at the last one that matched, and `problem` says so."""

    def __init__(self, recording: Recording, pace: Pace, checkpoints: Checkpoints) -> None:
        self._file = tape = FileTape(recording)
        super().__init__(tape, pace, checkpoints)
        self.marks, self.journal, self.verdict = Marks(), AlarmJournal(), Verdict()
        self.problem, self.is_whole = "", False  # whole once nothing more is to be replayed
        self._work, self._verified = 0, -1
        with well_formed():
            self._cursor = cursor = self._start(tape)
        self.last, self._final_scan = cursor.place, tape.final_scan()
        self.verdict.restored(0, cursor.place)
        checkpoints.add(cursor.checkpoint())
        cursor.listeners = Listeners(self._check, self._mark, self._mark_alarms)

    def _start(self, tape: FileTape) -> Cursor:
        recorded = tape.program(0)
        self.verdict.follow(recorded)
        machine = recorded.engine.machine(tape.header["seed"])
        recorded.restore(start_of(tape.header), machine.memory)
        make_core(machine)  # which aligns the calendars of a system's members
        cursor = Cursor(tape, Checkpoint(machine.scans, (0, 0), 0, 0, zlib.compress(machine.memory, 0)), self.journal)
        cursor.follow_alarms()
        self.journal.events.clear()  # what a warm start brings is no event of this run
        if "qualities" in tape.header:  # a later part begins by saying which forces and which mode hold
            cursor.take_events(next((at for at, each in enumerate(tape.block(0) or ()) if "memory" in each), 0))
            cursor.since.clear()
        return cursor

    def outline(self, most_marks: int) -> Outline:
        expected = None if self.is_whole else (self._final_scan or 0) + self._stretches[-1].shift
        marks = self.marks.spread(self.first, self.last, most_marks)
        return Outline(self.first, self.last, marks, False, expected, self.problem, self._file.is_cut)

    def is_verified(self, place: int) -> bool:
        return place <= self._verified

    def index(self) -> None:
        self.reach(sys.maxsize)

    def reach(self, place: int) -> None:
        """It goes on to the next checksum if that is near, since that may take the place back."""
        while not self.is_whole and self._verified < place and self.last <= place + _CHECKED_EVERY:
            self.index_some()
            self._pace.breathe()

    def index_some(self) -> None:
        """One burst."""
        cursor, checkpoints = self._cursor, self._checkpoints
        try:
            with well_formed():
                generation = cursor.generation
                count, work = self._pace.run(cursor, sys.maxsize)
        except PlcError as error:
            self._end_early(error)
            return
        self.last, self._work = cursor.place, self._work + work
        spacing = max(checkpoints.spacing, work_between_checkpoints(len(cursor.machine.memory)))
        if not count:
            self.is_whole, self.problem = True, self._file.problem
        elif self._work - checkpoints[-1].work >= spacing or generation != cursor.generation:
            checkpoints.add(cursor.checkpoint(self._work))

    def _end_early(self, error: PlcError) -> None:
        self.is_whole, self.problem = True, str(error)
        if isinstance(error, Mismatch):
            self.last = max(self._verified, self.first)
        self._file.end_at(self._cursor.position, self.last - self._stretches[-1].shift)

    def _outside(self, scan: int) -> Refused:
        refusal = super()._outside(scan)
        return Refused(Reason.RANGE, f"{refusal}. It ends there because {self.problem}") if self.problem else refusal

    def _check(self, event: Event) -> None:
        machine, matched = self._cursor.machine, self.verdict.matched
        self.verdict.check(event, machine.scans, machine.memory)
        if self.verdict.matched > matched:
            self._verified = self._cursor.place

    def _mark(self, entry: Entry) -> None:
        cursor = self._cursor
        if entry.kind == "load":
            self.verdict.follow(cursor.recorded)
        elif entry.kind == "restore":
            self._stretches.append(Stretch(cursor.place, cursor.place - cursor.machine.scans))
        if entry.kind in KINDS:
            self.marks.add(entry.kind, cursor.place, len(cursor.since), entry.text)

    def _mark_alarms(self, events: list[AlarmEvent]) -> None:
        self.marks.add_alarms(events, self._stretches[-1].shift)
