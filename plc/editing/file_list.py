"""The files that the editor offers, as they are on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plc.editing.file_bytes import digest
from plc.editing.folder import SOURCE_SUFFIXES, ProjectFolder
from plc.model.diagnostics import PlcError
from plc.model.encodings import decoded
from plc.model.sources import is_listing


class ListedFile(NamedTuple):
    name: str
    text: str | None  # None if there is no such file, or it cannot be read
    hash: str | None
    read_only: str  # why the editor cannot save it
    is_own: bool  # the project on disk has it, and not only the draft


def is_source(name: str, home: ProjectFolder) -> bool:
    return not is_listing(name) and (name.lower().endswith(SOURCE_SUFFIXES) or name == home.entry)


def listed_files(home: ProjectFolder, also: Iterable[str]) -> Iterator[ListedFile]:
    """The project's own files that are there, the entry first, and then those that a draft names."""
    on_disk = home.on_disk()
    own = [name for name in home.survey.read if is_source(name, home) and os.path.isfile(on_disk.path(name))]
    own.sort(key=lambda name: (name != home.entry, ":" in name, name.casefold()))
    for name in dict.fromkeys([*own, *also]):
        read_only = ""
        try:
            read_only = home.why_not_written(name)
            if not is_source(name, home) or home.why_not_read(name) or not os.path.lexists(on_disk.path(name)):
                yield ListedFile(name, None, None, read_only, name in own)
            else:
                data = on_disk.data(name)
                yield ListedFile(name, decoded(data, name)[0], digest(data), read_only, name in own)
        except PlcError as error:
            yield ListedFile(name, None, None, read_only or str(error), name in own)
