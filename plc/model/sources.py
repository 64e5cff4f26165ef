"""Finds and reads the files of a project."""

from __future__ import annotations

import os
import posixpath
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import field, replace
from itertools import chain, islice
from pathlib import Path

from plc.model.allowance import Allowance
from plc.model.diagnostics import PlcError, Problem, did_you_mean
from plc.model.encodings import decoded
from plc.model.folders import ENTRY_NAMES as ENTRY_NAMES
from plc.model.folders import OPENPLC_ENTRY, PROGRAM_SUFFIXES, Listing, Walk
from plc.model.foreign_formats import format_by_name
from plc.model.lazy_dataclasses import dataclass
from plc.model.text_size import MAX_FILE_BYTES as MAX_FILE_BYTES
from plc.model.text_size import TooLarge, check_bytes, check_text

BUNDLED_PREFIX = "bundled:"
_MOST_LOOKED_AT = 2000  # files, for a hint
_LIKELY_ENTRIES = ("*.yaml", "*.yml", "*.yaml.txt", "*.xml")
_OPENPLC_MARK = re.compile(r'"type"\s*:\s*"plc-(?:project|library)"')
_OPENPLC_SUFFIXES = (".st", ".il", ".ld", ".fbd", ".sfc", ".py", ".cpp", ".dt", ".json")
_MOST_FOLDER_BYTES = 4 * MAX_FILE_BYTES


def bundled(folder: str) -> Path:
    """Where `projects` or `hmi` is: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def bundled_projects() -> list[str]:
    return sorted(
        path.parent.name for name in ("project", "system") for path in bundled("projects").glob(f"*/{name}.yaml")
    )


def entry_file(path: Path) -> Path | None:
    """The file itself, or a folder's project file."""
    candidates = (path, *(_in_any_case(path, name) for name in ENTRY_NAMES))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def is_listing(name: str) -> bool:
    """`src/` names the list of the programs in a folder, and `pous/*` that of all that OpenPLC Editor keeps in one."""
    return name.endswith(("/", "/*"))


def split_plant(written: str) -> tuple[str, str]:
    """The file and the class in `FILE.py` or `FILE.py:Class`. A colon may also follow a drive letter."""
    file, colon, name = written.rpartition(":")
    return (file, name) if colon and name.isidentifier() else (written, "Plant")


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and path.is_dir():
            raise PlcError(f"cannot read {path}: it is a folder")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PlcError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    check_bytes(data, str(path))
    return data


def decode(data: bytes, name: str) -> str:
    """The text of a file that stands alone. Where its encoding is in doubt, Python prints a warning."""
    text, doubt = decoded(data, name)
    if doubt:
        warnings.warn(str(doubt), UnicodeWarning, stacklevel=2)
    return text


def read_text(path: str | os.PathLike[str]) -> str:
    """A file's text, in any encoding that a project file may have. A file that cannot be read raises `PlcError`."""
    return decode(read_bytes(Path(path)), os.fspath(path))


def _in_any_case(folder: Path, name: str) -> Path:
    """A project that was written on Windows may spell a file's name in another letter case."""
    path = folder
    for part in Path(name).parts:
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                part = min((each for each in os.listdir(path) if each.casefold() == part.casefold()), default=part)
        path /= part
    return path


def _without_detour(path: Path) -> Path:
    """`plant/../lib` is `lib`, unless `plant` is a link."""
    with suppress(OSError, ValueError):
        if os.path.realpath(direct := os.path.normpath(path)) == os.path.realpath(path):
            return Path(direct)
    return path


def _read_plain(path: Path) -> bytes:
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise PlcError(f"cannot read {path}: it is a device or a pipe, not a file")
    return read_bytes(path)


def _listed(name: str, folder: Path) -> bytes:
    if name.endswith("/"):
        return Walk(folder, PROGRAM_SUFFIXES).listing.as_bytes()
    files = Walk(folder, _OPENPLC_SUFFIXES, takes_every_folder=True).files if os.path.isdir(folder) else []
    return Listing("", files).as_bytes()


def _other_entries(folder: Path) -> str:
    if others := sorted(each.name for pattern in _LIKELY_ENTRIES for each in folder.glob(pattern)):
        return f"Name the file, or rename it: {', '.join(others[:5])}."
    if inside := sorted(Walk(folder, ()).projects):
        return f"Name one of the projects inside it: {', '.join(inside[:5])}."
    for file in sorted(islice(chain(*map(folder.glob, ("*", "*/*", "*/*/*"))), _MOST_LOOKED_AT)):
        if found := format_by_name(file.name):
            return f"{file.name} is {found.name}, which cannot be run. {found.advice}"
    return "'plc new' writes a project."


