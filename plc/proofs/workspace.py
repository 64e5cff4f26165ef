"""The memory in which a proof runs: the programs, and behind them all that the proof keeps for itself."""

from __future__ import annotations

from typing import NamedTuple

from plc import ir
from plc.backend.smt.bounds import Bounds
from plc.backend.smt.cells import Cell
from plc.backend.smt.terms import plain_type
from plc.ir.assembly import Build
from plc.model.datatypes import UDINT, ULINT, DataType, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program

SLOT = 8  # bytes


class Side(NamedTuple):
    """The project that is being proved, or the one with which it is compared."""

    build: Build
    base: int

    @property
    def program(self) -> Program:
        return self.build.program


@dataclass(frozen=True, eq=False)
class Choice:
    """One number that is free in each scan. Its slot in memory says what the coming scan gets."""

    index: int
    type: DataType
    limits: tuple[Value, Value]  # infinite for a real that has none, which may then be NaN too
    default: Value
    is_momentary: bool  # it falls back to 0 after one scan, as a press does

    def bits(self, value: Value) -> int:
        return int.from_bytes(self.type.pack(value), "little")

    def value(self, bits: int) -> Value:
        return self.type.unpack(bits.to_bytes(SLOT, "little"))


class Choices(list[Choice]):
    def add(
        self, datatype: DataType, default: Value, limits: tuple[Value, Value], is_momentary: bool = False
    ) -> Choice:
        self.append(choice := Choice(len(self), plain_type(datatype), limits, default, is_momentary))
        return choice


class Workspace:
    def __init__(self, builds: list[Build]) -> None:
        self.memory = bytearray()
        self.sides = [Side(build, self.allocate_bytes(build.program.memory)) for build in builds]
        self.bounds: dict[Cell, Bounds | None] = {}  # that hold by construction
        self.before_scan: list[ir.Statement] = []
        self._slots = 0

    def allocate_bytes(self, data: bytes) -> int:
        self.memory += bytes(-len(self.memory) % 16)
        self.memory += data
        return len(self.memory) - len(data)

    def allocate(self, datatype: DataType, initial: Value = 0) -> ir.Load:
        return ir.Load(datatype, self.allocate_bytes(datatype.pack(initial)))

    def counter(self, period: int, first: int) -> tuple[ir.Load, ir.Statement]:
        """A number that goes round from 0 to `period` - 1, and the statement that moves it on, at first to `first`."""
        count = self.allocate(UDINT if period < 1 << 32 else ULINT, (first - 1) % period)
        self.bounds[Cell(count.offset, count.type)] = (0, period - 1)
        wraps = ir.op("eq", count, ir.Const(count.type, period - 1))
        return count, ir.Store(
            count, ir.select(wraps, ir.Const(count.type, 0), ir.op("add", count, ir.Const(count.type, 1)))
        )

    def place_slots(self, choices: list[Choice]) -> int:
        self._slots = self.allocate_bytes(
            b"".join(each.bits(each.default).to_bytes(SLOT, "little") for each in choices)
        )
        return self._slots

    def slot(self, choice: Choice) -> ir.Load:
        return ir.Load(choice.type, self._slots + SLOT * choice.index)
