"""Every change to what a block or the compiler stores, in order. docs/recording.md says how to add one.

Stored data names its revision, which is the number of migrations that its release had.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from plc.model.datatypes import DataType, Value
from plc.model.lazy_dataclasses import dataclass


class Formula(NamedTuple):
    """Works out one field from others. The function gets their values in the order of `reads`."""

    reads: tuple[str, ...]
    function: Callable[..., Value]


@dataclass(frozen=True)
class Migration:
    """The field `old` became `new`. With only `new` it was added, and with only `old` it was removed.

    With `blocks`, the names are those of fields, such as `_start`. Without, they are whole names that the compiler
    generates, with holes: `{path}` is any text, `{scope}` is nothing or ends in a dot, and `{name}` is one word.
    """

    why: str  # `plc replay` prints it after "because" where it cannot rebuild a checksum
    blocks: tuple[str, ...] = ()
    dialects: tuple[str | None, ...] = ()  # by default all
    old: str | None = None
    new: str | None = None
    # If it differed from the new type. It is the type of one element, or the name of a field that has the same type.
    old_type: DataType | str | None = None
    # The new value from the old fields. Without it a field keeps its bytes, and an added one starts at its default.
    forward: Formula | None = None
    # The old value from the new fields. Where a value changed or is gone, old checksums cannot be rebuilt without it.
    backward: Formula | None = None
    beside: str | None = None  # for a generated name that was removed: one that is still there wherever it was

    def __post_init__(self) -> None:
        if not (self.old or self.new):
            raise ValueError(f"the migration '{self.why}' names no field")
        if self.old and self.new and (self.old_type or self.backward or self.old == self.new) and not self.forward:
            raise ValueError(f"the migration '{self.why}' changes a value, so it needs 'forward'")
        if not self.new and (self.blocks or self.beside) and not self.old_type:
            raise ValueError(f"the migration '{self.why}' removes a field, so it needs 'old_type'")


# Only ever append: stored data counts these.
MIGRATIONS: list[Migration] = [
    Migration("a program that calls RTC now has the calendar's offset", new="$calendar"),
]


def current_revision() -> int:
    return len(MIGRATIONS)
