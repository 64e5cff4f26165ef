"""What the supervisor keeps of a live run, within a limit. It packs the scan's notes, and never replays them."""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from plc.core.alarms.events import AlarmEvent
from plc.core.events import CalendarSet, CoreEvent, Forced, Loaded, ModeChanged
from plc.core.past.checkpoints import Checkpoint, Checkpoints
from plc.core.past.marks import Marks, Outline
from plc.core.past.notes import Batch, CheckpointBegun, MemoryPiece, Note, Present
from plc.core.recording.file import Event, project_of
from plc.core.requests import Reason, Refused
from plc.core.wording import describe_force, describe_mode
from plc.model.program import Program

MOST_EVENT_BYTES = 32_000_000
_BLOCK_BYTES = 32_000  # before it is packed
_BLOCK_OVERHEAD = 50
_MOST_NEWS_BYTES = 500_000


class Known(NamedTuple):
    """What a reader has had so far."""

    blocks: int = 0
    place: int = -1  # of its last checkpoint
    programs: int = 0
    first: int = -1  # the place of its first checkpoint


class News(NamedTuple):
    seed: int
    first: Checkpoint | None  # if the reader needs it; all that lies before it is gone
    first_block: int  # the number of the first of `blocks`
    blocks: list[bytes]
    checkpoints: list[Checkpoint]
    programs: dict[int, Event]  # by generation
    known: Known  # with all this
    present: Present | None  # None if more is to come


class Archive:
    def __init__(
        self,
        program: Program,
        seed: int,
        statuses: Callable[[], Iterable[AlarmEvent]] = tuple,
        most_bytes: int = MOST_EVENT_BYTES,
        checkpoints: Checkpoints | None = None,
    ) -> None:
        """`statuses` gives the last event of each alarm. The programs count towards `most_bytes`, with the events."""
        self._seed, self._statuses, self._most_bytes = seed, statuses, most_bytes
        self._checkpoints, self.marks = Checkpoints() if checkpoints is None else checkpoints, Marks()
        self._blocks, self._first_block, self._open_block = deque[bytes](), 0, bytearray()
        self._programs: dict[int, Event] = {}
        self._generations = self._size = 0
        self._begun: Checkpoint | None = None
        self._packer, self._packed, self._missing = zlib.compressobj(), list[bytes](), 0
        self._between = (0, 0)  # the last scan that events have followed, and their number
        self._end = 0, Present(-1, None)  # the number of blocks up to it, and the last present that the scan told of
        self.has_dropped = False
        self.follow(program)

    def follow(self, program: Program) -> None:
        """Call it before a `Loaded` event, with the program that was loaded."""
        self._name = program.interface.name
        logged = project_of(program) | {"name": self._name, "converts": True, "crc": zlib.crc32(program.memory)}
        self._programs[self._generations] = logged
        self._generations += 1
        self._grow(_size_of(logged))

    def mark(self, event: CoreEvent) -> None:
        match event:
            case Forced(_, force):
                kind, text = "force", describe_force(force)
            case ModeChanged(_, mode, reason, _, member):
                kind, text = "mode", describe_mode(mode.name, reason, member)
            case Loaded():
                kind, text = "load", f"load {self._name}"
            case CalendarSet():
                kind, text = "", ""
            case _:
                return
        place = event.scan - 1
        self._between = place, 1 + self._between[1] * (self._between[0] == place)
        if kind:
            self.marks.add(kind, *self._between, text)

    def take(self, note: Note) -> None:
        match note:
            case Batch(data):
                self._open_block += data
                if len(self._open_block) >= _BLOCK_BYTES:
                    self._seal()
            case CheckpointBegun():
                self._begin(note)
            case MemoryPiece(data):
                self._take_piece(data)
            case Present():
                self._seal()
                self._end = self._first_block + len(self._blocks), note

    def _begin(self, note: CheckpointBegun) -> None:
        self._seal()
        where = note.scan, (self._first_block + len(self._blocks), 0), note.work, note.generation
        alarms = tuple(event for event in self._statuses() if event.state)
        self._begun = Checkpoint(*where, b"", note.unforced_bytes, note.forces, alarms=alarms)
        self._packer, self._packed, self._missing = zlib.compressobj(1), [], note.size

    def _take_piece(self, data: bytes) -> None:
        self._packed.append(self._packer.compress(data))
        self._missing -= len(data)
        if self._begun and not self._missing:
            if self._begun.position[0] >= self._first_block and self._begun.generation in self._programs:
                self._checkpoints.add(self._begun._replace(packed=b"".join([*self._packed, self._packer.flush()])))
            self._begun, self._packed = None, []

    def _seal(self) -> None:
        if self._open_block:
            self._blocks.append(zlib.compress(self._open_block, 1))
            self._open_block.clear()
            self._grow(len(self._blocks[-1]) + _BLOCK_OVERHEAD)

    def _grow(self, size: int) -> None:
        """The past begins at a checkpoint. Without a second one, all goes, and it begins again at the next."""
        self._size += size
        checkpoints = self._checkpoints
        while self._size > self._most_bytes and (checkpoints or self._blocks or len(self._programs) > 1):
            kept = checkpoints[1] if len(checkpoints) > 1 else None
            if checkpoints:
                checkpoints.drop_before(checkpoints[0].place + 1)
            while self._blocks and not (kept and self._first_block >= kept.position[0]):
                self._size -= len(self._blocks.popleft()) + _BLOCK_OVERHEAD
                self._first_block += 1
            for generation in [each for each in self._programs if each < (kept.generation if kept else self._newest)]:
                self._size -= _size_of(self._programs.pop(generation))
            self.marks.drop_before(kept.place if kept else self._between[0] + 1)
            self.has_dropped = True

    @property
    def _newest(self) -> int:
        return self._generations - 1

    def outline(self, scans: int, most_marks: int) -> Outline:
        first = self._checkpoints[0].place if self._checkpoints else scans
        return Outline(first, scans, self.marks.spread(first, scans, most_marks), has_dropped=self.has_dropped)

    def news(self, known: Known | None) -> News:
        """In portions, each of which is quick to send. A scan that hangs has a past up to its last checkpoint."""
        if not self._checkpoints:
            raise Refused(Reason.STATE, "the past has just been dropped, and begins again once the controller scans")
        known, newest, (end, present) = known or Known(), self._checkpoints[-1], self._end
        if newest.place > present.scan:
            end, present = newest.position[0], Present(newest.place, None)
        first, room = self._checkpoints[0], _MOST_NEWS_BYTES
        start, blocks, checkpoints = max(known.blocks, self._first_block), list[bytes](), list[Checkpoint]()
        for block in islice(self._blocks, start - self._first_block, max(start, end) - self._first_block):
            blocks.append(block)
            if (room := room - len(block)) < 0:
                break
        for checkpoint in self._checkpoints.onward(known.place + 1) if room >= 0 else ():
            checkpoints.append(checkpoint)
            if (room := room - checkpoint.size) < 0:
                break
        programs = {number: each for number, each in self._programs.items() if number >= known.programs}
        last_place = checkpoints[-1].place if checkpoints else known.place
        now_known = Known(start + len(blocks), last_place, self._generations, first.place)
        wanted = first if first.place != known.first else None
        return News(self._seed, wanted, start, blocks, checkpoints, programs, now_known, present if room >= 0 else None)


def _size_of(logged: Event) -> int:
    return sum(map(len, logged["project"]["files"].values()))
