"""The types of IEC 61131-3, and their layout in memory.

Each scalar and string has a quality byte. The array or record that holds the value also holds that byte, after all its
values, so one address reaches both.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from functools import cache, cached_property

from plc.model import datatypes
from plc.model.datatypes import SCALARS, DataType, Kind
from plc.model.lazy_dataclasses import dataclass


def aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


@dataclass(eq=False)
class Scalar:
    """An elementary type, an enumeration or a subrange."""

    name: str
    data: DataType
    labels: dict[str, int] = field(default_factory=dict)  # of an enumeration, as written
    limits: tuple[int, int] | None = None
    signals = 1

    def __post_init__(self) -> None:
        self.size = self.alignment = self.data.width
        self.is_integer = self.data.is_integer
        self.is_real = self.data.kind is Kind.REAL
        self.is_number = self.is_integer or self.is_real
        self.is_time = self.data.kind is Kind.TIME

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {label.casefold(): number for label, number in self.labels.items()}


@dataclass(eq=False)
class Text:
    """A string of up to `length` bytes, and then a zero byte. A WSTRING is limited by its `characters` too."""

    length: int
    characters: int | None = None
    alignment = signals = 1

    def __post_init__(self) -> None:
        self.data = datatypes.wide_string(self.characters) if self.characters else datatypes.string(self.length)
        self.name, self.declared_length = self.data.name, self.data.declared_length
        self.size = self.length + 1


@dataclass(eq=False)
class Array:
    """One dimension. An array of several is an array of arrays."""

    low: int
    count: int
    element: Type

    def __post_init__(self) -> None:
        self.high = self.low + self.count - 1
        self.alignment: int = self.element.alignment
        self.is_flat = isinstance(self.element, Scalar | Text)
        self.quality_offset: int = self.count * self.element.size
        self.size: int = aligned(self.quality_offset + self.count * self.is_flat, self.alignment)
        self.signals: int = 1 if self.is_flat else self.count * self.element.signals

    @property
    def name(self) -> str:
        return f"ARRAY[{self.low}..{self.high}] OF {self.element.name}"


class OpenArray(Array):
    """One dimension of an ARRAY[*]. It has no elements of its own: each call puts a real array in its place."""

    def __init__(self, element: Type) -> None:
        super().__init__(0, 0, element)

    @property
    def name(self) -> str:
        return f"ARRAY[*] OF {self.element.name}"

    def takes(self, given: Type) -> bool:
        if not isinstance(given, Array):
            return False
        inner = self.element
        return inner.takes(given.element) if isinstance(inner, OpenArray) else same_layout(inner, given.element)


class Composite:
    """A structure or an instance. A function can pass one on or measure it, and only a front end looks inside."""

    name: str
    size: int
    alignment: int
    signals: int

    @property
    def data_size(self) -> int:
        raise NotImplementedError


Type = Scalar | Text | Array | Composite

ELEMENTARY = {name: Scalar(name, data) for name, data in SCALARS.items()}
BOOL, BYTE, WORD, DWORD, LWORD = (ELEMENTARY[name] for name in ("BOOL", "BYTE", "WORD", "DWORD", "LWORD"))
INT, DINT, LINT, USINT, ULINT = (ELEMENTARY[name] for name in ("INT", "DINT", "LINT", "USINT", "ULINT"))
REAL, LREAL, TIME = (ELEMENTARY[name] for name in ("REAL", "LREAL", "TIME"))
# Dates count nanoseconds from the start of 1970, and a time of day from midnight.
DATE, TOD, DT = (Scalar(name, datatypes.TIME) for name in ("DATE", "TOD", "DT"))
ELEMENTARY |= dict.fromkeys(("DATE", "LDATE"), DATE)
ELEMENTARY |= dict.fromkeys(("TOD", "TIME_OF_DAY", "LTOD", "LTIME_OF_DAY"), TOD)
ELEMENTARY |= dict.fromkeys(("DT", "DATE_AND_TIME", "LDT", "LDATE_AND_TIME"), DT)
ELEMENTARY |= {"LTIME": TIME, "BIT": BOOL}
# CODESYS's integers that are as wide as an address.
ADDRESS_SIZED = {"__XWORD": LWORD, "__XINT": LINT, "__UXINT": ULINT}

# The types of a bare number, and of a result such as LEN's, which suit whatever they meet.
ANY_INT = Scalar("a whole number", datatypes.LINT)
ANY_REAL = Scalar("a number with a fraction", datatypes.LREAL)

MAX_STRING = datatypes.LONGEST_STRING
CHAR = Text(1)  # a STRING(1), but for its conversions to and from numbers
WCHAR = Text(4, 1)
CHARACTERS = {"CHAR": CHAR, "WCHAR": WCHAR}


@cache
def _text(length: int, is_wide: bool) -> Text:
    return Text(datatypes.wide_string(length).width - 1, length) if is_wide else Text(length)


def text(length: int, is_wide: bool = False) -> Text:
    """A STRING of so many bytes, or a WSTRING of so many characters."""
    return _text(length, is_wide)


def longest(texts: Sequence[Text]) -> Text:
    """The type that holds any one of them."""
    if any(each.characters for each in texts) and len(set(texts)) > 1:
        return text(max(each.declared_length for each in texts), is_wide=True)
    return max(texts, key=lambda each: each.size)


def plain(datatype: Scalar) -> Scalar:
    """The elementary type beneath an enumeration or a subrange."""
    return ELEMENTARY[datatype.data.name] if datatype.labels or datatype.limits else datatype


def same_layout(first: Type, second: Type) -> bool:
    """Whether the bytes of one are a value of the other. Arrays may count from different numbers."""
    if isinstance(first, Array) and isinstance(second, Array):
        return first.count == second.count > 0 and same_layout(first.element, second.element)
    if isinstance(first, Scalar) and isinstance(second, Scalar) and not first.is_time:
        return first.data is second.data
    return first is second


def same_shape(first: Type, second: Type) -> bool:
    """Like `same_layout`, but a STRING also matches a WSTRING of its length."""
    if isinstance(first, Array) and isinstance(second, Array):
        return first.count == second.count > 0 and same_shape(first.element, second.element)
    if isinstance(first, Text) and isinstance(second, Text) and bool(first.characters) != bool(second.characters):
        return first.declared_length == second.declared_length
    return same_layout(first, second)


def differ_in_strings(first: Type, second: Type) -> bool:
    """Whether, of two arrays with the same shape, one has STRINGs and the other WSTRINGs."""
    one, other = innermost(first), innermost(second)
    return isinstance(first, Array) and isinstance(one, Text) and isinstance(other, Text) and one is not other


def with_elements_of(shape: Type, other: Type) -> Type:
    """An array with the limits of the first, and the elements of the second."""
    if isinstance(shape, Array):
        return Array(shape.low, shape.count, with_elements_of(shape.element, other))
    return innermost(other)


def innermost(datatype: Type) -> Type:
    while isinstance(datatype, Array):
        datatype = datatype.element
    return datatype


def data_size(datatype: Type) -> int:
    """The bytes of its values alone, which is what SIZEOF gives. A WSTRING counts as a STRING of its length."""
    if isinstance(datatype, Array):
        return datatype.count * data_size(datatype.element)
    if isinstance(datatype, Composite):
        return datatype.data_size
    return datatype.declared_length + 1 if isinstance(datatype, Text) else datatype.size
