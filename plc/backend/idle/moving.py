"""The values that stand for many rounds at once. `motion` has an example."""

from __future__ import annotations

from collections.abc import Sequence

from plc.backend.idle.formulas import FORMS, Function
from plc.backend.idle.shortcuts import lesser
from plc.model.datatypes import DataType, Value

LIMITS = {code: (form.minimum, form.maximum) for code, form in FORMS.items()}


class Line:
    """An integer. It may have left its type's range, and then stands for what the type wraps it to."""

    __slots__ = ("slopes", "start")

    def __init__(self, start: int, slopes: tuple[int, ...]) -> None:
        self.start, self.slopes = start, slopes


class Stairs:
    """`line // divisor`, of a line that is not negative. The result is within its type's range."""

    __slots__ = ("divisor", "line")

    def __init__(self, line: Line, divisor: int) -> None:
        self.line, self.divisor = line, divisor


class Curve:
    """`function(line)`, where the function never turns back. With `is_bits`, the line is the real's own bits.

    A REAL of that kind may have been widened to an LREAL, with one number added since. Then `widened` has the REAL,
    and says whether anything was added.
    """

    __slots__ = ("function", "is_bits", "line", "widened")

    def __init__(self, line: Line, function: Function, is_bits: bool = False) -> None:
        self.line, self.function, self.is_bits = line, function, is_bits
        self.widened: tuple[Curve, bool] | None = None


class Bits:
    """Those of a real curve, as memory holds them."""

    __slots__ = ("curve",)

    def __init__(self, curve: Curve) -> None:
        self.curve = curve


class Brief:
    """A value that holds only in the rounds before `until`."""

    __slots__ = ("until", "value")

    def __init__(self, value: Value, until: int) -> None:
        self.value, self.until = value, until


UNKNOWN = Brief(None, 0)
MOVING = frozenset((Line, Stairs, Curve, Bits, Brief))


def line_of(start: int, slopes: Sequence[int], form: DataType) -> Value:
    """A plain number if it does not move."""
    size = 1 << 8 * form.width
    half = size >> 1
    slopes = tuple([(slope + half) % size - half for slope in slopes])
    start = (start + half) % size - half if LIMITS[form.code][0] else start % size
    return Line(start, slopes) if any(slopes) else start


def are_one(first: Value, second: Value) -> bool:
    """Whether both are the same finite real in every round."""
    if not (type(first) is type(second) is Curve and first.is_bits and second.is_bits):
        return False
    return (first.line.start, first.line.slopes) == (second.line.start, second.line.slopes)


def brief(value: Value, until: int) -> Brief:
    if type(value) is Brief:
        value, until = value.value, lesser(value.until, until)
    return Brief(value, until) if until else UNKNOWN
