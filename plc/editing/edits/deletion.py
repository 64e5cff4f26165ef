"""Deletes parts, and takes off the wires that read them."""

from __future__ import annotations

from collections.abc import Collection

from plc.editing.edits import kinds, pins, settings
from plc.editing.edits.check_names import tell_of_checks
from plc.editing.edits.edited import listed
from plc.editing.edits.mentions import tell_of_mentions
from plc.editing.edits.order import selection
from plc.editing.edits.parameter_uses import uses_of
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import Reference, alarm_settings, readers
from plc.editing.edits.text.tree import members
from plc.model.diagnostics import PlcError


def delete(project: Project, edit: kinds.Delete) -> None:
    parts = selection(project, edit.macro, edit.section, edit.names)
    if edit.section == "macros":
        _delete_macros(project, parts)
        return
    scope, gone = parts[0].scope, set(parts)
    if edit.section == "parameters":
        _refuse_if_used(project, gone)
    tell_of_checks(project, gone)
    wires = [reference for reference, _ in readers(project, gone) if reference.part not in gone]
    overrides = [part for part, path in alarm_settings(project) if any(named.part in gone for named in path)]
    if scope.name and edit.section in ("inputs", "parameters"):
        _clear_uses(project, scope, parts)
    unwire_readers(project, wires)
    _remove(project, parts)
    if overrides:
        _remove(project, overrides)
        project.note(f"The settings of {listed(part.name for part in overrides)} under 'alarms' are deleted too.")
    if not scope.name and edit.section != "blocks":
        tell_of_mentions(project, (part.name for part in parts))


def unwire_readers(project: Project, wires: Collection[Reference]) -> None:
    labels = [(wire.part, wire.label(project)) for wire in wires]

    def note() -> str:
        left = [label for part, label in labels if part.document.entry(part.path)]
        return f"This leaves {listed(left)} without {'their wires' if left[1:] else 'its wire'}." if left else ""

    project.note_at_end(note)
    pins.unwire_all(project, wires)


def _remove(project: Project, parts: list[Part]) -> None:
    scope, section = parts[0].scope, parts[0].section
    scope.document.take((*scope.path, section), settings.positions(scope, section, parts))
    for part in parts:
        if scope.find(section, part.name) and part.document.is_shared(part.path):
            raise PlcError(f"{part.name} also comes from an anchor. Make this change in the text.")
    settings.drop_if_empty(scope, section)
    for part in parts:
        project.touch(part)


def _delete_macros(project: Project, parts: list[Part]) -> None:
    macros = [project.scope(part.name) for part in parts]
    for macro in macros:
        if users := [block.label() for block in project.uses(macro) if block.scope not in macros]:
            raise PlcError(f"The macro {macro.name} is the type of {listed(users)}, so it cannot be deleted.")
    for file in dict.fromkeys(part.scope for part in parts):
        _remove(project, [part for part in parts if part.scope == file])


def _refuse_if_used(project: Project, parameters: set[Part]) -> None:
    """A pin can be left empty, but a size or a limit would change without a sign."""
    owners = {(part.document, part.path) for part in parameters}
    for parameter in parameters:
        if uses := [use for use in uses_of(project, parameter) if (use.document, use.owner) not in owners]:
            places = listed(".".join(map(str, use.path)) for use in uses)
            raise PlcError(f"The parameter {parameter.name} is used in {places}. Put a value there first.")


def _clear_uses(project: Project, macro: Scope, parts: list[Part]) -> None:
    """The blocks of this macro's type lose the pin or the option."""
    cleared = []
    for block in sorted(project.uses(macro), key=lambda block: block.document.is_shared((*block.path, "type"))):
        block.document.allow_sharing(block.path)
        for part in parts:
            if part.section == "inputs" and block.get(part.folded):
                settings.erase(project, block, part.folded)
            elif part.section == "parameters" and part.folded in members(block.get("with")):
                block.document.remove((*block.path, "with", part.folded))
                project.touch(block)
                if not members(block.get("with")):
                    settings.erase(project, block, "with")
            else:
                continue
            cleared.append(block.label(part.name))
    if cleared:
        project.note(f"This also takes away {listed(cleared)}.")
