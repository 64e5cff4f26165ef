"""Quality. These blocks read, set or vote on quality. As a number, 0 is good, 1 is uncertain and 2 is bad."""

from plc.library.blocks.define import (
    ANY,
    ANY_REAL,
    BAD,
    GOOD,
    UNCERTAIN,
    Function,
    Input,
    Output,
    convert,
    quality,
    set_quality,
)
from plc.library.blocks.numbers import input_quality
from plc.model.datatypes import BOOL, USINT


class QUALITY(Function):
    """Reads a signal's quality. The block's own outputs are always good."""

    in_ = Input(ANY, "The signal")
    good = Output(BOOL, "True if the signal is good")
    bad = Output(BOOL, "True if the signal is bad")
    out = Output(USINT, "The signal's quality as a number")

    def step(self) -> None:
        self.good = quality(self.in_) == GOOD
        self.bad = quality(self.in_) == BAD
        self.out = min(quality(self.in_), 2)
        set_quality(self.good, GOOD)
        set_quality(self.bad, GOOD)
        set_quality(self.out, GOOD)


class SET_QUALITY(Function):
    """Passes a value on with a new quality. The output is good unless `bad` or `uncertain` is true."""

    in_ = Input(ANY, "The value")
    bad = Input(BOOL, "Makes the output bad", False)
    uncertain = Input(BOOL, "Makes the output uncertain", False)
    out = Output(ANY, "The same value")

    def step(self) -> None:
        self.out = self.in_
        set_quality(self.out, BAD if self.bad else UNCERTAIN if self.uncertain else GOOD)


class MEDIAN3(Function):
    """Votes on three measurements of the same quantity. An input is valid if it is a finite number and is not bad.

    With three valid inputs, the output is their median, and with two it is their mean. With only one, the output is
    that input, but its quality is bad because no other input confirms it. With none, the output is 0 and bad.

    With two or three valid inputs, the output is uncertain if fewer than two of them are good, or if there are only two
    and they disagree."""

    in1 = Input(ANY_REAL, "A measurement")
    in2 = Input(ANY_REAL, "A measurement")
    in3 = Input(ANY_REAL, "A measurement")
    tolerance = Input(ANY_REAL, "The largest spread that counts as agreement. With 0, any spread does", 0)
    out = Output(ANY_REAL, "The voted value")
    valid = Output(USINT, "The number of valid inputs")
    disagree = Output(BOOL, "True if the valid inputs are further apart than `tolerance`")

    def step(self) -> None:
        ok1 = input_quality(self.in1) != BAD
        ok2 = input_quality(self.in2) != BAD
        ok3 = input_quality(self.in3) != BAD
        self.valid = convert(ok1, USINT) + ok2 + ok3
        spare = self.in1 if ok1 else self.in2 if ok2 else self.in3 if ok3 else 0
        first = self.in1 if ok1 else spare
        second = self.in2 if ok2 else spare
        third = self.in3 if ok3 else spare
        low = min(min(first, second), third)
        high = max(max(first, second), third)
        median = max(min(first, second), min(max(first, second), third))
        self.out = median if self.valid == 3 else low + (high / 2 - low / 2)
        self.disagree = self.tolerance > 0 and high - low > self.tolerance
        sure = convert(input_quality(self.in1) == GOOD, USINT)
        sure = sure + (input_quality(self.in2) == GOOD) + (input_quality(self.in3) == GOOD)
        doubt = sure < 2 or (self.valid == 2 and self.disagree)
        set_quality(self.out, BAD if self.valid < 2 else UNCERTAIN if doubt else GOOD)
        set_quality(self.valid, GOOD)
        set_quality(self.disagree, GOOD)


class VOTE_2OO3(Function):
    """Two-out-of-three voting for a trip. An input with bad quality counts as a vote to trip. After one input has
    failed, either of the other two can therefore trip alone, and two failed inputs always trip. The outputs are always
    good."""

    in1 = Input(BOOL, "A vote to trip")
    in2 = Input(BOOL, "A vote to trip")
    in3 = Input(BOOL, "A vote to trip")
    out = Output(BOOL, "True if at least two inputs are true or bad")
    degraded = Output(BOOL, "True if any input is bad")

    def step(self) -> None:
        first = self.in1 or quality(self.in1) == BAD
        second = self.in2 or quality(self.in2) == BAD
        third = self.in3 or quality(self.in3) == BAD
        self.out = (first and second) or (third and (first or second))
        self.degraded = (quality(self.in1) | quality(self.in2) | quality(self.in3)) == BAD
        set_quality(self.out, GOOD)
        set_quality(self.degraded, GOOD)
