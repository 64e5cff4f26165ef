"""Comparison."""

from plc.library.blocks.api import BlockError
from plc.library.blocks.define import ANY, Function, Input, Output, Shape, operate
from plc.model.datatypes import BOOL


class _Chain(Function):
    operation: str
    in_ = Input(ANY, "Two or more values, each compared with the next", first=1)
    out = Output(BOOL, "True if every comparison holds")

    @staticmethod
    def fit(shape: Shape) -> None:
        if shape.counts["in"] < 2:
            raise BlockError("a comparison needs two values", suggestion="Write 'in: [a, b]'.")

    def step(self) -> None:
        self.out = True
        for index in range(1, len(self.in_)):
            self.out = self.out and operate(self.operation, self.in_[index - 1], self.in_[index])


GENERATED = [
    type(name, (_Chain,), {"operation": name.lower(), "__doc__": doc})
    for name, doc in (
        ("EQ", "Tests whether all inputs are equal."),
        ("GT", "Tests whether each input is greater than the next."),
        ("GE", "Tests whether each input is greater than or equal to the next."),
        ("LT", "Tests whether each input is less than the next."),
        ("LE", "Tests whether each input is less than or equal to the next. `in: [low, x, high]` tests a range."),
    )
]


class NE(Function):
    """Tests whether two values differ."""

    in1 = Input(ANY, "The first value")
    in2 = Input(ANY, "The second value")
    out = Output(BOOL, "True if the values differ")

    def step(self) -> None:
        self.out = self.in1 != self.in2
