"""What the names in a block's step stand for while it is lowered, and the arithmetic on them."""

from __future__ import annotations

from typing import Any, NamedTuple

from plc import ir
from plc.library.values import GOOD, QUALITY
from plc.model.datatypes import BOOL, DINT, LINT, LREAL, DataType, Kind, common_type
from plc.model.lazy_dataclasses import dataclass


class Symbol(NamedTuple):
    """A value that is known only in the scan. Anything else in a step is a plain Python value."""

    expr: ir.Expr
    quality: ir.Expr = GOOD


@dataclass(frozen=True)
class Array:
    name: str
    type: DataType
    address: ir.Expr
    quality_address: ir.Expr | None

    def __len__(self) -> int:
        return self.type.length

    def place(self, index: ir.Expr) -> ir.Load:
        return ir.element(self.type.element, self.address, index)

    def quality_place(self, index: ir.Expr) -> ir.Load | None:
        return None if self.quality_address is None else ir.element(QUALITY, self.quality_address, index)


def as_type(value: Any, datatype: DataType) -> ir.Expr:
    return ir.convert(value.expr, datatype) if isinstance(value, Symbol) else ir.const(datatype, value)


def unify(first: Any, second: Any) -> tuple[ir.Expr, ir.Expr]:
    """A Python number takes the type of the other side; two symbols widen to one type."""
    types = [value.expr.type for value in (first, second) if isinstance(value, Symbol)]
    if len(types) == 2:
        others = [each for each in types if each.kind is not Kind.BOOL] or types  # a BOOL counts as 0 or 1
        fallback = LREAL if any(each.kind is Kind.REAL for each in types) else LINT
        common = common_type(others[0], others[-1]) or fallback
    else:
        common = types[0] if types else {bool: BOOL, int: DINT, float: LREAL}[type(first)]
    return as_type(first, common), as_type(second, common)


def quality_of(value: Any) -> ir.Expr:
    return value.quality if isinstance(value, Symbol) else GOOD


def choose(condition: ir.Expr, if_true: Any, if_false: Any) -> Symbol:
    value = ir.select(condition, *unify(if_true, if_false))
    return Symbol(value, ir.select(condition, quality_of(if_true), quality_of(if_false)))


def within(index: ir.Expr, count: int) -> ir.Expr:
    wide = ir.convert(index, LINT)
    return ir.op("and", ir.op("ge", wide, ir.Const(LINT, 0)), ir.op("lt", wide, ir.Const(LINT, count)))
