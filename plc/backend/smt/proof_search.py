"""Looks for an invariant that rules out a goal, with ever more detail. What it proves on the way serves later goals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from functools import cached_property

from plc.backend.smt.abstract_runs import AbstractRuns
from plc.backend.smt.abstraction import Abstraction, Detail
from plc.backend.smt.certificate import is_invariant, rules_out_goals
from plc.backend.smt.consequences import consequences
from plc.backend.smt.cubes import Cubes
from plc.backend.smt.guesses import Guesser
from plc.backend.smt.hindsight import Hindsight
from plc.backend.smt.induction import inductive_part
from plc.backend.smt.predicates import bits, predicates, summarising
from plc.backend.smt.presumption import Presumption
from plc.backend.smt.reachability import Reachability
from plc.backend.smt.samples import Samples
from plc.backend.smt.solver import Steps
from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, variables_of
from plc.backend.smt.unrolling import Run
from plc.model.lazy_dataclasses import dataclass


@dataclass
class Knowledge:
    """About one system, whatever the goal."""

    invariants: dict[Term, frozenset[Term]] = field(default_factory=dict)  # each with its variables
    links: set[Term] = field(default_factory=set)  # those invariants that make up for what is left free
    failed_guesses: dict[Detail, set[Term]] = field(default_factory=lambda: {each: set() for each in Detail})


class ProofSearch:
    def __init__(
        self,
        system: System,
        samples: Callable[[], Steps[Samples]],
        knowledge: Knowledge,
        deadline: float,
        on_run: Callable[[Run], object],
    ) -> None:
        """`on_run` is shown each way to the goal that turns up. It may be no real one."""
        self._system, self._samples, self._knowledge = system, samples, knowledge
        self._deadline, self._on_run = deadline, on_run
        self._tried: list[Abstraction] = []
        self._untried = iter(Detail)
        self.depth = 0  # no run reaches the goal within so many scans

    def attempts(self) -> Steps[bool | None]:
        """Ends with True once the goal is ruled out. Several of these may take turns, and each takes other levels."""
        for detail in self._untried:
            abstraction = Abstraction(self._system, self._hindsight, detail)
            if self._adds_detail(abstraction):
                self._tried.append(abstraction)
                if (yield from self._attempt(abstraction)):
                    return True
        return None

    def bit_by_bit(self) -> Steps[bool | None]:
        """The same, with lemmas that can tell any two states apart. It is slow, but only time can stop it."""
        for detail in (Detail.TIMES, Detail.EXACT):
            abstraction, samples = Abstraction(self._system, self._hindsight, detail), (yield from self._samples())
            guesser = Guesser(abstraction, samples)
            facts = [*predicates(abstraction, guesser), *bits(self._system.algebra, guesser.numbers)]
            if (yield from self._by_reachability(self._cubes(abstraction, facts, samples))):
                return True
        return None

    @cached_property
    def _hindsight(self) -> Hindsight:
        return Hindsight(self._system)

    def _adds_detail(self, abstraction: Abstraction) -> bool:
        if abstraction.detail is Detail.TIMES and not all(state.is_boolean for state in self._system.next):
            return True  # it has more predicates
        return all(earlier.visible != abstraction.visible for earlier in self._tried)

    def _attempt(self, abstraction: Abstraction) -> Steps[bool]:
        if (yield from self._is_evident(abstraction)):
            return True
        samples, in_sight = (yield from self._samples()), {self._system.started, *abstraction.visible}
        definitions = [each for each in self._hindsight.definitions() if in_sight.issuperset(variables_of([each]))]
        yield from self._try_guesses(abstraction, [*definitions, Guesser(abstraction, samples).initial_state()])
        if abstraction.detail is Detail.COUNTS:
            links = yield from consequences(abstraction, samples, self._established(abstraction), self._deadline)
            self._know(links)
            self._knowledge.links.update(links)
        runs = AbstractRuns(abstraction, samples, self._established(abstraction))
        yield from runs.explore()
        if runs.reaches_goal:
            return False
        guesser = Guesser(abstraction, runs.samples)
        yield from self._try_guesses(abstraction, guesser.invariants())
        if (yield from self._is_evident(abstraction)):
            return True
        facts = predicates(abstraction, guesser)
        cubes = self._cubes(abstraction, summarising(abstraction, facts) if abstraction.bulk else facts, runs.samples)
        presumption = Presumption(cubes, runs)
        if (yield from self._concludes(abstraction, (yield from presumption.search()))):
            return True
        return not presumption.reaches_goal and (yield from self._by_reachability(cubes))

    def _cubes(self, abstraction: Abstraction, facts: list[Term], samples: Samples) -> Cubes:
        return Cubes(abstraction, list(dict.fromkeys(facts)), self._facts(abstraction), samples, self._deadline)

    def _by_reachability(self, cubes: Cubes) -> Steps[bool]:
        lemmas, run = yield from Reachability(cubes).search(self._note_depth)
        if run:
            self._on_run(run)
        return (yield from self._concludes(cubes.abstraction, lemmas))

    def _note_depth(self, depth: int) -> None:
        self.depth = max(self.depth, depth)

    # What counts as known

    def _established(self, abstraction: Abstraction) -> list[Term]:
        in_sight = {self._system.started, *abstraction.visible}
        return [each for each, variables in self._knowledge.invariants.items() if variables <= in_sight]

    def _facts(self, abstraction: Abstraction) -> list[Term]:
        """About a scan. An invariant holds before it, and also after it if it is allowed."""
        system, established = self._system, self._established(abstraction)
        later = map(system.after_scan(), filter(self._knowledge.links.__contains__, established))
        return [*established, *(system.algebra.implies(system.allowed, each) for each in later)]

    def _is_evident(self, abstraction: Abstraction) -> Steps[bool]:
        return rules_out_goals(abstraction, self._facts(abstraction), self._deadline)

    def _concludes(self, abstraction: Abstraction, lemmas: list[Term] | None) -> Steps[bool]:
        if lemmas is None or not (yield from self._establish(abstraction, lemmas)):
            return False
        return (yield from rules_out_goals(abstraction, [*self._facts(abstraction), *lemmas], self._deadline))

    def _try_guesses(self, abstraction: Abstraction, guesses: list[Term]) -> Steps[None]:
        known, failed = self._knowledge.invariants, self._knowledge.failed_guesses[abstraction.detail]
        if guesses := [each for each in guesses if each not in known and each not in failed]:
            kept = yield from inductive_part(abstraction, guesses, self._facts(abstraction), self._deadline)
            yield from self._establish(abstraction, kept)
            failed.update(each for each in guesses if each not in known)

    def _establish(self, abstraction: Abstraction, lemmas: list[Term]) -> Steps[bool]:
        if holds := (yield from is_invariant(abstraction, lemmas, self._facts(abstraction), self._deadline)):
            self._know(lemmas)
        return holds

    def _know(self, lemmas: list[Term]) -> None:
        self._knowledge.invariants |= {lemma: frozenset(variables_of([lemma])) for lemma in lemmas}
