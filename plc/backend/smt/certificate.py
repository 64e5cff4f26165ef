"""Checks a proof with fresh solvers. The searches that find one need not be trusted: only what passes here counts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from plc.backend.smt.abstraction import Abstraction, state_only
from plc.backend.smt.solver import Solver, Steps
from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, subterms, variables_of

_FIRST_SECONDS = 1.0


def scan_solver(abstraction: Abstraction, invariants: Sequence[Term], deadline: float) -> Solver:
    """For questions about one scan that starts in a state with these invariants."""
    solver = Solver(deadline, abstraction.is_free)
    algebra = abstraction.system.algebra
    solver.require(*invariants)
    for condition, later, earlier in congruences(abstraction):
        solver.require(algebra.implies(condition, algebra.op("same", later, earlier)))
    return solver


def is_invariant(
    abstraction: Abstraction, lemmas: Sequence[Term], established: Sequence[Term], deadline: float
) -> Steps[bool]:
    """Whether the lemmas hold at the start, and after each allowed scan that starts with them."""
    system, algebra = abstraction.system, abstraction.system.algebra
    if not state_only(system, subterms(lemmas)).issuperset(lemmas):
        return False
    at_start, after_scan = system.at_start(), system.after_scan()
    if not all(at_start(lemma) is algebra.true for lemma in lemmas):
        return False
    broken = [algebra.not_(after_scan(lemma)) for lemma in lemmas]
    return (yield from _are_impossible(broken, abstraction, [*established, *lemmas, system.allowed], deadline))


def rules_out_goals(abstraction: Abstraction, established: Sequence[Term], deadline: float) -> Steps[bool]:
    """Whether no scan that starts with these invariants reaches a goal."""
    return _are_impossible([abstraction.system.unsafe], abstraction, established, deadline)


def _are_impossible(
    outcomes: list[Term], abstraction: Abstraction, facts: Sequence[Term], deadline: float
) -> Steps[bool]:
    """A solver that has been interrupted is not asked again."""
    seconds, solver = _FIRST_SECONDS, None
    while outcomes:
        if solver is None:
            solver = scan_solver(abstraction, facts, deadline)
            for outcome in outcomes:
                solver.literal(outcome)
        if is_possible := solver.try_for(seconds, outcomes[-1:]):
            return False
        if is_possible is None:
            seconds, solver = 3 * seconds, None
        else:
            outcomes.pop()
        yield
    return True


def congruences(abstraction: Abstraction) -> Iterator[tuple[Term, Term, Term]]:
    """Conditions, each with two terms that it makes equal. A solver that leaves a fact free cannot know them.

    If the scan leaves a fact's operands unchanged, it leaves the fact unchanged. If it gives them their initial values,
    it gives the fact its initial value.
    """
    system = abstraction.system
    algebra, at_start, after_scan = system.algebra, system.at_start(), system.after_scan()
    for fact in abstraction.remembered:
        operands = variables_of([fact])
        for values, outcome in (({each: each for each in operands}, fact), (system.initial, at_start(fact))):
            agree = algebra.all_of(_comes_out_as(system, system.next[each], values[each], {}) for each in operands)
            yield agree, after_scan(fact), outcome


def _comes_out_as(system: System, term: Term, wanted: Term, done: dict[Term, Term]) -> Term:
    """A condition under which the term surely has the wanted value, with no arithmetic in it."""
    algebra = system.algebra
    if term is wanted or term.is_boolean:
        return algebra.op("same", term, wanted)
    if term.name != "select" or len(done) > 100:
        return algebra.false
    if term not in done:
        done[term] = algebra.false  # it counts towards the limit from here on
        done[term] = algebra.select(term.args[0], *(_comes_out_as(system, arm, wanted, done) for arm in term.args[1:]))
    return done[term]
