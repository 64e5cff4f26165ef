"""Finds what the summaries of an array say about each other, such as that two boxes cannot overload a pallet.

An abstraction that leaves the sums free has lost that. To work them out in every question would be far too slow, so
each such link is guessed from the samples, and proved once, from the state alone.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from plc.backend.smt.abstraction import Abstraction, is_heavy
from plc.backend.smt.predicates import count_facts
from plc.backend.smt.samples import Samples
from plc.backend.smt.solver import Solver, Steps
from plc.backend.smt.terms import Term, variables_of

_MOST_GUESSES = 60
_SECONDS_FOR_A_GUESS = 3.0


def consequences(
    abstraction: Abstraction, samples: Samples, established: Sequence[Term], deadline: float
) -> Steps[list[Term]]:
    """Lemmas that follow from the established ones. Each is proved by a solver of its own."""
    algebra, found = abstraction.system.algebra, []
    for guesses, variables in itertools.islice(_guesses(abstraction, samples), _MOST_GUESSES):
        premises = [each for each in established if abstraction.bulk.intersection(variables_of([each])) <= variables]
        for guess in guesses:
            solver = Solver(deadline, is_heavy)
            solver.require(*premises, algebra.not_(guess))
            is_possible = solver.try_for(_SECONDS_FOR_A_GUESS)
            yield
            if is_possible is False:
                found.append(guess)
                break
    return found


def _guesses(abstraction: Abstraction, samples: Samples) -> Iterator[tuple[list[Term], set[Term]]]:
    """That a summary, or its opposite, needs a count of at least so much: the boldest first. And what they read."""
    algebra = abstraction.system.algebra
    for (count, elements), summary in itertools.product(abstraction.counts.items(), abstraction.summaries):
        variables = set(variables_of([summary]))
        if elements <= variables and len(variables) <= 3 * len(elements):
            for literal in (summary, algebra.not_(summary)):
                both = (algebra.op("and", few, literal) for few in reversed(count_facts(algebra, count)))
                if guesses := [algebra.not_(each) for each in both if not samples[each].any()]:
                    yield guesses, {count, *variables}
