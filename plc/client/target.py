"""What a `Controller` drives: a program in this process, or one at the end of a wire."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from plc.core.calendar import TimeSetting
from plc.core.faults import Fault
from plc.core.plant import Plant
from plc.core.requests import Force, ModeCommand, Request
from plc.model.datatypes import Quality, Value
from plc.model.diagnostics import PlcError
from plc.model.program import Program, Signal
from plc.model.values import CONVERTED_KINDS, to_public


class Unsupported(PlcError):
    """This target cannot do that. The pytest plugin skips the test, with the message as the reason."""


class Target(ABC):
    name: str
    program: Program
    seed: int
    address: str | None = None
    is_stepped = True  # it scans only when told to

    @property
    @abstractmethod
    def scans(self) -> int: ...

    @property
    @abstractmethod
    def has_waiting_writes(self) -> bool:
        """Whether it takes more scans for all that was sent to be taken."""

    @abstractmethod
    def read(self, signal: Signal) -> Value: ...

    def reader(self, signal: Signal) -> Callable[[], Any]:
        """It gives the value as users see it."""
        read, datatype = self.read, signal.type
        return (lambda: to_public(read(signal), datatype)) if datatype.kind in CONVERTED_KINDS else lambda: read(signal)

    @abstractmethod
    def quality(self, signal: Signal) -> Quality: ...

    @abstractmethod
    def send(self, request: Request) -> None: ...

    @abstractmethod
    def step(self, scans: int) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def force(self, force: Force) -> None:
        raise self.cannot("force a signal")

    def inject(self, fault: Fault, settings: Mapping[str, str]) -> None:
        """`settings` are those that `fault` was read from, for a target that passes them on."""
        raise self.cannot(f"inject the fault '{fault.kind.value}'")

    def clear_faults(self) -> None:
        raise self.cannot("clear faults")

    def set_time(self, setting: TimeSetting) -> None:
        raise self.cannot("set the calendar")

    def alarms(self, history: bool) -> list[dict[str, Any]]:
        raise self.cannot("list the alarms")

    def command_member(self, name: str, command: ModeCommand) -> None:
        raise self.cannot("stop or start a member")

    def attach(self, member: str, plants: Sequence[Plant]) -> None:
        raise self.cannot("attach a plant to a member")

    def plant_of(self, member: str) -> object:
        raise self.cannot("reach a member's plant")

    def snapshot(self) -> object:
        raise self.cannot("take a snapshot")

    def restore(self, snapshot: object) -> None:
        raise self.cannot("restore a snapshot")

    def save_recording(self, path: Path) -> None:
        raise self.cannot("save a recording")

    def cannot(self, what: str) -> Unsupported:
        return Unsupported(f"the {self.name} target cannot {what}")
