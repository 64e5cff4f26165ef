"""Takes the sums of reals out of the proofs, where nothing else reads them.

`IF pump THEN litres := litres + 0.0037; END_IF` rounds differently each time that it passes a power of two, so the
pump's days would never look alike. Its group only counts the additions instead, and they are all made after the jump.
"""

from __future__ import annotations

from collections import Counter

from plc.backend.idle.formulas import Formula, Formulas, reachable
from plc.model.datatypes import LINT, Kind

_PARTS_OF_A_SUM = frozenset(("add", "sub", "bitcast", "convert", "select"))
COUNT = -2  # a count lies in no memory. Its offset is this, less that of its real
# By the cell that counts: the cell of the real, and the formula that adds to it once.
Totals = dict[Formula, tuple[Formula, Formula]]


def count_additions(make: Formulas, following: dict[Formula, Formula], guards: list[Formula]) -> Totals:
    """Replaces each such real in `following` by a count, and may add guards."""
    everything = reachable([*following.values(), *guards])
    reals = {each.args[0] for each in everything if each.name == "bitcast" and each.type.kind is Kind.REAL}
    cells, totals = set(following), {}
    if not (candidates := [cell for cell in following if cell in reals]):
        return {}
    uses = Counter([*(arg for each in everything for arg in each.args), *following.values(), *guards])
    for cell in candidates:
        total = _Total(make, cell, cells)
        counting = total.counting(following[cell])
        if counting and total.addition not in (None, following[cell]) and total.is_private(following[cell], uses):
            assert total.addition is not None
            del following[cell]
            following[total.count], totals[total.count] = counting, (cell, total.addition)
            guards += [guard for guard in total.guards if guard not in guards]
    return totals


class _Total:
    def __init__(self, make: Formulas, cell: Formula, cells: set[Formula]) -> None:
        self._make, self._cell, self._cells = make, cell, cells
        self.count = make.input(LINT, COUNT - cell.offset, 0)
        self.addition: Formula | None = None
        self.guards: list[Formula] = []
        self._known: dict[Formula, Formula | None] = {cell: self.count}

    def counting(self, formula: Formula) -> Formula | None:
        """What the count becomes while the real becomes `formula`. None if that may do more than keep it or add."""
        if formula not in self._known:
            self._known[formula] = self._choice(*formula.args) if formula.name == "select" else self._sum(formula)
        return self._known[formula]

    def _sum(self, formula: Formula) -> Formula | None:
        if self.addition or self._cells & reachable([formula]) != {self._cell}:
            return None
        names = [each.name for each in self._dependent(formula) - {self._cell}]
        if not _PARTS_OF_A_SUM.issuperset(names) or names.count("add") + names.count("sub") != 1:
            return None
        self.addition = formula
        return self._make.op("add", LINT, self.count, self._make.const(LINT, 1))

    def _choice(self, condition: Formula, if_true: Formula, if_false: Formula) -> Formula | None:
        read, first, second = self._cells & reachable([condition]), self.counting(if_true), self.counting(if_false)
        if self._cell in read:
            return None
        if first and second:
            return self._make.select(condition, first, second)
        if read:
            return None
        # Such as a reset by an input, which no jump can change.
        self.guards.append(self._make.op("not", condition.type, condition) if condition.now else condition)
        return first if condition.now else second

    def _dependent(self, formula: Formula) -> set[Formula]:
        """The cell, and those parts of the formula that depend on it."""
        found = {self._cell}
        for each in sorted(reachable([formula]), key=lambda each: each.number):
            if not found.isdisjoint(each.args):
                found.add(each)
        return found

    def is_private(self, formula: Formula, uses: Counter[Formula]) -> bool:
        """Whether each use of the real, and of all that comes of it, lies within its own `formula`."""
        dependent = self._dependent(formula)
        own_uses = Counter([formula, *(arg for each in dependent for arg in each.args)])
        return all(own_uses[each] == uses[each] for each in dependent)
