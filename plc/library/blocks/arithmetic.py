"""Arithmetic. An integer result that does not fit its type wraps around. Integer division drops the fraction."""

from typing import Any

from plc.library.blocks.define import (
    ANY_MAGNITUDE,
    ANY_NUM,
    ANY_REAL,
    BAD,
    GOOD,
    Block,
    Function,
    Input,
    Output,
    State,
    convert,
    operate,
    quality,
    set_quality,
)
from plc.model.datatypes import BOOL, LREAL, TIME


def _division_quality(dividend: Any, divisor: Any) -> Any:
    return quality(dividend) | quality(divisor) | (BAD if divisor == 0 else GOOD)


class ADD(Function):
    """Adds its inputs."""

    in_ = Input(ANY_MAGNITUDE, "Any number of terms", first=1)
    out = Output(ANY_MAGNITUDE, "The sum")

    def step(self) -> None:
        self.out = self.in_[0]
        for index in range(1, len(self.in_)):
            self.out += self.in_[index]


class SUB(Function):
    """Subtracts `in2` from `in1`."""

    in1 = Input(ANY_MAGNITUDE, "The value to subtract from")
    in2 = Input(ANY_MAGNITUDE, "The value to subtract")
    out = Output(ANY_MAGNITUDE, "`in1` - `in2`")

    def step(self) -> None:
        self.out = self.in1 - self.in2


class MUL_TIME(Function):
    """Multiplies a time by a number. The result is rounded to the nearest nanosecond."""

    in1 = Input(TIME, "The time")
    in2 = Input(ANY_NUM, "The factor")
    out = Output(TIME, "The product")

    def step(self) -> None:
        self.out = convert(self.in1, LREAL) * convert(self.in2, LREAL)


class DIV_TIME(Function):
    """Divides a time by a number. The result is rounded to the nearest nanosecond."""

    in1 = Input(TIME, "The time")
    in2 = Input(ANY_NUM, "The divisor. Dividing by 0 gives 0 with bad quality")
    out = Output(TIME, "The quotient")

    def step(self) -> None:
        self.out = convert(self.in1, LREAL) / convert(self.in2, LREAL)
        set_quality(self.out, _division_quality(self.in1, self.in2))


class MUL(Function):
    """Multiplies its inputs. Given a TIME and a number, in that order, it works as `MUL_TIME`."""

    for_time = MUL_TIME
    in_ = Input(ANY_NUM, "Any number of factors", first=1)
    out = Output(ANY_NUM, "The product")

    def step(self) -> None:
        self.out = 1
        for factor in self.in_:
            self.out *= factor


class _Division(Function):
    in1 = Input(ANY_NUM, "The dividend")
    in2 = Input(ANY_NUM, "The divisor. Dividing by 0 gives 0 with bad quality")


class DIV(_Division):
    """Divides `in1` by `in2`, and gives the quotient and the remainder. The quotient of integers is truncated towards
    zero. Given a TIME and a number, it works as `DIV_TIME`."""

    for_time = DIV_TIME
    out = Output(ANY_NUM, "The quotient")
    rem = Output(ANY_NUM, "The remainder, with the dividend's sign")

    def step(self) -> None:
        self.out = self.in1 / self.in2
        self.rem = self.in1 % self.in2
        set_quality(self.out, _division_quality(self.in1, self.in2))
        set_quality(self.rem, _division_quality(self.in1, self.in2))


class MOD(_Division):
    """Gives the remainder of dividing `in1` by `in2`."""

    out = Output(ANY_NUM, "The remainder, with the dividend's sign")

    def step(self) -> None:
        self.out = self.in1 % self.in2
        set_quality(self.out, _division_quality(self.in1, self.in2))


class EXPT(Function):
    """Raises `in1` to the power `in2`."""

    in1 = Input(ANY_REAL, "The base")
    in2 = Input(ANY_REAL, "The exponent")
    out = Output(ANY_REAL, "The power")

    def step(self) -> None:
        self.out = operate("pow", self.in1, self.in2)


class ABS(Function):
    """Gives the absolute value of its input."""

    in_ = Input(ANY_MAGNITUDE, "The input")
    out = Output(ANY_MAGNITUDE, "The input without its sign")

    def step(self) -> None:
        self.out = abs(self.in_)


class NEG(Function):
    """Changes the sign of its input."""

    in_ = Input(ANY_MAGNITUDE, "The input")
    out = Output(ANY_MAGNITUDE, "The input with the opposite sign")

    def step(self) -> None:
        self.out = -self.in_


class ACCUMULATOR(Block):
    """Keeps a running total. With the default `in` of 1, it counts the scans in which `add` is true. An integer total
    wraps around. While `reset` is true, nothing is added."""

    in_ = Input(ANY_MAGNITUDE, "The amount to add", 1)
    add = Input(BOOL, "Adds `in` in each scan in which this is true", True)
    reset = Input(BOOL, "Sets the total to `initial`", False)
    initial = Input(ANY_MAGNITUDE, "The total at the start and after a reset", 0)
    out = Output(ANY_MAGNITUDE, "The total")
    _started = State(BOOL)

    def step(self) -> None:
        starts = self.reset or not self._started
        adds = self.add and not self.reset
        if starts:
            self.out = self.initial
        if adds:
            self.out += self.in_
        self._started = True
        used = (quality(self.initial) if starts else GOOD) | (quality(self.in_) if adds else GOOD)
        set_quality(self.out, quality(self.add) | quality(self.reset) | used)


class _RealFunction(Function):
    operation: str
    in_ = Input(ANY_REAL, "The argument")
    out = Output(ANY_REAL, "The result")

    def step(self) -> None:
        self.out = operate(self.operation, self.in_)


GENERATED = [
    type(name, (_RealFunction,), {"operation": operation, "__doc__": doc})
    for name, operation, doc in (
        ("SQRT", "sqrt", "The square root."),
        ("FLOOR", "floor", "Rounds the argument down to a whole number."),
        ("LN", "log", "The natural logarithm."),
        ("LOG", "log10", "The logarithm to base 10."),
        ("EXP", "exp", "The exponential."),
        ("SIN", "sin", "The sine of an angle in radians."),
        ("COS", "cos", "The cosine of an angle in radians."),
        ("TAN", "tan", "The tangent of an angle in radians."),
        ("ASIN", "asin", "The arc sine, in radians."),
        ("ACOS", "acos", "The arc cosine, in radians."),
        ("ATAN", "atan", "The arc tangent, in radians."),
    )
]
