"""The writes of one link that wait for its target to scan. They lie in memory, so that snapshots hold them.

    count │ newest │ presses done │ a `Standing` for each point │ the values last written │ a ring of sets of values

A set of values is the bytes of all the link's outputs, after a byte that says whether a poll sent it.
"""

from __future__ import annotations

from enum import IntEnum

from plc.model.program.members import OUTBOX_DEPTH

_COUNT, _NEWEST, _PRESSED, _HEAD = 0, 1, 2, 4


class Standing(IntEnum):
    OWED = 0  # not written since the link came up
    WRITTEN = 1
    REFUSED = 2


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
    def oldest(self) -> tuple[bytes, bool]:
        slot = self._slot(len(self) - 1)
        return bytes(slot[1:]), bool(slot[0])

    @property
    def pressed(self) -> int:
        """How many of the oldest set's presses the target has taken."""
        return int.from_bytes(self._memory[_PRESSED:_HEAD], "little")

    @pressed.setter
    def pressed(self, count: int) -> None:
        self._memory[_PRESSED:_HEAD] = count.to_bytes(_HEAD - _PRESSED, "little")

    def add(self, values: bytes, is_poll: bool, may_replace: bool) -> None:
        """`may_replace` says that nothing is lost if these take the place of the newest that still waits."""
        memory = self._memory
        if may_replace and len(self) > bool(self.pressed):
            is_poll |= bool(self._slot(0)[0])
        else:
            if len(self) == OUTBOX_DEPTH:
                self.drop_oldest()
            memory[_COUNT], memory[_NEWEST] = len(self) + 1, (memory[_NEWEST] + 1) % OUTBOX_DEPTH
        self._slot(0)[:] = bytes([is_poll]) + values

    def drop_oldest(self) -> None:
        self._memory[_COUNT] -= 1
        self.pressed = 0

    def drop_all(self) -> None:
        self._memory[_COUNT] = self.pressed = 0
