"""The audit log: who did what to the controller, as one JSON object on each line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import assert_never

from plc.core.events import (
    Acted,
    AlarmsChanged,
    CalendarSet,
    Checkpoint,
    CoreEvent,
    Forced,
    Loaded,
    ModeChanged,
    Restored,
    Taken,
)
from plc.core.field_inputs import is_from_field
from plc.core.wording import describe_force, describe_mode, describe_request
from plc.host.console import Console
from plc.host.line_log import LineLog
from plc.model.program import Interface

_MOST_BYTES = 50_000_000


class AuditLog:
    def __init__(self, path: Path, console: Console) -> None:
        self._scan = 0  # of the latest entry
        self.file = LineLog(path, console, loss_line=self._loss_line, most_bytes=_MOST_BYTES)

    def note(self, event: CoreEvent, interface: Interface, when: float | None = None) -> None:
        if entries := list(_entries(event, interface)):
            time, self._scan = _timestamp(when), event.scan
            self.file.write(_line(time, event.scan, client, action) for client, action in entries)

    def _loss_line(self, count: int) -> str:
        action = f"lost {count} entries here, while the log could not be written"
        return _line(_timestamp(None), self._scan, "", action, lost=count)


def _timestamp(when: float | None) -> str:
    moment = datetime.now(UTC) if when is None else datetime.fromtimestamp(when, UTC)
    return moment.isoformat(timespec="milliseconds")


def _line(time: str, scan: int, client: str, action: str, **more: int) -> str:
    return json.dumps({"time": time, "scan": scan, "client": client, "action": action, **more}) + "\n"


def _entries(event: CoreEvent, interface: Interface) -> Iterator[tuple[str, str]]:
    """Each one's client and action."""
    match event:
        case Taken(_, parts):
            for part in parts:
                if not is_from_field(part):  # a measurement is nobody's action
                    yield from ((part.client, action) for action in describe_request(part, interface))
        case Forced(_, force, client):
            yield client, describe_force(force)
        case ModeChanged(_, mode, reason, client, member):
            yield client, describe_mode(mode.name, reason, member)
        case Loaded(_, _, client, adjustments):
            yield client, f"load {interface.name}"
            yield from ((client, f"carry over: {each}") for each in adjustments if each.loses_something)
        case Restored():
            yield "", "restore a snapshot"
        case Acted(_, action, client):
            yield client, action
        case Checkpoint() | AlarmsChanged() | CalendarSet():  # a client that sets the time is noted as an action
            pass
        case _:
            assert_never(event)
