"""Where a variable is, and which of its parts share one answer to "can this be not good?"."""

from __future__ import annotations

from typing import NamedTuple

from plc import ir
from plc.frontend.iec.lower.storage import Slot
from plc.library.types import BOOL, Scalar, Text, Type
from plc.library.values import GOOD, QUALITY
from plc.model.lazy_dataclasses import dataclass


class QualityGroup(NamedTuple):
    """A variable, or a pin of an instance, whose quality is tracked as one while compiling.

    All elements of `levels` are one group, and so are all members of a structure. `timer.IN` and `timer.Q` are two:
    `(None, ("timer", "IN"))` in a function block, or with the variable's slot where its address is fixed.
    """

    slot: Slot | None
    members: tuple[str, ...] = ()

    def member(self, name: str) -> QualityGroup:
        return QualityGroup(self.slot, (*self.members, name))


UNTRACKED = QualityGroup(None)  # scratch space, and a frame as a whole


class Character(NamedTuple):
    """One of a string, where its index does not tell its address."""

    text: Text
    number: ir.Expr


@dataclass(slots=True)
class Place:
    """At `offset`, plus `base` if there is one. The address is always inside the variable, even where not `valid`."""

    type: Type
    offset: int
    base: ir.Expr | None = None
    quality: ir.Load | None = None
    group: QualityGroup = UNTRACKED
    root: Place | None = None  # the whole variable that this is a part of
    valid: ir.Expr = ir.TRUE  # the indices are in range
    index_quality: ir.Expr = GOOD
    bit: int | None = None  # of the integer `type`
    bits_as: Scalar = BOOL  # the part that starts at that bit
    character: Character | None = None  # of the string at this address

    @property
    def address(self) -> ir.Expr:
        return ir.address(self.offset, self.base)

    def part(self, datatype: Type, offset: int, quality_offset: int, group: QualityGroup) -> Place:
        quality = None if quality_offset < 0 else ir.Load(QUALITY, self.offset + quality_offset, self.base)
        start, root = self.offset + offset, self.root or self
        return Place(datatype, start, self.base, quality, group, root, self.valid, self.index_quality)
