"""The recording file: JSON, one event a line, so that a file cut off anywhere is good up to the cut.

An event's `scan` is the first scan that it affects. That of a checksum is the scan after which it was taken.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from plc import __version__
from plc.core.json_forms import storable
from plc.core.layout import Layout
from plc.core.migrations import current_revision
from plc.core.requests import Force
from plc.core.state import NamedState, capture, stateful
from plc.model.datatypes import Buffer
from plc.model.diagnostics import PlcError
from plc.model.program import Program
from plc.model.sources import ENTRY_NAMES, Sources, bundled

FORMAT = 2
KIND = "kvint-plc recording"
LONGEST_LINE = 400_000_000
_EVENTS = ("input", "force", "mode", "calendar", "load", "restore", "checksum", "end")

Event = dict[str, Any]


def project_to_json(sources: Sources, parameters: Mapping[str, str], dialect: str | None) -> Event:
    files = {name: base64.b64encode(data).decode() for name, data in sources.files.items()}
    project: Event = {"entry": sources.entry, "files": files, "parameters": dict(parameters), "dialect": dialect}
    return project | ({"libraries": list(sources.libraries)} if sources.libraries else {})


def project_from_json(data: Event) -> tuple[Sources, dict[str, str], str | None]:
    files = {str(name): base64.b64decode(text) for name, text in data["files"].items()}
    parameters = {str(name): str(value) for name, value in data["parameters"].items()}
    libraries = tuple(map(str, data.get("libraries", ())))
    return Sources(str(data["entry"]), None, files, libraries=libraries), parameters, data["dialect"]


def project_of(program: Program) -> Event:
    """All that is needed to compile it again."""
    logic = Sources(program.sources.entry, None, program.sources.logic_files(), libraries=program.sources.libraries)
    return {
        "project": project_to_json(logic, program.parameters, program.dialect),
        "counts_characters": program.sources.counts_characters,
    }


def _program(program: Program) -> Event:
    """Its sources, and what its checksums cover."""
    return project_of(program) | {
        "layout": Layout(program).fingerprint,
        "published": {tag.name: str(tag.type) for tag in program.interface.tags},
    }


def _state(program: Program, memory: Buffer, unless: Buffer | None = None) -> Event:
    places = ((signal, slice(signal.offset, signal.offset + signal.type.size)) for signal in stateful(program))
    changed = (signal for signal, place in places if unless is None or memory[place] != unless[place])
    return {name: [type_name, data.hex()] for name, (type_name, data) in capture(changed, memory).items()}


def state_from_json(data: Event) -> NamedState:
    return {name: (type_name, bytes.fromhex(text)) for name, (type_name, text) in data.items()}


def header(program: Program, seed: int, memory: Buffer, cold_memory: Buffer, part: Event | None = None) -> Event:
    """The starting state holds what differs from a cold start."""
    about: Event = {"kind": KIND, "format": FORMAT, **({"part": part} if part else {})}
    about |= {"version": __version__, "name": program.interface.name, "seed": seed}
    about |= {"revision": current_revision(), "location": location_of(program.sources)}
    return about | _program(program) | {"state": _state(program, memory, cold_memory)}


def revision_of(header: Event) -> int:
    revision = header["revision"] if header["format"] > 1 else 0
    if not isinstance(revision, int) or revision < 0:
        raise PlcError(f"the recording is damaged: {revision!r} is not a revision")
    return revision


def start_of(header: Event) -> Event:
    """The state with which a recording begins, in the form of a `restore` event if it has qualities."""
    start: Event = {key: header[key] for key in ("format", "revision", "state", "qualities") if key in header}
    return {"event": "restore", **start} if "qualities" in start else start


def location_of(sources: Sources) -> str | None:
    """Only for a test that is made of the recording: a replay needs no file."""
    if sources.folder is None:
        return None
    entry = sources.path(sources.entry).resolve()
    return (
        entry.parent.name if entry.name in ENTRY_NAMES and entry.parents[1:2] == (bundled("projects"),) else str(entry)
    )


def force_event(scan: int, force: Force, source: str) -> Event:
    pinned = {"signal": force.signal.name, "value": storable(force.value), "quality": force.quality}
    return {"scan": scan, "event": "force", "source": source, **pinned}


def load_event(scan: int, program: Program, source: str) -> Event:
    """Without `converts`, a replay carries over only the values whose type stays, as earlier versions did."""
    return {"scan": scan, "event": "load", "source": source, "converts": True, **_program(program)}


def doubtful_qualities(program: Program, memory: Buffer) -> dict[str, str]:
    qualities = {}
    for signal in program.signals.values():
        if (at := signal.quality_offset) is not None and any(found := memory[at : at + signal.type.length]):
            qualities[signal.name] = found.hex()
    return qualities


def restore_event(scan: int, program: Program, memory: Buffer) -> Event:
    """Ends all forces too."""
    qualities = doubtful_qualities(program, memory)
    return {"scan": scan, "event": "restore", "state": _state(program, memory), "qualities": qualities}


def checksum_event(scan: int, checksums: Mapping[str, int]) -> Event:
    return {"scan": scan, "event": "checksum", **checksums}


def mode_event(scan: int, mode: str, reason: str, source: str) -> Event:
    return {"scan": scan, "event": "mode", "source": source, "mode": mode, "reason": reason}


def calendar_event(scan: int, offset: int, source: str) -> Event:
    return {"scan": scan, "event": "calendar", "source": source, "offset": offset}


def encode_events(events: Iterable[Event]) -> str:
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)


def is_recording(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return KIND.encode() in file.read(64)
    return False


class Recording:
    """Its events can be gone through any number of times, and are never all in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_cut = False
        first = next((line for _, line in self._lines()), None) if is_recording(path) or not path.is_file() else None
        if first is None or first.get("kind") != KIND:
            raise PlcError(f"{path} is not a recording, or is cut off before its first scan")
        if first.get("format") not in range(1, FORMAT + 1):
            raise PlcError(f"{path} has format {first.get('format')}, which needs a later kvint-plc")
        self.header = first

    def __iter__(self) -> Iterator[Event]:
        for number, event in islice(self._lines(), 1, None):
            yield self.checked(event, number)

    def checked(self, event: Event, number: int) -> Event:
        """`number` is that of its line."""
        if not isinstance(event.get("scan"), int) or "event" not in event:
            raise PlcError(f"{self.path} is damaged at line {number}: it needs an 'event' and a 'scan' number")
        if event["event"] not in _EVENTS:  # passing over it could report a run as verified that was not repeated
            raise PlcError(
                f"{self.path} has the unknown event {event['event']!r:.40} at line {number}. "
                "It is damaged, or needs a later kvint-plc"
            )
        return event

    def parsed(self, line: bytes, number: int) -> Event | None:
        """None for an empty line, and for one in which the file is cut off."""
        try:
            return dict(json.loads(line)) if line.strip() else None
        except (ValueError, TypeError, RecursionError):
            if line.endswith(b"\n"):
                raise PlcError(f"{self.path} is damaged at line {number}") from None
            self.is_cut = True
            return None

    def pieces(self) -> list[tuple[Recording, int | None]]:
        """Its files in order, each with the number of its events that count, or None if all do."""
        return [(self, None)]

    def _lines(self) -> Iterator[tuple[int, Event]]:
        try:
            with self.path.open("rb") as file:
                for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
                    if (event := self.parsed(line, number)) is not None:
                        yield number, event
        except OSError as error:
            raise PlcError(f"cannot read {self.path}: {error.strerror}") from None
