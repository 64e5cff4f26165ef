"""Gives pixels to the boxes of tools that save only where each one is."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.iec.plcopen.network import Kind, Network, Node
from plc.frontend.iec.plcopen.network_reader import number
from plc.model.program import Box
from plc.model.program.diagram import Rectangle

_CELL = 24  # the pixels of one square of a CFC's grid, which is also the distance between two pins
_PAGE_ROWS = 100
_LETTER = 7.5
_MARGIN = 24


def with_sizes(box: Box, node: Node, network: Network) -> Box:
    x, y, width, height = node.place
    if network.language == "CFC":
        page = number(node.element.first("addData/data/pageInfo"), "pageId")
        x, y = x * _CELL, (y + page * _PAGE_ROWS) * _CELL
    elif network.has_layout and width > 0 and height > 0:
        return box
    if node.kind is Kind.COMMENT:
        lines = box.doc.splitlines()
        return replace(box, place=Rectangle(x, y, _width(max(lines, key=len)), len(lines) * _CELL))
    heading = 0
    if node.kind is Kind.BLOCK:
        # An instance's name takes the first row, above the box.
        heading, y = 1, y + (_CELL if box.name else 0)
    widest = [max((pin.name for pin in pins), key=len, default="") for pins in (box.inputs, box.outputs)]
    width = max(_width(box.type or box.name), _width(" ".join(widest)))
    inputs, outputs = (
        tuple(replace(pin, at=(side, (heading + row + 0.5) * _CELL)) for row, pin in enumerate(pins))
        for side, pins in ((0.0, box.inputs), (width, box.outputs))
    )
    height = (heading + max(len(inputs), len(outputs), 1)) * _CELL
    return replace(box, inputs=inputs, outputs=outputs, place=Rectangle(x, y, width, height))


def _width(text: str) -> float:
    return len(text) * _LETTER + _MARGIN
