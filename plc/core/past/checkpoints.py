"""The states from which a replay can begin. They thin out as a run grows, so that they fit a fixed room."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from plc.core.requests import Force, Mode

if TYPE_CHECKING:
    from plc.core.alarms.events import AlarmEvent

MOST_CHECKPOINT_BYTES = 32_000_000
_LEAST_WORK = 20_000_000
_WORK_A_BYTE = 20  # some ten times what it takes to copy and pack one
_OVERHEAD = 500  # bytes of Python's objects
_ALARM_BYTES = 200  # of one status
_PLACE = attrgetter("place")


class Checkpoint(NamedTuple):
    """The state that a scan left."""

    place: int
    position: tuple[int, int]  # of the next event: a block of the tape, and an index in that
    work: int  # the nanoseconds that the run has taken so far, which say how long a replay would take
    generation: int
    packed: bytes  # the memory, compressed
    unforced_bytes: tuple[tuple[int, int], ...] = ()
    forces: tuple[Force, ...] = ()
    mode: Mode = Mode.RUN
    reason: str = ""
    alarms: tuple[AlarmEvent, ...] = ()

    @property
    def size(self) -> int:
        return (
            _OVERHEAD + len(self.packed) + _OVERHEAD // 8 * len(self.unforced_bytes) + _ALARM_BYTES * len(self.alarms)
        )


def work_between_checkpoints(memory_size: int) -> int:
    return max(_LEAST_WORK, _WORK_A_BYTE * memory_size)


class Checkpoints:
    """In order of place. Those that stay are evenly spaced by work, so a seek takes as long in any part of the run."""

    def __init__(self, most_bytes: int = MOST_CHECKPOINT_BYTES) -> None:
        self._most_bytes, self._all = most_bytes, list[Checkpoint]()
        self.size = 0
        self.spacing = 0  # the least work between two of them

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: int) -> Checkpoint:
        return self._all[index]

    def add(self, checkpoint: Checkpoint) -> None:
        """The newest always stays until the next one comes, since the last scans are sought most."""
        kept = self._all
        if (found := self.from_place(checkpoint.place)) and found.place == checkpoint.place:
            return
        if not found and len(kept) > 1 and kept[-1].work - kept[-2].work < self.spacing:
            self.size -= kept.pop().size
        insort(kept, checkpoint, key=_PLACE)
        self.size += checkpoint.size
        while self.size > self._most_bytes and len(self._all) > 2:
            self._thin_out()

    def _thin_out(self) -> None:
        first, *between, last = self._all
        self.spacing = max(self.spacing, (last.work - first.work) // len(self._all)) * 3 // 2 + 1
        self._all = [first]
        for each in between:
            if each.work - self._all[-1].work >= self.spacing:
                self._all.append(each)
        self._all.append(last)
        self.size = sum(each.size for each in self._all)

    def drop_before(self, place: int) -> None:
        count = bisect_left(self._all, place, key=_PLACE)
        self.size -= sum(each.size for each in self._all[:count])
        del self._all[:count]

    def before(self, place: int) -> Checkpoint:
        """The last one before that place, or else the first."""
        return self._all[max(0, bisect_left(self._all, place, key=_PLACE) - 1)]

    def from_place(self, place: int) -> Checkpoint | None:
        return next(self.onward(place), None)

    def onward(self, place: int) -> Iterator[Checkpoint]:
        return map(self._all.__getitem__, range(bisect_left(self._all, place, key=_PLACE), len(self._all)))
