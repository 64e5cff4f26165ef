"""A scan as a transition system: the new value of each piece of state, and the facts that are asked about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from plc.backend.smt.algebra import Algebra, Rewriter
from plc.backend.smt.terms import Term, subterms
from plc.model.lazy_dataclasses import dataclass


@dataclass(repr=False)
class System:
    """The variables in `next` are its state, and each but `started` is named by its `Cell`. Any other variable is free
    in each scan. The terms below speak of one scan: of the state before it, and of its free variables."""

    algebra: Algebra
    initial: dict[Term, Term]
    next: dict[Term, Term]  # the state that is nearest to the goals comes first
    started: Term  # state that is true once a scan has run
    goals: Sequence[Term]  # each is true in a scan that is looked for
    allowed: Term  # the scan keeps the assumptions
    escapes: Term  # the scan does something that the terms do not tell, so a proof must rule that out too

    @property
    def bad(self) -> Term:
        return self.algebra.op("and", self.algebra.any_of(self.goals), self.allowed)

    @property
    def unsafe(self) -> Term:
        return self.algebra.op("or", self.escapes, self.bad)

    @property
    def roots(self) -> list[Term]:
        return [*self.goals, self.allowed, self.escapes, *self.next.values()]

    def about(self, *goals: Term) -> System:
        return replace(self, goals=goals).rewritten(lambda term: term)

    def rewritten(self, rewrite: Callable[[Term], Term]) -> System:
        """With only the state on which its questions still depend."""
        allowed, escapes, *goals = map(rewrite, (self.allowed, self.escapes, *self.goals))
        asked = [*goals, allowed, escapes, self.started]
        next_values = cone(asked, lambda state: rewrite(self.next[state]) if state in self.next else None)
        initial = {state: self.initial[state] for state in next_values}
        return System(self.algebra, initial, next_values, self.started, goals, allowed, escapes)

    def at_start(self) -> Rewriter:
        return Rewriter(self.algebra, self.initial)

    def after_scan(self) -> Rewriter:
        return Rewriter(self.algebra, self.next)


def cone(roots: Iterable[Term], next_of: Callable[[Term], Term | None]) -> dict[Term, Term]:
    """The new values of the state on which the roots depend in any number of scans, the nearest first."""
    found: dict[Term, Term] = {}
    seen: set[Term] = set()
    waiting = list(roots)
    while waiting:
        fresh = [term for term in subterms(waiting, seen.__contains__) if term not in seen]
        seen.update(fresh)
        nearer = {term: value for term in fresh if term.is_variable and (value := next_of(term))}
        found |= nearer
        waiting = list(nearer.values())
    return found
