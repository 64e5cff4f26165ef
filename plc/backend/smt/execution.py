"""Runs one scan on terms in place of numbers, which gives each cell's new value as a formula of the old ones.

Both arms of a branch are run and then merged, and loops are unrolled. Where that would be too large, the run gives
more freedom and never less, so a proof about its result holds for the real scan.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import field
from typing import NamedTuple, assert_never

from plc import ir
from plc.backend.smt.accesses import Accesses
from plc.backend.smt.addresses import possible_values
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.bounds import Bounds
from plc.backend.smt.cells import Cell, Cells
from plc.backend.smt.memory import Changes, Key, MemoryPlan, SymbolicMemory
from plc.backend.smt.terms import Term, full_range, plain_type, variable
from plc.model.datatypes import ULINT
from plc.model.diagnostics import Span
from plc.model.lazy_dataclasses import dataclass

LOOP = "the loop"  # how the name of a variable begins that stands for what a loop works out
_MOST_STEPS = 1_500_000  # statements run and terms made
_STEPS_FOR_A_COUNTED_LOOP = 300_000
_STEPS_FOR_AN_OPEN_LOOP = 40_000  # whose end depends on values
_STEPS_FOR_A_LOOP_IN_A_HURRY = 3_000
_STEPS_FOR_A_TABLE, _LONGEST_TABLE = 800_000, 1000
_MOST_TESTS = 800  # of whether to leave a loop
_PASSES_BEFORE_A_SUMMARY = 8

_Variables = dict[ir.Var, Term]


class TooLarge(Exception):
    """The scan does too much to be written out as a formula."""


class Draw(NamedTuple):
    """A random number, from 0 up to but not including `span`. The last two are variables, or `span` is a constant."""

    seed: Cell
    number: Term
    span: Term


class _Moment(NamedTuple):
    mark: int
    depth: int
    arrivals: list[int]
    escapes: Term
    draws: int
    wide_stores: int


@dataclass
class _OpenScope:
    mark: int  # in memory
    depth: int  # of the path
    arrivals: list[tuple[Term, Changes]] = field(default_factory=list)
    is_passed_through: bool = False  # by an exit to a scope further out


class Execution:
    def __init__(
        self, algebra: Algebra, cells: Cells, plan: MemoryPlan, seeds: Sequence[Cell], patience: float = math.inf
    ) -> None:
        """After `patience` seconds of the processor's time it unrolls only short loops."""
        self._hurries_at = time.thread_time() + patience
        self._algebra, self._seeds = algebra, set(seeds)
        self.memory = SymbolicMemory(algebra, cells, plan, self._note_escape)
        self.escapes = algebra.false  # when the scan does something that the terms do not tell
        self.draws: list[Draw] = []
        self.hints: list[Term] = []  # what a real draw obeys. No proof needs them
        self._path: list[Term] = []  # the conditions under which the current statement runs
        self._accesses = Accesses(algebra, self.memory, plan, self._path)
        self.wide_stores = self._accesses.wide_stores
        self._scopes: dict[ir.Label, _OpenScope] = {}
        self._summarised: set[ir.Loop] = set()
        self._statements, self._terms_before = 0, len(algebra)
        self._source: Span | None = None

    @property
    def is_rough(self) -> bool:
        """Whether a loop or an index was left free."""
        return bool(self._summarised) or self._accesses.is_rough

    def run(self, body: Sequence[ir.Statement]) -> None:
        self._block(body, {})

    def _steps(self) -> int:
        return self._statements + self._accesses.pieces_copied + len(self._algebra) - self._terms_before

    def _is_late(self) -> bool:
        return time.thread_time() > self._hurries_at

    def _note_escape(self, condition: Term) -> None:
        if condition is not self._algebra.false:
            self.escapes = self._algebra.op("or", self.escapes, self._algebra.all_of([*self._path, condition]))

    # Statements. Each method says whether what follows can be reached.

    def _block(self, body: Sequence[ir.Statement], variables: _Variables) -> bool:
        self._statements += len(body) + 1
        if self._steps() > _MOST_STEPS:
            raise TooLarge
        return all(self._statement(statement, variables) for statement in body)

    def _statement(self, statement: ir.Statement, variables: _Variables) -> bool:
        self._source = statement.source or self._source
        match statement:
            case ir.Assign(target, value) if target.mutable:
                self.memory.put(target, self._value(value, variables))
            case ir.Assign(target, value):
                variables[target] = self._value(value, variables)
            case ir.Store(target, value):
                self._accesses.store(self._address(target, variables), self._stored(target, value, variables), True)
            case ir.Copy(target, origin, size):
                self._accesses.copy(self._value(target, variables), self._value(origin, variables), size)
            case ir.If(condition, then, otherwise):
                return self._branch(self._value(condition, variables), then, otherwise, variables)
            case ir.Scope():
                return self._scope(statement, variables)
            case ir.Exit(label):
                self._exit(label)
                return False
            case ir.Loop():
                self._loop(statement, variables)
                return False
            case ir.Fail():
                pass  # a scan that fails is undone, so a proof may let it do anything
            case ir.Call(routine, args):
                values = (self._value(arg, variables) for arg in args)
                self._block(routine.body, dict(zip(routine.parameters, values, strict=True)))
            case _:
                assert_never(statement)
        return True

    def _branch(
        self, condition: Term, then: Sequence[ir.Statement], otherwise: Sequence[ir.Statement], variables: _Variables
    ) -> bool:
        if condition.is_constant:
            return self._block(then if condition.value else otherwise, variables)
        algebra, memory, path = self._algebra, self.memory, self._path
        mark, depth, arms = memory.mark(), len(path), []
        for taken, body in ((condition, then), (algebra.not_(condition), otherwise)):
            path.append(taken)
            if self._block(body, variables):
                arms.append((path[depth:], memory.changes_since(mark)))
            del path[depth:]
            memory.go_back(mark)
        memory.merge([(conditions[0], changes) for conditions, changes in arms])
        if len(arms) == 1:
            path += arms[0][0]
        elif any(len(conditions) > 1 for conditions, _ in arms):
            path.append(algebra.select(condition, *(algebra.all_of(conditions[1:]) for conditions, _ in arms)))
        return bool(arms)

    def _scope(self, scope: ir.Scope, variables: _Variables) -> bool:
        memory, path = self.memory, self._path
        opened = self._scopes[scope.label] = _OpenScope(memory.mark(), len(path))
        goes_on = self._block(scope.body, variables)
        if opened.arrivals:
            if goes_on:
                self._exit(scope.label)
            del path[opened.depth :]
            memory.go_back(opened.mark)
            memory.merge(opened.arrivals)
            if opened.is_passed_through:
                path.append(self._algebra.any_of(condition for condition, _ in opened.arrivals))
        del self._scopes[scope.label]
        return goes_on or bool(opened.arrivals)

    def _exit(self, label: ir.Label) -> None:
        for each, opened in reversed(self._scopes.items()):
            if each is label:
                changes = self.memory.changes_since(opened.mark)
                self._statements += len(changes) // 8
                opened.arrivals.append((self._algebra.all_of(self._path[opened.depth :]), changes))
                return
            opened.is_passed_through = True

    def _loop(self, loop: ir.Loop, variables: _Variables) -> None:
        if loop not in self._summarised:
            moment = self._moment()
            if self._unroll(loop, variables):
                return
            self._return_to(moment)
            self._summarised.add(loop)
        start = self._steps()
        for _ in range(0 if self._accesses.is_rehearsal else _PASSES_BEFORE_A_SUMMARY):
            if self._steps() - start > (_STEPS_FOR_A_LOOP_IN_A_HURRY if self._is_late() else _STEPS_FOR_AN_OPEN_LOOP):
                break
            if not self._block(loop.body, dict(variables)):
                return
        self._summarise(loop, variables)

    def _unroll(self, loop: ir.Loop, variables: _Variables) -> bool:
        """Says whether it came to an end."""
        start, depth = self._steps(), len(self._path)
        while self._block(loop.body, dict(variables)):
            tests = len(self._path) - depth
            is_open = tests and loop.fault  # one without a budget is bounded by its string or array
            is_table = not tests and 0 < loop.most <= _LONGEST_TABLE  # such as the alarms. Its summary costs more
            allowance = (
                _STEPS_FOR_AN_OPEN_LOOP if is_open else _STEPS_FOR_A_TABLE if is_table else _STEPS_FOR_A_COUNTED_LOOP
            )
            if tests > _MOST_TESTS or (steps := self._steps() - start) > allowance:
                return False
            if steps > _STEPS_FOR_A_LOOP_IN_A_HURRY and not is_table and self._is_late():
                return False
        return True

    def _summarise(self, loop: ir.Loop, variables: _Variables) -> None:
        """Stands for any number of passes: all that a pass may change takes any value, and the last pass follows.

        A counter needs bounds, or it could index all of memory. Rehearsals, which skip computed stores, guess them.
        The summary counts once a whole pass changes nothing else, and keeps each number within its bounds.
        """
        was_rehearsal, ranges = self._accesses.is_rehearsal, dict[Key, Bounds]()
        label = f"{LOOP} at {where.start}" if (where := loop.source or self._source) else f"{LOOP} in a function"
        moment, self._accesses.is_rehearsal = self._moment(), True
        while wider := self._pass_from(ranges, loop, variables, label)[0]:
            ranges |= wider
            self._return_to(moment)
        self._return_to(moment)
        reached = self._pass_from(ranges, loop, variables, label)[1]
        self._return_to(moment)
        for key, (low, high) in reached.items():
            if entry := self.memory.get(key):
                ranges[key] = min(low, entry.low), max(high, entry.high)
        self._accesses.is_rehearsal = was_rehearsal
        while wider := self._pass_from(ranges, loop, variables, label)[0]:
            ranges |= wider
            self._return_to(moment)

    def _pass_from(
        self, ranges: dict[Key, Bounds], loop: ir.Loop, variables: _Variables, label: str
    ) -> tuple[dict[Key, Bounds], dict[Key, Bounds]]:
        """Gives the ranges that must be added or widened, and those that the pass leaves for the next."""
        memory, wider, reached = self.memory, dict[Key, Bounds](), dict[Key, Bounds]()
        for key, bounds in ranges.items():
            memory.put(key, variable(key.type, label, bounds))
        mark = memory.mark()
        changes = memory.changes_since(mark) if self._block(loop.body, dict(variables)) else {}
        entries = memory.before_changes(mark)
        for key, term in changes.items():
            least, most = full_range(term.type)
            values = None if term.is_real or term.is_boolean else possible_values(term, self._path)
            low, high = reached[key] = (values[0], values[-1]) if values else (least, most)
            if key not in ranges:
                entry = entries[key] if values else None
                wider[key] = (entry.low, entry.high) if entry else (least, most)
            elif low < ranges[key][0] or high > ranges[key][1]:
                wider[key] = (
                    least if low < ranges[key][0] else ranges[key][0],
                    most if high > ranges[key][1] else ranges[key][1],
                )
        return wider, reached

    def _moment(self) -> _Moment:
        arrivals = [len(opened.arrivals) for opened in self._scopes.values()]
        return _Moment(
            self.memory.mark(), len(self._path), arrivals, self.escapes, len(self.draws), len(self.wide_stores)
        )

    def _return_to(self, moment: _Moment) -> None:
        self.memory.go_back(moment.mark)
        self.escapes = moment.escapes
        del self._path[moment.depth :], self.draws[moment.draws :], self.wide_stores[moment.wide_stores :]
        for opened, count in zip(self._scopes.values(), moment.arrivals, strict=True):
            del opened.arrivals[count:]

    # Expressions

    def _value(self, expr: ir.Expr, variables: _Variables) -> Term:
        match expr:
            case ir.Op(datatype, name, operands):
                args = tuple([self._value(operand, variables) for operand in operands])
                if name == "bitcast":
                    return self.memory.reinterpreted(args[0], plain_type(datatype))
                if name == "mod" and (seed := self._seed_behind(args[0])):
                    return self._draw(seed, args[1])
                return self._algebra.apply(name, datatype, args)
            case ir.Var(datatype, True):
                return self.memory.get(expr) or variable(datatype, "a value that was never set")
            case ir.Var():
                return variables[expr]
            case ir.Const(datatype, value):
                return self._algebra.constant(datatype, value)
            case ir.Load(datatype):
                return self._accesses.load(self._address(expr, variables), plain_type(datatype), True)
        assert_never(expr)

    def _stored(self, target: ir.Load, value: ir.Expr, variables: _Variables) -> Term:
        return self._algebra.convert(self._value(value, variables), target.type)

    def _seed_behind(self, term: Term) -> Cell | None:
        waiting, seen = [term] if self._seeds else [], set[Term]()
        while waiting:
            if (part := waiting.pop()).type is ULINT and part not in seen and len(seen) < 200:
                if part.is_variable and part.value in self._seeds:
                    return Cell(*part.value)
                seen.add(part)
                waiting += part.args
        return None

    def _draw(self, seed: Cell, span: Term) -> Term:
        """A remainder of random bits is any number below the divisor, or 0."""
        algebra = self._algebra
        number = variable(ULINT, "a random number", (0, max(span.high - 1, 0)))
        told_span = span if span.is_constant else variable(ULINT, "the range of a random number")
        fits = algebra.op("lt", number, span)
        self.draws.append(Draw(seed, number, told_span))
        self.hints += [algebra.op("eq", told_span, span), algebra.op("or", fits, algebra.compare("eq", span, 0))]
        return algebra.select(fits, number, algebra.constant(ULINT, 0))

    def _address(self, place: ir.Load, variables: _Variables) -> int | Term:
        if place.base is None:
            return place.offset
        return self._accesses.shifted(self._value(place.base, variables), place.offset)
