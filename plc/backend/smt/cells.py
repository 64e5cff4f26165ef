"""Cuts a program's memory into cells, each of which holds one term.

Any cut gives a correct model, since an access that does not match its cells is put together from their bytes. A cut
that follows the program's own accesses only gives a simpler one.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from plc.backend.smt.terms import UNSIGNED, plain_type
from plc.model.datatypes import USINT, DataType, Kind
from plc.model.program import Signal


class Cell(NamedTuple):
    offset: int
    type: DataType

    @property
    def end(self) -> int:
        return self.offset + self.type.width


class Cells:
    def __init__(self, signals: Iterable[Signal], fixed: Iterable[Cell]) -> None:
        """The signals' types are a hint for what is only ever copied. The `fixed` cells are never cut otherwise."""
        self._signals = sorted(signals, key=lambda signal: signal.offset)
        self._starts = [signal.offset for signal in self._signals]
        self._fixed = list(fixed)
        self._accesses: dict[tuple[int, int], DataType] = {}  # by width and offset
        self._in_stored_words: set[int] = set()  # bytes that may get any value, even if they are read as BOOLs
        self.cut_again()

    def cut_again(self) -> None:
        """Follows the accesses so far, the narrowest first."""
        self._by_byte: dict[int, Cell] = {}
        self.has_misfits = False
        accessed = (
            Cell(offset, UNSIGNED[width] if width == 1 and offset in self._in_stored_words else datatype)
            for (width, offset), datatype in sorted(self._accesses.items())
        )
        for cell in (*self._fixed, *accessed):
            self._claim(cell)

    def note_access(self, offset: int, datatype: DataType, is_store: bool = False) -> None:
        if is_store and datatype.width > 1:
            self._in_stored_words.update(range(offset, offset + datatype.width))
        key = (datatype.width, offset)
        if (earlier := self._accesses.get(key)) is None:
            self._accesses[key] = datatype
            self.has_misfits |= not self._claim(Cell(offset, datatype)) and self.at(offset) != (offset, datatype)
        elif earlier is not datatype and {earlier.kind, datatype.kind} & {Kind.BOOL, Kind.REAL}:
            self._accesses[key] = UNSIGNED[datatype.width]  # only an integer can hold every pattern of bits
            self.has_misfits |= earlier.kind in (Kind.BOOL, Kind.REAL)

    def at(self, offset: int) -> Cell:
        """The cell that has this byte."""
        if offset not in self._by_byte:
            self._claim(Cell(offset, USINT))
        return self._by_byte[offset]

    def piece_to_copy(self, origin: int, target: int, size: int) -> DataType:
        """The type in which to copy the first of so many bytes."""
        known = (self._by_byte.get(offset) for offset in (origin, target))
        starting = (cell.type for cell in known if cell and cell.offset in (origin, target))
        datatype = next(starting, None) or self._hint(origin) or self._hint(target) or USINT
        datatype = datatype if datatype.width <= size else USINT
        for offset in (origin, target):
            self._claim(Cell(offset, datatype))
        own = self.at(origin)
        return own.type if own.offset == origin and own.type.width <= size else USINT

    def _hint(self, offset: int) -> DataType | None:
        place = bisect_right(self._starts, offset) - 1
        if place < 0 or (signal := self._signals[place]).type.kind is Kind.STRING:
            return None
        into = offset - signal.offset
        return plain_type(signal.type) if into < signal.type.size and into % signal.type.width == 0 else None

    def _claim(self, cell: Cell) -> bool:
        own = range(cell.offset, cell.end)
        if is_vacant := not any(map(self._by_byte.__contains__, own)):
            self._by_byte.update(dict.fromkeys(own, cell))
        return is_vacant
