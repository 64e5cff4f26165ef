"""Parses XML from other people's tools. Nothing outside the text is read, and no entity is expanded."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from enum import Enum, auto
from xml.parsers import expat

from plc.model.diagnostics import Position, Problem, ProjectError

MAX_DEPTH = 100
MAX_MARKUP = 2_000_000  # tags, attributes, character references and lines together

_LATE_DECLARATION = re.compile(r"\A\s++<\?xml[^>]{0,200}>")


class Flaw(Enum):
    MALFORMED = auto()
    DOCTYPE = auto()
    TOO_LARGE = auto()
    TOO_DEEP = auto()


class XmlParser(ABC):
    """`advice` has the code and the suggestion for each flaw. With `namespaces`, a name is a URI, a `}` and a tag."""

    def __init__(self, file: str, advice: dict[Flaw, tuple[str, str]], namespaces: bool = False) -> None:
        self.file, self._advice, self._depth = file, advice, 0
        self.parser = expat.ParserCreate(namespace_separator="}" if namespaces else None)
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave
        self.parser.CharacterDataHandler = self.characters

    @abstractmethod
    def start(self, name: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def end(self) -> None: ...

    @abstractmethod
    def characters(self, text: str) -> None: ...

    def parse(self, text: str) -> None:
        """Raises `ProjectError`."""
        if sum(map(text.count, "<=&\n")) > MAX_MARKUP:
            message = f"this file has more than {MAX_MARKUP:,} tags, attributes and lines"
            raise self._refusal(Flaw.TOO_LARGE, message, Position(self.file))
        # Text that was pasted into a file often has blank lines before its declaration.
        text = _LATE_DECLARATION.sub(lambda found: re.sub(r"\S", " ", found[0]), text)
        try:
            self.parser.Parse(text, True)
        except expat.ExpatError as error:
            message = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
            raise self._refusal(Flaw.MALFORMED, message, Position(self.file, error.lineno, error.offset + 1)) from None

    def here(self) -> Position:
        return Position(self.file, self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1)

    def _refusal(self, flaw: Flaw, message: str, where: Position) -> ProjectError:
        code, suggestion = self._advice[flaw]
        return ProjectError([Problem(code, message, where, suggestion)])

    def _refuse_doctype(self, *_: object) -> None:
        message = "a DOCTYPE is refused, because its XML entities could read other files or fill the memory"
        raise self._refusal(Flaw.DOCTYPE, message, self.here())

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._refusal(
                Flaw.TOO_DEEP, f"the elements are nested more than {MAX_DEPTH} levels deep", self.here()
            )
        self.start(name, attributes)

    def _leave(self, _name: str) -> None:
        self._depth -= 1
        self.end()
