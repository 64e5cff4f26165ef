"""Conditions that tell whether a number leaves a range. Each is FALSE where types and constants rule that out.

They are meant for a solver that works on bits, so none divides, and none is wider than it has to be.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import ceil, floor

from plc import ir
from plc.model.datatypes import DINT, LINT, LREAL, UDINT, ULINT, DataType, Kind

Range = tuple[int, int]

_RECENT = 64  # statements, among which the value of a temporary is looked for
_DEEPEST = 24
_EXACT: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "min": min,
    "max": max,
}


def any_of(*conditions: ir.Expr) -> ir.Expr:
    return reduce(partial(ir.op, "or"), conditions) if conditions else ir.FALSE


def all_of(*conditions: ir.Expr) -> ir.Expr:
    return reduce(partial(ir.op, "and"), conditions) if conditions else ir.TRUE


def range_of(datatype: DataType) -> Range:
    return datatype.minimum, datatype.maximum


def _fits(inner: Range, datatype: DataType) -> bool:
    return datatype.minimum <= inner[0] and inner[1] <= datatype.maximum


def _corners(name: str, first: Range, second: Range) -> Range:
    results = [_EXACT[name](one, other) for one in first for other in second]
    return min(results), max(results)


class Ranges:
    """For integers and TIMEs that are used at the end of `code`."""

    def __init__(self, code: Sequence[ir.Statement]) -> None:
        assigned = (each for each in code[-_RECENT:] if isinstance(each, ir.Assign) and not each.target.mutable)
        self._values = {each.target: each.value for each in assigned}
        self._known: dict[ir.Expr, Range] = {}

    def of(self, expr: ir.Expr, depth: int = 0) -> Range:
        if expr not in self._known:
            found = self._unwrapped(expr, depth + 1) if depth < _DEEPEST else None
            self._known[expr] = found if found and _fits(found, expr.type) else range_of(expr.type)
        return self._known[expr]

    def _unwrapped(self, expr: ir.Expr, depth: int) -> Range | None:
        if isinstance(expr, ir.Const):
            return int(expr.value), int(expr.value)
        if isinstance(expr, ir.Var) and expr in self._values:
            return self.of(self._values[expr], depth)
        if not isinstance(expr, ir.Op) or any(arg.type.kind is Kind.REAL for arg in expr.args):
            return None
        if expr.type.kind is Kind.BOOL:
            return None
        ranges = [self.of(arg, depth) for arg in expr.args]
        (low, high), (least, most) = ranges[0], ranges[-1]
        match expr.name:
            case name if name in _EXACT:
                return _corners(name, *ranges)
            case "convert":
                return low, high
            case "select":
                return min(ranges[1][0], least), max(ranges[1][1], most)
            case "neg":
                return -high, -low
            case "abs":
                return 0, max(-low, high)
            case "div" if least > 0:
                return min(int(Fraction(low, least)), 0), max(high // least, 0)
            case "div":
                return (min(low, 0), max(high, 0)) if least == 0 else (min(low, -high), max(high, -low))
            case "mod":
                largest = max(-least, most, 1) - 1
                return max(min(low, 0), -largest), min(max(high, 0), largest)
            case "and" if low >= 0 or least >= 0:
                return 0, min(top for bottom, top in ranges if bottom >= 0)
            case "shr" if low >= 0 and least >= 0:
                return 0, high >> min(least, expr.type.bits)
        return None

    def outside(self, expr: ir.Expr, low: int, high: int) -> ir.Expr:
        least, most = self.of(expr)
        if most < low or least > high or low > high:
            return ir.TRUE
        below = ir.op("lt", expr, ir.Const(expr.type, low)) if least < low else ir.FALSE
        return any_of(below, ir.op("gt", expr, ir.Const(expr.type, high)) if most > high else ir.FALSE)

    def equals(self, expr: ir.Expr, number: int) -> ir.Expr:
        if expr.type.kind is not Kind.REAL and not self.of(expr)[0] <= number <= self.of(expr)[1]:
            return ir.FALSE
        return ir.op("eq", expr, ir.const(expr.type, number))

    def overflows(self, name: str, left: ir.Expr, right: ir.Expr, result: DataType) -> ir.Expr:
        """Whether the true result of add, sub, mul or div lies outside the type. The operands may have any types."""
        limits = range_of(result)
        if name == "div":
            is_too_high = all_of(self.equals(left, result.minimum), self.equals(right, -1))
            return any_of(self.outside(left, *limits), self.outside(right, *limits), is_too_high)
        first, second = self.of(left), self.of(right)
        exact = _corners(name, first, second)
        if _fits(exact, result):
            return ir.FALSE
        if second[0] == second[1]:
            return self.outside(left, *_allowed(name, second[0], limits))
        if first[0] == first[1] and name == "sub":
            return self.outside(right, first[0] - result.maximum, first[0] - result.minimum)
        if first[0] == first[1]:
            return self.outside(right, *_allowed(name, first[0], limits))
        if name != "mul" and _fits(first, result) and _fits(second, result):
            return _sum_wraps(name, ir.convert(left, result), ir.convert(right, result))
        holder = next((each for each in (DINT, UDINT, LINT, ULINT) if _fits(exact, each)), None)
        wide = holder or (LINT if result.is_signed else ULINT)
        value = ir.op(name, ir.convert(left, wide), ir.convert(right, wide))
        if holder:
            return self.outside(value, *limits)
        is_lost = self._long_product(left, right, wide) if name == "mul" else self._long_sum(name, left, right, value)
        return any_of(is_lost, self.outside(value, *limits))

    def _is_negative(self, expr: ir.Expr) -> ir.Expr:
        return self.outside(expr, 0, expr.type.maximum)

    def _long_sum(self, name: str, left: ir.Expr, right: ir.Expr, value: ir.Expr) -> ir.Expr:
        """Works out what lies above the 64 bits, which must be no more than the sign of `value`."""
        carry = _sum_wraps(name, ir.convert(left, ULINT), ir.convert(right, ULINT))
        first, second, own = (ir.convert(self._is_negative(each), DINT) for each in (left, right, value))
        return ir.op("ne", ir.op(name, first, ir.op("sub", second, ir.convert(carry, DINT))), own)

    def _long_product(self, left: ir.Expr, right: ir.Expr, result: DataType) -> ir.Expr:
        """No type is wider, so it multiplies the halves of the magnitudes."""
        signs = self._is_negative(left), self._is_negative(right)
        zero, half, mask = ir.Const(ULINT, 0), ir.Const(DINT, 32), ir.Const(ULINT, UDINT.maximum)
        halves = []
        for operand, is_negative in zip((left, right), signs, strict=True):
            bits = ir.convert(operand, ULINT)
            size = ir.select(is_negative, ir.op("neg", bits), bits)
            halves.append((ir.op("shr", size, half), ir.op("and", size, mask)))
        (first_high, first_low), (second_high, second_low) = halves
        is_first_long = ir.op("ne", first_high, zero)
        long_high = ir.select(is_first_long, first_high, second_high)
        lowest = ir.op("mul", first_low, second_low)
        middle = ir.op("mul", long_high, ir.select(is_first_long, second_low, first_low))
        upper = ir.op("add", middle, ir.op("shr", lowest, half))
        product = ir.op("or", ir.op("shl", upper, half), ir.op("and", lowest, mask))
        most = ir.select(ir.op("xor", *signs), ir.Const(ULINT, -result.minimum), ir.Const(ULINT, result.maximum))
        both_long = all_of(is_first_long, ir.op("ne", second_high, zero))
        return any_of(both_long, ir.op("gt", upper, mask), ir.op("gt", product, most))


def _allowed(name: str, constant: int, limits: Range) -> Range:
    """What the other operand may be."""
    if name != "mul":
        shift = constant if name == "sub" else -constant
        return limits[0] + shift, limits[1] + shift
    low, high = sorted(Fraction(each, constant) for each in limits)
    return ceil(low), floor(high)


def _sum_wraps(name: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if not left.type.is_signed:
        return ir.op("lt", ir.op("add", left, right), left) if name == "add" else ir.op("lt", left, right)
    first, second, result = (
        ir.op("lt", each, ir.Const(left.type, 0)) for each in (left, right, ir.op(name, left, right))
    )
    return all_of(ir.op("xor", first, result), ir.op("xor", second, result if name == "add" else first))


def real_outside(real: ir.Expr, target: DataType, reach: Fraction, lowest_fits: bool) -> ir.Expr:
    """Whether it is NaN, or lies `reach` or more beyond the type. With `lowest_fits`, just that far below is in."""
    wide, low, high = ir.convert(real, LREAL), target.minimum - reach, target.maximum + reach
    above = ir.op("ge" if lowest_fits or float(low) > low else "gt", wide, ir.Const(LREAL, float(low)))
    return ir.op("not", all_of(above, ir.op("lt", wide, ir.Const(LREAL, float(high)))))
