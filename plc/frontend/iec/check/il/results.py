"""The current result, as the checker knows it at one line.

It is an expression that nothing has computed yet, so `LD a`, `AND b`, `ST c` become the one statement `c := a AND b`.
It is stored in a cell only where it must outlast a statement or cross a label.
"""

from __future__ import annotations

from collections.abc import Mapping

from plc.frontend.iec.check.worked_out import ValueFor
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Variable
from plc.library import types
from plc.library.types import ANY_INT, ANY_REAL, Scalar, Text, Type
from plc.model.lazy_dataclasses import dataclass

BARE = (ANY_INT, ANY_REAL)


@dataclass(frozen=True)
class Result:
    type: Type
    value_for: ValueFor
    depth: int = 0  # of its expression
    is_constant: bool = False
    is_stored: bool = False
    is_open: bool = False  # it is made of bare numbers, so its type depends on what is wanted of it
    variable: ast.Variable | None = None  # that it was loaded from, which a VAR_IN_OUT needs
    numbers: frozenset[int | float] = frozenset()  # if it is one of these bare numbers, by the way that led here


@dataclass(frozen=True)
class Absent:
    """There is no current result. Without a `reason`, that is due to a mistake which has been reported."""

    reason: str = ""


Current = Result | Absent


def result_of(value: tree.Expression, depth: int = 0) -> Result:
    return Result(value.type, lambda _: value, depth)


class Cell:
    """Memory for a current result. It is no signal, since it means nothing between scans."""

    def __init__(self, datatype: Type, wraps: bool) -> None:
        """Unless it `wraps`, a small integer keeps the 32 bits that it was computed in."""
        is_wider = not wraps and isinstance(datatype, Scalar) and datatype.is_integer and datatype.size < 4
        self.type = datatype
        self._variable = Variable("the current result", types.DINT if is_wider else datatype, tree.CURRENT_RESULT)

    def store(self, line: ast.Node, value: tree.Expression) -> tree.Assignment:
        return tree.Assignment(line, self._path(line), value, ":=")

    def result(self, line: ast.Node, numbers: frozenset[int | float] = frozenset()) -> Result:
        path = self._path(line)
        value = path if path.type is self.type else tree.WireValue(line, self.type, None, path)

        def value_for(wanted: Type | None) -> tree.Expression:
            if self.type is ANY_INT and numbers and isinstance(wanted, Scalar) and wanted.is_integer:
                holder = types.plain(wanted)
                if holder.data.minimum <= min(numbers) and max(numbers) <= holder.data.maximum:
                    return tree.Conversion(line, holder, None, value)
            return value

        return Result(self.type, value_for, is_stored=True, is_open=self.type in BARE, numbers=numbers)

    def _path(self, line: ast.Node) -> tree.Path:
        return tree.Path(line, self._variable.type, None, self._variable, False)


@dataclass(frozen=True)
class Arrival:
    """What the current result is on one way to a label, or on all of them."""

    type: Type
    numbers: frozenset[int | float] = frozenset()


@dataclass(frozen=True)
class Conflict:
    """Two ways to a label that bring different types."""

    first: tuple[ast.Node, Type]
    second: tuple[ast.Node, Type]


def arrival_of(current: Current) -> Arrival | Absent:
    if isinstance(current, Absent):
        return current
    known = current.value_for(None).known if current.type in BARE and current.is_constant else None
    return Arrival(current.type, frozenset([known.value]) if known else current.numbers)


def meet(label: str, ways: Mapping[ast.Node, Arrival | Absent]) -> Arrival | Absent | Conflict:
    """`ways` are by the line that each comes from."""
    arrivals = {line: way for line, way in ways.items() if isinstance(way, Arrival)}
    if Absent() in ways.values():
        return Absent()
    if len(arrivals) < len(ways):
        return Absent(f"{'one of the ways' if arrivals else 'the way'} to the label '{label}' loads nothing")
    (first, way), *others = sorted(arrivals.items(), key=lambda each: each[0].at)
    datatype = way.type
    for line, other in others:
        if (both := _holder(datatype, other.type)) is None:
            return Conflict((first, datatype), (line, other.type))
        first, datatype = first if both is datatype else line, both
    is_literal = datatype in BARE and all(each.numbers for each in arrivals.values())
    return Arrival(datatype, frozenset().union(*(each.numbers for each in arrivals.values() if is_literal)))


def _holder(first: Type, second: Type) -> Type | None:
    if isinstance(first, Text) and isinstance(second, Text):
        return types.longest([first, second])
    if not (isinstance(first, Scalar) and isinstance(second, Scalar)):
        return first if types.same_layout(first, second) else None
    for bare, other in ((first, second), (second, first)):
        if bare is other or (bare is ANY_INT and (other.is_number or other is types.BOOL)):
            return other
        if bare is ANY_REAL and other.is_real:
            return other
    is_one_kind = types.plain(first) is types.plain(second) and not (first.labels or second.labels)
    return types.plain(first) if is_one_kind else None
