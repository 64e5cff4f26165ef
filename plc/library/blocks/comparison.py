"""Comparison."""

from plc.library.blocks.api import BlockError
from plc.library.blocks.define import ANY, Function, Input, Output, Shape, operate
from plc.model.datatypes import BOOL


class _Chain(Function):
    operation: str
    in_ = Input(ANY, "Two or more values, each compared with the next", first=1)
    out = Output(BOOL, "Every comparison holds")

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
        ("EQ", "Equal."),
        ("GT", "Greater than."),
        ("GE", "Greater than or equal."),
        ("LT", "Less than."),
        ("LE", "Less than or equal. `in: [low, x, high]` tests a range."),
    )
]


class NE(Function):
    """Not equal."""

    in1 = Input(ANY, "One value")
    in2 = Input(ANY, "The other")
    out = Output(BOOL, "They differ")

    def step(self) -> None:
        self.out = self.in1 != self.in2
