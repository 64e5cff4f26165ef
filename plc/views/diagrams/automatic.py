"""The automatic layout: networks, each arranged by itself, and then set out on pages in reading order."""

from __future__ import annotations

import math

from plc.model.program import Diagram
from plc.views.diagrams.columns import Grid
from plc.views.diagrams.networks import split
from plc.views.diagrams.shapes import ValueWidth, measure
from plc.views.diagrams.sheet import Sheet
from plc.views.diagrams.tracks import route

GAP = 14
_PAGE_WIDTH = 1200  # at least


def lay_out(diagram: Diagram, value_width: ValueWidth) -> Sheet:
    return set_out(_networks(diagram, value_width))


def set_out(parts: list[Sheet]) -> Sheet:
    width = max([_PAGE_WIDTH, *(part.width for part in parts)])
    return _paged(_shelves(parts, width))


def column(diagram: Diagram, value_width: ValueWidth) -> Sheet:
    """The networks one under another."""
    sheet = Sheet()
    parts = _networks(diagram, value_width)
    width = max(part.width for part in parts)
    for part in parts:
        part.widen(width)
        sheet.paste(part, 0, sheet.height + GAP * bool(sheet.figures))
    return sheet


def _networks(diagram: Diagram, value_width: ValueWidth) -> list[Sheet]:
    networks = split(diagram)
    shapes = measure(diagram, {wire for network in networks for wire in network.wires}, value_width)
    return [route(Grid(network, shapes)) for network in networks]


def _shelves(parts: list[Sheet], width: float) -> list[Sheet]:
    """Left to right, with small networks one under another where a taller neighbour leaves room."""
    shelves: list[Sheet] = []
    x = y = 0.0  # below the last network
    for part in parts:
        if not shelves or y + part.height > shelves[-1].height or x + part.width > width:
            x, y = shelves[-1].width + GAP if shelves else 0, 0
            if not shelves or x + part.width > width:
                shelves.append(Sheet())
                x = 0
        shelves[-1].paste(part, x, y)
        y += part.height + GAP
    return shelves


def _paged(shelves: list[Sheet]) -> Sheet:
    """A long diagram goes on in further columns, so that the whole has about the shape of a screen."""
    width = max((shelf.width for shelf in shelves), default=1)
    height = sum(shelf.height + GAP for shelf in shelves)
    pages = max(1, math.floor(math.sqrt(1.5 * height / width)))
    sheet, x, y = Sheet(), 0.0, 0.0
    for shelf in shelves:
        if y >= height / pages:
            x, y = sheet.width + 5 * GAP, 0
        shelf.widen(width)
        sheet.paste(shelf, x, y)
        y += shelf.height + GAP
    return sheet
