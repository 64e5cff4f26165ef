"""The audit log: who did what to the controller, as one JSON object on each line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import assert_never

from plc.core.events import Checkpoint, CoreEvent, Forced, Loaded, ModeChanged, Restored, Taken
from plc.core.requests import Force, Request
from plc.host.output_file import OutputFile
from plc.model.program import Interface
from plc.model.values import format_value

_MOST_BYTES = 50_000_000


class AuditLog:
    def __init__(self, file: OutputFile) -> None:
        self.file = file

    def note(self, event: CoreEvent, interface: Interface) -> None:
        match event:
            case Taken(scan, parts):
                for part in parts:
                    if not part.client.startswith("field "):  # a measurement is nobody's action
                        self._write(scan, part.client, *_actions(part, interface))
            case Forced(scan, force, client):
                self._write(scan, client, describe_force(force))
            case ModeChanged(scan, mode, reason, client):
                self._write(scan, client, f"mode {mode.name}" + (f": {reason}" if reason else ""))
            case Loaded(scan, _, client):
                self._write(scan, client, f"load {interface.name}")
            case Restored(scan, _):
                self._write(scan, "", "restore a snapshot")
            case Checkpoint():
                pass
            case _:
                assert_never(event)

    def _write(self, scan: int, client: str, *actions: str) -> None:
        entry = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "scan": scan, "client": client}
        self.file.write("".join(json.dumps(entry | {"action": action}) + "\n" for action in actions))
        self.file.roll_over(_MOST_BYTES)


def _actions(part: Request, interface: Interface) -> Iterator[str]:
    for write in part.writes:
        tag = interface.tag(write.tag)
        name = tag.element(write.start).name if tag.type.count else tag.name
        values = " ".join(format_value(value, tag.type.element) for value in write.values)
        yield f"write {name} = {values}" if write.values else f"mark {name} {write.quality.label}"
    outputs = {selector.name: selector.outputs for selector in interface.selectors}
    yield from (f"press {name}.{outputs[name][number - 1]}" for name, number in part.presses)


def describe_force(force: Force) -> str:
    signal, value, quality = force
    if value is None and quality is None:
        return f"release {signal.name}"
    pinned = "" if value is None else f" = {format_value(value, signal.type)}"
    return f"force {signal.name}{pinned}" + ("" if quality is None else f" ({quality.label})")
