"""The state folder: its lock and its files, and the check that each save lands where the next start will look."""

from __future__ import annotations

import itertools
import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from plc.core.queue import Backlog
from plc.host.messages import Condition
from plc.host.state_file import DAMAGE, SCHEMA, LaterRelease, Saved, StateLayout, StateWriter, read_saved
from plc.host.stored_alarms import StoredAlarms
from plc.model.diagnostics import PlcError
from plc.model.paged import Image
from plc.support.file_lock import lock

# SQLite takes a damaged log for the end of the log, and silently goes back to an older save. So while there is a log,
# the witness holds the number of the last save that writes were acknowledged on. It is copied first, so that a copy of
# a folder in use is never older than its witness says.
_FILES = _WITNESS, DATABASE, _LOG = ("state.witness", "state.db", "state.db-wal")
_LOCK = "lock"
_WITNESS_DIGITS = 20
_SQLITE_MARK, _KEEPS_NO_LOG = b"SQLite format 3\0", b"\1\1"  # the start and the end of the first 20 bytes
# A plain flush on macOS leaves the data in the drive's cache. Other systems ignore this setting.
_FULL_FLUSH = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;"
_MOST_REBUILDS = 5  # in one save, since the folder may still be in the course of being deleted


class DamagedState(PlcError):
    pass


class _Stamp(NamedTuple):
    identity: tuple[int, int]
    size: int
    written: int  # 0 for the log: a network disk may move that time later, when it takes a save that was not flushed


def _stamp(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return _Stamp((status.st_dev, status.st_ino), status.st_size, 0 if path.name == _LOG else status.st_mtime_ns)


def state_files(folder: Path) -> list[Path]:
    return [path for name in _FILES if (path := folder / name).exists()]


def copy_state(source: Path, target: Path) -> None:
    for path in state_files(source):
        shutil.copyfile(path, target / path.name)


def _drop_foreign_log(folder: Path) -> bool:
    """A backup keeps no log, so one beside it is left from the state that it replaced. SQLite would apply that log, and
    undo the restore. Says whether there was one."""
    leftovers = [path for path in state_files(folder) if path.name != DATABASE]
    if not leftovers or not (folder / DATABASE).exists():
        return False
    with (folder / DATABASE).open("rb") as file:
        head = file.read(20)
    if is_backup := head.startswith(_SQLITE_MARK) and head[18:] == _KEEPS_NO_LOG:
        for path in leftovers:
            path.unlink()
    return is_backup


def read_copy(folder: Path, shown: Path) -> Saved:
    """Opening may change the files, so they must be a copy. Messages call the folder `shown`."""
    _drop_foreign_log(folder)
    try:
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            saved = read_saved(database)
        if text := path.read_bytes() if (path := folder / _WITNESS).exists() else b"":
            if len(text) != _WITNESS_DIGITS or not text.isdigit():
                raise ValueError(f"{_WITNESS} is unreadable")
            if int(text) > saved.number:
                raise ValueError(f"{_LOG} has lost writes that were acknowledged")
    except LaterRelease as error:
        raise PlcError(f"the state in {shown / DATABASE} has {error}, which needs a later kvint-plc") from None
    except DAMAGE as error:
        advice = "Restore a backup, or start with --cold, which sets it aside"
        raise DamagedState(f"the state in {shown / DATABASE} is damaged ({error}). {advice}") from None
    return saved


def write_whole(
    path: Path,
    layout: StateLayout,
    memory: Image,
    backlog: Backlog,
    condition: Condition,
    number: int,
    alarms: StoredAlarms,
) -> None:
    """Makes a new file that needs no other."""
    for leftover in (path, path.with_name(f"{path.name}-journal")):
        leftover.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_FULL_FLUSH + SCHEMA)
        with database:
            layout.write_description(database).write(memory, backlog, condition, number)
            alarms.write_all(database)


