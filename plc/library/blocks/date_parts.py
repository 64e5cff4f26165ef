"""Dates. These blocks put dates and times of day together, and take them apart. A date or a time that does not exist,
such as 30 February or 24:00, gives 1970-01-01 or midnight with bad quality. So does a year outside 1678 to 2261."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import Any

from plc import ir
from plc.library import types
from plc.library.blocks.day_counts import (
    InParts,
    day_before_month,
    day_number,
    days_in,
    remainder,
    since_midnight,
    total,
    whole,
)
from plc.library.blocks.define import ANY_INDEX, Function, Input, Output, convert
from plc.library.blocks.fixed_pins import FixedPins
from plc.library.blocks.standard_function import StandardFunction
from plc.library.type_rules import Mismatch
from plc.library.types import Type
from plc.library.values import Typed, Value, bad_if, worst
from plc.library.workspace import Workspace
from plc.model.datatypes import DATE, DT, INT, LINT, TIME, TOD
from plc.model.date_values import DAY
from plc.model.values import MILLISECOND, SECOND

_WEIGHTS = {"day": DAY, "hour": 3600 * SECOND, "minute": 60 * SECOND, "second": SECOND, "millisecond": MILLISECOND}
# The years are those whose every nanosecond fits 64 bits.
_RANGES = {
    "year": (1678, 2261),
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 23),
    "minute": (0, 59),
    "second": (0, 59),
    "millisecond": (0, 999),
}


def _doc(part: str) -> str:
    return "From {} to {}".format(*_RANGES[part])


def _part(doc: str, default: int | None = None) -> Any:
    """Each has a class of its own, so that a USINT for the month does not make the year one."""
    return Input(replace(ANY_INDEX), doc, default)


class _FromParts(FixedPins):
    @classmethod
    def _by_name(cls, numbers: tuple[ir.Expr, ...]) -> dict[str, ir.Expr]:
        return {pin.name: number for pin, number in zip(cls._pins("input"), numbers, strict=True)}

    @classmethod
    def formula(cls, work: Workspace, *numbers: ir.Expr) -> ir.Expr:
        parts = cls._by_name(numbers)
        terms = [(number, _WEIGHTS[name]) for name, number in parts.items() if name in _WEIGHTS]
        if "year" in parts:
            terms.append((day_before_month(work, parts["year"], parts["month"]), DAY))
        return total(*terms)

    @classmethod
    def _is_impossible(cls, work: Workspace, *numbers: ir.Expr) -> ir.Expr:
        parts, faults = cls._by_name(numbers), []
        for name, number in parts.items():
            faults.append(whole("or", whole("lt", number, _RANGES[name][0]), whole("gt", number, _RANGES[name][1])))
        if "year" in parts:
            year, month = parts["year"], parts["month"]
            start, end = (day_before_month(work, year, each) for each in (month, whole("add", month, 1)))
            faults.append(whole("gt", parts["day"], whole("sub", end, start)))
        return work.let(reduce(lambda first, second: ir.op("or", first, second), faults))

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        values = tuple(map(work.fixed, values))
        result, is_impossible = super().code(work, *values), cls.fails(work, *values)
        expr = ir.select(is_impossible, ir.const(TIME, 0), result.expr)
        return result._replace(expr=expr).worsened(bad_if(is_impossible))

    @classmethod
    def fails(cls, work: Workspace, *values: Value) -> ir.Expr:
        return cls._is_impossible(work, *cls.numbers(work, *values))


class _FromDay(_FromParts):
    year = _part(_doc("year"))
    month = _part(_doc("month"))
    day = _part("From 1 to the last day of the month")


class _FromClock(_FromParts):
    hour = _part(_doc("hour"))
    minute = _part(_doc("minute"))
    second = _part(_doc("second"), 0)
    millisecond = _part(_doc("millisecond"), 0)


class CONCAT_DATE(_FromDay):
    """Makes a date."""

    out = Output(DATE, "The date")


class CONCAT_TOD(_FromClock):
    """Makes a time of day."""

    out = Output(TOD, "The time of day")


class CONCAT_DT(_FromClock, _FromDay):
    """Makes a date and time."""

    out = Output(DT, "The date and time")


class CONCAT_DATE_TOD(StandardFunction):
    """Joins a date and a time of day."""

    in1 = Input(DATE, "The date")
    in2 = Input(TOD, "The time of day")
    out = Output(DT, "The date and time")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        if [each.type for each in operands] != [types.DATE, types.TOD]:
            raise Mismatch(f"{cls.__name__} takes a DATE and a TOD")
        return types.DT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        date, clock = values
        return Value(types.DT, ir.op("add", date.expr, clock.expr), worst(date.quality, clock.quality))


class _ToDay(Function, InParts):
    year = Output(INT, "The year, such as 2026")
    month = Output(INT, _doc("month"))
    day = Output(INT, "The day of the month, from 1")


class _ToClock(Function, InParts):
    hour = Output(INT, _doc("hour"))
    minute = Output(INT, _doc("minute"))
    second = Output(INT, _doc("second"))
    millisecond = Output(INT, _doc("millisecond"))

    def split_clock(self: Any) -> None:
        clock = since_midnight(convert(self.in_, TIME))
        self.set_clock(clock)
        self.millisecond = convert(clock, LINT) % SECOND // MILLISECOND


class SPLIT_DATE(_ToDay):
    """Gives the parts of a date."""

    in_ = Input(DATE, "The date")

    def step(self) -> None:
        self.set_date(day_number(convert(self.in_, TIME)))


class SPLIT_TOD(_ToClock):
    """Gives the parts of a time of day."""

    in_ = Input(TOD, "The time of day")

    def step(self) -> None:
        self.split_clock()


class SPLIT_DT(_ToClock, _ToDay):
    """Gives the parts of a date and time."""

    in_ = Input(DT, "The date and time")

    def step(self) -> None:
        self.set_date(day_number(convert(self.in_, TIME)))
        self.split_clock()


class DAY_OF_WEEK(FixedPins):
    """Gives the day of the week as the standard counts it, from Sunday. The `weekday` of `CLOCK` is 7 on a Sunday."""

    gives_any_integer, wire_type = True, types.INT
    in_ = Input(DATE, "The date")
    out = Output(INT, "From 0 for Sunday to 6 for Saturday")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        return types.ANY_INT if operands[0].type is types.DT else super().result_type(*operands)

    @classmethod
    def formula(cls, work: Workspace, *numbers: ir.Expr) -> ir.Expr:
        return remainder(whole("add", days_in(work, numbers[0]), 4), 7)  # day 0 was a Thursday


SPLITTERS = ("SPLIT_DATE", "SPLIT_TOD", "SPLIT_DT")  # in Structured Text, their outputs suit any integer
