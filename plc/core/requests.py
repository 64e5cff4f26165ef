"""What clients ask of a controller, and why it may say no."""

from __future__ import annotations

from enum import Enum, IntEnum
from typing import NamedTuple

from plc.model.datatypes import Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Signal
from plc.model.program.alarms import Order


class Mode(IntEnum):
    STOP = 0
    RUN = 1
    FAULT = 2


class ModeCommand(Enum):
    """By the name that users give."""

    RUN = "run"
    STOP = "stop"
    RESET = "reset"


class FaultCode(IntEnum):
    NONE = 0
    STALLED = 1
    LOOP_BUDGET = 2
    STATE_NOT_SAVED = 3
    SUPERVISOR_STALLED = 4
    PLANT_FAILED = 5


class Reason(Enum):
    UNKNOWN = "unknown"
    READ_ONLY = "read-only"
    RANGE = "range"
    BUSY = "busy"
    STATE = "state"


class Refused(PlcError):
    """The controller did not take a request, and nothing changed."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class ControllerFault(PlcError):
    """The controller is in FAULT; the message says why."""


class Write(NamedTuple):
    """Elements of a tag from position `start`, as memory holds them. With no values, only its quality changes."""

    tag: str
    values: tuple[Value, ...]
    start: int = 0
    quality: Quality = Quality.GOOD
    keep: int = 0  # the bits of the old value that stay


class Press(NamedTuple):
    selector: str
    number: int


class AlarmAction(NamedTuple):
    order: Order
    names: tuple[str, ...]  # of the alarms
    comment: str = ""
    duration: int = 0  # of a shelving, in nanoseconds


@dataclass(slots=True, eq=False)
class Request:
    """Its writes land in one scan, with its first press. One `client`'s requests take effect in order."""

    writes: tuple[Write, ...] = ()
    presses: tuple[Press, ...] = ()
    client: str = ""
    alarm_action: AlarmAction | None = None  # a request that has one has nothing else

    def names(self) -> list[str]:
        """Of its tags and selectors, or of its alarms."""
        if self.alarm_action:
            return list(self.alarm_action.names)
        return [*(write.tag for write in self.writes), *(press.selector for press in self.presses)]

    def __reduce__(self) -> tuple[type[Request], tuple[object, ...]]:
        """Every client's write is pickled on its way to the scan, and the default way with slots is slow."""
        return Request, (self.writes, self.presses, self.client, self.alarm_action)


class Force(NamedTuple):
    """Pins a signal's value, its quality or both. With neither, it releases the signal."""

    signal: Signal
    value: Value = None
    quality: Quality | None = None
