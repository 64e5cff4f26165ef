"""Lays scan after scan end to end from the start, so that a solver can look for a short run to the goal.

With `waits`, one step may stand for a scan that is repeated many times and changes nothing but clocks and counters.
So ten minutes take one step, and not 60,000. That is a good guess and no more, so each run must be tried for real.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from plc.backend.smt.abstraction import Detail, is_heavy
from plc.backend.smt.algebra import Algebra, Rewriter
from plc.backend.smt.solver import Solver, Steps
from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, stand_in, variable, variables_of
from plc.model.datatypes import BOOL, TIME, ULINT, Value

_WAIT_LIMITS = (1 << 20, 1 << 24, 1 << 28, (1 << 33) - 1)  # scans; a shorter run is preferred
_SECONDS_FOR_A_SHORTER_WAIT = 0.5


class Scan(NamedTuple):
    values: dict[Term, Value]  # of its free variables. None means that any will do
    repeats: int = 1


Run = Sequence[Scan]


def counters(system: System) -> dict[Term, int]:
    """The state to which some scans add a constant, and that constant."""
    found = {}
    for state, value in system.next.items():
        waiting = [value]
        for term in itertools.islice(waiting, 100):
            if term.name == "add" and term.args[0] is state and term.args[1].is_constant and not state.is_real:
                step, half = term.args[1].value, 1 << state.type.bits - 1
                found[state] = (step + half) % (2 * half) - half
            waiting += term.args[1:] if term.name == "select" else term.args if term.name in ("min", "max") else ()
    return found


class Unrolling:
    def __init__(self, system: System, hints: Sequence[Term], deadline: float, waits: bool = False) -> None:
        """The hints say what real inputs are like. A run that follows them is preferred."""
        self._system, self._algebra = system, Algebra()
        self._solver = Solver(deadline, lambda term: waits and is_heavy(term, Detail.TIMES))
        used = set(variables_of(system.roots))
        hints = [hint for hint in hints if not used.isdisjoint(variables_of([hint]))]
        self._hint = system.algebra.all_of(hints)
        self._inputs = [each for each in variables_of([*system.roots, self._hint]) if each not in system.next]
        self._state = {
            state: self._algebra.constant(state.type, value.value) for state, value in system.initial.items()
        }
        self._counters = counters(system) if waits else {}
        # A solver is slow to divide by the cycle. So where only clocks count, a wait is measured in a power of two.
        steps = {abs(step) for step in self._counters.values()}
        self._unit = Fraction(1 << min(steps).bit_length() - 1, min(steps)) if len(steps) == 1 else Fraction(1)
        self._steps: list[tuple[dict[Term, Term], Term | None]] = []  # each one's inputs, and its further repeats
        self._follows_hints = variable(BOOL, "hints")
        self._rewrite = Rewriter(self._algebra, {})

    @property
    def depth(self) -> int:
        return len(self._steps)

    def add_step(self) -> None:
        algebra, solver, system = self._algebra, self._solver, self._system
        inputs = {each: stand_in(each) for each in self._inputs}
        wait = variable(ULINT, "wait", (0, _WAIT_LIMITS[-1])) if self._counters and self._steps else None
        counting = {state: variable(BOOL, "counts") for state in self._counters if wait}
        before = dict(self._state)
        for state, counts in counting.items():
            assert wait is not None
            step = algebra.constant(state.type, int(self._counters[state] * self._unit))
            gain = algebra.op("mul", algebra.convert(wait, state.type), step)
            before[state] = self._named(
                algebra.select(counts, algebra.op("add", before[state], gain), before[state]), state
            )
        self._rewrite = rewrite = Rewriter(algebra, before | inputs)
        self._state = {state: self._named(rewrite(value), state) for state, value in system.next.items()}
        if wait:
            solver.require(algebra.implies(algebra.compare("ne", wait, 0), self._is_idle(before, counting)))
        solver.require(rewrite(system.allowed), algebra.implies(self._follows_hints, rewrite(self._hint)))
        self._steps.append((inputs, wait))

    def _named(self, term: Term, state: Term) -> Term:
        """A name keeps z3 from going through all the earlier scans again for each new one."""
        if not term.args:
            return term
        name = stand_in(term)
        self._solver.require(self._algebra.op("same", name, term))
        return name

    def _is_idle(self, before: dict[Term, Term], counting: dict[Term, Term]) -> Term:
        algebra, conditions = self._algebra, []
        for state, new in self._state.items():
            old = before[state]
            if state in counting:
                counted = algebra.op("add", old, algebra.constant(state.type, self._counters[state]))
                conditions.append(algebra.op("same", new, algebra.select(counting[state], counted, old)))
            elif state.type is not TIME and not state.is_real:
                conditions.append(algebra.op("same", new, old))
        return algebra.all_of(conditions)

    def run_to(self, goal: Term) -> Steps[Run | None]:
        """A run in whose last step so far the goal is true."""
        algebra, solver = self._algebra, self._solver
        assumed = [self._rewrite(goal)]
        if assumed[0] is algebra.false or not (yield from solver.decide(assumed)):
            return None
        run = self._solution()
        if (yield from solver.decide([*assumed, self._follows_hints])):
            run, assumed = self._solution(), [*assumed, self._follows_hints]
        for limit in _WAIT_LIMITS:
            if max(scan.repeats for scan in run) > limit + 1:
                within = [algebra.compare("le", wait, limit) for _, wait in self._steps if wait]
                if solver.try_for(_SECONDS_FOR_A_SHORTER_WAIT, [*assumed, *within]):
                    run = self._solution()
                yield
        return run

    def rule_out(self, run: Run) -> None:
        """For a run that did not come true. From now on, some input of these steps must have another value."""
        algebra = self._algebra
        self._solver.require_any(
            algebra.not_(algebra.op("same", inputs[each], algebra.constant(each.type, value)))
            for (inputs, _), scan in zip(self._steps, run, strict=True)
            for each, value in scan.values.items()
            if value is not None and isinstance(each.value, tuple)
        )

    def _solution(self) -> Run:
        value = self._solver.value
        return [
            Scan(
                {each: value(own) for each, own in inputs.items()}, 1 + int(((wait and value(wait)) or 0) * self._unit)
            )
            for inputs, wait in self._steps
        ]
