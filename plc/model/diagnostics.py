"""Errors that are the user's to mend. The command line prints them without a traceback."""

from __future__ import annotations

import heapq
import itertools
import re
from collections.abc import Iterable, Sequence

from plc.model.lazy_dataclasses import dataclass
from plc.model.quick_values import quick_value

_QUOTED_WIDTH = 160
_MOST_CANDIDATES = 2000
_MOST_COMPARED = 50
# What steers a terminal or turns a line around, and what XML cannot hold. Tabs and line ends are not among them.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


class PlcError(Exception):
    """Something that the user can mend; the message names the cause."""


@quick_value(order=True)
class Position:
    """Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def position(self) -> Position:
        """So that it can stand where anything that has a position does."""
        return self


@quick_value()
class Span:
    """From `start` up to `end`, which it does not include. For an element of a drawing, both are where it starts."""

    start: Position
    end: Position

    def __contains__(self, position: Position) -> bool:
        return position == self.start or self.start < position < self.end


@dataclass(frozen=True, slots=True)
class Problem:
    """One finding in a source file. Its code is stable: `E` and a number for an error, `W` for a warning."""

    code: str
    message: str
    position: Position
    suggestion: str = ""
    quoted: str = ""  # the source line; the loader fills it in

    @property
    def is_error(self) -> bool:
        return self.code.startswith("E")

    def __str__(self) -> str:
        severity = "error" if self.is_error else "warning"
        lines = [printable(f"{self.position}: {severity} {self.code}: {self.message}")]
        if self.quoted.strip():
            start = max(0, self.position.column - _QUOTED_WIDTH + 40)
            lines.append("    " + printable(self.quoted[start : start + _QUOTED_WIDTH].replace("\t", " ")))
            lines.append("    " + " " * (self.position.column - 1 - start) + "^")
        if self.suggestion:
            lines.append("    help: " + printable(self.suggestion))
        return "\n".join(lines)


class ProjectError(PlcError):
    """Everything that is wrong with a project, at once."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def printable(text: str) -> str:
    """Escapes control characters, so that users' text cannot forge a log line or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def without_controls(text: str) -> str:
    """Gentler than `printable`, for whole documents. JSON reads the escapes back as the same characters."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:8]) + (" and more" if len(names) > 8 else "")


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str = "") -> str:
    spellings = {name.casefold(): name for name in itertools.islice(candidates, _MOST_CANDIDATES)}
    word = word[:100].casefold()
    # difflib is slow, so it sees only the names that share the most pairs of letters.
    pairs = set(itertools.pairwise(word))
    likely = heapq.nlargest(
        _MOST_COMPARED, spellings, key=lambda name: len(pairs.intersection(itertools.pairwise(name)))
    )
    import difflib

    close = difflib.get_close_matches(word, likely, n=1)
    return f"Did you mean '{spellings[close[0]]}'?" if close else otherwise
