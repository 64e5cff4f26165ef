"""Adds blocks, tags, commands, alarms, parameters and macros, and changes their settings."""

from __future__ import annotations

from collections.abc import Mapping

from plc.editing.edits import addresses, kinds, names, pins, settings, wires
from plc.editing.edits.deletion import unwire_readers
from plc.editing.edits.edited import listed
from plc.editing.edits.kinds import Setting
from plc.editing.edits.project import SHORT_KEYS, Part, Project, Scope
from plc.editing.edits.references import WIRE_KEYS, readers, references, reword, source_of, with_output
from plc.editing.edits.text.document import Document, Path
from plc.editing.edits.text.style import Spread, Value
from plc.editing.edits.text.tree import Node, Scalar, elements, is_list, is_mapping, members, resolved, text_of
from plc.frontend.yaml.alarm_settings import ALARM_KEYS, MACRO_ALARM_KEYS, OVERRIDE_KEYS
from plc.frontend.yaml.checker import COMMAND_KEYS, INPUT_KEYS, OUTPUT_KEYS, PIN_KEYS, RESULT_KEYS
from plc.frontend.yaml.constants import PARAMETER_KEYS
from plc.frontend.yaml.hints import likeliest, suggest
from plc.frontend.yaml.reader import BLOCK_KEYS
from plc.library.blocks import BlockType, block_names
from plc.model.diagnostics import PlcError

_KEYS = {"inputs": INPUT_KEYS, "outputs": OUTPUT_KEYS, "alarms": ALARM_KEYS, "commands": COMMAND_KEYS}
_KEYS_IN_MACRO = {"inputs": PIN_KEYS, "outputs": RESULT_KEYS, "alarms": MACRO_ALARM_KEYS}
_TEXT_KEYS = ("doc", "message", "unit", "folder", "node")
_FIRST_SETTINGS: dict[str, dict[str, Setting]] = {
    "inputs": {"type": "BOOL"},
    "commands": {"select": ["start", "stop"]},
    "parameters": {"type": "INT"},
}


def refuse_around_program(project: Project, what: str) -> None:
    if project.wraps_program:
        program = text_of(project.top.document.get(("program",)))
        raise PlcError(f"This project runs the program {program}, so {what}. Change the program in its text.")


def add_block(project: Project, edit: kinds.AddBlock) -> None:
    refuse_around_program(project, "it has no blocks")
    scope = project.scope(edit.macro)
    type_name = checked_type(project, scope, edit.type)
    name = edit.name or names.Numberer(names.names_in_use(project, scope)).after(names.stem_of(type_name))
    if edit.name:
        names.claim(project, scope, "blocks", name)
    place = settings.place_of(scope, "blocks", edit.before, edit.after)
    block = settings.add_part(scope, "blocks", name, {"type": type_name}, place)
    project.made(block)
    change(project, block, edit.settings)
    if edit.name:  # wires may have been waiting for this name
        wires.mend_backward(project, references(scope, {block.folded}), scope.order())


def checked_type(project: Project, scope: Scope, name: str) -> str:
    """As it is best written."""
    kind = project.type_named(name := name.strip(), scope)
    if kind is None:
        names.check_spelling(name)
        if name.casefold() not in project.pous and not project.has_libraries:
            hint = likeliest(name, [*(each.name for each in project.scopes()), *block_names()])
            raise PlcError(f"There is no block type '{name}'. {hint}".rstrip())
        return project.pous.get(name.casefold(), name)
    if scope.name and scope in project.types_within(kind):
        raise PlcError(f"The macro {scope.name} would contain itself. Use 'each' to repeat.")
    return kind.name


def add(project: Project, edit: kinds.Add) -> None:
    section, given = edit.section, {key.casefold(): value for key, value in edit.settings.items()}
    if section == "blocks":
        written = given.pop("type", "")
        where = {"macro": edit.macro, "before": edit.before, "after": edit.after}
        add_block(project, kinds.AddBlock(type=str(written), name=edit.name, settings=given, **where))
        return
    scope = project.top if section == "macros" else project.scope(edit.macro)
    if scope.name and section == "commands":
        raise PlcError("Commands belong to the project. Give the macro an input, and wire the command to that.")
    name = _new_name(project, scope, edit, given)
    if section == "outputs" and scope.name and len(outputs := scope.parts(section)) == 1:
        _spell_out_output(project, outputs[0])
    if not (project.wraps_program and section in ("inputs", "outputs")):
        given = _FIRST_SETTINGS.get(section, {}) | {key: value for key, value in given.items() if value is not None}
    place = settings.place_of(scope, section, edit.before, edit.after)
    first = Spread(blocks=Spread()) if section == "macros" else {}
    part = settings.add_part(scope, section, name, first, place)
    project.made(part)
    change(project, part, given)


