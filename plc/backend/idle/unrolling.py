"""Turns a scan into formulas, with its calls and loops written out and its branches joined by `select`.

`IF a THEN x := x + 1; END_IF` gives x the formula `select(a, add(x, 1), x)`.

Some code has no such form: a scan that fails, a loop with no fixed end, or a store anywhere in a large array. The
formulas then cover only what the program does at present, and a *guard* is true in each scan that would do something
else. A jump always ends before a guard turns true.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from plc import ir
from plc.backend.idle.cells import Cells, Shapes
from plc.backend.idle.formulas import FORMS, Formula, Formulas, bits_type, few_values
from plc.model.datatypes import BOOL, DINT, LINT, Buffer, DataType, Value
from plc.model.program import Header

MEMORY = -1  # the offset of the input that stands for all of memory
_MOST_FOR_UNUSED_CODE = 2000  # formulas for a loop, or bytes for a copy, which the next scan will not reach
_LONGEST_ROW = 256  # bytes that a copy may take from a changing address
_SCAN_OVERHEAD = 8  # what an empty scan takes, as so many operations
_MOST_WORK = 1_000_000  # expressions, whose formulas take some hundreds of megabytes
_Changes = dict[Any, Formula]


class TooMuchWork(Exception):
    pass


class _Uncovered(Exception):
    """The formulas cannot go on from here."""


class Unrolling:
    """`forced` has FF at each forced byte. `needs` keeps, from one unrolling to the next, the hard statements that
    a scan has reached, with the passes of each loop."""

    def __init__(self, memory: Buffer, forced: Buffer, shapes: Shapes, needs: dict[ir.Statement, int]) -> None:
        self.make = Formulas()
        self.cells = Cells(self.make, memory, forced, shapes)
        self.guards: list[Formula] = []
        self.work = 0  # the expressions that were looked at
        self.scan_size = _SCAN_OVERHEAD  # the operations and stores of the next scan
        self._memory, self._needs = memory, needs
        self._variables: dict[ir.Var, Formula] = {}
        self._reached = self.make.true  # whether the scan gets to this statement
        self._scopes: dict[ir.Label, int] = {}  # the length of the trail at the start of each
        self._exits: list[tuple[ir.Label, Formula, _Changes]] = []  # whose scopes have not yet ended
        self._most_scans = 0.0
        self._free_work = min(1000 + len(memory), 50_000)  # since a scan may begin with code that it does not run

    def unroll(self, body: Sequence[ir.Statement], most_scans: float) -> None:
        """It may look at as many expressions as so many scans work out."""
        self._most_scans = most_scans
        self._run(body)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > self._free_work + self._most_scans * self.scan_size or self.work > _MOST_WORK:
            raise TooMuchWork

    def _run(self, body: Sequence[ir.Statement]) -> bool:
        """Says whether a scan can reach the end of it."""
        try:
            for statement in body:
                self._spend(1)
                if not self._execute(statement):
                    return False
        except _Uncovered:
            self._guard(self.make.true)
            return False
        return True

    def _guard(self, condition: Formula) -> None:
        if (guard := self.make.both(self._reached, condition)) is not self.make.false:
            self.guards.append(guard)

    def _execute(self, statement: ir.Statement) -> bool:
        if type(statement) is ir.Assign:
            value = self._value(statement.value)
            if statement.target.mutable:
                self.cells.set(statement.target, value)
            else:
                self._variables[statement.target] = value
        elif type(statement) is ir.Store:
            self._store(statement)
        elif type(statement) is ir.If:
            return self._branch(statement)
        elif type(statement) is ir.Call:
            self._variables.update(zip(statement.routine.parameters, map(self._value, statement.args), strict=True))
            return self._run(statement.routine.body)
        elif type(statement) is ir.Scope:
            return self._scope(statement)
        elif type(statement) is ir.Exit:
            changes = self.cells.changes_since(self._scopes[statement.label])
            self._exits.append((statement.label, self._reached, changes))
            self.work += len(changes)
            return False
        elif type(statement) is ir.Loop:
            self._loop(statement)
            return False
        elif type(statement) is ir.Copy:
            self._copy(statement)
        else:
            raise _Uncovered
        return True

    # Values and addresses

    def _value(self, expr: ir.Expr) -> Formula:
        self.work += 1
        if type(expr) is ir.Var:
            return self.cells.values[expr] if expr.mutable else self._variables[expr]
        if type(expr) is ir.Op:
            form, args = FORMS[expr.type.code], [self._value(arg) for arg in expr.args]
            made = self.make.viewed_as(form, *args) if expr.name == "bitcast" else self.make.op(expr.name, form, *args)
            self.scan_size += self._reached.now and made.name != "const"
            return made
        if type(expr) is ir.Const:
            return self.make.const(expr.type, expr.value)
        assert isinstance(expr, ir.Load)
        form = FORMS[expr.type.code]
        return self._load(form, self._address(expr)) if expr.base else self.cells.load(form, expr.offset)

    def _address(self, place: ir.Load) -> Formula:
        assert place.base is not None
        base = self._value(place.base)
        return self.make.op("add", DINT, base, self.make.const(DINT, place.offset)) if place.offset else base

    def _is_inside(self, address: Formula, size: int) -> bool:
        return bool(0 <= address.now <= len(self._memory) - size)

    def _places(self, address: Formula, size: int) -> list[tuple[int, Formula]]:
        """If it has only a few, as in a small array: each offset, with the condition that the address is there."""
        offsets, make = few_values(address), self.make
        if len(offsets) < 2 or min(offsets) < 0 or max(offsets) > len(self._memory) - size:
            return []
        self._spend(2 * len(offsets))
        return [(at, make.op("eq", BOOL, address, make.const(DINT, at))) for at in sorted(offsets)]

    def _store(self, statement: ir.Store) -> None:
        make, cells, place = self.make, self.cells, statement.target
        form = FORMS[place.type.code]
        value = make.viewed_as(form, self._value(statement.value))
        self.scan_size += self._reached.now
        if not place.base:
            cells.store(place.offset, value)
        elif places := self._places(address := self._address(place), form.width):
            bits = make.viewed_as(bits_type(form), value)
            for at, is_there in places:
                cells.store(at, make.select(is_there, self._at(address, at, bits), cells.load(bits.type, at)))
        else:
            cells.store(self._pinned(statement, address, form.width), value)

    def _at(self, address: Formula, offset: int, value: Formula) -> Formula:
        """The value to store if the address is that. So `a[i] := a[i] + 1` gives each element a sum of its own."""
        make, reached, formulas = self.make, self._reached, len(self.make.known)
        known = {address: make.const(DINT, offset)}
        if reached.name != "const":  # its last condition is the check of the index
            known[reached.args[-1] if reached.name == "and" else reached] = make.true
        value = make.given(value, known)
        self._spend(len(make.known) - formulas)
        return value

    def _load(self, form: DataType, address: Formula) -> Formula:
        """A changing address may stay where it is, or go to any place that the scan never writes, as in a table."""
        if not self._is_inside(address, form.width):
            raise _Uncovered
        make, shapes, size, bits = self.make, self.cells.shapes, len(self._memory), bits_type(form)
        if address.name == "const":
            return self.cells.load(form, address.now)
        if places := self._places(address, form.width):
            value = self.cells.load(bits, places[0][0])
            for at, is_there in places[1:]:
                value = make.select(is_there, self.cells.load(bits, at), value)
            return make.viewed_as(form, value)

        def is_unfixed(at: int) -> bool:
            return not (0 <= at <= size - bits.width and shapes.keys().isdisjoint(range(at, at + bits.width)))

        def look_up(memory: Buffer, at: int) -> Value:
            return bits.zero if is_unfixed(at) else bits.unpack(memory, at)

        has_moved = make.op("ne", BOOL, address, make.const(DINT, address.now))
        self._guard(make.both(has_moved, make.call(is_unfixed, BOOL, address)))
        elsewhere = make.call(look_up, bits, make.input(LINT, MEMORY, self._memory), address)
        return make.viewed_as(form, make.select(has_moved, elsewhere, self.cells.load(bits, address.now)))

    def _pinned(self, statement: ir.Statement, address: Formula, size: int) -> int:
        """A guard keeps a changing address where it is."""
        if not self._is_inside(address, size):
            raise _Uncovered
        if address.name != "const":
            self._require_need(statement)
            self._guard(self.make.op("ne", BOOL, address, self.make.const(DINT, address.now)))
        return int(address.now)

    def _require_need(self, statement: ir.Statement, passes: int = 1) -> None:
        if self._needs.get(statement, 0) < passes:
            if not self._reached.now:
                raise _Uncovered
            self._needs[statement] = passes

    def _copy(self, copy: ir.Copy) -> None:
        if copy.size > _MOST_FOR_UNUSED_CODE:
            self._require_need(copy)
        make, origin = self.make, self._value(copy.origin)
        target = self._pinned(copy, self._value(copy.target), copy.size)
        if copy.size > _LONGEST_ROW:
            origin = make.const(DINT, self._pinned(copy, origin, copy.size))
        self.scan_size += self._reached.now * (2 + copy.size // 16)
        self._spend(3 * copy.size)
        for done, form in self.cells.pieces_to_copy(target, origin.now, copy.size):
            self.cells.store(target + done, self._load(form, make.op("add", DINT, origin, make.const(DINT, done))))

    # The flow of control

    def _branch(self, branch: ir.If) -> bool:
        make, condition = self.make, self._value(branch.condition)
        if condition.name == "const":
            return self._run(branch.then if condition.now else branch.otherwise)
        reached, exits, mark = self._reached, len(self._exits), len(self.cells.trail)
        ends = []
        for arm, is_taken in ((branch.then, condition), (branch.otherwise, make.op("not", BOOL, condition))):
            self._reached = make.both(reached, is_taken)
            goes_on, changes = self._run(arm), self.cells.undo_to(mark)
            if goes_on:
                ends.append((is_taken, self._reached, changes))
        return self._join(ends, reached if len(self._exits) == exits else None)

    def _scope(self, scope: ir.Scope) -> bool:
        reached, exits = self._reached, len(self._exits)
        mark = self._scopes[scope.label] = len(self.cells.trail)
        goes_on = self._run(scope.body)
        ends = [(when, when, changes) for label, when, changes in self._exits[exits:] if label is scope.label]
        if not ends:
            return goes_on
        self._exits[exits:] = [each for each in self._exits[exits:] if each[0] is not scope.label]
        changes = self.cells.undo_to(mark)
        if goes_on:
            ends.append((self._reached, self._reached, changes))
        return self._join(ends, reached if len(self._exits) == exits else None)

    def _join(self, ends: list[tuple[Formula, Formula, _Changes]], reached: Formula | None) -> bool:
        """Each end has the condition that chooses it, the condition that reaches it, and what was changed on the way.

        `reached` is given if no scan that came in can have left by another way.
        """
        make, cells = self.make, self.cells
        for key in {key: None for _, _, changes in ends for key in changes}:
            old, value = cells.values.get(key) or (cells.before(key) if type(key) is int else None), None
            for condition, _, changes in reversed(ends):
                if new := changes.get(key, old):  # a variable may have no value on some ways
                    value = make.select(condition, new, value) if value else new
            assert value is not None
            cells.set(key, value)
            self.work += len(ends)
        self._reached = reached or make.false
        for _, when, _ in () if reached else ends:
            self._reached = make.either(self._reached, when)
        return bool(ends)

    def _loop(self, loop: ir.Loop) -> None:
        make, passes, exits, formulas = self.make, 0, len(self._exits), len(self.make.known)
        while True:
            passes += 1
            if len(self._exits) > exits or len(make.known) - formulas > _MOST_FOR_UNUSED_CODE:
                self._require_need(loop, passes)
            if loop.fault:
                left = make.op("sub", LINT, self.cells.load(LINT, Header.BUDGET), make.const(LINT, loop.cost))
                self.cells.store(Header.BUDGET, left)
                self._guard(make.op("lt", BOOL, left, make.const(LINT, 0)))
            self._spend(1)
            if not self._run(loop.body):
                return
