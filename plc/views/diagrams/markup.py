"""Draws a diagram as pieces of SVG, each with its bounds, so that a browser need hold only those in sight."""

from __future__ import annotations

import math
from dataclasses import field, replace
from functools import cache

from plc.model.datatypes import Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Rectangle
from plc.model.values import format_value
from plc.views.diagrams import listing, svg
from plc.views.diagrams.arrangement import arrange
from plc.views.diagrams.charts import sizes
from plc.views.diagrams.charts import symbols as chart_symbols
from plc.views.diagrams.instances import Instance
from plc.views.diagrams.shapes import ValueWidth, flag_width, output_width
from plc.views.diagrams.sheet import NO_BOX, ROW, Figure, Net, Piece, Sheet, text_width, title
from plc.views.diagrams.symbols import symbol

_VALUE_CHARACTERS = {Kind.BOOL: 1, Kind.REAL: 7, Kind.TIME: 6, Kind.STRING: 12}
_ARRAY_CHARACTERS = 10
_LABEL_CHARACTERS = 24


@dataclass
class Picture:
    width: float
    height: float
    panels: str  # what lies behind everything
    wires: list[Piece]
    boxes: list[Piece]
    outline: str  # the whole in a few paths, for when it is too small to read
    places: dict[int, Rectangle]  # by box; an input that is only flags has the place of a box that reads it
    names: list[str]  # the signals that it shows, as the diagram names them
    lines: dict[int, Rectangle] = field(default_factory=dict)  # where each line of its text starts


def draw(instance: Instance) -> Picture:
    names: list[str] = []

    @cache
    def value_width(name: str | None) -> int:
        signals = instance.signals(name) if name else []
        names.extend([name] if name and signals else [])
        labels = instance.program.labels_of(signals[0]) if signals and signals[0].type.is_integer else ()
        named = min(max((len(label) for _, label in labels), default=0), _LABEL_CHARACTERS)
        if len(signals) != 1 or signals[0].type.count:
            return max(_ARRAY_CHARACTERS, named + 2) if signals else 0
        if signals[0].type.is_date:
            return len(format_value(0, signals[0].type))
        return max(named, _VALUE_CHARACTERS.get(signals[0].type.kind, 4 if signals[0].type.width <= 2 else 7))

    diagram = instance.diagram
    sheet, lines = arrange(diagram, value_width)
    variables = (box.name for box in diagram.boxes if box.kind in ("contact", "coil", "output"))
    states = (pin.signal for box in diagram.boxes if box.is_of_chart for pin in box.outputs)
    for name in (*variables, *states, *(net.signal for net in sheet.nets)):
        value_width(name)
    behind = [svg.rectangle("panel", panel, 8) for panel in sheet.panels]
    behind += [symbol(figure, opens=False) for figure in sheet.figures if figure.box.kind == "comment"]
    figures = (figure for figure in sheet.figures if figure.box.kind != "comment")
    flags = ((each.flag, figure) for figure in reversed(sheet.figures) for each in figure.inputs)
    readers = {flag.source: figure.place for flag, figure in flags if flag}
    return Picture(
        math.ceil(sheet.width),
        math.ceil(sheet.height),
        "".join(behind),
        [_wire(net) for net in sorted(sheet.nets, key=lambda net: not net.feedback)],
        [_box(figure, instance.behind(figure.box) is not None, value_width) for figure in figures] + lines,
        _outline(sheet, lines),
        readers | {figure.index: figure.place for figure in sheet.figures if figure.index != NO_BOX},
        names,
        {at: line.bounds._replace(width=0) for at, line in zip(listing.line_numbers(diagram), lines, strict=False)},
    )


def _wire(net: Net) -> Piece:
    xs, ys = zip(*(point for line in net.lines for point in line), strict=True)
    dots = (svg.element("circle", "junction", cx=x, cy=y, r=2.4) for x, y in net.junctions)
    css = "net" + " feedback" * net.feedback + " on" * net.is_powered
    content = svg.path("wire", *net.lines) + "".join(dots)
    markup = svg.element("g", css, content, data_signal=None if net.is_powered else net.signal)
    if net.is_link:
        markup = svg.path("link", *net.lines) + "".join(map(chart_symbols.arrows, net.lines))
    return Piece(Rectangle(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)), markup)


def _box(figure: Figure, opens: bool, value_width: ValueWidth) -> Piece:
    if figure.box.kind == "action":  # a name such as `lamps[i]` is no one signal, so the chart's own flag stands in
        pins = tuple(pin for pin in figure.box.outputs if value_width(pin.signal))
        figure = replace(figure, box=replace(figure.box, outputs=pins))
    if figure.box.is_of_chart:
        return Piece(sizes.extent(figure), chart_symbols.symbol(figure, opens))
    return Piece(_bounds(figure), symbol(figure, opens))


def _bounds(figure: Figure) -> Rectangle:
    x, y, width, height = figure.place
    left = max(map(flag_width, figure.inputs), default=0)
    right = max([text_width(title(figure.box)) - width, *map(output_width, figure.outputs)])
    return Rectangle(x - left, y - ROW, left + width + right, height + ROW)


def _outline(sheet: Sheet, lines: list[Piece]) -> str:
    places = [figure.place for figure in sheet.figures] + [line.bounds for line in lines]
    boxes = [[(x, y), (x + width, y), (x + width, y + height), (x, y + height)] for x, y, width, height in places]
    return svg.path("far-wires", *(line for net in sheet.nets for line in net.lines)) + svg.path("far-boxes", *boxes)
