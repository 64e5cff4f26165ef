"""Gives addresses to what lies outside any instance: globals, located variables, constants and scratch space."""

from __future__ import annotations

from collections.abc import Mapping

from plc.frontend.iec.typed.program import Spot
from plc.frontend.iec.typed.records import Variable
from plc.frontend.iec.typed.tree import CURRENT_RESULT
from plc.ir.assembly import SPACING, Assembly
from plc.library.types import Scalar, Text, Type
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address


@dataclass(eq=False, slots=True)
class Slot:
    """Where a variable is. Variables at one location share one."""

    offset: int
    quality_offset: int  # of a scalar or a string
    modbus: Address | None = None


class Storage:
    def __init__(self, assembly: Assembly, spots: Mapping[Variable, Spot]) -> None:
        self.assembly, self._spots = assembly, spots
        self.slots: dict[Variable, Slot] = {}
        self._cells: dict[Variable, Slot] = {}
        self._located: dict[Spot, Slot] = {}
        self._constants: dict[bytes, int] = {}
        self._zeros = (0, 0)

    def slot(self, variable: Variable) -> Slot:
        if variable.section == CURRENT_RESULT:  # it is not among the `slots`, since those get names
            return self._cells.get(variable) or self._cells.setdefault(variable, self._new(variable.type))
        if variable not in self.slots:
            if variable.constant:
                slot = Slot(self.constant((variable.initial or b"").ljust(variable.type.size, b"\0")), -1)
            else:
                slot = (
                    self._at(spot, variable.type) if (spot := self._spots.get(variable)) else self._new(variable.type)
                )
                if variable.initial:
                    self.write(slot.offset, variable.initial)
            self.slots[variable] = slot
        return self.slots[variable]

    def write(self, offset: int, data: bytes) -> None:
        self.assembly.memory[offset : offset + len(data)] = data

    def read(self, offset: int, size: int) -> bytes:
        return bytes(self.assembly.memory[offset : offset + size])

    def constant(self, data: bytes) -> int:
        if data not in self._constants:
            self._constants[data] = self.assembly.reserve(len(data), 8)
            self.write(self._constants[data], data)
        return self._constants[data]

    def zeros(self, size: int) -> int:
        if size > self._zeros[1]:
            size = max(size, 64)
            self._zeros = (self.assembly.reserve(size, 8), size)
        return self._zeros[0]

    def scratch(self, datatype: Type) -> int:
        """Nothing calls itself, so each use in the text can have a place of its own."""
        return self.assembly.reserve(datatype.size, max(datatype.alignment, SPACING))

    def _new(self, datatype: Type, modbus: Address | None = None) -> Slot:
        offset = self.scratch(datatype)
        return Slot(offset, self.assembly.reserve(1) if isinstance(datatype, Scalar | Text) else -1, modbus)

    def _at(self, spot: Spot, datatype: Type) -> Slot:
        if spot not in self._located:
            self._located[spot] = self._new(datatype, spot.modbus)
        return self._located[spot]
