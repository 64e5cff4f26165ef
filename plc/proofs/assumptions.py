"""Makes sure that some run keeps the assumptions. From assumptions that none can keep, anything could be proved."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plc.backend.smt.solver import Steps
from plc.backend.smt.turns import Contender, first_answer
from plc.backend.smt.unrolling import Unrolling
from plc.proofs.claims import Claim
from plc.proofs.formal_view import Focus, FormalView
from plc.proofs.search import Search

LONG_RUN = 20_000  # scans
_DEEPEST = 40  # scans in which the solver looks for a dead end
_SECONDS_FOR_A_LONG_RUN = 1.5


class Doubt(NamedTuple):
    text: str  # empty if there is none
    forbids_proofs: bool = False


def doubt_about(search: Search, view: FormalView | None, focus: Focus, deadline: float) -> Doubt:
    patience, solved = time.monotonic() + _SECONDS_FOR_A_LONG_RUN, [0]

    def long_run() -> Steps[Doubt | None]:
        for _ in search.steps(*focus):
            if search.longest_run >= LONG_RUN:
                return Doubt("")
            if (
                search.longest_run
                and time.monotonic() > patience
                and (not view or max(solved[0], search.longest_run) >= _DEEPEST)
            ):
                return None
            yield
        return None

    def dead_end(view: FormalView) -> Steps[Doubt | None]:
        system = view.system.about()
        unrolling = Unrolling(system, view.hints, deadline)
        while max(unrolling.depth, search.longest_run) < _DEEPEST:
            unrolling.add_step()
            if (run := (yield from unrolling.run_to(system.algebra.true))) is None:
                return _contradiction((yield from _culprits(view, unrolling.depth, deadline)), unrolling.depth)
            solved[0] = unrolling.depth
            if unrolling.depth > search.longest_run:
                search.begin_with(next(view.traces(run)), deadline)
        return None

    contenders = [Contender(long_run()), *([Contender(dead_end(view))] if view else [])]
    if doubt := first_answer(contenders, deadline):
        return doubt
    if not search.longest_run:
        return Doubt("no run was found that keeps the assumptions, so nothing is proved from them", True)
    return Doubt(f"the longest run found that keeps the assumptions has only {search.longest_run:,} scans")


def _culprits(view: FormalView, depth: int, deadline: float) -> Steps[list[Claim]]:
    """Some that no run of that length keeps, and of which none can be spared."""
    needed, algebra = list(view.kept), view.system.algebra
    for claim in list(needed):
        others = [each for each in needed if each is not claim]
        system = replace(view.system, allowed=algebra.all_of(view.kept[each] for each in others)).about()
        unrolling = Unrolling(system, (), deadline)
        for _ in range(depth):
            unrolling.add_step()
        if (yield from unrolling.run_to(algebra.true)) is None:
            needed = others
    return needed


def _contradiction(claims: Sequence[Claim], depth: int) -> Doubt:
    names = [f"'{claim.name or claim.text.removeprefix('assume ')}'" for claim in claims]
    if len(names) == 1:
        what = f"the assumption {names[0]} contradicts {'itself or ' * (depth == 1)}the program"
    else:
        what = f"the assumptions {', '.join(names[:-1])} and {names[-1]} contradict each other"
    extent = f": no run keeps {'it' if len(names) == 1 else 'them'} past scan {depth - 1}" if depth > 1 else ""
    return Doubt(f"{what}{extent}, so nothing is proved", True)
