"""Arranges one network in columns, after Sugiyama: which column, in what order, and at what height.

Channel n is the gap to the left of column n. A link joins two ports across, or along, one channel.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import field
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Wire
from plc.views.diagrams.networks import Network
from plc.views.diagrams.shapes import Shape

NetKey = tuple[int, int, bool]  # the source's box and pin, and whether it is feedback

_SWEEPS = 4


@dataclass(eq=False)
class Node:
    """A box, or with no shape a wire that passes through the column."""

    column: int
    shape: Shape | None = None
    rows: int = 1
    is_returning: bool = False
    rank: float = 0  # its place in the column
    top: int = 0  # a row
    ties: list[tuple[int, Port]] = field(default_factory=list)  # its own row, and the far end, of each link


class Port(NamedTuple):
    node: Node
    row: int = 0

    @property
    def y(self) -> int:
        return self.node.top + self.row

    @property
    def rank(self) -> float:
        return self.node.rank + self.row / self.node.rows


class Link(NamedTuple):
    net: NetKey
    start: Port
    end: Port


class Grid:
    def __init__(self, network: Network, shapes: list[Shape]) -> None:
        layers = _layers(network)
        self.columns: list[list[Node]] = [[] for _ in range(max(layers.values()) + 1)]
        self.channels: list[list[Link]] = [[] for _ in range(len(self.columns) + 1)]
        self._boxes = {box: self._add(Node(layers[box], shapes[box], shapes[box].rows)) for box in network.boxes}
        self._passing: dict[tuple[NetKey, int, bool], Node] = {}
        for wire in network.wires:
            self._thread(wire, shapes)
        self._order()
        self._settle()

    def _add(self, node: Node) -> Node:
        node.rank = len(self.columns[node.column])
        self.columns[node.column].append(node)
        return node

    def _thread(self, wire: Wire, shapes: list[Shape]) -> None:
        """The wires of one net share their way for as long as they can."""
        (source, pin), target = wire.source, wire.target[0]
        net, first, last = (source, pin, wire.feedback), self._boxes[source].column, self._boxes[target].column
        port, is_returning = Port(self._boxes[source], shapes[source].head + pin), last <= first
        for column in range(first, last - 1, -1) if is_returning else range(first + 1, last):
            key = (net, column, is_returning)
            if key not in self._passing:
                self._passing[key] = self._add(Node(column, is_returning=is_returning))
                self._link(column + is_returning, Link(net, port, Port(self._passing[key])))
            port = Port(self._passing[key])
        self._link(last, Link(net, port, Port(self._boxes[target], shapes[target].wire_rows[wire])))

    def _link(self, channel: int, link: Link) -> None:
        self.channels[channel].append(link)
        link.start.node.ties.append((link.start.row, link.end))
        link.end.node.ties.append((link.end.row, link.start))

    def _sweeps(self) -> Iterator[tuple[int, list[list[Node]]]]:
        """Each with the side that leads: -1 is the column to the left. They end when a round changes nothing."""
        before = None
        for _ in range(_SWEEPS):
            yield -1, self.columns
            yield 1, self.columns[::-1]
            now = [(node, node.top - self.columns[0][0].top) for column in self.columns for node in column]
            if now == before:
                return
            before = now

    def _order(self) -> None:
        """Barycentres and then swaps of neighbours, keeping the order with the fewest crossings."""
        fewest, best = 1 << 30, self.columns
        for side, columns in self._sweeps():
            for column in columns:
                _sort_by_barycentre(column, side)
            for column in columns:
                self._swap_neighbours(column)
            if (crossings := sum(map(self._crossings, range(len(self.channels))))) < fewest:
                fewest, best = crossings, [list(column) for column in self.columns]
            if not fewest:
                break
        self.columns = best
        for column in best:
            _renumber(column)

    def _crossings(self, channel: int) -> int:
        """Going round the channel, down its left side and up its right, two links cross if their ends alternate."""

        def around(port: Port) -> float:
            return port.rank if port.node.column < channel else 1e6 - port.rank

        chords = sorted(sorted((around(link.start), around(link.end))) for link in self.channels[channel])
        return sum(first[0] < second[0] < first[1] < second[1] for first, second in combinations(chords, 2))

    def _swap_neighbours(self, column: list[Node]) -> None:
        number = column[0].column
        fewest = self._crossings(number) + self._crossings(number + 1) if len(column) > 1 else 0
        for at in range(len(column) - 1):
            if not fewest:
                return
            upper, lower = column[at : at + 2]
            upper.rank, lower.rank = at + 1, at
            if (crossings := self._crossings(number) + self._crossings(number + 1)) < fewest:
                fewest, column[at], column[at + 1] = crossings, lower, upper
            else:
                upper.rank, lower.rank = at, at + 1

    def _settle(self) -> None:
        """Moves the nodes up and down, keeping the heights with the straightest and shortest wires."""
        nodes = [node for column in self.columns for node in column]
        for column in self.columns:
            for above, below in pairwise(column):
                # An output just above a block's title would seem to belong to it.
                above.rows += bool(above.shape and not above.shape.head and below.shape and below.shape.head)
                below.top = above.top + above.rows
        best = (float("inf"), [0])
        for side, columns in self._sweeps():
            for lean in (side, 0):
                for column in columns:
                    _pull_into_line(column, lean)
                best = min(best, (self._untidiness(nodes), [node.top for node in nodes]))
        for node, top in zip(nodes, best[1], strict=True):
            node.top = top
        for _ in range(_SWEEPS):
            if not sum(self._slide(run) for run in _straight_runs(nodes)):
                break
        highest = min(node.top for node in nodes)
        for node in nodes:
            node.top -= highest

    def _slide(self, run: list[Node]) -> bool:
        """Moves nodes that straight wires join as one, which moving them one at a time could never gain by."""
        up, down = -1000, 1000
        for node in run:
            column, at = self.columns[node.column], int(node.rank)
            if at and (above := column[at - 1]) not in run:
                up = max(up, above.top + above.rows - node.top)
            if at + 1 < len(column) and (below := column[at + 1]) not in run:
                down = min(down, below.top - node.top - node.rows)
        steps = [far.y - node.top - row for node in run for row, far in node.ties if far.node not in run]
        shifts = [0, *(min(down, max(up, step)) for step in steps)]
        best = min(shifts, key=lambda shift: _cost_of_steps(step - shift for step in steps))
        for node in run:
            node.top += best
        return best != 0

    def _untidiness(self, nodes: list[Node]) -> float:
        steps = (link.start.y - link.end.y for links in self.channels for link in links)
        height = max(node.top + node.rows for node in nodes) - min(node.top for node in nodes)
        return _cost_of_steps(steps) + 3 * height


def _cost_of_steps(steps: Iterable[int]) -> int:
    return sum(abs(step) + 3 for step in steps if step)


def _straight_runs(nodes: list[Node]) -> Iterator[list[Node]]:
    seen: set[Node] = set()
    for first in nodes:
        if first not in seen:
            run = [first]
            for node in run:
                level = (far.node for row, far in node.ties if far.y == node.top + row)
                run += [other for other in dict.fromkeys(level) if other not in run]
            seen.update(run)
            yield run


def _layers(network: Network) -> dict[int, int]:
    """Each box as far left as its inputs allow, and then towards its readers where that shortens the wires."""
    position = {box: at for at, box in enumerate(network.boxes)}
    sources: dict[int, set[int]] = {box: set() for box in position}
    readers: dict[int, set[int]] = {box: set() for box in position}
    for wire in network.wires:
        source, target = wire.source[0], wire.target[0]
        if position[source] < position[target]:
            sources[target].add(source)
            readers[source].add(target)
    layers: dict[int, int] = {}
    for box in network.boxes:
        layers[box] = max((layers[source] + 1 for source in sources[box]), default=0)
    for box in reversed(network.boxes):
        # A source that runs on to a later reader anyway costs nothing more.
        latest = min((layers[reader] - 1 for reader in readers[box]), default=layers[box])
        if sum(max(map(layers.__getitem__, readers[source])) < latest for source in sources[box]) <= 1:
            layers[box] = latest
    numbers = {layer: number for number, layer in enumerate(sorted(set(layers.values())))}
    return {box: numbers[layer] for box, layer in layers.items()}


def _renumber(column: list[Node]) -> None:
    for rank, node in enumerate(column):
        node.rank = rank


def _sort_by_barycentre(column: list[Node], side: int) -> None:
    """A node with no link to that side keeps its place."""
    pulls = {node: [far.rank for _, far in node.ties if far.node.column == node.column + side] for node in column}
    moving = iter(sorted((node for node in column if pulls[node]), key=lambda node: fmean(pulls[node])))
    column[:] = [next(moving) if pulls[node] else node for node in column]
    _renumber(column)


def _pull_into_line(column: list[Node], side: int) -> None:
    """Isotonic regression on medians: nodes that would overlap move as one pool, so that most wires run straight."""
    pools: list[tuple[list[int], list[tuple[Node, int]]]] = []  # where the column would start for each wire; the nodes
    offset = 0
    for node in column:
        across = [(row, far) for row, far in node.ties if far.node.column != node.column]
        leading = [(row, far) for row, far in across if far.node.column == node.column + side] or across or node.ties
        wishes = [far.y - row - offset for row, far in leading for _ in range(_stiffness(node, far.node))]
        wishes, members = sorted(wishes or [node.top - offset]), [(node, offset)]
        while pools and _median(pools[-1][0]) > _median(wishes):
            above = pools.pop()
            wishes, members = sorted(above[0] + wishes), above[1] + members
        pools.append((wishes, members))
        offset += node.rows
    for wishes, members in pools:
        for node, offset in members:
            node.top = _median(wishes) + offset


def _stiffness(one: Node, other: Node) -> int:
    """A long wire that wavers looks worse than a short one with a step."""
    return 2 if one.shape is None and other.shape is None else 1


def _median(ordered: list[int]) -> int:
    return ordered[(len(ordered) - 1) // 2]
