"""Faults on demand: those of a server's replies, those of a signal, and a stall of the scan."""

from __future__ import annotations

import random
from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal, assert_never

from plc.core.listing import listed
from plc.core.requests import Force
from plc.model.datatypes import LREAL, TIME, UDINT, ULINT, USINT, Buffer, Quality
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program, Signal
from plc.model.program.members import require_system
from plc.model.values import SECOND, format_duration, from_public


class FaultKind(Enum):
    """By the name that users give."""

    LATE = "late"
    DROP = "drop"
    EXCEPTION = "exception"
    DISCONNECT = "disconnect"
    FREEZE = "freeze"
    BAD_QUALITY = "bad_quality"
    STALL = "stall"


@dataclass(frozen=True)
class ReplyFault:
    """A server answers some requests badly."""

    kind: Literal[FaultKind.LATE, FaultKind.DROP, FaultKind.EXCEPTION, FaultKind.DISCONNECT]
    seed: int
    probability: float = 1.0
    count: int | None = None  # how many requests it hits at most
    protocol: Literal["", "modbus", "opcua"] = ""  # empty for both
    delay: int = SECOND  # of a late reply
    code: int = 4  # of a Modbus exception


@dataclass(frozen=True)
class SignalFault:
    """A signal keeps its value or turns bad, or a link inside a system is cut."""

    kind: Literal[FaultKind.FREEZE, FaultKind.BAD_QUALITY, FaultKind.DISCONNECT]
    signal: str  # for a `disconnect`, the link

    def find(self, program: Program) -> Signal:
        if self.kind is not FaultKind.DISCONNECT:
            return program.signal(self.signal)
        members = require_system(program.interface).members
        links = [f"{member.name}.{link.device.name}" for member in members for link in member.links]
        if self.signal.casefold() not in map(str.casefold, links):
            hint = did_you_mean(self.signal, links, f"Its links are: {listed(links) or 'none'}.")
            raise PlcError(f"the system has no link '{self.signal}'. {hint}")
        return program.signal(f"{self.signal}.$cut")

    def as_force(self, signal: Signal, memory: Buffer, earlier: Force | None) -> Force:
        """`earlier` is the force of another fault on the signal, which goes on."""
        force = earlier or Force(signal)
        match self.kind:
            case FaultKind.FREEZE:
                return force._replace(value=signal.read(memory))
            case FaultKind.BAD_QUALITY:
                return force._replace(signal=with_quality(signal), quality=Quality.BAD)
            case FaultKind.DISCONNECT:
                return force._replace(value=True)
            case _:
                assert_never(self.kind)


@dataclass(frozen=True)
class Stall:
    """The scan process sleeps."""

    kind: Literal[FaultKind.STALL]
    delay: int = SECOND


Fault = ReplyFault | SignalFault | Stall

_OF_REPLIES = ("probability", "count", "seed", "protocol")
_SETTINGS = {
    FaultKind.LATE: (*_OF_REPLIES, "delay"),
    FaultKind.DROP: _OF_REPLIES,
    FaultKind.EXCEPTION: (*_OF_REPLIES, "code"),
    FaultKind.DISCONNECT: (*_OF_REPLIES, "link"),
    FaultKind.FREEZE: ("signal",),
    FaultKind.BAD_QUALITY: ("signal",),
    FaultKind.STALL: ("delay",),
}
_SETTING_TYPES = {"probability": LREAL, "count": UDINT, "seed": ULINT, "delay": TIME, "code": USINT}  # others are text


def read_fault(name: str, settings: Mapping[str, Any], seed: int) -> Fault:
    """From a user's words. `seed` is the run's, for a fault that names none."""
    try:
        kind = FaultKind(name)
    except ValueError:
        names = [each.value for each in FaultKind]
        hint = did_you_mean(name, names, f"The faults are: {', '.join(names)}.")
        raise PlcError(f"there is no fault '{name}'. {hint}") from None
    given = _read_settings(kind, settings)
    match kind:
        case FaultKind.DISCONNECT if "link" in given:
            if len(given) > 1:
                raise PlcError("a link stays cut until the faults are cleared, so 'link' goes with no other setting")
            return SignalFault(kind, given["link"])
        case FaultKind.LATE | FaultKind.DROP | FaultKind.EXCEPTION | FaultKind.DISCONNECT:
            return ReplyFault(kind, **{"seed": seed, **given})
        case FaultKind.FREEZE | FaultKind.BAD_QUALITY:
            if not given.get("signal"):
                raise PlcError(f"the fault '{name}' needs a signal")
            return SignalFault(kind, **given)
        case FaultKind.STALL:
            return Stall(kind, **given)
        case _:
            assert_never(kind)


def _read_settings(kind: FaultKind, settings: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := settings.keys() - _SETTINGS[kind]:
        raise PlcError(f"the fault '{kind.value}' has no setting '{min(unknown)}'; it has {', '.join(_SETTINGS[kind])}")
    given: dict[str, Any] = {
        name: from_public(value, _SETTING_TYPES[name]) if name in _SETTING_TYPES else str(value)
        for name, value in settings.items()
    }
    if not (
        0 <= given.get("probability", 1) <= 1
        and 0 <= given.get("delay", 0) <= 600 * SECOND
        and given.get("protocol", "") in ("", "modbus", "opcua")
    ):
        raise PlcError("a fault's probability is 0 to 1, its delay up to 10m, and its protocol modbus or opcua")
    return given


def describe_fault(fault: Fault) -> str:
    """Its kind, and the settings that this kind has."""
    if isinstance(fault, SignalFault) and fault.kind is FaultKind.DISCONNECT:
        return f"disconnect link={fault.signal}"
    settings: dict[str, Any] = {name: getattr(fault, name, None) for name in _SETTINGS[fault.kind]}
    if "delay" in settings:
        settings["delay"] = format_duration(settings["delay"])
    return " ".join(
        [fault.kind.value, *(f"{name}={value}" for name, value in settings.items() if value not in (None, ""))]
    )


def with_quality(signal: Signal) -> Signal:
    if signal.quality_offset is None:
        raise PlcError(f"'{signal.name}' is always good, so it has no quality to set; set that of an input")
    return signal


class _ActiveFault:
    """Each has a generator of its own, so that the same seed hits the same requests."""

    def __init__(self, fault: ReplyFault) -> None:
        self.fault, self.hits = fault, 0
        self.generator = random.Random(f"{fault.seed}:{fault.kind.value}")


class ReplyFaults:
    """The faults that are active in one server."""

    def __init__(self) -> None:
        self.active: list[_ActiveFault] = []

    def add(self, fault: ReplyFault) -> None:
        self.active.append(_ActiveFault(fault))

    def draw(self) -> ReplyFault | None:
        """The fault that hits the next request, if any."""
        for each in self.active:
            if each.hits != each.fault.count and each.generator.random() < each.fault.probability:
                each.hits += 1
                return each.fault
        return None
