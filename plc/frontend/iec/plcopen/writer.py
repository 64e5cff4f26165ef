"""Puts the declarations of one unit together as text, and remembers where in the XML each piece came from."""

from __future__ import annotations

import bisect
import re
from typing import NamedTuple

from plc.frontend.iec.codes import UNSUPPORTED
from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.syntax.lexer import KEYWORDS, tokenize
from plc.frontend.iec.syntax.parser.units import parse
from plc.frontend.iec.syntax.units import Unit
from plc.model.diagnostics import Position, Problem
from plc.model.lazy_dataclasses import dataclass

MAX_NAME = 255
NAME = re.compile(rf"[^\W\d]\w{{0,{MAX_NAME - 1}}}")
PLACEHOLDER = "__invalid"

_INNER_KEYWORDS = {"AND", "OR", "XOR", "NOT", "MOD", "AND_THEN", "OR_ELSE", "TRUE", "FALSE", "ARRAY", "OF", "TO"}
_OUTER_TOKENS = KEYWORDS - _INNER_KEYWORDS | {";", "unclosed"}
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


class Piece(NamedTuple):
    text: str
    position: Position
    verbatim: bool = False  # it stands in the file as it is, so each character has its own column


Code = list[Piece]


def code(origin: Element, *parts: str | Code) -> Code:
    """Joins the parts. The plain strings among them are blamed on `origin`."""
    pieces: Code = []
    for part in parts:
        pieces += [Piece(part, origin.position)] if isinstance(part, str) else part
    return pieces


def joined(origin: Element, separator: str, items: list[Code]) -> Code:
    return code(origin, *(part for item in items for part in (separator, item)))[1:]


def verbatim(element: Element) -> Code:
    file = element.position.file
    return [Piece(text, Position(file, line, column), True) for text, line, column in element.passages]


def plain(pieces: Code) -> str:
    return "".join(piece.text for piece in pieces)


@dataclass
class Writer:
    """Checks the file's text before it goes into one unit, and collects what is wrong with that unit."""

    subject: str  # such as "program Main"
    warnings: list[Problem]  # the whole document's

    def __post_init__(self) -> None:
        self.problems: list[Problem] = []
        self._pieces: Code = []
        self._starts: list[int] = []
        self._end = 0

    def complain(self, problem_code: str, element: Element, message: str, suggestion: str = "") -> None:
        problem = Problem(problem_code, f"in {self.subject}: {message}", element.position, suggestion)
        (self.problems if problem.is_error else self.warnings).append(problem)

    def refuse(self, element: Element, what: str, suggestion: str = "") -> None:
        self.complain(UNSUPPORTED, element, f"{what} is not supported", suggestion)

    def name(self, element: Element, attribute: str = "name") -> str:
        name = element.get(attribute)
        if NAME.fullmatch(name) and name.upper() not in KEYWORDS:
            return name
        wrong = f"has the {attribute} {name[:60]!r}, which is no valid name" if name else f"has no {attribute}"
        hint = f"A name is up to {MAX_NAME} letters, digits and underscores, and is not a reserved word."
        self.complain(codes.BAD_ELEMENT, element, f"this <{element.tag}> {wrong}", hint)
        return PLACEHOLDER

    def attribute(self, element: Element, attribute: str) -> Code:
        """An attribute that holds a type, a value or a location."""
        return self.fragment(element, code(element, element.get(attribute)), attribute)

    def fragment(self, element: Element, pieces: Code, what: str) -> Code:
        """Lets through only text that cannot end, or comment out, the statement that it is put into."""
        text = plain(pieces).strip()
        if _is_one_fragment(text):
            return code(element, pieces, "\n") if "//" in text else pieces
        wrong = f"has the {what} {text[:60]!r}, which cannot be read" if text else f"has no {what}"
        self.complain(codes.BAD_ELEMENT, element, f"this <{element.tag}> {wrong}")
        return code(element, PLACEHOLDER)

    def place(self, pieces: Code) -> int:
        """Gives the pieces offsets of their own in the unit, and returns the first."""
        first = self._end
        for piece in pieces:
            self._pieces.append(piece)
            self._starts.append(self._end)
            self._end += len(piece.text)
        self._end += 1
        return first

    @property
    def text(self) -> str:
        """All that has been placed, with each piece at its offset."""
        ends = [*self._starts[1:], self._end]
        spans = zip(self._pieces, self._starts, ends, strict=True)
        return "".join(piece.text.ljust(end - start, "\n") for piece, start, end in spans)

    def _locate(self, offset: int) -> Position:
        index = bisect.bisect_right(self._starts, offset) - 1
        _, start, is_verbatim = self._pieces[index]
        return Position(start.file, start.line, start.column + offset - self._starts[index]) if is_verbatim else start

    def unit(self, pieces: Code) -> Unit:
        """Parses the unit's text. That is placed first, so a drawing comes after this."""
        assert not self._pieces
        self.place(pieces)
        text = plain(pieces)
        return Unit(parse(text), text, self._locate, self.problems)


def _is_one_fragment(text: str) -> bool:
    if NAME.fullmatch(text):
        return text.upper() not in _OUTER_TOKENS
    kinds, depth = tokenize(text).kinds, 0
    for kind in kinds:
        depth += _BRACKETS.get(kind, 0)
        if depth < 0 or kind in _OUTER_TOKENS or (depth == 0 and kind in (":=", ":", ",")):
            return False
    return depth == 0 and kinds[0] != "end"
