"""Takes each scan's alarm changes out of memory, before the next scan writes over them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from plc.model.datatypes import DINT, TIME
from plc.model.program import Header, Interface
from plc.model.program.alarms import CHANGE, HAS_CHANGES

Runner = Callable[[int], int]
PILE = 1000


class Tapped(NamedTuple):
    local_time: int
    first: int  # the number, among a system's alarms, of its member's first
    changes: bytes


class AlarmTap:
    """It copies bytes and looks at none, so a flood of alarms costs the scan next to nothing."""

    def __init__(self) -> None:
        self.taken: list[Tapped] = []  # the core empties it
        self.on_pile: Callable[[], None] | None = None  # may empty it within a run, whenever it has grown long
        self._last_scans: dict[int, int] = {}  # by `first`

    def around(self, run: Runner, interface: Interface, memory: memoryview, first: int = 0) -> Runner:
        """`memory` is that of one program, which may be a member of a system."""
        if not interface.alarms:
            return run
        header, take = memory[: Header.SIZE].cast("q"), self.taker(interface, memory, first)

        def run_tapped(scans: int) -> int:
            last = header[0] + scans
            while (fault := run(scans)) == HAS_CHANGES:
                take()
                if self.on_pile and len(self.taken) >= PILE:
                    self.on_pile()
                scans = last - header[0]
            return fault

        return run_tapped

    def taker(self, interface: Interface, memory: memoryview, first: int = 0) -> Callable[[], None]:
        """What to call when the code has given `HAS_CHANGES`."""
        header = memory[: Header.SIZE].cast("q")
        count_at, calendar_at = interface.alarm_table.changes, interface.calendar_offset
        assert calendar_at is not None

        def take() -> None:
            # The scans before one that fails are run twice, and their changes count once.
            if header[0] > self._last_scans.get(first, 0):
                self._last_scans[first] = header[0]
                changes = bytes(memory[count_at + 8 : count_at + 8 + CHANGE.size * DINT.unpack(memory, count_at)])
                self.taken.append(Tapped(header[1] + TIME.unpack(memory, calendar_at), first, changes))

        return take

    def forget_scans(self) -> None:
        """For when the memory has been replaced, perhaps by that of an earlier scan."""
        self._last_scans.clear()
