"""The files that a run writes as it goes: the recording, the timings and the audit log."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from plc.core.recording import file as events
from plc.core.recording.checksums import Checksums
from plc.core.requests import Force, Mode, Request
from plc.core.state import initial_memory
from plc.host.console import Console
from plc.host.options import RunOptions
from plc.model.diagnostics import PlcError
from plc.model.program import Program
from plc.model.values import format_value

_AUDIT_BYTES = 50_000_000


class _Output:
    """A file that fails is reported and left as it is, and the controller goes on."""

    def __init__(self, path: Path, mode: str, console: Console) -> None:
        self.path, self._console = path, console
        try:
            self._file = path.open(mode, encoding="utf-8", newline="")
        except OSError as error:
            raise PlcError(f"cannot write {path}: {error.strerror}") from None

    def write(self, text: str) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            self._console.say(f"error: cannot write {self.path}: {error.strerror}. It ends here, and the run goes on")
            self.close()

    def roll_over(self, limit: int) -> None:
        """Past the limit the file becomes NAME.1, in place of the one before."""
        with suppress(OSError, ValueError):
            if self._file.tell() > limit:
                self._file.close()
                try:
                    os.replace(self.path, f"{self.path}.1")
                finally:
                    self._file = self.path.open("a", encoding="utf-8", newline="")

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


def _make_room(path: Path, console: Console) -> None:
    """A restart after a crash must not overwrite the recording of that crash."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return
        if not events.is_recording(path):
            raise PlcError(f"{path} exists and is not a recording; name another file for --record")
        numbered = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
        console.say(f"the earlier recording is now {path.rename(next(p for p in numbered if not p.exists()))}")
    except OSError as error:
        raise PlcError(f"cannot write {path}: {error.strerror}") from None


class Journal:
    def __init__(self, options: RunOptions, program: Program, memory: bytes, console: Console) -> None:
        self._program, self._checksum = program, Checksums(program) if options.record else None
        self._audit = _Output(options.audit, "a", console) if options.audit else None
        self._timing = _Output(options.timing, "w", console) if options.timing else None
        self._recording = None
        if self._timing:
            self._timing.write("scan,late_us,exec_us\n")
        if options.record:
            _make_room(options.record, console)
            self._recording = _Output(options.record, "w", console)
            self._record(events.header(program, options.seed, memory, initial_memory(program, options.seed)))

    def taken(self, scan: int, parts: Sequence[Request]) -> None:
        if self._recording:
            self._record(*(events.input_event(scan, part) for part in parts))
        for part in parts if self._audit else ():
            if not part.client.startswith("field "):
                self.audit(scan, part.client, *self._actions(part))

    def forced(self, scan: int, force: Force, client: str) -> None:
        self._record(events.force_event(scan, force, client))
        self.audit(scan, client, describe_force(force))

    def mode_changed(self, scan: int, mode: Mode, reason: str, client: str) -> None:
        self._record(events.mode_event(scan, mode.name, reason, client))
        self.audit(scan, client, f"mode {mode.name}" + (f": {reason}" if reason else ""))

    def loaded(self, scan: int, program: Program, client: str) -> None:
        self._program = program
        if self._recording:
            self._checksum = Checksums(program)
            self._record(events.load_event(scan, program, client))
        self.audit(scan, client, f"load {program.interface.name}")

    def checkpoint(self, scan: int, memory: bytes) -> None:
        if self._checksum:
            self._record(events.checksum_event(scan, self._checksum(memory)))

    def timings(self, rows: Sequence[tuple[int, int, int]]) -> None:
        if self._timing:
            self._timing.write("".join(f"{scan},{late / 1000:.1f},{took / 1000:.1f}\n" for scan, late, took in rows))

    def audit(self, scan: int, client: str, *actions: str) -> None:
        if self._audit:
            entry = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "scan": scan, "client": client}
            self._audit.write("".join(json.dumps(entry | {"action": action}) + "\n" for action in actions))
            self._audit.roll_over(_AUDIT_BYTES)

    def close(self) -> None:
        for output in (self._recording, self._timing, self._audit):
            if output:
                output.close()

    def _record(self, *recorded: events.Event) -> None:
        if self._recording:
            self._recording.write(events.encode_events(recorded))

    def _actions(self, part: Request) -> Iterator[str]:
        interface = self._program.interface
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
