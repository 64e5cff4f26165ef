"""Copies a bundled project to a folder of the user's own, where it may be edited."""

from __future__ import annotations

import itertools
import os
from pathlib import Path

from plc.editing.folder import ProjectFolder
from plc.editing.new_project import bundled_files, write_project
from plc.model.diagnostics import PlcError
from plc.model.sources import Sources, bundled, bundled_projects


def _original(home: ProjectFolder) -> Path:
    """The whole bundled project, of which `home` may be one member."""
    parts = home.real.relative_to(bundled("projects").resolve()).parts if home.is_bundled else ()
    if not parts or parts[0] not in bundled_projects():
        raise PlcError("only a bundled project is copied; 'plc new --from' lists them")
    return bundled("projects").resolve() / parts[0]


def place_for_copy(home: ProjectFolder) -> Path:
    """A new folder in the working directory. It does not take the bundled name, which would then mean the copy."""
    name = _original(home).name
    try:
        here = Path.cwd().resolve()
    except OSError:
        raise PlcError("the controller's working directory is gone; start it in a folder of your own") from None
    if here.is_relative_to(bundled("projects").resolve()):
        raise PlcError("the controller works among the bundled projects; start it in a folder of your own")
    places = (here / (f"my-{name}" + (f"-{number}" if number > 1 else "")) for number in itertools.count(1))
    return next(place for place in places if not os.path.lexists(place))


def copy_project(home: ProjectFolder, place: Path) -> Sources:
    original, on_disk = _original(home), home.on_disk()
    write_project(place, bundled_files(original.name))
    folder = place / home.real.relative_to(original)
    found = Sources.locate(folder / home.entry, on_disk.library_paths())
    return Sources(home.entry, folder, libraries=found.libraries)
