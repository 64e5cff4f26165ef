"""Writes the loads and stores of one vector's lanes. A row is turned into a vector for each of its words, and back.

Here a vector holds plain bits, as integers. `plc.backend.llvm.lane_operations` gives them their meaning.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from plc.backend.llvm.lane_rows import ROW, Record, Row, RowPlan, span_of
from plc.backend.llvm.operations import Instructions
from plc.ir.columns import Column
from plc.ir.lanes import Stores


class Turns(NamedTuple):
    """The lanes of a loop, or of one vector. If they are too few to fill that, the spare ones do as the last does."""

    lanes: range
    width: int  # the lanes of one vector
    number: str = ""  # the LLVM value that counts a loop's vectors from 0


class Moves:
    def __init__(self, code: Instructions, plan: RowPlan, turns: Turns) -> None:
        lanes, width, turn = turns
        self._code, self._emit, self._plan, self._turn = code, code.emit, plan, turn
        self.width, self.word = width, plan.word
        self._block = ROW // plan.word  # the lanes that processors shuffle quickly among themselves
        self._lanes = [*lanes, *[lanes[-1]] * (-len(lanes) % self.width)]
        self.used_lanes = min(width, len(lanes))
        self._bases: dict[Record, list[tuple[str, int]]] = {}
        self._loaded: dict[Row, list[str]] = {}

    def kind(self, size: int) -> str:
        return f"<{self.width} x i{8 * size}>"

    def resized(self, value: str, size: int, wanted: int, extension: str = "zext") -> str:
        how = "trunc" if wanted < size else extension
        return value if size == wanted else self._emit(f"{how} {self.kind(size)} {value} to {self.kind(wanted)}")

    def with_number(self, instruction: str, value: str, size: int, number: int) -> str:
        return self._emit(f"{instruction} {self.kind(size)} {value}, splat (i{8 * size} {number})")

    def table(self, kind: str, items: Sequence[bytes], lane: int = 0) -> str:
        """Loads constants, from this lane's on. There is an item for every lane, or one for all."""
        data = b"".join([items[each if len(items) > 1 else 0] for each in self._lanes])
        turn = len(items[0]) * self.width
        if not self._turn or data == data[:turn] * (len(data) // turn):
            start = self._code.constant_address(data[:turn])
        else:
            start = self._offset(self._code.constant_address(data), self._emit(f"mul i64 {self._turn}, {turn}"))
        return self._emit(f"load {kind}, ptr {self._offset(start, lane * len(items[0]))}, align 1")

    def _offset(self, pointer: str, offset: int | str) -> str:
        return self._emit(f"getelementptr i8, ptr {pointer}, i64 {offset}")

    def addresses(self, record: Record, start: int) -> list[tuple[str, int]]:
        """A pointer and an offset for each lane."""
        if record not in self._bases:
            self._bases[record] = self._find_bases(record)
        return [(base, start + distance) for base, distance in self._bases[record]]

    def _find_bases(self, record: Record) -> list[tuple[str, int]]:
        distances, width = [record[lane] for lane in self._lanes], self.width
        strides = {later - earlier for earlier, later in zip(distances, distances[width:], strict=False)}
        if len(strides) > 1:
            items = [struct.pack("<q", distance) for distance in record]
            return [(self._offset("%m", self.table("i64", items, lane)), 0) for lane in range(width)]
        base = self._offset("%m", self._emit(f"mul i64 {self._turn}, {strides.pop()}")) if strides else "%m"
        return [(base, distance) for distance in distances[:width]]

    def pointer(self, address: tuple[str, int]) -> str:
        return self._offset(*address)

    def load(self, place: Column, size: int) -> str:
        """Its bits, widened with zeros to `size` bytes."""
        return self._joined(self._loaded_pieces(place.distances, span_of(place), place.args[0], size), size)

    def _loaded_pieces(self, record: Record, wanted: Sequence[int], origin: int, size: int) -> list[str]:
        """The `wanted` bytes, at their distances from `origin` within `size` bytes, and zeros around them."""
        by_word: dict[tuple[Row, int], list[int]] = {}
        for byte in wanted:
            row = self._plan.loads[record, byte]
            by_word.setdefault((row, (byte - row.start) // self.word), []).append(byte)
        pieces = []
        for (row, index), own in by_word.items():
            word, start = self._words_of(row)[index], row.start + index * self.word
            if len(own) < min(row.size, self.word):
                word = self.with_number("and", word, self.word, sum(0xFF << 8 * (byte - start) for byte in own))
            pieces.append(self._shifted(word, self.word, start - origin, size))
        return pieces

    def _shifted(self, value: str, size: int, distance: int, wanted: int) -> str:
        """Moved up by `distance` bytes, or down, and cut or widened to `wanted` bytes."""
        if distance < 0:
            value = self.with_number("lshr", value, size, -8 * distance)
        value = self.resized(value, size, wanted)
        return self.with_number("shl", value, wanted, 8 * distance) if distance > 0 else value

    def _joined(self, pieces: Sequence[str], size: int) -> str:
        return reduce(lambda first, second: self._emit(f"or {self.kind(size)} {first}, {second}"), pieces)

    def _row_kind(self, size: int) -> str:
        return f"<{size // self.word} x i{8 * self.word}>" if size > self.word else f"i{8 * size}"

    def _words_of(self, row: Row) -> list[str]:
        if row not in self._loaded:
            kind, addresses = self._row_kind(row.size), self.addresses(row.record, row.start)
            loaded = {
                at: self._emit(f"load {kind}, ptr {self.pointer(at)}, align 1") for at in dict.fromkeys(addresses)
            }
            lanes = [loaded[at] for at in addresses]
            if row.size > self.word:
                if row.size < ROW:
                    lanes = [self._shuffle(lane, "poison", (0, 1, 0, 1), kind) for lane in lanes]
                block = self._block
                self._loaded[row] = self._transposed([self._chained(lanes[each::block]) for each in range(block)])
            else:
                vector = "zeroinitializer"
                for lane, value in enumerate(lanes):
                    vector = self._emit(f"insertelement {self.kind(row.size)} {vector}, {kind} {value}, i32 {lane}")
                self._loaded[row] = [self.resized(vector, row.size, self.word)]
        return self._loaded[row]

    def _shuffle(self, first: str, second: str, order: Sequence[int], kind: str = "") -> str:
        kind, mask = kind or self.kind(self.word), f"<{len(order)} x i32> <{', '.join(f'i32 {n}' for n in order)}>"
        return self._emit(f"shufflevector {kind} {first}, {kind} {second}, {mask}")

    def _chained(self, rows: list[str]) -> str:
        size = ROW
        while len(rows) > 1:
            kind, size = self._row_kind(size), 2 * size
            pairs = zip(rows[::2], rows[1::2], strict=True)
            rows = [self._shuffle(first, second, range(size // self.word), kind) for first, second in pairs]
        return rows[0]

    def _interleaved(self, first: str, second: str, step: int) -> list[str]:
        """The lower halves of their blocks, and then the upper ones, `step` lanes at a time."""
        half, width = self._block // 2, self.width
        lower = [
            side + block + start + lane
            for block in range(0, width, self._block)
            for start in range(0, half, step)
            for side in (0, width)
            for lane in range(step)
        ]
        return [self._shuffle(first, second, order) for order in (lower, [lane + half for lane in lower])]

    def _transposed(self, vectors: list[str]) -> list[str]:
        """Turns two or four vectors' lanes into rows within each block, and as many such rows into lanes."""
        neighbours = zip(vectors[::2], vectors[1::2], strict=True)
        pairs = [self._interleaved(first, second, 1) for first, second in neighbours]
        if len(pairs) == 1:
            return pairs[0]
        return [each for first, second in zip(*pairs, strict=True) for each in self._interleaved(first, second, 2)]

    def store(self, stores: Stores, bits: Callable[[Column], tuple[str, int]]) -> None:
        """`bits` gives a value's bits, widened with zeros, and their size in bytes."""
        for row in self._plan.stores:  # every load comes before the first store
            for byte in row.span:
                if byte not in self._plan.stored[row.record]:
                    self._words_of(self._plan.loads[row.record, byte])
        for row in self._plan.stores:
            places, kind = self._plan.stored[row.record], self._row_kind(row.size)
            if all(byte in places and stores[places[byte]].name == "const" for byte in row.span):
                data = self._constant_bytes(row.record, row.span, stores)
                values = [self.table(kind, data, lane if len(data) > 1 else 0) for lane in range(self.width)]
            else:
                starts = row.span[:: self.word]
                values = self._lanes_of(row, [self._word_at(row, start, stores, bits) for start in starts])
            # Of lanes that share a place, only the last one stores.
            for at, value in dict(zip(self.addresses(row.record, row.start), values, strict=True)).items():
                self._code.lines.append(f"store {kind} {value}, ptr {self.pointer(at)}, align 1")

    def _constant_bytes(self, record: Record, span: range, stores: Stores) -> list[bytes]:
        """For every lane, or once for all. They are zeros where no constant is stored."""
        places = self._plan.stored[record]
        own = {places[byte] for byte in span if byte in places and stores[places[byte]].name == "const"}
        lanes = [
            bytearray(len(span) + 2 * ROW) for _ in range(max((len(stores[each].args) for each in own), default=1))
        ]
        for place in own:
            start, values = place.args[0] - span.start + ROW, stores[place].args
            for lane, data in enumerate(lanes):
                data[start : start + place.type.width] = place.type.pack(values[lane % len(values)])
        return [bytes(data[ROW:-ROW]) for data in lanes]

    def _word_at(self, row: Row, start: int, stores: Stores, bits: Callable[[Column], tuple[str, int]]) -> str:
        span, places = range(start, start + self.word), self._plan.stored[row.record]
        own = [byte for byte in span if byte in row.span]
        pieces = self._loaded_pieces(row.record, [byte for byte in own if byte not in places], start, self.word)
        for place in dict.fromkeys(places[byte] for byte in own if byte in places):
            if stores[place].name != "const":
                pieces.append(self._shifted(*bits(stores[place]), place.args[0] - start, self.word))
        if any(map(any, data := self._constant_bytes(row.record, span, stores))):
            pieces.append(self.table(self.kind(self.word), data))
        return self._joined(pieces or ["zeroinitializer"], self.word)

    def _lanes_of(self, row: Row, words: list[str]) -> list[str]:
        if len(words) == 1:
            vector = self.resized(words[0], self.word, row.size)
            return [self._emit(f"extractelement {self.kind(row.size)} {vector}, i32 {n}") for n in range(self.width)]
        rows, block, values = self._transposed(words), self._block, []
        for lane in range(self.width):
            which, start = divmod(lane % block * len(words), block)
            start += lane // block * block
            values.append(self._shuffle(rows[which], "poison", range(start, start + len(words))))
        return values
