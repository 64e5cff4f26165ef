"""Reads JSON into objects that know their place in the file."""

from __future__ import annotations

import bisect
import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from plc.frontend.iec.openplc import codes
from plc.frontend.iec.openplc.keys import misspelling
from plc.frontend.iec.plcopen.tree import Element, Passage
from plc.model.diagnostics import Position, Problem, ProjectError
from plc.model.lazy_dataclasses import dataclass

MAX_OBJECTS = 1_000_000  # in one file; a ladder's element takes about 40
_FARTHEST = 1e7
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_UP_TO_A_BRACE = re.compile(rf'(?:[^"{{}}]++|{_STRING})*+[{{}}]')
_RUN_OR_ESCAPE = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SAVE_AGAIN = "Open the project in OpenPLC Editor, and save it again."


class Damaged(ProjectError):
    """The JSON is not what the editor writes."""

    def __init__(self, message: str, position: Position, suggestion: str = _SAVE_AGAIN) -> None:
        super().__init__([Problem(codes.BAD_JSON, message, position, suggestion)])


@dataclass
class File:
    path: str
    text: str

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(line_end.end() for line_end in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> Position:
        line = bisect.bisect_right(self._starts, offset)
        return Position(self.path, line, offset - self._starts[line - 1] + 1)

    def passages(self, start: int, end: int) -> list[Passage]:
        lines = re.compile(r".*\n|.+").finditer(self.text, start, end)
        return [(line[0], (at := self.locate(line.start())).line, at.column) for line in lines]

    def parse(self, start: int = 0) -> tuple[Any, int]:
        """The value that begins there, with an `Item` for each object, and where it ends. Raises `Damaged`."""
        spans = self._spans(start)
        decoder = json.JSONDecoder(object_hook=lambda values: Item(values, self, *next(spans)), parse_float=_number)
        try:
            return decoder.raw_decode(self.text, len(self.text) - len(self.text[start:].lstrip()))
        except json.JSONDecodeError as error:
            hint = "Finish the merge." if self.text.startswith("<<<<<<<", error.pos) else _SAVE_AGAIN
            cause = re.sub(r"( starting)? at$", "", error.msg.lower())  # Python's own message goes on with the place
            raise Damaged(f"this is not valid JSON: {cause}", self.locate(error.pos), hint) from None
        except (RecursionError, ValueError):
            raise Damaged("the JSON is nested too deep, or has too long a number", self.locate(start)) from None

    def whole(self) -> Any:
        value, end = self.parse()
        if self.text[end:].strip():
            raise Damaged("there is more text after the JSON", self.locate(end))
        return value

    def root(self) -> Item:
        if not isinstance(value := self.whole(), Item):
            raise Damaged("the file must hold one JSON object", self.locate(0))
        return value

    def _spans(self, at: int) -> Iterator[tuple[int, int]]:
        """Of each object, in the order in which they close, which is also how the decoder finishes them."""
        opened, count = [], 0
        while found := _UP_TO_A_BRACE.match(self.text, at):
            at = found.end()
            if self.text[at - 1] == "{":
                opened.append(at - 1)
            elif (count := count + 1) > MAX_OBJECTS:
                raise Damaged(f"the file is over the limit of {MAX_OBJECTS:,} objects", self.locate(at), "Split it.")
            else:
                yield opened.pop(), at


@dataclass(slots=True, eq=False)
class Item:
    """A JSON object. A key that is missing or null gives an empty value, and one of the wrong kind raises `Damaged`."""

    values: dict[str, Any]
    file: File
    start: int
    end: int

    @property
    def position(self) -> Position:
        return self.file.locate(self.start)

    def get(self, key: str) -> Any:
        """Most keys may be left out, so one that is misspelt would change the logic without a word."""
        if key not in self.values and (written := misspelling(key, self.values)):
            raise Damaged(f"this object has '{written}' in place of '{key}'", self.position, "Correct the spelling.")
        return self.values.get(key)

    def text(self, key: str) -> str:
        value = self.get(key)
        if isinstance(value, Item | list):
            raise self._wrong(key, "text")
        text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
        return _SURROGATE.sub("\ufffd", text).strip()

    def number(self, key: str) -> float:
        return coordinate(self.get(key))

    def one(self, key: str) -> Item:
        value = self.get(key)
        if not isinstance(value, Item | None):
            raise self._wrong(key, "an object")
        return value or Item({}, self.file, self.start, self.start)

    def all(self, key: str) -> list[Item]:
        value = self.get(key)
        if value is not None and not (isinstance(value, list) and all(isinstance(each, Item) for each in value)):
            raise self._wrong(key, "a list of objects")
        return value or []

    def element(self, tag: str, **attributes: str) -> Element:
        """What the reader of drawings blames for a mistake."""
        return Element(tag, attributes, self.position)

    def written(self, key: str, tag: str = "text") -> Element:
        """A text, each of whose characters has its place in the file."""
        value = self.values.get(key)
        for found in re.compile(rf'"{re.escape(key)}"\s*:\s*({_STRING})').finditer(
            self.file.text, self.start, self.end
        ):
            if json.loads(found[1]) == value:
                start = self.file.locate(found.start(1) + 1)
                passages = [
                    (_SURROGATE.sub("\ufffd", json.loads(f'"{run[0]}"')), start.line, start.column + run.start())
                    for run in _RUN_OR_ESCAPE.finditer(found[1][1:-1])
                ]
                return Element(tag, {}, start, passages=passages)
        return Element(tag, {}, at := self.position, passages=[(self.text(key), at.line, at.column)])

    def _wrong(self, key: str, kind: str) -> Damaged:
        return Damaged(f"'{key}' in this object must be {kind}", self.position)


def _number(text: str) -> float:
    """JSON has one kind of number, so a priority of 1.0 is 1."""
    return int(value) if (value := float(text)).is_integer() and abs(value) < _FARTHEST else value


def coordinate(value: object) -> float:
    """It is 0 where the file has no sensible one."""
    return float(value) if isinstance(value, int | float) and abs(value) < _FARTHEST else 0.0


def items_in(root: object) -> Iterator[Item]:
    waiting = [root]
    while waiting:
        if isinstance(value := waiting.pop(), Item):
            yield value
            waiting += reversed(value.values.values())
        elif isinstance(value, list):
            waiting += reversed(value)
