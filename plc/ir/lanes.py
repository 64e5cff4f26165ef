"""Works out what several alike runs of statements do, side by side, each run in a lane of its own.

The result has no order and no branch: it gives the last value of each place that is written, from what memory held
at the start. That is right only if no lane sees another's stores, which `in_lanes` proves from the addresses.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plc.ir.nodes import Assign, Call, Const, If, Load, Op, Scope, Statement, Store, Var
from plc.ir.operations import COMPARISONS, evaluate
from plc.model.datatypes import DataType, Kind, Value

_ON_ANY_TYPE = frozenset((*COMPARISONS, "add", "sub", "mul", "min", "max", "and", "or", "xor", "not", "select"))
_ON_REALS = frozenset(("div", "neg", "abs", "sqrt"))


@dataclass(slots=True, eq=False)
class Column:
    """A value in each lane. `args` are the values of a "const", the offsets of a "load", or an operation's columns."""

    type: DataType
    name: str
    args: tuple[Any, ...]


Stores = dict[Column, Column]  # each value, by the "load" that would read its place
_Variables = dict[tuple[Var, ...], Column]


class _NotAlike(Exception):
    pass


def in_lanes(runs: Sequence[Sequence[Statement]]) -> Stores | None:
    """None if the runs differ in more than constants and addresses, depend on each other, or cannot be vectors."""
    lanes = _Lanes()
    try:
        lanes.run(runs, {})
    except _NotAlike:
        return None
    return lanes.stores if lanes.are_apart() else None


def _same(items: Sequence[Any]) -> Any:
    if items.count(items[0]) != len(items):
        raise _NotAlike
    return items[0]


def _has_vector_form(name: str, result: DataType, operand: DataType) -> bool:
    if name == "convert":
        return result.kind in (Kind.REAL, Kind.BOOL) or operand.kind is not Kind.REAL
    return name in _ON_ANY_TYPE or (name in _ON_REALS and operand.kind is Kind.REAL)


class _Lanes:
    """Each method takes one node from every lane."""

    def __init__(self) -> None:
        self.stores: Stores = {}
        self._read: set[Column] = set()  # the places whose value from the start is used
        self._columns: dict[object, Column] = {}

    def are_apart(self) -> bool:
        """Lanes may share a place that each writes before it reads, like a function's frame."""
        owners: dict[int, tuple[Column, int]] = {}
        for place in (*self.stores, *self._read):
            for offset in place.args:
                for byte in range(offset, offset + place.type.width):
                    owner = owners.setdefault(byte, (place, offset)) if place in self.stores else owners.get(byte)
                    if owner not in (None, (place, offset)):
                        return False
        return all(len(set(place.args)) == len(place.args) for place in self._read if place in self.stores)

    def run(self, bodies: Sequence[Sequence[Statement]], variables: _Variables) -> None:
        _same([len(body) for body in bodies])
        for statements in zip(*bodies, strict=True):
            self._statement(statements, variables)

    def _statement(self, nodes: Sequence[Any], variables: _Variables) -> None:
        kind = _same([type(node) for node in nodes])
        if kind is Assign and not any(node.target.mutable for node in nodes):
            variables[tuple(node.target for node in nodes)] = self._value([node.value for node in nodes], variables)
        elif kind is Store:
            place = self._place([node.target for node in nodes], variables)
            self.stores[place] = self._value([node.value for node in nodes], variables)
            _same([place.type, self.stores[place].type])
        elif kind is If:
            self._if(nodes, variables)
        elif kind is Scope:
            self.run([node.body for node in nodes], variables)
        elif kind is Call and (routine := _same([node.routine for node in nodes])).inline:
            args = (self._value(each, variables) for each in zip(*(node.args for node in nodes), strict=True))
            names = ((parameter,) * len(nodes) for parameter in routine.parameters)
            self.run([routine.body] * len(nodes), dict(zip(names, args, strict=True)))
        else:
            raise _NotAlike

    def _if(self, nodes: Sequence[If], variables: _Variables) -> None:
        condition, before, arms = self._value([node.condition for node in nodes], variables), self.stores, []
        for bodies in ([node.then for node in nodes], [node.otherwise for node in nodes]):
            self.stores = dict(before)
            self.run(bodies, variables)
            arms.append(self.stores)
        self.stores = {
            place: self._operation(place.type, "select", (condition, *(self._held(place, arm) for arm in arms)))
            for place in arms[0] | arms[1]
        }

    def _held(self, place: Column, stores: Stores) -> Column:
        if place not in stores:
            self._read.add(place)
        return stores.get(place, place)

    def _place(self, nodes: Sequence[Load], variables: _Variables) -> Column:
        offsets = [node.offset for node in nodes]
        if _same([node.base is not None for node in nodes]):
            base = self._value([node.base for node in nodes], variables)
            if base.name != "const":
                raise _NotAlike
            offsets = [offset + start for offset, start in zip(offsets, base.args, strict=True)]
        return self._column(_same([node.type for node in nodes]), "load", tuple(offsets))

    def _value(self, nodes: Sequence[Any], variables: _Variables) -> Column:
        kind, datatype = _same([(type(node), node.type) for node in nodes])
        if kind is Const:
            return self._constant(datatype, [node.value for node in nodes])
        if kind is Load:
            return self._held(self._place(nodes, variables), self.stores)
        if kind is Op:
            name = _same([node.name for node in nodes])
            args = [self._value(each, variables) for each in zip(*(node.args for node in nodes), strict=True)]
            return self._operation(datatype, name, tuple(args))
        bound = variables.get(tuple(nodes))
        if bound is None or bound.type != datatype:
            raise _NotAlike
        return bound

    def _operation(self, result: DataType, name: str, args: tuple[Column, ...]) -> Column:
        if name == "select" and args[1] is args[2]:
            return args[1]
        if name == "select" and args[0].name == "const" and len(set(args[0].args)) == 1:
            return args[1] if args[0].args[0] else args[2]
        if all(arg.name == "const" for arg in args):
            lanes = list(zip(*(arg.args for arg in args), strict=True))
            return self._constant(result, [evaluate(name, result, args[0].type, lane) for lane in lanes])
        if not _has_vector_form(name, result, args[0].type):
            raise _NotAlike
        return self._column(result, name, args)

    def _constant(self, datatype: DataType, values: list[Value]) -> Column:
        key = (datatype.name, *map(datatype.pack, values))  # by their bytes, since -0.0 == 0.0
        return self._columns.setdefault(key, Column(datatype, "const", tuple(values)))

    def _column(self, datatype: DataType, name: str, args: tuple[Any, ...]) -> Column:
        return self._columns.setdefault((datatype.name, name, args), Column(datatype, name, args))
