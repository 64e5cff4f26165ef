"""What can go wrong in an operator, a standard function or a conversion, given the values that it gets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from plc import ir
from plc.ir.ranges import Ranges, range_of, real_outside
from plc.library import operators, types
from plc.library.blocks.arithmetic import ABS
from plc.library.blocks.conversions import TRUNC, Conversion
from plc.library.blocks.selection import MOVE, MUX
from plc.library.blocks.standard_function import OperatorFunction, StandardFunction, holder_of_mixed
from plc.library.blocks.twincat import LMOD, MODABS
from plc.library.types import Scalar, Type
from plc.library.values import Value, converted, wrapped
from plc.library.workspace import Workspace
from plc.model.datatypes import LREAL, DataType, Kind
from plc.model.program.hazards import HazardKind

_HALF, _WHOLE = Fraction(1, 2), Fraction(1)


class Risk(NamedTuple):
    kind: HazardKind
    complaint: str  # follows the quoted operation
    condition: ir.Expr


def overflow(datatype: DataType, condition: ir.Expr) -> Risk:
    return Risk(HazardKind.OVERFLOW, f"overflows {datatype.name}", condition)


def bad_index(work: Workspace, index: ir.Expr, low: int, high: int) -> Risk:
    return Risk(HazardKind.INDEX, f"is outside {low}..{high}", Ranges(work.code).outside(index, low, high))


def can_overflow(datatype: DataType) -> bool:
    return datatype.kind in (Kind.SIGNED, Kind.UNSIGNED, Kind.TIME) and not datatype.is_date


def _is_counted(datatype: Type) -> bool:
    return isinstance(datatype, Scalar) and can_overflow(datatype.data) and not _is_date(datatype)


def _is_date(datatype: Type) -> bool:
    return datatype in (types.DATE, types.TOD, types.DT)


def _zero_divisor(work: Workspace, divisor: Value) -> Risk:
    return Risk(HazardKind.DIVISION, "divides by zero", Ranges(work.code).equals(divisor.expr, 0))


def of_binary(work: Workspace, operator: str, left: Value, right: Value, result: Value) -> Iterator[Risk]:
    """A result that is carried in a wider type than its own overflows only when it is `narrowed`."""
    if operator in ("/", "MOD"):
        yield _zero_divisor(work, right)
    if operator not in ("+", "-", "*", "/") or not _is_counted(result.type) or _is_date(left.type):
        return
    name, carrier = operators.ARITHMETIC[operator], result.expr.type
    if Kind.REAL in (left.expr.type.kind, right.expr.type.kind):  # a TIME is scaled
        scaled = ir.op(name, ir.convert(left.expr, LREAL), ir.convert(right.expr, LREAL))
        yield overflow(carrier, real_outside(scaled, carrier, _HALF, True))
    else:
        yield overflow(carrier, Ranges(work.code).overflows(name, left.expr, right.expr, carrier))


def of_negation(work: Workspace, operand: Value, result: Value) -> Iterator[Risk]:
    if _is_counted(result.type):
        carrier = result.expr.type
        yield overflow(carrier, Ranges(work.code).outside(operand.expr, -carrier.maximum, -carrier.minimum))


def narrowed(work: Workspace, value: Value, target: Type) -> Iterator[Risk]:
    """Of `converted`, and so of a store."""
    source = value.type
    if not (isinstance(source, Scalar) and isinstance(target, Scalar) and source.is_integer):
        return
    if target.is_real and source.size >= 4:
        target = source
    if target.limits and target is not source:
        low, high = target.limits
        yield bad_index(work, value.expr, low, high)._replace(kind=HazardKind.OVERFLOW)
    elif target.is_integer and not _only_moves_bits(source.data, target.data):
        yield overflow(target.data, Ranges(work.code).outside(value.expr, *range_of(target.data)))


def _only_moves_bits(source: DataType, target: DataType) -> bool:
    bit_strings = [source.kind, target.kind].count(Kind.BITS)
    return bit_strings == 2 or (bit_strings == 1 and source.width == target.width)


def of_function(work: Workspace, function: type[StandardFunction], values: Sequence[Value]) -> Iterator[Risk]:
    if work.dialect.widens_mixed_inputs and (wide := holder_of_mixed(function, values)):
        for position, value in enumerate(values):
            yield from narrowed(work, value, wide) if function.shares_type(position) else ()
        values = [converted(each, wide) if function.shares_type(at) else each for at, each in enumerate(values)]
    if issubclass(function, OperatorFunction) and function.operator in operators.ARITHMETIC:
        yield from _of_arithmetic(work, function, values)
    elif function in (LMOD, MODABS):
        yield _zero_divisor(work, values[1])
    elif function is MUX:
        yield bad_index(work, values[0].expr, 0, len(values) - 2)
    elif function is MOVE:
        yield from narrowed(work, values[0], values[0].type)
    elif function is ABS and _is_counted(values[0].type):
        result = function.apply(work, values).expr.type
        yield overflow(result, Ranges(work.code).outside(values[0].expr, -result.maximum, result.maximum))
    elif function is TRUNC and values[0].expr.type.kind is Kind.REAL:
        yield overflow(types.ANY_INT.data, real_outside(values[0].expr, types.ANY_INT.data, _WHOLE, False))
    elif issubclass(function, Conversion) and function.how in ("TO", "TRUNC"):
        yield from _of_conversion(work, function, values[0])


def _of_arithmetic(work: Workspace, function: type[OperatorFunction], values: Sequence[Value]) -> Iterator[Risk]:
    total = values[0]
    for value in values[1:]:
        result = operators.binary(work, function.operator, total, value)
        yield from of_binary(work, function.operator, total, value, result)
        yield from narrowed(work, result, result.type) if result.type is not types.ANY_INT else ()
        total = work.fixed(wrapped(result))


def _of_conversion(work: Workspace, function: type[Conversion], value: Value) -> Iterator[Risk]:
    if function.source:
        yield from narrowed(work, value, function.source)
        value = converted(value, function.source)
    source, target, dialect = value.type, function.target, work.dialect
    if isinstance(source, Scalar) and not isinstance(target, Scalar):
        yield from narrowed(work, value, source)
    if not (isinstance(source, Scalar) and isinstance(target, Scalar)) or not (target.is_integer or target.is_time):
        return
    if source.is_real and target.is_time:
        scaled = ir.op("mul", ir.convert(value.expr, LREAL), ir.const(LREAL, function.unit(target, dialect)))
        yield overflow(target.data, real_outside(scaled, target.data, _HALF, True))
    elif source.is_real and function.how == "TRUNC":
        yield overflow(target.data, real_outside(value.expr, target.data, _WHOLE, False))
    elif source.is_real:
        yield overflow(target.data, real_outside(value.expr, target.data, _HALF, not dialect.rounds_halves_away))
    elif source.is_time and target.is_integer:
        unit, (low, high) = function.unit(source, dialect), range_of(target.data)
        yield overflow(target.data, Ranges(work.code).outside(value.expr, (low - 1) * unit + 1, (high + 1) * unit - 1))
    elif source.is_integer and target.is_time:
        factor = ir.Const(target.data, function.unit(target, dialect))
        yield overflow(target.data, Ranges(work.code).overflows("mul", value.expr, factor, target.data))
    else:
        yield from narrowed(work, value, target)
