"""Finds what lanes may keep to themselves while one call runs many scans, since nothing can look at memory meanwhile.

    pid0(pv := plant0, …);  pid1(pv := plant1, …);  …           total := pid0.out + pid1.out;

No other code writes `pid0.sum` or `pid0.out`, so both are *kept*: loaded in the first scan, and then held as vectors.
No other code reads `pid0.sum` either, so it is *deferred*: stored in the last scan alone. `pid0.out` is stored in each.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from plc.ir import nodes
from plc.ir.build import counted
from plc.ir.columns import Column
from plc.ir.lanes import Lanes
from plc.model.datatypes import DINT, Kind

_MOST_STATEMENTS = 20_000
_MOST_BYTES = 4_000_000

_Bounds = tuple[int, int] | None  # the least and the greatest value, if they are known


class Private(NamedTuple):
    kept: frozenset[Column] = frozenset()
    deferred: frozenset[Column] = frozenset()


class _Unknown(Exception):
    pass


def private_places(scan: Sequence[nodes.Statement], all_lanes: Sequence[Lanes]) -> list[Private]:
    """Only lanes that run once in every scan have any, and only if it is known what all other code touches."""
    others = _Footprint({statement for lanes in all_lanes for statement in lanes.sources})
    try:
        others.walk(scan, {}, is_sure=True)
    except _Unknown:
        return [Private()] * len(all_lanes)
    readers = Counter(byte for lanes in all_lanes for byte in _bytes_at(lanes.read))
    writers = Counter(byte for lanes in all_lanes for byte in _bytes_at(lanes.stores))

    def is_only(place: Column, users: Counter[int], own: int, marks: bytearray) -> bool:
        return all(users[byte] == own and not (byte < len(marks) and marks[byte]) for byte in place.covered)

    def private(lanes: Lanes) -> Private:
        kept = {place for place in lanes.read if is_only(place, writers, place in lanes.stores, others.written)}
        deferred = {
            place
            for place, value in lanes.stores.items()
            if not value.is_for_all_lanes
            and (place in kept or place not in lanes.read)
            and is_only(place, readers, place in lanes.read, others.read)
        }
        return Private(frozenset(kept), frozenset(deferred))

    return [private(lanes) if others.is_sure.get(lanes.sources[0]) else Private() for lanes in all_lanes]


def _bytes_at(places: Iterable[Column]) -> set[int]:
    return set[int]().union(*(place.covered for place in places))


class _Footprint:
    """The bytes that a scan may read and write, apart from the statements `left_out`."""

    def __init__(self, left_out: set[nodes.Statement]) -> None:
        self._left_out, self._statements = left_out, 0
        self.read, self.written = bytearray(), bytearray()
        self.is_sure: dict[nodes.Statement, bool] = {}  # whether every scan runs each of those
        self._exits: set[nodes.Label] = set()  # of the scopes that may have been left by now
        self._definitions: dict[nodes.Expr, nodes.Expr] = {}

    def walk(self, body: Sequence[nodes.Statement], bounds: dict[nodes.Expr, _Bounds], is_sure: bool) -> None:
        self._statements += len(body)
        if self._statements > _MOST_STATEMENTS:
            raise _Unknown
        for statement in body:
            if statement in self._left_out:
                if statement in self.is_sure:
                    raise _Unknown  # one scan may run it twice
                self.is_sure[statement] = is_sure and not self._exits
                continue
            match statement:
                case nodes.Assign(target, value):
                    found = self._value(value, bounds)
                    if not target.mutable:
                        bounds[target], self._definitions[target] = found, value
                case nodes.Store(target, value):
                    self._value(value, bounds)
                    self._mark(self.written, target.base, target.offset, target.type.width, bounds)
                case nodes.Copy(target, origin, size):
                    self._mark(self.written, target, 0, size, bounds)
                    self._mark(self.read, origin, 0, size, bounds)
                case nodes.If(condition, then, otherwise):
                    self._value(condition, bounds)
                    self.walk([*then, *otherwise], bounds, is_sure=False)
                case nodes.Scope() if loop := counted(statement):
                    index, limit, each_pass = loop
                    # Pass by pass where that is quick, since it may touch only one member of each element.
                    is_short = len(each_pass) * limit <= _MOST_STATEMENTS // 10
                    for bounds[index] in [(each, each) for each in range(limit)] if is_short else [(0, limit - 1)]:
                        self.walk(each_pass, bounds, is_sure=False)
                    self._exits.discard(statement.label)
                case nodes.Scope(label, inner):
                    self.walk(inner, bounds, is_sure)
                    self._exits.discard(label)
                case nodes.Exit(label):
                    self._exits.add(label)
                case nodes.Loop(inner):
                    self.walk(inner, bounds, is_sure=False)
                case nodes.Call(routine, args):
                    given = [self._value(arg, bounds) for arg in args]
                    self.walk(routine.body, dict(zip(routine.parameters, given, strict=True)), is_sure)
                case nodes.Fail():
                    raise _Unknown  # it ends a call early, and unlike a loop's fault it may leave the scan standing

    def _mark(
        self, marks: bytearray, base: nodes.Expr | None, offset: int, size: int, bounds: dict[nodes.Expr, _Bounds]
    ) -> None:
        found = (0, 0) if base is None else self._value(base, bounds)
        if found is None or found[0] + offset < 0 or found[1] + offset + size > _MOST_BYTES:
            raise _Unknown
        start, stop = found[0] + offset, found[1] + offset + size
        marks += bytes(max(0, stop - len(marks)))
        marks[start:stop] = b"\1" * (stop - start)

    def _value(self, expr: nodes.Expr, bounds: dict[nodes.Expr, _Bounds]) -> _Bounds:
        """Marks what it reads. Only the arithmetic of addresses gets bounds."""
        match expr:
            case nodes.Const(datatype, value):
                return (value, value) if datatype is DINT else None
            case nodes.Var():
                return bounds.get(expr)
            case nodes.Load(datatype, offset, base):
                self._mark(self.read, base, offset, datatype.width, bounds)
                return None
        *_, first, second = [None] + [self._value(arg, bounds) for arg in expr.args]
        if expr.type is not DINT:
            return None
        if expr.name == "select":
            first = first or self._checked_index(*expr.args[:2])
        if not first or not second:
            return None
        ends = {
            "add": [first[0] + second[0], first[1] + second[1]],
            "mul": [one * other for one in first for other in second],
            "select": [*first, *second],
        }.get(expr.name)
        return (min(ends), max(ends)) if ends and max(map(abs, ends)) <= DINT.maximum else None

    def _checked_index(self, condition: nodes.Expr, index: nodes.Expr) -> _Bounds:
        """Lowering uses an array's index as `select(lt(position, count), convert(position), 0)`, with no sign."""
        match self._definitions.get(condition, condition), index:
            case nodes.Op(_, "lt", (position, nodes.Const(_, count))), nodes.Op(_, "convert", (converted,)):
                if position is converted and type(position) is nodes.Var and not position.mutable:
                    return (0, count - 1) if position.type.kind is Kind.UNSIGNED and 0 < count <= DINT.maximum else None
        return None
