"""The block types that a diagram may use, each with its reference."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field, replace
from functools import cache

from plc.editing.sketch.block_pins import macro_inputs, macro_outputs
from plc.editing.sketch.boxes import text_under
from plc.editing.sketch.checking import CheckedDraft
from plc.frontend.yaml import fields
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.model import MacroSpec
from plc.library.blocks import BlockError, BlockType, Pin, block_names, find_block
from plc.library.blocks.library import FAMILIES, family_blocks
from plc.library.blocks.reference import default_text, type_text
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass

_FIRST_SENTENCE = re.compile(r".*?\.(?=\s|$)|.*")
_POU = re.compile(r"^\s*FUNCTION(?:_BLOCK)?\s+(?:(?:PUBLIC|INTERNAL|FINAL)\s+)*(\w+)", re.IGNORECASE | re.MULTILINE)


@dataclass
class PinEntry:
    name: str
    type: str
    doc: str = ""
    default: str | None = None
    required: bool = False
    numbered: bool = False


@dataclass
class OptionEntry:
    name: str
    kind: str  # type, number or names; of a macro's parameter, its data type
    doc: str
    default: str | None
    required: bool


@dataclass
class Entry:
    type: str
    group: str
    origin: str
    doc: str
    inputs: list[PinEntry] = field(default_factory=list)
    outputs: list[PinEntry] = field(default_factory=list)
    options: list[OptionEntry] = field(default_factory=list)
    file: str = ""  # as messages name it
    why_not: str = ""

    @property
    def summary(self) -> str:
        sentence = _FIRST_SENTENCE.match(" ".join(self.doc.split()))
        return sentence[0] if sentence else ""


def palette(draft: CheckedDraft, macro: CheckedMacro) -> list[Entry]:
    """The project's own come first, and hide the library's of the same name."""
    around = _users_of(macro.spec, draft) if macro.key else set()
    own = [_macro(draft, spec, name in around) for name, spec in draft.project.macros.items()]
    others = [*_pous(draft), *_library()]
    if macro.key and any(each.type.casefold() == macro.spec.key.text.casefold() for each in others):
        own = [each for each in own if each.type != macro.spec.key.text]  # in itself, the name means the other
    entries: dict[str, Entry] = {}
    for entry in (*own, *others):
        entries.setdefault(entry.type.casefold(), entry)
    return list(entries.values())


def _users_of(spec: MacroSpec, draft: CheckedDraft) -> set[str]:
    """With itself."""
    macros = draft.project.macros
    used = {
        name: {each.type.text.strip().casefold() for each in macros[name].blocks.values() if each} for name in macros
    }
    found = {spec.key.text.casefold()}
    while new := {name for name in macros.keys() - found if used[name] & found}:
        found |= new
    return found


def _macro(draft: CheckedDraft, spec: MacroSpec, is_around: bool) -> Entry:
    checked, entry = draft.checker.any_variant(spec), Entry(spec.key.text, "Macros", "macro", spec.doc)
    entry.inputs = [
        PinEntry(pin.name, pin.type, pin.doc, pin.default, pin.is_required) for pin in macro_inputs(checked)
    ]
    entry.outputs = [PinEntry(pin.name, pin.type, pin.doc) for pin in macro_outputs(checked, "")]
    for key, node in spec.parameters.values():
        declared = fields.expanded(node, "type")
        kind, doc, default = (text_under(declared, each) for each in ("type", "doc", "default"))
        entry.options.append(OptionEntry(key.text, kind, doc, default or None, not declared.get("default")))
    entry.file, entry.why_not = spec.key.file, "A macro cannot contain itself." * is_around
    return entry


def _pous(draft: CheckedDraft) -> Iterator[Entry]:
    for block in filter(None, draft.checker.inserts.values()):
        kind = "function" if block.is_function else "function block"
        entry = replace(_block(block, "Structured Text", "pou"), doc=block.doc or f"A {kind} of the project.")
        try:
            block.specialize({})
        except BlockError as error:
            entry.why_not = f"{error}."
        yield entry
    # A library's POU is compiled only once something uses it, so until then only its name is known.
    sources = draft.sources
    for library in (*sources.libraries, *draft.project.libraries):
        with suppress(PlcError):
            for name in sources.files_in(library) if library.endswith("/") else [library]:
                for pou in _POU.findall(sources.text(name)):
                    doc = f"A POU of the library file {name}. Its pins appear once it is placed."
                    yield Entry(pou, "Libraries", "pou", doc, file=str(sources.path(name)))


@cache
def _library() -> list[Entry]:
    titles = {family: (inspect.getdoc(family) or "").partition(".")[0] for family in FAMILIES}
    groups = {name: title for family, title in titles.items() for name in family_blocks(family)}
    order = list(titles.values())
    entries = []
    for name in block_names():
        stem = name.partition("_")[0]  # CTU_INT goes with CTU
        group = groups.get(name) or ("Conversions" if stem == "TO" else groups.get(stem, order[-1]))
        entries += [_block(block, group, "library")] if (block := find_block(name)) else []
    return sorted(entries, key=lambda entry: order.index(entry.group))


def _block(block: BlockType, group: str, origin: str) -> Entry:
    def pin_entry(pin: Pin, is_input: bool) -> PinEntry:
        default = None if pin.default is None else default_text(pin) if block.is_built_in else ""
        return PinEntry(pin.name, type_text(pin), pin.doc, default, is_input and pin.default is None, pin.variadic)

    options = [
        OptionEntry(each.name, each.kind, each.doc, str(each.default) if each.default else None, needed)
        for each in block.options
        for needed in [each.kind != "type" and each.default is None]
    ]
    inputs, outputs = [pin_entry(pin, True) for pin in block.inputs], [pin_entry(pin, False) for pin in block.outputs]
    return Entry(block.name, group, origin, block.doc, inputs, outputs, options)
