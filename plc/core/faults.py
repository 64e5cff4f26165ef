"""Faults on demand. Each has a generator of its own, so that the same seed hits the same requests."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from plc.core.requests import Force
from plc.model.datatypes import LREAL, TIME, UDINT, ULINT, USINT, Buffer, Quality
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.program import Signal
from plc.model.values import SECOND, from_public

REPLY_FAULTS = ("late", "drop", "exception", "disconnect")
SIGNAL_FAULTS = ("freeze", "bad_quality")
_SETTINGS = {
    **dict.fromkeys(REPLY_FAULTS, ("probability", "count", "seed", "protocol")),
    "late": ("probability", "count", "seed", "protocol", "delay"),
    "exception": ("probability", "count", "seed", "protocol", "code"),
    **dict.fromkeys(SIGNAL_FAULTS, ("signal",)),
    "stall": ("delay",),
}
_PROTOCOLS = ("", "modbus", "opcua")


@dataclass(frozen=True)
class Fault:
    kind: str
    probability: float = 1.0
    count: int | None = None  # how many requests it hits at most
    seed: int = 0
    protocol: str = ""  # both
    delay: int = SECOND
    code: int = 4  # of a Modbus exception
    signal: str = ""

    @staticmethod
    def read(kind: str, settings: Mapping[str, Any], seed: int) -> Fault:
        if kind not in _SETTINGS:
            hint = did_you_mean(kind, _SETTINGS, f"The faults are: {', '.join(_SETTINGS)}.")
            raise PlcError(f"there is no fault '{kind}'. {hint}")
        if unknown := settings.keys() - _SETTINGS[kind]:
            raise PlcError(f"the fault '{kind}' has no setting '{min(unknown)}'; it has {', '.join(_SETTINGS[kind])}")
        types = {"probability": LREAL, "count": UDINT, "seed": ULINT, "delay": TIME, "code": USINT}
        given: dict[str, Any] = {
            name: from_public(value, types[name]) if name in types else str(value) for name, value in settings.items()
        }
        fault = Fault(kind, **{"seed": seed, **given})
        if not 0 <= fault.probability <= 1 or not 0 <= fault.delay <= 600 * SECOND or fault.protocol not in _PROTOCOLS:
            raise PlcError("a fault's probability is 0 to 1, its delay up to 10m, and its protocol modbus or opcua")
        if kind in SIGNAL_FAULTS and not fault.signal:
            raise PlcError(f"the fault '{kind}' needs a signal")
        return fault

    def as_force(self, signal: Signal, memory: Buffer, earlier: Force | None = None) -> Force:
        """`earlier` is that of another fault on the signal, which goes on."""
        force = earlier or Force(signal)
        if self.kind == "freeze":
            return force._replace(value=signal.read(memory))
        return force._replace(signal=with_quality(signal), quality=Quality.BAD)


def with_quality(signal: Signal) -> Signal:
    if signal.quality_offset is None:
        raise PlcError(f"'{signal.name}' is always good, so it has no quality to set; set that of an input")
    return signal


class ReplyFaults:
    def __init__(self) -> None:
        self.active: list[tuple[Fault, random.Random, list[int]]] = []

    def add(self, fault: Fault) -> None:
        self.active.append((fault, random.Random(f"{fault.seed}:{fault.kind}"), [0]))

    def draw(self) -> Fault | None:
        """The fault that hits the next request, if any."""
        for fault, generator, hits in self.active:
            if hits[0] != fault.count and generator.random() < fault.probability:
                hits[0] += 1
                return fault
        return None
