"""The standard's functions on dates and times of day. A YAML diagram has ADD and SUB in their place."""

from __future__ import annotations

from plc import ir
from plc.library import types
from plc.library.blocks.define import Input, Output
from plc.library.blocks.standard_function import OperatorFunction, StandardFunction
from plc.library.type_rules import Mismatch
from plc.library.types import Type
from plc.library.values import Typed, Value, worst
from plc.library.workspace import Workspace
from plc.model import datatypes


class TIME(StandardFunction):
    """CODESYS's clock, which here is logic time."""

    in_yaml = False
    out = Output(datatypes.TIME, "The time since the start")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        return types.TIME

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return Value(types.TIME, ir.NOW)


class _OfTwoTimes(StandardFunction):
    in_yaml = False
    in1 = Input(datatypes.TIME, "A duration, a date or a time of day")
    in2 = Input(datatypes.TIME, "Another")
    out = Output(datatypes.TIME, "The result")

    @classmethod
    def usual_input(cls, position: int) -> Type | None:
        named = cls.__name__.split("_")[1:]  # ADD_DT_TIME names both inputs, and ADD_TIME one type for both
        return types.ELEMENTARY[named[min(position, len(named) - 1)]]


class CONCAT_DATE_TOD(_OfTwoTimes):
    """A date at a time of day."""

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        if [each.type for each in operands] != [types.DATE, types.TOD]:
            raise Mismatch(f"{cls.__name__} takes a DATE and a TOD")
        return types.DT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        date, clock = values
        return Value(types.DT, ir.op("add", date.expr, clock.expr), worst(date.quality, clock.quality))


GENERATED = [
    type(name, (OperatorFunction, _OfTwoTimes), {"operator": operator})
    for operator, names in (
        ("+", ("ADD_TIME", "ADD_TOD_TIME", "ADD_DT_TIME", "ADD_LTIME")),
        ("-", ("SUB_TIME", "SUB_DATE_DATE", "SUB_TOD_TIME", "SUB_TOD_TOD", "SUB_DT_TIME", "SUB_DT_DT")),
    )
    for name in names
]
