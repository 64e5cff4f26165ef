"""Runs the IR as plainly as possible, to check the native code against."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from plc.ir import nodes
from plc.ir.operations import evaluate
from plc.model.datatypes import LINT, Value
from plc.model.program import Header

_Variables = dict[nodes.Var, Value]


class _BudgetSpent(Exception):
    pass


class Interpreter:
    """Has the interface of `plc.backend.llvm.native.NativeCode`."""

    def __init__(self, body: Sequence[nodes.Statement]) -> None:
        self._body = body
        self._memory: bytearray | memoryview = bytearray()
        self._overlay: bytearray | None = None

    def bind(self, memory: bytearray | memoryview, overlay: bytearray | None = None) -> Callable[[int], int]:
        return lambda scans: self._run(memory, scans, overlay)

    def _run(self, memory: bytearray | memoryview, scans: int, overlay: bytearray | None) -> int:
        """Returns 0, or the fault number of the loop that spent the budget."""
        self._memory, self._overlay = memory, overlay
        try:
            for _ in range(scans):
                self._execute(self._body, {})
        except _BudgetSpent as spent:
            return int(spent.args[0])
        return 0

    def _execute(self, body: Sequence[nodes.Statement], variables: _Variables) -> nodes.Label | None:
        """Returns the label of an `Exit` that is on its way out."""
        for statement in body:
            leaving = None
            match statement:
                case nodes.Assign(target, value):
                    variables[target] = self._value(value, variables)
                case nodes.Store(target, value):
                    self._write(self._offset(target, variables), target.type.pack(self._value(value, variables)))
                case nodes.Copy(destination, source, size):
                    start = self._value(source, variables)
                    self._write(self._value(destination, variables), bytes(self._memory[start : start + size]))
                case nodes.If(condition, then, otherwise):
                    leaving = self._execute(then if self._value(condition, variables) else otherwise, variables)
                case nodes.Scope(label, inner):
                    leaving = self._execute(inner, variables)
                    leaving = None if leaving is label else leaving
                case nodes.Exit(label):
                    leaving = label
                case nodes.Loop(inner, fault, cost):
                    while leaving is None:
                        self._spend_budget(fault, cost)
                        leaving = self._execute(inner, variables)
                case nodes.Fail(fault):
                    raise _BudgetSpent(fault)
                case nodes.Call(routine, args):
                    values = [self._value(arg, variables) for arg in args]
                    self._execute(routine.body, dict(zip(routine.parameters, values, strict=True)))
            if leaving is not None:
                return leaving
        return None

    def _spend_budget(self, fault: int, cost: int) -> None:
        if fault:
            left = LINT.unpack(self._memory, Header.BUDGET) - cost
            self._write(Header.BUDGET, LINT.pack(left))
            if left < 0:
                raise _BudgetSpent(fault)

    def _write(self, offset: int, data: bytes) -> None:
        end, size = offset + len(data), len(self._memory)
        if not 0 <= offset <= end <= size:
            raise IndexError(f"a store at {offset} is outside memory")
        if self._overlay is not None:
            masks, forced = self._overlay[offset:end], self._overlay[size + offset : size + end]
            data = bytes(byte & ~mask | value for byte, mask, value in zip(data, masks, forced, strict=True))
        self._memory[offset:end] = data

    def _offset(self, place: nodes.Load, variables: _Variables) -> int:
        return place.offset + (0 if place.base is None else int(self._value(place.base, variables)))

    def _value(self, expr: nodes.Expr, variables: _Variables) -> Value:
        match expr:
            case nodes.Const():
                return expr.value
            case nodes.Var():
                return variables[expr]
            case nodes.Load():
                return expr.type.unpack(self._memory, self._offset(expr, variables))
            case nodes.Op():
                args = [self._value(arg, variables) for arg in expr.args]
                return evaluate(expr.name, expr.type, expr.args[0].type, args)
