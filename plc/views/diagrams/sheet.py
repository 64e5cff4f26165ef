"""A diagram with everything in its place. Lengths are pixels, and all text is monospaced so that it can be measured."""

from __future__ import annotations

import unicodedata
from dataclasses import field
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Box, Pin, Rectangle
from plc.model.program.diagram import Point

ROW = 18  # between two pins; in an automatic layout every horizontal wire lies on this grid
CHARACTER = 6.65
LONGEST_LABEL = 34
NO_BOX = -1  # the index of a figure that a layout adds


def text_width(text: str) -> float:
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return (len(text) + wide) * CHARACTER


def shortened(text: str, most: int = LONGEST_LABEL) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def title(box: Box) -> str:
    if box.is_of_chart:
        return box.name
    return shortened(".".join(str(part) for part in (box.number, box.name) if part not in (None, "")))


def type_label(box: Box) -> str:
    return shortened(box.type) + (f" ×{box.each}" if box.each is not None else "")


@dataclass(frozen=True, slots=True)
class Flag:
    """Stands at an input pin for a wire from far away, and names its source."""

    text: str
    source: int  # a box's index
    signal: str | None
    feedback: bool
    is_input: bool  # of the macro; otherwise it comes from a block


@dataclass(slots=True)
class Terminal:
    """One row of a pin. A pin with several sources has a row for each."""

    pin: Pin
    y: float = 0  # from the top of the box
    label: str = ""
    flag: Flag | None = None
    constant: str | None = None
    room: float = 0  # for its value
    is_wired: bool = True
    readers: str = ""  # at an output with no wire, the numbers of the blocks where it is a flag


@dataclass(slots=True)
class Figure:
    index: int
    box: Box
    place: Rectangle
    inputs: list[Terminal]
    outputs: list[Terminal]
    indent: float = 0  # of an action's name, behind its qualifier


@dataclass(slots=True)
class Net:
    """All the wires from one pin."""

    signal: str | None
    feedback: bool
    lines: list[list[Point]] = field(default_factory=list)
    junctions: list[Point] = field(default_factory=list)
    is_powered: bool = False  # it comes from a ladder's rail
    is_link: bool = False  # of a chart, which has no value


class Piece(NamedTuple):
    bounds: Rectangle
    markup: str


@dataclass(slots=True)
class Sheet:
    width: float = 0
    height: float = 0
    figures: list[Figure] = field(default_factory=list)
    nets: list[Net] = field(default_factory=list)
    panels: list[Rectangle] = field(default_factory=list)  # one behind each network

    def widen(self, width: float) -> None:
        """The panels at the right edge go with it."""
        for at, panel in enumerate(self.panels):
            if not any(other.x > panel.x for other in self.panels):
                self.panels[at] = panel._replace(width=width - panel.x)
        self.width = width

    def paste(self, other: Sheet, x: float, y: float) -> None:
        """Takes the other sheet's contents over."""
        for figure in other.figures:
            figure.place = figure.place._replace(x=figure.place.x + x, y=figure.place.y + y)
        for net in other.nets:
            net.lines = [[(px + x, py + y) for px, py in line] for line in net.lines]
            net.junctions = [(px + x, py + y) for px, py in net.junctions]
        self.figures += other.figures
        self.nets += other.nets
        self.panels += [panel._replace(x=panel.x + x, y=panel.y + y) for panel in other.panels]
        self.width, self.height = max(self.width, x + other.width), max(self.height, y + other.height)
