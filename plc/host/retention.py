"""A run's retained state: what it takes from the state folder, what it saves there, and what it says about both.

Its methods wait for the disk, so they run on the supervisor's `DiskWorker`.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from plc.core.alarms.events import AlarmEvent
from plc.core.conversion import adjustment_lines
from plc.core.listing import listed
from plc.core.warm_start import Start, cold_start, retains, warm_start
from plc.host.console import Console
from plc.host.messages import Condition, SaveState, StateSaved
from plc.host.state_file import LastRun, Saved, StateLayout
from plc.host.store import Store
from plc.model.diagnostics import PlcError
from plc.model.paged import Image
from plc.model.program import Program

# While only time passes. One save writes 4 kB at the least, and a flash card takes only so many.
_IDLE_SAVE_SECONDS = 20


class Retention:
    _layout: StateLayout
    _newest: tuple[StateLayout, SaveState]  # written or not

    def __init__(self, folder: Path, cold: bool, console: Console) -> None:
        self._store, self._console = Store(folder, console.say_sparingly), console
        self._error = ""  # of the last save
        self._saved_at = 0.0
        self._saved: Image | None = None  # the memory that was last written, unless the program has changed since
        self._stored: Saved | None = None
        self._aside: Path | None = None
        try:
            if cold and (backup := self._store.set_aside(remove=True)):
                console.say(f"cold start: the old state is now in {backup}")
            self._stored = self._store.read()
        except PlcError:
            self._store.close()
            raise
        self.stored_alarms = self._stored.alarms if self._stored else ()

    @property
    def last_run(self) -> LastRun | None:
        return self._stored.run if self._stored else None

    def keep_old_state(self) -> Path | None:
        """Copies it aside, once. Call it before `start`."""
        self._aside = self._aside or self._store.set_aside(remove=False)
        return self._aside

    def start(self, program: Program, was_loaded: bool, seed: int, condition: Condition) -> Start:
        """The state is saved at once, so that a folder which cannot be written is found before the first scan."""
        if not (retains(program) or program.interface.alarms):
            self._console.say("warning: nothing in the project is marked 'retain', so --state keeps no values")
        if stored := self._stored:
            start = warm_start(program, seed, stored.state, stored.backlog)
            self._console.say(f"warm start from {self._store.folder}, after scan {start.scans}")
        else:
            start = cold_start(program, seed)
        for line in adjustment_lines(start.adjusted):
            self._console.say(line)
        if start.dropped:
            self._console.say(
                f"warning: dropped from the state, since the project has changed: {listed(start.dropped)}"
            )
        if start.loses_something:
            self._console.say(f"the whole old state is kept in {self.keep_old_state()}")
        self._stored, self._layout = None, StateLayout(program, was_loaded)
        self._newest = self._layout, SaveState(start.memory, start.backlog, condition, durable=True, has_news=True)
        self._write(self._newest[1])
        return start

    def follow(self, program: Program) -> None:
        """Call it at an online change."""
        self._layout, self._saved = StateLayout(program, was_loaded=True), None

    def save(self, state: SaveState, alarm_events: Sequence[AlarmEvent] = ()) -> StateSaved:
        self._store.alarms.add(alarm_events)
        error, self._newest = "", (self._layout, state)
        try:
            if self._is_worth_writing(state):
                self._write(state)
        except PlcError as failure:
            error = str(failure)
        if error != self._error:
            self._console.say_sparingly(f"error: {error}" if error else "the state is being saved again")
        self._error = error
        return StateSaved(error)

    def save_condition(self, condition: Condition) -> None:
        """With the last values that the scan sent, for when it can send no more."""
        layout, state = self._newest
        try:
            self._store.save(layout, state.memory, state.backlog, condition, durable=True)
        except PlcError as failure:
            self._console.say_sparingly(f"error: {failure}")
        self._saved_at = 0.0

    def _is_worth_writing(self, state: SaveState) -> bool:
        """If only time has passed, the scans since the last save follow from that save, and no client has seen them
        change anything but a time."""
        return (
            state.durable
            or bool(self._error)
            or self._store.alarms.has_unsaved
            or time.monotonic() - self._saved_at >= _IDLE_SAVE_SECONDS
            or self._saved is None
            or (state.has_news and self._layout.differ(self._saved, state.memory))
            or not self._store.is_in_place()
        )

    def _write(self, state: SaveState) -> None:
        self._store.save(self._layout, state.memory, state.backlog, state.condition, state.durable)
        self._saved_at, self._saved = time.monotonic(), state.memory

    def close(self) -> None:
        self._store.close()
