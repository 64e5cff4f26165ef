"""Copies blocks as YAML text, and pastes such a text under names that are free."""

from __future__ import annotations

import copy as copying
import re

from plc.editing.edits import kinds, names, settings
from plc.editing.edits.edited import listed
from plc.editing.edits.order import selection
from plc.editing.edits.parts import refuse_around_program
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import references, references_of, reword, with_name
from plc.editing.edits.text import entries
from plc.editing.edits.text.document import Document
from plc.editing.edits.text.style import value_of
from plc.editing.edits.text.tree import Alias, Collection, Entry, is_mapping, members, shift, walk, written
from plc.editing.edits.wires import mend_backward, names_something
from plc.frontend.yaml.texts import reads_as_value
from plc.model.diagnostics import PlcError
from plc.model.text_size import check_text

_CLIPBOARD = "The pasted text"
_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)
_MARKER = re.compile(r"^(?:---|\.\.\.)$", re.MULTILINE)


def copy(project: Project, edit: kinds.Copy) -> None:
    project.edited.clipboard = _text_of(selection(project, edit.macro, "blocks", edit.names))


def _text_of(blocks: list[Part]) -> str:
    document, pieces = blocks[0].document, []
    section = document.get(blocks[0].path[:-1])
    assert isinstance(section, Collection)
    positions, is_spread = {entry: at for at, entry in enumerate(section.entries)}, section.is_spread
    for block in blocks:
        entry = block.scope.section("blocks")[block.folded]
        if entry not in positions or not is_spread or _has_anchors(entry):
            entry = document.style.entry(entry.name, value_of(entry.value), False, "", None)
        else:
            lead, entry = entry.lead[entries.own_start(section, positions[entry]) :], copying.deepcopy(entry)
            entry.lead, entry.comma = lead, ""
            shift(entry, -len(entry.indent))
        entry.colon = ": " if entry.colon == ":" else entry.colon
        pieces.append(written(entry))
    return "".join(pieces)


def _has_anchors(entry: Entry) -> bool:
    return any(each.anchor or isinstance(each.value, Alias) for each in walk(entry))


def duplicate(project: Project, edit: kinds.Duplicate) -> None:
    _paste(project, edit, _text_of(selection(project, edit.macro, "blocks", edit.names)))


def paste(project: Project, edit: kinds.Paste) -> None:
    check_text(edit.text, _CLIPBOARD, 0)
    _paste(project, edit, edit.text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _read(text: str) -> Scope:
    """It may be the lines of some blocks at any indentation, or a whole section `blocks`."""
    pasted = Document(_CLIPBOARD, text)
    if not members(pasted.get(("blocks",))) or "type" in members(pasted.get(("blocks",))):
        pasted = Document(_CLIPBOARD, "blocks:\n" + _LINE_START.sub("  ", _MARKER.sub("", text)))
    scope = Scope(pasted)
    blocks = scope.parts("blocks")
    if not blocks or not all(is_mapping(pasted.get(block.path)) and block.text("type") for block in blocks):
        raise PlcError("The clipboard holds no blocks. A block is a line such as 'wait: {type: TON, pt: 5s}'.")
    return scope


def _cut(document: Document) -> list[Entry]:
    """All the entries, with the comments between them and no anchors."""
    section = document.own(("blocks",))
    found, is_spread = [], section.is_spread
    for entry in members(section).values():
        if _has_anchors(entry) or entry.name.casefold() not in section.by_key:
            entry = document.style.entry(entry.name, value_of(entry.value), False, "", None)
        entry.comma, entry.lead = "", entry.lead if is_spread else ""
        found.append(entry)
    return found


def _paste(project: Project, edit: kinds.Placed, text: str) -> None:
    refuse_around_program(project, "it has no blocks")
    scope, pasted = project.scope(edit.macro), _read(text)
    originals = pasted.parts("blocks")
    for kind in dict.fromkeys(block.text("type") for block in originals):
        if scope.name and scope in project.types_within(project.type_named(kind, scope)):
            raise PlcError(f"The macro {scope.name} would contain itself. Use 'each' to repeat.")
    new = _free_names(project, scope, pasted)
    copies = _cut(pasted.document)
    for entry in copies:
        assert entry.key is not None
        name = new[entry.name.casefold()]
        entry.key.source, entry.key.text = entry.key.style + name + entry.key.style, name
    settings.put_blocks(scope, copies, settings.place_of(scope, "blocks", edit.before, edit.after))
    blocks = [Part(scope, "blocks", name) for name in new.values()]
    inner = [each for block in blocks for each in references_of(block, new)]
    reword(project, [(each, with_name(each.text, 0, new[each.head])) for each in inner])
    wires = [each for block in blocks for each in references_of(block)]
    mend_backward(project, wires, scope.order())
    for block in blocks:
        project.made(block)
    loose = (each for each in wires if each.head and not each.is_quoted and not names_something(project, each))
    if unknown := [each.term.text for each in loose if not reads_as_value(each.term.text, {})]:
        project.note(f"The copies read {listed(unknown)}, which {scope.described} does not have.")


def _free_names(project: Project, scope: Scope, pasted: Scope) -> dict[str, str]:
    """By the case-folded name of each original. After a cut, a block has its old name again."""
    sources = {name for section in ("blocks", "inputs", "commands", "parameters") for name in scope.section(section)}
    sources |= {each.head for each in references(scope)} | project.top.section("parameters").keys()
    own = pasted.section("blocks")
    outer = {each.head for each in references(pasted)} - own.keys()
    numberer = names.Numberer(sources | outer | own.keys())
    new = {}
    for folded, entry in own.items():
        names.check_spelling(entry.name)
        new[folded] = numberer.like(entry.name) if folded in sources else entry.name
    return new
