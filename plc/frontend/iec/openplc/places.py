"""Says which rung and element a place in a drawing's file belongs to, since its line in the JSON says little."""

from __future__ import annotations

import bisect
import re
from dataclasses import field

from plc.frontend.iec.openplc.items import Item
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import Writer
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass

_TAG = re.compile(r"(?<=^this )<([\w ]+)>")


@dataclass
class Places:
    _spans: list[tuple[Position, Position, str]] = field(default_factory=list)

    def add(self, item: Item, words: str) -> None:
        bisect.insort(self._spans, (item.position, item.file.locate(item.end), words))

    def describe(self, position: Position) -> str:
        after = bisect.bisect_right(self._spans, position, key=lambda span: span[0])
        return self._spans[after - 1][2] if after and position < self._spans[after - 1][1] else ""


@dataclass
class PlacingWriter(Writer):
    places: Places = field(default_factory=Places)

    def complain(self, problem_code: str, element: Element, message: str, suggestion: str = "") -> None:
        place, message = self.places.describe(element.position), _TAG.sub(r"\1", message)
        super().complain(problem_code, element, f"{message} ({place})" if place else message, suggestion)
