"""Reorders blocks, which is also the order in which they run.

A wire that turns backward gets `prev`. A wire with `prev` that turns forward keeps it, and so keeps its meaning.
The user is told of both.
"""

from __future__ import annotations

from collections.abc import Iterable

from plc.editing.edits import kinds, settings
from plc.editing.edits.edited import listed
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import Reference, references
from plc.editing.edits.text.tree import text_of
from plc.editing.edits.wires import is_backward, mend_backward
from plc.model.diagnostics import PlcError


def selection(project: Project, macro: str, section: str, names: Iterable[str]) -> list[Part]:
    """Each once, in the order of the file."""
    if section == "macros":
        return list(dict.fromkeys(project.part(macro, section, name) for name in names))
    scope = project.scope(macro)
    chosen = {scope.need(section, name).folded for name in names}
    return [part for part in scope.parts(section) if part.folded in chosen]


def move(project: Project, edit: kinds.Move) -> None:
    parts = selection(project, edit.macro, edit.section, edit.names)
    scope = parts[0].scope
    if any(part.scope != scope for part in parts):
        raise PlcError("These macros are in different files, so they have no order.")
    before = scope.order()
    rearrange(scope, edit.section, parts, settings.place_of(scope, edit.section, edit.before, edit.after))
    for part in parts:
        project.touch(part)
    if edit.section != "blocks":
        return
    after, moved = scope.order(), {part.folded for part in parts}
    wires = [each for each in references(scope, before) if each.head in moved or each.part.folded in moved]
    turned = [each for each in wires if is_backward(project, each, before) != is_backward(project, each, after)]
    mend_backward(project, turned, after)
    kept = [each for each in turned if each.term.taken == "prev" and not is_backward(project, each, after)]
    project.note_at_end(lambda: _tell_of_kept(project, kept))


def _tell_of_kept(project: Project, wires: list[Reference]) -> str:
    kept = [each for each in wires if text_of(each.part.document.get(each.path)) == each.text.strip()]
    told = listed(f"{each.label(project)} still reads {each.text}" for each in kept)
    return told and f"{told}, so the logic is as before. The new order would allow this scan's value, without 'prev'."


def rearrange(scope: Scope, section: str, parts: list[Part], place: settings.Place) -> None:
    """`place` counts the entries as they are before."""
    path, at = (*scope.path, section), sorted(settings.positions(scope, section, parts))
    count = len(scope.document.own(path).entries)
    target = count if place[0] is None else place[0]
    index = target - sum(each < target for each in at)
    if at != list(range(index, index + len(at))):
        scope.document.move(path, at, index, place[1])
