"""Builds an invariant from the goal backwards, and trusts the samples to tell what cannot happen.

The solver shows a state from which one scan reaches the goal. If a few facts about that state hold together in no
sample, this presumes that they never do. That is a lemma, and the solver is next asked for a state from which one scan
breaks the lemma. It ends when no scan breaks any. If the way back ends at a sample, the lemma was false, and the state
that follows from that sample joins the samples.

It asks the solver two or three times for each lemma, where `reachability.py` asks dozens of times. But with poor
samples it goes astray, so it soon gives up.
"""

from __future__ import annotations

import itertools
from math import prod

from plc.backend.smt.abstract_runs import AbstractRuns
from plc.backend.smt.cubes import Cube, Cubes
from plc.backend.smt.solver import Steps
from plc.backend.smt.terms import Term, variable
from plc.model.datatypes import BOOL, Value

_GOAL: Cube = frozenset()
_MOST_ATTEMPTS = 800  # at a lemma
_MOST_FOR_TRIPLES = 24  # literals
_SAMPLES_TO_FOLLOW, _SURPRISES_TO_FOLLOW = 3, 8


class Presumption:
    def __init__(self, cubes: Cubes, runs: AbstractRuns) -> None:
        self._runs, self._surprises = runs, list[dict[Term, Value]]()
        self._cubes, self._solver, self._algebra = cubes, cubes.solver, cubes.system.algebra
        self._lemmas: dict[Cube, None] = {}
        self._switch = variable(BOOL, "lemmas")
        self._retreats = self._attempts = 0
        self.reaches_goal = False  # then no lemmas over these predicates can rule it out

    def search(self) -> Steps[list[Term] | None]:
        """Gives an invariant that rules out the goal, or None."""
        checked_after = None
        while checked_after != (checked_after := self._retreats):
            waiting = [*self._lemmas, _GOAL]
            while waiting:
                target = waiting[-1]
                outcomes = self._cubes.entering(target) if target else [self._cubes.system.unsafe]
                if (target and target not in self._lemmas) or not (
                    yield from self._solver.decide([self._switch, *outcomes])
                ):
                    waiting.pop()
                elif (cube := (yield from self._unseen_cause(outcomes))) is not None:
                    waiting.append(self._core_of(cube))
                    self._add(waiting[-1])
                    self._attempts += 1
                elif not target:
                    self.reaches_goal = True
                if self.reaches_goal or self._is_astray():
                    return None
        return list(map(self._cubes.lemma, self._lemmas))

    def _is_astray(self) -> bool:
        return self._attempts > _MOST_ATTEMPTS or self._retreats > min(50 + 4 * len(self._lemmas), 400)

    def _unseen_cause(self, outcomes: list[Term]) -> Steps[Cube | None]:
        """Facts about the solver's state that no sample has. None if a sample leads to the outcomes as well."""
        cubes = self._cubes
        cube, state = cubes.cause_of(outcomes), cubes.state_before()
        for _ in range(_SAMPLES_TO_FOLLOW):
            if not (reached := cubes.reached_in(cube)):
                return cube
            place = (cubes.reached_in(state) or reached).bit_length() - 1
            sample = cubes.sample(place)
            if (yield from self._solver.decide([*(cubes.now[literal] for literal in sorted(sample)), *outcomes])):
                yield from self._retreat()
                return None
            core = set(self._solver.core())
            cube |= {literal ^ 1 for literal in sample - state if cubes.now[literal] in core}
        return state if cubes.reached_in(cube) else cube

    def _retreat(self) -> Steps[None]:
        """The predicates tell less than the samples' runs knew, so whole regions may be open that no run has seen."""
        cubes = self._cubes
        cubes.add_sample(cubes.state_after())
        self._surprises.append(self._runs.state_in(self._solver))
        self._retreats += 1
        if len(self._surprises) >= _SURPRISES_TO_FOLLOW:
            cubes.add_samples((yield from self._runs.what_follows(self._surprises)))
            self._surprises = []
        kept, self._lemmas = [cube for cube in self._lemmas if not cubes.reached_in(cube)], {}
        self._solver.require(self._algebra.not_(self._switch))
        self._switch = variable(BOOL, "lemmas")
        for cube in kept:
            self._add(cube)

    def _add(self, cube: Cube) -> None:
        self._lemmas[cube] = None
        self._solver.require_any([self._algebra.not_(self._switch), *self._cubes.outside(cube)])

    def _core_of(self, cube: Cube) -> Cube:
        """The part whose absence from the samples is least likely to be chance."""
        cubes = self._cubes
        share = {literal: (cubes.masks[literal].bit_count() + 0.5) / (cubes.count + 1) for literal in cube}
        rarest_first = sorted(sorted(cube), key=share.__getitem__)
        candidates = [self._trimmed(rarest_first), self._trimmed(rarest_first[::-1])]
        for size, pool in ((1, rarest_first), (2, rarest_first), (3, rarest_first[:_MOST_FOR_TRIPLES])):
            candidates += (part for part in itertools.combinations(pool, size) if not cubes.reached_in(part))
        return frozenset(max(candidates, key=lambda part: prod(share[each] / 4 for each in part)))

    def _trimmed(self, literals: list[int]) -> tuple[int, ...]:
        kept = tuple(literals)
        for literal in literals:
            if not self._cubes.reached_in(fewer := tuple(each for each in kept if each != literal)):
                kept = fewer
        return kept
