"""What the checker takes: syntax trees that know where they came from."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable
from dataclasses import field
from pathlib import PurePath

from plc.frontend.iec.syntax.dialect_marks import Mark
from plc.frontend.iec.syntax.tree import Library, Member, Variable
from plc.library.dialects import Dialect
from plc.model.diagnostics import Position, Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram
from plc.model.program.located import LocatedMap


@dataclass
class Unit:
    """Whole POUs, TYPE blocks, VAR_GLOBAL lists or a CONFIGURATION. A mistake in one unit never spills into another."""

    library: Library
    text: str  # what the live view shows of it
    locate: Callable[[int], Position]  # from a node's offset
    # Reported in place of its own mistakes if the running program needs what it declares, and else as a warning.
    problems: list[Problem] = field(default_factory=list)
    diagram: Diagram | None = None  # shown for its POU in place of the text
    needs_stand_in: bool = False  # its POU is in a language such as C++, so a library's POU of that name replaces it
    describe: Callable[[Position], str] | None = None  # names a place for a message, where its line would say little
    list_name: str = ""  # for those of its globals that are in no named list


@dataclass
class Document:
    """All that one entry file holds."""

    name: str
    units: list[Unit]
    dialect: Dialect  # the one asked for, or else that of the tool which the file says wrote it
    problems: list[Problem] = field(default_factory=list)  # reported whatever runs
    marks: list[Mark] = field(default_factory=list, kw_only=True)  # the comments that name a dialect
    dialect_is_assumed: bool = field(default=False, kw_only=True)  # nothing names it, and the writer is unknown
    located: LocatedMap = field(default_factory=LocatedMap, kw_only=True)


def qualified_name(variable: Variable) -> str:
    """The case-folded `list.name` that it may begin with, or else empty."""
    first = variable.steps[0] if variable.steps else None
    return f"{variable.name}.{first.name}".casefold() if isinstance(first, Member) else ""


def text_unit(text: str, file: str) -> Unit:
    """The whole of a .st file."""
    from plc.frontend.iec.syntax.parser.units import parse  # a check needs only expressions

    starts = [0, *(line_end.end() for line_end in re.finditer("\n", text))]

    def locate(offset: int) -> Position:
        line = bisect.bisect_right(starts, offset)
        return Position(file, line, offset - starts[line - 1] + 1)

    return Unit(parse(text), text, locate, list_name=PurePath(file).name.partition(".")[0])
