"""Turns a network's grid into a sheet: gives the columns their widths, and each wire a track in the gaps between."""

from __future__ import annotations

from dataclasses import field

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Rectangle
from plc.model.program.diagram import Point
from plc.views.diagrams.columns import Grid, Link, NetKey, Node, Port
from plc.views.diagrams.sheet import ROW, Net, Sheet

_TRACK = 11
_CROWDED, _CROWDED_TRACK = 5, 18  # so many wires side by side need more room to be followed
_MARGIN = 14
_OVERLAP = 10  # two wires on one line count as this many crossings


@dataclass(eq=False)
class _Trunk:
    """One net in one channel: a vertical line, with branches to the ports on its left and right."""

    net: NetKey
    left: dict[int, Port] = field(default_factory=dict)  # by row
    right: dict[int, Port] = field(default_factory=dict)
    low: int = 0
    high: int = 0
    track: int = 0
    x: float = 0

    def cost_before(self, other: _Trunk) -> int:
        """The crossings when this one lies to the left of the other."""
        overlaps = len(self.right.keys() & other.left.keys())
        crossings = sum(other.low < row < other.high for row in self.right)
        return _OVERLAP * overlaps + crossings + sum(self.low < row < self.high for row in other.left)


def _trunks(links: list[Link], channel: int) -> list[_Trunk]:
    by_net: dict[NetKey, _Trunk] = {}
    for link in links:
        trunk = by_net.setdefault(link.net, _Trunk(link.net))
        for port in (link.start, link.end):
            (trunk.left if port.node.column < channel else trunk.right)[port.y] = port
    for trunk in by_net.values():
        trunk.low, trunk.high = min(rows := [*trunk.left, *trunk.right]), max(rows)
    return list(by_net.values())


def _assign_tracks(trunks: list[_Trunk]) -> int:
    """Gives how many it took. Trunks that do not meet share a track."""
    upright = [trunk for trunk in trunks if trunk.low < trunk.high]
    order: list[_Trunk] = []
    for trunk in upright * 2:
        order = [other for other in order if other is not trunk]
        costs = [sum(trunk.cost_before(other) for other in order)]
        for other in order:
            costs.append(costs[-1] - trunk.cost_before(other) + other.cost_before(trunk))
        order.insert(costs.index(min(costs)), trunk)
    for at, trunk in enumerate(order):
        met = (other.track + 1 for other in order[:at] if other.low <= trunk.high and trunk.low <= other.high)
        trunk.track = max(met, default=0)
    return max((trunk.track + 1 for trunk in order), default=0)


def _y(row: float) -> float:
    return _MARGIN / 2 + (row + 0.5) * ROW


def _joined(lines: list[list[Point]]) -> list[list[Point]]:
    """Makes one line of the stretches that follow one another in a row, so that its dashes run evenly."""
    level = [sorted(line) for line in lines if len(line) == 2 and line[0][1] == line[1][1]]
    joined: list[list[Point]] = []
    for start, end in sorted(level, key=lambda line: (line[0][1], line[0][0])):
        if joined and joined[-1][1] == start:
            joined[-1][1] = end
        elif start != end:
            joined.append([start, end])
    return joined + [line for line in lines if len(line) > 2 or line[0][1] != line[1][1]]


class _Router:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._nets: dict[NetKey, Net] = {}
        self._edges: list[float] = []  # the left edge of each column's boxes

    def sheet(self) -> Sheet:
        grid, sheet, x = self._grid, Sheet(), float(_MARGIN)
        for number, links in enumerate(grid.channels):
            trunks = _trunks(links, number)
            tracks = _assign_tracks(trunks)
            pitch = _TRACK if tracks < _CROWDED else _CROWDED_TRACK
            first_track = x + pitch / 2
            x += tracks * pitch
            spare_track = x + 1
            if number < len(grid.columns):
                x = self._place(grid.columns[number], x + 4, sheet)
            for trunk in trunks:
                trunk.x = round(first_track + trunk.track * pitch if trunk.low < trunk.high else spare_track)
            for trunk in trunks:
                self._draw(trunk, trunks, spare_track)
        rows = max(node.top + node.rows - (node.rows > 1) * 0.6 for column in grid.columns for node in column)
        sheet.width, sheet.height = round(x + _MARGIN), round(rows * ROW + _MARGIN)
        for net in self._nets.values():
            net.lines = _joined(net.lines)
        sheet.nets, sheet.panels = list(self._nets.values()), [Rectangle(0, 0, sheet.width, sheet.height)]
        return sheet

    def _place(self, column: list[Node], x: float, sheet: Sheet) -> float:
        """Gives where the column ends."""
        shapes = [(node, node.shape) for node in column if node.shape]
        edge = round(x + max(shape.left for _, shape in shapes))
        self._edges.append(edge)
        for node, shape in shapes:
            shape.figure.place = shape.figure.place._replace(x=edge, y=_y(node.top - 0.5) + shape.top)
            sheet.figures.append(shape.figure)
        return edge + max(shape.figure.place.width + shape.right for _, shape in shapes)

    def _draw(self, trunk: _Trunk, trunks: list[_Trunk], spare_track: float) -> None:
        net, x = self._net(trunk), trunk.x
        blocked = {row for other in trunks if other.x > x for row in other.left}
        rows: list[float] = []
        for row, port in trunk.left.items():
            width = port.node.shape.figure.place.width if port.node.shape else 0
            start = self._edges[port.node.column] + width
            # Feedback branches off the plain wire from the same pin.
            plain = next((other for other in trunks if not other.net[2] and other.left.get(row) == port), None)
            if net.feedback and plain:
                start = x if row in plain.right else min(x, plain.x)
                net.junctions.append((start, _y(row)))
            net.lines.append([(start, _y(row)), (x, _y(row))])
            rows.append(row)
        for row, port in trunk.right.items():
            # Where two wires swap rows, no order of tracks keeps them apart, so one goes between the rows.
            way = row + (0.5 if row == trunk.low else -0.5) if row in blocked and row not in trunk.left else row
            detour = [(spare_track, _y(way)), (spare_track, _y(row))] if way != row else []
            net.lines.append([(x, _y(way)), *detour, (self._edges[port.node.column], _y(row))])
            rows.append(way)
        low, high = min(rows), max(rows)
        if low < high:
            net.lines.append([(x, _y(low)), (x, _y(high))])
            net.junctions += [(x, _y(row)) for row in sorted(set(rows)) if low < row < high or rows.count(row) > 1]

    def _net(self, trunk: _Trunk) -> Net:
        if trunk.net not in self._nets:
            source, pin, feedback = trunk.net
            shapes = (node.shape for column in self._grid.columns for node in column if node.shape)
            box = next(shape.figure.box for shape in shapes if shape.figure.index == source)
            self._nets[trunk.net] = Net(box.outputs[pin].signal, feedback)
        return self._nets[trunk.net]


def route(grid: Grid) -> Sheet:
    return _Router(grid).sheet()
