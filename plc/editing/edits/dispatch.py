"""Carries out an edit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from plc.editing.edits import addresses, clipboard, deletion, extraction, kinds, order, parts, renaming, wires
from plc.editing.edits.edited import Edited
from plc.editing.edits.project import Project
from plc.model.sources import Sources

_HANDLERS: dict[type[kinds.Edit], Callable[[Project, Any], None]] = {
    kinds.AddBlock: parts.add_block,
    kinds.Add: parts.add,
    kinds.Set: parts.set_settings,
    kinds.Wire: wires.wire,
    kinds.Unwire: wires.unwire,
    kinds.Invert: wires.invert,
    kinds.Prev: wires.prev,
    kinds.Constant: wires.constant,
    kinds.Rename: renaming.rename,
    kinds.Move: order.move,
    kinds.Delete: deletion.delete,
    kinds.Copy: clipboard.copy,
    kinds.Paste: clipboard.paste,
    kinds.Duplicate: clipboard.duplicate,
    kinds.MakeMacro: extraction.make_macro,
}


def apply(edit: kinds.Edit, sources: Sources, saved: Callable[[], Sources] | None = None) -> Edited:
    """Leaves `sources` as they are. An edit that is refused raises `PlcError`, with a sentence for the user.

    If `sources` are a draft, `saved` gives the files without it.
    """
    project = Project(sources, saved)
    _run(project, edit)
    edited = project.edited
    edited.files = project.texts()
    made = set(edited.made)
    edited.touched = [item for item in dict.fromkeys(edited.touched) if item not in made]
    notes = [*edited.notes, *(note() for note in project.last_notes)]
    edited.notes = [_as_sentence(note) for note in dict.fromkeys(notes) if note]
    return edited


def _as_sentence(note: str) -> str:
    """A name keeps its letter case, even at the start."""
    return "T" + note[1:] if note.startswith("the ") else note


def _run(project: Project, edit: kinds.Edit) -> None:
    if isinstance(edit, kinds.Steps):
        for step in edit.edits:
            _run(project, step)
    else:
        _HANDLERS[type(edit)](project, edit)
        project.end_step()


def next_address(
    sources: Sources, section: str, key: str = "modbus", settings: Mapping[str, object] | None = None, name: str = ""
) -> str:
    """What `key` of a new input, output, command or alarm with these settings could be, such as "holding 4".

    Around an IEC program a tag needs its `name`, since the program gives it its type.
    """
    given = {each: value for each, value in (settings or {}).items() if each != key}
    project = Project(sources)
    name = name if project.wraps_program else ""
    _run(project, kinds.read_edit({"kind": "add", "section": section, "name": name, "settings": given}))
    return addresses.propose(project, project.part("", section, project.edited.made[0].name), key)
