"""The automatic layout of the live view, with the editor's extra pins, and with each input beside its first reader."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from plc.model.program import Box, Diagram, Pin, Rectangle, Wire
from plc.model.program.diagram import BoxKind
from plc.views.diagrams import automatic
from plc.views.diagrams.board.frames import FEEDBACK_LEAD, Frame, Link, Point, ends_of
from plc.views.diagrams.board.labels import full_width
from plc.views.diagrams.board.memory import Route
from plc.views.diagrams.columns import Grid
from plc.views.diagrams.networks import Network, split
from plc.views.diagrams.shapes import Shape
from plc.views.diagrams.sheet import ROW, Figure, Net, Sheet
from plc.views.diagrams.tracks import route

_LEAST_LEFT = FEEDBACK_LEAD + 14  # a short constant fits there later
_RIGHT, _RIGHT_WITH_READERS = 16, 60
_MOST_INPUT_WIRES = 24  # of a network
_MARGIN = ROW + 2  # a network's pins lie 2 above the rows


def tidy(frames: list[Frame], chosen: Sequence[int], links: list[Link]) -> dict[Link, Route]:
    """Gives the chosen boxes their places, and the wires that it draws their routes."""
    local = {index: at for at, index in enumerate(chosen)}
    wires = {
        Wire((local[source], link.source[1]), (local[target], link.target[1]), None, link.is_feedback): link
        for link in links
        if (source := link.source[0]) in local and (target := link.target[0]) in local
    }
    diagram = Diagram("", tuple(_box(frames[index], at) for at, index in enumerate(chosen)), tuple(wires))
    networks = _with_inputs(split(diagram), diagram)
    drawn = {wires[wire].target for network in networks for wire in network.wires}
    flagged = {link.source[0] for link in links if link.target not in drawn}
    shapes = [
        _shape(frames, index, Figure(at, diagram.boxes[at], Rectangle(0, 0, 0, 0), [], []), drawn, index in flagged)
        for at, index in enumerate(chosen)
    ]
    for wire in wires:
        shapes[wire.target[0]].wire_rows[wire] = shapes[wire.target[0]].head + wire.target[1]
    parts = [route(Grid(network, shapes)) for network in networks]
    for part in parts:
        part.height += -(part.height + automatic.GAP) % ROW
    sheet = Sheet()
    sheet.paste(automatic.set_out(parts), _MARGIN, _MARGIN)
    for figure in sheet.figures:
        frames[chosen[figure.index]].put(figure.place.x, figure.place.y)
    nets: defaultdict[str | None, list[Net]] = defaultdict(list)
    for net in sheet.nets:
        nets[net.signal].append(net)
    routes = {}
    for wire in (wire for network in networks for wire in network.wires):
        own = [net for net in nets[str(wire.source)] if wire.feedback or not net.feedback]
        if found := _way(own, *ends_of(wires[wire], frames)):
            routes[wires[wire]] = found
    return routes


def _box(frame: Frame, at: int) -> Box:
    kind: BoxKind = "command" if frame.box.kind in ("command", "device") else "block"
    if frame.is_tag:
        kind = "output" if frame.box.kind == "output" else "input"
    elif frame.box.kind == "input":
        kind = "command"
    return Box("", "", kind, outputs=tuple(Pin("", str((at, row))) for row in range(len(frame.box.outputs))))


def _with_inputs(networks: list[Network], diagram: Diagram) -> list[Network]:
    """The live view has only flags for them."""
    home = {box: network for network in networks for box in network.boxes}
    counts: defaultdict[int, int] = defaultdict(int)
    firsts: defaultdict[int, list[int]] = defaultdict(list)
    alone = []
    for wire in diagram.wires:
        source, network = wire.source[0], home.get(wire.target[0])
        if diagram.boxes[source].kind == "input" and network and counts[id(network)] < _MOST_INPUT_WIRES:
            if source not in home:
                home[source] = network
                firsts[id(network)].append(source)
            if home[source] is network:
                network.wires.append(wire)
                counts[id(network)] += 1
    for box in range(len(diagram.boxes)):
        alone += [] if box in home else [Network([box])]
    return [replace(network, boxes=[*firsts[id(network)], *network.boxes]) for network in networks] + alone


def _shape(frames: list[Frame], index: int, figure: Figure, drawn: set[tuple[int, int]], has_flags: bool) -> Shape:
    frame = frames[index]
    figure.place = Rectangle(0, 0, frame.width, frame.height)
    labelled = (pin for row, pin in enumerate(frame.box.inputs) if (index, row) not in drawn)
    left = max([_LEAST_LEFT if frame.box.inputs else 28, *(full_width(pin, frames) + 4 for pin in labelled)])
    head = 0 if frame.is_tag else 2
    return Shape(figure, head + frame.rows + bool(head), head, left, _RIGHT_WITH_READERS if has_flags else _RIGHT)


def _way(nets: list[Net], start: Point, end: Point) -> Route | None:
    """One wire's own line through its net, whose stretches branch and join."""
    lines = [[(round(x), round(y)) for x, y in line] for net in nets for line in net.lines]
    corners = {start, end, *(point for line in lines for point in line)}
    corners |= {(round(x), round(y)) for net in nets for x, y in net.junctions}  # where it crosses itself
    neighbours: defaultdict[Point, list[Point]] = defaultdict(list)
    for low, high in (sorted(stretch) for line in lines for stretch in pairwise(line)):
        on_it = (each for each in corners if low[0] <= each[0] <= high[0] and low[1] <= each[1] <= high[1])
        for one, other in pairwise(sorted(on_it)):
            neighbours[one].append(other)
            neighbours[other].append(one)
    onwards, waiting = {end: end}, deque([end])
    while waiting:
        for other in neighbours[point := waiting.popleft()]:
            if other not in onwards:
                onwards[other] = point
                waiting.append(other)
    if start not in onwards:
        return None
    points = [start]
    while points[-1] != end:
        points.append(onwards[points[-1]])
    bends = (at for before, at, after in zip(points, points[1:], points[2:], strict=False) if _turns(before, after))
    return (start, *bends, end)


def _turns(before: Point, after: Point) -> bool:
    return before[0] != after[0] and before[1] != after[1]
