"""The format of retained state: one SQLite file, whose one row of state is the end of one whole scan.

Where the values are many, that row has none of them. They are then in the table `pieces`, to be joined in the order of
its ids, so that a save writes only the pieces that have changed. The checksum covers the same bytes either way.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from plc.core.alarms.events import AlarmEvent
from plc.core.declarations import details_from_text, details_to_text
from plc.core.json_forms import request_from_json, request_to_json
from plc.core.migrations import current_revision
from plc.core.pieces import Pieces, RunningCrc, Stretch
from plc.core.queue import Backlog
from plc.core.recording.file import project_to_json
from plc.core.requests import FaultCode, Mode, Press
from plc.core.state import StoredState, stateful
from plc.host.messages import Condition
from plc.host.stored_alarms import read_events
from plc.model.datatypes import Kind
from plc.model.page_selection import Selection
from plc.model.paged import LARGE, Image
from plc.model.program import Header, Program

# Format 2 is format 1 with a revision above 0, which a release that knows nothing of revisions must not open.
# Format 3 has the values in pieces.
FORMAT = _IN_PIECES = 3
SCHEMA = """
CREATE TABLE layout (id INTEGER PRIMARY KEY, signals TEXT NOT NULL);
CREATE TABLE state (id INTEGER PRIMARY KEY, data BLOB NOT NULL, waiting TEXT NOT NULL, checksum INTEGER NOT NULL);
"""
# A file from release 0.1.0 lacks this table. That release also leaves it stale, so it counts only while the row of
# state holds its checksum.
_PROGRAM_TABLE = "CREATE TABLE IF NOT EXISTS program (id INTEGER PRIMARY KEY, project TEXT NOT NULL)"
_PIECES_TABLE = "CREATE TABLE pieces (id INTEGER PRIMARY KEY, data BLOB NOT NULL)"


class LaterRelease(Exception):
    """The message says what the file has that this release does not know."""


class LastRun(NamedTuple):
    """What was in force beside the values."""

    project: dict[str, Any]  # as `StateLayout` writes it
    condition: Condition


class Saved(NamedTuple):
    state: StoredState
    backlog: Backlog
    run: LastRun | None  # None from release 0.1.0
    number: int  # counts the saves
    alarms: Sequence[AlarmEvent] = ()


class StateLayout:
    """Where a program's retained signals lie in its memory, and how the file describes them and the program."""

    def __init__(self, program: Program, was_loaded: bool = False) -> None:
        """`was_loaded` says that an online change brought the program, and not the command line."""
        self.program, self.was_loaded = program, was_loaded
        kept = [signal for signal in stateful(program) if signal.retain]
        spans = [(signal, slice(signal.offset, signal.offset + signal.type.size)) for signal in kept]
        self.spans = _joined([span for _, span in spans])
        is_large = sum(span.stop - span.start for span in self.spans) > LARGE
        self.pieces = Pieces(Stretch(span.start, span.stop - span.start) for span in self.spans) if is_large else None
        self._timeless = Selection(
            (span.start, span.stop)
            for signal, span in spans
            if signal.type.kind is not Kind.TIME and span.start >= Header.SIZE
        )
        self._signals = json.dumps([(signal.name, str(signal.type), signal.type.size) for signal in kept])
        self._details = details_to_text(kept, self._signals)
        self.signals_checksum = zlib.crc32(self._signals.encode())
        folder = program.sources.folder
        project = project_to_json(program.sources, program.parameters, program.dialect)
        self._project = json.dumps(project | {"folder": folder and str(folder.absolute()), "loaded": was_loaded})
        self.project_checksum = zlib.crc32(self._project.encode())

    def differ(self, old: Image, new: Image) -> bool:
        """In a retained value, other than the clock and those of the type TIME."""
        return self._timeless.differs(old, new)

    def write_description(self, database: sqlite3.Connection) -> StateWriter:
        """Must share a transaction with the first write. A writer is of no use after a transaction that failed."""
        database.execute("REPLACE INTO layout VALUES (1, ?)", (self._signals,))  # first, since it begins one
        database.execute("REPLACE INTO layout VALUES (2, ?)", (self._details,))
        database.execute(_PROGRAM_TABLE)
        database.execute("REPLACE INTO program VALUES (1, ?)", (self._project,))
        database.execute("DROP TABLE IF EXISTS pieces")
        if self.pieces:
            database.execute(_PIECES_TABLE)
        database.execute(f"PRAGMA user_version = {_IN_PIECES if self.pieces else 2 if current_revision() else 1}")
        return StateWriter(self, database)


