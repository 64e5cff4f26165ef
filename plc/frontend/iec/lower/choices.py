"""Lowers IF and CASE."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions
from plc.frontend.iec.lower.jumps import LONGEST_RUN, Jumps, Statements
from plc.frontend.iec.typed import tree
from plc.library import operators, types
from plc.library.values import GOOD, Value
from plc.model.lazy_dataclasses import dataclass

_Branch = tuple[Callable[[], Value], list[tree.Statement]]  # what lowers its test, and its body


@dataclass
class Choices:
    expressions: Expressions
    jumps: Jumps
    statements: Statements

    def if_(self, node: tree.If) -> None:
        self._first_true(
            [(partial(self.expressions.value, test), body) for test, body in node.branches], node.otherwise
        )

    def case(self, node: tree.Case) -> None:
        emitter, selector = self.expressions.emitter, self.expressions.stored(node.selector, node.selector.type)
        held = emitter.scratch(selector.type)  # in memory, where each group of a long chain can reach it
        emitter.write(held, selector)
        quality: ir.Expr = GOOD
        if selector.quality is not GOOD:
            quality = emitter.cell(types.USINT)
            emitter.code.append(ir.Store(quality, selector.quality))

        def compared(operator: str, limit: tree.Expression) -> ir.Expr:
            return operators.binary(
                emitter, operator, emitter.read(held), self.expressions.value(limit), types.BOOL
            ).expr

        def test(labels: list[tree.CaseLabel], is_first: bool) -> Value:
            either: ir.Expr = ir.FALSE
            for low, high in labels:
                matches = (
                    compared("=", low) if high is None else ir.op("and", compared(">=", low), compared("<=", high))
                )
                either = emitter.let(ir.op("or", either, matches))
            return Value(types.BOOL, either, quality if is_first else GOOD)

        branches = [(partial(test, labels, not number), body) for number, (labels, body) in enumerate(node.branches)]
        self._first_true(branches, node.otherwise)

    def _block(self, body: Sequence[tree.Statement]) -> list[ir.Statement]:
        with self.expressions.emitter.nested() as code:
            self.statements(body)
        return code

    def _first_true(self, branches: Sequence[_Branch], otherwise: list[tree.Statement]) -> None:
        emitter = self.expressions.emitter
        with emitter.guarding() as depend_on:
            if len(branches) > 1:
                self._chain(branches, otherwise, depend_on)
            else:
                condition = depend_on(branches[0][0]()) if branches else ir.FALSE
                then = self._block(branches[0][1] if branches else [])
                emitter.code += ir.branch(condition, then, self._block(otherwise))

    def _chain(
        self, branches: Sequence[_Branch], otherwise: list[tree.Statement], depend_on: Callable[[Value], ir.Expr]
    ) -> None:
        """A long chain is cut into groups, and a flag in memory says that none has been taken yet."""
        emitter, groups, position = self.expressions.emitter, list[ir.Statement](), 0
        pending: ir.Load | None = None
        while not groups or position < len(branches):
            done, size, jumps = ir.Label(), emitter.size, len(self.jumps.taken)
            with emitter.nested() as group:
                while position < len(branches) and emitter.size - size < LONGEST_RUN:
                    test, body = branches[position]
                    condition = depend_on(test())
                    group.append(ir.If(condition, [*self._block(body), ir.Exit(done)]))
                    position += 1
                if position == len(branches):
                    self.statements(otherwise)
                else:
                    pending = pending or emitter.cell(types.BOOL)
                    group.append(ir.Store(pending, ir.TRUE))
            whole: list[ir.Statement] = [ir.Store(pending, ir.FALSE)] if pending else []
            whole.append(ir.Scope(done, group))
            if pending and len(self.jumps.taken) == jumps:
                whole = [self.jumps.apart(whole, size)]
            groups += [ir.If(pending, whole)] if pending and groups else whole
        emitter.code += groups
