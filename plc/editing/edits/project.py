"""A project's YAML files while they are being edited, however many errors they have."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from plc.editing.edits.edited import Edited, Item
from plc.editing.edits.text.document import Document, Path
from plc.editing.edits.text.tree import Collection, Entry, Scalar, elements, is_mapping, members, text_of
from plc.frontend.program_texts import is_program_text
from plc.frontend.yaml.reader import MAX_FILES
from plc.library.blocks import BlockType, find_block
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import BUNDLED_PREFIX, Sources, is_listing

# `x: BOOL` is short for `x: {type: BOOL}`.
SHORT_KEYS = {"inputs": "type", "parameters": "type", "outputs": "from", "commands": "select", "alarms": "when"}
_POU = re.compile(r"\bFUNCTION(?:_BLOCK)?\s+(\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    """The project's top level, or one macro."""

    document: Document
    name: str = ""

    @property
    def path(self) -> Path:
        return ("macros", self.name.casefold()) if self.name else ()

    @property
    def described(self) -> str:
        return f"the macro {self.name}" if self.name else "the project"

    def section(self, section: str) -> dict[str, Entry]:
        return members(self.document.get((*self.path, section)))

    def parts(self, section: str) -> list[Part]:
        return [Part(self, section, entry.name) for entry in self.section(section).values()]

    def find(self, section: str, name: str) -> Part | None:
        entry = self.section(section).get(name.casefold())
        return Part(self, section, entry.name) if entry else None

    def need(self, section: str, name: str) -> Part:
        if part := self.find(section, name):
            return part
        hint = did_you_mean(name, (entry.name for entry in self.section(section).values()), "")
        raise PlcError(f"There is no {section[:-1]} '{name}' in {self.described}. {hint}".rstrip())

    def order(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.section("blocks"))}


@dataclass(frozen=True)
class Part:
    """A block, a tag, a command, an alarm, a parameter or a macro, by its name as written."""

    scope: Scope
    section: str
    name: str

    @property
    def document(self) -> Document:
        return self.scope.document

    @property
    def folded(self) -> str:
        return self.name.casefold()

    @property
    def path(self) -> Path:
        return (*self.scope.path, self.section, self.folded)

    @property
    def is_short(self) -> bool:
        return not is_mapping(self.document.get(self.path))

    @property
    def keys(self) -> dict[str, Entry]:
        return members(self.document.get(self.path))

    def path_of(self, key: str) -> Path:
        return self.path if key == SHORT_KEYS.get(self.section) and self.is_short else (*self.path, key)

    def get(self, key: str) -> Scalar | Collection | None:
        node = self.document.get(self.path_of(key))
        return None if isinstance(node, Scalar) and not node.source and self.is_short else node

    def text(self, key: str) -> str:
        return text_of(self.get(key))

    def label(self, pin: str = "") -> str:
        """For a message."""
        named = f"{self.name}.{pin}" if self.section == "blocks" and pin else self.name
        if self.section != "blocks":
            named = f"the {self.section[:-1]} {named}"
            named = named if pin in ("", SHORT_KEYS.get(self.section)) else f"'{pin}' of {named}"
        return f"{named} in {self.scope.name}" if self.scope.name else named


class _Outline(NamedTuple):
    includes: tuple[str, ...]
    macros: frozenset[str]


def _outline(document: Document) -> _Outline:
    includes = tuple(filter(None, map(text_of, elements(document.get(("include",))))))
    return _Outline(includes, frozenset(members(document.get(("macros",)))))


@lru_cache(maxsize=64)
def _outline_of(name: str, text: str) -> _Outline:
    """Most edits need no more than this of the included files, which seldom change."""
    return _outline(Document(name, text))


