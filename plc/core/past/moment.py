"""What the past gives.

A *place* counts the scans that a run has made. It equals the scan's number until a restored snapshot turns that back.
Between two scans lie forces, loads and changes of mode, and `after` counts those that have taken effect.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from plc.core.wording import describe_mode, describe_request
from plc.model.datatypes import TIME
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import format_value

if TYPE_CHECKING:
    from plc.core.alarms.events import AlarmEvent
    from plc.core.recording.file import Event
    from plc.core.requests import Force, Mode, Request
    from plc.ir.assembly import Build
    from plc.model.program import Interface, Program


class Entry(NamedTuple):
    """Something that entered the run."""

    place: int  # of the first scan that it affects
    kind: str  # input, force, mode, calendar, load or restore
    client: str  # empty if the controller did it by itself
    event: Event  # as a recording has it
    interface: Interface
    request: Request | None = None  # of an input
    words: str = ""  # where the event alone does not give them

    @property
    def text(self) -> str:
        event = self.event
        if self.request:
            return ", ".join(describe_request(self.request, self.interface))
        if self.kind == "mode":
            return describe_mode(event["mode"], str(event["reason"]), event.get("member", ""))
        if self.kind == "calendar":
            return f"set the calendar's offset to {format_value(event['offset'], TIME)} ms"
        return self.words or ("restore a snapshot" if self.kind == "restore" else f"load {self.interface.name}")


@dataclass(frozen=True, repr=False)
class Moment:
    place: int
    after: int
    scan: int
    time: int  # logic time
    generation: int  # counts the online changes
    build: Build
    memory: bytes  # with the forced values in it
    forces: Mapping[str, Force]
    mode: Mode
    reason: str
    alarms: tuple[AlarmEvent, ...]  # the last event of each alarm that is not in its first state
    entered: tuple[Entry, ...]  # what the scan took, and what came between it and the one before
    since: tuple[Entry, ...]  # the `after` events that have come since that scan
    following: int  # how many come in all between this scan and the next

    @property
    def program(self) -> Program:
        return self.build.program
