"""Comparison."""

from itertools import pairwise

from plc.library import operators, types
from plc.library.blocks.api import BlockError
from plc.library.blocks.define import ANY, Input, Output, Shape
from plc.library.blocks.standard_function import OperatorFunction, folded
from plc.library.types import Type
from plc.library.values import Typed, Value
from plc.library.workspace import Workspace
from plc.model.datatypes import BOOL


class _Chain(OperatorFunction):
    decided_early = True
    in_ = Input(ANY, "Two or more values, each compared with the next", first=1)
    out = Output(BOOL, "True if every comparison holds")

    @staticmethod
    def fit(shape: Shape) -> None:
        if shape.counts["in"] < 2:
            raise BlockError("a comparison needs two values", suggestion="Write 'in: [a, b]'.")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        for pair in pairwise(operands):
            operators.binary_type(cls.operator, *pair)
        return types.BOOL

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        pairs = pairwise(map(work.fixed, values) if len(values) > 2 else values)
        return folded(work, "AND", [operators.binary(work, cls.operator, *pair, types.BOOL) for pair in pairs])


GENERATED = [
    type(name, (_Chain,), {"operator": operator, "__doc__": doc})
    for name, operator, doc in (
        ("EQ", "=", "Tests whether all inputs are equal."),
        ("GT", ">", "Tests whether each input is greater than the next."),
        ("GE", ">=", "Tests whether each input is greater than or equal to the next."),
        ("LT", "<", "Tests whether each input is less than the next."),
        ("LE", "<=", "Tests whether each input is less than or equal to the next. `in: [low, x, high]` tests a range."),
    )
]


class NE(OperatorFunction):
    """Tests whether two values differ."""

    operator = "<>"
    in1 = Input(ANY, "The first value")
    in2 = Input(ANY, "The second value")
    out = Output(BOOL, "True if the values differ")
