"""The code with which a scan watches a check.

It only stores to memory that has no name, and while the check stays as it was, it only compares one byte.
"""

from __future__ import annotations

from plc import ir
from plc.frontend.checks.conditions import Condition
from plc.model.datatypes import BOOL, ULINT, USINT
from plc.model.program import Header, Program
from plc.model.program.checks import Cell, Check, CheckKind, CheckWatch, NotedValue, WatchedCheck
from plc.model.program.members import RUNNING, require_system

_MOST_VALUES = 16
_LARGEST_VALUE = 400  # bytes


class Watcher:
    def __init__(self, program: Program, memory: bytearray) -> None:
        self._program, self._memory = program, memory
        self._checks = list(program.interface.watch.checks)
        self._total: int | None = None
        self.code: list[ir.Statement] = []

    @property
    def watch(self) -> CheckWatch:
        own = () if self._total is None else (self._total,)
        return CheckWatch(tuple(self._checks), self._program.interface.watch.totals + own)

    def add(self, check: Check, condition: Condition) -> None:
        if self._total is None:
            self._total = self._reserve(ULINT.size)
        values, copies, size = [], [], ULINT.size
        small = [each for each in condition.signals.items() if each[1].type.size <= _LARGEST_VALUE]
        for written, signal in small[:_MOST_VALUES]:
            values.append(NotedValue(written, signal.name, signal.type, size, self._program.labels_of(signal)))
            copies.append((size, signal.offset, signal.type.size))
            if signal.quality_offset is not None:
                copies.append((size + signal.type.size, signal.quality_offset, signal.type.length))
            size += signal.type.size + signal.type.length
        cell = self._reserve(Cell.LAST_NOTE + 2 * size)
        self._checks.append(WatchedCheck(check, cell, size, tuple(values)))
        note, starts = cell + Cell.LAST_NOTE, ir.Load(ULINT, cell + Cell.STARTS)
        noting = [
            *(_copy(note + to, origin, count) for to, origin, count in [(0, Header.SCAN, ULINT.size), *copies]),
            ir.If(ir.op("eq", starts, ir.Const(ULINT, 0)), [_copy(note + size, note, size)]),
            _count(starts),
            _count(ir.Load(ULINT, self._total)),
        ]
        code, was_failing = list(condition.code), ir.Load(BOOL, cell + Cell.IS_FAILING)
        fails = condition.value if check.kind is CheckKind.NEVER else ir.op("not", condition.value)
        for name in sorted(condition.members):
            fails = ir.let(code, ir.op("and", fails, self._is_scanning(name)))
        fails = ir.let(code, fails)
        code.append(ir.If(ir.op("ne", fails, was_failing), [ir.Store(was_failing, fails), ir.If(fails, noting)]))
        self.code.append(ir.Scope(ir.Label(), self._when_due(condition, code)))
        if check.span:
            ir.note_source(self.code[-1:], check.span)

    def _when_due(self, condition: Condition, code: list[ir.Statement]) -> list[ir.Statement]:
        """A check on just one member is judged after that member's scans, as its own are and as in a proof."""
        periods = [require_system(self._program.interface).member(name).period for name in condition.members]
        if len(periods) != 1 or periods == [1]:
            return code
        phase = ir.op("mod", ir.Load(ULINT, Header.SCAN), ir.Const(ULINT, periods[0]))
        return [ir.If(ir.op("eq", phase, ir.Const(ULINT, 0)), code)]

    def _is_scanning(self, name: str) -> ir.Expr:
        """The memory of a member that stands still is not what its outputs show."""
        member = require_system(self._program.interface).member(name)
        runs = ir.op("eq", ir.Load(USINT, member.mode), ir.Const(USINT, RUNNING))
        return ir.op("and", runs, ir.op("ne", ir.Load(ULINT, member.base + Header.SCAN), ir.Const(ULINT, 0)))

    def _reserve(self, size: int) -> int:
        self._memory += bytes(-len(self._memory) % 8 + size)
        return len(self._memory) - size


def _copy(to: int, origin: int, size: int) -> ir.Statement:
    return ir.Copy(ir.address(to), ir.address(origin), size)


def _count(counter: ir.Load) -> ir.Statement:
    return ir.Store(counter, ir.op("add", counter, ir.Const(ULINT, 1)))
