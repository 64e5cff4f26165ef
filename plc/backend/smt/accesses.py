"""Loads, stores and copies at addresses that a scan works out. Each is a choice among the places that it may mean."""

from __future__ import annotations

from plc.backend.smt.addresses import possible_values
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.memory import LARGE_ARRAY, MemoryPlan, SymbolicMemory
from plc.backend.smt.terms import Term, variable
from plc.model.datatypes import DataType

MOST_PLACES = 2048  # that one computed index may choose from
_MOST_PLACES_IN_A_SURVEY = 32
_MOST_COPIED = 65_536  # bytes


class Accesses:
    def __init__(self, algebra: Algebra, memory: SymbolicMemory, plan: MemoryPlan, path: list[Term]) -> None:
        """`path` is the execution's own list of the conditions under which the current statement runs."""
        self._algebra, self._memory, self._plan, self._path = algebra, memory, plan, path
        # While the constants are not known, an index that is one would seem to reach all of memory.
        self._most_places = _MOST_PLACES_IN_A_SURVEY if plan.may_change is None else MOST_PLACES
        self.is_rehearsal = False  # of a loop, which skips what is computed
        self.is_rough = False  # whether an index was left free
        self.wide_stores: list[range] = []  # memory that must be left unmodelled
        self.pieces_copied = 0

    def shifted(self, address: Term, distance: int) -> int | Term:
        if address.is_constant:
            return int(address.value) + distance
        return self._algebra.op("add", address, self._algebra.constant(address.type, distance))

    def _places(self, address: Term, size: int) -> range:
        """Those that lie in memory, where every address of a real scan does."""
        places = possible_values(address, self._path)
        first = places.start if places.start >= 0 else places.start % places.step
        return range(first, min(places.stop, len(self._plan.initial) - size + 1), places.step)

    def load(self, address: int | Term, datatype: DataType, is_typed: bool) -> Term:
        if isinstance(address, int):
            if not 0 <= address <= len(self._plan.initial) - datatype.width:
                return variable(datatype, "a place outside memory")  # on a path that no real scan takes
            if is_typed:
                self._memory.cells.note_access(address, datatype)
            return self._memory.load(address, datatype)
        places = self._places(address, datatype.width)
        if self.is_rehearsal or not 0 < len(places) <= self._most_places:
            self.is_rough = True
            return variable(datatype, LARGE_ARRAY)
        found = None
        for place in reversed(places):
            self._path.append(is_there := self._algebra.compare("eq", address, place))
            value = self.load(place, datatype, is_typed)
            self._path.pop()
            found = value if found is None else self._algebra.select(is_there, value, found)
        assert found is not None
        return found

    def store(self, address: int | Term, value: Term, is_typed: bool) -> None:
        algebra, width = self._algebra, value.type.width
        if isinstance(address, int):
            places = range(address, address + (0 <= address <= len(self._plan.initial) - width))
        elif address.low >= 0 and self._plan.unmodelled.find(0, address.low, address.high + width) < 0:
            return  # which spares the search for its places
        elif self.is_rehearsal or self._is_left_unmodelled(places := self._places(address, width), width):
            return
        for place in places:
            if is_typed:
                self._memory.cells.note_access(place, value.type, is_store=True)
            is_there = algebra.true if isinstance(address, int) else algebra.compare("eq", address, place)
            self._path.append(is_there)
            self._memory.store(place, value, is_there)
            self._path.pop()

    def _is_left_unmodelled(self, places: range, size: int) -> bool:
        if not places or self._plan.unmodelled.find(0, places[0], places[-1] + size) < 0:
            return True
        if len(places) <= self._most_places and len(places) * size <= _MOST_COPIED:
            return False
        self.is_rough = True
        self.wide_stores.append(range(places[0], places[-1] + size))
        return True

    def copy(self, target: Term, origin: Term, size: int) -> None:
        targets, origins = self._places(target, size), self._places(origin, size)
        if (self.is_rehearsal and len(targets) > 1) or self._is_left_unmodelled(targets, size):
            return
        done = 0
        while done < size:
            datatype = self._memory.cells.piece_to_copy((origins or targets)[0] + done, targets[0] + done, size - done)
            self.store(self.shifted(target, done), self.load(self.shifted(origin, done), datatype, False), False)
            done += datatype.width
            self.pieces_copied += 1