class StateWriter:
    """For one database, which holds the description of the layout."""

    def __init__(self, layout: StateLayout, database: sqlite3.Connection) -> None:
        self.layout, self._database = layout, database
        self._running = RunningCrc(layout.pieces, layout.signals_checksum) if layout.pieces else None

    def write(self, memory: Image, backlog: Backlog, condition: Condition, number: int) -> None:
        layout, database = self.layout, self._database
        if running := self._running:
            database.executemany("REPLACE INTO pieces VALUES (?, ?)", running.follow(memory).items())
            data, checksum = b"", running.value
        else:
            data = b"".join([memory[span] for span in layout.spans])
            checksum = zlib.crc32(data, layout.signals_checksum)
        waiting = {"requests": list(map(request_to_json, backlog.requests)), "pulses": backlog.pulses}
        about = {"save": number, "revision": current_revision(), "program": layout.project_checksum}
        text = json.dumps(waiting | about | {"condition": condition._asdict()})
        database.execute("REPLACE INTO state VALUES (1, ?, ?, ?)", (data, text, zlib.crc32(text.encode(), checksum)))


def _joined(spans: list[slice]) -> list[slice]:
    joined: list[slice] = []
    for span in spans:
        if joined and joined[-1].stop == span.start:
            span = slice(joined.pop().start, span.stop)
        joined.append(span)
    return joined


def read_saved(database: sqlite3.Connection) -> Saved:
    """A damaged file raises one of `DAMAGE`."""
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise LaterRelease(f"format {version}")
    if (verdict := database.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
        raise ValueError(verdict.splitlines()[-1])
    layout, data, text, checksum = database.execute(
        "SELECT signals, data, waiting, checksum FROM layout, state WHERE layout.id = 1"
    ).fetchone()
    if version >= _IN_PIECES:
        data = b"".join(piece for (piece,) in database.execute("SELECT data FROM pieces ORDER BY id"))
    if zlib.crc32(data + text.encode(), zlib.crc32(layout.encode())) != checksum:
        raise ValueError("its checksum is wrong")
    values, start = {}, 0
    for name, type_name, size in json.loads(layout):
        values[name] = (type_name, data[start : start + size])
        start += size
    about = json.loads(text)
    if (revision := about.get("revision", 0)) > current_revision():
        raise LaterRelease(f"revision {revision}")
    backlog = Backlog(list(map(request_from_json, about["requests"])), [Press(*each) for each in about["pulses"]])
    run = _read_run(database, about) if "program" in about else None
    (details,) = database.execute("SELECT signals FROM layout WHERE id = 2").fetchone() or ("",)
    state = StoredState(revision, values, details_from_text(details, layout))
    return Saved(state, backlog, run, about.get("save", 0), read_events(database))


DAMAGE = (sqlite3.DatabaseError, ValueError, TypeError, AttributeError, KeyError)


def _read_run(database: sqlite3.Connection, about: dict[str, Any]) -> LastRun:
    (project,) = database.execute("SELECT project FROM program").fetchone()
    if zlib.crc32(project.encode()) != about["program"]:
        raise ValueError("its program's checksum is wrong")
    was = about["condition"]
    condition = Condition(Mode(was["mode"]), FaultCode(was["fault"]), was["reason"], was["paused"], (*was["forced"],))
    return LastRun(json.loads(project), condition)
