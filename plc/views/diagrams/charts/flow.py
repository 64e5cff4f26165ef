"""Reads a chart from top to bottom: which links lead downwards, and in which row each step and transition stands.

Steps stand in the even rows and transitions in the odd ones. Every other link is *cut*, and is drawn as a jump or
as a link back up. Nodes are the indexes of boxes.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import field

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Diagram

Link = tuple[int, int]

_LEAST_EXITS = 3  # along one sequence, which make their target a network of its own
_MOST_TRIED = 50  # of the steps that may be such a target, since each costs a search of the chart


@dataclass
class Flow:
    following: dict[int, list[int]]  # from left to right
    rows: dict[int, int]
    cut: set[Link]
    joins: set[int]  # the transitions that wait for several steps
    networks: list[list[int]]  # for each, the nodes that nothing leads down to


@dataclass
class _Search:
    """Depth first, with no recursion, since a sequence may be thousands of steps long."""

    following: dict[int, list[int]]
    roots: list[int] = field(default_factory=list)
    root_of: dict[int, int] = field(default_factory=dict)
    entered: dict[int, int] = field(default_factory=dict)  # how many had finished by then
    finished: dict[int, int] = field(default_factory=dict)
    upward: set[Link] = field(default_factory=set)

    def run(self, starts: Iterable[int], cut: set[Link]) -> _Search:
        for root in starts:
            if root in self.root_of:
                continue
            self.roots.append(root)
            self.root_of[root], self.entered[root] = root, len(self.finished)
            path = [(root, iter(self.following[root]))]
            while path:
                node, rest = path[-1]
                target = next((each for each in rest if (node, each) not in cut), None)
                if target is None:
                    self.finished[path.pop()[0]] = len(self.finished)
                elif target not in self.root_of:
                    self.root_of[target], self.entered[target] = root, len(self.finished)
                    path.append((target, iter(self.following[target])))
                elif target not in self.finished:
                    self.upward.add((node, target))
        return self

    def leads_to(self, one: int, other: int) -> bool:
        return self.entered[one] <= self.finished[other] < self.finished[one]


def read(diagram: Diagram) -> Flow:
    boxes = diagram.boxes
    following: dict[int, list[int]] = {at: [] for at, box in enumerate(boxes) if box.kind in ("step", "transition")}
    preceding: dict[int, list[int]] = {node: [] for node in following}
    for source, target in dict.fromkeys(diagram.links):
        if source in following and target in following:
            following[source].append(target)
            preceding[target].append(source)
    steps = [node for node in following if boxes[node].kind == "step"]
    for step in steps:
        following[step].sort(key=lambda node: (boxes[node].number is None, boxes[node].number or 0))
    initial = [step for step in steps if boxes[step].modifier == "initial"]
    cut = {(source, step) for step in initial for source in preceding[step]}
    cut |= _common_exits(following, preceding, initial, [step for step in steps if step not in initial])
    unentered = [step for step in steps if all((source, step) in cut for source in preceding[step])]
    search = _Search(following).run([*initial, *unentered, *steps, *following], cut)
    cut |= search.upward
    for step in steps:
        cut.update((source, step) for source in preceding[step] if search.root_of[source] != search.root_of[step])

    rows = {node: int(boxes[node].kind != "step") for node in following}
    for node in reversed(search.finished):
        for target in following[node]:
            if (node, target) not in cut:
                rows[target] = max(rows[target], rows[node] + 1)
    lowest: dict[int, int] = {}
    skips: dict[int, bool] = {}
    for node in search.finished:
        reach = {target: 0 if (node, target) in cut else lowest[target] for target in following[node]}
        lowest[node] = max([rows[node], *reach.values()])
        skips[node] = boxes[node].kind == "transition" and all(rows[target] > rows[node] + 1 for target in reach)
        # The sequence that goes on furthest keeps the column. Branches that meet again keep their order, but for one
        # that only skips the others.
        if not any(boxes[target].modifier == "ordered" for target in reach):
            following[node].sort(key={each: (-reach[each], skips.get(each, False)) for each in reach}.__getitem__)
    joins = {node for node, sources in preceding.items() if len(sources) > 1 and boxes[node].kind == "transition"}
    return Flow(following, rows, cut, joins, _networks(search, cut))


def _common_exits(
    following: dict[int, list[int]], preceding: dict[int, list[int]], initial: list[int], steps: list[int]
) -> set[Link]:
    """The links to a step such as `Abort`, for which one step after another can be left."""
    cut: set[Link] = set()
    crowded = Counter({step: len(preceding[step]) for step in steps if len(preceding[step]) >= _LEAST_EXITS})
    for step, _ in crowded.most_common(_MOST_TRIED):
        exits = {
            transition: sources[0]
            for transition in preceding[step]
            if len(sources := preceding[transition]) == 1 and len(following[sources[0]]) > 1
        }
        avoided = {(transition, step) for transition in preceding[step]}
        search = _Search(following).run(initial, avoided)
        left = sorted(
            {source for source in exits.values() if source in search.finished}, key=search.finished.__getitem__
        )
        if sum(map(search.leads_to, left[1:], left)) >= _LEAST_EXITS - 1:
            cut.update((transition, step) for transition in exits)
    return cut


def _networks(search: _Search, cut: set[Link]) -> list[list[int]]:
    """Sequences that wait for one another at a transition are drawn together."""
    leader = {root: root for root in search.roots}

    def find(node: int) -> int:
        node = search.root_of[node]
        while leader[node] != node:
            node = leader[node]
        return node

    for node, targets in search.following.items():
        for target in targets:
            if (node, target) not in cut:
                leader[find(node)] = find(target)
    networks: defaultdict[int, list[int]] = defaultdict(list)
    for root in search.roots:
        networks[find(root)].append(root)
    return list(networks.values())
