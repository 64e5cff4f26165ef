"""Adds to the samples what an abstraction can reach and the real program may not, or not soon.

With its timers left free, a sequence of an hour is run through in a few scans. A guess that such a run breaks cannot be
proved in that abstraction, and this finds that out far sooner than a solver. Hundreds of runs are made side by side.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from plc.backend.smt.abstraction import Abstraction
from plc.backend.smt.certificate import congruences
from plc.backend.smt.encoding import is_unmodelled
from plc.backend.smt.predicates import program_facts, summarising
from plc.backend.smt.samples import Column, Samples
from plc.backend.smt.solver import Solver, Steps
from plc.backend.smt.terms import Term, subterms
from plc.model.datatypes import Value

_RUNS, _MOST_SCANS, _PATIENCE = 512, 300, 30
_MOST_KINDS, _MOST_FEATURES = 50_000, 150
_RESTLESSNESS = np.resize([1.0, 0.5, 0.2, 0.05], _RUNS)  # how often a run's free values stray from its favourites

_State = dict[Term, Column]


class AbstractRuns:
    def __init__(self, abstraction: Abstraction, samples: Samples, invariants: Sequence[Term]) -> None:
        """The invariants may come from a finer abstraction. A scan that would break one is not taken."""
        self._system = system = abstraction.system
        self._random = np.random.default_rng(0)
        self._carried = [*system.next, *filter(abstraction.is_free, abstraction.remembered)]
        after_scan = system.after_scan()
        self._new_values = list(map(after_scan, self._carried))
        self._is_taken = system.algebra.all_of([system.allowed, *map(after_scan, invariants)])
        self._scan = _Scan(abstraction, [self._is_taken, system.unsafe, *self._new_values])
        facts = program_facts(abstraction)
        self._features = (summarising(abstraction, facts) if abstraction.bulk else facts)[:_MOST_FEATURES]
        self._feature_order = subterms(self._features, set(self._carried).__contains__)
        constants = (term.value for term in abstraction.visible if term.is_constant and not term.is_boolean)
        marks = {0, 1, *(value for value in constants if abs(value) < 1 << 62)}
        self._landmarks = sorted({mark + step for mark in marks for step in (0, 1, -1)})
        self._kinds: set[bytes] = set()
        self._pairs = np.zeros((2 * len(self._features),) * 2, np.float32)  # how often two facts have met
        self._pools: dict[Term, Column] = {}
        self._favourites: dict[Term, Column] = {}
        initial = Samples(
            1, {state: np.full(1, value.value, state.type.code) for state, value in system.initial.items()}
        )
        self.samples = self._joined([{each: known[each] for each in self._carried} for known in (initial, samples)])
        self.reaches_goal = False  # then the abstraction can prove nothing

    def explore(self) -> Steps[None]:
        known = {each: self.samples[each] for each in self._carried}
        self.samples = self._joined([known, *(yield from self._runs_from(known, _PATIENCE))])

    def state_in(self, solver: Solver) -> dict[Term, Value]:
        """Before the scan of its last solution."""
        at_start = self._system.at_start()
        return {
            each: at_start(each).value if (value := solver.value(each)) is None else value for each in self._carried
        }

    def what_follows(self, states: Sequence[dict[Term, Value]]) -> Steps[Samples]:
        """Only the kinds of state that are new."""
        known = {each: np.array([state[each] for state in states], each.type.code) for each in self._carried}
        return self._joined((yield from self._runs_from(known, _PATIENCE // 3)))

    def _runs_from(self, known: _State, patience: int) -> Steps[list[_State]]:
        """Runs that show a rare pair of facts take the place of others, until no new pair turns up."""
        random, starts = self._random, self._random.integers(len(known[self._system.started]), size=_RUNS)
        state = {each: column[starts] for each, column in known.items()}
        parts, kinds, pairs, idle = list[_State](), self._kinds, self._pairs, 0
        for _ in range(_MOST_SCANS):
            state = self._advanced(state)
            table = self._facts_of(state)
            rows = {row.tobytes(): run for run, row in enumerate(np.packbits(table, axis=1))}
            fresh = [run for kind, run in rows.items() if kind not in kinds]
            kinds.update(rows)
            parts.append({each: column[fresh] for each, column in state.items()})
            literals, unseen = np.hstack((table, ~table)).astype(np.float32), np.count_nonzero(pairs == 0)
            pairs += literals.T @ literals
            idle = 0 if np.count_nonzero(pairs == 0) < unseen else idle + 1
            if self.reaches_goal or idle > patience or len(kinds) > _MOST_KINDS:
                break
            rarity = ((literals @ (1 / np.maximum(pairs, 1) ** 2)) * literals).sum(axis=1, dtype=float)
            heirs = np.arange(_RUNS)
            heirs[random.integers(_RUNS, size=_RUNS // 8)] = random.choice(_RUNS, _RUNS // 8, p=rarity / rarity.sum())
            state = {each: column[heirs] for each, column in state.items()}
            self._favourites = {each: kept[heirs] for each, kept in self._favourites.items() if random.random() < 0.9}
            yield
        return parts

    def _facts_of(self, state: _State) -> Column:
        """A row for each run."""
        now = Samples(_RUNS, state)
        now.work_out(self._feature_order)
        return np.array([now[each] for each in self._features], bool).T

    def _advanced(self, state: _State) -> _State:
        scan = self._scan.of(state, self._any_value)
        is_taken = scan[self._is_taken]
        self.reaches_goal |= bool((scan[self._system.unsafe] & is_taken).any())
        return {
            each: np.where(is_taken, scan[new], state[each])
            for each, new in zip(self._carried, self._new_values, strict=True)
        }

    def _joined(self, parts: Sequence[_State]) -> Samples:
        columns = {each: np.concatenate([part[each] for part in parts]) for each in self._carried}
        return Samples(len(columns[self._system.started]), columns)

    def _any_value(self, term: Term) -> Column:
        """Each run has a favourite, or a reset would end most runs before they get far."""
        if (pool := self._pools.get(term)) is None:
            values: Sequence[Value] = self._landmarks
            if not term.is_real and term.high - term.low < 64:
                values = range(term.low, term.high + 1)
            elif not term.is_real:
                values = [term.low, term.high, *(int(mark) for mark in values if term.low <= mark <= term.high)]
            pool = self._pools[term] = np.array(values, term.type.code)
        chances = self._random.random((2, _RUNS))
        picked = pool[(chances[0] * len(pool)).astype(np.intp)]
        return np.where(chances[1] < _RESTLESSNESS, picked, self._favourites.setdefault(term, picked))


class _Scan:
    """Works out some terms of one scan, for all the runs."""

    def __init__(self, abstraction: Abstraction, roots: Sequence[Term]) -> None:
        self._holds_still: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        for condition, later, earlier in congruences(abstraction):
            self._holds_still[later].append((condition, earlier))
        # What a remembered fact is made of must not change by itself, so that is worked out exactly.
        remembered = (each for each in (*abstraction.remembered, *self._holds_still) if not abstraction.is_free(each))
        exact = {term for term in subterms(remembered) if not term.is_boolean}
        self._free: list[Term] = []
        self._order: dict[Term, None] = {}
        waiting = [(root, False) for root in roots]
        while waiting:
            term, has_operands = waiting.pop()
            if term not in self._order:
                is_free = term.is_variable or ((abstraction.is_free(term) or is_unmodelled(term)) and term not in exact)
                if has_operands:
                    self._order[term] = None
                    self._free += [term] if is_free else []
                else:
                    pairs = self._holds_still.get(term, ())
                    needed = [each for pair in pairs for each in pair if each is not term] if is_free else term.args
                    waiting += [(term, True), *((each, False) for each in needed)]

    def of(self, state: _State, free_value: Callable[[Term], Column]) -> Samples:
        scan = Samples(_RUNS, state)

        def free(term: Term) -> Column:
            column = free_value(term)
            for condition, earlier in self._holds_still.get(term, ()):
                column = np.where(scan[condition], scan[earlier], column)
            return column

        scan.work_out(self._order, {term: partial(free, term) for term in self._free})
        return scan
