"""A standard function whose pins say all about its types."""

from __future__ import annotations

from functools import reduce

from plc import ir
from plc.library import types
from plc.library.blocks.standard_function import StandardFunction
from plc.library.type_rules import check_fits, need_integer
from plc.library.types import Scalar, Type
from plc.library.values import Typed, Value, converted, worst
from plc.library.workspace import Workspace
from plc.model.datatypes import DataType


class FixedPins(StandardFunction):
    """A pin has one type, or takes any integer. `formula` gets each integer, time and date as a LINT."""

    gives_any_integer = False  # as LEN does

    @classmethod
    def formula(cls, work: Workspace, *numbers: ir.Expr) -> ir.Expr:
        raise NotImplementedError

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        for position, operand in enumerate(operands):
            if named := cls.usual_input(position):
                check_fits(operand, named)
            else:
                need_integer(cls.__name__, operand)
        return cls._result()

    @classmethod
    def _result(cls) -> Scalar:
        declared = cls._pins("output")[0].type
        assert isinstance(declared, DataType)
        return types.ANY_INT if cls.gives_any_integer else types.ELEMENTARY[declared.name]

    @classmethod
    def numbers(cls, work: Workspace, *values: Value) -> list[ir.Expr]:
        pins = (cls.usual_input(position) for position in range(len(values)))
        wide = (types.LREAL if pin is types.LREAL else types.LINT for pin in pins)
        return [work.let(converted(value, each).expr) for value, each in zip(values, wide, strict=True)]

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        result, expr = cls._result(), cls.formula(work, *cls.numbers(work, *values))
        work.size += len(values)
        work.steps += 10 * len(values)
        return Value(result, ir.convert(expr, result.data), reduce(worst, (value.quality for value in values)))