def _new_name(project: Project, scope: Scope, edit: kinds.Add, given: Mapping[str, Setting]) -> str:
    section, name = edit.section, edit.name
    if section == "macros":
        refuse_around_program(project, "it has no macros")
        names.check_macro_name(project, name := name or names.Numberer(names.macro_names(project)).after("Macro"))
        return name
    names_variable = project.wraps_program and section in ("inputs", "outputs")
    if names_variable or (section == "alarms" and "." in name and not scope.name):
        if not name or scope.find(section, name):
            raise PlcError(
                f"Name one of the program's {'variables' if names_variable else 'alarms'} that is not listed."
            )
        return name
    if name:
        names.claim(project, scope, section, name)
        return name
    taken, wire = names.names_in_use(project, scope), given.get("from")
    block = scope.find("blocks", wire.partition(".")[0]) if isinstance(wire, str) else None
    if block and not scope.find("outputs", block.name):
        return block.name
    return names.Numberer(taken).after(section[:-1])


def _spell_out_output(project: Project, output: Part) -> None:
    """A block's bare name means its macro's only output, which is about to get company."""
    if output.folded != "out":
        bare = [reference for reference, named in readers(project, {output}) if named.at is None]
        blocks = ((each, source_of(project, each)) for each in bare)
        changes = [(each, with_output(each, block, output.name)) for each, block in blocks if block]
        reword(project, changes)
        if changes:
            told = listed(f"{each.label(project)} now reads {text}" for each, text in changes)
            project.note(f"{told}, since {output.scope.name} has more than one output.")


def set_settings(project: Project, edit: kinds.Set) -> None:
    change(project, project.part(edit.macro, edit.section, edit.name), edit.settings)


def change(project: Project, part: Part, given: Mapping[str, Setting]) -> None:
    first = (SHORT_KEYS.get(part.section), "type", "each")  # the other keys depend on these
    automatic = []
    for key, value in sorted(given.items(), key=lambda each: (bool(each[1]), each[0].casefold() not in first)):
        folded, is_block = key.casefold(), part.section == "blocks"
        if folded not in BLOCK_KEYS if is_block else folded in WIRE_KEYS.get(part.section, ()):
            if value or part.get(folded):
                wires.enter(project, part, key, value)
            continue
        if value and not is_block:
            _check_key(part, folded)
        if value == addresses.AUTO and folded in addresses.ADDRESS_KEYS.get(part.section, ()):
            automatic.append(folded)
        elif is_block and folded == "type":
            _set_type(project, part, value)
        elif folded == "select":
            _set_outputs(project, part, value)
        else:
            meant = _as_meant(part, folded, value)
            if isinstance(meant, dict) and isinstance(value, str):  # all of it was typed, so other keys go
                meant = dict.fromkeys(members(part.get(folded)).keys() - set(map(str.casefold, meant))) | meant
            _set(project, part, folded, meant)
            if is_block and folded == "each" and value:
                counts = [each for each in references(part.scope) if each.part == part and each.key == "each"]
                wires.mend_backward(project, counts, part.scope.order())
    for key in automatic:
        if part.get(key) is None:
            settings.write(project, part, key, addresses.propose(project, part, key))
    if given and part.section != "macros":
        part.document.unfold_if_long(part.path)


def _check_key(part: Part, key: str) -> None:
    known = (_KEYS_IN_MACRO if part.scope.name else _KEYS).get(part.section, PARAMETER_KEYS)
    allowed = (
        ("doc",)
        if part.section == "macros"
        else OVERRIDE_KEYS
        if "." in part.name and part.section == "alarms"
        else known
    )
    if key not in allowed:
        raise PlcError(
            f"The {part.section[:-1]} {part.name} has no setting '{key}'. {suggest(key, allowed, 'Its keys')}"
        )


def _as_meant(part: Part, key: str, given: Setting) -> Setting:
    """In a form's field, a user may type a list or a mapping as in the file, and a number with a decimal comma."""
    is_string = part.text("type").upper().startswith("STRING")
    if (
        not isinstance(given, str)
        or key in _TEXT_KEYS
        or (is_string and key in ("default", "safe") and not part.get("size"))
    ):
        return given
    if (text := given.strip())[:1] not in ("[", "{"):
        return (
            text
            if is_string
            else wires.with_point(text)
            if text[:1] in "+-0123456789" and text.count(",") == 1
            else text
        )
    typed = Document(f"'{key}'", f"value: {text}").get(("value",))
    return _as_setting(typed) if typed else given


