"""Keeps those guesses that are invariants together. This is the Houdini algorithm."""

from __future__ import annotations

from collections.abc import Sequence

from plc.backend.smt.abstraction import Abstraction
from plc.backend.smt.certificate import scan_solver
from plc.backend.smt.solver import Steps
from plc.backend.smt.terms import Term, variable
from plc.model.datatypes import BOOL

_SECONDS_FOR_A_GUESS, _SECONDS_FOR_AN_EQUATION = 0.5, 6.0


def _seconds_for(guess: Term) -> float:
    """That a sum stays the same is slow to prove, but it is seldom chance, and little can be proved without it."""
    return _SECONDS_FOR_AN_EQUATION if guess.name == "eq" and guess.args[0].args else _SECONDS_FOR_A_GUESS


def inductive_part(
    abstraction: Abstraction, guesses: Sequence[Term], established: Sequence[Term], deadline: float
) -> Steps[list[Term]]:
    """Each round takes all the guesses for true before a scan, and drops those that the scan can break."""
    system, algebra = abstraction.system, abstraction.system.algebra
    solver = scan_solver(abstraction, [*established, system.allowed], deadline)
    at_start, after_scan = system.at_start(), system.after_scan()
    broken_by_scan = {guess: algebra.not_(after_scan(guess)) for guess in guesses if at_start(guess).value}
    for broken in broken_by_scan.values():
        solver.literal(broken)
    yield from solver.decide()  # the first question takes the longest, whatever it is
    count = None
    while count != (count := len(broken_by_scan)):
        this_round, unchecked = variable(BOOL, "round"), list(reversed(broken_by_scan))
        solver.require(algebra.implies(this_round, algebra.all_of(unchecked)))
        while unchecked:
            guess = unchecked.pop()
            can_break = solver.try_for(_seconds_for(guess), [this_round, broken_by_scan[guess]])
            if can_break is not False:
                for each in (guess, *(each for each in unchecked if can_break and solver.value(broken_by_scan[each]))):
                    del broken_by_scan[each]
                unchecked = [each for each in unchecked if each in broken_by_scan]
            yield
        solver.require(algebra.not_(this_round))
    return list(broken_by_scan)
