"""Finds each scan in which a signal changed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from plc.backend.llvm.lookout import Lookout
from plc.core.engine import WrappedEngine
from plc.core.past.checkpoints import Checkpoint
from plc.core.past.cursor import Cursor
from plc.core.past.pace import Pace
from plc.core.past.tape import Tape
from plc.model.datatypes import Kind
from plc.model.program import Program, Signal, UnknownSignal
from plc.model.program.members import members_of

Change = tuple[int, bytes]  # a place, and the bytes of the value and the quality; none while there is no such signal

_NOTHING = slice(0, 0)


class Watcher:
    """A `signal` that is not a name is one of the program of `generation`. In the others, its name is looked up."""

    def __init__(self, tape: Tape, pace: Pace, signal: str | Signal, generation: int, quality: bool) -> None:
        self._tape, self._pace, self._lookout = tape, pace, Lookout()
        self._signal, self._generation, self._with_quality = signal, generation, quality
        self._spans = [_NOTHING, _NOTHING]
        self._text_width = 0

    def changes(self, start: Checkpoint, first: int, last: int) -> Iterator[list[Change]]:
        """The bytes at `first`, which `start` must not come after, and then the changes up to `last`, in batches."""
        cursor = Cursor(self._tape, start, wrap=lambda engine: WrappedEngine(engine, self._lookout.around))
        generation, held = -1, None
        while True:
            if held is not None or cursor.place < first:
                cursor.take_events()
            if generation != cursor.generation:
                generation = cursor.generation
                self._aim(cursor)
            if held is None and cursor.place >= first:
                held = self._plain(self._seen(cursor))
                yield [(cursor.place, held)]
                continue
            end = first if held is None else last
            if cursor.place >= end or (found := self._burst(cursor, end - cursor.place)) is None:
                return
            if held is not None:
                changes = []
                for place, seen in found:
                    if (plain := self._plain(seen) if self._text_width else seen) != held:
                        changes.append((place, held := plain))
                yield changes
            self._pace.breathe()

    def _burst(self, cursor: Cursor, most: int) -> list[Change] | None:
        """The scans that may have changed it. None at the end of the run."""
        members = members_of(cursor.machine.interface)
        # What came between two scans shows after the next. Links write from Python, where the lookout does not see it.
        is_single = bool(cursor.waiting if members else cursor.since) or any(member.links for member in members)
        most = 1 if is_single else min(most, self._lookout.most_scans)
        if members and most > 1:
            return self._burst_of_members(cursor, most)
        self._lookout.begin(self._seen(cursor))
        if not self._pace.run(cursor, most)[0]:
            return None
        if most == 1:
            return [(cursor.place, self._seen(cursor))]
        shift, found = cursor.place - cursor.machine.scans, self._lookout.changes()
        return [(scan + shift, seen) for scan, seen in found] if shift else found

    def _burst_of_members(self, cursor: Cursor, most: int) -> list[Change] | None:
        """Each member counts its own scans, so a burst in which something changed is run again a scan at a time."""
        start, before = cursor.checkpoint(level=0), self._seen(cursor)
        self._lookout.begin(before)
        if not (count := self._pace.run(cursor, most)[0]):
            return None
        if not self._lookout.changes() and self._seen(cursor) == before:
            return []
        cursor.go_back_to(start)
        found = []
        for _ in range(count):
            self._lookout.begin(before)
            cursor.run(1)
            found.append((cursor.place, self._seen(cursor)))
        return found

    def _aim(self, cursor: Cursor) -> None:
        signal = self._signal_in(cursor.recorded.program, cursor.generation)
        self._spans, self._text_width = [_NOTHING, _NOTHING], 0
        if signal:
            self._spans[0] = slice(signal.offset, signal.offset + signal.type.size)
            if self._with_quality and signal.quality_offset is not None:
                self._spans[1] = slice(signal.quality_offset, signal.quality_offset + signal.type.length)
            self._text_width = signal.type.width if signal.type.kind is Kind.STRING else 0
        self._lookout.aim(cursor.machine.memory, self._spans, len(members_of(cursor.machine.interface)) or 1)

    def _signal_in(self, program: Program, generation: int) -> Signal | None:
        if isinstance(self._signal, Signal) and generation == self._generation:
            return self._signal
        with suppress(UnknownSignal):
            return program.signal(self._signal if isinstance(self._signal, str) else self._signal.name)
        return None

    def _seen(self, cursor: Cursor) -> bytes:
        memory, (value, quality) = cursor.machine.memory, self._spans
        return bytes(memory[value] + memory[quality])

    def _plain(self, seen: bytes) -> bytes:
        """Without what a longer text has left after a string's end."""
        if not (width := self._text_width):
            return seen
        size = self._spans[0].stop - self._spans[0].start
        texts = (seen[at : at + width].partition(b"\0")[0].ljust(width, b"\0") for at in range(0, size, width))
        return b"".join(texts) + seen[size:]
