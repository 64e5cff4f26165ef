"""Finds the last scan in which something changed. An explanation asks that hundreds of times, so one replay notes for
all of memory in which stretch of 1,024 scans it changed. A stretch that has the answer is replayed again in 32 pieces,
and such a piece a scan at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from plc.backend.llvm.change_mask import ChangeMask
from plc.core.engine import WrappedEngine
from plc.core.past.moment import Entry
from plc.core.past.past import Past
from plc.model.program.members import members_of

_PIECES = 32
_LONGEST = _PIECES**3
_MOST_BYTES = 32_000_000


class Piece(NamedTuple):
    """What happened in some consecutive scans."""

    changed: bytes | None  # a mask of the window; None if the program was replaced, and with it what an offset means
    written: frozenset[str]  # the tags that were written from outside
    events: tuple[Entry, ...]  # all that entered but the inputs


class Changes:
    """It looks at no scan after `last`, and at no offset outside `window`."""

    def __init__(self, past: Past, last: int, window: range) -> None:
        self._past, self._first, self._last, self.window = past, past.first, last, window
        self._pieces: dict[tuple[int, int], list[Piece]] = {}  # by the first place and the length of what they divide
        self._wholes: dict[int, Piece] = {}
        self._bytes = 0

    def backwards(self, place: int, is_wanted: Callable[[Piece], bool], after: int) -> Iterator[tuple[int, Piece]]:
        """The scans later than `after` that are wanted or had an online change, from that place back."""
        start = place - (place - self._first - 1) % _LONGEST
        for first in range(start, self._first, -_LONGEST):
            whole = self._wholes.get(first)
            if first + _LONGEST - 1 > after and (whole is None or whole.changed is None or is_wanted(whole)):
                yield from self._search(first, _LONGEST, range(after + 1, place + 1), is_wanted)

    def _search(
        self, first: int, length: int, places: range, is_wanted: Callable[[Piece], bool]
    ) -> Iterator[tuple[int, Piece]]:
        step = length // _PIECES
        for start in reversed(range(first, min(first + length, places.stop), step)):
            if start + step <= places.start:
                return
            # The newest piece is opened unseen, so that a recent change needs no long replay.
            if step > 1 and start + step >= places.stop and (first, length) not in self._pieces:
                yield from self._search(start, step, places, is_wanted)
                continue
            piece = self._divided(first, length)[(start - first) // step]
            if piece.changed is None or is_wanted(piece):
                yield from [(start, piece)] if step == 1 else self._search(start, step, places, is_wanted)

    def _divided(self, first: int, length: int) -> list[Piece]:
        if (pieces := self._pieces.get((first, length))) is None:
            if self._bytes > _MOST_BYTES:
                self._pieces, self._bytes = {}, 0
            pieces = self._pieces[first, length] = list(self._replay(first, length))
            self._bytes += sum(len(each.changed or b"") for each in pieces)
            if length == _LONGEST:
                self._wholes[first] = _joined(pieces)
        return pieces

    def _replay(self, first: int, length: int) -> Iterator[Piece]:
        past, mask, step = self._past, ChangeMask(self.window), length // _PIECES
        cursor = past.cursor(first - 1, lambda engine: WrappedEngine(engine, mask.around))
        is_system = bool(members_of(cursor.machine.interface))
        for start in range(first, min(first + length, self._last + 1), step):
            end, generation, written = min(start + step - 1, self._last), cursor.generation, set[str]()
            mask.begin(cursor.machine.memory)
            aimed_at, events = generation, list[Entry]()
            while cursor.place < end:
                cursor.take_events()
                if aimed_at != cursor.generation:
                    aimed_at = cursor.generation
                    mask.begin(cursor.machine.memory)
                for entry in cursor.waiting:
                    written.update(write.tag for write in (entry.request.writes if entry.request else ()))
                events += cursor.since
                past.advance(cursor, end - cursor.place)
                if is_system:  # a member that stands still runs no code, and its memory may change all the same
                    mask.mark()
            yield Piece(mask.take() if generation == cursor.generation else None, frozenset(written), tuple(events))


def _joined(pieces: list[Piece]) -> Piece:
    written, changed = frozenset[str]().union(*(each.written for each in pieces)), 0
    events = tuple(event for piece in pieces for event in piece.events)
    for piece in pieces:
        if piece.changed is None:
            return Piece(None, written, events)
        changed |= int.from_bytes(piece.changed)
    return Piece(changed.to_bytes(len(pieces[0].changed or b"")), written, events)
