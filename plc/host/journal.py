"""The files that a run writes as it goes: the recording, the timings and the audit log."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from pathlib import Path

from plc.core.events import CoreEvent
from plc.core.recording.file import is_recording
from plc.core.recording.recorder import Recorder
from plc.host.audit_log import AuditLog
from plc.host.console import Console
from plc.host.options import RunOptions
from plc.host.output_file import OutputFile
from plc.model.diagnostics import PlcError
from plc.model.program import Program


def _make_room(path: Path, console: Console) -> None:
    """A restart after a crash must not overwrite the recording of that crash."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        if not is_recording(path):
            raise PlcError(f"{path} exists and is not a recording; name another file for --record")
        numbered = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        console.say(f"the earlier recording is now {path.rename(next(p for p in numbered if not p.exists()))}")
    except OSError as error:
        raise PlcError(f"cannot write {path}: {error.strerror}") from None


class Journal:
    """`memory` is that with which the run starts."""

    def __init__(self, options: RunOptions, program: Program, memory: bytes, console: Console) -> None:
        self._interface = program.interface
        self._audit = AuditLog(OutputFile(options.audit, "a", console)) if options.audit else None
        self._timing = OutputFile(options.timing, "w", console) if options.timing else None
        self._recording: OutputFile | None = None
        if self._timing:
            self._timing.write("scan,late_us,exec_us\n")
        if options.record:
            _make_room(options.record, console)
            self._recording, self._recorder = OutputFile(options.record, "w", console), Recorder(program)
            self._recording.write(self._recorder.first_line(options.seed, memory))

    def follow(self, program: Program) -> None:
        """Call it before a `Loaded` event, with the program that was loaded."""
        self._interface = program.interface
        if self._recording:
            self._recorder.follow(program)

    def note(self, event: CoreEvent) -> None:
        if self._recording:
            self._recording.write(self._recorder.lines(event))
        if self._audit:
            self._audit.note(event, self._interface)

    def note_timings(self, rows: Sequence[tuple[int, int, int]]) -> None:
        if self._timing:
            self._timing.write("".join(f"{scan},{late / 1000:.1f},{took / 1000:.1f}\n" for scan, late, took in rows))

    def close(self) -> None:
        for file in (self._recording, self._timing, self._audit and self._audit.file):
            if file:
                file.close()
