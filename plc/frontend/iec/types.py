"""The types of Structured Text and their layout in memory.

Each scalar and string has a quality byte. The array or record that holds the value also holds that byte, after all its
values, so one address reaches both.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING

from plc.ir.assembly import SPACING
from plc.model import datatypes
from plc.model.datatypes import SCALARS, DataType, Kind

if TYPE_CHECKING:
    from plc.frontend.iec import syntax as ast
    from plc.frontend.iec.index import Entry
    from plc.frontend.iec.sites import Site
    from plc.library.blocks import Specialization
    from plc.model.diagnostics import Problem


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
    """A string of up to `length` bytes, and then a zero byte."""

    length: int
    alignment = signals = 1

    def __post_init__(self) -> None:
        self.name = f"STRING({self.length})"
        self.data = datatypes.string(self.length)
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


@dataclass(eq=False, slots=True)
class Variable:
    """A member of a record, or a variable with a place of its own, which has no `offset`."""

    name: str
    type: Type
    section: str
    initial: bytes | None = None  # None is all zeros
    declaration: ast.Declaration | None = None
    site: Site | None = None
    constant: bool = False
    location: str | None = None
    offset: int = -1
    quality_offset: int = -1
    is_seed: bool = False
    read_only: bool = False  # to clients

    @property
    def by_reference(self) -> bool:
        """Then its place holds an address. Scalars and strings are copied in and out, as matiec does."""
        return self.section == "VAR_IN_OUT" and isinstance(self.type, Array | Record)


@dataclass(eq=False)
class Record:
    """A structure, or the variables of a POU or a library block. Its members are known by their case-folded names."""

    name: str
    kind: str  # STRUCT, PROGRAM, FUNCTION_BLOCK or FUNCTION
    members: dict[str, Variable] = field(default_factory=dict)
    pou: ast.Pou | None = None
    site: Site | None = None
    block: Specialization | None = None
    # What is wrong with its declarations, and the names that this leaves without a variable.
    problems: list[Problem] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    constants: dict[str, Entry[ast.Declaration]] = field(default_factory=dict)  # which may use those after them
    read_only: set[str] = field(default_factory=set)  # globals that it declares CONSTANT
    uses_enable: bool = False  # something mentions its EN or ENO, so they are worth showing
    stored: list[Variable] = field(default_factory=list)  # the members that lie inside it
    size: int = 0
    alignment: int = 1
    quality_offset: int = 0
    signals: int = 0

    def lay_out(self, stored: list[Variable]) -> None:
        self.stored, end = stored, 0
        for member in stored:
            held = DINT if member.by_reference else member.type
            is_packed = self.kind == "STRUCT" or member.section in ("EN", "ENO")
            alignment = held.alignment if is_packed else max(held.alignment, SPACING)
            member.offset = aligned(end, alignment)
            end = member.offset + held.size
            self.alignment = max(self.alignment, alignment)
            self.signals += held.signals
        self.quality_offset = end
        for member in stored:
            if isinstance(member.type, Scalar | Text):
                member.quality_offset, end = end, end + 1
        self.size = aligned(max(end, 1), self.alignment)

    @cached_property
    def initial(self) -> bytes:
        image = bytearray(self.size)
        for member in self.stored:
            if member.initial and not member.by_reference:
                image[member.offset : member.offset + len(member.initial)] = member.initial
        return bytes(image)

    @cached_property
    def data_size(self) -> int:
        return sum(data_size(member.type) for member in self.stored)

    @cached_property
    def inputs(self) -> list[Variable]:
        """In the order that a call without names gives them."""
        return [each for each in self.members.values() if each.section in ("VAR_INPUT", "VAR_IN_OUT")]

    @cached_property
    def enable(self) -> Variable:
        return next(each for each in self.stored if each.section == "EN")

    @cached_property
    def enable_out(self) -> Variable:
        return next(each for each in self.stored if each.section == "ENO")

    @cached_property
    def outputs(self) -> list[Variable]:
        return [each for each in self.members.values() if each.section == "VAR_OUTPUT"]


Type = Scalar | Text | Array | Record

ELEMENTARY = {name: Scalar(name, data) for name, data in SCALARS.items()}
BOOL, BYTE, WORD, DWORD, LWORD = (ELEMENTARY[name] for name in ("BOOL", "BYTE", "WORD", "DWORD", "LWORD"))
INT, DINT, LINT, ULINT = (ELEMENTARY[name] for name in ("INT", "DINT", "LINT", "ULINT"))
REAL, LREAL, TIME = (ELEMENTARY[name] for name in ("REAL", "LREAL", "TIME"))
# Dates count nanoseconds from the start of 1970, and a time of day from midnight.
DATE, TOD, DT = (Scalar(name, datatypes.TIME) for name in ("DATE", "TOD", "DT"))
ELEMENTARY |= dict.fromkeys(("DATE", "LDATE"), DATE)
ELEMENTARY |= dict.fromkeys(("TOD", "TIME_OF_DAY", "LTOD", "LTIME_OF_DAY"), TOD)
ELEMENTARY |= dict.fromkeys(("DT", "DATE_AND_TIME", "LDT", "LDATE_AND_TIME"), DT)
ELEMENTARY |= {"LTIME": TIME, "BIT": BOOL}

# The types of a bare number, and of a result such as LEN's, which suit whatever they meet.
ANY_INT = Scalar("a whole number", datatypes.LINT)
ANY_REAL = Scalar("a number with a fraction", datatypes.LREAL)

MAX_STRING = 65_535
CHAR = Text(1)  # a STRING(1), but for its conversions to and from numbers


@cache
def text(length: int) -> Text:
    return Text(length)


def default_text(dialect: str | None) -> Text:
    return text(126 if dialect == "matiec" else 80)


def same_layout(first: Type, second: Type) -> bool:
    """Whether the bytes of one are a value of the other. Arrays may count from different numbers."""
    if isinstance(first, Array) and isinstance(second, Array):
        return first.count == second.count and same_layout(first.element, second.element)
    if isinstance(first, Scalar) and isinstance(second, Scalar) and not first.is_time:
        return first.data is second.data
    return first is second


def innermost(datatype: Type) -> Type:
    while isinstance(datatype, Array):
        datatype = datatype.element
    return datatype


def data_size(datatype: Type) -> int:
    """The bytes of its values alone, which is what SIZEOF gives."""
    if isinstance(datatype, Array):
        return datatype.count * data_size(datatype.element)
    if isinstance(datatype, Record):
        return datatype.data_size
    return datatype.size
