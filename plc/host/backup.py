"""A copy of a controller's state, in a folder that `--state` opens."""

from __future__ import annotations

import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from plc.core.alarms.events import AlarmEvent
from plc.host.messages import SaveState
from plc.host.state_file import SCHEMA, StateLayout
from plc.host.store import DATABASE, DamagedState, copy_state, flush_folder, read_copy, state_files
from plc.host.stored_alarms import write_events
from plc.model.diagnostics import PlcError

_TRIES, _PAUSE_SECONDS = 20, 0.05


def state_as_file(layout: StateLayout, state: SaveState, alarm_events: list[AlarmEvent]) -> bytes:
    """Made in memory, so that it can be had even when the controller's disk has failed."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(SCHEMA)
        with database:
            layout.write_description(database).write(state.memory, state.backlog, state.condition, 0)
            write_events(database, alarm_events)
        return database.serialize()


def folder_as_file(folder: Path) -> bytes:
    """A controller may be writing to the folder. A copy that it has torn fails the checks, and is made again."""
    if not state_files(folder):
        raise PlcError(f"there is no state in {folder}")
    for tries_left in reversed(range(_TRIES)):
        try:
            with tempfile.TemporaryDirectory() as scratch:
                copy_state(folder, Path(scratch))
                read_copy(Path(scratch), folder)
                with closing(sqlite3.connect(Path(scratch) / DATABASE)) as database:
                    database.execute("PRAGMA journal_mode = DELETE")  # which makes it whole with no log
                return (Path(scratch) / DATABASE).read_bytes()
        except DamagedState:
            if not tries_left:
                raise
        except OSError as error:
            if not tries_left:
                raise PlcError(f"cannot read the state in {folder}: {error.strerror}") from None
        time.sleep(_PAUSE_SECONDS)
    raise AssertionError


def check_target(folder: Path) -> None:
    with suppress(OSError):
        if state_files(folder):
            raise PlcError(f"{folder} holds a state already, which a backup must not replace; name a new folder")


def write_backup(folder: Path, file: bytes) -> int:
    """Gives the scan after which the state was taken. The folder gets a whole, checked file or none."""
    check_target(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            with (fresh := Path(scratch) / DATABASE).open("wb") as output:
                output.write(file)
                output.flush()
                os.fsync(output.fileno())
            saved = read_copy(fresh.parent, folder)
            os.replace(fresh, folder / DATABASE)
    except OSError as error:
        raise PlcError(f"cannot write the backup to {folder}: {error.strerror}") from None
    flush_folder(folder)
    return int.from_bytes(saved.state.values["$scans"][1], "little")
