"""Field devices."""

from __future__ import annotations

from dataclasses import dataclass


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
