"""Lists the source files of a folder, and passes over what else people keep in it."""

from __future__ import annotations

import json
import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

from plc.model.diagnostics import PlcError

ENTRY_NAMES = ("project.yaml", "project.yml", "plc.xml", "system.yaml", "system.yml")
OPENPLC_ENTRY = "project.json"
PROGRAM_SUFFIXES = (".st", ".iecst", ".scl", ".il", ".sfc")
MAX_SOURCE_FILES = 5_000
MAX_ENTRIES = 100_000  # of any kind
_LEFT_OUT_FOLDERS = frozenset({"build", "test", "tests", "node_modules", "__pycache__", "__macosx", "site-packages"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_HIDDEN = (".", "~")  # also the lock files of Emacs and Office


class Listing(NamedTuple):
    """What a folder holds. It is stored like a file, so that a recording needs neither the folder nor these rules."""

    name: str
    files: list[str]  # by their paths from the folder

    def as_bytes(self) -> bytes:
        return json.dumps(self._asdict()).encode()

    @staticmethod
    def from_bytes(data: bytes) -> Listing:
        try:
            listing = Listing(**json.loads(data))
            if isinstance(listing.files, list) and all(type(each) is str for each in (listing.name, *listing.files)):
                return listing
        except (ValueError, TypeError, RecursionError):
            pass
        raise PlcError("the stored list of a folder's files is damaged")


def would_list(folder: Path, name: str) -> bool:
    """Whether a walk of the folder's programs would find a file that is not there yet."""
    *inner, _ = name.split("/")
    marks = (*ENTRY_NAMES, *_ENVIRONMENT_MARKS)
    passed = (folder.joinpath(*inner[:depth], mark) for depth in range(1, len(inner) + 1) for mark in marks)
    is_left_out = any(part.startswith(_HIDDEN) or part.casefold() in _LEFT_OUT_FOLDERS for part in inner)
    return name.lower().endswith(PROGRAM_SUFFIXES) and not is_left_out and not any(map(os.path.lexists, passed))


class Walk:
    """Links are followed last, so that a file which has two names is known by its real one."""

    def __init__(self, top: Path, suffixes: tuple[str, ...], takes_every_folder: bool = False) -> None:
        self.files: list[str] = []
        self.projects: list[str] = []  # the folders inside that are projects of their own
        self._top, self._suffixes, self._takes_every_folder = top, suffixes, takes_every_folder
        self._real_top = Path(os.path.realpath(top))
        self._seen, self._entries = {str(self._real_top)}, 0
        self._links: deque[str] = deque()
        self._walk("", str(self._real_top))
        while self._links:
            self._follow(self._links.popleft())
        self.files.sort(key=lambda name: (name.casefold(), name))

    @property
    def listing(self) -> Listing:
        return Listing(self._real_top.name, self.files)

    def _walk(self, first: str, real_first: str) -> None:
        waiting = [(first, real_first)]
        while waiting:
            prefix, real = waiting.pop()
            entries = self._scan(prefix)
            if prefix and self._stands_apart(prefix, {entry.name.casefold() for entry in entries}):
                continue
            for entry in entries:
                name, place = prefix + entry.name, os.path.join(real, entry.name)
                if entry.name.startswith(_HIDDEN):
                    continue
                if entry.is_symlink():
                    self._links.append(name)
                elif not entry.is_dir():
                    self._take(name, place)
                elif self._is_wanted(entry.name) and self._is_new(place):
                    waiting.append((name + "/", place))

    def _scan(self, prefix: str) -> list[os.DirEntry[str]]:
        entries = []
        try:
            with os.scandir(self._top / prefix) as found:
                for entry in found:
                    entries.append(entry)
                    self._entries += 1
                    if self._entries > MAX_ENTRIES:
                        raise self._too_large(f"{MAX_ENTRIES:,} files and folders")
        except (OSError, ValueError) as error:
            if prefix != "lost+found/":
                raise PlcError(f"cannot read {self._top / prefix}: {getattr(error, 'strerror', error)}") from None
        return sorted(entries, key=lambda entry: entry.name)

    def _stands_apart(self, prefix: str, names: set[str]) -> bool:
        if self._takes_every_folder:
            return False
        if is_project := not names.isdisjoint(ENTRY_NAMES) or names >= {OPENPLC_ENTRY, "pous"}:
            self.projects.append(prefix.removesuffix("/"))
        return is_project or not names.isdisjoint(_ENVIRONMENT_MARKS)

    def _follow(self, name: str) -> None:
        real = os.path.realpath(self._top / name)
        if not os.path.isdir(real):
            self._take(name, real)  # also a broken link, so that the missing file is named
        elif self._is_wanted(Path(name).name) and not self._real_top.is_relative_to(real) and self._is_new(real):
            self._walk(name + "/", real)

    def _is_wanted(self, folder: str) -> bool:
        return self._takes_every_folder or folder.casefold() not in _LEFT_OUT_FOLDERS

    def _is_new(self, real: str) -> bool:
        is_new = real not in self._seen
        self._seen.add(real)
        return is_new

    def _take(self, name: str, real: str) -> None:
        if name.lower().endswith(self._suffixes) and self._is_new(real):
            self.files.append(name)
            if len(self.files) > MAX_SOURCE_FILES:
                raise self._too_large(f"{MAX_SOURCE_FILES:,} source files")

    def _too_large(self, limit: str) -> PlcError:
        return PlcError(f"the folder {self._top} is over the limit of {limit}. Name the folder of one project")
