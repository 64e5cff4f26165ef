"""A project that a client has sent for an online change."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from plc.core.recording.file import project_from_json
from plc.frontend.yaml.reader import read_project
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Program
from plc.model.report import Report, Skip
from plc.model.sources import BUNDLED_PREFIX, Sources, bundled, bundled_projects, entry_file


@dataclass
class SentSources(Sources):
    """Its folder says only where the screen is: a client cannot have the controller read and quote other files.

    A screen is served to everyone, so a client cannot choose it freely either. It must lie in one of the `trusted`
    folders, or beside a file on this machine that is the very project which was sent.
    """

    trusted: tuple[Path, ...] = ()
    refusal: str = ""  # why the screen was not taken

    @property
    def reads_disk(self) -> bool:
        return False

    def screen(self, written: str) -> Path | None:
        name = self.beside(self.entry, written)
        home = self.folder or next(
            filter(self._is_in, (bundled("projects") / each for each in bundled_projects())), None
        )
        if home or name.startswith(BUNDLED_PREFIX):
            with suppress(OSError, ValueError, RuntimeError):
                if not _is_foreign_share(Path(name), self.trusted):
                    screen = Sources(self.entry, home or Path()).path(name).resolve()
                    roots = (*self.trusted, bundled("projects"), *([home] if home and self._is_in(home) else []))
                    if any(_is_openly_within(screen, root.resolve()) for root in roots):
                        return screen
        why = (
            "it must lie in the folder of the project that the controller started with, or in that of this project "
            "as it is saved on the controller's machine"
            if home
            else "the project's folder is not on the controller's machine"
        )
        self.refusal = f"the screen '{written[:200]}' is not taken, so the generated panel is shown: {why}"
        return None

    def has_screen_file(self, name: str) -> bool:
        if name not in self.files:
            self.refusal = f"the screen '{name[:200]}' is not taken, since it is not among the files that were sent"
        return name in self.files

    def _is_in(self, folder: Path) -> bool:
        with suppress(PlcError):
            is_plain = Path(self.entry).name == self.entry and not self.entry.startswith(BUNDLED_PREFIX)
            return is_plain and Sources(self.entry, folder).data(self.entry) == self.files[self.entry]
        return False


def sent_project(project: Any, running: Program | None = None) -> tuple[SentSources, dict[str, str], str | None]:
    return _confined(project, _trusted_folders(running.sources, running.interface.screen) if running else ())


def resumed_sources(project: Any, folder: Path, named: Sources) -> SentSources:
    """A stored project may be one that a client sent. `named` is the project that the command line names."""
    screen = None
    with suppress(PlcError, Skip):  # it may be no YAML, or have mistakes by now
        if written := read_project(Sources(named.entry, named.folder), Report()).settings.text("screen"):
            screen = named.screen(written)
    return _confined(project | {"folder": folder}, _trusted_folders(named, screen))[0]


def _confined(project: Any, trusted: tuple[Path, ...]) -> tuple[SentSources, dict[str, str], str | None]:
    try:
        sources, parameters, dialect = project_from_json(project)
        folder = Path(project["folder"]) if project.get("folder") else None
        folder = folder if folder and not _is_foreign_share(folder, trusted) and folder.is_dir() else None
    except (KeyError, TypeError, ValueError, AttributeError, OSError) as error:
        raise PlcError(f"this is not a project as 'plc load' sends it: {error!r}") from None
    return (
        SentSources(sources.entry, folder, sources.files, trusted=trusted, libraries=sources.libraries),
        parameters,
        dialect,
    )


def _trusted_folders(sources: Sources, screen: Path | None) -> tuple[Path, ...]:
    """The folder of the project that the controller started with, and the screens that it has served since."""
    folders = [screen] if screen else []
    if isinstance(sources, SentSources):
        folders += sources.trusted
    elif sources.folder and entry_file(sources.folder) == sources.path(sources.entry):
        folders.append(sources.folder.resolve())  # not that of a lone file, which may well be the home folder
    return tuple(dict.fromkeys(folders))


def _is_openly_within(folder: Path, root: Path) -> bool:
    return folder.is_relative_to(root) and not any(part.startswith(".") for part in folder.relative_to(root).parts)


def _is_foreign_share(path: Path, trusted: tuple[Path, ...]) -> bool:
    """Even to look at a path such as `\\\\host\\share`, Windows signs in to that host."""
    return path.drive.startswith("\\\\") and all(path.drive != folder.drive for folder in trusted)
