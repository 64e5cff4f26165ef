"""The order of a drawn chart's steps and transitions, which decides who wins where two of them disagree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import field

from plc.frontend.iec.plcopen.charts.links import ChartLinks
from plc.frontend.iec.plcopen.network import Kind, Node
from plc.frontend.iec.plcopen.walk import walk
from plc.model.lazy_dataclasses import dataclass


@dataclass
class ChartOrder:
    steps: list[Node] = field(default_factory=list)
    transitions: list[Node] = field(default_factory=list)
    conditions: list[Node] = field(default_factory=list)  # the transitions, in the order of the blocks that feed them
    targets: dict[Node, list[Node]] = field(default_factory=lambda: defaultdict(list))  # of each transition


def by_position(links: ChartLinks) -> ChartOrder:
    """Steps from the top, and transitions from the left. A file without positions has them in that order already."""
    transitions = sorted(links.transitions, key=lambda node: node.place.x)
    order = ChartOrder(sorted(links.steps, key=lambda node: (node.place.y, node.place.x)), transitions, transitions)
    for entered, above in links.entries.items():
        for transition in above:
            order.targets[transition] += links.targets[entered]
    return order


def depth_first(links: ChartLinks) -> ChartOrder:
    """The order in which Beremiz writes a chart as text. It leaves out what no token can reach.

    Beremiz makes two walks. The first goes through the file, and from each element up the chart to those that it has
    not met yet; it only settles the order of each step's transitions and of each transition's targets. The second goes
    down from each initial step, and finishes all that follows one transition before it turns to the next.
    """
    climb = _Climb(links)
    for node in links.nodes:
        walk(node, climb.visit)
    order, written, waiting = climb.order, set(), climb.initial_steps[::-1]
    while waiting:
        node = waiting.pop()
        if node not in written:
            written.add(node)
            (order.steps if node.kind is Kind.STEP else order.transitions).append(node)
            waiting += reversed(climb.exits[node] if node.kind is Kind.STEP else order.targets[node])
    return order


class _Climb:
    def __init__(self, links: ChartLinks) -> None:
        self.links, self.order = links, ChartOrder()
        self.initial_steps: list[Node] = []
        self.exits: dict[Node, list[Node]] = defaultdict(list)  # the transitions below each step
        self._met: set[Node] = set()

    def visit(self, node: Node) -> Iterator[Node]:
        """Yields the elements to visit before it goes on, which keeps a long chart off Python's stack."""
        if node in self._met:
            return
        self._met.add(node)
        if node.kind is Kind.STEP and node.element.flag("initialStep"):
            self.initial_steps.append(node)
        if owner := self.links.owners.get(node):
            yield owner
        for transition in self.links.entries.get(node, ()):
            yield transition
            self.order.targets[transition] += self.links.targets[node]
        if node.kind is Kind.TRANSITION:
            self.order.conditions.append(node)
            for step in dict.fromkeys(step for steps in self.links.sources[node] for step in steps):
                yield step
                self.exits[step].append(node)
