"""Lowers the statements of one body, and notes on the IR where each came from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, assert_never

from plc import ir
from plc.frontend.iec.lower.choices import Choices
from plc.frontend.iec.lower.disabled_calls import as_choice
from plc.frontend.iec.lower.expressions import ExpressionLowering
from plc.frontend.iec.lower.flows import Flows
from plc.frontend.iec.lower.function_calls import function_call
from plc.frontend.iec.lower.instance_calls import InstanceCalls
from plc.frontend.iec.lower.jumps import LONGEST_RUN, Jumps
from plc.frontend.iec.lower.loops import Loops
from plc.frontend.iec.typed import tree
from plc.library import types
from plc.library.values import Value, worst

_LONGEST_REPEATED = 60  # a longer action is compiled once for all its calls

if TYPE_CHECKING:
    from plc.frontend.iec.lower.charts.common import Item


class StatementLowering:
    def __init__(self, expressions: ExpressionLowering, outer: StatementLowering | None = None) -> None:
        """An action or a condition has labels and a RETURN of its own, within the body of `outer`."""
        self._expressions, self._emitter = expressions, expressions.emitter
        self.jumps = Jumps(self._emitter)
        self._calls: InstanceCalls = outer._calls if outer else InstanceCalls(expressions)
        # The call of each long action, and what a call costs.
        self._actions: dict[object, tuple[ir.Statement, int]] = outer._actions if outer else {}
        self._returned: ir.Load | None = None
        self._choices = Choices(expressions, self.jumps, self.statements)
        self._flows = Flows(expressions, self.jumps, self.statements)
        self._loops = Loops(expressions, self.jumps, self.statements)

    def statements(self, body: Sequence[tree.Statement]) -> None:
        self.each(body, self._statement)

    def inner_body(self, parts: list[list[tree.Statement]], returned: ir.Load | None = None) -> None:
        """RETURN ends it, and sets `returned`."""
        inner = StatementLowering(self._expressions, self)
        inner._returned = returned
        with inner.jumps.scope("RETURN"):
            inner.jumps.run_parts(parts, inner.statements)

    def each(self, items: Sequence[Item], lower: Callable[[Item], None]) -> None:
        """Cuts their code into runs that are compiled apart, so no two items may share a `Var`."""
        emitter = self._emitter
        start, size = len(emitter.code), emitter.size
        for node in items:
            jumps, first = len(self.jumps.taken), len(emitter.code)
            lower(node)
            ir.note_source(emitter.code[first:], emitter.site.span(node.source.at, node.source.end))
            if len(self.jumps.taken) > jumps:  # it jumps out of this run, so it must stay in this routine
                start, size = len(emitter.code), emitter.size
            elif emitter.size - size > LONGEST_RUN:
                emitter.code[start:] = [self.jumps.apart(emitter.code[start:], size, is_part=True)]
                start, size = len(emitter.code), emitter.size

    def _statement(self, node: tree.Statement) -> None:
        match node:
            case tree.Assignment() if guarded := as_choice(node, self._emitter.dialect):
                self._choices.if_(guarded)
            case tree.Assignment():
                self._assignment(node)
            case tree.InstanceCall() if node.action and node.is_own_action:
                self._own_action(node.action)
            case tree.InstanceCall():
                self._calls.call(node)
            case tree.StandardCall() | tree.LibraryCall() | tree.UserCall():
                function_call(self._expressions, node)
            case tree.If():
                self._choices.if_(node)
            case tree.Case():
                self._choices.case(node)
            case tree.For() | tree.While() | tree.Repeat():
                self._loops.loop(node)
            case tree.Leave():
                if self._returned and node.keyword == "RETURN":
                    self._emitter.code.append(ir.Store(self._returned, ir.TRUE))
                self.jumps.leave(self.jumps.targets[node.keyword])
            case tree.Jump():
                self.jumps.jump(node)
            case tree.Flow():
                self._flows.flow(node)
            case tree.Chart():
                from plc.frontend.iec.lower.charts.actions_first import ActionsFirst
                from plc.frontend.iec.lower.charts.transitions_first import TransitionsFirst

                order = TransitionsFirst if self._emitter.dialect.transitions_come_first else ActionsFirst
                order(self._expressions, self, node).lower()
            case _:
                assert_never(node)

    def _own_action(self, action: tree.Action) -> None:
        emitter = self._emitter
        key, size, steps = (action, emitter.quality_context, len(self._calls.switched)), emitter.size, emitter.steps
        if key in self._actions:
            call, cost = self._actions[key]
            emitter.code.append(replace(call, source=None))
            emitter.size, emitter.steps = size + 2, steps + cost
            return
        with emitter.nested() as code:
            self.inner_body(action.parts)
        emitter.size += 1
        if emitter.size - size > _LONGEST_REPEATED:
            code = [self.jumps.apart(code, size)]
            self._actions[key] = code[0], emitter.steps - steps
        emitter.code += code

    def _assignment(self, node: tree.Assignment) -> None:
        place = self._expressions.variables.place(node.target)
        value = self._expressions.assigned(node)
        last = node.target.steps[-1] if node.target.steps else None
        if node.operator != ":=":
            held = self._emitter.read(place)
            expr = ir.select(value.expr, ir.TRUE if node.operator == "S=" else ir.FALSE, held.expr)
            value = Value(types.BOOL, expr, worst(held.quality, value.quality))
        elif isinstance(last, tree.Member) and last.variable.section == "EN":
            self._calls.switched.add(place.group)
        self._emitter.write(place, value)
