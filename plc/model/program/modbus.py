"""Modbus addresses, and the settings of the controller's own server."""

from __future__ import annotations

from enum import Enum, IntEnum

from plc.model.datatypes import DataType, Kind
from plc.model.lazy_dataclasses import dataclass

ADDRESSES = 65_536  # in each table
REGISTER_BITS = 16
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


# By the first digit of a reference such as 40001.
REFERENCE_TABLES = {"0": Table.COIL, "1": Table.DISCRETE, "3": Table.INPUT, "4": Table.HOLDING}


@dataclass(frozen=True, slots=True)
class Address:
    """A 0-based Modbus address."""

    table: Table
    start: int
    bit: int | None = None  # of a register, from the least significant

    def __str__(self) -> str:
        return f"{self.table.value} {self.start}" + ("" if self.bit is None else f".{self.bit}")

    @property
    def is_one_bit(self) -> bool:
        return self.table.is_bits or self.bit is not None

    def plus(self, steps: int) -> Address:
        """So many addresses further on. From a bit of a register the steps are bits, and run on into the next."""
        if self.bit is None:
            return Address(self.table, self.start + steps)
        registers, bit = divmod(self.bit + steps, REGISTER_BITS)
        return Address(self.table, self.start + registers, bit)


def register_count(datatype: DataType) -> int:
    """How many registers, or for BOOL bits, the type takes on Modbus."""
    return datatype.length * (2 if datatype.kind is Kind.TIME else (datatype.width + 1) // 2)


class Unmapped(Enum):
    """What an address with no tag does."""

    ZERO = "zero"  # it reads as 0, and takes writes to no effect
    REFUSE = "refuse"
    KEEP = "keep"  # it reads as what was last written to it


class IdentityObject(IntEnum):
    """The standard objects of function 43/14."""

    VENDOR = 0
    PRODUCT_CODE = 1
    REVISION = 2
    URL = 3
    PRODUCT_NAME = 4
    MODEL = 5
    APPLICATION = 6


@dataclass(frozen=True, slots=True)
class Identity:
    objects: tuple[tuple[int, str], ...] = ()  # for function 43/14, in the order of their numbers
    server_id: str | None = None  # the text of function 17


@dataclass(frozen=True, slots=True)
class ModbusSettings:
    unit: int = 1
    low_word_first: bool = False
    low_byte_first: bool = False
    system: int | None = 9000  # where the system block starts, if there is one
    unmapped: Unmapped | None = None  # with None, it reads as 0 below the table's last tag, and is otherwise refused
    identity: Identity = Identity()
    # A program with located variables has OpenPLC's tables, which are of these lengths. `unmapped` overrides them.
    whole_tables: tuple[tuple[Table, int], ...] = ()

    def kept(self, table: Table) -> int:
        """Below this address, one with no tag keeps what is written to it."""
        if self.unmapped is None:
            return next((length for each, length in self.whole_tables if each is table), 0)
        return ADDRESSES if self.unmapped is Unmapped.KEEP else 0

    def answered(self, table: Table) -> int:
        """Below this address, one with no tag can be read and written."""
        return ADDRESSES if self.unmapped is Unmapped.ZERO else self.kept(table)
