"""The words that a block's definition is written in.

A block is a class: its docstring, its pins and state as attributes, and a `step` in a small subset of Python.
`step` is never called. `step_compiler` reads its source and turns it into IR, and gives the functions at the end
of this file their meaning. A trailing underscore is dropped from a pin's name, so `in_` is the pin `in`.

The functions of the IEC standard declare their pins in the same way, but have the methods of a `StandardFunction` in
place of a `step`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from plc.library.blocks.api import Generic, Option, OptionValue, Pin
from plc.model.datatypes import BOOL, INT, REAL, WORD, DataType, Kind, Quality, Value
from plc.model.lazy_dataclasses import dataclass

_INTEGERS = frozenset({Kind.SIGNED, Kind.UNSIGNED, Kind.BITS})
ANY = Generic("ANY", frozenset(Kind))
ANY_BIT = Generic("ANY_BIT", _INTEGERS | {Kind.BOOL}, BOOL)
ANY_INT = Generic("ANY_INT", _INTEGERS)
ANY_WORD = Generic("ANY_INT", _INTEGERS, WORD)
ANY_COUNT = Generic("ANY_INT", _INTEGERS, INT)
ANY_INDEX = Generic("ANY_INT", _INTEGERS)
ANY_NUM = Generic("ANY_NUM", _INTEGERS | {Kind.REAL})
ANY_STRING = Generic("ANY_STRING", frozenset({Kind.STRING}))
ANY_REAL = Generic("ANY_REAL", frozenset({Kind.REAL}), REAL)
ANY_MAGNITUDE = Generic("ANY_MAGNITUDE", _INTEGERS | {Kind.REAL, Kind.TIME})

GOOD, UNCERTAIN, BAD = map(int, Quality)


@dataclass(frozen=True)
class Declared:
    role: Literal["input", "output", "state", "seed"]
    pin: Pin


@dataclass(frozen=True)
class Shape:
    """How one block is used, by the names of its declared pins and options."""

    types: dict[str, DataType]  # of one element
    counts: dict[str, int]  # of numbered inputs
    settings: dict[str, OptionValue]


class Block:
    """Unless `step` sets it, an output's quality is the worst of all the inputs'."""

    reads_calendar = False
    for_time: type[Block] | None = None  # stands in when `in1` is a TIME
    mode_pin: str | None = None  # it seldom changes, so a branch between two plain steps beats one step that does both
    busy_flags: tuple[str, ...] = ()  # BOOLs that are all false in most scans, which then get a shorter step

    @staticmethod
    def fit(shape: Shape) -> None:
        """Raises `BlockError` for a use that the pins alone do not rule out. It may fill in a setting."""

    def step(self) -> None:
        raise NotImplementedError


class Function(Block):
    """A block that remembers nothing from one scan to the next."""


def attributes_of(definition: type[Block]) -> dict[str, Any]:
    return {key.rstrip("_"): value for base in definition.__mro__[-2::-1] for key, value in vars(base).items()}


def declared_pins(definition: type[Block], role: str) -> list[Pin]:
    declared = ((key, value) for key, value in attributes_of(definition).items() if isinstance(value, Declared))
    return [replace(value.pin, name=key) for key, value in declared if value.role == role]


def Input(
    datatype: DataType | Generic,
    doc: str,
    default: Value = None,
    *,
    size: str | None = None,
    first: int | None = None,
    names_days: bool = False,
) -> Any:
    return Declared("input", Pin("", datatype, doc, default, size, first, names_days))


def Output(datatype: DataType | Generic, doc: str, *, size: str | int | None = None, first: int | None = None) -> Any:
    """With `first`, there are `size` numbered outputs in place of one array."""
    return Declared("output", Pin("", datatype, doc, None, size, first))


def State(datatype: DataType | Generic, *, size: str | None = None, seeded: bool = False) -> Any:
    return Declared("seed" if seeded else "state", Pin("", datatype, size=size))


def Setting(kind: Literal["number", "names"], doc: str, default: int | None = None) -> Any:
    return Option("", kind, doc, default)


@dataclass(frozen=True)
class Intrinsic:
    """A function that only a `step` can call."""

    name: str

    def __call__(self, *args: Any) -> Any:
        raise TypeError(f"{self.name}() has a meaning only in a block's step")


now = Intrinsic("now")  # logic time
calendar = Intrinsic("calendar")  # the local date and time as a TIME, in a block that `reads_calendar`
cycle = Intrinsic("cycle")
convert = Intrinsic("convert")  # (value, type)
type_of = Intrinsic("type_of")
quality = Intrinsic("quality")  # of an input, or of an element of one
set_quality = Intrinsic("set_quality")  # (an output or an element of one, quality)
operate = Intrinsic("operate")  # (the name of an IR operation, its arguments)
