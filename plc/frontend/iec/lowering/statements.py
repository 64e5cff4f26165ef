"""Lowers statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.lowering.calls import Calls
from plc.frontend.iec.lowering.expressions import label_of
from plc.frontend.iec.lowering.values import GOOD, Place, Value, worst
from plc.frontend.iec.types import Scalar
from plc.library.blocks import QUALITY

# LLVM's time grows faster than a function's size, so longer runs of statements are compiled apart.
LONGEST_RUN = 500
_UNKNOWN = Value(types.BOOL, ir.Var(types.BOOL.data))  # stands in for a condition with a mistake in it

Branch = tuple[Callable[[], Value], list[ast.Statement]]


class Statements(Calls):
    def statements(self, body: Sequence[ast.Statement]) -> None:
        start, size = len(self.code), self.size
        for node in body:
            leaves = len(self.leaves)
            with self.compiler.report:
                self.statement(node)
            if len(self.leaves) > leaves:  # it jumps out of this run, so it must stay in this routine
                start, size = len(self.code), self.size
            elif self.size - size > LONGEST_RUN:
                self.code[start:] = [self.apart(self.code[start:], size)]
                start, size = len(self.code), self.size

    def apart(self, code: list[ir.Statement], size_before: int) -> ir.Statement:
        self.compiler.count(self.size - size_before, self.site)
        self.size = size_before + 2
        parameters = [] if self.base is None else [self.base]
        return ir.Call(ir.Routine(self.site.owner, parameters, code, inline=False), parameters)

    def statement(self, node: ast.Statement) -> None:
        if type(node) is ast.Assign:
            self._assignment(node)
        elif type(node) is ast.Call:
            self.call(node)
        elif type(node) is ast.If:
            self.choice([(partial(self.condition, test), body) for test, body in node.branches], node.otherwise)
        elif type(node) is ast.Case:
            self._case(node)

    def _assignment(self, node: ast.Assign) -> None:
        place = None
        with self.compiler.report:
            place = self.writable(node.target)
        value = self.expression(node.value, place.type if place else None)
        if place is None:
            return
        if node.operator != ":=":
            held, given = (self.converted(each, types.BOOL, node.at) for each in (self.read(place), value))
            expr = ir.select(given.expr, ir.TRUE if node.operator == "S=" else ir.FALSE, held.expr)
            value = Value(types.BOOL, expr, worst(held.quality, given.quality))
        elif node.target.steps and isinstance(last := node.target.steps[-1], ast.Member) and last.name.upper() == "EN":
            self.switched.add(place.key)
        self.assign(place, value, node.value.at)

    def condition(self, node: ast.Expression) -> Value:
        with self.compiler.report:
            value = self.expression(node, types.BOOL)
            if isinstance(value.type, Scalar) and value.type.is_number and value.type is not types.ANY_INT:
                message = f"a condition is a BOOL, not {value.type.name}"
                raise self.mistake(codes.MISMATCH, message, node.at, "Compare it, as in 'x <> 0'.")
            return self.converted(value, types.BOOL, node.at)
        return _UNKNOWN

    @contextmanager
    def guarding(self) -> Iterator[Callable[[Value], ir.Expr]]:
        """What is assigned in here takes the quality of the conditions that are passed to the function given.

        So does what would have been assigned had they come out otherwise.
        """
        outer, outer_guarded, start = self.guard, self.guarded, len(self.code)
        cell: ir.Load | None = None

        def depend_on(condition: Value) -> ir.Expr:
            nonlocal cell
            if condition.quality is not GOOD:
                if cell is None:
                    self.guard = cell = ir.Load(QUALITY, self.storage.scratch(types.BYTE))
                    self.guarded = {}
                self.code.append(ir.Store(cell, worst(cell, condition.quality)))
            return condition.expr

        try:
            yield depend_on
        finally:
            if cell is not None:
                self.code.insert(start, ir.Store(cell, outer))
                worsened = [ir.Store(byte, worst(byte, cell)) for byte in self.guarded.values()]
                self.code.append(ir.If(ir.op("ne", cell, GOOD), worsened))
                self.size += len(worsened)
                outer_guarded.update(self.guarded if outer is not GOOD else {})
            self.guard, self.guarded = outer, outer_guarded

    def choice(self, branches: Sequence[Branch], otherwise: list[ast.Statement]) -> None:
        """Runs the first branch whose test holds."""
        with self.guarding() as depend_on:
            if len(branches) > 1:
                self._first_of(branches, otherwise, depend_on)
                return
            condition = depend_on(branches[0][0]()) if branches else ir.FALSE
            then = self.block(branches[0][1] if branches else [])
            self.code += ir.branch(condition, then, self.block(otherwise))

    def _first_of(
        self, branches: Sequence[Branch], otherwise: list[ast.Statement], depend_on: Callable[[Value], ir.Expr]
    ) -> None:
        """A long chain is cut into groups, and a flag in memory says that none has been taken yet."""
        groups: list[ir.Statement] = []
        pending: ir.Load | None = None
        position = 0
        while not groups or position < len(branches):
            done, size, leaves = ir.Label(), self.size, len(self.leaves)
            with self.nested() as group:
                while position < len(branches) and self.size - size < LONGEST_RUN:
                    test, body = branches[position]
                    condition = depend_on(test())
                    group.append(ir.If(condition, [*self.block(body), ir.Exit(done)]))
                    position += 1
                if position == len(branches):
                    self.statements(otherwise)
                else:
                    pending = pending or ir.Load(types.BOOL.data, self.storage.scratch(types.BOOL))
                    group.append(ir.Store(pending, ir.TRUE))
            whole: list[ir.Statement] = [ir.Store(pending, ir.FALSE)] if pending else []
            whole.append(ir.Scope(done, group))
            if pending and len(self.leaves) == leaves:
                whole = [self.apart(whole, size)]
            groups += [ir.If(pending, whole)] if pending and groups else whole
        self.code += groups

    def block(self, body: Sequence[ast.Statement]) -> list[ir.Statement]:
        with self.nested() as code:
            self.statements(body)
        return code

    def _case(self, node: ast.Case) -> None:
        held: Place | None = None
        quality: ir.Expr = GOOD
        with self.compiler.report:
            value = self.expression(node.selector)
            if not (isinstance(value.type, Scalar) and (value.type.is_integer or value.type is types.BOOL)):
                message = f"CASE takes a whole number or an enumeration, not {value.type.name}"
                raise self.mistake(codes.MISMATCH, message, node.selector.at, "Use IF and ELSIF.")
            held = self.scratch(value.type)  # in memory, where each group of a long chain can reach it
            self.write(held, value)
            if value.quality is not GOOD:
                quality = ir.Load(QUALITY, self.storage.scratch(types.BYTE))
                self.code.append(ir.Store(quality, value.quality))

        def test(labels: list[ast.CaseLabel], is_first: bool) -> Value:
            either: ir.Expr = ir.FALSE
            for label in labels:
                either = self.let(ir.op("or", either, self._matches(held, *label))) if held else either
            return Value(types.BOOL, either, quality if is_first else GOOD)

        branches = [(partial(test, labels, not number), body) for number, (labels, body) in enumerate(node.branches)]
        self.choice(branches, node.otherwise)

    def _matches(self, selector: Place, low: ast.Expression, high: ast.Expression | None) -> ir.Expr:
        def compared(operator: str, node: ast.Expression) -> ir.Expr:
            limit = self.expression(node, selector.type)
            if limit.number is None and type(node) is ast.Variable:  # a variable that has the name of a label
                limit = label_of(selector.type, node.name.casefold()) or limit
            if limit.number is None:
                raise self.mistake(codes.NOT_CONSTANT, "a case label must be a constant", node.at, "Use IF and ELSIF.")
            return self.operate(operator, self.read(selector), limit, node.at).expr

        with self.compiler.report:
            return compared("=", low) if high is None else ir.op("and", compared(">=", low), compared("<=", high))
        return ir.FALSE