@dataclass
class Sources:
    """The files that a project was built from, by their path from the entry file's folder.

    With no `folder` only `files` are visible, which is how a recording replays alone. The list of a folder's files
    counts as a file (see `is_listing`), so it is stored, compared and watched like the others.
    """

    entry: str
    folder: Path | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    corrected: bool = True  # False reads them as the first release did, for a recording of format 1
    # Those of the `files` that are for a screen without code. They go where the program goes, but into no recording.
    screen_files: set[str] = field(default_factory=set, compare=False, kw_only=True)
    libraries: tuple[str, ...] = field(default=(), kw_only=True)  # those that no project file names
    # Whether to look for results that depend on a dialect which nothing names. Only `plc check` takes that time.
    questions_dialect: bool = field(default=False, compare=False, kw_only=True)
    allowance: Allowance = field(default_factory=Allowance, compare=False, kw_only=True)  # of time, for that search
    notes_references: bool = field(default=False, compare=False, kw_only=True)  # for the cross-reference
    notes_hazards: bool = field(default=False, compare=False, kw_only=True)  # for `plc prove --lint`
    counts_characters: bool = field(default=True, kw_only=True)  # False for a recording in which a WSTRING counts bytes
    doubts: dict[str, Problem] = field(default_factory=dict, init=False, compare=False)  # of encodings, by file
    _words: dict[str, int] = field(default_factory=dict, init=False, compare=False)

    @staticmethod
    def locate(project: str | Path, libraries: Iterable[str | os.PathLike[str]] = ()) -> Sources:
        """`project` is a folder, a file, or the name of a bundled project."""
        sources = Sources._locate(project)
        given = [libraries] if isinstance(libraries, str | os.PathLike) else libraries
        return replace(sources.unread(), libraries=tuple(map(sources._library, given)))

    @staticmethod
    def _locate(project: str | Path) -> Sources:
        path = Path(project)
        try:
            if entry := entry_file(path):
                return Sources(entry.name, entry.parent)
            is_folder = path.is_dir()
        except (OSError, ValueError) as error:
            raise PlcError(f"cannot read {project}: {getattr(error, 'strerror', error)}") from None
        names = bundled_projects()
        if str(project).casefold() in names:
            return Sources.locate(bundled("projects") / str(project).casefold())
        if is_folder:
            if found := Sources("", path).program_at("."):
                return Sources(found, path)
            raise PlcError(f"the folder {project} has no project.yaml and no .st file. {_other_entries(path)}")
        hint = did_you_mean(str(project), names, f"The bundled projects are: {', '.join(names)}.")
        raise PlcError(f"there is no file, folder or bundled project named '{project}'. {hint}")

    def _library(self, given: str | os.PathLike[str]) -> str:
        assert self.folder is not None
        if not os.path.exists(given):
            raise PlcError(f"there is no library {os.fspath(given)}")
        place = os.path.realpath(given)
        with suppress(ValueError):  # on another drive
            place = os.path.relpath(place, os.path.realpath(self.folder))
        if name := self.unread().program_at(Path(place).as_posix()):
            return name
        raise PlcError(f"the library {os.fspath(given)} has no .st file")

    def unread(self) -> Sources:
        """The same project, as it is on disk now."""
        return Sources(self.entry, self.folder, libraries=self.libraries)

    def program_at(self, place: str) -> str | None:
        """What to read for a file or a folder that holds a program. None for a folder that holds none."""
        if not self._is_folder(place):
            self.data(place)
            return place
        drawn, described = (self.beside(f"{place}/", name) for name in ("plc.xml", OPENPLC_ENTRY))
        if self._is_file(drawn):
            return drawn
        if self._is_file(described) and self.is_openplc_project(described):
            return described
        return f"{place}/" if self.listing(f"{place}/").files else None

    def _is_file(self, name: str) -> bool:
        return name in self.files or (self.reads_disk and os.path.isfile(self.path(name)))

    def _is_folder(self, name: str) -> bool:
        if self.reads_disk:
            return os.path.isdir(self.path(name))
        inside = (f"{name}/", *(self.beside(f"{name}/", each) for each in ("plc.xml", OPENPLC_ENTRY)))
        return any(each in self.files for each in inside)

    def is_openplc_project(self, name: str) -> bool:
        """Other tools have a project.json too, and JSON is also YAML. The folder `pous` tells a damaged one."""
        if not name.lower().endswith(".json"):
            return False
        pous = self.beside(name, "pous")
        has_pous = os.path.isdir(self.path(pous)) if self.reads_disk else f"{pous}/*" in self.files
        if has_pous and posixpath.basename(name).lower() == OPENPLC_ENTRY:
            return True
        try:
            data = self.files[name] if name in self.files else read_bytes(self.path(name)) if self.reads_disk else b""
            return bool(_OPENPLC_MARK.search(decoded(data, name)[0]))
        except TooLarge:
            raise
        except PlcError:
            return False

    def listing(self, name: str) -> Listing:
        return Listing.from_bytes(self.data(name))

    def files_in(self, listing: str, apart: Sequence[str] = ()) -> list[str]:
        """Leaves out the files that are named `apart`, and those of such folders as lie inside this one."""
        folder = listing.removesuffix("*")
        names = [("" if folder == "./" else folder) + name for name in self.listing(listing).files]
        inner = tuple(each for each in apart if each != listing and each.endswith("/") and not folder.startswith(each))
        names = [name for name in names if not (name in apart or name.startswith(inner))]
        size = 0
        for name in names:
            with suppress(PlcError):  # whoever needs the file says what is wrong with it
                size += len(self.data(name))
            if size > _MOST_FOLDER_BYTES:
                raise TooLarge(str(self.path(listing)), f"its files are over {_MOST_FOLDER_BYTES // 1_000_000} MB")
        return names

    @staticmethod
    def beside(name: str, relative: str) -> str:
        """The name of the file that `name` refers to as `relative`."""
        relative = relative.replace("\\", "/")
        if relative.startswith(BUNDLED_PREFIX):
            return relative
        prefix = BUNDLED_PREFIX if name.startswith(BUNDLED_PREFIX) else ""
        return prefix + posixpath.normpath(posixpath.join(posixpath.dirname(name.removeprefix(prefix)), relative))

    def path(self, name: str) -> Path:
        """Where the file is on disk, which is also how messages call it."""
        name = name.removesuffix("*") if is_listing(name) else name
        if self.folder is None:
            return Path(name)
        if name.startswith(BUNDLED_PREFIX):
            return _in_any_case(bundled("projects"), name.removeprefix(BUNDLED_PREFIX))
        path = _in_any_case(self.folder, name)
        return _without_detour(path) if name.startswith("../") else path

    @property
    def reads_disk(self) -> bool:
        """Whether it may hold more than its `files`."""
        return self.folder is not None

    def data(self, name: str) -> bytes:
        if name not in self.files:
            if not self.reads_disk:
                raise PlcError(f"{name} is not among the project's files")
            self.files[name] = _listed(name, self.path(name)) if is_listing(name) else _read_plain(self.path(name))
        return self.files[name]

    def text(self, name: str) -> str:
        """Raises `TooLarge` before anything is parsed, so that the refusal costs little."""
        path = str(self.path(name))
        check_bytes(data := self.data(name), path)  # files from a client or a recording were not read from disk
        text, doubt = decoded(data, path, self.corrected)
        if self.corrected and name not in self._words:
            self._words[name] = check_text(text, path, sum(self._words.values()))
        if doubt:
            self.doubts[name] = doubt
        return text

    def screen(self, written: str) -> Path | None:
        """The folder that the project's `screen` key names, if the project can have a screen."""
        return self.path(self.beside(self.entry, written)).resolve() if self.folder else None

    def plant_refusal(self, name: str) -> str:
        """Why a system cannot have this plant model, or nothing."""
        is_missing = self.reads_disk and not self.path(name).is_file()
        return f"there is no plant model {self.path(name)}" if is_missing else ""

    def has_screen_file(self, name: str) -> bool:
        return self.reads_disk or name in self.files

    def paths(self) -> dict[str, Path]:
        """Of the `files` that are no listings."""
        return {name: self.path(name) for name in self.files if not is_listing(name)}

    def library_paths(self) -> list[Path]:
        return [self.path(name).resolve() for name in self.libraries]

    def logic_files(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if name not in self.screen_files}
