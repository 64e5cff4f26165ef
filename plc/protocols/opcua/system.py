"""`$system`: the system block, and the methods that step the controller and change its mode."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from plc.core.registers.system_block import System
from plc.core.requests import FaultCode, Mode, ModeCommand
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.datatypes import BOOL, DWORD, REAL, TIME, UDINT, UINT, ULINT, DataType, Value, string

SYSTEM = "$system"
SCANS = "$system.scans"
POLLED = ("late_scans", "scan_time_us", "worst_lateness_us")  # no image holds them, so not every change can be seen


class SystemValue(NamedTuple):
    type: DataType
    doc: str
    read: Callable[[Link, Frame], Value]
    unit: str = ""
    labels: tuple[tuple[int, str], ...] = ()


def _labels(numbers: type[Mode | FaultCode]) -> tuple[tuple[int, str], ...]:
    return tuple((member.value, member.name.lower().replace("_", " ")) for member in numbers)


def _counter(pick: Callable[[System], int]) -> Callable[[Link, Frame], int]:
    return lambda link, frame: min(pick(link.system(frame)), UDINT.maximum)


VALUES = {
    "mode": SystemValue(UINT, "0 stop, 1 run, 2 fault", lambda _, frame: frame.mode, labels=_labels(Mode)),
    "fault_code": SystemValue(UINT, "The kind of fault", lambda _, frame: frame.fault, labels=_labels(FaultCode)),
    "fault_reason": SystemValue(string(1000), "Why the controller is in FAULT", lambda _, frame: frame.reason),
    "scans": SystemValue(ULINT, "The scan count", lambda link, frame: link.system(frame).scans),
    "late_scans": SystemValue(UDINT, "Scans that began a whole cycle late", _counter(lambda block: block.late_scans)),
    "scan_time_us": SystemValue(UDINT, "How long the last scan took", _counter(lambda block: block.scan_time_us), "µs"),
    "worst_lateness_us": SystemValue(
        UDINT, "The latest that a scan began", _counter(lambda block: block.worst_lateness_us), "µs"
    ),
    "cycle": SystemValue(TIME, "The time between scans", lambda link, _: link.interface.cycle),
    "manual_clock": SystemValue(BOOL, "Scans run only when stepped", lambda _, frame: frame.manual),
    "forcing": SystemValue(BOOL, "A signal is forced", lambda _, frame: bool(frame.forced)),
    "test_real": SystemValue(REAL, "Always 123.456", lambda *_: 123.456),
    "test_dword": SystemValue(DWORD, "Always hex 01020304", lambda *_: 0x01020304),
}

MODE_METHODS = {
    ModeCommand.RUN: "Goes from STOP to RUN",
    ModeCommand.STOP: "Goes from RUN to STOP",
    ModeCommand.RESET: "Goes from FAULT to STOP",
}