def _as_setting(node: Node) -> Setting:
    if isinstance(found := resolved(node), Scalar):
        return found.text
    if found.is_mapping:
        return {entry.name: _as_setting(entry.value) for entry in members(found).values()}
    return [_as_setting(item) for item in elements(found)]


def _cleaned(value: Setting) -> Value | None:
    """Without the keys that are cleared."""
    if isinstance(value, dict):
        return {key: inner for key, each in value.items() if (inner := _cleaned(each)) is not None} or None
    if isinstance(value, list):
        return [_cleaned(each) or "" for each in value] or None
    return value or None


def _is_written(document: Document, path: Path, value: Value) -> bool:
    node = document.get(path)
    if isinstance(value, list):
        items = elements(node) if is_list(node) else []
        return len(items) == len(value) and all(_is_written(document, (*path, at), v) for at, v in enumerate(value))
    return isinstance(node, Scalar) and isinstance(value, str) and node.text.rstrip("\n") == value.rstrip("\n")


def _set(project: Project, part: Part, key: str, given: Setting) -> None:
    document, path, value = part.document, part.path_of(key), _cleaned(given)
    if isinstance(given, dict) and is_mapping(part.get(key)):
        project.touch(part)
        _merge(document, path, given)
        if not members(part.get(key)):
            settings.erase(project, part, key)
    elif value is None:
        settings.erase(project, part, key)
    elif not _is_written(document, path, value):
        settings.write(project, part, key, value)


def _merge(document: Document, path: Path, given: Mapping[str, Setting]) -> None:
    for key, setting in sorted(given.items(), key=lambda each: each[1] is None):  # so that it is never empty between
        inner, value = (*path, key.casefold()), _cleaned(setting)
        if isinstance(setting, dict) and is_mapping(document.get(inner)):
            _merge(document, inner, setting)
        elif document.entry(inner) is None:
            if value is not None:
                document.add(path, key, value)
        elif value is None:
            document.remove(inner)
        elif not _is_written(document, inner, value):
            document.set(inner, value)


def _set_type(project: Project, block: Part, given: Setting) -> None:
    if not isinstance(given, str) or not given:
        raise PlcError("A block needs a type.")
    if given.strip().casefold() == block.text("type").casefold():
        return
    settings.write(project, block, "type", checked_type(project, block.scope, given))
    if (kind := project.type_of(block)) is None:
        return
    known = [option.name for option in kind.options] if isinstance(kind, BlockType) else kind.section("parameters")
    lost = [key for key in block.keys if key not in BLOCK_KEYS and not pins.has_pin(kind, key)]
    options = [key for key in members(block.get("with")) if key not in known]
    for key in lost:
        settings.erase(project, block, key)
    if options:
        _set(project, block, "with", dict.fromkeys(options))
    if lost or options:
        keys = listed(f"'{key}'" for key in (*lost, *options))
        project.note(f"{kind.name} has no {keys}, so {block.name} has lost what was written there.")


def _set_outputs(project: Project, command: Part, given: Setting) -> None:
    """Keeps the text of the outputs that stay."""
    words = given.replace(",", " ").split() if isinstance(given, str) else given
    new = [word.strip() for word in words if isinstance(word, str)] if isinstance(words, list) else []
    if not new or len({name.casefold() for name in new}) < len(words or ()):
        raise PlcError("A command needs one output or more, each with a name of its own.")
    for name in new:
        names.check_spelling(name)
    document, path = command.document, command.path_of("select")
    old = [text_of(item) for item in elements(command.get("select"))]
    if old == new:
        return
    gone = {name.casefold() for name in old} - {name.casefold() for name in new}
    found = readers(project, {command}) if gone else []
    unwire_readers(project, [each for each, _ in found if each.term.path[1:] and each.term.path[1] in gone])
    kept = [name for name in old if name in new]
    if kept and is_list(command.get("select")) and kept == [name for name in new if name in old]:
        project.touch(command)
        for at in reversed([at for at, name in enumerate(old) if name not in new]):
            document.remove((*path, at))
        for at, name in enumerate(new):
            if name not in old:
                document.add(path, None, name, at)
    else:
        settings.write(project, command, "select", list(new))
    if renumbered := [name for name in kept if old.index(name) != new.index(name)]:
        project.note(f"Clients now press {listed(renumbered)} of {command.name} with another number or coil.")
