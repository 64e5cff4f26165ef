"""Finds and reads the files of a project, in whatever encoding an editor saved them."""

from __future__ import annotations

import codecs
import os
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from plc.model.diagnostics import PlcError, did_you_mean

MAX_FILE_BYTES = 50_000_000
BUNDLED_PREFIX = "bundled:"
_ENTRY_NAMES = ("project.yaml", "project.yml", "plc.xml")
_LIKELY_ENTRIES = ("*.yaml", "*.yml", "*.yaml.txt", "*.st", "*.xml")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def bundled(folder: str) -> Path:
    """Where `projects` or `hmi` is: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def bundled_projects() -> list[str]:
    return sorted(path.parent.name for path in bundled("projects").glob("*/project.yaml"))


def entry_file(path: Path) -> Path | None:
    """The file itself, or a folder's project file."""
    candidates = (path, *(_in_any_case(path, name) for name in _ENTRY_NAMES))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and path.is_dir():
            raise PlcError(f"cannot read {path}: it is a folder")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PlcError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_FILE_BYTES:
        raise PlcError(f"cannot read {path}: it is over the limit of {MAX_FILE_BYTES // 1_000_000} MB a file")
    return data


def decode(data: bytes, name: str) -> str:
    """Text with `\\n` line ends from UTF-8, UTF-16, UTF-32, Windows-1251 or Windows-1252."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise PlcError(f"{name} is not valid {encoding} text at byte {error.start}; save it as UTF-8") from None
    if "\0" in text:
        raise PlcError(f"{name} is not a text file: it holds zero bytes")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_text(path: str | os.PathLike[str]) -> str:
    """A file's text, in any encoding that a project file may have. A file that cannot be read raises `PlcError`."""
    return decode(read_bytes(Path(path)), os.fspath(path))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if head.count(0) * 8 > len(head):
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Cyrillic words are whole runs of high bytes; Western accents sit among ASCII letters.
        accents = len(re.findall(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]", data))
        return "cp1252" if accents > len(re.findall(rb"[\xc0-\xff]{2}", data)) else "cp1251"
    return "utf-8"


def _in_any_case(folder: Path, name: str) -> Path:
    """A project that was written on Windows may spell a file's name in another letter case."""
    path = folder
    for part in Path(name).parts:
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                part = min((each for each in os.listdir(path) if each.casefold() == part.casefold()), default=part)
        path /= part
    return path


@dataclass
class Sources:
    """The files that a project was built from, by their path from the entry file's folder.

    With no `folder` only `files` are visible, which is how a recording replays alone.
    """

    entry: str
    folder: Path | None = None
    files: dict[str, bytes] = field(default_factory=dict)

    @staticmethod
    def locate(project: str | Path) -> Sources:
        """`project` is a folder, a file, or the name of a bundled project."""
        path = Path(project)
        try:
            if entry := entry_file(path):
                return Sources(entry.name, entry.parent)
            is_folder = path.is_dir()
        except (OSError, ValueError) as error:
            raise PlcError(f"cannot read {project}: {getattr(error, 'strerror', error)}") from None
        names = bundled_projects()
        if str(project).casefold() in names:
            return Sources(_ENTRY_NAMES[0], bundled("projects") / str(project).casefold())
        if is_folder:
            others = sorted(each.name for pattern in _LIKELY_ENTRIES for each in path.glob(pattern))
            hint = f"Name the file, or rename it: {', '.join(others[:5])}." if others else "'plc new' writes one."
            raise PlcError(f"the folder {project} has no project.yaml. {hint}")
        hint = did_you_mean(str(project), names, f"The bundled projects are: {', '.join(names)}.")
        raise PlcError(f"there is no file, folder or bundled project named '{project}'. {hint}")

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
        if self.folder is None:
            return Path(name)
        if name.startswith(BUNDLED_PREFIX):
            return _in_any_case(bundled("projects"), name.removeprefix(BUNDLED_PREFIX))
        return _in_any_case(self.folder, name)

    def data(self, name: str) -> bytes:
        if name not in self.files:
            if self.folder is None:
                raise PlcError(f"{name} is not among the project's files")
            path = self.path(name)
            if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
                raise PlcError(f"cannot read {path}: it is a device or a pipe, not a file")
            self.files[name] = read_bytes(path)
        return self.files[name]

    def text(self, name: str) -> str:
        return decode(self.data(name), str(self.path(name)))
