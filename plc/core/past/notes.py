"""What the scan process notes down of a live run: its events in batches, and now and then a copy of its memory."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable
from typing import NamedTuple

from plc.core.core import Core
from plc.core.events import CalendarSet, CoreEvent, Forced, Loaded, ModeChanged, Taken
from plc.core.past.checkpoints import work_between_checkpoints
from plc.core.requests import Force
from plc.model.paged import PagedBytes

_BATCH_WRITES = 100  # which are pickled in a fraction of a millisecond
_PIECE_BYTES = 128_000  # a socket takes so much at once
_MOST_CHECKED_BYTES = 1_000_000


class Batch(NamedTuple):
    pickled_events: bytes


class CheckpointBegun(NamedTuple):
    """Its memory follows in pieces."""

    scan: int
    work: int
    generation: int
    size: int
    unforced_bytes: tuple[tuple[int, int], ...]
    forces: tuple[Force, ...]


class MemoryPiece(NamedTuple):
    data: bytes


class Present(NamedTuple):
    """How far the run has got."""

    scan: int
    crc: int | None  # of the memory, unless that is so large that the scan would be late


Note = Batch | CheckpointBegun | MemoryPiece | Present


class NoteTaker:
    """A large memory is copied at once and sent a piece after each scan, so that no scan is late for it."""

    def __init__(self, core: Core, send: Callable[[Note], None]) -> None:
        self._core, self._send = core, send
        self._events: list[CoreEvent] = []
        self._writes = self._work = self._due = self._sent = 0
        self._room = bytearray()  # for the copy of a memory whose pages are not tracked
        self._copy: bytearray | PagedBytes = self._room
        self._begin_checkpoint()
        while self._sent < len(self._copy):
            self._send_piece()

    def take(self, events: list[CoreEvent]) -> None:
        for event in events:
            if type(event) is Taken:
                self._writes += sum(1 + len(part.writes) for part in event.parts)
            elif type(event) is Loaded:
                event, self._due = Loaded(event.scan, event.generation, event.client), 0
            elif not isinstance(event, Forced | ModeChanged | CalendarSet):
                continue
            self._events.append(event)
        if self._writes + len(self._events) >= _BATCH_WRITES:
            self._send_batch()

    def scanned(self, took: int) -> None:
        """Call it once the scan's events have been taken. A replay takes about as long as the scans did."""
        self._work += took
        if self._sent < len(self._copy):
            self._send_piece()
        elif self._work >= self._due:
            self._begin_checkpoint()

    def catch_up(self) -> None:
        self._send_batch()
        machine = self._core.machine
        is_checked = len(machine.memory) <= _MOST_CHECKED_BYTES
        self._send(Present(machine.scans, zlib.crc32(bytes(machine.copy_of_memory())) if is_checked else None))

    def _send_batch(self) -> None:
        if self._events:
            self._send(Batch(pickle.dumps(self._events, pickle.HIGHEST_PROTOCOL)))
            self._events, self._writes = [], 0

    def _begin_checkpoint(self) -> None:
        machine = self._core.machine
        self._send_batch()
        if not machine.tracker:
            self._room[:] = machine.memory
        self._copy, self._sent = machine.tracker.copy() if machine.tracker else self._room, 0
        self._due = self._work + work_between_checkpoints(len(self._copy))
        forced = machine.unforced_bytes(), tuple(machine.forces.values())
        self._send(CheckpointBegun(machine.scans, self._work, self._core.generation, len(self._copy), *forced))
        self._send_piece()

    def _send_piece(self) -> None:
        self._send(MemoryPiece(bytes(self._copy[self._sent : self._sent + _PIECE_BYTES])))
        self._sent += _PIECE_BYTES
