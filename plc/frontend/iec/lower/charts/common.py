"""What both orders of work need to lower a chart: its variables as places in memory, and its conditions and actions.

Steps are state, so they carry no quality. A transition goes by the value of its condition alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import reduce
from typing import NamedTuple, Protocol, TypeVar

from plc import ir
from plc.frontend.iec.lower.expressions import ExpressionLowering
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record, Variable
from plc.library import types
from plc.library.values import Value
from plc.model.datatypes import TIME
from plc.model.program.charts import Part

NO_TIME = ir.Const(TIME, 0)


class Sourced(Protocol):
    @property
    def source(self) -> ast.Node: ...


Item = TypeVar("Item", bound=Sourced)


class Bodies(Protocol):
    """Lowers the statements within a chart."""

    def each(self, items: Sequence[Item], lower: Callable[[Item], None]) -> None: ...

    def statements(self, body: Sequence[tree.Statement]) -> None: ...

    def inner_body(self, parts: list[list[tree.Statement]], returned: ir.Load | None = None) -> None: ...


class Control(NamedTuple):
    """An action or a variable, and the qualifiers with which steps name it."""

    source: ast.Node
    variable: Variable
    action: tree.InstanceCall | tree.Path
    qualifiers: set[str]


class Named(NamedTuple):
    """An association, with its step."""

    source: ast.Node
    step: Variable
    association: tree.Association


def negated(value: ir.Expr) -> ir.Expr:
    return ir.op("not", value)


def both(*values: ir.Expr) -> ir.Expr:
    return reduce(lambda left, right: ir.op("and", left, right), values)


def either(*values: ir.Expr) -> ir.Expr:
    return reduce(lambda left, right: ir.op("or", left, right), values)


class ChartLowering:
    def __init__(self, expressions: ExpressionLowering, bodies: Bodies, chart: tree.Chart) -> None:
        self.expressions, self.emitter, self.bodies, self.chart = expressions, expressions.emitter, bodies, chart
        self.each = bodies.each
        self.elapsed = self.emitter.cell(types.TIME)  # since the last call
        self.associations = [Named(own.source, step.variable, own) for step in chart.steps for own in step.associations]
        controls: dict[Variable, Control] = {}
        for source, _, own in self.associations:
            if own.control:
                control = controls.setdefault(own.control, Control(source, own.control, own.action, set()))
                control.qualifiers.add(own.qualifier)
        self.controls = list(controls.values())
        self.variables = [each for each in self.controls if isinstance(each.action, tree.Path)]
        # In the order of their declarations, and after them those of other POUs.
        self.actions = sorted((each for each in self.controls if not isinstance(each.action, tree.Path)), key=_place)
        self._holds = self.flags(each.variable for each in chart.transitions)
        self._steps = {step.variable: step for step in chart.steps}

    def part(self, variable: Variable, name: str) -> ir.Load:
        assert isinstance(variable.type, Record)
        place, member = self.expressions.variables.own(variable), variable.type.members[name.casefold()]
        assert isinstance(member.type, types.Scalar)
        return ir.Load(member.type.data, place.offset + member.offset, place.base)

    def flags(self, variables: Iterable[Variable]) -> dict[Variable, ir.Load]:
        """A BOOL for each, which means something only within one call."""
        return {variable: self.emitter.cell(types.BOOL) for variable in variables}

    def store(self, target: ir.Load, value: ir.Expr) -> None:
        self.emitter.code.append(ir.Store(target, value))
        self.emitter.size += 1
        self.emitter.steps += 1

    def write(self, target: tree.Path, value: ir.Expr) -> None:
        self.emitter.write(self.expressions.variables.place(target), Value(types.BOOL, value))

    def value(self, node: tree.Expression | None) -> ir.Expr:
        assert node is not None
        return self.expressions.value(node).expr

    def when(self, condition: ir.Expr) -> AbstractContextManager[None]:
        """Few of a chart's steps and actions are active at once."""
        return self.emitter.only_if(condition, is_rare=True)

    def active(self, step: Variable) -> ir.Load:
        return self.part(step, Part.ACTIVE)

    def entered(self, step: Variable) -> ir.Expr:
        return both(self.active(step), negated(self.part(step, Part.WAS)))

    def left(self, step: Variable) -> ir.Expr:
        return both(self.part(step, Part.WAS), negated(self.active(step)))

    def has_lasted(self, step: Variable, time: tree.Expression | None) -> ir.Expr:
        return ir.op("ge", self.time_of(step), self.value(time))

    def time_of(self, step: Variable) -> ir.Expr:
        return self.part(step, Part.TIME)

    def read_clock(self) -> None:
        called = self.part(self.chart.state.clock, Part.CALLED)
        self.store(self.elapsed, ir.op("sub", ir.NOW, called))
        self.store(called, ir.NOW)
        self.each(self.chart.transitions, self._forget)

    def _forget(self, transition: tree.Transition) -> None:
        self.store(self.holds(transition), ir.FALSE)
        self.store(self.part(transition.variable, Part.HOLDS), ir.FALSE)

    def count_down(self, timer: ir.Load, at_zero: ir.Load | None = None) -> None:
        """`at_zero` is set in the call in which the timer runs out."""
        with self.when(ir.op("gt", timer, NO_TIME)):
            self.store(timer, ir.op("sub", timer, self.elapsed))
            with self.when(ir.op("le", timer, NO_TIME)):
                self.store(timer, NO_TIME)
                if at_zero:
                    self.store(at_zero, ir.TRUE)

    def remember_steps(self) -> None:
        """So a step that is forced, or set from outside, counts as entered or left."""
        self.each(self.chart.steps, lambda s: self.store(self.part(s.variable, Part.WAS), self.active(s.variable)))

    def holds(self, transition: tree.Transition) -> ir.Load:
        """The transition's signal is only a copy of this, so that a force on it cannot make a token."""
        return self._holds[transition.variable]

    def is_enabled(
        self, transition: tree.Transition, also: Callable[[Variable], ir.Expr] = lambda _: ir.TRUE
    ) -> ir.Expr:
        enabled: ir.Expr = ir.TRUE
        for step in (path.root for path in transition.sources):
            shortest = self._steps[step].shortest
            is_ripe = self.has_lasted(step, shortest) if shortest else ir.TRUE
            enabled = self.emitter.let(both(enabled, self.active(step), also(step), is_ripe))
        return enabled

    def test(self, transition: tree.Transition) -> None:
        if any(transition.before):
            self.bodies.inner_body(transition.before)
        self.store(self.holds(transition), self.value(transition.condition))

    def count_taken(self, transition: tree.Transition) -> None:
        self.store(self.part(transition.variable, Part.HOLDS), ir.TRUE)
        taken = self.part(transition.variable, Part.TAKEN)
        self.store(taken, ir.op("add", taken, ir.Const(taken.type, 1)))

    def run(self, action: tree.InstanceCall | tree.Path, condition: ir.Expr) -> None:
        assert isinstance(action, tree.InstanceCall)
        with self.when(condition):
            self.bodies.statements([action])


def _place(control: Control) -> tuple[bool, int]:
    call = control.action
    assert isinstance(call, tree.InstanceCall) and call.action is not None
    return (False, call.action.number) if call.is_own_action else (True, 0)
