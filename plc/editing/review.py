"""What a Load shows of each file, and what it requires of a draft that compiles."""

from __future__ import annotations

from typing import NamedTuple

from plc.editing.differences import diff
from plc.editing.draft import DraftSources
from plc.editing.folder import SOURCE_SUFFIXES
from plc.model.diagnostics import PlcError
from plc.model.encodings import decoded
from plc.model.sources import Sources, is_listing


class FileDiff(NamedTuple):
    name: str
    kind: str  # "changed" or "new" for a file that is saved, and "on disk" for one that the running program lacks
    rows: list[tuple[str, int, str]]


def require_sound(compiled: DraftSources) -> None:
    """The next start reads the saved files with no confinement, so it must find nothing that was refused here."""
    if compiled.refusals:
        raise PlcError(next(iter(compiled.refusals.values())))
    used = {compiled.drafted_as(name) for name in compiled.files}
    for name, file in compiled.draft.items():
        if name not in used and (file.base is None or name not in compiled.home.survey.read):
            raise PlcError(f"{name} is no part of the project. Name it under 'include', or take it out of the draft")


def saved_files(sources: DraftSources) -> list[FileDiff]:
    diffs = []
    for name, file in sources.draft.items():
        old = sources.on_disk(name)
        if (rows := diff(_text(old, name), file.text)) or old is None:
            diffs.append(FileDiff(name, "new" if old is None else "changed", rows))
    return diffs


def loaded_too(compiled: DraftSources, running: Sources) -> list[FileDiff]:
    """What was saved earlier, here or elsewhere, and does not run yet."""
    diffs = []
    for name in compiled.files:
        if not is_listing(name) and (data := compiled.on_disk(name)) not in (None, running.files.get(name)):
            is_source = name.lower().endswith(SOURCE_SUFFIXES)
            rows = diff(_text(running.files.get(name), name), _text(data, name)) if is_source else []
            diffs.append(FileDiff(name, "on disk", rows))
    return diffs


def _text(data: bytes | None, name: str) -> str:
    try:
        return decoded(data or b"", name)[0]
    except PlcError:
        return ""
