"""Moves the clearing of qualities, with which a program starts, into the vector stores that cover those bytes anyway.

    copy 18 zeros to pid0's qualities;  copy 18 zeros to pid1's;  …          pid0(…);  pid1(…);  …

If nothing between the two halves touches the qualities, the lanes know them to be 0 and store them all, and the first
half is left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from plc.ir.build import counted
from plc.ir.columns import Column
from plc.ir.lanes import Lanes, in_lanes
from plc.ir.nodes import Assign, Const, Copy, Statement, Store
from plc.model.datatypes import DINT, USINT

_MOST_BYTES = 4096  # of one copy, or passes of one loop
_REACH = 32  # how far from a lane's stores a byte is still worth taking along
_ZERO = Column(USINT, "const", (0,))


class Clearings:
    """It is told of each step of the body that follows the `opening`, in order."""

    def __init__(self, opening: Sequence[Statement]) -> None:
        self._opening = opening
        self._passed: list[Statement] = []
        self._moved: set[int] = set()

    @cached_property
    def _cleared(self) -> dict[Statement, set[int]]:
        cleared = {statement: _bytes_cleared(statement) for statement in self._opening}
        return cleared if all(cleared.values()) else {}

    @cached_property
    def _untouched(self) -> set[int]:
        return set().union(*self._cleared.values())

    def go_past(self, statement: Statement) -> None:
        self._passed.append(statement)

    def zeros(self) -> set[int]:
        """The bytes that are cleared, and that nothing has touched since."""
        if self._passed and self._untouched:
            effect = in_lanes([self._passed])
            if effect is None or effect.has_left:
                self._untouched.clear()
            for place in (*effect.stores, *effect.read) if effect else ():
                self._untouched.difference_update(place.covered)
        self._passed = []
        return self._untouched

    def move_into(self, lanes: Lanes) -> None:
        if not (zeros := self.zeros()):
            return
        for place in lanes.read:
            zeros -= place.covered
        overwritten = [place for place, value in lanes.stores.items() if not value.is_for_all_lanes]
        for place in overwritten:
            self._moved |= zeros & place.covered
        for place in lanes.stores:
            zeros -= place.covered
        for place in (place for place in overwritten if len(set(place.args)) == lanes.count):
            for distance in (*range(_REACH), *range(-_REACH, 0)):
                if place.args[0] + distance in zeros and zeros >= set(at := [each + distance for each in place.args]):
                    lanes.stores[Column(USINT, "load", tuple(at))] = _ZERO
                    self._moved.update(at)
                    zeros.difference_update(at)

    def still_needed(self) -> Sequence[Statement]:
        if not self._moved:
            return self._opening
        return [statement for statement, cleared in self._cleared.items() if not cleared <= self._moved]


def _bytes_cleared(statement: Statement) -> set[int]:
    """None at all if it may do anything else."""
    match statement:
        case Copy(Const(value=start), _, size) if statement.clears and size <= _MOST_BYTES:
            return set(range(start, start + size))
        case Store(target, Const(value=0)) if target.base is None and target.type is USINT:
            return {target.offset}
    if (loop := counted(statement)) and loop[1] <= _MOST_BYTES:  # for an array of structures or instances
        index, limit, body = loop
        lanes = in_lanes([[Assign(index, Const(DINT, number)), *body] for number in range(limit)])
        if (
            lanes
            and not lanes.has_left
            and all(each.args == (0,) and each.type is USINT for each in lanes.stores.values())
        ):
            return set[int]().union(*(place.covered for place in lanes.stores))
    return set()
