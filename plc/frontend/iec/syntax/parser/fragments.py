"""Parses the pieces of text that stand in a drawing: a variable, an expression, or the statements of a box."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.parser.cursor import NestingError, ParseError
from plc.frontend.iec.syntax.parser.statements import StatementParser

_Parsed = TypeVar("_Parsed")


def parse_fragment(
    rule: Callable[[StatementParser], _Parsed], text: str, start: int, faults: list[ast.Fault]
) -> _Parsed | None:
    """The whole text must be what `rule` reads. Gives None where it adds a fault that leaves nothing to go on with."""
    parser = StatementParser(text, start)
    parser.faults = faults
    try:
        parsed = rule(parser)
        if parser.kind != "end":
            raise parser.unexpected("nothing more")
    except (ParseError, NestingError) as error:
        parser.note(error.fault)
        return None
    return parsed
