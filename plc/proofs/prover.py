"""Decides claims one after another. For each, a native search, two unrollings and a search for a proof take turns."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plc.backend.smt.execution import TooLarge
from plc.backend.smt.proof_search import Knowledge
from plc.backend.smt.reduction import Twins, reduced
from plc.backend.smt.solver import Steps
from plc.backend.smt.system import System
from plc.backend.smt.turns import finished
from plc.ir.assembly import Build
from plc.model.program import Signal
from plc.model.program.checks import CheckKind
from plc.proofs.advice import advice_for
from plc.proofs.assumptions import Doubt, doubt_about
from plc.proofs.claims import Claim, Status, Verdict
from plc.proofs.comparison import twin_terms
from plc.proofs.formal_view import Focus, FormalView, cells_of, modes_of
from plc.proofs.inquiry import Inquiry, Tools
from plc.proofs.player import Player
from plc.proofs.real_run import RealRuns
from plc.proofs.rig import Rig
from plc.proofs.search import Search

_FIRST_STRETCHES = 40  # of the search, for all the goals at once
_FIRST_SECONDS = 1.0
_LEAST_PATIENCE = 0.4  # seconds, with long loops


class Progress(NamedTuple):
    claim: Claim
    seconds: float
    depth: int
    random_scans: int


class Prover:
    def __init__(
        self,
        builds: list[Build],
        claims: Sequence[Claim],
        also_free: Sequence[Signal] = (),
        *,
        timeout: float,
        recorded: Build | None = None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> None:
        """`timeout` is in seconds, for each claim. `recorded` is for a first build that is no ordinary compile."""
        self._rig = Rig(builds, claims, also_free)
        self.goals = self._rig.goals
        self._recorded, self._timeout, self._on_progress = recorded or builds[0], timeout, on_progress
        self._knowledge = Knowledge()
        self._whole: System | None = None
        self.doubt = Doubt("")

    def verdicts(self) -> Iterator[Verdict]:
        began = time.monotonic()  # the first claim pays for what all of them share
        if self._rig.assumptions or not all(claim.is_impossible for claim in self.goals):
            self._begin(began + self._timeout)
        for place, claim in enumerate(self._rig.goals):
            verdict = self._decide(place, claim, began)
            verdict.seconds = time.monotonic() - began
            yield verdict
            began = time.monotonic()

    @cached_property
    def _tools(self) -> Tools:
        rig = self._rig
        try:
            view = FormalView(rig, patience=max(self._timeout / 15, _LEAST_PATIENCE))
        except TooLarge:
            view = None
        player = Player(rig, modes_of(view.system) if view else [])
        search = Search(rig, player, cells_of(view.system) if view else [])
        return Tools(rig, view, player, search, RealRuns(rig, player, self._recorded))

    def _focus(self, system: System | None) -> Focus:
        view, rig = self._tools.view, self._rig
        if view and system:
            return view.focus(system)
        seeds = {each.choices[0] for each in rig.surroundings.seeds}
        return Focus([each for each in rig.choices if each not in seeds], [], [])

    def _begin(self, deadline: float) -> None:
        view, search = self._tools.view, self._tools.search
        focus = self._focus(view.system if view else None)
        if self._rig.assumptions:
            self.doubt = doubt_about(search, view, focus, deadline)

        def first_look() -> Steps[None]:
            for _ in zip(range(_FIRST_STRETCHES), search.steps(*focus), strict=False):
                if not search.open:
                    return
                yield

        finished(first_look(), time.monotonic() + min(_FIRST_SECONDS, self._timeout / 4))

    def _system(self, place: int, deadline: float) -> System | None:
        """The part of the program on which that goal depends, less the state that is constant or doubled."""
        if not (view := self._tools.view):
            return None
        while not self._whole and time.monotonic() < deadline:  # the next claim goes on where this one stops
            try:
                next(self._reduction)
            except StopIteration as end:
                self._whole = end.value
        whole = self._whole or view.system
        return whole.about(whole.goals[place])

    @cached_property
    def _reduction(self) -> Steps[System]:
        view = self._tools.view
        assert view
        twins = Twins(view.system.algebra, twin_terms(self._rig, view)) if len(self._rig.sides) > 1 else None
        return reduced(view.system, view.samples(*self._tools.search.samples()), twins)

    def _decide(self, place: int, claim: Claim, began: float) -> Verdict:
        if claim.refutation:
            return Verdict(claim, Status.VIOLATED, reason=claim.refutation)
        if claim.is_impossible and not self.doubt.forbids_proofs:
            return Verdict(claim, Status.PROVED)
        tools, deadline, is_wanted = self._tools, began + self._timeout, claim.kind is CheckKind.REACHABLE
        system = self._system(place, (began + deadline) / 2)
        inquiry = Inquiry(tools, claim, system, self._focus(system), deadline)

        def on_turn() -> None:
            self._on_progress(Progress(claim, time.monotonic() - began, inquiry.depth, tools.search.scans))

        if not (self.doubt.forbids_proofs and not tools.search.longest_run):
            inquiry.pursue(None if self.doubt.forbids_proofs else self._knowledge, on_turn)
        tools.search.open.pop(claim, None)
        if inquiry.witness:
            return Verdict(claim, Status.PROVED if is_wanted else Status.VIOLATED, witness=inquiry.witness)
        if inquiry.is_ruled_out:
            return Verdict(claim, Status.VIOLATED if is_wanted else Status.PROVED)
        if self.doubt.forbids_proofs:
            return Verdict(claim, Status.UNKNOWN, reason=self.doubt.text)
        advice = list(advice_for(system, inquiry.untried_scans))
        return Verdict(claim, Status.UNKNOWN, depth=inquiry.depth, random_scans=tools.search.scans, advice=advice)
