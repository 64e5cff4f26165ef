"""Gives addresses to what lies outside any instance: globals, located variables, constants and scratch space."""

from __future__ import annotations

from dataclasses import dataclass

from plc.frontend.iec import codes
from plc.frontend.iec.locations import Location, modbus_span, parse_location
from plc.frontend.iec.types import Scalar, Text, Type, Variable
from plc.ir.assembly import SPACING, Assembly
from plc.model.program import Address, Table
from plc.model.report import Report


@dataclass(eq=False, slots=True)
class Slot:
    """Where a variable is. Variables at one location share one."""

    offset: int
    quality_offset: int  # of a scalar or a string
    modbus: Address | None = None


class Storage:
    def __init__(self, assembly: Assembly, report: Report) -> None:
        self.assembly, self._report = assembly, report
        self.slots: dict[Variable, Slot] = {}
        self.at_location: dict[Location, Variable] = {}  # the first variable there
        self._located: dict[tuple[Location, str], Slot] = {}
        self._owners: dict[tuple[Table, int], Variable] = {}
        self._constants: dict[bytes, int] = {}
        self._zeros = (0, 0)

    def slot(self, variable: Variable) -> Slot:
        if variable not in self.slots:
            if variable.constant:
                slot = Slot(self.constant((variable.initial or b"").ljust(variable.type.size, b"\0")), -1)
            else:
                slot = self._locate(variable) if variable.location else self._new(variable.type)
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

    def _new(self, datatype: Type) -> Slot:
        return Slot(self.scratch(datatype), self.assembly.reserve(1) if isinstance(datatype, Scalar | Text) else -1)

    def _locate(self, variable: Variable) -> Slot:
        location, datatype = parse_location(variable.location or ""), variable.type
        if location is None:
            hint = "Write %I, %Q or %M, then X, B, W, D or L, then numbers."
            self._complain(codes.BAD_LOCATION, f"{variable.location} is not a location", variable, hint)
            return self._new(datatype)
        # A BOOL must stay 0 or 1, so it shares its byte with nothing else.
        shape = f"{datatype.data.bits} bits" if isinstance(datatype, Scalar) else datatype.name
        if not location.numbers or (location, shape) not in self._located:
            slot = self._located[location, shape] = self._new(datatype)
            slot.modbus = self._address(variable, location)
            self.at_location.setdefault(location, variable)
        return self._located[location, shape]

    def _address(self, variable: Variable, location: Location) -> Address | None:
        span = modbus_span(location, variable.type)
        if isinstance(span, str):
            message = f"'{variable.name}' at {location} has no Modbus address: {span}"
            self._complain(codes.NO_ADDRESS, message, variable, "A project.yaml that wraps the file can give it one.")
            return None
        address, count = span
        for number in range(address.start, address.start + count):
            owner = self._owners.setdefault((address.table, number), variable)
            if owner is not variable:
                message = f"'{variable.name}' at {location} overlaps '{owner.name}'"
                self._complain(codes.BAD_LOCATION, message, variable, "Move one of them.")
                return None
        return address

    def _complain(self, code: str, message: str, variable: Variable, hint: str) -> None:
        assert variable.site is not None and variable.declaration is not None
        self._report.record(variable.site.mistake(code, message, variable.declaration.at, hint).problem)
