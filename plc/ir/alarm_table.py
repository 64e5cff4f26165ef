"""Lays out a program's alarms: their tags, their cells, and the code that feeds them and works them out."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from plc import ir
from plc.ir.alarm_logic import Areas, Shown, Slot, alarm_routine, opening
from plc.ir.assembly import Assembly
from plc.model.datatypes import BOOL, DINT, LREAL, TIME, UINT, USINT, DataType, Kind, Quality, Value
from plc.model.program import Role, Signal, Tag
from plc.model.program.alarms import CHANGE, Alarm, AlarmTable
from plc.model.values import MILLISECOND, SECOND

_LIMIT_SLOTS = {"high": Slot.HIGH, "high_high": Slot.HIGH_HIGH, "low": Slot.LOW, "low_low": Slot.LOW_LOW}
_SIGNALS = {
    "active": (Shown.ACTIVE, "The alarm's cause is present"),
    "unacknowledged": (Shown.UNACKNOWLEDGED, "The alarm waits for an operator"),
    "shelved": (Shown.SHELVED, "An operator has silenced the alarm for a time"),
    "suppressed": (Shown.SUPPRESSED, "The logic holds the alarm off"),
    "first_out": (Shown.FIRST_OUT, "The alarm came first in its group"),
    "ack": (Shown.ACK, "Writing true acknowledges the alarm"),
}
SIGNAL_NAMES = tuple(_SIGNALS)
_PATIENCE = 10 * SECOND
_HIDDEN_STATE = (("alarm", UINT, Slot.STATE), ("cause", USINT, Slot.TIMING), ("times", TIME.array(4), Slot.TIMES))


def signals_of(can_be_suppressed: bool, has_group: bool) -> list[str]:
    absent = {"suppressed": not can_be_suppressed, "first_out": not has_group}
    return [name for name in SIGNAL_NAMES if not absent.get(name)]


def room_in_image(alarms: int) -> int:
    return alarms * Shown.SIZE


class Timing(NamedTuple):
    deadband: float
    delay: int
    off_delay: int


class Reading(NamedTuple):
    """What a wire gives an alarm."""

    value: ir.Expr
    signal: Signal | None  # None for a constant

    @property
    def quality(self) -> ir.Expr:
        offset = self.signal.quality_offset if self.signal else None
        return ir.Const(USINT, 0) if offset is None else ir.Load(USINT, offset)

    @property
    def number(self) -> ir.Expr:
        """A TIME counts in milliseconds, as clients see it."""
        number = ir.convert(self.value, LREAL)
        return (
            ir.op("div", number, ir.Const(LREAL, float(MILLISECOND))) if self.value.type.kind is Kind.TIME else number
        )

    @property
    def is_surely_true(self) -> ir.Expr:
        return ir.op("and", self.value, ir.op("ne", self.quality, ir.Const(USINT, int(Quality.BAD))))


class AlarmAssembler:
    """`shown` starts the `room_in_image` that was reserved among the tags. Alarms are numbered as they come."""

    def __init__(self, assembly: Assembly, count: int, shown: int) -> None:
        self._assembly, self._count, self._shown = assembly, count, shown
        self.alarms: list[Alarm] = []
        self._groups: dict[str, int] = {}

    @cached_property
    def _areas(self) -> Areas:
        reserve, count = self._assembly.reserve, self._count
        return Areas(
            reserve(count * Slot.SIZE, 8), self._shown, reserve(8 + count * CHANGE.size, 8), reserve(count + 1)
        )

    @cached_property
    def _routine(self) -> ir.Routine:
        return alarm_routine(self._areas)

    def add(self, alarm: Alarm, timing: Timing) -> dict[str, Tag]:
        """Gives its tags by their last names, for the caller to publish."""
        number, name = len(self.alarms), alarm.name
        cell, shown = self._areas.cells + number * Slot.SIZE, self._shown + number * Shown.SIZE
        self.alarms.append(alarm._replace(cell=cell))
        limits = dict(alarm.limits or [("high", 0.0)])
        for key, slot in _LIMIT_SLOTS.items():
            never = math.inf if key.startswith("high") else -math.inf
            self._preset(cell + slot, LREAL, never if (limit := limits.get(key)) is None else limit)
        group = self._groups.setdefault(alarm.group.casefold(), len(self._groups) + 1) if alarm.group else 0
        self._preset(cell + Slot.GROUP, DINT, group)
        self._preset(cell + Slot.IS_BOOLEAN, BOOL, not alarm.limits)
        self._preset(cell + Slot.DEADBAND, LREAL, timing.deadband)
        self._preset(cell + Slot.DELAY, TIME, timing.delay)
        self._preset(cell + Slot.OFF_DELAY, TIME, timing.off_delay)
        for part, datatype, slot in _HIDDEN_STATE:
            self._assembly.add(Signal(f"{name}.${part}", datatype, cell + slot, retain=True))
        if not alarm.limits:
            self._preset(cell + Slot.PATIENCE, TIME, _PATIENCE)
            self._assembly.add(Signal(f"{name}.$patience", TIME, cell + Slot.PATIENCE))
        return {
            signal: Tag(
                f"{name}.{signal}",
                BOOL,
                shown + _SIGNALS[signal][0],
                shown + Shown.QUALITY if signal == "active" else None,
                retain=signal != "ack",
                writable=signal == "ack",
                doc=_SIGNALS[signal][1],
                is_alarm_signal=True,
                role=Role.INPUT if signal == "ack" else Role.COMPUTED,
            )
            for signal in signals_of(alarm.can_be_suppressed, bool(alarm.group))
        }

    def _preset(self, offset: int, datatype: DataType, value: Value) -> None:
        self._assembly.memory[offset : offset + datatype.size] = datatype.pack(value)

    def feed(self, number: int, readings: Mapping[str, Reading]) -> None:
        """By the project's keys. A wire with bad quality neither suppresses nor acknowledges."""
        assembly, cell, quality = self._assembly, self.alarms[number].cell, Reading(ir.FALSE, None).quality
        for key, reading in readings.items():
            if key in ("suppress", "ack_when"):
                slot = Slot.SUPPRESS if key == "suppress" else Slot.ACK_WHEN
                assembly.body.append(ir.Store(ir.Load(BOOL, cell + slot), reading.is_surely_true))
                continue
            assembly.body.append(ir.Store(ir.Load(LREAL, cell + _LIMIT_SLOTS.get(key, Slot.VALUE)), reading.number))
            quality = ir.op("or", quality, reading.quality)
            if assembly.polled_qualities.reach(reading.signal):
                assembly.polled_qualities.add(assembly.tag(f"{self.alarms[number].name}.active"))
        if not isinstance(quality, ir.Const):
            assembly.body.append(ir.Store(ir.Load(USINT, cell + Slot.QUALITY), quality))

    def work_out(self, numbers: range) -> None:
        first = ir.Const(DINT, numbers.start)
        self._assembly.body += ir.for_each(len(numbers), lambda at: [ir.Call(self._routine, [ir.op("add", first, at)])])

    def finish(self) -> None:
        if self.alarms:
            assembly = self._assembly
            assembly.calendar_offset()  # so that a recording has the times of the events
            assembly.body[:0] = opening(self._areas, len(self.alarms), len(self._groups))
            assembly.alarm_table = AlarmTable(tuple(self.alarms), self._areas.changes)
