"""The work on one claim."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple

from plc.backend.smt.abstraction import Detail, is_heavy
from plc.backend.smt.proof_search import Knowledge, ProofSearch
from plc.backend.smt.samples import Samples
from plc.backend.smt.solver import Steps
from plc.backend.smt.system import System
from plc.backend.smt.terms import subterms
from plc.backend.smt.turns import Contender, finished, first_answer
from plc.backend.smt.unrolling import Run, Unrolling, counters
from plc.model.program.checks import CheckKind
from plc.proofs.claims import Claim, Witness
from plc.proofs.formal_view import Focus, FormalView
from plc.proofs.player import Player, Trace
from plc.proofs.real_run import RealRuns
from plc.proofs.rig import Rig
from plc.proofs.search import Search
from plc.proofs.shrinking import Shrinker

_FALSE_RUNS_AT_A_DEPTH = 4
_DEEPEST = 2000  # steps of an unrolling
_SHORT_RUN = 60  # scans, below which the solver is asked for a shorter one
_SECONDS_TO_SHRINK, _LEAST_SECONDS_TO_SHRINK = 2.0, 0.2
_ENOUGH_LOOKS, _SECONDS_TO_SAMPLE = 3000, 3.0
_GRACE = 5.0  # seconds past the deadline, in which a run that has been found is still confirmed


class Tools(NamedTuple):
    """What all the claims about a program share."""

    rig: Rig
    view: FormalView | None  # None for a program that is too large for the solver
    player: Player
    search: Search
    real_runs: RealRuns


class Inquiry:
    def __init__(self, tools: Tools, claim: Claim, system: System | None, focus: Focus, deadline: float) -> None:
        self._tools, self._claim, self._system, self._focus, self._deadline = tools, claim, system, focus, deadline
        self._proof: ProofSearch | None = None
        self._unrolled = 0
        self.witness: Witness | None = None
        self.is_ruled_out = False
        self.untried_scans = 0

    @property
    def depth(self) -> int:
        """No run reaches the goal within so many scans."""
        return max(self._unrolled, self._proof.depth if self._proof else 0)

    def pursue(self, knowledge: Knowledge | None, on_turn: Callable[[], None]) -> None:
        """Without `knowledge` it looks for no proof."""
        if self._take_find():
            return
        contenders = [Contender(self._searching(), first_share=4, first_seconds=2, used=0.02)]
        if system := self._system:
            contenders.append(Contender(self._unrolling(system, waits=False), 0.6, used=0.05))
            if counters(system) or any(is_heavy(term, Detail.TIMES) for term in subterms(system.roots)):
                contenders.append(Contender(self._unrolling(system, waits=True), 0.8, used=0.1))
        if system and knowledge:
            self._proof = proof = ProofSearch(system, self._samples, knowledge, self._deadline, self._take_run)
            contenders.append(Contender(self._proving(proof.attempts()), 2.5, first_share=8, first_seconds=15))
            contenders += (Contender(self._proving(proof.attempts()), 0.7, used=used) for used in (2, 4))
            contenders.append(Contender(self._proving(proof.bit_by_bit()), 0.7, used=1.5))
        first_answer(contenders, self._deadline, on_turn)

    def _samples(self) -> Steps[Samples]:
        """Poor samples lead a proof far astray, so it first lets the search see all that it soon can."""
        search, view, patience = self._tools.search, self._tools.view, time.monotonic() + _SECONDS_TO_SAMPLE
        assert view
        for _ in search.steps(*self._focus):
            if search.looks > min(_ENOUGH_LOOKS, 2 * search.last_news + 500) or time.monotonic() > patience:
                break
            yield
        return view.samples(*search.samples())

    def _proving(self, attempts: Steps[bool | None]) -> Steps[bool | None]:
        while not self.witness:
            try:
                yield next(attempts)
            except StopIteration as end:
                self.is_ruled_out = bool(end.value)
                break
        return self.is_ruled_out or bool(self.witness) or None

    def _searching(self) -> Steps[bool | None]:
        for _ in self._tools.search.steps(*self._focus):
            if self._take_find():
                return True
            yield
        return None

    def _take_find(self) -> bool:
        search = self._tools.search
        if (trace := search.found.pop(self._claim, None)) and not self._take(trace, is_shortest=False):
            search.open[self._claim] = None
        return self.witness is not None

    def _unrolling(self, system: System, waits: bool) -> Steps[bool | None]:
        assert self._tools.view
        unrolling, is_exhaustive = Unrolling(system, self._tools.view.hints, self._deadline, waits), not waits
        while unrolling.depth < (_DEEPEST if len(system.next) > 1 else 1):
            unrolling.add_step()
            yield
            for _ in range(_FALSE_RUNS_AT_A_DEPTH):
                if (run := (yield from unrolling.run_to(system.bad))) is None:
                    break
                if self._take_run(run, is_exhaustive):
                    return True
                is_exhaustive = False
                unrolling.rule_out(run)
            if is_exhaustive:
                self._unrolled = unrolling.depth
        return None

    def _take_run(self, run: Run, is_shortest: bool = False) -> bool:
        assert self._tools.view
        player = self._tools.player
        for trace in self._tools.view.traces(run):
            # It is run three times in all: here, and twice to confirm it.
            if 3 * trace.scans * player.pace() > self._deadline + _GRACE - time.monotonic():
                self.untried_scans = trace.scans
                return False
            if (reached := player.play(trace, self._claim, self._deadline)) is not None:
                return self._take(Trace(trace.events[trace.events["scan"] <= reached], reached), is_shortest)
        return False

    def _take(self, trace: Trace, is_shortest: bool) -> bool:
        tools, claim, is_example = self._tools, self._claim, self._claim.kind is CheckKind.REACHABLE
        shrinker = Shrinker(tools.rig, tools.player, claim, self._focus.landmarks)
        seconds = min(_SECONDS_TO_SHRINK, max((self._deadline - time.monotonic()) / 3, _LEAST_SECONDS_TO_SHRINK))
        shrunk = shrinker.shrunk(trace, _LEAST_SECONDS_TO_SHRINK if is_example else seconds)
        if not (is_shortest or is_example) and self.depth + 1 < shrunk.scans < _SHORT_RUN:
            deadline = time.monotonic() + seconds / 2
            if shorter := finished(self._shorter_than(shrunk.scans, deadline), deadline):
                shrunk = shrinker.shrunk(shorter, seconds)
        for each in (shrunk, trace):
            deadline = max(self._deadline, time.monotonic()) + _GRACE
            self.witness = self.witness or tools.real_runs.confirm(each, claim, self._focus.choices, deadline)
        return self.witness is not None

    def _shorter_than(self, scans: int, deadline: float) -> Steps[Trace | None]:
        if not (self._system and (view := self._tools.view)):
            return None
        unrolling = Unrolling(self._system, view.hints, deadline)
        while unrolling.depth + 1 < scans:
            unrolling.add_step()
            yield
            if unrolling.depth > self.depth and (run := (yield from unrolling.run_to(self._system.bad))):
                trace = next(view.traces(run))
                return trace if self._tools.player.play(trace, self._claim, deadline) == trace.scans else None
        return None
