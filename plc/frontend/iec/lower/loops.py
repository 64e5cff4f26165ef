"""Lowers FOR, WHILE and REPEAT."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions
from plc.frontend.iec.lower.jumps import Jumps, Statements
from plc.frontend.iec.lower.places import Place
from plc.frontend.iec.typed import tree
from plc.library import operators, types
from plc.library.values import Value, worst
from plc.model.datatypes import LINT
from plc.model.lazy_dataclasses import dataclass

_MOST_ATTEMPTS = 4


@dataclass
class Loops:
    expressions: Expressions
    jumps: Jumps
    statements: Statements

    def loop(self, node: tree.For | tree.While | tree.Repeat) -> None:
        """A pass may read what the one before made doubtful, so an outermost loop that adds doubts is lowered again."""
        emitter = self.expressions.emitter
        before = (len(emitter.code), emitter.size, emitter.steps)
        for _ in range(1 if "EXIT" in self.jumps.targets else _MOST_ATTEMPTS):
            doubts, (start, emitter.size, emitter.steps) = len(emitter.doubts), before
            del emitter.code[start:]
            if isinstance(node, tree.For):
                self._for(node)
            else:
                self._conditional(node)
            if len(emitter.doubts) == doubts:
                break

    @contextmanager
    def _passes(
        self, keyword: str, at: int, counts: tuple[ir.Load, range] | None = None
    ) -> Iterator[Callable[[Value], None]]:
        """What is lowered in here repeats. The function given ends the loop where its condition is false."""
        emitter = self.expressions.emitter
        steps = emitter.steps
        with emitter.guarding() as depend_on, self.jumps.scope("EXIT") as done:
            with emitter.nested() as one_pass:
                yield lambda condition: emitter.code.append(ir.If(ir.op("not", depend_on(condition)), [ir.Exit(done)]))
            emitter.code.append(
                replace(self.jumps.budgeted(keyword, at, one_pass, emitter.steps - steps), counts=counts)
            )

    def _body(self, node: tree.For | tree.While | tree.Repeat) -> None:
        with self.jumps.scope("CONTINUE"):
            self.statements(node.body)

    def _conditional(self, node: tree.While | tree.Repeat) -> None:
        with self._passes(type(node).__name__.upper(), node.source.at) as go_on_if:
            if isinstance(node, tree.While):
                go_on_if(self.expressions.value(node.condition))
            self._body(node)
            if isinstance(node, tree.Repeat):
                until = self.expressions.value(node.until)
                go_on_if(until._replace(expr=ir.op("not", until.expr)))

    def _for(self, node: tree.For) -> None:
        """The end and the step are worked out in each pass, as the vendors do."""
        counter = self.expressions.variables.place(node.counter)
        self.expressions.emitter.write(counter, start := self.expressions.stored(node.start, counter.type))
        with self._passes("FOR", node.source.at, _counts(counter, start.expr, node)) as go_on_if:
            go_on_if(self._in_range(counter, node))
            self._body(node)
            go_on_if(self._advance(counter, node))

    def _step(self, node: tree.For) -> tuple[Value, ir.Expr]:
        """The step, and whether it goes down."""
        step = self.expressions.emitter.fixed(self.expressions.value(node.step))
        return step, ir.op("lt", step.expr, ir.Const(LINT, 0))

    def _in_range(self, counter: Place, node: tree.For) -> Value:
        emitter, downward = self.expressions.emitter, self._step(node)[1]
        count, stop = emitter.fixed(emitter.read(counter)), emitter.fixed(self.expressions.value(node.stop))
        above, below = (operators.binary(emitter, operator, count, stop, types.BOOL) for operator in (">=", "<="))
        return Value(types.BOOL, ir.select(downward, above.expr, below.expr), worst(count.quality, stop.quality))

    def _advance(self, counter: Place, node: tree.For) -> Value:
        """Gives false if the counter wraps, so that a loop to the last value of its type ends."""
        emitter, (step, downward) = self.expressions.emitter, self._step(node)
        before = emitter.fixed(emitter.read(counter))
        self.expressions.advancing(node, before, step)
        after = emitter.let(ir.op("add", before.expr, ir.convert(step.expr, before.expr.type)))
        emitter.write(counter, Value(counter.type, after, worst(before.quality, step.quality)))
        return Value(types.BOOL, ir.select(downward, ir.op("le", after, before.expr), ir.op("ge", after, before.expr)))


def _counts(counter: Place, start: ir.Expr, node: tree.For) -> tuple[ir.Load, range] | None:
    """The values that the counter will take, if it has a fixed address and they are known."""
    first, last, step = (
        each.value if type(each) is ir.Const else None for each in (start, node.stop.known, node.step.known)
    )
    if type(first) is not int or type(last) is not int or not step or counter.base or counter.bit is not None:
        return None
    return ir.Load(start.type, counter.offset), range(first, last + (1 if step > 0 else -1), step)
