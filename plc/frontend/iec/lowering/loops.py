"""Lowers loops, and the statements that leave or jump."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.lowering.statements import Statements
from plc.frontend.iec.lowering.values import Place, Value, worst
from plc.frontend.iec.types import Scalar
from plc.model import datatypes
from plc.model.diagnostics import did_you_mean

_LOOPS = (ast.For, ast.While, ast.Repeat)
_MOST_ATTEMPTS = 4
_STEPS_A_PASS = 64  # a longer body spends the budget as several passes


@dataclass
class _Segments:
    """A body that is cut at its labels. Each part runs if its number is at least the one in `resume`."""

    numbers: dict[str, int]
    resume: ir.Load
    current: int = 0
    leave: ir.Label = field(default_factory=ir.Label)  # of the current part
    restart: ir.Label = field(default_factory=ir.Label)
    backward_at: int | None = None


class Loops(Statements):
    _segments: _Segments | None = None

    def statement(self, node: ast.Statement) -> None:
        if isinstance(node, _LOOPS):
            self._settled_loop(node)
        elif type(node) is ast.Leave:
            if node.keyword not in self.targets:
                raise self.mistake(codes.MISPLACED, f"{node.keyword} is outside any loop", node.at, "Use RETURN.")
            self._leave(self.targets[node.keyword])
        elif type(node) is ast.Jump:
            self._jump(node)
        elif type(node) is ast.Label:
            message = f"the label '{node.name}' is inside another statement"
            raise self.mistake(codes.MISPLACED, message, node.at, "To assign, write ':='.")
        else:
            super().statement(node)

    def _settled_loop(self, node: ast.For | ast.While | ast.Repeat) -> None:
        """A pass may read what the one before made doubtful, so an outermost loop that adds doubts is lowered again."""
        before = (len(self.code), self.size, self.steps)
        for _ in range(1 if "EXIT" in self.targets else _MOST_ATTEMPTS):
            doubts, (start, self.size, self.steps) = self.doubt_count(), before
            del self.code[start:]
            if isinstance(node, ast.For):
                self._for(node)
            else:
                self._conditional_loop(node)
            if self.doubt_count() == doubts:
                break

    def _conditional_loop(self, node: ast.While | ast.Repeat) -> None:
        with self._loop(type(node).__name__.upper(), node.at) as go_on_if:
            if isinstance(node, ast.While):
                go_on_if(self.condition(node.condition))
            self._pass(node.body)
            if isinstance(node, ast.Repeat):
                until = self.condition(node.until)
                go_on_if(until._replace(expr=ir.op("not", until.expr)))

    def _leave(self, label: ir.Label) -> None:
        self.code.append(ir.Exit(label))
        self.leaves.append(label)

    @contextmanager
    def scope(self, keyword: str) -> Iterator[ir.Label]:
        """The statement `keyword` goes on after what is lowered in here."""
        outer, label, leaves = self.targets, ir.Label(), len(self.leaves)
        self.targets = outer | {keyword: label}
        try:
            with self.nested() as inner:
                yield label
        finally:
            self.targets = outer
            self.leaves[leaves:] = {each for each in self.leaves[leaves:] if each is not label}
        self.code.append(ir.Scope(label, inner))

    @contextmanager
    def _loop(self, keyword: str, at: int) -> Iterator[Callable[[Value], None]]:
        steps = self.steps
        with self.guarding() as depend_on, self.scope("EXIT") as done:
            with self.nested() as one_pass:
                yield lambda condition: self.code.append(ir.If(ir.op("not", depend_on(condition)), [ir.Exit(done)]))
            self.code.append(self._budgeted(keyword, at, one_pass, self.steps - steps))

    def _budgeted(self, keyword: str, at: int, one_pass: list[ir.Statement], steps: int) -> ir.Loop:
        fault = self.storage.assembly.loop_fault(f"the {keyword} at {self.site.unit.locate(at)}")
        self.size += 4
        return ir.Loop(one_pass, fault, min(1 + steps // _STEPS_A_PASS, 2**40))

    def _pass(self, body: Sequence[ast.Statement]) -> None:
        with self.scope("CONTINUE"):
            self.statements(body)

    def _for(self, node: ast.For) -> None:
        """The end and the step are worked out in each pass, as the vendors do."""
        counter = None
        with self.compiler.report:
            counter = self._counter(node)
        with self._loop("FOR", node.at) as go_on_if:
            if counter is not None:
                with self.compiler.report:
                    go_on_if(self._in_range(counter, node))
            self._pass(node.body)
            if counter is not None:
                with self.compiler.report:
                    go_on_if(self._advance(counter, node))

    def _counter(self, node: ast.For) -> Place:
        counter = self.writable(node.counter)
        if not (isinstance(counter.type, Scalar) and counter.type.is_integer) or counter.bit is not None:
            message = f"a FOR counts in whole numbers, not {counter.type.name}"
            raise self.mistake(codes.MISMATCH, message, node.counter.at, "Use WHILE.")
        self.assign(counter, self.expression(node.start, counter.type), node.start.at)
        return counter

    def _step_of(self, node: ast.For) -> tuple[Value, ir.Expr]:
        """The step, and whether it goes down."""
        step = self.fixed(self.typed(node.step or ast.Literal(node.at, 1, None), types.LINT))
        return step, ir.op("lt", step.expr, ir.Const(datatypes.LINT, 0))

    def _in_range(self, counter: Place, node: ast.For) -> Value:
        downward = self._step_of(node)[1]
        compare = partial(self.operate, at=node.stop.at)
        count, stop = self.fixed(self.read(counter)), self.fixed(self.expression(node.stop, counter.type))
        above, below = compare(">=", count, stop), compare("<=", count, stop)
        return Value(types.BOOL, ir.select(downward, above.expr, below.expr), worst(count.quality, stop.quality))

    def _advance(self, counter: Place, node: ast.For) -> Value:
        """Gives false if the counter wraps, so that a loop to the last value of its type ends."""
        step, downward = self._step_of(node)
        before = self.fixed(self.read(counter))
        after = self.let(ir.op("add", before.expr, ir.convert(step.expr, before.expr.type)))
        self.write(counter, Value(counter.type, after, worst(before.quality, step.quality)))
        return Value(types.BOOL, ir.select(downward, ir.op("le", after, before.expr), ir.op("ge", after, before.expr)))

    def labelled(self, body: Sequence[ast.Statement]) -> None:
        """A POU's whole body, which may have labels to jump to."""
        parts: list[list[ast.Statement]] = [[]]
        numbers: dict[str, int] = {}
        for node in body:
            if type(node) is not ast.Label:
                parts[-1].append(node)
            elif numbers.setdefault(node.name.casefold(), len(parts)) == len(parts):
                parts.append([])
            else:
                twice = self.mistake(codes.DUPLICATE, f"the label '{node.name}' is there twice", node.at, "Rename one.")
                self.compiler.report.record(twice.problem)
        if numbers:
            self._run_parts(parts, _Segments(numbers, ir.Load(datatypes.DINT, self.storage.scratch(types.DINT))))
        else:
            self.statements(body)

    def _run_parts(self, parts: list[list[ast.Statement]], segments: _Segments) -> None:
        self._segments, steps = segments, self.steps
        code: list[ir.Statement] = []
        for number, part in enumerate(parts):
            segments.current, segments.leave = number, ir.Label()
            is_due = ir.op("le", segments.resume, ir.Const(datatypes.DINT, number))
            code.append(ir.If(is_due, [ir.Scope(segments.leave, self.block(part))]))
        if segments.backward_at is not None:
            once = ir.Scope(segments.restart, [*code, ir.Exit(self.targets["RETURN"])])
            code = [self._budgeted("JMP", segments.backward_at, [once], self.steps - steps)]
        self.code += [ir.Store(segments.resume, ir.Const(datatypes.DINT, 0)), *code]

    def _jump(self, node: ast.Jump) -> None:
        segments = self._segments
        number = segments.numbers.get(node.label.casefold()) if segments else None
        if segments is None or number is None:
            hint = did_you_mean(node.label, segments.numbers if segments else (), f"Put '{node.label}:' before a line.")
            raise self.mistake(codes.UNKNOWN_NAME, f"there is no label '{node.label}'", node.at, hint)
        self.code.append(ir.Store(segments.resume, ir.Const(datatypes.DINT, number)))
        if number <= segments.current:
            segments.backward_at = node.at
        self._leave(segments.leave if number > segments.current else segments.restart)
