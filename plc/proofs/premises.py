"""Finds what a proof takes for granted and its reader may not: assumptions, and signals that are not free.

The scan is written out once more, with the doubtful cells as variables, to see which of them each claim depends on.
"""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from plc.backend.smt.algebra import Rewriter
from plc.backend.smt.cells import Cell
from plc.backend.smt.execution import TooLarge
from plc.backend.smt.system import System, cone
from plc.backend.smt.terms import Term, plain_type
from plc.model.datatypes import USINT, Kind
from plc.model.diagnostics import first_few
from plc.model.program import Role
from plc.model.program.checks import CheckKind
from plc.proofs.claims import Claim, Status, Verdict
from plc.proofs.freedoms import FreeValue
from plc.proofs.rig import Rig
from plc.proofs.task import Task, signal_named
from plc.proofs.timekeeper import start_deep

_LONGEST_ARRAY = 64  # elements. A longer one is a table, which is slow to write out as variables
_LATE = "the time ran out before it was known whether the proofs rest on signals that are not free"


class _Doubtful(NamedTuple):
    name: str
    is_quality: bool


class Premises:
    def __init__(self, task: Task) -> None:
        self._task, self._build = task, task.build
        self._claims: list[Claim] = []
        self._thread: threading.Thread | None = None

    @property
    def is_working(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def notes(self, verdicts: Iterable[Verdict]) -> list[str]:
        """It takes no longer than one check may."""
        self._claims = [each.claim for each in verdicts if _is_by_proof(each)]
        if not self._claims:
            return []
        assumed = [each.name for each in self._build.program.checks if each.kind is CheckKind.ASSUME]
        notes = [f"what is proved holds only under the project's {_named('assumption', assumed)}"] if assumed else []
        if self._task.lint or self._task.other:  # their claims speak of nearly every signal
            return notes
        found = Future[list[str]]()
        self._thread = threading.Thread(target=self._work, args=(found,), name="premises", daemon=True)
        start_deep(self._thread)
        self._thread.join(self._task.timeout)
        return notes + (found.result() if found.done() else [_LATE])

    def _work(self, found: Future[list[str]]) -> None:
        try:
            found.set_result(list(self._unfree()))
        except TooLarge:
            found.set_result([])
        except Exception as error:
            found.set_exception(error)

    def _unfree(self) -> Iterator[str]:
        program = self._build.program
        rig = Rig([self._build], self._claims, [signal_named(program, name) for name in self._task.also_free])
        if not (doubtful := dict(_doubtful_cells(rig))):
            return
        for cell, each in doubtful.items():
            rig.workspace.bounds.setdefault(cell, (0, 255) if each.is_quality else None)
        model = rig.model(patience=self._task.timeout / 5)
        system = model.system([model.at_end(rig.flags[claim]) for claim in rig.goals], model.algebra.true)
        resting = {
            state: doubtful[state.value]
            for state in system.next
            if state.value in doubtful and (doubtful[state.value].is_quality or _stays(system, state))
        }
        read = {
            claim: [resting[state] for state in cone([goal], system.next.get) if state in resting]
            for claim, goal in zip(rig.goals, system.goals if resting else (), strict=False)
        }
        for is_quality in (False, True):
            own = {claim: [each.name for each in read[claim] if each.is_quality is is_quality] for claim in read}
            if claims := [claim for claim, names in own.items() if names]:
                yield _note(claims, list(dict.fromkeys(name for names in own.values() for name in names)), is_quality)


def _is_by_proof(verdict: Verdict) -> bool:
    """A verdict that comes with a run is true whatever else is free."""
    return verdict.status is not Status.UNKNOWN and not verdict.witness


def _doubtful_cells(rig: Rig) -> Iterator[tuple[Cell, _Doubtful]]:
    """What a client or a test can change, and the rig does not."""
    free = {each.signal.offset: each for each in rig.surroundings.freedoms if isinstance(each, FreeValue)}
    for tag in rig.sides[0].program.interface.tags:
        if not tag.writable or tag.type.element.kind is Kind.STRING or tag.type.length > _LONGEST_ARRAY:
            continue
        has_own_note = tag.role is Role.ONLY_RESET and not tag.is_output
        for element in tag.elements():
            if not (freedom := free.get(element.offset)):
                if not has_own_note:
                    yield Cell(element.offset, plain_type(element.type)), _Doubtful(tag.name, False)
            elif element.quality_offset is not None and not freedom.quality and not tag.is_alarm_signal:
                yield Cell(element.quality_offset, USINT), _Doubtful(tag.name, True)


def _stays(system: System, state: Term) -> bool:
    """Whether the program leaves it at its initial value, as it does a setting that it only reads, limits or resets."""
    initial = system.initial[state]
    return Rewriter(system.algebra, {state: initial})(system.next[state]) is initial


def _note(claims: Sequence[Claim], names: Sequence[str], is_quality: bool) -> str:
    start = f"for the {_named('check', [claim.name or claim.text for claim in claims])}"
    if is_quality:
        return (
            f"{start}, the quality of {first_few(names)} is taken to stay good, since no device supplies it. "
            "To try bad quality too, name such an input with --free"
        )
    return (
        f"{start}, nobody is taken to write {first_few(names)}, although a client can. "
        "If one does, name such a variable with --free"
    )


def _named(noun: str, names: Sequence[str]) -> str:
    return f"{noun}{'s' * (len(names) > 1)} " + first_few([f"'{name}'" for name in names])
