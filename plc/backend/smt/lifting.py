"""Picks out of a solver's solution the few facts about the state that made some terms come out as they did.

`a AND b` is false because of `a` alone, whatever the rest of the state is. A search that blocks `NOT a` learns much
more than one that blocks the whole state. This is a guess where numbers are involved, and no proof rests on it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from plc.backend.smt.abstraction import Abstraction
from plc.backend.smt.certificate import congruences
from plc.backend.smt.solver import Solver
from plc.backend.smt.terms import Term, subterms, variables_of


class Lifter:
    def __init__(self, abstraction: Abstraction, solver: Solver, predicates: Sequence[Term]) -> None:
        self._solver, self._is_free, self._predicates = solver, abstraction.is_free, set(predicates)
        self._algebra, self._state = abstraction.system.algebra, abstraction.system.next
        self._about: dict[Term, list[tuple[Term, frozenset[Term]]]] = defaultdict(list)  # by each of their variables
        for predicate in predicates:
            solver.literal(predicate)
            variables = frozenset(variables_of([predicate]) if predicate.args else ())
            for each in variables:
                self._about[each].append((predicate, variables))
        for count, elements in abstraction.counts.items():
            for element in elements:
                self._about[element] += [(fact, frozenset([element])) for fact, _ in self._about[count]]
        self._bulk = abstraction.bulk.difference(
            *(subterms([each]) for each in predicates if len(variables_of([each])) < abstraction.MANY)
        )
        self._holds_still: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        for condition, later, earlier in congruences(abstraction):
            self._holds_still[later].append((condition, earlier))
        self._burden: dict[Term, int] = {}  # roughly how much of the state it takes to explain a term
        self.prepare([term for pairs in self._holds_still.values() for pair in pairs for term in pair])

    def prepare(self, outcomes: Iterable[Term]) -> None:
        """Call it before the question whose solution is to be explained."""
        for term in subterms(outcomes, lambda term: term in self._burden or self._is_free(term)):
            if term not in self._burden:
                self._burden[term] = self._burden_of(term)
                if term.is_boolean:
                    self._solver.literal(term)

    def _burden_of(self, term: Term) -> int:
        if term in self._predicates or term in self._state:
            return 1
        if self._is_free(term):
            return 3 * (term in self._holds_still)
        return min(sum(self._burden[arg] for arg in term.args), 1000)

    def causes(self, outcomes: Iterable[Term]) -> list[Term]:
        """The predicates, or their opposites, that decided them."""
        found = self._deciding_predicates(outcomes)
        return [each if self._solver.value(each) else self._algebra.not_(each) for each in found]

    def _deciding_predicates(self, outcomes: Iterable[Term]) -> set[Term]:
        found, seen, waiting = set[Term](), set[Term](), list(outcomes)
        while waiting:
            if (term := waiting.pop()) in seen:
                continue
            seen.add(term)
            if term in self._predicates:
                found.add(term)
            elif term in self._bulk:
                found.update(fact for fact, _ in self._about.get(term, ()))
            elif kept := next((pair for pair in self._holds_still.get(term, ()) if self._solver.value(pair[0])), None):
                waiting += kept
            elif self._is_free(term):
                waiting += (condition for condition, _ in self._holds_still.get(term, ()))
            elif term.is_atom:
                found.update(self._about_numbers(term, waiting))
            else:
                waiting += self._deciding(term, seen)
        return found

    def _deciding(self, term: Term, seen: set[Term]) -> Sequence[Term]:
        value = self._solver.value
        if term.name == "select":
            return term.args[0], term.args[1 if value(term.args[0]) else 2]
        if term.name in ("and", "or") and term.is_boolean and bool(value(term)) == (term.name == "or"):
            enough = (arg for arg in term.args if bool(value(arg)) == (term.name == "or"))
            return sorted(enough, key=lambda arg: 0 if arg in seen else self._burden[arg])[:1]
        return term.args

    def _about_numbers(self, atom: Term, conditions: list[Term]) -> list[Term]:
        """The predicates about the state that flows into the comparison. It adds the BOOLs on the way to the list."""
        seen, waiting = set[Term](), list(atom.args)
        while waiting:
            if (term := waiting.pop()).is_boolean:
                conditions.append(term)
            elif term not in seen:
                seen.add(term)
                waiting += () if self._is_free(term) else self._deciding(term, seen)
        return [
            fact
            for term in seen
            for fact, numbers in self._about.get(term, ())
            if numbers <= seen or term in self._bulk
        ]
