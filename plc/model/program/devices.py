"""Field devices, and the places of tags on them."""

from __future__ import annotations

from dataclasses import dataclass

from plc.model.datatypes import DataType, Value
from plc.model.program.modbus import Address


@dataclass(frozen=True, slots=True)
class Device:
    """A remote Modbus device that the controller polls. Times are in nanoseconds."""

    name: str
    tcp: str | None = None  # HOST:PORT
    rtu: str | None = None  # a serial port
    unit: int = 1
    poll: int = 100_000_000
    timeout: int = 1_000_000_000
    baud: int = 19200
    parity: str = "even"  # none, even or odd
    stop_bits: int = 1
    low_word_first: bool = False
    low_byte_first: bool = False


@dataclass(frozen=True, slots=True)
class FieldPoint:
    """Where a tag lives on a remote device."""

    device: str
    address: Address
    type: DataType  # of one element on the wire
    raw: tuple[float, float] | None = None  # two values on the wire, and
    scaled: tuple[float, float] | None = None  # what they mean to the program
    substitute: Value = None  # for an input whose link is lost; None holds the last value
