"""An imported drawing, where its author put it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from plc.model.program import Box, Diagram, Pin, Rectangle, Wire
from plc.model.program.diagram import Point
from plc.views.diagrams.charts import sizes
from plc.views.diagrams.shapes import ValueWidth
from plc.views.diagrams.sheet import CHARACTER, Figure, Net, Sheet, Terminal, shortened, text_width

_MARGIN = 48
_MOST_BRANCHES = 30  # of a net whose junctions are marked
_HEAD = 18  # of a block, above pins that have no place of their own


def has_layout(diagram: Diagram) -> bool:
    """The actions and transitions that the translation of a chart has added have no place, and are not drawn."""
    return bool(diagram.boxes) and all(box.place or box.kind in ("action", "transition") for box in diagram.boxes)


def lay_out(diagram: Diagram, value_width: ValueWidth) -> Sheet:
    figures = {index: _figure(index, box, value_width) for index, box in enumerate(diagram.boxes) if box.place}
    drawn = Sheet(figures=list(figures.values()))
    nets: dict[tuple[tuple[int, int], bool], Net] = {}
    for wire in diagram.wires:
        source = diagram.boxes[wire.source[0]]
        signal = None if source.is_of_chart else wire.signal or source.outputs[wire.source[1]].signal
        net = nets.setdefault((wire.source, wire.feedback), Net(signal, wire.feedback))
        net.is_powered, net.is_link = source.kind == "rail", source.is_of_chart
        net.lines.append(list(wire.points) or _plain_route(wire, figures))
    drawn.nets = list(nets.values())
    for net in drawn.nets:
        net.junctions = junctions(net.lines) if 1 < len(net.lines) <= _MOST_BRANCHES and not net.is_link else []
    points = [point for net in drawn.nets for line in net.lines for point in line]
    points += [corner for figure in drawn.figures for corner in _corners(figure)]
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    sheet = Sheet(right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN)
    sheet.panels.append(Rectangle(0, 0, sheet.width, sheet.height))
    sheet.paste(drawn, _MARGIN - left, _MARGIN - top)
    return sheet


def _figure(index: int, box: Box, value_width: ValueWidth) -> Figure:
    assert box.place is not None
    inputs, outputs = _terminals(box.inputs, box, box.place), _terminals(box.outputs, box, box.place)
    for terminal in inputs:
        terminal.constant = terminal.pin.constant and shortened(terminal.pin.constant, 20)
    for terminal in outputs:
        terminal.room = value_width(terminal.pin.signal) * CHARACTER
    return Figure(index, box, box.place, inputs, outputs)


def _terminals(pins: Sequence[Pin], box: Box, place: Rectangle) -> list[Terminal]:
    head = _HEAD if box.kind == "block" else 0
    pitch = (place.height - head) / max(1, len(pins))
    return [
        Terminal(pin, pin.at[1] if pin.at else head + (row + 0.5) * pitch, shortened(pin.name))
        for row, pin in enumerate(pins)
    ]


def _corners(figure: Figure) -> list[Point]:
    """With the name that stands above a contact or a block."""
    x, y, width, height = sizes.extent(figure)
    overhang = 0 if figure.box.is_of_chart else max(0, text_width(shortened(figure.box.name)) - width) / 2
    return [(x - overhang, y), (x + width + overhang, y + height)]


def junctions(lines: list[list[Point]]) -> list[Point]:
    """The corners from which wires leave in three directions or four."""
    stretches = [stretch for line in lines for stretch in pairwise(line[:_MOST_BRANCHES])]

    def ways(x: float, y: float) -> int:
        through = (
            ends
            for ends in stretches
            if all(min(pair) <= at <= max(pair) for at, *pair in zip((x, y), *ends, strict=True))
        )
        return len({(ex > x, ex < x, ey > y, ey < y) for ends in through for ex, ey in ends if (ex, ey) != (x, y)})

    return [corner for corner in dict.fromkeys(end for _, end in stretches) if ways(*corner) > 2]


def _plain_route(wire: Wire, figures: dict[int, Figure]) -> list[Point]:
    source, target = figures[wire.source[0]], figures[wire.target[0]]
    x1, y1 = source.place.x + source.place.width, source.place.y + source.outputs[wire.source[1]].y
    x2, y2 = target.place.x, target.place.y + target.inputs[wire.target[1]].y
    if x2 >= x1:
        bend = max((x1 + x2) / 2, x2 - 12 - 5 * wire.target[1])
        return [(x1, y1), (bend, y1), (bend, y2), (x2, y2)]
    below = max(each.place.y + each.place.height for each in (source, target)) + 12
    return [(x1, y1), (x1 + 12, y1), (x1 + 12, below), (x2 - 12, below), (x2 - 12, y2), (x2, y2)]
