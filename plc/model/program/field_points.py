"""The places of tags on field devices."""

from __future__ import annotations

from plc.model.datatypes import DataType, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.encodings import ByteOrder, Encoding
from plc.model.program.modbus import Address


@dataclass(frozen=True, slots=True)
class FieldPoint:
    """Where a tag lives on a remote device."""

    device: str
    address: Address
    type: DataType  # of one element on the wire
    raw: tuple[float, float] | None = None  # two values on the wire, and
    scaled: tuple[float, float] | None = None  # what they mean to the program
    substitute: Value = None  # for an input whose link is lost; None holds the last value
    on_change: bool | None = None  # whether an output is written only when it changes; None is as its device says
    scale: float = 1.0  # with `offset`, in place of `raw` and `scaled`
    offset: float = 0.0
    order: ByteOrder | None = None  # None is as its device says

    @property
    def encoding(self) -> Encoding:
        return Encoding(self.type, self.scale, self.offset, self.order)
