"""What an expression gives, and where a variable is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from plc import ir
from plc.frontend.iec.types import Scalar, Type
from plc.library.blocks import QUALITY
from plc.model.datatypes import LREAL, REAL, DataType, Kind, Quality

GOOD = ir.Const(QUALITY, int(Quality.GOOD))
BAD = ir.Const(QUALITY, int(Quality.BAD))

# Names what has a quality of its own while compiling: a variable, then the pins of instances within it.
Key = tuple[object, ...]


class Value(NamedTuple):
    """For a scalar, `expr` is the value, perhaps in a wider type than `type`. For anything else it is the address."""

    type: Type
    expr: ir.Expr
    quality: ir.Expr = GOOD
    holds_doubt: bool = False  # an array or a structure whose own quality bytes may be set

    @property
    def number(self) -> int | float | None:
        """If it is a constant scalar."""
        return self.expr.value if type(self.expr) is ir.Const and type(self.type) is Scalar else None

    def worsened(self, quality: ir.Expr) -> Value:
        return self._replace(quality=worst(self.quality, quality))


@dataclass(slots=True)
class Place:
    """At `offset`, plus `base` if there is one. The address is always inside the variable, even where not `valid`."""

    type: Type
    offset: int
    base: ir.Expr | None = None
    quality: ir.Load | None = None
    key: Key = ()
    root: Place | None = None  # the whole variable that this is a part of
    valid: ir.Expr = ir.TRUE  # the indices are in range
    index_quality: ir.Expr = GOOD
    constant: bool = False
    bit: int | None = None  # of the integer `type`

    @property
    def address(self) -> ir.Expr:
        return ir.address(self.offset, self.base)

    def part(self, datatype: Type, offset: int, quality_offset: int, key: Key) -> Place:
        quality = None if quality_offset < 0 else ir.Load(QUALITY, self.offset + quality_offset, self.base)
        where = (datatype, self.offset + offset, self.base, quality)
        return Place(*where, key, self.root or self, self.valid, self.index_quality, self.constant)


class Lowered(NamedTuple):
    """The body of a POU. Without a `frame`, its routine takes the address of an instance."""

    routine: ir.Routine
    frame: Place | None
    doubtful_inputs: frozenset[str]
    doubtful_outputs: frozenset[str]
    size: int
    steps: int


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
