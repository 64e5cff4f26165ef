"""Moves a program's code to another place in a larger memory, so that several programs can be one scan."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from plc import ir
from plc.model.datatypes import ULINT
from plc.model.program import Header
from plc.model.program.alarms import HAS_CHANGES


class Placement:
    def __init__(self, base: int, pinning: Sequence[ir.Statement], phase: Callable[[int], ir.Expr]) -> None:
        """`pinning` follows each store, and puts back what is forced.

        `phase` gives the number of earlier scans modulo a period. A small counter is far easier on a solver than the
        remainder of a 64-bit division, by which a slow task finds out whether it is due.
        """
        self._base, self._pinning, self._phase = base, pinning, phase
        self._routines: dict[ir.Routine, ir.Routine] = {}
        self._expressions: dict[ir.Expr, ir.Expr] = {}

    def code(self, body: Sequence[ir.Statement]) -> list[ir.Statement]:
        return [placed for statement in body for placed in self._statement(statement)]

    def _statement(self, statement: ir.Statement) -> Sequence[ir.Statement]:
        moved = self._expression
        match statement:
            case ir.Assign(target, value):
                return [ir.Assign(target, moved(value), source=statement.source)]
            case ir.Store(target, value):
                return [ir.Store(self._place(target), moved(value), source=statement.source), *self._pinning]
            case ir.Copy(target, origin, size):
                target, origin = (ir.address(self._base, moved(address)) for address in (target, origin))
                return [ir.Copy(target, origin, size, source=statement.source), *self._pinning]
            case ir.If(condition, then, otherwise):
                return [ir.If(moved(condition), self.code(then), self.code(otherwise), source=statement.source)]
            case ir.Scope() | ir.Loop():
                return [replace(statement, body=self.code(statement.body))]
            case ir.Call(routine, args):
                if routine not in self._routines:
                    self._routines[routine] = replace(routine, body=self.code(routine.body))
                return [ir.Call(self._routines[routine], list(map(moved, args)), source=statement.source)]
            case ir.Fail(fault) if fault == HAS_CHANGES:
                return []  # it only lets the controller fetch what the scan has to report
        return [statement]

    def _place(self, place: ir.Load) -> ir.Load:
        if place.base is None:
            # Every loop spends from the budget at the very start of memory.
            return place if place.offset == Header.BUDGET else ir.Load(place.type, place.offset + self._base)
        return ir.Load(place.type, place.offset + self._base, self._expression(place.base))

    def _expression(self, expr: ir.Expr) -> ir.Expr:
        if (placed := self._expressions.get(expr)) is None:
            match expr:
                case ir.Op(
                    _, "mod", (ir.Op(_, "sub", (ir.Load(_, Header.SCAN, None), ir.Const(_, 1))), ir.Const(_, period))
                ) if expr.type == ULINT and period:
                    placed = ir.convert(self._phase(period), ULINT)
                case ir.Op(datatype, name, args):
                    placed = ir.Op(datatype, name, tuple(map(self._expression, args)))
                case ir.Load():
                    placed = self._place(expr)
                case _:
                    placed = expr
            self._expressions[expr] = placed
        return placed
