"""What a standard function is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from plc import ir
from plc.frontend.iec.lowering.emitter import Emitter
from plc.frontend.iec.lowering.values import Value


class Helpers(Protocol):
    def __call__(self, name: str, *args: Value) -> Value:
        """Calls one of the functions in helpers.st."""


@dataclass
class Context:
    """One call of a standard function."""

    name: str
    emitter: Emitter
    helper: Helpers
    failed: ir.Expr = ir.FALSE  # clears ENO


@dataclass(frozen=True)
class Function:
    """`lower` takes a `Context` and the inputs in order, and may raise `Mismatch`."""

    lower: Callable[..., Value]
    pins: tuple[str, ...] = ("IN",)
    first: int | None = None  # after `pins` come two or more, named IN and a number that starts from this
    needs_width: bool = False  # a bare number as the first input takes the type that is wanted of the result

    def pin_names(self, given: Sequence[str | None]) -> list[str]:
        """For a call whose arguments have these names. One that skips a number leaves that input out."""
        if self.first is None:
            return list(self.pins)
        numbers = [int(name[2:]) for name in given if name and len(name) < 6 and name[2:].isdecimal()]
        count = max(2, len(given) - len(self.pins), max(numbers, default=0) - self.first + 1)
        return [*self.pins, *(f"IN{self.first + index}" for index in range(count))]
