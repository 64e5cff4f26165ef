"""The run of `plc sim`: inputs go in at their scans, and rows and warnings come out."""

from __future__ import annotations

import sys
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from plc.core.calendar import TimeSetting
from plc.core.check_failures import CheckLog
from plc.core.engine import Engine
from plc.core.events import CoreEvent, ModeChanged
from plc.core.recording.input_rows import InputRows
from plc.core.recording.trace import CsvTrace
from plc.core.requests import Refused
from plc.core.system.core import SystemCore, make_core, require_members, runs_by_itself
from plc.core.system.plants import plant_files
from plc.model.datatypes import ULINT
from plc.model.diagnostics import PlcError, printable
from plc.model.program import Signal
from plc.model.program.members import members_of

# A shorter run cannot win back the time that the native loop takes to compile.
_FEWEST_CALLS_FOR_A_WATCH, _FEWEST_INPUTS_FOR_A_WATCH, _FEWEST_CELLS_FOR_A_WATCH = 40_000, 3000, 20_000
_CALLS_FOR_A_SYSTEM = 5  # a system's scan costs as much as so many calls of native code, and one for each member
_CELLS_THAT_TELL = 2000  # once so many are written, it is clear enough how many are to come
_SECONDS_BETWEEN_WRITES = 0.05


class Simulation:
    def __init__(self, engine: Engine, seed: int, start: TimeSetting, rows: InputRows, inputs: Path | None) -> None:
        self._engine, self._rows, self._inputs = engine, rows, inputs
        self._coming = iter(rows)
        self._next_row = next(self._coming, None)
        self._warnings: list[str] = []
        self._core = core = make_core(engine.machine(seed), self._take_event, stops_on_fault=False)
        if files := plant_files(engine.program):
            require_members(core).load_plants(files)
        core.set_time(start)
        self._notes = core.machine.notes if isinstance(core, SystemCore) else deque[str]()
        self._checks = CheckLog(core.machine) if engine.program.interface.watch.checks else None

    def _take_event(self, event: CoreEvent) -> None:
        if isinstance(event, ModeChanged):
            self._warnings.append(f"warning: {event.member} is in {event.mode.name}: {event.reason}")

    def run(self, scans: int, columns: Sequence[tuple[str, Signal]]) -> None:
        signals, trace = [signal for _, signal in columns], CsvTrace(sys.stdout, columns)
        core, checks, warnings, notes = self._core, self._checks, self._warnings, self._notes
        may_watch, width, cells = runs_by_itself(core), 1 + sum(signal.type.length for signal in signals), 0
        members = members_of(core.machine.interface)
        calls = scans * (len(members) + _CALLS_FOR_A_SYSTEM if members else 1)
        is_long = calls >= _FEWEST_CALLS_FOR_A_WATCH or len(self._rows.scans) >= _FEWEST_INPUTS_FOR_A_WATCH
        for scan in range(1, scans + 1):
            if self._next_row:
                self._submit_rows(scan)
            core.step(1)
            if checks or warnings or notes:
                _warn(self._lines(is_last=scan == scans))
            if trace.add(scan, 0, core.machine.memory) and may_watch:
                cells += width
                is_busy = cells >= _CELLS_THAT_TELL and cells * (scans - scan) >= _FEWEST_CELLS_FOR_A_WATCH * scan
                if is_long or is_busy:
                    self._run_watching(scans, signals)
                    return

    def _run_watching(self, scans: int, signals: Sequence[Signal]) -> None:
        """It comes back to Python only for rows that must be queued, for warnings, and to write the rows so far."""
        from plc.core.change_log import spans_of
        from plc.core.recording.csv_lines import CsvLines
        from plc.core.system_watch import make_watch

        machine = self._core.machine
        stops = [range(at, at + ULINT.size) for at in machine.interface.watch.totals]
        noted = [spans_of(signal)[0] for signal in signals]
        watch = make_watch(self._core, self._engine, time.monotonic, stops, noted)
        log = watch.changes
        table = CsvLines(log, signals)
        if self._next_row and (feed := self._rows.feed(machine.scans + 1, scans)) is not None:
            watch.feed(feed)
            self._next_row = None
        written = time.monotonic()
        try:
            while machine.scans < scans:
                self._submit_rows(machine.scans + 1)
                watch.step(self._next_halt(scans) - machine.scans)
                if lines := self._lines(is_last=machine.scans == scans):
                    rows = log.take()
                    last_row = rows[-log.row_size :]
                    own_row = last_row if rows and ULINT.unpack(last_row) == machine.scans else b""
                    sys.stdout.write(table.text(rows[: len(rows) - len(own_row)]))
                    _warn(lines)
                    sys.stdout.write(table.text(own_row))
                elif watch.has_stopped or time.monotonic() > written + _SECONDS_BETWEEN_WRITES:
                    sys.stdout.write(table.text(log.take()))
                    written = time.monotonic()
        finally:
            sys.stdout.write(table.text(log.take()))

    def _next_halt(self, last: int) -> int:
        """The next scan after which there is something to do that the watch cannot see."""
        if self._next_row:
            last = min(last, self._next_row[0] - 1)
        if self._checks and (wait := self._checks.scans_until_due()):
            last = min(last, self._core.machine.scans + wait)
        return last

    def _submit_rows(self, scan: int) -> None:
        while self._next_row and self._next_row[0] == scan:
            try:
                self._core.submit(self._next_row[1])
            except Refused as refusal:
                raise PlcError(f"{self._inputs}: the row for scan {scan} is refused: {refusal}") from None
            self._next_row = next(self._coming, None)

    def _lines(self, is_last: bool) -> list[str]:
        lines = [*self._warnings, *(self._checks.lines(is_last) if self._checks else ()), *self._notes]
        self._warnings.clear()
        self._notes.clear()
        return lines


def _warn(lines: Sequence[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
