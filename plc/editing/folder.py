"""The project on disk, and the rules for which of its folder's files a draft may read and write."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field
from pathlib import Path, PurePosixPath

from plc.editing.file_bytes import digest
from plc.model.diagnostics import PlcError
from plc.model.folders import PROGRAM_SUFFIXES
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import BUNDLED_PREFIX, Sources, bundled, entry_file, is_listing

YAML_SUFFIXES = (".yaml", ".yml")
SOURCE_SUFFIXES = (*YAML_SUFFIXES, *PROGRAM_SUFFIXES)
# What else a project names: drawn programs, OPC UA models, replayed data, and a screen's pictures.
_DATA_SUFFIXES = (
    *(".xml", ".ld", ".fbd", ".dt", ".csv", ".tsv"),
    *(".svg", ".svgz", ".css", ".png", ".jpg", ".jpeg", ".gif", ".webp"),
)
_LONGEST_NAME = 240
# Windows drops a last dot or space, and reads `a:b`, `NUL.st` and `PROJEC~1.YAM` as other things than they seem.
_ODD_PART = re.compile(
    r'[\x00-\x1f\x7f\ud800-\udfff<>:"|?*\\]|^[.~ ]|[. ]$|^$|~\d|^(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)',
    re.IGNORECASE,
)
_CONFIG_KEY = re.compile(r"""(?m)^(?:\s*\{.*?)?["']?(?:project|token)["']?\s*:""")
_LIBRARY_KEY = re.compile(r"(?m)^(?:macros|enums)\s*:")


@dataclass
class Survey:
    """What compiling the project on disk asks for. Whoever could write those files has chosen it, so it is trusted."""

    read: set[str] = field(default_factory=set)  # the names of files, also of missing ones
    touched: set[str] = field(default_factory=set)  # those that were only looked at
    screens: set[Path] = field(default_factory=set)
    plants: set[str] = field(default_factory=set)


@dataclass
class ProjectFolder:
    entry: str
    folder: Path
    libraries: tuple[str, ...] = ()
    survey: Survey = field(default_factory=Survey)
    private: Mapping[Path, str] = field(
        default_factory=dict
    )  # the controller's own files and folders, and what each is

    def on_disk(self) -> Sources:
        return Sources(self.entry, self.folder, libraries=self.libraries)

    @property
    def identity(self) -> str:
        """Tells it from any other project on this machine."""
        return digest(os.fsencode(self.real / self.entry))[:24]

    def require_identity(self, identity: str) -> None:
        if identity != self.identity:
            raise PlcError("this draft belongs to another project than the one that the controller now edits")

    @property
    def real(self) -> Path:
        return Path(os.path.realpath(self.folder))

    @property
    def is_bundled(self) -> bool:
        return self.real.is_relative_to(bundled("projects").resolve())

    @property
    def is_lone_file(self) -> bool:
        """Such a file may well lie in the home folder, among much that is no part of it."""
        return not is_listing(self.entry) and entry_file(self.folder) != self.on_disk().path(self.entry)

    def has_place(self, name: str) -> bool:
        """Whether the controller may even look there. Windows would sign in to a host that a path names."""
        if name in self.survey.touched or name in self.survey.read:
            return True
        own = name.removeprefix(BUNDLED_PREFIX)
        parts = [part for part in own.removesuffix("*").split("/") if part not in ("", ".")]
        if own.startswith("/") or any(part.startswith(".") or set(part) & set("\\:\0") for part in parts):
            return False
        root = self.real if own == name else bundled("projects").resolve()
        with suppress(OSError, ValueError):
            inside = Path(os.path.realpath(self.on_disk().path(name))).relative_to(root)
            return not any(part.startswith(".") for part in inside.parts)
        return False

    def why_not_read(self, name: str) -> str:
        """Empty if a draft may name this file."""
        if name in self.survey.read:
            return ""
        if not self.has_place(name):
            return "it is hidden, or lies outside the project's folder"
        path = self.on_disk().path(name)
        if is_listing(name) or not os.path.lexists(path) or os.path.isdir(path):
            return ""
        is_lone = self.is_lone_file and not name.startswith(BUNDLED_PREFIX)
        kinds = SOURCE_SUFFIXES if is_lone else SOURCE_SUFFIXES + _DATA_SUFFIXES
        if not all(each.lower().endswith(kinds) for each in (name, os.path.realpath(path))):
            return "it is not of a kind that the editor may add to a project"
        if not name.startswith(BUNDLED_PREFIX) and os.path.exists(path) and path.stat().st_nlink > 1:
            return "it has a second name (a hard link)"
        return self._why_private(path) or self._why_foreign(name, is_lone)

    def _why_foreign(self, name: str, is_lone: bool) -> str:
        if not os.path.realpath(self.on_disk().path(name)).lower().endswith(YAML_SUFFIXES):
            return ""
        text = self.on_disk().text(name)
        if _CONFIG_KEY.search(text):
            return "it is a controller's config file"
        return (
            "it has no macros, and the project has no folder of its own"
            if is_lone and not _LIBRARY_KEY.search(text)
            else ""
        )

    def _why_private(self, path: Path) -> str:
        real = Path(os.path.realpath(path))
        for own, kind in self.private.items():
            real_own = Path(os.path.realpath(own))
            if self.real.is_relative_to(real_own):  # as with `--state .`, whose files are of no kind that we take
                continue
            if any(_is_same(each, real_own) for each in (real, *real.parents)):
                return f"it is {kind}"
        return ""

    def why_not_written(self, name: str) -> str:
        """Empty if the editor may save this file. A bundled project must also be copied first."""
        if name.startswith(BUNDLED_PREFIX):
            return "it is a bundled file, which other projects use too"
        parts = name.split("/")
        if ".." in parts or name.startswith("/") or re.match(r"\w:/", name):
            return "it lies outside the project's folder"
        if len(name) > _LONGEST_NAME or any(map(_ODD_PART.search, parts)):
            return "its name is hidden, too long, or means something else on Windows"
        is_renamed_entry = name == self.entry and name.lower().endswith(".txt")
        if not (PurePosixPath(name).suffix.lower() in SOURCE_SUFFIXES or is_renamed_entry):
            return "the editor saves only YAML, Structured Text and Instruction List"
        path = self.on_disk().path(name)
        try:
            return self._why_linked(path) or self._why_private(path) or self.why_not_read(name)
        except OSError as error:
            return f"it cannot be reached: {error.strerror}"

    def _why_linked(self, path: Path) -> str:
        if Path(os.path.realpath(path)) != self.real / path.relative_to(self.folder):
            return "it is reached through a symbolic link"
        try:
            status = path.lstat()
        except FileNotFoundError:
            return ""
        if not stat.S_ISREG(status.st_mode):
            return "it is not a plain file"
        return "it has a second name (a hard link)" if status.st_nlink > 1 and not self.is_bundled else ""

    def may_serve(self, screen: Path) -> bool:
        """As for a project that `plc load` brings."""
        roots = [bundled("projects").resolve(), *([] if self.is_lone_file else [self.real])]
        inside = [screen.relative_to(root) for root in roots if screen.is_relative_to(root)]
        return screen in self.survey.screens or any(not any(p.startswith(".") for p in each.parts) for each in inside)


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return os.path.samefile(one, other)
    return str(one).casefold() == str(other).casefold()
