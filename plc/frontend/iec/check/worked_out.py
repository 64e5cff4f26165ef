"""Lets a value that has been checked already stand where the syntax tree has an operand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.library.types import Type
from plc.model.lazy_dataclasses import dataclass

# Gives the value for the type that is wanted of it, which matters to a bare number and to an enumeration's label.
ValueFor = Callable[[Type | None], tree.Expression]


@dataclass(slots=True, eq=False)
class WorkedOut(ast.Literal):
    """Like any literal, it can be read but not written."""

    value_for: ValueFor = field(kw_only=True)


def worked_out(place: ast.Node, value_for: ValueFor) -> WorkedOut:
    return WorkedOut(place.at, 0, None, end=place.end, value_for=value_for)