def flush_folder(folder: Path) -> None:
    """A new file's name survives a power cut only once its folder is flushed. Not every system can do that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Store:
    def __init__(self, folder: Path, say: Callable[[str], None] = lambda text: None) -> None:
        self.folder, self._say = folder, say
        self._witness: BinaryIO | None = None
        self._saves, self.alarms = 0, StoredAlarms()
        self._database: sqlite3.Connection | None = None
        self._writer: StateWriter | None = None  # of the layout that the database describes
        self._stamps: dict[str, _Stamp | None] = {}  # of the files, as this store last left them
        self._set_aside: _Stamp | None = None  # so that a save which keeps failing does not copy a file again
        with self._explained("use"):
            self._lock = self._take_folder()
            self._disk = folder.stat().st_dev

    def _take_folder(self) -> BinaryIO:
        missing = [each for each in (self.folder, *self.folder.parents) if not each.exists()]
        self.folder.mkdir(parents=True, exist_ok=True)
        for made in missing:
            flush_folder(made.parent)
        file = (self.folder / _LOCK).open("ab")
        if not lock(file):
            file.close()
            raise PlcError(f"another controller is using the state folder {self.folder}")
        return file

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise PlcError(f"cannot {verb} the state in {self.folder}: {getattr(error, 'strerror', error)}") from None

    def read(self) -> Saved | None:
        """From a copy, because opening a damaged file might change it."""
        if not state_files(self.folder):
            return None
        with self._explained("read"), tempfile.TemporaryDirectory() as scratch:
            copy_state(self.folder, Path(scratch))
            saved = read_copy(Path(scratch), self.folder)
            if _drop_foreign_log(self.folder):
                self._say(
                    f"{self.folder / DATABASE} is a restored backup, so the log of the state before it is dropped"
                )
        self._saves, self.alarms = saved.number, StoredAlarms(saved.alarms)
        return saved

    def set_aside(self, remove: bool) -> Path | None:
        """Copies the stored state to a new subfolder, which `--state` can open."""
        if not state_files(self.folder):
            return None
        with self._explained("back up"):
            backup = self._new_subfolder()
            copy_state(self.folder, backup)
            for path in state_files(self.folder) if remove else ():
                path.unlink()
        return backup

    def _new_subfolder(self) -> Path:
        backup = next(path for number in itertools.count(1) if not (path := self.folder / f"old-{number}").exists())
        backup.mkdir()
        return backup

    def is_in_place(self) -> bool:
        """False once somebody else has deleted, moved, replaced or written to one of the files."""
        with self._explained("save"):
            return self._holds_lock() and all(_stamp(self.folder / name) == was for name, was in self._stamps.items())

    def _holds_lock(self) -> bool:
        held, named = os.fstat(self._lock.fileno()), _stamp(self.folder / _LOCK)
        return named is not None and named.identity == (held.st_dev, held.st_ino)

    def save(self, layout: StateLayout, memory: Image, backlog: Backlog, condition: Condition, durable: bool) -> None:
        """Any save survives the process's death. A `durable` one also survives a power cut."""
        with self._explained("save"):
            for tries_left in reversed(range(_MOST_REBUILDS)):
                try:
                    if not self.is_in_place() or not (self._database or (self.folder / DATABASE).exists()):
                        self._rebuild(layout, memory, backlog, condition)
                    if self._write(layout, memory, backlog, condition, durable):
                        break
                except (OSError, sqlite3.Error):
                    if not tries_left or (self._stamps and self.is_in_place()):
                        raise
            else:
                raise PlcError(f"cannot save the state in {self.folder}: something keeps removing its files")
        if durable:
            with suppress(OSError):  # a witness that lags does no harm
                self._bear_witness()

    def _write(self, layout: StateLayout, memory: Image, backlog: Backlog, condition: Condition, durable: bool) -> bool:
        """Says whether the files that took the save still have their names."""
        database = self._database = self._database or self._open()
        writer, self._writer = self._writer, None
        self._saves += 1
        try:
            database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with database:
                if writer is None or writer.layout is not layout:
                    writer = layout.write_description(database)
                writer.write(memory, backlog, condition, self._saves)
                self.alarms.write_unsaved(database)
            self._writer = writer
            self.alarms.committed()
        finally:
            is_named = self._note_own_writes()
        return is_named and self._holds_lock()

    def _note_own_writes(self) -> bool:
        for name, was in self._stamps.items():
            now = _stamp(self.folder / name)
            if not (now and was and now.identity == was.identity):
                return False
            self._stamps[name] = now
        return True

    def _open(self) -> sqlite3.Connection:
        # Without `mode=rw`, SQLite would make an empty file in place of one that has just been deleted.
        path = (self.folder / DATABASE).absolute()
        name, is_uri = (str(path), False) if sys.platform == "win32" else (f"{path.as_uri()}?mode=rw", True)
        database = sqlite3.connect(name, uri=is_uri, check_same_thread=False)
        try:
            database.executescript(
                f"{_FULL_FLUSH} PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA wal_autocheckpoint = 200; SELECT id FROM state"  # reading opens the log
            )
        except sqlite3.Error:
            database.close()
            raise
        self._stamps = {name: _stamp(self.folder / name) for name in (DATABASE, _LOG)}
        return database

    def _rebuild(self, layout: StateLayout, memory: Image, backlog: Backlog, condition: Condition) -> None:
        """Writes the whole state anew: at the first start, and when somebody has tampered with the folder."""
        if not self._holds_lock():
            self._retake_folder()
        aside = self._keep_foreign_state()
        # Made under another name, so that a file with no state in it is always a damaged one.
        fresh = self.folder / "state.new"
        write_whole(fresh, layout, memory, backlog, condition, self._saves, self.alarms)
        self._close_files()
        for name in (_LOG, _WITNESS):
            (self.folder / name).unlink(missing_ok=True)
        os.replace(fresh, self.folder / DATABASE)
        flush_folder(self.folder)
        if self._stamps and not aside:
            self._say(f"warning: the state in {self.folder} was deleted or moved, and has been written there again")
        self._stamps = {}

    def _keep_foreign_state(self) -> Path | None:
        """Such as a backup that somebody has restored without stopping the controller."""
        found = {name: _stamp(self.folder / name) for name in self._stamps}
        if found.get(DATABASE) in (None, self._stamps.get(DATABASE), self._set_aside):
            return None
        aside, has_own_log = self._new_subfolder(), found[_LOG] not in (None, self._stamps[_LOG])
        for name in (DATABASE, _LOG) if has_own_log else (DATABASE,):
            shutil.copyfile(self.folder / name, aside / name)
        self._set_aside = found[DATABASE]
        self._say(f"warning: another state was put in {self.folder} while the controller ran; it is now in {aside}")
        return aside

    def _retake_folder(self) -> None:
        nearest = next(each for each in (self.folder, *self.folder.absolute().parents) if each.exists())
        if nearest.stat().st_dev != self._disk:  # once that disk is back, it would hide whatever is saved here now
            raise PlcError(f"cannot save the state in {self.folder}: its disk is no longer mounted there")
        old, self._lock = self._lock, self._take_folder()
        old.close()

    def _bear_witness(self) -> None:
        """Flushed once and then written in place, so a power cut leaves an older number or an empty file."""
        is_new = self._witness is None
        witness = self._witness = self._witness or (self.folder / _WITNESS).open("wb", buffering=0)
        witness.seek(0)
        witness.write(b"%0*d" % (_WITNESS_DIGITS, self._saves))
        if is_new:
            os.fsync(witness.fileno())

    def _close_files(self) -> None:
        for opened in (self._database, self._witness):
            if opened is not None:
                opened.close()
        self._database = self._witness = self._writer = None

    def close(self) -> None:
        has_witness = self._witness is not None
        self._close_files()
        with suppress(OSError):
            if has_witness and self._holds_lock() and not (self.folder / _LOG).exists():
                (self.folder / _WITNESS).unlink()
        self._lock.close()
