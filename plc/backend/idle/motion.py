"""Works out a formula for many scans at once, and says for how long the result holds.

Say that a timer started at 2 s, that it is now 5 s, and that the cycle is 10 ms. In round k from now:

1. The time is the `Line` 5 s + k * 10 ms, and the elapsed time is the line 3 s + k * 10 ms.
2. `elapsed >= 60 s` is false while k < 5,700. So it is a `Brief` false, with `until` = 5,700.
3. `elapsed / 1 s` is `Stairs`, and `TIME_TO_REAL(elapsed)` is a `Curve`. Both move one way only, which is enough to
   find when they pass a limit.
4. Any other operation holds only until one of its operands changes.

A round may be a whole period of a blinker, with waits inside it. A line has a slope for the rounds, and one more for
each depth of such waits. Their lengths are known, and a result must hold throughout them.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from operator import add, sub

from plc.backend.idle.formulas import FORMS, Formula, Function, function_for
from plc.ir.operations import COMPARISONS
from plc.model.datatypes import BOOL, LREAL, REAL, DataType, Value

_ENDLESS = 1 << 200
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_LIMITS = {code: (form.minimum, form.maximum) for code, form in FORMS.items()}
_FRACTION_BITS = {"f": 23, "d": 52}
_RULE_WORK, _SEARCH_WORK = 20, 400  # in the time that one formula takes on plain numbers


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
    """`function(line)`, where the function never turns back. With `is_bits`, the line is the real's own bits."""

    __slots__ = ("function", "is_bits", "line")

    def __init__(self, line: Line, function: Function, is_bits: bool = False) -> None:
        self.line, self.function, self.is_bits = line, function, is_bits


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


class _Unknown(Exception):
    """The result does not hold even in the first round."""


def line_of(start: int, slopes: Sequence[int], form: DataType) -> Value:
    """A plain number if it does not move."""
    size = 1 << 8 * form.width
    half = size >> 1
    slopes = tuple([(slope + half) % size - half for slope in slopes])
    start = (start + half) % size - half if _LIMITS[form.code][0] else start % size
    return Line(start, slopes) if any(slopes) else start


