"""Functions that ask about a variable's declaration, and are worked out before the program runs."""

from __future__ import annotations

from plc import ir
from plc.library import types
from plc.library.blocks.define import ANY, ANY_INDEX, Input, Output
from plc.library.blocks.standard_function import StandardFunction
from plc.library.type_rules import Mismatch
from plc.library.types import ANY_INT, Array, Type
from plc.library.values import Typed, Value, number_of
from plc.library.workspace import Workspace
from plc.model.datatypes import LINT

_MOST_DIMENSIONS = 100


class SIZEOF(StandardFunction):
    """The bytes of a variable's values."""

    in_yaml, decided_early = False, True
    in_ = Input(ANY, "The variable")
    out = Output(LINT, "Its size")

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        return ANY_INT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return Value(ANY_INT, ir.Const(LINT, types.data_size(values[0].type)))


class LOWER_BOUND(StandardFunction):
    """The first index of one dimension of an array."""

    in_yaml, decided_early, is_upper = False, True, False
    arr = Input(ANY, "The array")
    dim = Input(ANY_INDEX, "The dimension, from 1")
    out = Output(LINT, "The index")

    @classmethod
    def _dimension(cls, array: Typed, dimension: Typed) -> Array:
        datatype, number = array.type, int(number_of(dimension) or 0)
        for _ in range(min(number, _MOST_DIMENSIONS) - 1):
            datatype = datatype.element if isinstance(datatype, Array) else datatype
        if not isinstance(datatype, Array) or number < 1:
            raise Mismatch(f"{cls.__name__} takes an array and the constant number of one of its dimensions")
        return datatype

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        cls._dimension(*operands)
        return ANY_INT

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        array = cls._dimension(*values)
        return Value(ANY_INT, ir.Const(LINT, array.high if cls.is_upper else array.low))


class UPPER_BOUND(LOWER_BOUND):
    """The last index of one dimension of an array."""

    is_upper = True
