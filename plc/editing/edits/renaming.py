"""Renames a part, and every mention of it in the project's YAML files."""

from __future__ import annotations

import re
from dataclasses import replace

from plc.editing.edits import kinds, names
from plc.editing.edits.check_names import CheckRenaming, rename_command_output
from plc.editing.edits.mentions import tell_of_mentions, tell_of_seeds
from plc.editing.edits.parameter_uses import uses_of
from plc.editing.edits.parts import refuse_around_program
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import (
    Reference,
    alarm_settings,
    names_in,
    readers,
    reword,
    source_of,
    term_of,
    with_name,
    with_output,
)
from plc.editing.edits.text.document import Path
from plc.editing.edits.text.tree import elements, is_list, members, text_of
from plc.model.diagnostics import PlcError, did_you_mean

_HEADER_CHARACTERS = 10_000


def rename(project: Project, edit: kinds.Rename) -> None:
    part, new = project.part(edit.macro, edit.section, edit.name), edit.to.strip()
    if edit.output:
        _rename_output(project, part, edit.output, new)
        return
    if new == part.name:
        return
    if part.section in ("inputs", "outputs"):
        refuse_around_program(project, "its tags have the names of the program's variables")
    if "." in part.name:
        raise PlcError(f"{part.name} only gives settings to an alarm inside a macro. Rename that alarm in its macro.")
    changed: dict[Reference, str] = {}
    checks = None
    if part.section == "macros":
        _rename_type(project, project.scope(part.name), new)
    else:
        names.claim(project, part.scope, part.section, new, part)
        if new.casefold() != part.folded and project.any_is_saved([part]):
            _tell_of_effects(project, part)
        checks = CheckRenaming(project, part, new)
        changed = _rename_mentions(project, part, new)
    part.document.rename(part.path, new)
    renamed = Part(part.scope, part.section, new)
    for reference, text in changed.items():
        if all(named.part != renamed for named in names_in(project, replace(reference, term=term_of(text)))):
            raise PlcError(f"On {reference.label(project)}, '{text}' would mean something else. Choose another name.")
    if checks:
        checks.verify()
    project.edited.renamed[part.name] = new
    project.touch(renamed)


def _tell_of_effects(project: Project, part: Part) -> None:
    is_top = not part.scope.name
    if part.section == "blocks" and _remembers(project, part):
        project.note(f"Under its new name {part.name} starts afresh when this is loaded, and loses what it holds now.")
    elif is_top and part.section == "inputs" and not (part.get("field") or part.get("simulate")):
        project.note(f"Under its new name {part.name} goes back to its default when this is loaded.")
    elif part.section == "alarms":
        project.note(f"Under its new name {part.name} starts afresh when this is loaded: not acknowledged or shelved.")
    if is_top and part.section in ("inputs", "outputs", "commands", "alarms") and not names.is_proposed(part):
        project.note(f"Clients that know {part.name} by its name, over OPC UA or the web API, need the new name.")
    if part.section == "blocks" or "noise" in members(part.get("simulate")):
        tell_of_seeds(project, [part])
    if not (is_top and part.section == "blocks" and part.scope.find("outputs", part.name)):
        tell_of_mentions(project, [part.name], is_likely_new=names.is_proposed(part))


def _remembers(project: Project, block: Part) -> bool:
    within = project.types_within(project.type_of(block))
    return not within or any(not (isinstance(kind, Scope) or kind.is_function) for kind in within)


def _rename_type(project: Project, macro: Scope, new: str) -> None:
    names.check_macro_name(project, new, macro.name)
    for block in sorted(project.uses(macro), key=lambda block: block.document.is_shared((*block.path, "type"))):
        block.document.allow_sharing(block.path)
        project.touch(block)
        if block.text("type") != new:
            block.document.reword((*block.path, "type"), new)


def _rename_mentions(project: Project, part: Part, new: str) -> dict[Reference, str]:
    """Gives the new text of each wire that has changed."""
    changes: dict[Reference, str] = {}
    for reference, named in readers(project, {part}):
        if named.at is not None:
            changes[reference] = with_name(changes.get(reference, reference.text), named.at, new)
        elif len(part.scope.section("outputs")) > 1 and new.casefold() != "out":  # it was meant because it was `out`
            changes[reference] = with_output(reference, source_of(project, reference) or part, new)
    overrides = [(each, named.at) for each, path in alarm_settings(project) for named in path if named.part == part]
    uses = uses_of(project, part) if part.section == "parameters" else []
    reword(project, changes.items())
    for override, at in overrides:
        override.document.rename(override.path, with_name(override.name, at or 0, new))
    for use in sorted(uses, key=lambda use: use.document.is_shared(use.path)):
        use.document.allow_sharing(use.owner)
        if text_of(use.document.get(use.path)) != (text := use.text[: use.span[0]] + new + use.text[use.span[1] :]):
            use.document.reword(use.path, text)
    if part.scope.name and part.section in ("inputs", "parameters"):
        _rename_keys(project, part, ("with",) if part.section == "parameters" else (), new)
    elif part.section == "inputs" and new.casefold() != part.folded:
        _keep_column(project, part)
    return changes


def _rename_keys(project: Project, port: Part, within: Path, new: str) -> None:
    """On the blocks of the macro's type."""
    blocks = project.uses(port.scope)
    for block in sorted(blocks, key=lambda block: block.document.is_shared((*block.path, *within, port.folded))):
        document, path = block.document, (*block.path, *within)
        document.allow_sharing(block.path)
        keys = members(document.get(path))
        if port.folded in keys and keys[port.folded].name != new:
            if new.casefold() in keys.keys() - {port.folded}:
                raise PlcError(f"{block.label()} already has a key '{new}'. Remove that first.")
            document.rename((*path, port.folded), new)
            project.touch(block)


def _keep_column(project: Project, tag: Part) -> None:
    """An input that replays a file finds its column by its own name."""
    simulate = members(tag.get("simulate"))
    if "replay" in simulate and "column" not in simulate:
        file = project.sources.beside(project.sources.entry, text_of(simulate["replay"].value))
        if re.search(rf"(?i)(?<!\w){re.escape(tag.name)}(?!\w)", project.text_if_readable(file)[:_HEADER_CHARACTERS]):
            tag.document.add((*tag.path, "simulate"), "column", tag.name)


def _rename_output(project: Project, command: Part, old: str, new: str) -> None:
    if command.section != "commands":
        raise PlcError("'output' is for a command. A macro's output is renamed under 'outputs' in that macro.")
    outputs = [text_of(item) for item in elements(command.get("select"))]
    folded = [name.casefold() for name in outputs]
    if old.casefold() not in folded:
        raise PlcError(f"{command.name} has no output '{old}'. {did_you_mean(old, outputs, '')}".rstrip())
    names.check_spelling(new)
    if new.casefold() in set(folded) - {old.casefold()}:
        raise PlcError(f"{command.name} already has an output '{new}'. Choose another name.")
    wires = [each for each, _ in readers(project, {command}) if each.term.path[1:2] == (old.casefold(),)]
    reword(project, [(each, with_name(each.text, 1, new)) for each in wires])
    rename_command_output(project, command, old.casefold(), new)
    at = (folded.index(old.casefold()),) if is_list(command.get("select")) else ()
    command.document.reword(command.path_of("select") + at, new)
    project.edited.renamed[f"{command.name}.{old}"] = f"{command.name}.{new}"
    project.touch(command)
    if new.casefold() != old.casefold() and project.any_is_saved([command]):
        project.note(f"Clients that press {command.name}.{old} by its name need the new name.")
        tell_of_mentions(project, [old])
