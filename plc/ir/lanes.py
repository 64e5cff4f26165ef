"""Works out what several alike runs of statements do, side by side, each run in a lane of its own.

The result has no order and no branch: it gives the last value of each place that is written, from what memory held
at the start. That is right only if no lane sees another's stores, which `in_lanes` proves from the addresses.

    IF manual THEN out := by_hand; RETURN; END_IF;      out := select(manual, by_hand, gain * error)
    out := gain * error;
"""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from plc.ir.columns import Column, Columns, with_operands
from plc.ir.nodes import Assign, Call, Const, Copy, Exit, If, Label, Load, Op, Scope, Statement, Store, Var
from plc.ir.operations import LIBM
from plc.model.datatypes import BOOL, USINT, Kind
from plc.model.lazy_dataclasses import dataclass

_MOST_PLACES = 300
_MOST_NODES = 5000

Stores = dict[Column, Column]  # each value, by the "load" that would read its place
_Variables = dict[tuple[Var, ...], Column]


@dataclass(eq=False)
class Lanes:
    count: int
    stores: Stores
    read: set[Column]  # the places whose value from the start is used
    work: float  # the nodes that one run would go through by itself, if each condition held half of the time
    has_left: bool  # whether every lane has left for a scope around the runs. If not, none has
    totals: Stores  # what one lane makes of each place that holds a "total"
    sources: Sequence[Statement] = ()  # those of a body that it stands for


class _NotAlike(Exception):
    pass


class _Leaving(NamedTuple):
    label: Label | tuple[Label, ...]
    lanes: Column
    stores: Stores


def in_lanes(runs: Sequence[Sequence[Statement]], zeros: Set[int] = frozenset()) -> Lanes | None:
    """None if the runs differ in more than constants and addresses, depend on each other, or cannot be vectors.

    The bytes `zeros` are known to be 0 at the start.
    """
    walk = _Walk(len(runs), zeros)
    try:
        walk.run(runs, {})
    except _NotAlike:
        return None
    has_left = bool(walk.leavings)
    if has_left and walk.leavings[0].lanes is not walk.columns.true:
        return None
    handed_on = {place for place in walk.read if place in walk.stores and _is_shared(place)}
    if not _are_apart(walk.stores, (walk.read | walk.read_as_zero) - handed_on):
        return None
    lanes = Lanes(len(runs), walk.stores, walk.read, walk.work, has_left, {})
    return lanes if not handed_on or _set_totals_apart(lanes, handed_on) else None


def _set_totals_apart(lanes: Lanes, handed_on: set[Column]) -> bool:
    """False if what lanes hand on goes into anything but such places, since vectors cannot wait for it."""
    in_turn = set(handed_on)
    for column in with_operands(lanes.stores.values()):
        if column.name not in ("const", "load") and not in_turn.isdisjoint(column.args):
            in_turn.add(column)
    lanes.totals = {place: value for place, value in lanes.stores.items() if place in handed_on or value in in_turn}
    for place, value in lanes.totals.items():
        steps = [each for each in with_operands([value]) if each in in_turn and each.name != "load"]
        given = [each for each in (value, *(arg for step in steps for arg in step.args)) if each not in in_turn]
        lanes.stores[place] = Column(place.type, "total", tuple(dict.fromkeys(given)))
    return all(_is_shared(place) and value.name != "last" for place, value in lanes.totals.items())


def _are_apart(stores: Stores, read: set[Column]) -> bool:
    """Lanes may share a place that each writes before it reads, like a function's frame."""
    written: set[int] = set()
    for place in stores:
        own, starts = place.covered, len(set(place.args))
        if len(own) != starts * place.type.width or not own.isdisjoint(written):
            return False
        if place in read and starts != len(place.args):
            return False
        written |= own
    return all(place in stores or written.isdisjoint(place.covered) for place in read)


