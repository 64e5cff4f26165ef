"""A value in each of many lanes, and how such values are built so that equal ones are the same object."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from typing import Any

from plc.ir.operations import evaluate
from plc.model.datatypes import BOOL, DataType, Kind, Value
from plc.model.lazy_dataclasses import dataclass


@dataclass(eq=False)
class Column:
    """`args` are the offsets of a "load", the values of a "const", or an operation's columns.

    A constant that is the same in every lane has one value. Two more kinds are only stored, to a place that all lanes
    share. The columns of a "last" say which lanes store, and what. Those of a "total" are what goes into a value that
    each lane hands to the next, as in `sum := sum + out`.
    """

    type: DataType
    name: str
    args: tuple[Any, ...]

    @property
    def is_uniform(self) -> bool:
        return self.name == "const" and len(self.args) == 1

    @property
    def is_for_all_lanes(self) -> bool:
        return self.name in ("last", "total")

    def keys(self) -> tuple[object, ...]:
        """Of a "const" or a "load", to compare lanes by, since -0.0 == 0.0."""
        return (
            tuple(map(self.type.pack, self.args)) if self.name == "const" and self.type.kind is Kind.REAL else self.args
        )

    @cached_property
    def covered(self) -> frozenset[int]:
        """The bytes of a "load", in all lanes."""
        return frozenset([offset + byte for byte in range(self.type.width) for offset in self.args])

    @cached_property
    def distances(self) -> tuple[int, ...]:
        """Of a "load", from its first lane."""
        first = self.args[0]
        return tuple([offset - first for offset in self.args])


def with_operands(results: Iterable[Column], known: Container[Column] = ()) -> list[Column]:
    """Each comes after those that it is worked out from. It does not look into those that are `known`."""
    used: dict[Column, None] = {}

    def visit(column: Column) -> None:
        if column not in used and column not in known:
            for arg in () if column.name in ("const", "load") else column.args:
                visit(arg)
            used[column] = None

    for result in results:
        visit(result)
    return list(used)


class Columns:
    def __init__(self, lanes: int) -> None:
        self._lanes = lanes
        self._made: dict[object, Column] = {}
        self.true, self.false = self.constant(BOOL, [True]), self.constant(BOOL, [False])

    def spread(self, values: Sequence[Any]) -> Sequence[Any]:
        """One for each lane."""
        return values if len(values) > 1 else tuple(values) * self._lanes

    def constant(self, datatype: DataType, values: Sequence[Value]) -> Column:
        column = Column(datatype, "const", tuple(values))
        keys = column.keys()
        if keys.count(keys[0]) == len(keys):
            keys, column.args = keys[:1], column.args[:1]
        return self._made.setdefault((datatype.name, keys), column)

    def place(self, datatype: DataType, offsets: Sequence[int]) -> Column:
        column = Column(datatype, "load", tuple(self.spread(offsets)))
        return self._made.setdefault((datatype.name, "load", column.args), column)

    def logic(self, name: str, *args: Column) -> Column:
        return self.operation(BOOL, name, *args)

    def operation(self, result: DataType, name: str, *args: Column) -> Column:
        key = (result.name, name, args)
        if key not in self._made:
            self._made[key] = self._simplified(result, name, args) or Column(result, name, args)
        return self._made[key]

    def _simplified(self, result: DataType, name: str, args: tuple[Column, ...]) -> Column | None:
        if name == "select":
            return self._simplified_select(*args)
        if name != "last" and all(arg.name == "const" for arg in args):
            is_uniform = all(arg.is_uniform for arg in args)
            lanes = zip(*(arg.args if is_uniform else self.spread(arg.args) for arg in args), strict=True)
            return self.constant(result, [evaluate(name, result, args[0].type, lane) for lane in lanes])
        if name in ("and", "or"):
            known, other = args if args[0].is_uniform else args[::-1]
            if known is other:
                return other
            if known.is_uniform and (result.kind is Kind.BOOL or not known.args[0]):
                return other if bool(known.args[0]) == (name == "and") else known
        return None

    def _simplified_select(self, condition: Column, if_true: Column, if_false: Column) -> Column | None:
        if if_true is if_false:
            return if_true
        if condition.is_uniform:
            return if_true if condition.args[0] else if_false
        if condition.name == if_true.name == if_false.name == "const":
            lanes = zip(*(self.spread(each.args) for each in (condition, if_true, if_false)), strict=True)
            return self.constant(if_true.type, [first if chosen else second for chosen, first, second in lanes])
        if condition.name == "not":
            return self.operation(if_true.type, "select", condition.args[0], if_false, if_true)
        if if_true is self.true or if_false is self.false:
            return self.logic(*(("or", condition, if_false) if if_true is self.true else ("and", condition, if_true)))
        return None
