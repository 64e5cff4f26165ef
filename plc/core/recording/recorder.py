"""Turns a core's events into the lines of a recording."""

from __future__ import annotations

from typing import assert_never

from plc.core.events import Checkpoint, CoreEvent, Forced, Loaded, ModeChanged, Restored, Taken
from plc.core.recording import file
from plc.core.recording.checksums import Checksums
from plc.core.state import initial_memory
from plc.model.program import Program


class Recorder:
    def __init__(self, program: Program) -> None:
        self.follow(program)

    def follow(self, program: Program) -> None:
        """Call it before a `Loaded` event, with the program that was loaded."""
        self._program, self._checksums = program, Checksums(program)

    def first_line(self, seed: int, memory: bytes | None = None) -> str:
        """`memory` is that of a warm start."""
        cold = initial_memory(self._program, seed)
        return file.encode_events([file.header(self._program, seed, memory or cold, cold)])

    def lines(self, event: CoreEvent) -> str:
        match event:
            case Taken(scan, parts):
                return file.encode_events(file.input_event(scan, part) for part in parts)
            case Checkpoint(scan, memory):
                line = file.checksum_event(scan, self._checksums(memory))
            case Forced(scan, force, client):
                line = file.force_event(scan, force, client)
            case ModeChanged(scan, mode, reason, client):
                line = file.mode_event(scan, mode.name, reason, client)
            case Loaded(scan, _, client):
                line = file.load_event(scan, self._program, client)
            case Restored(scan, memory):
                line = file.restore_event(scan, self._program, memory)
            case _:
                assert_never(event)
        return file.encode_events([line])
