"""The files that a run writes as it goes: the recording, the timings and the audit log."""

from __future__ import annotations

from collections.abc import Sequence

from plc.core.events import CoreEvent, ModeChanged
from plc.core.requests import Mode
from plc.host.audit_log import AuditLog
from plc.host.console import Console
from plc.host.line_log import LineLog
from plc.host.options import RunOptions
from plc.host.rolling_recording import RollingRecording
from plc.model.paged import PagedBytes
from plc.model.program import Program

CATCH_UP_SECONDS = 1.0


class Journal:
    """`memory` is that with which the run starts. Once the files are open, a failure is logged and the run goes on."""

    def __init__(self, options: RunOptions, program: Program, memory: bytes, console: Console) -> None:
        self._interface, self._stall_is_audited = program.interface, False
        self._audit = AuditLog(options.audit, console) if options.audit else None
        self._timing = LineLog(options.timing, console, heading="scan,late_us,exec_us\n") if options.timing else None
        self._recording = (
            RollingRecording(options.record, options.record_limit, program, options.seed, memory, console)
            if options.record
            else None
        )
        self._files = [file for file in (self._recording, self._timing, self._audit and self._audit.file) if file]

    def get_ready(self, memory: bytes, is_paged: bool) -> None:
        """Call it before the first scan, after which slow work would count as a disk that hangs."""
        if self._recording:
            self._recording.get_ready(PagedBytes.of(memory) if is_paged else memory)

    def follow(self, program: Program) -> None:
        """Call it before a `Loaded` event, with the program that was loaded."""
        self._interface = program.interface
        if self._recording:
            self._recording.follow(program)

    def note(self, event: CoreEvent, when: float | None = None) -> None:
        """`when` is the wall clock's time of the event, for one that may have waited for the disk."""
        if self._recording:
            self._recording.note(event)
        is_repeat = False
        if isinstance(event, ModeChanged) and not event.member:
            is_repeat, self._stall_is_audited = self._stall_is_audited and event.mode is Mode.FAULT, False
        if self._audit and not is_repeat:
            self._audit.note(event, self._interface, when)

    def note_stall(self, event: ModeChanged, when: float) -> None:
        """For a scan that cannot report its FAULT. If it wakes, its own report goes to the recording alone."""
        if self._audit:
            self._audit.note(event, self._interface, when)
        self._stall_is_audited = True

    def note_timings(self, rows: Sequence[tuple[int, int, int]]) -> None:
        if self._timing:
            self._timing.write(["".join(f"{scan},{late / 1000:.1f},{took / 1000:.1f}\n" for scan, late, took in rows)])

    def catch_up(self) -> None:
        """Call it every `CATCH_UP_SECONDS`. It writes what has been waiting for the disk."""
        for file in self._files:
            file.catch_up()

    def close(self) -> None:
        while self._files:
            self._files.pop().close()
        self._recording = self._timing = self._audit = None
