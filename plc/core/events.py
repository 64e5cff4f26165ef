"""What a core tells about its run. With the program and the seed, these are enough to repeat the run.

An event's `scan` is the first scan that it affects: a force that is set after scan 7 has the scan 8.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from plc.core.calendar import Stamp
from plc.core.conversion import Adjustment
from plc.core.requests import Force, Mode, Request
from plc.model.paged import Image


class Taken(NamedTuple):
    """A scan took these from the write queue. A request with several presses is taken in parts, over several scans."""

    scan: int
    parts: list[Request]


class Forced(NamedTuple):
    """A signal was forced or released."""

    scan: int
    force: Force
    client: str


class ModeChanged(NamedTuple):
    scan: int
    mode: Mode
    reason: str  # of a FAULT
    client: str  # empty if the controller changed the mode itself
    member: str = ""  # of a system, if only that one's mode changed


class CalendarSet(NamedTuple):
    """The offset of the calendar from logic time changed."""

    scan: int
    offset: int
    client: str  # empty if it followed the wall clock or the zone


class Loaded(NamedTuple):
    """An online change took effect."""

    scan: int
    generation: int
    client: str
    adjustments: Sequence[Adjustment] = ()  # to values and to waiting writes
    dropped: Sequence[str] = ()  # why each waiting request that no longer fits was dropped
    at: Stamp = Stamp()  # of the old program's last scan, if that has alarms


class Restored(NamedTuple):
    """The whole memory was replaced, and all forces ended. The scan count is now the one in `memory`."""

    scan: int
    memory: bytes


class Checkpoint(NamedTuple):
    """All that a replay needs to be checked here, or to begin here. `scan` is the one that left it so."""

    scan: int
    memory: Image
    forces: tuple[Force, ...] = ()
    unforced_bytes: tuple[tuple[int, int], ...] = ()  # each forced offset, and what it would hold without the force
    mode: Mode = Mode.RUN
    reason: str = ""


class Acted(NamedTuple):
    """A client did something that changes no value, such as pausing the clock. Only the audit log needs it."""

    scan: int
    action: str
    client: str


class AlarmsChanged(NamedTuple):
    """What a scan did to the alarms of one program. It follows from the other events, so it is not recorded."""

    scan: int
    at: Stamp
    first: int  # the number, among a system's alarms, of its member's first
    changes: bytes  # `plc.model.program.alarms.CHANGE`s
    requests: Sequence[Request] = ()  # of those that the scan took, the ones that may concern alarms


CoreEvent = Taken | Forced | ModeChanged | CalendarSet | Loaded | Restored | Checkpoint | Acted | AlarmsChanged
