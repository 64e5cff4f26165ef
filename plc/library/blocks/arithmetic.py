"""Arithmetic. Integers wrap, and division truncates."""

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
    """The sum."""

    in_ = Input(ANY_MAGNITUDE, "Any number of terms", first=1)
    out = Output(ANY_MAGNITUDE, "The sum")

    def step(self) -> None:
        self.out = self.in_[0]
        for index in range(1, len(self.in_)):
            self.out += self.in_[index]


class SUB(Function):
    """The difference."""

    in1 = Input(ANY_MAGNITUDE, "The minuend")
    in2 = Input(ANY_MAGNITUDE, "The subtrahend")
    out = Output(ANY_MAGNITUDE, "`in1` - `in2`")

    def step(self) -> None:
        self.out = self.in1 - self.in2


class MUL_TIME(Function):
    """Scales a time, to the nearest nanosecond."""

    in1 = Input(TIME, "The time")
    in2 = Input(ANY_NUM, "The factor")
    out = Output(TIME, "The product")

    def step(self) -> None:
        self.out = convert(self.in1, LREAL) * convert(self.in2, LREAL)


class DIV_TIME(Function):
    """Divides a time, to the nearest nanosecond."""

    in1 = Input(TIME, "The time")
    in2 = Input(ANY_NUM, "The divisor; 0 gives 0 with bad quality")
    out = Output(TIME, "The quotient")

    def step(self) -> None:
        self.out = convert(self.in1, LREAL) / convert(self.in2, LREAL)
        set_quality(self.out, _division_quality(self.in1, self.in2))


class MUL(Function):
    """The product. It also takes a TIME and a number, in that order."""

    for_time = MUL_TIME
    in_ = Input(ANY_NUM, "Any number of factors", first=1)
    out = Output(ANY_NUM, "The product")

    def step(self) -> None:
        self.out = 1
        for factor in self.in_:
            self.out *= factor


class _Division(Function):
    in1 = Input(ANY_NUM, "The dividend")
    in2 = Input(ANY_NUM, "The divisor; 0 gives 0 with bad quality")


class DIV(_Division):
    """The quotient and the remainder. For integers the quotient is truncated. It also takes a TIME and a number."""

    for_time = DIV_TIME
    out = Output(ANY_NUM, "The quotient")
    rem = Output(ANY_NUM, "The remainder, with the dividend's sign")

    def step(self) -> None:
        self.out = self.in1 / self.in2
        self.rem = self.in1 % self.in2
        set_quality(self.out, _division_quality(self.in1, self.in2))
        set_quality(self.rem, _division_quality(self.in1, self.in2))


class MOD(_Division):
    """The remainder alone."""

    out = Output(ANY_NUM, "The remainder, with the dividend's sign")

    def step(self) -> None:
        self.out = self.in1 % self.in2
        set_quality(self.out, _division_quality(self.in1, self.in2))


class EXPT(Function):
    """Raises to a power."""

    in1 = Input(ANY_REAL, "The base")
    in2 = Input(ANY_REAL, "The exponent")
    out = Output(ANY_REAL, "The power")

    def step(self) -> None:
        self.out = operate("pow", self.in1, self.in2)


class ABS(Function):
    """The absolute value."""

    in_ = Input(ANY_MAGNITUDE, "The input")
    out = Output(ANY_MAGNITUDE, "Its size")

    def step(self) -> None:
        self.out = abs(self.in_)


class NEG(Function):
    """Changes the sign."""

    in_ = Input(ANY_MAGNITUDE, "The input")
    out = Output(ANY_MAGNITUDE, "Its negative")

    def step(self) -> None:
        self.out = -self.in_


class ACCUMULATOR(Block):
    """A running total, which counts scans or pulses. Integers wrap, and a reset wins over adding."""

    in_ = Input(ANY_MAGNITUDE, "What to add", 1)
    add = Input(BOOL, "Adds it, in each scan that this is true", True)
    reset = Input(BOOL, "Goes back to `initial`", False)
    initial = Input(ANY_MAGNITUDE, "The total at first", 0)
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
        ("FLOOR", "floor", "The whole number at or below the argument."),
        ("LN", "log", "The natural logarithm."),
        ("LOG", "log10", "The logarithm to base 10."),
        ("EXP", "exp", "The exponential."),
        ("SIN", "sin", "The sine, of radians."),
        ("COS", "cos", "The cosine, of radians."),
        ("TAN", "tan", "The tangent, of radians."),
        ("ASIN", "asin", "The arc sine, in radians."),
        ("ACOS", "acos", "The arc cosine, in radians."),
        ("ATAN", "atan", "The arc tangent, in radians."),
    )
]
