"""Code for whole arrays: short ones are written out, and long ones get a loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from plc.ir.build import count_to, let, op
from plc.ir.nodes import Assign, Const, Expr, Load, Statement, Store, Var
from plc.model.datatypes import DINT, USINT, DataType

_LONGEST_UNROLLED = 32


def element(datatype: DataType, address: Expr, index: Expr) -> Load:
    if isinstance(index, Const):
        return Load(datatype, index.value * datatype.width, address)
    return Load(datatype, 0, op("add", address, op("mul", index, Const(DINT, datatype.width))))


def for_each(count: int, body: Callable[[Expr], Sequence[Statement]]) -> list[Statement]:
    if count > _LONGEST_UNROLLED:
        return [count_to(count, body)]
    return [statement for index in range(count) for statement in body(Const(DINT, index))]


def fill(datatype: DataType, address: Expr, count: int, value: Expr) -> list[Statement]:
    return for_each(count, lambda index: [Store(element(datatype, address, index), value)])


def or_of_bytes(code: list[Statement], address: Expr, count: int) -> Expr:
    total = Var(USINT, mutable=True)
    code.append(Assign(total, Const(USINT, 0)))
    code += for_each(count, lambda index: [Assign(total, op("or", total, element(USINT, address, index)))])
    return let(code, total)
