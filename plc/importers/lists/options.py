"""The user's answers to what a list leaves open. Each field is a flag of `plc import`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from typing import Generic, Literal, TypeVar

from plc.importers.lists import words
from plc.importers.lists.findings import Place
from plc.importers.lists.headings import Role
from plc.importers.lists.numbers import read_number
from plc.importers.quoting import one_line
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Table

T = TypeVar("T")
_ROWS = re.compile(r"([0-9]{1,7})(?:-([0-9]{1,7}))?")
_CELL = re.compile(r"([^:]+):(\w+)=(.*)", re.DOTALL)


def same(text: str) -> str:
    """What a flag's text and a cell's are compared by."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", one_line(text).casefold())


@dataclass(frozen=True)
class Meanings(Generic[T]):
    """`--type u16` is for the rows that give no type, and `--type Analog=u16` for the rows that say Analog."""

    default: T | None = None
    words: Mapping[str, T] = field(default_factory=dict)

    def of(self, text: str) -> T | None:
        return self.words.get(same(text)) if self.words else None


@dataclass(frozen=True)
class Rows:
    sheet: str
    first: int
    last: int

    def holds(self, place: Place) -> bool:
        return self.first <= place.row <= self.last and self.sheet in ("", same(place.sheet) or self.sheet)


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    sheets: Sequence[str] = ()
    header: int | None = None
    columns: Mapping[Role, str] = field(default_factory=dict)
    skip: Sequence[Rows] = ()
    only: Sequence[tuple[str, str]] = ()
    cells: Sequence[tuple[Rows, Role, str]] = ()
    table: Meanings[Table] = Meanings()
    type: Meanings[words.ListedType] = Meanings()
    access: Meanings[words.Access] = Meanings()
    order: Meanings[str] = Meanings()
    base: int | None = None
    first_bit: int = 0
    addresses: Literal["prefixed", "decimal", "hex"] | None = None
    scale: Literal["multiply", "divide", "power", "decimals"] | None = None
    values: Literal["scaled", "raw"] | None = None
    limits: Literal["scaled", "raw"] | None = None
    lengths: Literal["registers", "bytes"] | None = None
    decimal: Literal["point", "comma"] | None = None
    overlaps: Literal["first", "last"] | None = None
    whole_words: bool = False


# Each of these raises ValueError for a flag that it cannot read.


def table_meanings(texts: Sequence[str]) -> Meanings[Table]:
    return _meanings(texts, words.read_table, "coil, discrete, input or holding")


def type_meanings(texts: Sequence[str]) -> Meanings[words.ListedType]:
    return _meanings(texts, _scaled_type, "a type such as uint16, int32, float32, bool, string or int16*0.1")


def access_meanings(texts: Sequence[str]) -> Meanings[words.Access]:
    return _meanings(texts, words.read_access, "r, w or rw")


def order_meanings(texts: Sequence[str]) -> Meanings[str]:
    return _meanings(texts, words.read_order, "ABCD, CDAB, BADC or DCBA")


def column_choices(texts: Sequence[str]) -> dict[Role, str]:
    return {_role(role): column for role, column in pairs(texts, "ROLE=COLUMN")}


def pairs(texts: Sequence[str], form: str = "COLUMN=TEXT") -> list[tuple[str, str]]:
    if wrong := [text for text in texts if "=" not in text]:
        raise ValueError(f"{wrong[0]!r} is not {form}")
    return [(left.strip(), right.strip()) for left, _, right in (text.partition("=") for text in texts)]


def row_ranges(texts: Sequence[str]) -> list[Rows]:
    ranges = []
    for text in texts:
        sheet, _, numbers = text.rpartition("!")
        for part in numbers.split(","):
            if not (found := _ROWS.fullmatch(part.strip())) or int(found[1]) > int(found[2] or found[1]):
                raise ValueError(f"{text!r} is not a list of rows, such as 7,12-15 or Sheet2!7")
            ranges.append(Rows(same(sheet), int(found[1]), int(found[2] or found[1])))
    return ranges


def corrected_cells(texts: Sequence[str]) -> list[tuple[Rows, Role, str]]:
    cells = []
    for text in texts:
        if not (found := _CELL.fullmatch(text)):
            raise ValueError(f"{text!r} is not ROWS:ROLE=TEXT, such as 12:type=uint16")
        cells += [(rows, _role(found[2]), found[3].strip()) for rows in row_ranges([found[1]])]
    return cells


def _role(text: str) -> Role:
    if text.casefold() not in list(Role):
        raise ValueError(f"{text!r} is not one of {', '.join(Role)}")
    return Role(text.casefold())


def _meanings(texts: Sequence[str], read: Callable[[str], T | None], expected: str) -> Meanings[T]:
    default, known = None, {}
    for text in texts:
        word, equals, meant = text.rpartition("=")
        if (meaning := read(meant.strip())) is None:
            raise ValueError(f"{meant!r} is not {expected}")
        if equals:
            known[same(word)] = meaning
        else:
            default = meaning
    return Meanings(default, known)


def _scaled_type(text: str) -> words.ListedType | None:
    name, star, factor = text.partition("*")
    listed, scale = words.read_type(name.strip()), read_number(factor.strip(), ".")
    if listed is None or not star:
        return listed
    return replace(listed, scale=scale) if scale else None
