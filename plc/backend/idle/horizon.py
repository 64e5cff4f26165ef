"""Finds how long something stays true of a moving value."""

from __future__ import annotations

from bisect import bisect_left
from operator import sub

from plc.backend.idle.formulas import Function, function_for
from plc.backend.idle.moving import LIMITS, MOVING, Bits, Curve, Line, Stairs, are_one, line_of
from plc.model.datatypes import BOOL, LREAL, REAL, DataType, Value

_ENDLESS = 1 << 200
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_SEARCH_WORK = 400


class Unknown(Exception):
    """The result does not hold even in the first round."""


class Horizon:
    """Each method gives a result that holds in the rounds before `until`, and lowers `until` as it needs to."""

    def __init__(self, rounds: int, depth: int) -> None:
        self.rounds = rounds  # that are still in question
        self.until = rounds
        self.waits: list[tuple[int, int]] = []  # the depth and the last round of each wait that is open
        self.still = (0,) * depth  # the slopes of a number
        self.work = 0  # in the time that one formula takes on plain numbers

    def keep(self, line: Line, least: int, most: int) -> None:
        """The result holds only while the line is within those limits."""
        low, high = self.extent(line) if self.waits else (line.start, line.start)
        slope = line.slopes[0]
        if low < least or high > most:
            raise Unknown
        if slope:
            until = ((most - high) // slope if slope > 0 else (least - low) // slope) + 1
            if until < self.until:
                self.until = until

    def extent(self, line: Line) -> tuple[int, int]:
        """Its least and greatest value in the first round."""
        low = high = line.start
        for depth, span in self.waits:
            if (slope := line.slopes[depth]) > 0:
                high += slope * span
            else:
                low += slope * span
        return low, high

    def line(self, value: Value) -> Line:
        return value if type(value) is Line else Line(value, self.still)

    def unwrapped(self, value: Value, form: DataType) -> Line:
        if type(value) is Line:
            self.keep(value, *LIMITS[form.code])
        return self.line(value)

    def straight(self, value: Value, form: DataType) -> Value:
        if type(value) is Stairs:
            whole = self.split(value.line, value.divisor)[0]
            return line_of(whole.start, whole.slopes, form)
        if type(value) is Bits:
            real = REAL if form.width == REAL.width else LREAL
            return function_for("bitcast", form, real)(self.frozen(value.curve, real))
        return self.frozen(value, form) if type(value) is Curve else value

    def frozen(self, value: Value, form: DataType) -> Value:
        if type(value) is Curve:
            return self.settled(value, repr)  # which tells -0.0 from 0.0
        if type(value := self.straight(value, form)) is not Line:
            return value
        self.keep(value, value.start, value.start)
        return value.start

    def split(self, line: Line, divisor: int) -> tuple[Line, Line]:
        """The quotient, rounded down, and the remainder, for as long as both are lines."""
        whole, rest, half = self.still, line.slopes, divisor // 2
        if not -half < min(rest) <= max(rest) < half:
            whole = tuple([(slope + half) // divisor for slope in rest])
            rest = tuple([slope - part * divisor for slope, part in zip(rest, whole, strict=True)])
        self.keep(remainder := Line(line.start % divisor, rest), 0, divisor - 1)
        return Line(line.start // divisor, whole), remainder

    def compare(self, name: str, form: DataType, first: Value, second: Value) -> bool:
        holds = function_for(name, BOOL, form)
        if type(first) is Curve and type(second) not in MOVING:
            return bool(holds(self.settled(first, lambda value: _side(name, holds, value, second)), second))
        if type(second) is Curve and type(first) not in MOVING:
            return bool(holds(first, self.settled(second, lambda value: _side(name, holds, first, value))))
        if are_one(first, second):
            return bool(holds(0, 0))
        if type(first) is type(second) is Curve and form.code in "fd" and (side := self._order(form, first, second)):
            return bool(holds(side, 0))
        if form.code in "fd":
            return bool(holds(self.frozen(first, form), self.frozen(second, form)))
        if type(first) is Stairs and type(second) not in MOVING:
            gap, width = Line(first.line.start - second * first.divisor, first.line.slopes), first.divisor
        elif type(second) is Stairs and type(first) not in MOVING:
            return self.compare(_MIRRORED.get(name, name), form, second, first)
        else:
            one = self.unwrapped(self.straight(first, form), form)
            other = self.unwrapped(self.straight(second, form), form)
            gap, width = Line(one.start - other.start, tuple(map(sub, one.slopes, other.slopes))), 1
        # The two are equal while the gap is from 0 to `width` - 1.
        side = -1 if gap.start < 0 else int(gap.start >= width)
        if name in ("eq", "ne"):
            self.keep(gap, *((-_ENDLESS, -1), (0, width - 1), (width, _ENDLESS))[side + 1])
        else:
            edge = 0 if name in ("lt", "ge") else width
            self.keep(gap, *((-_ENDLESS, edge - 1) if gap.start < edge else (edge, _ENDLESS)))
        return bool(holds(side, 0))

    def _order(self, form: DataType, first: Curve, second: Curve) -> int:
        """-1 or 1 for as long as each real stays on its side of the middle between them, and 0 if there is none."""
        one, other = first.function(first.line.start), second.function(second.line.start)
        middle, (side, low, high) = (one + other) / 2, (-1, first, second) if one < other else (1, second, first)
        return side if self.compare("lt", form, low, middle) and self.compare("gt", form, high, middle) else 0

    def curve(self, value: Value, form: DataType) -> Curve:
        if type(value) is Stairs:
            return Curve(value.line, lambda x: x // value.divisor)
        return value if type(value) is Curve else Curve(self.unwrapped(value, form), int)

    def settled(self, curve: Curve, outcome: Function) -> Value:
        """Its first value. The result holds while `outcome` of the curve stays, which can never come back."""
        function, slope, (low, high) = curve.function, curve.line.slopes[0], self.extent(curve.line)
        first, front = function(low), high if slope > 0 else low
        wanted = outcome(first)
        if high != low and outcome(function(high)) != wanted:
            raise Unknown

        def has_changed(rounds: int) -> bool:
            return bool(outcome(function(front + slope * rounds)) != wanted)

        if slope and has_changed(self.until - 1):
            self.work += _SEARCH_WORK
            self.until = 1 if has_changed(1) else bisect_left(range(self.until), True, key=has_changed)
        return first


def _side(name: str, holds: Function, first: Value, second: Value) -> object:
    """Two numbers that differ at both ends of a stretch may have been equal within it."""
    return (first < second, first > second) if name in ("eq", "ne") else holds(first, second)
