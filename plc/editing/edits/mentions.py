"""Tells the user of what a new name changes beyond the project's YAML."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from plc.editing.edits.edited import listed
from plc.editing.edits.project import Part, Project
from plc.editing.edits.text.tree import text_of
from plc.library.blocks import BlockType
from plc.model.diagnostics import PlcError
from plc.model.sources import ENTRY_NAMES

_CODE = (".py", ".js", ".html")
_SUFFIXES = (*_CODE, ".svg", ".yaml", ".yml")
_MOST_NAMES, _MOST_FOLDERS, _MOST_FILES, _LARGEST = 100, 30, 200, 1_000_000


def tell_of_mentions(project: Project, names: Iterable[str], is_likely_new: bool = False) -> None:
    """A screen, a test or a plant model may name a signal, and no edit can be sure what a word means there.

    The sources of a draft do not let Python files be read, so those are only named, unless the name `is_likely_new`.
    """
    if not (names := list(islice(names, _MOST_NAMES))):
        return
    word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
    found, unread = {}, []
    for name in _other_files(project):
        try:
            if match := word.search(project.sources.text(name)):
                found[name] = match[0].casefold()
        except PlcError:
            unread += [name] * name.lower().endswith(_CODE)
    if found:
        words = listed(f"'{name}'" for name in names if name.casefold() in found.values())
        project.note(f"This edit does not change {listed(found)}, where {words} is written too.")
    if unread and not is_likely_new:
        project.note(f"This edit does not change {listed(unread)}. Look for {listed(names)} there.")


def _other_files(project: Project) -> list[str]:
    """A file that is not its folder's project may lie among much that has nothing to do with it."""
    sources, own = project.sources, {scope.document.name for scope in project.scopes()}
    has_folder = posixpath.basename(sources.entry).lower() in ENTRY_NAMES
    names = [*islice(_beside(sources.folder), _MOST_FILES)] if sources.folder and has_folder else []
    if screen := text_of(project.top.document.get(("screen",))):
        names.insert(0, sources.beside(sources.entry, screen))
    names += sources.files
    return [name for name in dict.fromkeys(names) if name not in own and name.lower().endswith(_SUFFIXES)]


def _beside(folder: Path) -> Iterator[str]:
    for place, folders, files in islice(os.walk(folder), _MOST_FOLDERS):
        folders[:] = sorted(name for name in folders if name[0] not in "._" and name not in ("node_modules", "venv"))
        for path in sorted(Path(place, name) for name in files if name.lower().endswith(_SUFFIXES)):
            if path.is_file() and path.stat().st_size <= _LARGEST:
                yield path.relative_to(folder).as_posix()


def tell_of_seeds(project: Project, blocks: Iterable[Part]) -> None:
    def draws(block: Part) -> bool:
        kinds = project.types_within(project.type_of(block))
        return block.section == "inputs" or any(isinstance(kind, BlockType) and kind.name == "RANDOM" for kind in kinds)

    if random := [block.name for block in blocks if draws(block)]:
        project.note(f"Random numbers depend on names, so with the same seed {listed(random)} will draw others.")
