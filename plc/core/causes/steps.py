"""What a traced scan leaves behind: each value that it worked out, with the values that it was worked out from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plc import ir
from plc.model.datatypes import DataType, Value
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Step:
    """`name` is an operation of the IR, or one of these:

    const      no input can change it
    clock      logic time, or the number of the scan
    entry      an `Entry`
    write      a `Write`
    index      the first argument, read at an address that the second gave
    join       a value that is put together from several writes
    """

    name: str
    type: DataType
    value: Value
    args: Sequence[Step] = ()


@dataclass(slots=True, eq=False)
class Located(Step):
    offset: int = -1  # in the memory of the whole system; -1 for a temporary
    bit: int | None = None


@dataclass(slots=True, eq=False)
class Entry(Located):
    """What memory held before the scan's code ran."""


@dataclass(slots=True, eq=False)
class Guard:
    """A condition on which it depended that a statement ran."""

    condition: Step
    is_taken: bool  # False if the statement ran because a branch or a jump was passed over
    outer: Guard | None


class Site(NamedTuple):
    """The call that a statement ran in."""

    source: Span | None
    args: Sequence[Step]
    left: dict[int, Write]  # its last write at each offset


@dataclass(slots=True, eq=False)
class Write(Located):
    """Its arguments are the value and, where the scan chose the address, that address."""

    guard: Guard | None = None
    source: Span | None = None
    call: Site | None = None
    order: int = 0
    until: int | None = None  # the order of the write that replaced it

    @property
    def is_of_library(self) -> bool:
        """The statements of a library block have no source of their own."""
        return self.call is not None and self.source is self.call.source


class Skip(NamedTuple):
    """Statements that did not run, because of these conditions."""

    order: int
    body: Sequence[ir.Statement]
    variables: dict[ir.Var, Step]
    conditions: Sequence[Step]
    guard: Guard | None  # under which they were passed by
    call: Site | None


def guards(guard: Guard | None, up_to: Guard | None = None) -> Iterator[Guard]:
    """From the innermost out."""
    while guard is not None and guard is not up_to:
        yield guard
        guard = guard.outer
