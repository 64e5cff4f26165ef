"""The recording of `plc run`, written in parts that each replay alone.

A part can begin only at a checkpoint, where the whole memory is known. So the last checkpoint is kept, with the lines
since. If the file is deleted at scan 250, or the disk is full for a while, the next part begins at scan 200 and repeats
those lines, and no scan is lost.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from plc.core.events import Checkpoint, CoreEvent
from plc.core.listing import listed
from plc.core.recording.file import is_recording
from plc.core.recording.parts import Part
from plc.core.recording.recorder import Recorder
from plc.host.console import Console
from plc.host.older_parts import OlderParts
from plc.host.output_file import OutputFile
from plc.model.diagnostics import PlcError
from plc.model.paged import Image
from plc.model.program import Program

MOST_KEPT_BYTES = 8_000_000
_PARTS_IN_THE_LIMIT = 10


class RollingRecording:
    """`memory` is that with which the run starts. With a `limit` of 0, only a failure begins a new part."""

    def __init__(self, path: Path, limit: int, program: Program, seed: int, memory: bytes, console: Console) -> None:
        self._path, self._limit, self._seed, self._console = path, limit, seed, console
        self._recorder, self._older = Recorder(program), OlderParts(path, limit, console)
        self._most_kept = min(MOST_KEPT_BYTES, limit // 2) if limit else MOST_KEPT_BYTES
        self._next_part = Part(path.name, secrets.token_hex(8), 1, None)
        # Makes the first lines of a part that begins at the last checkpoint. None if too much has happened since.
        self._opening: Callable[[Part], str] | None = cache(partial(self._recorder.first_line, seed, memory))
        self._kept = bytearray()
        self._size = self._opening_size = self._events = 0  # of the newest part
        self._is_whole = False  # the newest part is in place, and has all the lines so far
        self._is_failing = self._has_warned_of_limit = False
        try:
            # A restart after a crash must not overwrite the recording of that crash.
            if earlier := self._older.set_aside():
                console.say(f"the earlier recording is now {earlier}")
            self._file = OutputFile(path)
        except OSError as error:
            raise PlcError(f"cannot write {path}: {error.strerror}") from None
        if limit and (others := self._older.others()):
            console.say(f"--record-limit neither counts nor deletes these earlier recordings: {listed(others)}")
        self._begin_part()

    def get_ready(self, memory: Image) -> None:
        self._recorder.get_ready(memory)

    def follow(self, program: Program) -> None:
        """Call it before a `Loaded` event, with the program that was loaded."""
        self._recorder = Recorder(program)

    def note(self, event: CoreEvent) -> None:
        if not (lines := self._recorder.lines(event).encode()):
            return
        self._check_file()
        if self._is_whole:
            try:
                self._append(lines)
            except OSError as error:
                self._fail(error)
        if self._opening:
            self._kept += lines
            if len(self._kept) > self._most_kept:
                self._opening, self._kept = None, bytearray()
        if isinstance(event, Checkpoint) and (self._is_whole or not self._opening):
            self._opening, self._kept = cache(partial(self._recorder.opening, self._seed, event)), bytearray()
            self._next_part = self._next_part._replace(after=self._events if self._is_whole else None)
            if self._is_whole and self._is_full():
                self._begin_part()

    def catch_up(self) -> None:
        self._check_file()
        if not self._is_whole:
            self._begin_part()

    def close(self) -> None:
        self.catch_up()
        if not self._is_whole:
            self._console.say(f"error: the recording in {self._path} lacks the end of the run")
        self._file.close()

    def _is_full(self) -> bool:
        """A large project needs longer parts, or they would hold little else. Two parts should fit all the same."""
        limit, opening = self._limit, self._opening_size
        room = max(limit // _PARTS_IN_THE_LIMIT, min(3 * opening, limit // 2 - opening))
        return bool(limit) and self._file.is_regular and self._size >= opening + room

    def _check_file(self) -> None:
        if self._is_whole and self._file.is_regular and self._file.size_in_place() != self._size:
            self._console.say(
                f"warning: {self._path} was moved, deleted or changed; the recording goes on in a new part"
            )
            self._begin_part()

    def _append(self, lines: bytes) -> None:
        if self._file.is_regular:
            self._older.make_room(self._size + len(lines))
        self._file.append(lines)
        self._size += len(lines)
        self._events += lines.count(b"\n")

    def _begin_part(self) -> None:
        self._is_whole, part = False, self._next_part
        if not self._opening:
            return
        opening = self._opening(part).encode()
        try:
            self._open_afresh()
            self._size, self._events = 0, -1  # the header is no event
            self._append(opening + self._kept)
        except (OSError, PlcError) as error:
            self._fail(error)
            return
        if part.number > 1 and part.after is None:
            self._console.say(f"warning: the recording goes on in {self._path}, but the scans in between are lost")
        elif self._is_failing:
            self._console.say(f"the recording goes on in {self._path}")
        self._is_whole, self._is_failing, self._opening_size = True, False, len(opening)
        self._next_part = part._replace(number=part.number + 1, after=opening.count(b"\n") - 1)
        if 0 < self._limit < 2 * len(opening) and not self._has_warned_of_limit:
            self._has_warned_of_limit = True
            self._console.say(f"warning: --record-limit is too small: each part needs {len(opening)} bytes to begin")

    def _open_afresh(self) -> None:
        size = self._file.size_in_place()
        if size is not None and not (size and self._file.is_regular):
            return  # it is empty, or is a pipe, which would not open without a reader
        if size and not is_recording(self._path):  # it was emptied just before a line was added
            with suppress(OSError):
                self._file.empty()
        self._file.close()
        self._older.set_aside()
        self._file = OutputFile.reopened(self._path)

    def _fail(self, error: OSError | PlcError) -> None:
        if not self._is_failing:
            why = f"cannot write {self._path}: {error.strerror}" if isinstance(error, OSError) else error
            self._console.say(f"error: {why}. The recording goes on in a new part as soon as it can")
        self._is_whole, self._is_failing = False, True
