"""What a standard function is: its pins, a rule for the type of its result, and its code.

One definition serves Structured Text, drawings and YAML. The IEC checker asks `result_type`, while a YAML block settles
its types from the classes on its pins. Both then get their code from `apply`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from plc import ir
from plc.library import operators
from plc.library.blocks.api import Generic, Pin
from plc.library.blocks.define import Function, declared_pins
from plc.library.dialects import NATIVE, Dialect
from plc.library.type_rules import holder_of
from plc.library.types import ANY_INT, ANY_REAL, ELEMENTARY, Scalar, Type
from plc.library.values import Typed, Value, converted, stand_in, wrapped
from plc.library.workspace import Workspace, tried
from plc.model.datatypes import DataType

_LONGEST_CHAIN = 16  # engines recurse over an expression, so a longer one is cut up


class StandardFunction(Function):
    in_yaml = True  # False for those that make strings, or that only the standard needs
    takes_width = False  # a bare number as the first input takes the type that is wanted of the result
    decided_early = False  # its result can be known although an input is not, as that of MUL(x, 0) is
    wire_type: Scalar | None = None  # what a drawing keeps the result in, where that is a number of no one type

    @classmethod
    @lru_cache(maxsize=1024)
    def _pins(cls, role: str) -> list[Pin]:
        return declared_pins(cls, role)

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        """Raises `Mismatch` for inputs that the function does not take."""
        raise NotImplementedError

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        """The result for inputs that have passed `result_type`. Call it through `apply`."""
        raise NotImplementedError

    @classmethod
    def fails(cls, work: Workspace, *values: Value) -> ir.Expr:
        """Whether ENO becomes false."""
        return ir.FALSE

    @classmethod
    def for_target(cls, target: Type, dialect: Dialect) -> type[StandardFunction]:
        """The function to call in its place where its result is stored as `target`."""
        return cls

    @classmethod
    def for_output(cls, name: str) -> type[StandardFunction]:
        """The function behind an output of the YAML block."""
        return cls

    @classmethod
    def shares_type(cls, position: int) -> bool:
        """Whether an input has the type that the function works in. A selector, a count or a string does not."""
        return isinstance(given := cls.input_class(position), Generic) and given is cls._pins("output")[0].type

    @classmethod
    def input_class(cls, position: int) -> DataType | Generic:
        pins = cls._pins("input")
        return pins[min(position, len(pins) - 1)].type

    @classmethod
    def usual_input(cls, position: int) -> Type | None:
        """The type of an input, if the function's name settles it. A wire of unknown type counts as that."""
        pin = cls.input_class(position)
        return ELEMENTARY[pin.name] if isinstance(pin, DataType) else None

    @classmethod
    def pin_names(cls, given: Sequence[str | None]) -> list[str]:
        """In capitals, for a call whose arguments have these names. One that skips a number leaves that input out."""
        pins = cls._pins("input")
        fixed = [pin.name.upper() for pin in pins if not pin.variadic]
        if not pins or (first := pins[-1].first) is None:
            return fixed
        numbers = [int(name[2:]) for name in given if name and len(name) < 6 and name[2:].isdecimal()]
        count = max(2, len(given) - len(fixed), max(numbers, default=0) - first + 1)
        return [*fixed, *(f"IN{first + index}" for index in range(count))]

    @classmethod
    def is_extensible(cls) -> bool:
        """It takes any number of inputs, and has no other pin."""
        return [pin.variadic for pin in cls._pins("input")] == [True]

    @classmethod
    def apply(cls, work: Workspace, values: Sequence[Value]) -> Value:
        wide = holder_of_mixed(cls, values) if work.dialect.widens_mixed_inputs else None
        if wide is None:
            return cls.code(work, *values)
        widened = (converted(value, wide) if cls.shares_type(at) else value for at, value in enumerate(values))
        return cls.code(work, *widened)._replace(type=cls.result_type(*values))

    @classmethod
    def trial(cls, dialect: Dialect, operands: Sequence[Typed]) -> Value | None:
        """The result for stand-ins: it shows the type that carries it, and its value if the known inputs decide it."""
        return tried(dialect, lambda work: cls.apply(work, [stand_in(each.type, each.known) for each in operands]))


def holder_of_mixed(function: type[StandardFunction], values: Sequence[Value]) -> Scalar | None:
    """The narrowest type that holds all the inputs, if they are numbers of several types and there is one."""
    given = dict.fromkeys(value.type for at, value in enumerate(values) if function.shares_type(at))
    numbers = [each.data for each in given if isinstance(each, Scalar) and each.is_number]
    if len(numbers) < max(len(given), 2) or ANY_INT in given or ANY_REAL in given:
        return None
    return holder_of(numbers)


class OperatorFunction(StandardFunction):
    """Applies an operator to its inputs, from left to right."""

    operator: str

    @classmethod
    def shares_type(cls, position: int) -> bool:
        return cls.operator in operators.COMPARISONS or super().shares_type(position)

    @classmethod
    @lru_cache(maxsize=1024)
    def _pins(cls, role: str) -> list[Pin]:
        return declared_pins(cls, role)

    @classmethod
    def result_type(cls, *operands: Typed) -> Type:
        total = operands[0]
        for operand in operands[1:]:
            result = operators.binary_type(cls.operator, total, operand)
            is_bare = result is ANY_INT  # only then does a value decide the next type
            known = operators.known_result(NATIVE, cls.operator, total, operand, result) if is_bare else None
            total = stand_in(result, known)
        return total.type

    @classmethod
    def code(cls, work: Workspace, *values: Value) -> Value:
        return folded(work, cls.operator, values)


def folded(work: Workspace, operator: str, values: Sequence[Value]) -> Value:
    total = values[0]
    for count, value in enumerate(values[1:], 1):
        total = wrapped(operators.binary(work, operator, total, value))
        total = total if count % _LONGEST_CHAIN else work.fixed(total)
    return total