class Project:
    def __init__(self, sources: Sources, saved: Callable[[], Sources] | None = None) -> None:
        self.sources = replace(sources, files=dict(sources.files))
        self._saved = saved
        self.edited = Edited()
        self.last_notes: list[Callable[[], str]] = []
        self._documents: dict[str, Document] = {}
        entry = sources.entry
        is_drawing = entry.lower().endswith(".xml") or self.sources.is_openplc_project(entry)
        if is_listing(entry) or is_drawing or is_program_text(self.sources, entry):
            raise PlcError("Only a YAML project can be edited as a diagram. Change this program in its text.")
        self.top = Scope(self.document(entry))
        if self.top.document.get(("controllers",)):
            raise PlcError("A system has no logic of its own. Choose one of its members, and edit that project.")

    @property
    def wraps_program(self) -> bool:
        return self.top.document.get(("program",)) is not None

    def document(self, name: str) -> Document:
        if name not in self._documents:
            self._documents[name] = Document(name, self.sources.text(name))
        return self._documents[name]

    def _outline(self, name: str) -> _Outline:
        opened = self._documents.get(name)
        return _outline(opened) if opened else _outline_of(name, self.sources.text(name))

    @cached_property
    def _files(self) -> tuple[dict[str, frozenset[str]], list[str]]:
        """The YAML files, each with the macros that it had at first, and the texts of the included programs."""
        found: dict[str, frozenset[str]] = {}
        programs, waiting, seen = [], [self.sources.entry], {self.sources.entry}
        while waiting and len(seen) <= MAX_FILES:
            try:
                text = self.sources.text(name := waiting.pop(0))
            except PlcError:  # the compiler tells of a missing file
                continue
            if is_program_text(self.sources, name):
                programs.append(text)
                continue
            includes, found[name] = self._outline(name)
            names = (self.sources.beside(name, written) for written in includes)
            waiting += (new := [each for each in dict.fromkeys(names) if each not in seen])
            seen.update(new)
        return found, programs

    @cached_property
    def pous(self) -> dict[str, str]:
        """The names of the functions and function blocks that the project includes, by their case-folded form."""
        return {name.casefold(): name for text in self._files[1] for name in _POU.findall(text)}

    @property
    def has_libraries(self) -> bool:
        return bool(self.sources.libraries or elements(self.top.document.get(("libraries",))))

    def macro(self, name: str) -> Scope | None:
        for file, macros in self._files[0].items():
            if file in self._documents or name.casefold() in macros:
                document = self.document(file)
                if entry := document.entry(("macros", name.casefold())):
                    return Scope(document, entry.name)
        return None

    def scope(self, name: str) -> Scope:
        if scope := self.macro(name) if name else self.top:
            return scope
        hint = did_you_mean(name, (scope.name for scope in self.scopes()), "")
        raise PlcError(f"There is no macro '{name}'. {hint}".rstrip())

    def scopes(self) -> Iterator[Scope]:
        yield self.top
        for document in map(self.document, self._files[0]):
            yield from (Scope(document, entry.name) for entry in list(members(document.get(("macros",))).values()))

    def part(self, macro: str, section: str, name: str) -> Part:
        if section == "macros":
            return Scope(self.scope(name or " ").document).need(section, name)
        return self.scope(macro).need(section, name)

    def type_named(self, name: str, scope: Scope) -> Scope | BlockType | None:
        """None for Structured Text and for an unknown type. Inside itself, a macro's name means the library's block."""
        block = None if name.casefold() in self.pous else find_block(name)
        macro = self.macro(name)
        return block if macro is None or (macro == scope and (block or name.casefold() in self.pous)) else macro

    def type_of(self, block: Part) -> Scope | BlockType | None:
        return self.type_named(block.text("type"), block.scope) if block.section == "blocks" else None

    def uses(self, macro: Scope) -> list[Part]:
        blocks = (block for scope in self.scopes() for block in scope.parts("blocks"))
        name = macro.name.casefold()
        return [block for block in blocks if block.text("type").casefold() == name and self.type_of(block) == macro]

    def types_within(self, kind: Scope | BlockType | None) -> list[Scope | BlockType]:
        """It, and if it is a macro the types of its blocks, at any depth."""
        found = [kind] if kind else []
        for each in found:
            for inner in map(self.type_of, each.parts("blocks") if isinstance(each, Scope) else ()):
                if inner and inner not in found:
                    found.append(inner)
        return found

    def any_is_saved(self, parts: Sequence[Part]) -> bool:
        """What only the draft has holds no value yet, and no client knows its name. The parts are of one scope."""
        if self._saved is None:
            return True
        try:
            saved, macro = Project(self._saved()), parts[0].scope.name.casefold()
            scopes = [each for each in saved.scopes() if each.name] if macro else [saved.top]
            scopes = [each for each in scopes if each.name.casefold() == macro] or scopes  # it may have been renamed
            return any(scope.find(part.section, part.name) for scope in scopes for part in parts)
        except PlcError:
            return True

    def note(self, sentence: str) -> None:
        self.edited.notes.append(sentence)

    def note_at_end(self, sentence: Callable[[], str]) -> None:
        """For what a later step of the same edit may make untrue. An empty sentence is left out."""
        self.last_notes.append(sentence)

    def touch(self, part: Part) -> None:
        self.edited.touched.append(Item(part.scope.name, part.section, part.name))

    def made(self, part: Part) -> None:
        self.edited.made.append(Item(part.scope.name, part.section, part.name))

    def end_step(self) -> None:
        for document in self._documents.values():
            document.check_aliases()

    def texts(self) -> dict[str, str]:
        """Of the files that have changed."""
        changed = {}
        for name, document in self._documents.items():
            if (text := document.text()) != document.original:
                _check_writable(name)
                changed[name] = text
        return changed

    def as_sources(self) -> Sources:
        """The project as it is now, for the compiler."""
        files = {name: text.encode() for name, text in self.texts().items()}
        return replace(self.sources, files=self.sources.files | files)

    def text_if_readable(self, name: str) -> str:
        with suppress(PlcError):
            return self.sources.text(name)
        return ""


def _check_writable(name: str) -> None:
    advice = "Copy that file into the project's folder, and name the copy under 'include'."
    if name.startswith(BUNDLED_PREFIX):
        raise PlcError(f"This edit would change {name}, which comes with kvint-plc. {advice}")
    if name.startswith("../") or posixpath.isabs(name) or PureWindowsPath(name).drive:
        raise PlcError(f"This edit would change {name}, which lies outside the project's folder. {advice}")