class Motion:
    """`rounds` is how many are still in question. `waits` has the depth and last round of each open wait."""

    def __init__(self, rounds: int, depth: int) -> None:
        self.rounds, self.work = rounds, 0
        self.waits: list[tuple[int, int]] = []
        self.still = (0,) * depth
        self._until = rounds  # of the result that is being worked out

    def apply(self, formula: Formula, args: Sequence[Value]) -> Value:
        if formula.name == "select":
            condition = args[0]
            if type(condition) is not Brief:
                return args[1] if condition else args[2]
            if args[1] is args[2]:
                return args[1]
            return _brief(args[1] if condition.value else args[2], condition.until)
        if formula.type is BOOL and formula.name in ("and", "or"):
            decisive, longest = formula.name == "or", 0
            for arg in args:
                if type(arg) is not Brief:
                    if arg == decisive:
                        return decisive
                elif arg.value == decisive:
                    longest = max(longest, arg.until)
            if longest:
                return Brief(decisive, longest)
        return self._by_rule(self._operate, formula, args)

    def as_line(self, value: Value, form: DataType) -> Value:
        """A line or a plain number, which may be brief."""
        if type(value) is Line or type(value) not in MOVING:
            return value
        return self._by_rule(lambda form, args: self._straight(args[0], form), form, (value,))

    def _by_rule(self, rule: Function, subject: object, args: Sequence[Value]) -> Value:
        """A rule gets no brief values. It lowers `_until` as it needs to."""
        until, values = self.rounds, []
        for arg in args:
            if type(arg) is Brief:
                until, arg = min(until, arg.until), arg.value
            values.append(arg)
        if not until:
            return UNKNOWN
        self._until, self.work = until, self.work + _RULE_WORK
        try:
            result = rule(subject, values)
        except _Unknown:
            return UNKNOWN
        return result if self._until == self.rounds else Brief(result, self._until)

    # The rules

    def _operate(self, formula: Formula, args: Sequence[Value]) -> Value:
        name, form = formula.name, formula.args[0].type
        if MOVING.isdisjoint(map(type, args)):
            return formula.function(*args)
        if type(args[0]) is Bits and name == "bitcast":
            return args[0].curve
        if type(args[0]) is Bits or type(args[-1]) is Bits:
            return self._operate(formula, [self._straight(arg, form) if type(arg) is Bits else arg for arg in args])
        if name in COMPARISONS:
            return self._compare(name, form, *args)
        if name in ("min", "max"):
            return args[1] if self._compare("lt" if name == "min" else "gt", form, args[1], args[0]) else args[0]
        if name == "convert" and formula.type is BOOL:
            return self._compare("ne", form, args[0], 0)
        rules = self._on_reals if form.code in "fd" or formula.type.code in "fd" else self._on_integers
        if (result := rules(formula, form, *args)) is not None:
            return result
        return formula.function(*[self._frozen(arg, each.type) for arg, each in zip(args, formula.args, strict=True)])

    def _on_integers(self, formula: Formula, form: DataType, first: Value, second: Value = None) -> Value:
        name = formula.name
        if name in ("add", "mul", "and") and type(first) not in MOVING:
            first, second = second, first
        is_by_number = type(second) not in MOVING
        if name in ("add", "sub") and type(first) is Stairs and is_by_number:
            line = Line(first.line.start + first.divisor * (second if name == "add" else -second), first.line.slopes)
            if line.start >= 0:
                return self._fitted(Stairs(line, first.divisor), form)
        if name in ("add", "sub"):
            return self._sum(formula, self._straight(first, form), self._straight(second, form))
        if name == "neg" or (name == "mul" and is_by_number):
            return self._scaled(self._straight(first, form), -1 if name == "neg" else second, form)
        if name == "abs":
            return self._scaled(self._straight(first, form), -1, form) if self._compare("lt", form, first, 0) else first
        if name == "convert":
            return self._converted(first, form, formula.type)
        if name in ("div", "mod") and is_by_number and second > 0:
            return self._divided(name, first, second, form)
        if name == "shr" and is_by_number and 0 <= second < form.bits and not self._compare("lt", form, first, 0):
            return self._divided("div", first, 1 << second, form)
        if name == "and" and is_by_number and second >= 0 and type(first) is not Curve:
            return self._masked(first, second, form)
        return None

    def _on_reals(self, formula: Formula, form: DataType, first: Value, second: Value = 1.0) -> Value:
        name, function = formula.name, formula.function
        if name == "bitcast" and form.code in "fd":
            return first.line if first.is_bits else Bits(first)
        if name == "bitcast":
            return self._real_of(self._straight(first, form), formula)
        if name == "abs" and self._compare("gt", form, first, 0.0):
            return first
        if name in ("convert", "neg", "trunc", "floor") or (name == "abs" and self._compare("lt", form, first, 0.0)):
            curve = self._curve(first, form)
            inner = curve.function
            return Curve(curve.line, lambda x: function(inner(x)))
        is_first = type(first) is Curve
        curve, number = (first, second) if is_first else (second, first)
        if name not in ("add", "sub", "mul", "div") or type(number) is Curve or not math.isfinite(number):
            return None
        if name in ("mul", "div") and (number == 0 or (name == "div" and not is_first)):
            return None
        if curve.is_bits and (name == "add" or (name == "sub" and is_first)):
            with suppress(_Unknown):
                return self._accumulated(curve, number if name == "add" else -number, form)
        inner = curve.function
        return Curve(curve.line, lambda x: function(inner(x), number) if is_first else function(number, inner(x)))

    def _compare(self, name: str, form: DataType, first: Value, second: Value) -> bool:
        holds = function_for(name, BOOL, form)
        if type(first) is Curve and type(second) not in MOVING:
            return bool(holds(self._settled(first, lambda value: _side(name, holds, value, second)), second))
        if type(second) is Curve and type(first) not in MOVING:
            return bool(holds(first, self._settled(second, lambda value: _side(name, holds, first, value))))
        if form.code in "fd":
            return bool(holds(self._frozen(first, form), self._frozen(second, form)))
        if type(first) is Stairs and type(second) not in MOVING:
            gap, width = Line(first.line.start - second * first.divisor, first.line.slopes), first.divisor
        elif type(second) is Stairs and type(first) not in MOVING:
            return self._compare(_MIRRORED.get(name, name), form, second, first)
        else:
            one = self._unwrapped(self._straight(first, form), form)
            other = self._unwrapped(self._straight(second, form), form)
            gap, width = Line(one.start - other.start, tuple(map(sub, one.slopes, other.slopes))), 1
        # The two are equal while the gap is from 0 to `width` - 1.
        side = -1 if gap.start < 0 else int(gap.start >= width)
        if name in ("eq", "ne"):
            self._keep(gap, *((-_ENDLESS, -1), (0, width - 1), (width, _ENDLESS))[side + 1])
        else:
            edge = 0 if name in ("lt", "ge") else width
            self._keep(gap, *((-_ENDLESS, edge - 1) if gap.start < edge else (edge, _ENDLESS)))
        return bool(holds(side, 0))

    # Lines and stairs

    def _extent(self, line: Line) -> tuple[int, int]:
        """Its least and greatest value in the first round."""
        low = high = line.start
        for depth, span in self.waits:
            if (slope := line.slopes[depth]) > 0:
                high += slope * span
            else:
                low += slope * span
        return low, high

    def _keep(self, line: Line, least: int, most: int) -> None:
        """The result holds only while the line is within those limits."""
        (low, high), slope = self._extent(line), line.slopes[0]
        if low < least or high > most:
            raise _Unknown
        if slope:
            self._until = min(self._until, (most - high if slope > 0 else low - least) // abs(slope) + 1)

    def _line(self, value: Value) -> Line:
        return value if type(value) is Line else Line(value, self.still)

    def _unwrapped(self, value: Value, form: DataType) -> Line:
        if type(value) is Line:
            self._keep(value, *_LIMITS[form.code])
        return self._line(value)

    def _straight(self, value: Value, form: DataType) -> Value:
        if type(value) is Stairs:
            whole = self._split(value.line, value.divisor)[0]
            return line_of(whole.start, whole.slopes, form)
        if type(value) is Bits:
            real = REAL if form.width == REAL.width else LREAL
            return function_for("bitcast", form, real)(self._frozen(value.curve, real))
        return self._frozen(value, form) if type(value) is Curve else value

    def _frozen(self, value: Value, form: DataType) -> Value:
        if type(value) is Curve:
            return self._settled(value, repr)  # which tells -0.0 from 0.0
        if type(value := self._straight(value, form)) is not Line:
            return value
        self._keep(value, value.start, value.start)
        return value.start

    def _sum(self, formula: Formula, first: Value, second: Value) -> Value:
        if type(first) is Line and type(second) is not Line:
            return Line(formula.function(first.start, second), first.slopes)
        one, other, join = self._line(first), self._line(second), add if formula.name == "add" else sub
        return line_of(join(one.start, other.start), list(map(join, one.slopes, other.slopes)), formula.type)

    def _scaled(self, value: Value, factor: int, form: DataType) -> Value:
        line = self._line(value)
        return line_of(line.start * factor, [slope * factor for slope in line.slopes], form)

    def _split(self, line: Line, divisor: int) -> tuple[Line, Line]:
        """The quotient, rounded down, and the remainder, for as long as both are lines."""
        whole = Line(line.start // divisor, tuple([(slope + divisor // 2) // divisor for slope in line.slopes]))
        rest = tuple([slope - part * divisor for slope, part in zip(line.slopes, whole.slopes, strict=True)])
        self._keep(remainder := Line(line.start % divisor, rest), 0, divisor - 1)
        return whole, remainder

    def _stairs(self, line: Line, divisor: int, form: DataType) -> Value:
        if any(slope % divisor for slope in line.slopes):
            return Stairs(line, divisor)
        return line_of(line.start // divisor, [slope // divisor for slope in line.slopes], form)

    def _fitted(self, stairs: Stairs, form: DataType) -> Stairs:
        self._keep(stairs.line, 0, (form.maximum + 1) * stairs.divisor - 1)
        return stairs

    def _converted(self, value: Value, source: DataType, target: DataType) -> Value:
        if type(value) is Stairs and value.line.start // value.divisor <= target.maximum:
            return self._fitted(value, target)
        value = self._straight(value, source)
        line = self._unwrapped(value, source) if target.width > source.width else self._line(value)
        return line_of(line.start, line.slopes, target)

    def _divided(self, name: str, value: Value, divisor: int, form: DataType) -> Value:
        if type(value) is Curve and name == "div":
            inner, divide = value.function, function_for(name, form, form)
            return Curve(value.line, lambda x: divide(inner(x), divisor))
        line, unit = (value.line, value.divisor) if type(value) is Stairs else (self._straight(value, form), 1)
        if type(value) is not Stairs:
            line = self._unwrapped(line, form)
        if line.start < 0:  # the division rounds towards 0
            self._keep(line, -_ENDLESS, 0)
            mirrored = self._split(Line(-line.start, tuple([-slope for slope in line.slopes])), divisor)
            return self._scaled(mirrored[name == "mod"], -1, form)
        self._keep(line, 0, _ENDLESS)
        if name == "div":
            return self._stairs(line, unit * divisor, form)
        return self._stairs(self._split(line, unit * divisor)[1], unit, form)

    def _masked(self, value: Value, mask: int, form: DataType) -> Value:
        """Only the bits from the mask's lowest to its highest count, and no wrap affects those."""
        line, unit = (value.line, value.divisor) if type(value) is Stairs else (value, 1)
        lowest, rest = mask & -mask or 1, self._split(line, unit << mask.bit_length())[1]
        if mask & mask + 1 == 0:
            return self._stairs(rest, unit, form)
        return self._frozen(self._stairs(rest, unit * lowest, form), form) * lowest & mask

    # Curves

    def _curve(self, value: Value, form: DataType) -> Curve:
        if type(value) is Stairs:
            return Curve(value.line, lambda x: x // value.divisor)
        return value if type(value) is Curve else Curve(self._unwrapped(value, form), int)

    def _settled(self, curve: Curve, outcome: Function) -> Value:
        """Its first value. The result holds while `outcome` of the curve stays, which can never come back."""
        function, slope, (low, high) = curve.function, curve.line.slopes[0], self._extent(curve.line)
        first, front = function(low), high if slope > 0 else low
        wanted = outcome(first)
        if high != low and outcome(function(high)) != wanted:
            raise _Unknown

        def has_changed(rounds: int) -> bool:
            return bool(outcome(function(front + slope * rounds)) != wanted)

        if slope and has_changed(self._until - 1):
            self.work += _SEARCH_WORK
            self._until = 1 if has_changed(1) else bisect_left(range(self._until), True, key=has_changed)
        return first

    def _real_of(self, bits: Value, bitcast: Formula) -> Value:
        """Between two powers of two, the reals are evenly spaced, and their bits count them."""
        if type(bits) is not Line:
            return bitcast.function(bits)
        count = 1 << _FRACTION_BITS[bitcast.type.code]
        lowest = bits.start - bits.start % count
        base = bitcast.function(lowest)
        if not math.isfinite(base):
            raise _Unknown
        self._keep(bits, lowest, lowest + count - 1)
        spacing = bitcast.function(lowest + 1) - base
        return Curve(bits, lambda x: base + (x - lowest) * spacing, is_bits=True)

    def _accumulated(self, real: Curve, number: float, form: DataType) -> Curve:
        """Adding a number moves each of those reals by the same count, unless the sum lies halfway between two."""
        bits, count = real.line, 1 << _FRACTION_BITS[form.code]
        lowest = bits.start - bits.start % count
        places = number / (real.function(lowest + 1) - real.function(lowest))
        if not abs(places) < count or (abs(places) % 1 == 0.5 and any(slope % 2 for slope in bits.slopes)):
            raise _Unknown
        odd = bits.start % 2  # a sum that lies halfway goes to the even one
        moved = math.floor(places) + (odd + math.floor(places)) % 2 if abs(places) % 1 == 0.5 else round(places)
        self._keep(total := Line(bits.start + moved, bits.slopes), lowest + 1, lowest + count - 1)
        return Curve(total, real.function, is_bits=True)


def _side(name: str, holds: Function, first: Value, second: Value) -> object:
    """Two numbers that differ at both ends of a stretch may have been equal within it."""
    return (first < second, first > second) if name in ("eq", "ne") else holds(first, second)


def _brief(value: Value, until: int) -> Brief:
    if type(value) is Brief:
        return value if value.until <= until else _brief(value.value, until)
    return Brief(value, until) if until else UNKNOWN
