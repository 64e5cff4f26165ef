"""The data types, their layout in controller memory, and signal quality."""

from __future__ import annotations

import math
import re
import struct
from dataclasses import field
from enum import Enum, IntEnum
from typing import Any

from plc.model.lazy_dataclasses import dataclass
from plc.model.paged import PagedBytes

Buffer = bytes | bytearray | memoryview
Readable = Buffer | PagedBytes  # for code that only takes indexes and slices

# What memory holds, as Python: bool, int (TIME in nanoseconds), float, str, or a list of one of them.
Value = Any


class Quality(IntEnum):
    """Coded so that the worst of several qualities is their bitwise OR."""

    GOOD = 0
    UNCERTAIN = 1
    BAD = 3

    @property
    def label(self) -> str:
        return self.name.lower()


class Kind(Enum):
    BOOL = "bool"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    BITS = "bits"
    REAL = "real"
    TIME = "time"
    STRING = "string"

    __hash__ = object.__hash__  # that of `Enum` runs Python code


# For the paths of every read, write and compile, since looking up an enum's member is slow.
_STRING, _BOOL, _REAL = Kind.STRING, Kind.BOOL, Kind.REAL
_INTEGERS, _WITH_A_SIGN = (Kind.SIGNED, Kind.UNSIGNED, Kind.BITS), (Kind.SIGNED, Kind.TIME)


