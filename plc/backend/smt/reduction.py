"""Removes state that never changes, and state that always equals other state.

It guesses generously, puts each class's first member in the place of the others, and splits the classes whose members
then get different new values. When none splits, the equalities hold at the start and after each scan that starts with
them, so they always hold.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Mapping

from plc.backend.smt.abstraction import is_heavy
from plc.backend.smt.algebra import Algebra, Rewriter
from plc.backend.smt.ranges import RangeRewriter
from plc.backend.smt.samples import Samples
from plc.backend.smt.solver import GaveUp, Solver, Steps
from plc.backend.smt.system import System
from plc.backend.smt.terms import Substitution, Term, subterms

_SECONDS_FOR_A_TWIN = 1.0
_MOST_FAILED_TWINS = 60


def reduced(system: System, samples: Samples, twins: Twins | None = None) -> Steps[System]:
    classes = _guessed_classes(system, samples)
    while True:
        substitution = {member: members[0] for members in classes for member in members[1:]}
        rewrite = twins.rewriter(substitution) if twins else Rewriter(system.algebra, substitution)
        split: list[list[Term]] = []
        for members in classes:
            by_new_value: dict[Term, list[Term]] = defaultdict(list)
            for member in members:
                by_new_value[rewrite(system.next.get(member, member))].append(member)
                yield
            split += by_new_value.values()
        if len(split) == len(classes):
            return system.rewritten(rewrite).rewritten(RangeRewriter(system.algebra))
        classes = [members for members in split if len(members) > 1]


def _guessed_classes(system: System, samples: Samples) -> list[list[Term]]:
    """A class may start with a constant. Otherwise the member with the tightest bounds comes first."""
    classes: dict[tuple[Term, bytes], list[Term]] = {}
    for initial in system.initial.values():
        classes[initial, samples[initial].tobytes()] = [initial]
    for state in sorted(system.next, key=lambda state: (state.high - state.low, state.serial)):
        if state is not system.started:
            classes.setdefault((system.initial[state], samples[state].tobytes()), []).append(state)
    return [members for members in classes.values() if len(members) > 1]


class Twins:
    """Terms that are likely to equal earlier ones, as the wires of two versions of a program do.

    One rewritten block would make all that follows it look different. So each pair that looks different goes to a
    solver, and if it is equal for all values, the later term is replaced and all that follows looks the same again.
    """

    def __init__(self, algebra: Algebra, pairs: Mapping[Term, Term]) -> None:
        self._algebra = algebra
        self.earlier = {later: earlier for later, earlier in pairs.items() if earlier.serial < later.serial}
        self._verdicts: dict[tuple[Term, Term], bool] = {}
        self._failures = 0

    def rewriter(self, substitution: Substitution) -> Rewriter:
        return _TwinRewriter(self._algebra, substitution, self)

    def are_equal(self, first: Term, second: Term) -> bool:
        if (first, second) not in self._verdicts and self._failures < _MOST_FAILED_TWINS:
            self._verdicts[first, second] = is_equal = self._is_proved(first, second)
            self._failures += not is_equal
        return self._verdicts.get((first, second), False)

    def _is_proved(self, first: Term, second: Term) -> bool:
        shared = set(subterms([first])).intersection(subterms([second]))
        differ = self._algebra.not_(self._algebra.op("same", first, second))
        for is_free in (shared.__contains__, lambda term: term in shared and is_heavy(term)):
            try:
                solver = Solver(time.monotonic() + _SECONDS_FOR_A_TWIN, is_free)
                if solver.try_for(_SECONDS_FOR_A_TWIN, [differ]) is False:
                    return True
            except GaveUp:
                break
        return False


class _TwinRewriter(Rewriter):
    def __init__(self, algebra: Algebra, substitution: Substitution, twins: Twins) -> None:
        super().__init__(algebra, substitution)
        self._twins = twins

    def rebuilt(self, term: Term) -> Term:
        own = super().rebuilt(term)
        if term.args and term in self._twins.earlier:
            other = self(self._twins.earlier[term])
            return other if other is own or self._twins.are_equal(other, own) else own
        return own
