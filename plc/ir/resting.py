"""Gives a block a short way round its work while it is at rest, as most timers are in most scans.

TON is at rest while its input is false, and was false before. Putting FALSE for those two leaves this of its step:

    if or(in, _last): the whole step
    else:             q := FALSE;  et := TIME#0;  _start := $time
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from plc.ir.build import FALSE, fold, op
from plc.ir.nodes import Assign, Const, Expr, If, Load, Op, Routine, Statement, Store, Var
from plc.ir.tidy import without_dead_code


def with_short_way(routine: Routine) -> Sequence[Statement]:
    """Only for a step that loads its state, works with no branch, and then stores."""
    loads = {each.target: each.value for each in routine.body if type(each) is Assign}
    is_busy = reduce(lambda first, second: op("or", first, second), (loads.get(f, f) for f in routine.busy_flags))
    values: dict[Var, Expr] = dict.fromkeys(routine.busy_flags, FALSE)

    def at_rest(expr: Expr) -> Expr:
        if type(expr) is not Op:
            return values.get(expr, expr) if type(expr) is Var else expr
        args = tuple(map(at_rest, expr.args))
        if expr.name == "select" and type(args[0]) is Const:
            return args[1] if args[0].value else args[2]
        return fold(expr.type, expr.name, args)

    held: dict[object, Expr] = {}  # by place
    short: list[Statement] = []
    for statement in routine.body:
        if type(statement) is Assign and not statement.target.mutable:
            target, value = statement.target, at_rest(statement.value)
            if target not in values and (type(value) is Const or type(value) is Var):
                values[target] = value
            elif target not in values:
                values[target] = copy = Var(target.type)
                short.append(Assign(copy, value))
            if type(value) is Load:
                held[value.base, value.offset] = values[target]
        elif type(statement) is Store:
            place, value = statement.target, at_rest(statement.value)
            if not _is_same(held.pop((place.base, place.offset), None), value):
                short.append(Store(place, value))
        else:
            return routine.body
    return [If(is_busy, routine.body, without_dead_code(short))]


def _is_same(first: Expr | None, second: Expr) -> bool:
    return first is second or (first is FALSE and type(second) is Const and not second.value)
