"""A draft: the edited texts of some of a project's files, laid over the others as they are on disk."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path
from typing import NamedTuple

from plc.editing.file_bytes import digest, encoded_like
from plc.editing.folder import ProjectFolder
from plc.model.diagnostics import PlcError, Position
from plc.model.folders import Listing, would_list
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake
from plc.model.sources import Sources, is_listing

_ON_DISK_ONLY = "To use it, name it in the project's file on the controller's machine"


class DraftFile(NamedTuple):
    text: str
    base: str | None  # the hash of the bytes that it began from, or None for a new file


Draft = Mapping[str, DraftFile]


@dataclass(kw_only=True)
class DraftSources(Sources):
    """It reads from the disk only what `home` allows, so that a draft cannot have other files quoted or served."""

    home: ProjectFolder = field(compare=False)
    draft: Draft = field(compare=False)
    refusals: dict[str, str] = field(default_factory=dict, compare=False)  # of the files that it would not read
    _places: dict[str, Path] = field(default_factory=dict, compare=False)

    @staticmethod
    def of(home: ProjectFolder, draft: Draft) -> DraftSources:
        """Refuses a draft of a file that the editor may not save."""
        sources = DraftSources(home.entry, home.folder, libraries=home.libraries, home=home, draft={})
        return sources._with(draft)

    def with_texts(self, texts: Mapping[str, str]) -> DraftSources:
        return self._with({name: DraftFile(text, self.base(name)) for name, text in texts.items()})

    def _with(self, more: Draft) -> DraftSources:
        for name in more:
            if reason := self.read_only(name):
                raise PlcError(f"{name[:300]} cannot be changed here: {reason}")
        draft, names = {**self.draft, **more}, dict[str, str]()
        for name in draft:
            if (first := names.setdefault(name.casefold(), name)) != name:
                raise PlcError(f"{first} and {name} differ only in letter case, so they would be one file")
        return replace(self, draft=draft, files={}, screen_files=set(), refusals={})

    def read_only(self, name: str) -> str:
        """Why the editor cannot save this file, or nothing."""
        return self.home.why_not_written(name)

    def base(self, name: str) -> str | None:
        if name in self.draft:
            return self.draft[name].base
        return None if self.read_only(name) or (data := self.on_disk(name)) is None else digest(data)

    def on_disk(self, name: str) -> bytes | None:
        """None if there is no such file."""
        return self.unread().data(name) if os.path.lexists(self.path(name)) else None

    def to_save(self, name: str) -> bytes:
        """Raises `ProjectError` for a text that the file's encoding cannot hold."""
        return encoded_like(self.on_disk(name) or b"", self.draft[name].text, str(self.path(name)))

    def name_of(self, file: str) -> str:
        """The name of the file that a problem's position gives by its path."""
        names = (name for name in (self.entry, *self.draft, *self.files) if str(self.path(name)) == file)
        return next(names, file)

    def path(self, name: str) -> Path:
        if name not in self._places:
            if not self.home.has_place(name):
                raise self._refusal(name, self.home.why_not_read(name))
            self._places[name] = super().path(name)
        return self._places[name]

    def data(self, name: str) -> bytes:
        if name in self.files:
            return self.files[name]
        if drafted := self.drafted_as(name):
            self.files[name] = self._drafted(drafted)
        elif reason := self.home.why_not_read(name):
            raise self._refusal(name, reason)
        elif name.endswith("/") and (added := self._new_files_in(name)):
            listing = Listing.from_bytes(super().data(name)) if os.path.isdir(self.path(name)) else None
            files = sorted({*(listing.files if listing else ()), *added}, key=lambda each: (each.casefold(), each))
            self.files[name] = Listing(listing.name if listing else self.path(name).name, files).as_bytes()
        return super().data(name)

    def _refusal(self, name: str, reason: str) -> PlcError:
        return PlcError(self.refusals.setdefault(name, f"cannot read {name[:300]}: {reason}. {_ON_DISK_ONLY}"))

    def drafted_as(self, name: str) -> str | None:
        """A project may spell a file's name in another letter case, or reach it by two ways."""
        if name in self.draft:
            return name
        if not self.draft or is_listing(name) or not self.home.has_place(name):
            return None
        place = self._place(name)
        return next((each for each in self.draft if self._place(each) == place), None)

    def _place(self, name: str) -> str:
        real = os.path.realpath(self.path(name))
        return real if os.path.exists(real) else real.casefold()

    def _drafted(self, name: str) -> bytes:
        """A text that cannot be saved can still be drawn and checked."""
        with suppress(PlcError):
            return self.to_save(name)
        return self.draft[name].text.encode(errors="replace")

    def _new_files_in(self, listing: str) -> list[str]:
        inside = [posixpath.relpath(f"/{name}", f"/{listing}") for name, file in self.draft.items() if not file.base]
        return [name for name in inside if not listing.startswith("..") and would_list(self.path(listing), name)]

    def _is_folder(self, name: str) -> bool:
        return super()._is_folder(name) or any(each.startswith(f"{name}/") for each in self.draft)

    def screen(self, written: str) -> Path | None:
        name = self.beside(self.entry, written)
        if self.home.has_place(name) and (folder := super().screen(written)) and self.home.may_serve(folder):
            return folder
        lines = self.text(self.entry).split("\n")
        line = next((at for at, text in enumerate(lines, 1) if text.lstrip().startswith("screen")), 1)
        message = f"the editor cannot make '{written[:200]}' the screen, since all its files would be served"
        hint = "Name a folder inside the folder of a project.yaml."
        raise Mistake("E106", message, Position(str(self.path(self.entry)), line), hint)

    def plant_refusal(self, name: str) -> str:
        if name in self.home.survey.plants:
            return super().plant_refusal(name)
        return f"the editor cannot add the plant model {name[:200]}, since that is Python code. {_ON_DISK_ONLY}"
