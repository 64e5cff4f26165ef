"""Finds the networks of a chart, and the simultaneous branch that each step lies in.

              Idle           The first transition is a *fork*: it has the branches 0 and 1.
            ===|===
           Fill   Stir       Fill and Heat lie in branch 0 of that fork, and Stir in branch 1.
           Heat    |
            ===|===          A join puts the branches of its sources together. These two make the whole fork,
              Drain          so Drain lies in no branch, like Idle.

A step that is reached in two different branches, and a join whose sources make no whole, are *clashes*. A network
without any is sound, and its tokens are right if their branches make a whole. One with a clash may still be correct.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import field, replace
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.program.charts import Chart, ChartStep, ChartTransition


@dataclass(frozen=True, eq=False, slots=True)
class Branch:
    """Some of the branches of one fork, each known by its first step."""

    outer: Branch | None
    fork: frozenset[str]
    firsts: frozenset[str]
    depth: int


def depth_of(branch: Branch | None) -> int:
    return branch.depth if branch else 0


class Clash(NamedTuple):
    transition: ChartTransition
    step: str = ""  # the target that lies in another branch; empty for a join
    brings: Branch | None = None  # the branch from which the transition reaches it


@dataclass(eq=False)
class Network:
    """Steps that transitions link."""

    steps: list[ChartStep] = field(default_factory=list)
    transitions: list[ChartTransition] = field(default_factory=list)
    branches: dict[str, Branch | None] = field(default_factory=dict)  # of the steps that can be reached
    reached_by: dict[str, ChartTransition] = field(default_factory=dict)
    clashes: list[Clash] = field(default_factory=list)

    @property
    def initial(self) -> list[str]:
        return [step.name for step in self.steps if step.is_initial]


def networks_of(chart: Chart) -> list[Network]:
    linked: dict[str, list[str]] = defaultdict(list)
    for transition in chart.transitions:
        for other in (*transition.sources, *transition.targets):
            linked[transition.sources[0]].append(other)
            linked[other].append(transition.sources[0])
    owners: dict[str, Network] = {}
    for step in chart.steps:
        network, waiting = owners.get(step.name) or Network(), [step.name]
        network.steps.append(step)
        while waiting:
            if (name := waiting.pop()) not in owners:
                owners[name] = network
                waiting += linked[name]
    for transition in chart.transitions:
        owners[transition.sources[0]].transitions.append(transition)
    networks = list(dict.fromkeys(owners.values()))
    for network in networks:
        _find_branches(network)
    return networks


def joined(branches: Iterable[Branch | None]) -> list[Branch | None]:
    """Puts together what belongs together. `[None]` is a whole, and branches that overlap stay apart."""
    levels: dict[int, list[Branch | None]] = defaultdict(list)
    for branch in branches:
        levels[depth_of(branch)].append(branch)
    apart: list[Branch | None] = []
    while levels:
        forks: dict[frozenset[str], Branch] = {}
        for branch in levels.pop(max(levels)):
            sibling = forks.get(branch.fork) if branch else None
            if branch is None or (sibling and sibling.firsts & branch.firsts):
                apart.append(branch)
            else:
                forks[branch.fork] = replace(branch, firsts=branch.firsts | sibling.firsts) if sibling else branch
        for branch in forks.values():
            if branch.firsts == branch.fork:
                levels[branch.depth - 1].append(branch.outer)
            else:
                apart.append(branch)
    return apart


def are_exclusive(first: Branch | None, second: Branch | None) -> bool:
    """Whether one token passes through both, so that they are never active together."""
    while depth_of(first) != depth_of(second):
        first, second = sorted((first, second), key=depth_of)
        second = second.outer if second else None
    while first and second and first.fork != second.fork:
        first, second = first.outer, second.outer
    return first is None or second is None or bool(first.firsts & second.firsts)


def _find_branches(network: Network) -> None:
    exits: dict[str, list[int]] = defaultdict(list)
    for number, transition in enumerate(network.transitions):
        for source in transition.sources:
            exits[source].append(number)
    unreached = [len(transition.sources) for transition in network.transitions]
    network.branches = _forked(None, network.initial)
    waiting = deque(network.branches)
    while waiting:
        for number in exits[waiting.popleft()]:
            unreached[number] -= 1
            if not unreached[number]:
                waiting += _follow(network, network.transitions[number])


def _follow(network: Network, transition: ChartTransition) -> list[str]:
    """Gives the steps that it is the first to reach."""
    whole, reached = joined(network.branches[source] for source in transition.sources), []
    if len(whole) > 1:
        network.clashes.append(Clash(transition))
    for target, branch in _forked(whole[-1], transition.targets).items():
        if target not in network.branches:
            network.branches[target], network.reached_by[target] = branch, transition
            reached.append(target)
        elif not _is_same(network.branches[target], branch):
            network.clashes.append(Clash(transition, target, branch))
    return reached


def _is_same(first: Branch | None, second: Branch | None) -> bool:
    while first is not second:
        if not (first and second and (first.fork, first.firsts) == (second.fork, second.firsts)):
            return False
        first, second = first.outer, second.outer
    return True


def _forked(outer: Branch | None, targets: Iterable[str]) -> dict[str, Branch | None]:
    names = list(targets)
    fork = frozenset(names)
    if len(fork) == 1:
        return {names[0]: outer}
    return {name: Branch(outer, fork, frozenset([name]), depth_of(outer) + 1) for name in names}
