"""Where an operator or a function puts the code that it needs besides its result."""

from __future__ import annotations

from collections.abc import Callable

from plc import ir
from plc.library.dialects import Dialect
from plc.library.types import Scalar, Type
from plc.library.values import Value


class NeedsMemory(Exception):
    """Only a program that is being lowered has memory, so this result cannot be known before it runs."""


class Workspace:
    """By itself it serves whatever works on scalars alone. The IEC compiler adds memory, for strings."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.code: list[ir.Statement] = []
        self.size = 0  # about how much code there is, not counting routines that are compiled apart
        self.steps = 0  # about how long it runs, counting each loop once

    def let(self, expr: ir.Expr) -> ir.Expr:
        return ir.let(self.code, expr)

    def fixed(self, value: Value) -> Value:
        """Works it out here and once, so that it can be used twice, or after a store."""
        return Value(value.type, self.let(value.expr), self.let(value.quality), value.parts_have_quality)

    def nothing(self, datatype: Type) -> ir.Expr:
        """The `expr` of a value that is all zeros."""
        return ir.const(datatype.data, 0) if isinstance(datatype, Scalar) else ir.address(self.zeros(datatype.size))

    def zeros(self, size: int) -> int:
        """The offset of that many bytes that stay zero."""
        raise NeedsMemory

    def reserve(self, datatype: Type) -> int:
        """The offset of a new place for a result."""
        raise NeedsMemory

    def calendar_offset(self) -> ir.Expr:
        """The TIME that logic time lacks of the local date and time."""
        raise NeedsMemory

    def helper(self, name: str, *args: Value) -> Value:
        """Calls one of the functions in helpers.st."""
        raise NeedsMemory


def tried(dialect: Dialect, operation: Callable[[Workspace], Value]) -> Value | None:
    """Runs an operation on stand-ins, and throws its code away.

    The IR folds constants as it is built. So a constant is worked out by the very code that would run in the scan.
    """
    try:
        return operation(Workspace(dialect))
    except NeedsMemory:
        return None
