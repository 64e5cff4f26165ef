"""Which variables can be other than good. Only those have their quality read and stored.

    total := total + flow;      (* flow is polled, so it can be bad *)
    alarm := total > 100;
    count := count + 1;

1. The first line reads `total` before anything has made it doubtful, so that read is good at no cost.
2. It then stores a value that can be bad. From here on `total` is *doubtful*: its quality byte is stored and read.
3. So the second line reads that byte, and makes `alarm` doubtful in its turn. The third has no code for quality.
4. A body that is the first to doubt a variable also makes it good on entry, in case a branch skips the store.

That is why state and feedback carry no quality, and `total` recovers when `flow` does.
"""

from __future__ import annotations

from collections.abc import Callable

from plc import ir
from plc.frontend.iec.lower.places import Place, QualityGroup
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.typed.records import Record
from plc.library.types import Array, Type
from plc.library.values import GOOD, QUALITY
from plc.model.datatypes import DINT

_Action = Callable[[ir.Expr, int], list[ir.Statement]]  # on an address and a count of quality bytes


class Doubts:
    """The doubtful groups, as one body sees them at the statement that is being lowered."""

    def __init__(self, fixed: set[QualityGroup]) -> None:
        """`fixed` are those with a fixed address, which all bodies share."""
        self._fixed = fixed
        self._own: set[QualityGroup] = set()
        self.to_clear: dict[QualityGroup, Place] = {}

    def __contains__(self, place: Place) -> bool:
        return place.group in (self._fixed if place.group.slot else self._own)

    def __len__(self) -> int:
        return len(self._own) + len(self._fixed)

    def given(self, place: Place) -> None:
        """The caller has stored its quality."""
        (self._fixed if place.group.slot else self._own).add(place.group)

    def add(self, place: Place) -> None:
        if place not in self:
            self.given(place)
            root = place.root or place
            self.to_clear.setdefault(root.group, root)

    def clearings(self, storage: Storage) -> list[ir.Statement]:
        """The code that makes good, on entry, what this body is the first to doubt."""

        def clear(start: ir.Expr, count: int) -> list[ir.Statement]:
            return [ir.Copy(start, ir.address(storage.zeros(count)), count, clears=True)]

        code: list[ir.Statement] = []
        for place in self.to_clear.values():
            code += [ir.Store(place.quality, GOOD)] if place.quality else _each_area(place.type, place.address, clear)
        return code


def spread(datatype: Type, address: ir.Expr, quality: ir.Expr) -> ir.Statement:
    """Worsens every quality within an array or a structure."""

    def worsen(start: ir.Expr, count: int) -> list[ir.Statement]:
        def one(index: ir.Expr) -> list[ir.Statement]:
            byte = ir.element(QUALITY, start, index)
            return [ir.Store(byte, ir.op("or", byte, quality))]

        return [ir.count_to(count, one)]

    return ir.If(ir.op("ne", quality, GOOD), _each_area(datatype, address, worsen))


def _each_area(datatype: Type, address: ir.Expr, action: _Action) -> list[ir.Statement]:
    """An instance's private variables are left to its own body."""
    if isinstance(datatype, Array):
        if datatype.is_flat:
            return action(ir.address(datatype.quality_offset, address), datatype.count)
        element, stride = datatype.element, ir.Const(DINT, datatype.element.size)

        def one(index: ir.Expr) -> list[ir.Statement]:
            return _each_area(element, ir.op("add", address, ir.op("mul", index, stride)), action)

        return [ir.count_to(datatype.count, one)]
    if not isinstance(datatype, Record):
        return []
    count = sum(member.quality_offset >= 0 for member in datatype.stored)
    code = action(ir.address(datatype.quality_offset, address), count) if count else []
    for member in datatype.stored:
        if member.section in ("STRUCT", "VAR_INPUT"):
            code += _each_area(member.type, ir.address(member.offset, address), action)
    return code
