"""Sorts jumps into nested regions that no jump enters or leaves, as an IF or a WHILE is one.

    JMPCN other     ┐               The two outer jumps cross, so they make one region. The inner jump has
    JMPC done_a     │ ┐             a region of its own, since no other jump starts or ends inside it.
    ...             │ │
done_a:             │ ┘             A bad condition then spoils the quality of its own region and of nothing
    JMP done        │               after it, and a long body can be compiled in pieces.
other: ...          │
done:               ┘
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Sequence
from itertools import pairwise

from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.model.lazy_dataclasses import dataclass

_DEEPEST = 16
_MOST_SWEEPS = 4


@dataclass(eq=False)
class Goto:
    source: ast.Instruction
    condition: tree.Expression | None
    position: int = 0  # its own, among the statements
    target: int = 0  # the position of the statement to go on with

    @property
    def start(self) -> int:
        return min(self.position, self.target)

    @property
    def stop(self) -> int:
        return max(self.position + 1, self.target)


Item = tree.Statement | Goto


def structured(items: Sequence[Item]) -> list[tree.Statement]:
    return _Regions(items).statements(0, len(items), 0)


@dataclass
class _Regions:
    items: Sequence[Item]

    def statements(self, start: int, stop: int, depth: int) -> list[tree.Statement]:
        """Of a stretch whose jumps all stay inside it."""
        jumps = [item for item in self.items[start:stop] if isinstance(item, Goto)]
        statements: list[tree.Statement] = []
        for group in _overlapping(jumps):
            statements += self._plain(start, group[0].start)
            start = max(jump.stop for jump in group)
            statements.append(self._flow(_entangled(group) if depth < _DEEPEST else group, start, depth))
        return statements + self._plain(start, stop)

    def _plain(self, start: int, stop: int) -> list[tree.Statement]:
        return [item for item in self.items[start:stop] if not isinstance(item, Goto)]

    def _flow(self, jumps: list[Goto], stop: int, depth: int) -> tree.Flow:
        by_end = {jump.position + 1: jump for jump in jumps}
        cuts = sorted({jumps[0].start, stop, *by_end, *(jump.target for jump in jumps)})
        numbers, blocks = {cut: number for number, cut in enumerate(cuts)}, []
        for start, end in pairwise(cuts):
            jump = by_end.get(end)
            leaving = tree.Branch(jump.source, jump.condition, numbers[jump.target]) if jump else None
            blocks.append(tree.Block(self.statements(start, end - bool(jump), depth + 1), leaving))
        return tree.Flow(jumps[0].source, blocks)


def _overlapping(jumps: list[Goto]) -> list[list[Goto]]:
    groups: list[list[Goto]] = []
    stop = 0
    for jump in sorted(jumps, key=lambda each: (each.start, -each.stop)):
        if jump.start >= stop:
            groups.append([])
        groups[-1].append(jump)
        stop = max(stop, jump.stop)
    return groups


def _entangled(group: list[Goto]) -> list[Goto]:
    """The first jump, and all that pass over either end of one that is taken."""
    taken, others = group[:1], group[1:]
    ends = sorted(_ends(group[0]))
    for _ in range(_MOST_SWEEPS):
        waiting, others = others, []
        for jump in waiting:
            if bisect_left(ends, 2 * jump.start + 1) < bisect_left(ends, 2 * jump.stop):
                taken.append(jump)
                for end in _ends(jump):
                    insort(ends, end)
            else:
                others.append(jump)
        if len(others) == len(waiting):
            return taken
    return group


def _ends(jump: Goto) -> tuple[int, int]:
    """Counted in half steps, since a label lies between two statements."""
    return 2 * jump.position + 1, 2 * jump.target
