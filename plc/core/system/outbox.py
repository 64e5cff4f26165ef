"""The writes of one link that wait for its target to scan. They lie in memory, so that snapshots hold them.

    count │ newest │ presses done │ a `Standing` for each point │ the values last written │ a ring of sets of values

A set of values is the bytes of all the link's outputs, after a byte with its `Occasion`.
"""

from __future__ import annotations

from enum import IntEnum

from plc.model.program.members import OUTBOX_DEPTH

_COUNT, _NEWEST, _PRESSED, _HEAD = 0, 1, 2, 4


class Standing(IntEnum):
    OWED = 0  # never written
    WRITTEN = 1
    REFUSED = 2


class Occasion(IntEnum):
    """Why a set of values is sent. Each writes all that the one before it does."""

    CHANGE = 0
    POLL = 1  # writes the outputs that are not on-change too
    CONNECTION = 2  # writes all, since the target may have forgotten them


class Outbox:
    def __init__(self, memory: memoryview, points: int, width: int) -> None:
        self._memory, self._width = memory, width + 1
        self.standings, self.written = memory[_HEAD : _HEAD + points], memory[_HEAD + points :][:width]
        self._ring = memory[_HEAD + points + width :]

    def __len__(self) -> int:
        return self._memory[_COUNT]

    def _slot(self, age: int) -> memoryview:
        start = (self._memory[_NEWEST] - age) % OUTBOX_DEPTH * self._width
        return self._ring[start : start + self._width]

    @property
    def newest(self) -> memoryview:
        """The values that were added last, even if they have been written since."""
        return self._slot(0)[1:]

    @property
    def oldest(self) -> tuple[bytes, Occasion]:
        slot = self._slot(len(self) - 1)
        return bytes(slot[1:]), Occasion(slot[0])

    @property
    def pressed(self) -> int:
        """How many of the oldest set's presses the target has taken."""
        return int.from_bytes(self._memory[_PRESSED:_HEAD], "little")

    @pressed.setter
    def pressed(self, count: int) -> None:
        self._memory[_PRESSED:_HEAD] = count.to_bytes(_HEAD - _PRESSED, "little")

    def add(self, values: bytes, occasion: Occasion, may_replace: bool) -> bool:
        """`may_replace` says that nothing is lost if these take the place of the newest that still waits. The result
        says that the oldest was lost to make room."""
        memory, is_full = self._memory, False
        if may_replace and len(self) > bool(self.pressed):
            occasion = max(occasion, Occasion(self._slot(0)[0]))
        else:
            if is_full := len(self) == OUTBOX_DEPTH:
                self.drop_oldest()
            memory[_COUNT], memory[_NEWEST] = len(self) + 1, (memory[_NEWEST] + 1) % OUTBOX_DEPTH
        self._slot(0)[:] = bytes([occasion]) + values
        return is_full

    def drop_oldest(self) -> None:
        self._memory[_COUNT] -= 1
        self.pressed = 0

    def drop_all(self) -> None:
        self._memory[_COUNT] = self.pressed = 0
