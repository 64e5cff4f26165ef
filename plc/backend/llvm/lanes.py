"""Writes alike runs of statements as vector instructions. A lane rounds just as the scalar instruction would."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from plc.backend.llvm.operations import Instructions, comparison, conversion, literal, llvm_type
from plc.ir.lanes import Column, Stores
from plc.ir.operations import COMPARISONS
from plc.ir.repeats import LANES, columns_used
from plc.model.datatypes import BOOL, REAL, DataType, Kind

_ZERO = "zeroinitializer"
_REALS = f"<{LANES} x float>"
_HALF = LANES // 2
# Interleave two vectors within each half, one real or two at a time. Each takes one quick instruction.
_BY_ONES = ((0, 8, 1, 9, 4, 12, 5, 13), (2, 10, 3, 11, 6, 14, 7, 15))
_BY_TWOS = ((0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15))

_Write = tuple[int, str, Callable[[], str]]  # an offset, a type, and what gives the value


def _vector(datatype: DataType) -> str:
    return f"<{LANES} x {llvm_type(datatype)}>"


def _padded(column: Column) -> tuple[int, ...]:
    """Spare lanes do what the last one does, and are not stored."""
    return column.args + column.args[-1:] * (LANES - len(column.args))


def _rows(places: Iterable[Column]) -> Iterator[list[Column]]:
    """Puts together four or two REALs that are neighbours in every lane, so that one access moves them."""
    left = sorted(places, key=lambda place: place.args)
    while left:
        size = next((size for size in (4, 2) if _is_row(left[:size], size)), 1)
        yield left[:size]
        del left[:size]


def _is_row(places: list[Column], size: int) -> bool:
    wanted = [(REAL, tuple(offset + REAL.width * step for offset in places[0].args)) for step in range(size)]
    return [(place.type, place.args) for place in places] == wanted


class Vectors:
    """A BOOL is a byte of 0 or 1 in each lane."""

    def __init__(self, code: Instructions, pointer: Callable[[int], str]) -> None:
        self._code, self._emit, self._pointer = code, code.emit, pointer
        self._values: dict[Column, str] = {}
        self._bits: dict[str, str] = {}  # the comparison that a BOOL was widened from

    def write(self, stores: Stores) -> None:
        used = columns_used(stores)
        for row in _rows(column for column in used if column.name == "load"):
            self._values.update(zip(row, self._load_row(row) if len(row) == 4 else map(self._gather, row), strict=True))
        for column in used:
            if column.name not in ("const", "load"):
                self._values[column] = self._operation(column)
        writes: list[_Write] = []
        for row in _rows(place for place in stores if stores[place].name == "const"):
            writes += self._constant_writes(row[0], [stores[place] for place in row])
        for row in _rows(place for place in stores if stores[place].name != "const"):
            writes += self._writes(row[0], [self._values[stores[place]] for place in row])
        # The sort is stable, so the last lane still wins a place that lanes share.
        for offset, kind, value in sorted(writes, key=lambda write: write[0]):
            self._code.lines.append(f"store {kind} {value()}, ptr {self._pointer(offset)}, align 1")

    def _load(self, kind: str, offset: int) -> str:
        return self._emit(f"load {kind}, ptr {self._pointer(offset)}, align 1")

    def _gather(self, place: Column) -> str:
        kind, vector = llvm_type(place.type), _ZERO
        loaded = {offset: self._load(kind, offset) for offset in dict.fromkeys(place.args)}
        for lane, offset in enumerate(_padded(place)):
            vector = self._emit(f"insertelement {_vector(place.type)} {vector}, {kind} {loaded[offset]}, i32 {lane}")
        return vector

    def _load_row(self, row: list[Column]) -> list[str]:
        kind = "<4 x float>"
        lanes = [self._load(kind, offset) for offset in _padded(row[0])]
        halves = zip(lanes[:_HALF], lanes[_HALF:], strict=True)
        return self._transposed([self._shuffle(low, high, range(LANES), kind=kind) for low, high in halves])

    def _shuffle(self, first: str, second: str, order: Sequence[int], *, kind: str = _REALS) -> str:
        mask = f"<{len(order)} x i32> <{', '.join(f'i32 {each}' for each in order)}>"
        return self._emit(f"shufflevector {kind} {first}, {kind} {second}, {mask}")

    def _transposed(self, vectors: list[str]) -> list[str]:
        """Turns two or four columns into rows within each half of the vectors, and four such rows into columns."""
        neighbours = zip(vectors[::2], vectors[1::2], strict=True)
        pairs = [[self._shuffle(first, second, order) for order in _BY_ONES] for first, second in neighbours]
        if len(pairs) == 1:
            return pairs[0]
        return [self._shuffle(first, second, order) for first, second in zip(*pairs, strict=True) for order in _BY_TWOS]

    def _writes(self, first: Column, vectors: list[str]) -> Iterator[_Write]:
        size = len(vectors)
        rows = self._transposed(vectors) if size > 1 else []
        for lane, offset in enumerate(first.args):
            if size == 1:
                extract = f"extractelement {_vector(first.type)} {vectors[0]}, i32 {lane}"
                yield offset, llvm_type(first.type), partial(self._emit, extract)
            else:
                which, start = divmod(lane % _HALF * size, _HALF)
                start += lane // _HALF * _HALF
                yield (
                    offset,
                    f"<{size} x float>",
                    partial(self._shuffle, rows[which], _ZERO, range(start, start + size)),
                )

    def _constant_writes(self, first: Column, columns: list[Column]) -> Iterator[_Write]:
        for lane, offset in enumerate(first.args):
            data = b"".join(column.type.pack(column.args[lane]) for column in columns)
            if len(columns) == 4:
                yield offset, "<4 x float>", partial(self._code.constant, "<4 x float>", data)
            else:
                yield offset, f"i{8 * len(data)}", partial(str, int.from_bytes(data, "little"))

    def _value(self, column: Column) -> str:
        if column.name != "const":
            return self._values[column]
        datatype, values = column.type, _padded(column)
        if datatype.kind is Kind.REAL:
            return self._code.constant(_vector(datatype), b"".join(map(datatype.pack, values)))
        return f"<{', '.join(f'{llvm_type(datatype)} {literal(datatype, value)}' for value in values)}>"

    def _operation(self, column: Column) -> str:
        name, result, operand = column.name, column.type, column.args[0].type
        kind, args = _vector(result), [self._value(arg) for arg in column.args]
        if name == "select":
            bits = self._bits.get(args[0]) or self._compare("ne", BOOL, args[0], _ZERO)
            return self._select(bits, kind, *args[1:])
        if name in COMPARISONS:
            return self._bytes(self._compare(name, operand, *args))
        if name in ("min", "max"):
            return self._select(self._compare("lt" if name == "min" else "gt", operand, *args[::-1]), kind, *args[::-1])
        if name == "convert":
            return self._convert(args[0], operand, result)
        if name == "not":
            return self._emit(
                f"xor {kind} {args[0]}, splat ({llvm_type(result)} {1 if result.kind is Kind.BOOL else -1})"
            )
        if result.kind is not Kind.REAL:
            return self._emit(f"{name} {kind} {', '.join(args)}")
        if name in ("abs", "sqrt"):
            intrinsic = f"llvm.{'fabs' if name == 'abs' else name}.v{LANES}f{result.bits}"
            return self._code.call(kind, intrinsic, (kind, args[0]))
        value, divisor = self._emit(f"f{name} {kind} {', '.join(args)}"), column.args[-1]
        if name == "div" and not (divisor.name == "const" and all(divisor.args)):
            return self._select(self._compare("eq", operand, args[1], _ZERO), kind, _ZERO, value)
        return value

    def _convert(self, value: str, source: DataType, target: DataType) -> str:
        if target.kind is Kind.BOOL:
            return self._bytes(self._compare("ne", source, value, _ZERO))
        if llvm_type(source) == llvm_type(target):
            return value
        return self._emit(f"{conversion(source, target)} {_vector(source)} {value} to {_vector(target)}")

    def _compare(self, name: str, operand: DataType, first: str, second: str) -> str:
        return self._emit(f"{comparison(name, operand)} {_vector(operand)} {first}, {second}")

    def _bytes(self, bits: str) -> str:
        value = self._emit(f"zext <{LANES} x i1> {bits} to {_vector(BOOL)}")
        self._bits[value] = bits
        return value

    def _select(self, bits: str, kind: str, if_true: str, if_false: str) -> str:
        return self._emit(f"select <{LANES} x i1> {bits}, {kind} {if_true}, {kind} {if_false}")
