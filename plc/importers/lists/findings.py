"""What the import has to tell the user: the questions that stop it, warnings, and the rows that it left out."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from dataclasses import field

from plc.importers.quoting import one_line
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass

_MOST_QUESTIONS = 30
_MOST_ROWS_NAMED = 5
_MOST_SHOWN = 60  # characters of a cell


@dataclass(frozen=True, slots=True)
class Place:
    """A row, numbered as a spreadsheet numbers it. The sheet is named only if several are read."""

    row: int
    sheet: str = ""

    def __str__(self) -> str:
        return f"row {self.row} of {shown(self.sheet)}" if self.sheet else f"row {self.row}"

    @property
    def reference(self) -> str:
        """As the flags take it."""
        return f"{one_line(self.sheet)}!{self.row}" if self.sheet else str(self.row)


@dataclass
class _Finding:
    message: str
    places: list[Place] = field(default_factory=list)

    def __str__(self) -> str:
        first, *others = dict.fromkeys(self.places)
        if not others:
            return f"{first}: {self.message}"
        named = ", ".join(place.reference for place in others[:_MOST_ROWS_NAMED])
        more = f" and {len(others) - _MOST_ROWS_NAMED:,} more" if len(others) > _MOST_ROWS_NAMED else ""
        return f"{first}: {self.message} (Also in row{'s' * (len(others) > 1)} {named}{more}.)"


@dataclass(frozen=True, slots=True)
class LeftOut:
    place: Place
    reason: str
    text: str


class Findings:
    """The findings of one topic are told once, in the words of the first."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.left_out: list[LeftOut] = []
        self.remarks: list[str] = []  # about the file as a whole
        self._questions: dict[str, _Finding] = {}
        self._warnings: dict[str, _Finding] = {}

    def ask(self, topic: str, place: Place, message: str | Callable[[], str]) -> None:
        if topic not in self._questions:
            self._questions[topic] = _Finding(message() if callable(message) else message)
        self._questions[topic].places.append(place)

    def warn(self, topic: str, place: Place, message: str) -> None:
        self._warnings.setdefault(topic, _Finding(message)).places.append(place)

    def leave_out(self, place: Place, reason: str, text: str) -> None:
        self.left_out.append(LeftOut(place, reason, text))

    @property
    def warnings(self) -> list[str]:
        return list(map(str, self._warnings.values()))

    def stop_for_questions(self) -> None:
        if not (questions := list(self._questions.values())):
            return
        lines = [f"{self.file}, {each}" for each in questions[:_MOST_QUESTIONS]]
        if len(questions) > _MOST_QUESTIONS:
            lines.append(f"{len(questions) - _MOST_QUESTIONS:,} more questions are not shown.")
        raise PlcError("\n  ".join([f"{self.file} leaves something open, so nothing was written:", *lines]))


def shown(text: str) -> str:
    """A cell's text, for a message."""
    line = one_line(text[: 4 * _MOST_SHOWN])
    return f"'{line[:_MOST_SHOWN]}{'…' * (len(line) > _MOST_SHOWN)}'"


def flag(name: str, value: str) -> str:
    """A flag that can be pasted into a shell."""
    return f"--{name} {shlex.quote(one_line(value))}"


def mend_or_skip(place: Place, role: str) -> str:
    cell = flag("cell", f"{place.reference}:{role}=TEXT")
    return f"Correct it with {cell}, or leave the row out with {flag('skip', place.reference)}."
