"""What the operations on integers make of lines and stairs."""

from __future__ import annotations

from operator import add, sub

from plc.backend.idle.formulas import Formula, function_for
from plc.backend.idle.horizon import Horizon
from plc.backend.idle.moving import LIMITS, MOVING, Curve, Line, Stairs, line_of
from plc.model.datatypes import DataType, Value


def on_integers(horizon: Horizon, formula: Formula, form: DataType, first: Value, second: Value = None) -> Value:
    """Gives None where it has no rule."""
    name = formula.name
    if name in ("add", "mul", "and") and type(first) not in MOVING:
        first, second = second, first
    is_by_number = type(second) not in MOVING
    if name in ("add", "sub") and type(first) is Stairs and is_by_number:
        line = Line(first.line.start + first.divisor * (second if name == "add" else -second), first.line.slopes)
        if line.start >= 0:
            return _fitted(horizon, Stairs(line, first.divisor), form)
    if name in ("add", "sub"):
        return _sum(horizon, formula, horizon.straight(first, form), horizon.straight(second, form))
    if name == "neg" or (name == "mul" and is_by_number):
        return _scaled(horizon, horizon.straight(first, form), -1 if name == "neg" else second, form)
    if name == "abs":
        is_negative = horizon.compare("lt", form, first, 0)
        return _scaled(horizon, horizon.straight(first, form), -1, form) if is_negative else first
    if name == "convert":
        return _converted(horizon, first, form, formula.type)
    if name in ("div", "mod") and is_by_number and second > 0:
        return _divided(horizon, name, first, second, form)
    if name == "shr" and is_by_number and 0 <= second < form.bits and not horizon.compare("lt", form, first, 0):
        return _divided(horizon, "div", first, 1 << second, form)
    if name == "and" and is_by_number and second >= 0 and type(first) is not Curve:
        return _masked(horizon, first, second, form)
    return None


def _sum(horizon: Horizon, formula: Formula, first: Value, second: Value) -> Value:
    if type(first) is Line and type(second) is not Line:
        return Line(formula.function(first.start, second), first.slopes)
    one, other, join = horizon.line(first), horizon.line(second), add if formula.name == "add" else sub
    return line_of(join(one.start, other.start), list(map(join, one.slopes, other.slopes)), formula.type)


def _scaled(horizon: Horizon, value: Value, factor: int, form: DataType) -> Value:
    line = horizon.line(value)
    return line_of(line.start * factor, [slope * factor for slope in line.slopes], form)


def _stairs(line: Line, divisor: int, form: DataType) -> Value:
    for slope in line.slopes:
        if slope % divisor:
            return Stairs(line, divisor)
    return line_of(line.start // divisor, [slope // divisor for slope in line.slopes], form)


def _fitted(horizon: Horizon, stairs: Stairs, form: DataType) -> Stairs:
    horizon.keep(stairs.line, 0, (form.maximum + 1) * stairs.divisor - 1)
    return stairs


def _converted(horizon: Horizon, value: Value, source: DataType, target: DataType) -> Value:
    if type(value) is Stairs and value.line.start // value.divisor <= target.maximum:
        return _fitted(horizon, value, target)
    value = horizon.straight(value, source)
    line = horizon.unwrapped(value, source) if target.width > source.width else horizon.line(value)
    return line_of(line.start, line.slopes, target)


def _divided(horizon: Horizon, name: str, value: Value, divisor: int, form: DataType) -> Value:
    if type(value) is Curve and name == "div":
        inner, divide = value.function, function_for(name, form, form)
        return Curve(value.line, lambda x: divide(inner(x), divisor))
    if type(value) is Stairs:
        line, unit = value.line, value.divisor
    else:
        line, unit, (least, most) = horizon.line(horizon.straight(value, form)), 1, LIMITS[form.code]
        horizon.keep(line, *((least, 0) if line.start < 0 else (0, most)))
    if line.start < 0:  # the division rounds towards 0
        mirrored = horizon.split(Line(-line.start, tuple([-slope for slope in line.slopes])), divisor)
        return _scaled(horizon, mirrored[name == "mod"], -1, form)
    if name == "div":
        return _stairs(line, unit * divisor, form)
    return _stairs(horizon.split(line, unit * divisor)[1], unit, form)


def _masked(horizon: Horizon, value: Value, mask: int, form: DataType) -> Value:
    """Only the bits from the mask's lowest to its highest count, and no wrap affects those."""
    line, unit = (value.line, value.divisor) if type(value) is Stairs else (value, 1)
    lowest, rest = mask & -mask or 1, horizon.split(line, unit << mask.bit_length())[1]
    if mask & mask + 1 == 0:
        return _stairs(rest, unit, form)
    return horizon.frozen(_stairs(rest, unit * lowest, form), form) * lowest & mask
