"""Turns a core's events into the lines of a recording."""

from __future__ import annotations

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
from plc.core.recording import file
from plc.core.recording.checksums import Checksums
from plc.core.recording.input_events import input_event
from plc.core.recording.parts import Part
from plc.core.requests import Mode
from plc.core.state import initial_memory
from plc.model.paged import Image
from plc.model.program import Program


class Recorder:
    """For one program. A `Loaded` event goes to the recorder of the program that was loaded."""

    def __init__(self, program: Program) -> None:
        self._program, self._checksums = program, Checksums(program)

    def get_ready(self, memory: Image) -> None:
        """Does now what the first checkpoint would have to, which takes seconds with very many signals."""
        self._checksums(memory)

    def first_line(self, seed: int, memory: bytes | None = None, part: Part | None = None) -> str:
        """`memory` is that of a warm start."""
        return file.encode_events([self._header(seed, memory, part)])

    def first_line_with(self, seed: int, more: file.Event) -> str:
        """For a cold start."""
        return file.encode_events([self._header(seed, None, None) | more])

    def opening(self, seed: int, checkpoint: Checkpoint, part: Part) -> str:
        """The first lines of a part that begins at the checkpoint. Its checksum shows that they bring all back."""
        memory, scan = bytearray(bytes(checkpoint.memory)), checkpoint.scan + 1
        for offset, byte in checkpoint.unforced_bytes:
            memory[offset] = byte
        header = self._header(seed, bytes(memory), part) | {"qualities": file.doubtful_qualities(self._program, memory)}
        events: list[CoreEvent] = [Forced(scan, force, "") for force in checkpoint.forces]
        if checkpoint.mode is not Mode.RUN:
            events.append(ModeChanged(scan, checkpoint.mode, checkpoint.reason, ""))
        return file.encode_events([header]) + "".join(map(self.lines, (*events, checkpoint)))

    def _header(self, seed: int, memory: bytes | None, part: Part | None) -> file.Event:
        cold = initial_memory(self._program, seed)
        return file.header(self._program, seed, memory or cold, cold, part._asdict() if part else None)

    def lines(self, event: CoreEvent) -> str:
        match event:
            case Taken(scan, parts):
                return file.encode_events(input_event(scan, part, self._program.interface) for part in parts)
            case Checkpoint(scan, memory):
                line = file.checksum_event(scan, self._checksums(memory))
            case Forced(scan, force, client):
                line = file.force_event(scan, force, client)
            case ModeChanged(scan, mode, reason, client, member):
                line = file.mode_event(scan, mode.name, reason, client) | ({"member": member} if member else {})
            case CalendarSet(scan, offset, client):
                line = file.calendar_event(scan, offset, client)
            case Loaded(scan, _, client):
                line = file.load_event(scan, self._program, client)
            case Restored(scan, memory):
                line = file.restore_event(scan, self._program, memory)
            case Acted() | AlarmsChanged():
                return ""
            case _:
                assert_never(event)
        return file.encode_events([line])
