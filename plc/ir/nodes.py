"""The intermediate representation: typed expressions and structured statements over one flat byte memory.

Every operation is total and no expression has a side effect, so an engine may evaluate one early, twice or not at all.
Whoever builds an address keeps it inside its variable. Engines recurse over an expression and over nested statements,
so a long chain is broken up with `Assign`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field

from plc.model.datatypes import DataType, Value
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Const:
    type: DataType
    value: Value


@dataclass(slots=True, eq=False)
class Var:
    """A temporary outside memory. Unless `mutable`, one `Assign` sets it, before and around all its uses."""

    type: DataType
    mutable: bool = False


@dataclass(slots=True, eq=False)
class Load:
    """The scalar at `offset`, plus the DINT `base` if there is one."""

    type: DataType
    offset: int
    base: Expr | None = None


@dataclass(slots=True, eq=False)
class Op:
    """One of the operations in `plc.ir.operations`. Build it with `plc.ir.op`, which checks types and folds."""

    type: DataType
    name: str
    args: tuple[Expr, ...]


Expr = Const | Var | Load | Op


@dataclass(slots=True, eq=False)
class _Sourced:
    """A statement knows which line or block of the project it was made for. An expression belongs to its statement.

    The routine of a library block serves many instances, so there it is the `Call` that knows.
    """

    source: Span | None = field(default=None, kw_only=True)


@dataclass(slots=True, eq=False)
class Assign(_Sourced):
    target: Var
    value: Expr


@dataclass(slots=True, eq=False)
class Store(_Sourced):
    """Writes to the place that `target` would read."""

    target: Load
    value: Expr


@dataclass(slots=True, eq=False)
class Copy(_Sourced):
    """Copies `size` bytes between two DINT addresses. The two ranges are the same or apart."""

    target: Expr
    origin: Expr
    size: int
    clears: bool = field(default=False, kw_only=True)  # the origin always holds zeros, so it need not be read


@dataclass(slots=True, eq=False)
class If(_Sourced):
    condition: Expr
    then: Sequence[Statement]
    otherwise: Sequence[Statement] = ()
    is_rare: bool = field(default=False, kw_only=True)  # the condition is false in most scans; only speed depends on it


@dataclass(slots=True, eq=False)
class Label:
    """Joins an `Exit` to its `Scope`."""


@dataclass(slots=True, eq=False)
class Scope(_Sourced):
    label: Label
    body: Sequence[Statement]


@dataclass(slots=True, eq=False)
class Exit(_Sourced):
    """Goes on after the enclosing `Scope` with this label, in the same routine."""

    label: Label


@dataclass(slots=True, eq=False)
class Loop(_Sourced):
    """Repeats until an `Exit` leaves it.

    With a `fault` number (from `Assembly.loop_fault`) each pass spends `cost` of the scan's budget, and the scan ends
    with that number once it is spent. Only a loop that is bounded by the size of an array or a string may go
    without. Such a loop gives that bound as `most`, and is the last statement of the only `Scope` that it leaves.
    """

    body: Sequence[Statement]
    fault: int = 0
    cost: int = 1
    most: int = 0
    counts: tuple[Load, range] | None = (
        None  # a FOR's counter, which starts at the first of these, if nothing upsets it
    )


@dataclass(slots=True, eq=False)
class Fail(_Sourced):
    """Ends the scan with this fault number."""

    fault: int


@dataclass(slots=True, eq=False)
class Routine:
    """Results leave through memory. Its parameters are not mutable, and it does not call itself."""

    name: str
    parameters: Sequence[Var]
    body: Sequence[Statement]
    inline: bool = True  # False compiles it once, for a large body with many callers
    is_part: bool = False  # it is cut from a long body, and has that one caller
    busy_flags: Sequence[Var] = ()  # BOOLs that it is given or first loads. It has little to do while all are false


@dataclass(slots=True, eq=False)
class Call(_Sourced):
    routine: Routine
    args: Sequence[Expr]


Statement = Assign | Store | Copy | If | Scope | Exit | Loop | Fail | Call


def note_source(code: Sequence[Statement], source: Span) -> None:
    """Gives it to the statements that have none yet, however deep they are nested."""
    for statement in code:
        if statement.source is None:
            statement.source = source
            if type(statement) is If:
                note_source((*statement.then, *statement.otherwise), source)
            elif type(statement) is Scope or type(statement) is Loop:
                note_source(statement.body, source)
