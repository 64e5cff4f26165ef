"""Builds an `If`, or where its arms only store a little, code with no branch to mispredict."""

from __future__ import annotations

from collections.abc import Sequence

from plc.ir.build import let, select
from plc.ir.nodes import Const, Expr, If, Load, Op, Statement, Store, Var

_MOST_STORES = 2
_CHEAP = frozenset(("add", "sub", "neg", "not", "and", "or", "xor", "select", "eq", "ne", "lt", "le", "gt", "ge"))


def branch(condition: Expr, then: Sequence[Statement], otherwise: Sequence[Statement]) -> list[Statement]:
    if type(condition) is Const:
        return list(then if condition.value else otherwise)
    stores = [each for each in (*then, *otherwise) if type(each) is Store and _is_cheap(each.value, 2)]
    if len(stores) != len(then) + len(otherwise) or len(stores) > _MOST_STORES:
        return [If(condition, then, otherwise)]
    if any(type(store.target.base) not in (type(None), Var) for store in stores):
        return [If(condition, then, otherwise)]
    if len(then) == len(otherwise) == 1 and _same_place(stores[0].target, stores[1].target):
        return [Store(stores[0].target, select(condition, stores[0].value, stores[1].value), source=stores[0].source)]
    code: list[Statement] = []
    condition = let(code, condition)
    for position, store in enumerate(stores):
        arms = (store.value, store.target) if position < len(then) else (store.target, store.value)
        code.append(Store(store.target, select(condition, *arms), source=store.source))
    return code


def _is_cheap(expr: Expr, depth: int) -> bool:
    if type(expr) is Op:
        return depth > 0 and expr.name in _CHEAP and all(_is_cheap(arg, depth - 1) for arg in expr.args)
    return True


def _same_place(first: Load, second: Load) -> bool:
    return (first.offset, first.base, first.type) == (second.offset, second.base, second.type)