def _same(items: Sequence[Any]) -> Any:
    if items.count(items[0]) != len(items):
        raise _NotAlike
    return items[0]


def _distinct(nodes: Sequence[Any]) -> tuple[Any, ...]:
    return (nodes[0],) if nodes.count(nodes[0]) == len(nodes) else tuple(nodes)


class _Walk:
    """Each method takes one node from every lane, or one that all lanes share, as they do within a routine."""

    def __init__(self, count: int, zeros: Set[int]) -> None:
        self.columns, self._zeros = Columns(count), zeros
        self.stores: Stores = {}
        self.read: set[Column] = set()
        self.read_as_zero: set[Column] = set()
        self.leavings: list[_Leaving] = []  # the exits whose scopes have not ended yet
        self._running = self.columns.true  # which lanes reach this statement
        self.work, self._share, self._nodes = 0.0, 1.0, 0

    def run(self, bodies: Sequence[Sequence[Statement]], variables: _Variables) -> None:
        _same([len(body) for body in bodies])
        for statements in zip(*bodies, strict=True):
            if self._running is self.columns.false:
                return
            self._statement(_distinct(statements), variables)

    def _count_node(self) -> None:
        self.work += self._share
        self._nodes += 1
        if self._nodes > _MOST_NODES or len(self.stores) > _MOST_PLACES:
            raise _NotAlike

    def _statement(self, nodes: Sequence[Any], variables: _Variables) -> None:
        kind = _same([type(node) for node in nodes])
        self._count_node()
        if kind is Assign and not any(node.target.mutable for node in nodes):
            value = self._value([node.value for node in nodes], variables)
            variables[_distinct([node.target for node in nodes])] = value
        elif kind is Store:
            place = self._place([node.target for node in nodes], variables)
            self.stores[place] = self._value([node.value for node in nodes], variables)
            _same([place.type, self.stores[place].type])
        elif kind is Copy and all(node.clears for node in nodes) and nodes[0].size <= _MOST_PLACES:
            starts = self._addresses([node.target for node in nodes], variables)
            for byte in range(_same([node.size for node in nodes])):
                place = self.columns.place(USINT, [start + byte for start in starts])
                self.stores[place] = self.columns.constant(USINT, [0])
        elif kind is If:
            self._if(nodes, variables)
        elif kind is Scope:
            self._scope(nodes, variables)
        elif kind is Exit:
            self.leavings.append(_Leaving(_distinct([node.label for node in nodes]), self._running, dict(self.stores)))
            self._running = self.columns.false
        elif kind is Call:
            routine = _same([node.routine for node in nodes])
            args = (self._value(each, variables) for each in zip(*(node.args for node in nodes), strict=True))
            self.run([routine.body], {(name,): arg for name, arg in zip(routine.parameters, args, strict=True)})
        else:
            raise _NotAlike

    def _if(self, nodes: Sequence[If], variables: _Variables) -> None:
        columns, condition = self.columns, self._value([node.condition for node in nodes], variables)
        bodies = [node.then for node in nodes], [node.otherwise for node in nodes]
        if condition.is_uniform:
            self.run(bodies[not condition.args[0]], variables)
            return
        before, running, share, leavings = self.stores, self._running, self._share, len(self.leavings)
        arms, going_on, shares = [], columns.false, 0.0
        for body, holds in zip(bodies, (condition, columns.logic("not", condition)), strict=True):
            self.stores, self._running, self._share = dict(before), columns.logic("and", running, holds), share / 2
            self.run(body, variables)
            if self._running is not columns.false:
                arms.append(self.stores)
                going_on, shares = columns.logic("or", going_on, self._running), shares + self._share
        self._running, self._share = running if len(self.leavings) == leavings else going_on, shares
        self.stores = self._either(condition, *arms) if len(arms) == 2 else arms[0] if arms else before

    def _scope(self, nodes: Sequence[Scope], variables: _Variables) -> None:
        label = _distinct([node.label for node in nodes])
        running, share, outer, self.leavings = self._running, self._share, self.leavings, []
        self.run([node.body for node in nodes], variables)
        for leaving in reversed(self.leavings):
            if leaving.label == label:
                is_only_way = self._running is self.columns.false
                self.stores = (
                    leaving.stores if is_only_way else self._either(leaving.lanes, leaving.stores, self.stores)
                )
                self._running = self.columns.logic("or", self._running, leaving.lanes)
        further = [leaving for leaving in self.leavings if leaving.label != label]
        self._running, self._share, self.leavings = self._running if further else running, share, outer + further

    def _either(self, condition: Column, if_true: Stores, if_false: Stores) -> Stores:
        merged = if_true | if_false
        for place in merged:
            first, second = if_true.get(place), if_false.get(place)
            if first is second:
                continue
            may_be_left_out = any(each is None or each.name == "last" for each in (first, second))
            if may_be_left_out and place not in self.read and _is_shared(place):
                merged[place] = self._last_stored(condition, first, second)
            else:
                arms = self._held(place, if_true), self._held(place, if_false)
                merged[place] = self.columns.operation(place.type, "select", condition, *arms)
        return merged

    def _last_stored(self, condition: Column, *arms: Column | None) -> Column:
        """For a shared place that only some lanes may write, like the frame of a function that an IF calls."""
        columns, stored = self.columns, [arm for arm in arms if arm]
        lanes = (arm.args[0] if arm and arm.name == "last" else columns.true if arm else columns.false for arm in arms)
        values = [arm.args[1] if arm.name == "last" else arm for arm in stored]
        value = columns.operation(stored[0].type, "select", condition, values[0], values[-1])
        return columns.operation(value.type, "last", columns.operation(BOOL, "select", condition, *lanes), value)

    def _held(self, place: Column, stores: Stores) -> Column:
        value = stores.get(place)
        if value and value.name == "last":
            return self.columns.operation(place.type, "select", *value.args, self._held(place, {}))
        if value:
            return value
        if place.args[0] in self._zeros and place.covered <= self._zeros and not _is_shared(place):
            self.read_as_zero.add(place)
            return self.columns.constant(place.type, [place.type.wrap(0)])
        self.read.add(place)
        return place

    def _addresses(self, nodes: Sequence[Any], variables: _Variables) -> Sequence[int]:
        column = self._value(nodes, variables)
        if column.name != "const":
            raise _NotAlike
        return column.args

    def _place(self, nodes: Sequence[Load], variables: _Variables) -> Column:
        offsets, spread = [node.offset for node in nodes], self.columns.spread
        if _same([node.base is not None for node in nodes]):
            starts = self._addresses([node.base for node in nodes], variables)
            offsets = [offset + start for offset, start in zip(spread(offsets), spread(starts), strict=True)]
        return self.columns.place(_same([node.type for node in nodes]), offsets)

    def _value(self, nodes: Sequence[Any], variables: _Variables) -> Column:
        kind, datatype = _same([(type(node), node.type) for node in nodes])
        if kind is Const:
            return self.columns.constant(datatype, [node.value for node in nodes])
        if kind is Load:
            self._count_node()
            return self._held(self._place(nodes, variables), self.stores)
        if kind is Op:
            self._count_node()
            name = _same([node.name for node in nodes])
            if name in LIBM or (name == "mod" and datatype.kind is Kind.REAL):
                raise _NotAlike  # too slow to work out for the lanes that would have gone round it
            args = [self._value(each, variables) for each in zip(*(node.args for node in nodes), strict=True)]
            return self.columns.operation(datatype, name, *args)
        bound = variables.get(_distinct(nodes))
        if bound is None or bound.type != datatype:
            raise _NotAlike
        return bound


def _is_shared(place: Column) -> bool:
    return len(place.args) > 1 and place.args.count(place.args[0]) == len(place.args)
