"""Tells the user of what a new name changes beyond the project's YAML."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from plc.editing.edits.edited import listed
from plc.editing.edits.project import Part, Project
from plc.editing.edits.text.tree import text_of
from plc.library.blocks import BlockType

_SUFFIXES = (".py", ".js", ".html", ".svg", ".yaml", ".yml", ".csv")
_MOST_FOLDERS, _MOST_FILES, _LARGEST = 30, 200, 1_000_000


def tell_of_mentions(project: Project, names: Iterable[str]) -> None:
    """A screen, a test or a plant model may name a signal, and no edit can be sure what a word means there."""
    names = list(islice(names, 100))
    word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
    found = {name: match[0] for name in _other_files(project) if (match := word.search(project.text_if_readable(name)))}
    if found:
        words = listed(f"'{each}'" for each in found.values())
        project.note(f"{words} is also in {listed(found)}, which this edit does not change. Look there yourself.")


def _other_files(project: Project) -> list[str]:
    sources, own = project.sources, {scope.document.name for scope in project.scopes()}
    names = [*islice(_beside(sources.folder), _MOST_FILES)] if sources.folder else []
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
        return any(isinstance(kind, BlockType) and kind.name == "RANDOM" for kind in kinds)

    if random := [block.name for block in blocks if draws(block)]:
        project.note(
            f"Random numbers depend on a block's name, so with the same seed {listed(random)} will draw others."
        )
