"""Replaces several files, all or none, and never one that somebody else has changed."""

from __future__ import annotations

import ctypes
import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import field
from pathlib import Path

from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.support.file_lock import lock

_FROM_WORKING_FOLDER, _EXCHANGE = -100, 2  # for Linux's renameat2
_ADVICE = {
    errno.ENOSPC: "Free some space on the controller's disk",
    errno.EDQUOT: "Free some space on the controller's disk",
    errno.EROFS: "Mount the project's folder so that it can be written",
    errno.EACCES: "Let the controller's user write the file and its folder",
    errno.EPERM: "Let the controller's user write the file and its folder",
}


class ChangedMeanwhile(PlcError):
    """The file does not hold what the new content was made from."""


@dataclass
class Replacement:
    name: str
    path: Path
    old: bytes | None  # None for a new file
    new: bytes


@dataclass
class FileSwap:
    """Each new content is first written to a spare file beside its target, so a full disk stops it before any change.

    Then the two trade places in one step. What came out is compared with what was expected only afterwards, so that
    even another program's save at that very moment is found, and is put back.
    """

    replacements: Sequence[Replacement]
    _spares: dict[str, Path] = field(default_factory=dict)
    _done: list[Replacement] = field(default_factory=list)
    _folders: list[Path] = field(default_factory=list)  # that were made

    def save(self) -> None:
        try:
            for each in self.replacements:
                with _explained(each):
                    self._write_spare(each)
            for each in self.replacements:
                with _explained(each):
                    self._put_in_place(each)
        except PlcError as error:
            if stuck := self.undo():
                raise PlcError(f"{error}. {', '.join(stuck)} could not be put back, and holds the new text") from None
            raise

    def undo(self) -> list[str]:
        """Gives the files that keep their new content. One that was changed yet again is left as it is."""
        stuck = []
        while self._done:
            each = self._done.pop()
            try:
                if each.old is None and _content(each.path) == each.new:
                    each.path.unlink()
                elif each.old is None or not _trade(self._spares[each.name], each.path, each.new):
                    stuck.append(each.name)
            except OSError:
                stuck.append(each.name)
        self.close()
        while self._folders:
            with suppress(OSError):
                self._folders.pop().rmdir()
        return stuck

    def close(self) -> None:
        """After this the save cannot be undone."""
        while self._spares:
            with suppress(OSError):
                self._spares.popitem()[1].unlink()

    def _write_spare(self, each: Replacement) -> None:
        if each.old is not None and os.path.exists(each.path) and not _is_writable(each.path):
            raise PermissionError(errno.EACCES, "the file is read-only")
        for folder in reversed(each.path.parents):
            if not folder.is_dir():
                folder.mkdir()
                self._folders.append(folder)
        spare = self._spares[each.name] = _spare_beside(each.path)
        # Until it has the old file's mode it is private, since the old file may be so.
        with open(
            spare, "xb", opener=lambda at, flags: os.open(at, flags, 0o666 if each.old is None else 0o600)
        ) as file:
            file.write(each.new)
            file.flush()
            if each.old is not None:
                with suppress(FileNotFoundError):  # that is told when it is put in place
                    _copy_attributes(each.path, spare)
            os.fsync(file.fileno())

    def _put_in_place(self, each: Replacement) -> None:
        spare = self._spares[each.name]
        if not (_create(spare, each.path) if each.old is None else _trade(spare, each.path, each.old)):
            raise ChangedMeanwhile(f"{each.name} has changed on disk meanwhile, so nothing was saved")
        self._done.append(each)
        with suppress(OSError), _opened(each.path.parent) as folder:
            os.fsync(folder)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Keeps out another controller that edits the same project. Windows cannot open a folder, and does without."""
    if sys.platform == "win32":
        yield
        return
    with _opened(folder) as descriptor:
        is_free = True
        with suppress(OSError):  # a network disk may have no locks
            is_free = lock(_Descriptor(descriptor))
        if not is_free:
            raise PlcError("another controller is just saving this project; try again")
        yield


@dataclass
class _Descriptor:
    number: int

    def fileno(self) -> int:
        return self.number


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _explained(each: Replacement) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0, "Mend that on the controller's machine")
        raise PlcError(f"cannot save {each.name}: {error.strerror}. {advice}, and try again") from None


def _spare_beside(path: Path) -> Path:
    """It is hidden, so it is in no folder's list of programs, and no screen serves it."""
    return path.with_name(f".plc-{secrets.token_hex(6)}.tmp")


def _is_writable(path: Path) -> bool:
    """A file that nobody may write is meant to stay, even where the controller runs as root."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _copy_attributes(old: Path, new: Path) -> None:
    status = old.stat()
    if sys.platform != "win32":
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, *owner)
    with suppress(PermissionError):  # a FAT or SMB disk has no modes
        shutil.copystat(old, new)  # the mode, and access lists
    os.utime(new)


def _content(path: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        return None if path.is_symlink() or not path.is_file() else path.read_bytes()
    return None


def _create(spare: Path, path: Path) -> bool:
    """False if the name is taken."""
    try:
        os.link(spare, path)
    except FileExistsError:
        return False
    except OSError:  # the disk has no hard links
        if os.path.lexists(path):
            return False
        os.rename(spare, path)
    return True


def _trade(spare: Path, path: Path, expected: bytes) -> bool:
    """Swaps the two files if the one at `path` holds `expected`."""
    if _content(path) != expected:
        return False
    _exchange(spare, path)
    if _content(spare) == expected:
        return True
    _exchange(spare, path)
    return False


def _exchange(spare: Path, path: Path) -> None:
    if sys.platform == "linux" and (rename := getattr(ctypes.CDLL(None), "renameat2", None)):
        if rename(_FROM_WORKING_FOLDER, os.fsencode(spare), _FROM_WORKING_FOLDER, os.fsencode(path), _EXCHANGE) == 0:
            return
    # Elsewhere the old file gets a second name first, so that `path` is never missing.
    kept = _spare_beside(path)
    try:
        try:
            os.link(path, kept)
        except OSError:
            shutil.copy2(path, kept)
        os.replace(spare, path)
        os.replace(kept, spare)
    finally:
        kept.unlink(missing_ok=True)
