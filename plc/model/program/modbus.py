"""Modbus addresses, and the settings of the controller's own server."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from plc.model.datatypes import DataType, Kind

SYSTEM_BLOCK_REGISTERS = 14


class Table(Enum):
    COIL = "coil"
    DISCRETE = "discrete"
    INPUT = "input"
    HOLDING = "holding"

    @property
    def is_bits(self) -> bool:
        return self in (Table.COIL, Table.DISCRETE)

    @property
    def is_writable(self) -> bool:
        return self in (Table.COIL, Table.HOLDING)


@dataclass(frozen=True, slots=True)
class Address:
    """A 0-based Modbus address."""

    table: Table
    start: int

    def __str__(self) -> str:
        return f"{self.table.value} {self.start}"


def register_count(datatype: DataType) -> int:
    """How many registers, or for BOOL bits, the type takes on Modbus."""
    return datatype.length * (2 if datatype.kind is Kind.TIME else (datatype.width + 1) // 2)


@dataclass(frozen=True, slots=True)
class ModbusSettings:
    unit: int = 1
    low_word_first: bool = False
    low_byte_first: bool = False
    system: int = 9000  # where the system block starts
