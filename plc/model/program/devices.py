"""Field devices."""

from __future__ import annotations

from dataclasses import field

from plc.model.lazy_dataclasses import dataclass

DEVICE_SIGNALS = {"online": "The device answers", "write_failed": "The device has refused a write"}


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
    rtu_framing: bool = False  # RTU frames over TCP
    gateway: bool = False  # it shares one connection with the others at its address that have this
    connect_delay: int = 0
    request_gap: int = 0
    multiple_writes: bool = False  # functions 15 and 16, even for one address
    lenient: bool = False  # its replies may have trailing bytes or a wrong transaction id
    on_change: bool = False  # its outputs are written only when they change, unless a point says otherwise
    # Those of `DEVICE_SIGNALS` that it has as tags, which is all but any whose name the program has used for its own.
    signals: tuple[str, ...] = field(default=(), compare=False)

    @property
    def online_tag(self) -> str | None:
        return f"{self.name}.online" if "online" in self.signals else None

    @property
    def write_failed_tag(self) -> str | None:
        return f"{self.name}.write_failed" if "write_failed" in self.signals else None
