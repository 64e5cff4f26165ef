"""Compares a step's time as matiec does.

matiec adds a step's time up in seconds and nanoseconds, and carries only above 1,000,000,000. So 1.99 s and 10 ms give
1 s and 1,000,000,000 ns. That is 2 s to every conversion, but a comparison looks at the seconds first and finds it
less, so `Heat.T >= T#2s` holds one scan late. A step's `$lag` is 1 ns while its time is in that form, and else 0.
"""

from __future__ import annotations

from dataclasses import replace

from plc import ir
from plc.frontend.iec.lower.arguments import Expressions
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.chart_state import step_type
from plc.library.values import Value
from plc.model.datatypes import LINT, TIME
from plc.model.program.charts import Part
from plc.model.values import SECOND


def lag_after(elapsed: ir.Expr, time: ir.Expr, lag: ir.Expr) -> ir.Expr:
    """Once `elapsed` has been added to `time`."""

    def is_whole(duration: ir.Expr) -> ir.Expr:
        return ir.op("eq", ir.op("mod", ir.convert(duration, LINT), ir.Const(LINT, SECOND)), ir.Const(LINT, 0))

    carried = ir.select(is_whole(elapsed), lag, ir.Const(TIME, 1))
    return ir.select(is_whole(ir.op("add", time, elapsed)), carried, ir.Const(TIME, 0))


def compared(expressions: Expressions, node: tree.Expression) -> Value:
    """The value of an operand of a comparison."""
    value = expressions.operand(node)
    if isinstance(node, tree.Path) and node.steps and isinstance(last := node.steps[-1], tree.Member):
        members = step_type(transitions_come_first=True).members
        if last.variable is members[Part.TIME.casefold()]:
            lag = replace(node, steps=(*node.steps[:-1], tree.Member(last.source, members[Part.LAG])))
            return value._replace(expr=ir.op("sub", value.expr, expressions.value(lag).expr))
    return value
