"""Finds the settings that name a parameter, such as `size: slots`. Pins that do are found as wires are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.text.document import Document, Path
from plc.editing.edits.text.tree import Collection, Node, Scalar, members, resolved
from plc.library.blocks import BlockType

_WORDS = frozenset((
    *("doc", "unit", "message", "labels", "folder", "node", "select", "first_out", "device", "order", "write"),
    *("replay", "column", "tcp", "rtu", "parity", "word_order", "byte_order", "framing", "gateway"),
    *("from", "follow", "when", "of", "high", "high_high", "low", "low_low", "suppress", "ack_when"),
))  # fmt: skip
_STRING_LENGTH = re.compile(r"\s*STRING\s*[(\[]\s*(\w+)\s*[)\]]\s*", re.IGNORECASE)


class Use(NamedTuple):
    document: Document
    path: Path
    owner: Path
    text: str
    span: tuple[int, int]  # of the name in the text

    @property
    def name(self) -> str:
        return self.text[slice(*self.span)].casefold()


def uses_in(project: Project, part: Part) -> Iterator[Use]:
    """Every setting of the part that could name one."""
    document, kind = part.document, project.type_of(part)
    if part.section != "blocks":
        is_text = part.text("type").upper().startswith("STRING")
        for key in part.keys or ["type"] * (part.section in ("inputs", "parameters")):
            for use in _uses(document, part.path_of(key), part.path, key):
                if not (is_text and key in ("default", "safe")) or _is_string(project, part.scope, use.name):
                    yield use
        return
    for key in members(part.get("with")):
        option = kind.find("parameters", key) if isinstance(kind, Scope) else None
        is_text = option is not None and option.text("type").upper().startswith("STRING")
        for use in _uses(document, (*part.path, "with", key), part.path, key if isinstance(kind, BlockType) else ""):
            if not is_text or _is_string(project, part.scope, use.name):
                yield use


def _is_string(project: Project, scope: Scope, name: str) -> bool:
    """Where a STRING is needed, any other name is the text itself."""
    parameter = scope.find("parameters", name) or project.top.find("parameters", name)
    return bool(parameter and parameter.text("type").upper().startswith("STRING"))


def _uses(document: Document, path: Path, owner: Path, key: str) -> Iterator[Use]:
    node: Node | None = None if key in _WORDS else document.get(path)
    if isinstance(node, Scalar):
        found = _STRING_LENGTH.fullmatch(node.text) if key == "type" else re.fullmatch(r"\s*(\w+)\s*", node.text)
        if found:
            yield Use(document, path, owner, node.text, found.span(1))
    elif node and isinstance(node := resolved(node), Collection):
        for step in members(node) if node.is_mapping else range(len(node.entries)):
            yield from _uses(document, (*path, step), owner, step if isinstance(step, str) else key)


def uses_of(project: Project, parameter: Part) -> list[Use]:
    found: list[Use] = []
    for scope in [parameter.scope] if parameter.scope.name else project.scopes():
        if scope != parameter.scope and scope.find("parameters", parameter.name):
            continue
        for section in ("parameters", "commands", "inputs", "blocks", "outputs", "alarms"):
            for part in scope.parts(section):
                found += [use for use in uses_in(project, part) if use.name == parameter.folded]
    for key in () if parameter.scope.name else ("cycle", "retain", "loop_budget", "opcua"):
        found += [use for use in _uses(parameter.document, (key,), (key,), key) if use.name == parameter.folded]
    for name in () if parameter.scope.name else members(parameter.document.get(("devices",))):
        for key in members(parameter.document.get(device := ("devices", name))):
            uses = _uses(parameter.document, (*device, key), device, "" if key == "unit" else key)
            found += [use for use in uses if use.name == parameter.folded]
    return found
