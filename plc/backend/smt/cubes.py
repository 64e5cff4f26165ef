"""States as a search for lemmas sees them: by the values of some predicates.

A *cube* is a set of states, given by the values of a few of the predicates. Each *literal* of a cube is a number: twice
its predicate's place in the list, plus 1 if the predicate is false. What the predicates do not tell is free.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from plc.backend.smt.abstraction import Abstraction
from plc.backend.smt.certificate import scan_solver
from plc.backend.smt.lifting import Lifter
from plc.backend.smt.samples import Samples
from plc.backend.smt.terms import Term

Cube = frozenset[int]


class Cubes:
    def __init__(
        self,
        abstraction: Abstraction,
        predicates: Sequence[Term],
        established: Sequence[Term],
        samples: Samples,
        deadline: float,
    ) -> None:
        self.abstraction, self.system = abstraction, (system := abstraction.system)
        at_start, after_scan = system.at_start(), system.after_scan()
        self.now = [literal for each in predicates for literal in (each, system.algebra.not_(each))]
        self.next = list(map(after_scan, self.now))
        self.initial = frozenset(literal for literal, term in enumerate(self.now) if at_start(term).value)
        # For each literal, a bit for each state that is known to be reachable. The lowest is the initial state.
        self.masks = [samples.mask(term) << 1 | (literal in self.initial) for literal, term in enumerate(self.now)]
        self.count = samples.count + 1
        self.solver = scan_solver(abstraction, established, deadline)
        self._literals = {term: literal for literal, term in enumerate(self.now)}
        self._lifter = Lifter(abstraction, self.solver, predicates)
        self._lifter.prepare([system.unsafe, system.allowed, *self.next])

    def reached_in(self, cube: Iterable[int]) -> int:
        found = self.masks[0] | self.masks[1]
        for literal in cube:
            if not (found := found & self.masks[literal]):
                break
        return found

    def entering(self, cube: Cube) -> list[Term]:
        """What is true of an allowed scan that ends in the cube."""
        return [self.system.allowed, *(self.next[literal] for literal in sorted(cube))]

    def outside(self, cube: Cube) -> list[Term]:
        """One of these is true of each state that is not in the cube."""
        return [self.now[literal ^ 1] for literal in sorted(cube)]

    def lemma(self, cube: Cube) -> Term:
        return self.system.algebra.any_of(self.outside(cube))

    def cause_of(self, outcomes: Sequence[Term]) -> Cube:
        """In the solver's last solution."""
        return frozenset(map(self._literals.__getitem__, self._lifter.causes(outcomes)))

    def state_before(self) -> Cube:
        return self._solved(self.now)

    def state_after(self) -> Cube:
        return self._solved(self.next)

    def _solved(self, terms: list[Term]) -> Cube:
        return frozenset(literal + (not self.solver.value(terms[literal])) for literal in range(0, len(terms), 2))

    def sample(self, place: int) -> Cube:
        return frozenset(literal for literal, mask in enumerate(self.masks) if mask >> place & 1)

    def add_sample(self, state: Cube) -> None:
        for literal in state:
            self.masks[literal] |= 1 << self.count
        self.count += 1

    def add_samples(self, samples: Samples) -> None:
        self.masks = [mask | samples.mask(term) << self.count for mask, term in zip(self.masks, self.now, strict=True)]
        self.count += samples.count

    def needed_part(self, cube: Cube) -> Cube:
        """After a question that found no way into the cube: a wider one that it rules out too, with no sample in it."""
        core, ordered = set(self.solver.core()), sorted(cube)
        part = {literal for literal in ordered if self.next[literal] in core}
        while reached := self.reached_in(part):
            part.add(min(ordered, key=lambda literal: (reached & self.masks[literal]).bit_count()))
        return frozenset(part)
