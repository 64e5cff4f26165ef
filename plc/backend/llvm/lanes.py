"""Writes alike runs of statements as a loop, each turn of which works out one vector of lanes.

Moving values into vectors and out again costs more than most arithmetic. So where one call runs several scans, what is
private to the lanes (`plc.ir.privacy`) stays in vectors from the first to the last, on a *shelf* in the stack:

    if this is the first scan:  load what is kept, and put it on the shelf
    take it from the shelf, load the rest, and work out the results
    if this is the last scan:   store all results
    else:                       store those that are not deferred, and put those that are kept on the shelf

The shelf is at `%o`, where the code for forcing has its overlay. Its first two bytes tell the first and the last scan.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate

from plc.backend.llvm.lane_moves import Moves, Turns
from plc.backend.llvm.lane_operations import Vectors
from plc.backend.llvm.lane_rows import RowPlan, word_of
from plc.backend.llvm.operations import Instructions
from plc.ir.columns import Column, with_operands
from plc.ir.lanes import Lanes, Stores
from plc.ir.privacy import Private

SHELF_START = 64
_VECTOR = 32  # bytes
_IS_FIRST, _IS_LAST = 0, 1

_Values = dict[Column, str]


class LanesFunction:
    def __init__(self, code: Instructions, lanes: Lanes, private: Private, shelf_start: int) -> None:
        self._code, self._lanes, self._word = code, lanes, word_of(lanes)
        self._kept = [place for place in with_operands(lanes.stores.values()) if place in private.kept]
        self._shown = {place: value for place, value in lanes.stores.items() if place not in private.deferred}
        self._plans: dict[object, RowPlan] = {}
        self._shelf_start = shelf_start

    def write(self) -> int:
        """The function's whole body. Returns the bytes that it takes of the shelf."""
        count, width, lines = self._lanes.count, _VECTOR // self._word, self._code.lines
        whole, size = Turns(range(count - count % width), width), 0
        if whole.lanes:
            before = self._same_in_every_turn(whole)
            if any(place not in before for place in self._kept) or len(self._shown) < len(self._lanes.stores):
                is_alone = self._code.emit(f"and i1 {self._flag(_IS_FIRST)}, {self._flag(_IS_LAST)}")
                lines.append(f"br i1 {is_alone}, label %alone, label %several\nseveral:")
                with self._loop(whole, "shelved") as turns:
                    size = self._turn_with_shelf(turns, dict(before)) * len(whole.lanes) // width
                lines.append("br label %rest\nalone:")
            with self._loop(whole, "plain") as turns:
                self._plain_turn(turns, before)
            lines.append("br label %rest\nrest:")
        if count % width:
            self._plain_turn(Turns(range(whole.lanes.stop, count), width), {})
        return size

    @contextmanager
    def _loop(self, whole: Turns, name: str) -> Iterator[Turns]:
        lines, count = self._code.lines, len(whole.lanes) // whole.width
        lines.append(f"br label %to_{name}\nto_{name}:\nbr label %{name}\n{name}:")
        lines.append(f"%turn_{name} = phi i64 [0, %to_{name}], [%next_{name}, %end_{name}]")
        yield whole._replace(number=f"%turn_{name}")
        lines.append(f"br label %end_{name}\nend_{name}:\n%next_{name} = add i64 %turn_{name}, 1")
        has_more = self._code.emit(f"icmp ult i64 %next_{name}, {count}")
        lines.append(f"br i1 {has_more}, label %{name}, label %after_{name}\nafter_{name}:")

    def _same_in_every_turn(self, whole: Turns) -> _Values:
        """Works out, before the loop, what comes from inputs that all the vectors share."""
        same: dict[Column, None] = {}
        values: _Values = {}
        if len(whole.lanes) == whole.width:
            return values
        for column in with_operands(self._lanes.stores.values()):
            if column.name in ("const", "load"):
                items = column.keys()[: whole.lanes.stop]
                is_same = items[whole.width :] == items[: -whole.width]
            else:
                is_same = all(arg in same for arg in column.args)
            if is_same:
                same[column] = None
        self._vectors(Turns(range(whole.width), whole.width), values, same, {})
        return values

    def _vectors(self, turns: Turns, values: _Values, wanted: Iterable[Column], stores: Stores) -> Vectors:
        """Adds the `wanted` columns to the `values`, and makes the `stores`."""
        missing = with_operands(wanted, values)
        loads = tuple(column for column in missing if column.name == "load")
        if (key := (loads, tuple(stores))) not in self._plans:
            self._plans[key] = RowPlan(self._lanes, loads, stores)
        vectors = Vectors(self._code, Moves(self._code, self._plans[key], turns), values)
        vectors.work_out(missing)
        vectors.store(stores, self._lanes.totals)
        return vectors

    def _plain_turn(self, turns: Turns, values: _Values) -> None:
        self._vectors(turns, values, self._lanes.stores.values(), self._lanes.stores)

    def _turn_with_shelf(self, turns: Turns, values: _Values) -> int:
        """Returns the bytes that one turn takes of the shelf."""
        stores, lines, emit = self._lanes.stores, self._code.lines, self._code.emit
        kept = [place for place in self._kept if place not in values]
        carried = {place: stores[place] for place in kept if place in stores}
        *starts, size = accumulate((turns.width * max(place.type.width, self._word) for place in kept), initial=0)
        own = emit(f"getelementptr i8, ptr %o, i64 {emit(f'mul i64 {turns.number}, {size}')}")
        shelf = {
            place: emit(f"getelementptr i8, ptr {own}, i64 {self._shelf_start + start}")
            for place, start in zip(kept, starts, strict=True)
        }

        def shelve(vectors: Vectors, columns: Stores) -> None:
            for place, column in columns.items():
                lines.append(f"store {vectors.kind(place.type)} {vectors.value(column)}, ptr {shelf[place]}, align 4")

        lines.append(f"br i1 {self._flag(_IS_FIRST)}, label %first, label %any, !prof !1\nfirst:")
        shelve(vectors := self._vectors(turns, dict(values), kept, {}), {place: place for place in kept})
        lines.append("br label %any\nany:")
        values |= {place: emit(f"load {vectors.kind(place.type)}, ptr {shelf[place]}, align 4") for place in kept}
        self._vectors(turns, values, (*carried.values(), *self._shown.values()), {})
        lines.append(f"br i1 {self._flag(_IS_LAST)}, label %last, label %early, !prof !1\nlast:")
        self._plain_turn(turns, dict(values))
        lines.append("br label %done\nearly:")
        shelve(self._vectors(turns, values, (), self._shown), carried)
        lines.append("br label %done\ndone:")
        return size

    def _flag(self, offset: int) -> str:
        pointer = self._code.emit(f"getelementptr i8, ptr %o, i64 {offset}")
        return self._code.bit(self._code.emit(f"load i8, ptr {pointer}"))
