"""The rig as the solver sees it, and the way back from the solver's runs to traces."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plc.backend.smt.cells import Cell
from plc.backend.smt.execution import LOOP
from plc.backend.smt.memory import LARGE_ARRAY
from plc.backend.smt.samples import Column, Samples
from plc.backend.smt.system import System
from plc.backend.smt.terms import Term, subterms
from plc.backend.smt.unrolling import Run
from plc.library.blocks.chance import seed_that_draws
from plc.model.datatypes import Kind, Value
from plc.model.moments import DAY
from plc.proofs.freedoms import FreeValue
from plc.proofs.player import EVENT, Trace
from plc.proofs.rig import Rig
from plc.proofs.shrinking import tidied
from plc.proofs.workspace import Choice

_MOST_LANDMARKS = 200


class Focus(NamedTuple):
    """What some goals depend on."""

    choices: Sequence[Choice]
    cells: Sequence[Cell]
    landmarks: Sequence[Value]


class FormalView:
    def __init__(self, rig: Rig, patience: float = math.inf) -> None:
        """Raises `TooLarge`."""
        self._rig, self.model = rig, (model := rig.model(patience))
        algebra = model.algebra
        self.kept = {claim: algebra.not_(model.at_end(rig.flags[claim])) for claim in rig.assumptions}
        goals = [model.at_end(rig.flags[claim]) for claim in rig.goals]
        self.system = model.system(goals, algebra.all_of(self.kept.values()))
        self._choices = {term: choice for choice in rig.choices if (term := model.at_start(rig.cell(choice)))}
        self._seeds = {each.seed.offset: each.choices[0] for each in rig.surroundings.seeds}
        self.hints = [*model.hints, *self._plain_inputs()]

    def _plain_inputs(self) -> Iterator[Term]:
        """A text is UTF-8, which ASCII always is, and a date is a whole number of days."""
        algebra = self.model.algebra
        for freedom in self._rig.surroundings.freedoms:
            if isinstance(freedom, FreeValue):
                for term in filter(None, (self.model.at_start(self._rig.cell(each)) for each in freedom.choices)):
                    if freedom.is_text and term.high > 127:
                        yield algebra.compare("le", term, 126)
                    elif freedom.signal.type.name == "DATE" and term.type.kind is Kind.TIME:
                        yield algebra.compare("eq", algebra.op("mod", term, algebra.constant(term.type, DAY)), 0)

    def focus(self, system: System) -> Focus:
        terms, seeds = subterms(system.roots), set(self._seeds.values())
        choices = [self._choices[term] for term in terms if term in self._choices and self._choices[term] not in seeds]
        if any(map(_is_left_free, terms)):  # then the terms do not tell which inputs matter
            choices = [each for each in self._rig.choices if each not in seeds]
        compared = (arg for term in terms if term.is_atom for arg in term.args)
        constants = (
            term.value for term in itertools.chain(compared, terms) if term.is_constant and not term.is_boolean
        )
        return Focus(choices, cells_of(system), list(dict.fromkeys(constants))[:_MOST_LANDMARKS])

    def samples(self, count: int, columns: dict[Cell, Column]) -> Samples:
        """With no real ones, the initial state is the only one."""
        system = self.system
        if not count:
            return Samples(
                1, {state: np.full(1, value.value, state.type.code) for state, value in system.initial.items()}
            )
        known = {state: columns[state.value] for state in system.next if state is not system.started}
        return Samples(count, known | {system.started: np.ones(count, bool)})

    def traces(self, run: Run) -> Iterator[Trace]:
        """The solver may be a scan out in how long a wait takes, so those get a few lengths."""
        for extra in (0, 1, 2, -1) if any(scan.repeats > 1 for scan in run) else (0,):
            events, number = [], 1
            for scan in run:
                events += [(number, choice.bits(value), choice.index) for choice, value in self._chosen(scan.values)]
                number += scan.repeats + extra * (scan.repeats > 1)
            yield Trace(tidied(np.array(events, EVENT), self._rig.choices), number - 1 + (2 if extra else 0))

    def _chosen(self, values: dict[Term, Value]) -> Iterator[tuple[Choice, Value]]:
        for term, value in values.items():
            if value is not None and term in self._choices and self._choices[term] not in self._seeds.values():
                yield self._choices[term], value
        for seed, number, span in reversed(self.model.draws):
            if values.get(number) is not None:
                told = span.value if span.is_constant else values.get(span) or 0
                yield self._seeds[seed.offset], seed_that_draws(values[number], told)


def _is_left_free(term: Term) -> bool:
    return term.is_variable and isinstance(term.value, str) and term.value.startswith((LOOP, LARGE_ARRAY))


def cells_of(system: System) -> list[Cell]:
    return [state.value for state in system.next if state is not system.started]


def modes_of(system: System) -> list[Cell]:
    """The state that is a BOOL or is only ever set to constants. One that only notes an input says nothing new."""

    def is_mode(state: Term) -> bool:
        waiting = [system.next[state]]
        for term in itertools.islice(waiting, 200):
            if term.name == "select":
                waiting += term.args[1:]
            elif not (term.is_constant or term is state):
                return state.is_boolean and not (term is waiting[0] and term.is_variable and term not in system.next)
        return not state.is_real

    return [state.value for state in system.next if state is not system.started and is_mode(state)]
