"""What is known about one link of a chain: where its value came from, and which other values caused it."""

from __future__ import annotations

from dataclasses import field
from enum import Enum
from typing import NamedTuple

from plc.core.causes.cells import Cell
from plc.core.causes.steps import Write
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass


class End(Enum):
    """The kinds of root cause, with those first that somebody or something did."""

    FORCE = "force"
    RELEASE = "release"
    SAFE = "safe"
    MODE = "mode"
    PRESS = "press"
    WRITE = "write"
    ALARM_ACTION = "alarm_action"
    FIELD = "field"
    PLANT = "plant"
    LINK = "link"
    ONLINE_CHANGE = "online_change"
    RESTORE = "restore"
    RANDOM = "random"
    SIMULATED = "simulated"
    CALENDAR = "calendar"
    CLOCK = "clock"
    START = "start"
    RETAINED = "retained"
    INITIAL = "initial"
    CONSTANT = "constant"
    NOT_PRESSED = "not_pressed"
    UNTRACED = "untraced"


class Origin(NamedTuple):
    """`text` follows a value, as in "written by test"."""

    kind: End
    text: str
    who: str = ""
    place: int | None = None  # where it entered the run, if it did


class Cause(NamedTuple):
    """A cell as the scan at `place` left it. With an `origin`, it is as that scan's code found it, and is a root."""

    cell: Cell
    place: int
    is_present: bool = False  # it bears on the scan that was asked about, and not on some earlier change
    keeps: bool = False  # it did not bring the value about, but keeps it as it is
    origin: Origin | None = None
    is_shown: bool = False  # as a client or a device gets it, which in STOP is the safe value
    passing: Write | None = None  # the write that gave it for a while, where the same scan replaced it


@dataclass
class Account:
    causes: list[Cause] = field(default_factory=list)
    origin: Origin | None = None
    notes: list[str] = field(default_factory=list)
    source: Span | None = None
    block: str = ""
    accumulates: bool = False
