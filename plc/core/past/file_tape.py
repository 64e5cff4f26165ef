"""The tape of a recording. It remembers only where its blocks lie, and reads them again as they are wanted."""

from __future__ import annotations

import io
import json
import os
import weakref
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from plc.core.past.tape import Tape
from plc.core.recording.file import LONGEST_LINE, Event, Recording
from plc.core.recording.repeating import scans_before
from plc.model.diagnostics import PlcError

_BLOCK_BYTES = 32_000
_TAIL_BYTES = 100_000


class _Block(NamedTuple):
    file: BinaryIO
    offset: int
    size: int
    crc: int


class FileTape(Tape):
    """It ends where the files did when it was opened, or at the first damage, which `problem` then names.

    The files stay open, so a controller that still records may rename or delete them.
    """

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self.header, self.problem = recording.header, ""
        self._pieces = recording.pieces()
        self._files = [_opened(piece, self) for piece, _ in self._pieces]
        self._sizes = [os.fstat(file.fileno()).st_size for file in self._files]
        self._known: list[_Block] = []
        self._newest: list[Event] = []  # the events of the last known block
        self._loads: list[tuple[int, int]] = []  # the position of each
        self._unread = self._all_blocks()

    @property
    def is_cut(self) -> bool:
        return self._pieces[-1][0].is_cut

    def final_scan(self) -> int | None:
        """What the last lines say, which is known long before the rest has been read."""
        tail = _read(self._files[-1], max(0, self._sizes[-1] - _TAIL_BYTES), min(self._sizes[-1], _TAIL_BYTES))
        for line in reversed(tail.split(b"\n")[-3:]):
            with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
                event = json.loads(line)
                return scans_before(event) + int(event["event"] == "input")
        return None

    def _has_block(self, number: int) -> bool:
        if number == len(self._known):
            try:
                block, self._newest = next(self._unread)
            except StopIteration:
                return False
            except PlcError as error:
                self.problem = str(error)
                return False
            self._known.append(block)
            self._loads += [(number, at) for at, event in enumerate(self._newest) if event["event"] == "load"]
        return number < len(self._known)

    def _read_block(self, number: int) -> list[Event]:
        if number == len(self._known) - 1:
            return self._newest
        file, offset, size, crc = self._known[number]
        if zlib.crc32(data := _read(file, offset, size)) != crc:
            raise PlcError(f"{file.name} has changed since it was opened; open it again")
        return [json.loads(line) for line in io.BytesIO(data) if line.strip()]

    def _program_event(self, generation: int) -> Event:
        if not generation:
            return self.header
        number, at = self._loads[generation - 1]
        return (self.block(number) or [])[at]

    def _all_blocks(self) -> Iterator[tuple[_Block, list[Event]]]:
        for number, file in enumerate(self._files):
            lines, events, end = list[bytes](), list[Event](), 0
            failure = None
            try:
                for end, line, event in self._lines(number):
                    lines.append(line)
                    events += [event] if event else []
                    if len(lines) == 1:
                        start = end - len(line)
                    if end - start >= _BLOCK_BYTES:
                        yield from [(_block(file, end, lines), events)] if events else ()
                        lines, events = [], []
            except PlcError as error:
                failure = error  # the lines before it are good
            if events:
                yield _block(file, end, lines), events
            if failure:
                raise failure

    def _lines(self, number: int) -> Iterator[tuple[int, bytes, Event | None]]:
        """Those of one file that belong on the tape, each with the offset of its end."""
        (piece, counted), file = self._pieces[number], self._files[number]
        # A later part first says again what holds by then, up to its first checksum.
        is_repeating = number > 0 and "qualities" in piece.header
        end, count, line_number = 0, -1, 0  # the header is no event
        while end < self._sizes[number] and count != counted:
            line = _read(file, end, min(LONGEST_LINE, self._sizes[number] - end), one_line=True)
            end, line_number = end + len(line), line_number + 1
            event = piece.parsed(line, line_number)
            if not line or piece.is_cut:
                break
            count += event is not None
            if count > 0 and event is not None:
                piece.checked(event, line_number)
                is_repeating = is_repeating and event["event"] != "checksum"
            if count > 0 and not is_repeating:
                yield end, line, event
        if counted not in (None, count):
            raise PlcError(f"{piece.path} is cut off before {self._pieces[number + 1][0].path} begins")


def _block(file: BinaryIO, end: int, lines: list[bytes]) -> _Block:
    data = b"".join(lines)
    return _Block(file, end - len(data), len(data), zlib.crc32(data))


def _opened(piece: Recording, owner: object) -> BinaryIO:
    if not piece.path.is_file():
        raise PlcError(f"{piece.path} is not a file, so its past cannot be read twice; save it in one")
    try:
        file = piece.path.open("rb")
    except OSError as error:
        raise PlcError(f"cannot read {piece.path}: {error.strerror}") from None
    weakref.finalize(owner, file.close)
    return file


def _read(file: BinaryIO, offset: int, most: int, one_line: bool = False) -> bytes:
    try:
        file.seek(offset)
        return file.readline(most) if one_line else file.read(most)
    except OSError as error:
        raise PlcError(f"cannot read {file.name}: {error.strerror}") from None
