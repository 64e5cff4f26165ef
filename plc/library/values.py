"""What a function takes and gives: a typed piece of IR, with its quality."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from plc import ir
from plc.library.types import ANY_INT, Scalar, Type
from plc.model.datatypes import DINT, LREAL, REAL, USINT, DataType, Kind, Quality

QUALITY = USINT  # the type of a quality byte
GOOD = ir.Const(QUALITY, int(Quality.GOOD))
BAD = ir.Const(QUALITY, int(Quality.BAD))


class Typed(Protocol):
    """All that the type rules know about an operand. The nodes of a typed tree have it, and so has a `Value`."""

    @property
    def type(self) -> Type: ...

    @property
    def known(self) -> ir.Const | None:
        """Its value, if it is a scalar that is known before the program runs."""


class Value(NamedTuple):
    """For a scalar, `expr` is the value, and for anything else it is the address.

    A scalar may be carried in a wider type than its own. The product of two INTs is an INT that is carried in a DINT,
    so `a * 100 / b` does not overflow halfway.
    """

    type: Type
    expr: ir.Expr
    quality: ir.Expr = GOOD
    parts_have_quality: bool = False  # an array or a structure whose own quality bytes may be set

    @property
    def known(self) -> ir.Const | None:
        return self.expr if type(self.expr) is ir.Const and type(self.type) is Scalar else None

    def worsened(self, quality: ir.Expr) -> Value:
        return self._replace(quality=worst(self.quality, quality))


def stand_in(datatype: Type, known: ir.Const | None = None) -> Value:
    """A value that nothing computes, for trying an operation out before the program runs."""
    return Value(datatype, known or ir.Var(datatype.data if isinstance(datatype, Scalar) else DINT))


def number_of(operand: Typed) -> int | float | None:
    known = operand.known
    return None if known is None else known.value


def worst(first: ir.Expr, second: ir.Expr) -> ir.Expr:
    return second if first is GOOD else first if second is GOOD else ir.op("or", first, second)


def bad_if(condition: ir.Expr) -> ir.Expr:
    return ir.select(condition, BAD, GOOD)


def is_true(expr: ir.Expr) -> bool:
    return type(expr) is ir.Const and bool(expr.value)


def cast(expr: ir.Expr, target: DataType) -> ir.Expr:
    """Like `ir.convert`, but a sum or product that is cut to fewer bits is worked out in those from the start."""
    source = expr.type
    if source is target:
        return expr
    if type(expr) is ir.Op and target.is_integer and source.is_integer and target.width < source.width:
        if expr.name in ("add", "sub", "mul", "neg"):
            return ir.op(expr.name, *(cast(arg, target) for arg in expr.args))
        if expr.name == "convert" and expr.args[0].type.kind is not Kind.REAL:
            return cast(expr.args[0], target)
    if type(expr) is ir.Op and target is REAL and expr.name in ("add", "sub", "mul", "div"):
        # One operation on two singles rounds the same in either precision.
        singles = [single for arg in expr.args if (single := _as_single(arg))]
        if len(singles) == len(expr.args):
            return ir.op(expr.name, *singles)
    return ir.convert(expr, target)


def _as_single(double: ir.Expr) -> ir.Expr | None:
    if type(double) is ir.Const and double.type is LREAL and REAL.wrap(double.value) == double.value:
        return ir.Const(REAL, double.value)
    is_widened = type(double) is ir.Op and double.name == "convert" and double.args[0].type is REAL
    return double.args[0] if type(double) is ir.Op and is_widened and double.type is LREAL else None


def converted(value: Value, target: Type) -> Value:
    """The value as `target` stores it. A string keeps its own length, and is cut when it is stored."""
    source, expr = value.type, value.expr
    if not (isinstance(source, Scalar) and isinstance(target, Scalar)):
        return value
    if source is target and expr.type is target.data and not value.parts_have_quality:
        return value
    if target.is_real and source.is_integer and source.size >= 4:
        expr = cast(expr, source.data)  # it wraps to its own type before it becomes a real
    return Value(target, cast(expr, target.data), value.quality)


def wrapped(value: Value) -> Value:
    """A function's result has its own type's width, where an operator's may be carried in a wider one."""
    if isinstance(value.type, Scalar) and value.type is not ANY_INT:
        return value._replace(expr=cast(value.expr, value.type.data))
    return value
