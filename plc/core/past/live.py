"""The past of a live run, from a copy of the supervisor's archive."""

from __future__ import annotations

import io
import pickle
import zlib
from collections.abc import Iterator

from plc.core.events import CalendarSet, CoreEvent, Forced, Loaded, ModeChanged, Taken
from plc.core.migrations import current_revision
from plc.core.past.archive import News
from plc.core.past.checkpoints import Checkpoints
from plc.core.past.cursor import CHECKED, Cursor
from plc.core.past.pace import Pace
from plc.core.past.past import Past
from plc.core.past.tape import Tape
from plc.core.recording import file
from plc.core.recording.recorded_program import RecordedProgram
from plc.core.recording.verdict import Mismatch
from plc.core.requests import Reason, Refused

_DROPPED = "that part of the past has just been dropped, to stay within the limit of memory"
_MOST_REMEMBERED = 10_000


class _ArchiveTape(Tape):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: dict[int, bytes] = {}
        self.programs: dict[int, file.Event] = {}
        self.block_count = 0

    def _has_block(self, number: int) -> bool:
        return number < self.block_count

    def _read_block(self, number: int) -> list[file.Event]:
        if number not in self.blocks:
            raise Refused(Reason.RANGE, _DROPPED)
        data, events = zlib.decompress(self.blocks[number]), list[file.Event]()
        batches = io.BytesIO(data)
        while batches.tell() < len(data):
            events += (line for event in pickle.load(batches) for line in _as_recorded(event))
        return events

    def _program_event(self, generation: int) -> file.Event:
        if generation not in self.programs:
            raise Refused(Reason.RANGE, _DROPPED)
        return self.programs[generation]

    def _compile(self, generation: int) -> RecordedProgram:
        recorded = super()._compile(generation)
        if zlib.crc32(recorded.program.memory) != recorded.event["crc"]:
            raise Mismatch("the program of that time now compiles otherwise, so its past cannot be shown")
        return recorded


def _as_recorded(event: CoreEvent) -> Iterator[file.Event]:
    match event:
        case Taken(scan, parts):
            yield from ({"scan": scan, "event": "input", CHECKED: part} for part in parts)
        case Forced(scan, force, client):
            yield file.force_event(scan, force, client)
        case ModeChanged(scan, mode, reason, client, member):
            yield file.mode_event(scan, mode.name, reason, client) | ({"member": member} if member else {})
        case CalendarSet(scan, offset, client):
            yield file.calendar_event(scan, offset, client)
        case Loaded(scan, _, client):
            yield {"scan": scan, "event": "load", "source": client}


class LivePast(Past):
    """Each moment is checked, by running on from it to the next memory that the controller itself had."""

    def __init__(self, pace: Pace) -> None:
        self._archive = _ArchiveTape()
        super().__init__(self._archive, pace, Checkpoints())
        self._crc: int | None = None  # of the memory at the end
        self._confirmed: set[object] = set()  # the checkpoints and ends that a replay has matched

    def take(self, news: News) -> None:
        """It is of use once it has taken news that hold the `present`."""
        tape = self._archive
        tape.header = {"format": file.FORMAT, "revision": current_revision(), "seed": news.seed}
        tape.blocks.update(enumerate(news.blocks, news.first_block))
        tape.programs |= news.programs
        tape.block_count = news.known.blocks
        if first := news.first:
            self._checkpoints.drop_before(first.place)
            self._checkpoints.add(first)
            tape.blocks = {number: block for number, block in tape.blocks.items() if number >= first.position[0]}
            tape.programs = {number: each for number, each in tape.programs.items() if number >= first.generation}
        for checkpoint in news.checkpoints:
            self._checkpoints.add(checkpoint)
        if news.present:
            self.last, self._crc = news.present
        else:  # the checksum of the old end no longer speaks for the end of the tape
            self._crc = None
        tape.last_scan = max(self.last, self._checkpoints[-1].place)

    def reach(self, place: int) -> None:
        """Only news take it further."""

    def is_verified(self, place: int) -> bool:
        return self._crc is not None or place <= self._checkpoints[-1].place

    def _confirm(self, cursor: Cursor) -> None:
        began = cursor.place
        while True:
            target = self._checkpoints.from_place(began + 1)
            goal = target.place if target else (self.last, self._archive.block_count)
            if goal in self._confirmed or not (target or self._crc is not None):
                return
            if (left := (target.place if target else self.last) - cursor.place) <= 0:
                break
            self._run(cursor, left)
        if left < 0:  # news have meanwhile brought a checkpoint that it has passed
            return
        if not target:
            cursor.take_events()
        memory = cursor.machine.memory
        if zlib.decompress(target.packed) != memory if target else zlib.crc32(memory) != self._crc:
            raise Mismatch(f"the replay of scan {began} is not shown: by scan {cursor.place} it differs from the run")
        if len(self._confirmed) >= _MOST_REMEMBERED:
            self._confirmed.clear()
        self._confirmed.add(goal)
