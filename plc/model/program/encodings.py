"""How a value is laid out in registers, where that is not simply as its own type."""

from __future__ import annotations

from itertools import product

from plc.model.datatypes import DataType, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.modbus import register_count


@dataclass(frozen=True, slots=True)
class ByteOrder:
    low_word_first: bool = False
    low_byte_first: bool = False
    swaps_halves: bool = False  # of a 64-bit value, after the other two

    def letters(self, width: int) -> str:
        """Such as CDAB, where A is the most significant of `width` bytes."""
        flips = self.low_byte_first | (width - 2) * self.low_word_first
        flips ^= 4 * (self.swaps_halves and width == 8)
        return "".join("ABCDEFGH"[position ^ flips] for position in range(width))


_ALL_ORDERS = [ByteOrder(words, bytes_, halves) for halves, words, bytes_ in product((False, True), repeat=3)]
BYTE_ORDERS = {order.letters(width): order for width in (8, 4, 2) for order in reversed(_ALL_ORDERS)}


@dataclass(frozen=True, slots=True)
class Encoding:
    """Of one element, whose value is raw × scale + offset. A TIME's value counts in milliseconds."""

    type: DataType  # on the wire
    scale: float = 1.0
    offset: float = 0.0
    order: ByteOrder | None = None  # None is the order of the project or the device
    read_only: bool = False  # to Modbus clients

    @property
    def is_scaled(self) -> bool:
        return self.scale != 1 or self.offset != 0

    @property
    def registers(self) -> int:
        """A string has no register of its own for the zero byte that ends it in memory."""
        return self.type.width // 2 if self.type.kind is Kind.STRING else register_count(self.type)

    @property
    def number_width(self) -> int:
        """How many bytes the order arranges together. Text has no high word."""
        return 2 if self.type.kind is Kind.STRING else 2 * self.registers

    @property
    def letters(self) -> str | None:
        """Its own order, such as CDAB."""
        return self.order.letters(self.number_width) if self.order else None

    @property
    def words(self) -> str:
        return ", ".join([str(self.type), *self.remarks()])

    def remarks(self) -> list[str]:
        """All but the type, in words."""
        remarks = {
            f"scale {self.scale:.15g}": self.scale != 1,
            f"offset {self.offset:.15g}": self.offset != 0,
            f"order {self.letters}": self.order is not None,
            "read-only": self.read_only,
        }
        return [remark for remark, applies in remarks.items() if applies]