@dataclass(frozen=True, slots=True)
class DataType:
    """A scalar, or with `count` an array of them. Memory is little-endian."""

    name: str
    kind: Kind = field(compare=False)
    width: int  # bytes of one element
    code: str = field(compare=False)  # its struct format
    count: int | None = None
    characters: int | None = field(default=None, compare=False)  # that a WSTRING holds

    def __str__(self) -> str:
        return self.name if self.count is None else f"{self.name}[{self.count}]"

    def array(self, count: int) -> DataType:
        return DataType(self.name, self.kind, self.width, self.code, count, self.characters)

    @property
    def element(self) -> DataType:
        if self.count is None:
            return self
        return NAMED_TYPES.get(self.name) or DataType(
            self.name, self.kind, self.width, self.code, None, self.characters
        )

    @property
    def declared_length(self) -> int:
        """Of a string: the bytes of a STRING, or the characters of a WSTRING."""
        return self.characters or self.width - 1

    @property
    def public_name(self) -> str:
        """Clients know a WSTRING as a STRING, as they have since release 0.1.0."""
        return self.name.removeprefix("W") if self.characters else self.name

    @property
    def capacity(self) -> str:
        """Of a string, in words."""
        return f"{self.declared_length} {'characters' if self.characters else 'bytes'}"

    def holds(self, text: str) -> bool:
        size = len(text.encode(errors="replace"))
        return size < self.width and len(text) <= (self.characters or size)

    @property
    def length(self) -> int:
        """How many elements there are: 1 for a scalar."""
        return self.count or 1

    @property
    def zero(self) -> Value:
        """What one element holds when all its bytes are 0."""
        return "" if self.kind is _STRING else self.wrap(0)

    @property
    def size(self) -> int:
        return self.width * (self.count or 1)

    @property
    def bits(self) -> int:
        return 1 if self.kind is _BOOL else 8 * self.width

    @property
    def is_integer(self) -> bool:
        return self.kind in _INTEGERS

    @property
    def is_signed(self) -> bool:
        return self.kind in _WITH_A_SIGN

    @property
    def is_date(self) -> bool:
        """DATE, TOD or DT."""
        return self.name in DATES

    @property
    def minimum(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def maximum(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    def wrap(self, number: float) -> Value:
        """What this type makes of a number: integers wrap, and REAL rounds to single precision."""
        if self.kind is _BOOL:
            return bool(number)
        if self.kind is not _REAL:
            count = 1 << 8 * self.width
            least = -count // 2 if self.kind in _WITH_A_SIGN else 0
            return (int(number) - least) % count + least
        try:
            return struct.unpack("<" + self.code, struct.pack("<" + self.code, number))[0]
        except OverflowError:
            return math.inf if number > 0 else -math.inf

    def pack(self, value: Value) -> bytes:
        if self.count is not None:
            if self.kind is _STRING:
                return b"".join(map(self.element.pack, value))
            return struct.pack(f"<{len(value)}{self.code}", *value)
        if self.kind is _STRING:
            return str(value)[: self.characters].encode()[: self.width - 1].ljust(self.width, b"\0")
        return struct.pack("<" + self.code, value)

    def unpack(self, memory: Readable, offset: int = 0) -> Value:
        if type(memory) is PagedBytes:
            memory, offset = memory[offset : offset + self.size], 0
        if self.kind is _STRING:
            texts = struct.unpack_from(self.code * self.length, memory, offset)
            values = [text.partition(b"\0")[0].decode(errors="replace") for text in texts]
            return values[0] if self.count is None else values
        if self.count is None:
            return struct.unpack_from("<" + self.code, memory, offset)[0]
        return list(struct.unpack_from(f"<{self.count}{self.code}", memory, offset))


BOOL = DataType("BOOL", Kind.BOOL, 1, "?")
SINT = DataType("SINT", Kind.SIGNED, 1, "b")
INT = DataType("INT", Kind.SIGNED, 2, "h")
DINT = DataType("DINT", Kind.SIGNED, 4, "i")
LINT = DataType("LINT", Kind.SIGNED, 8, "q")
USINT = DataType("USINT", Kind.UNSIGNED, 1, "B")
UINT = DataType("UINT", Kind.UNSIGNED, 2, "H")
UDINT = DataType("UDINT", Kind.UNSIGNED, 4, "I")
ULINT = DataType("ULINT", Kind.UNSIGNED, 8, "Q")
BYTE = DataType("BYTE", Kind.BITS, 1, "B")
WORD = DataType("WORD", Kind.BITS, 2, "H")
DWORD = DataType("DWORD", Kind.BITS, 4, "I")
LWORD = DataType("LWORD", Kind.BITS, 8, "Q")
REAL = DataType("REAL", Kind.REAL, 4, "f")
LREAL = DataType("LREAL", Kind.REAL, 8, "d")
TIME = DataType("TIME", Kind.TIME, 8, "q")

# Narrowest first, which is the order in which a common type is looked for.
SCALARS = {
    scalar.name: scalar
    for scalar in (BOOL, USINT, SINT, BYTE, UINT, INT, WORD, UDINT, DINT, DWORD, ULINT, LINT, LWORD, REAL, LREAL, TIME)
}

# Those of a YAML project. Structured Text shows its own as TIME, which is how memory holds all three.
DATE, TOD, DT = (DataType(name, Kind.TIME, 8, "q") for name in ("DATE", "TOD", "DT"))
DATES = {each.name: each for each in (DATE, TOD, DT)}
NAMED_TYPES = SCALARS | DATES


LONGEST_STRING = 65_535  # bytes


def string(length: int) -> DataType:
    """Up to `length` bytes of UTF-8, ended by a zero byte."""
    return DataType(f"STRING({length})", Kind.STRING, length + 1, f"{length + 1}s")


def wide_string(characters: int) -> DataType:
    """Up to so many characters. They are held as UTF-8 too, so there is room for four bytes each."""
    width = min(4 * characters, LONGEST_STRING) + 1
    return DataType(f"WSTRING({characters})", Kind.STRING, width, f"{width}s", None, characters)


def named_type(name: str) -> DataType | None:
    """The reverse of `name`, for one element."""
    if found := re.fullmatch(r"(W?)STRING\((\d+)\)", name):
        return (wide_string if found[1] else string)(int(found[2]))
    return NAMED_TYPES.get(name)


def widens(source: DataType, target: DataType) -> bool:
    """Whether every value of `source` is a value of `target`, so that no block is needed between them."""
    if source.count != target.count:
        return False
    if source.name == target.name or (source.name, target.name) == ("DATE", "DT"):
        return True
    if source.kind is target.kind is Kind.STRING:
        return source.width <= target.width and source.declared_length <= target.declared_length
    if source.is_integer and target.is_integer:
        return target.minimum <= source.minimum and source.maximum <= target.maximum
    return (source.is_integer or source.kind is Kind.REAL) and target.kind is Kind.REAL and source.width < target.width


def common_type(first: DataType, second: DataType) -> DataType | None:
    """The narrowest scalar type that both widen to."""
    wide = [wide_string(max(first.declared_length, second.declared_length))] if first.kind is _STRING else []
    for candidate in (first, second, *wide, *SCALARS.values()):
        if widens(first, candidate) and widens(second, candidate):
            return candidate
    return None
