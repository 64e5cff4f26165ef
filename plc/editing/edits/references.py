"""Finds the wires of a macro, tells what each one names, and rewrites them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.text.document import Path
from plc.editing.edits.text.tree import Scalar, elements, is_list
from plc.frontend.yaml import nodes
from plc.frontend.yaml.model import Term
from plc.frontend.yaml.reader import BLOCK_KEYS, read_term
from plc.ir.alarm_table import SIGNAL_NAMES
from plc.library.blocks import BlockType
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.alarms import LIMITS
from plc.model.program.devices import DEVICE_SIGNALS
from plc.model.report import Mistake

WIRE_KEYS = {"inputs": ("follow",), "outputs": ("from",), "alarms": ("when", "of", *LIMITS, "suppress", "ack_when")}
_NO_WIRES = frozenset(BLOCK_KEYS) - {"each"}  # which may name an array
_WORD = re.compile(r"\w+")
_NOT, _PREV = (re.compile(rf"\b{word}\s+", re.IGNORECASE) for word in ("not", "prev"))


def term_of(text: str) -> Term:
    """One that cannot be read names nothing."""
    node = nodes.Scalar("", 1, 1, text)
    try:
        return read_term(node)
    except Mistake:
        return Term(node, text)


@dataclass(frozen=True)
class Reference:
    """One wire or value where it is written."""

    part: Part
    key: str
    index: int | None  # in a list
    term: Term
    is_quoted: bool

    @property
    def path(self) -> Path:
        return self.part.path_of(self.key) + (() if self.index is None else (self.index,))

    @property
    def text(self) -> str:
        return self.term.node.text

    @property
    def head(self) -> str:
        return self.term.path[0] if self.term.path else ""

    def label(self, project: Project) -> str:
        kind, pin = project.type_of(self.part), self.key
        declared = kind.input_pin(pin) if isinstance(kind, BlockType) else None
        if declared and declared.variadic and declared.name == pin:
            pin = declared.numbered(self.index or 0)
        return self.part.label(pin)


def references_of(part: Part, heads: Collection[str] | None = None) -> Iterator[Reference]:
    """With `heads`, only the wires that begin with one of these case-folded names."""
    keys = [key for key in part.keys if key not in _NO_WIRES] if part.section == "blocks" else None
    for key in WIRE_KEYS.get(part.section, ()) if keys is None else keys:
        node = part.get(key)
        for index, item in enumerate(elements(node)):
            if not isinstance(item, Scalar):
                continue
            if heads is None or any(word in heads for word in _WORD.findall(item.text.casefold())):
                found = Reference(part, key, index if is_list(node) else None, term_of(item.text), bool(item.style))
                if heads is None or found.head in heads:
                    yield found


def references(scope: Scope, heads: Collection[str] | None = None) -> list[Reference]:
    parts = (part for section in ("blocks", *WIRE_KEYS) for part in scope.parts(section))
    return [reference for part in parts for reference in references_of(part, heads)]


class Named(NamedTuple):
    """What one name in a wire stands for."""

    at: int | None  # its position in the path. None for the output that a bare name implies
    part: Part


def source_of(project: Project, reference: Reference) -> Part | None:
    """What the wire's first name stands for. The order of the search is the compiler's."""
    scope, path = reference.part.scope, reference.term.path
    if not path:
        return None
    if len(path) == 2 and path[1] in SIGNAL_NAMES and (alarm := scope.find("alarms", path[0])):
        return alarm
    found = scope.find("commands", path[0]) or scope.find("inputs", path[0]) or scope.find("blocks", path[0])
    if len(path) == 2 and path[1] in DEVICE_SIGNALS and not scope.name and scope.document.get(("devices", path[0])):
        kind = found and project.type_of(found)
        is_own = isinstance(kind, Scope) and kind.find("outputs", path[1])
        return found if is_own else None
    if found or (path == ("index",) and reference.part.section == "blocks" and reference.part.get("each")):
        return found
    found = scope.find("parameters", path[0]) or project.top.find("parameters", path[0])
    return found or (scope.find("outputs", path[0]) if reference.part.section == "alarms" else None)


def names_in(project: Project, reference: Reference) -> list[Named]:
    """`pump.motor.failed.active` names a block, a block in its macro, and an alarm of that one's macro."""
    source, path = source_of(project, reference), reference.term.path
    if source is None:
        return []
    if len(path) > 2 and path[-1] in SIGNAL_NAMES and (inner := alarm_path(project, source.scope, path[:-1])):
        return inner
    found, kind = [Named(0, source)], project.type_of(source)
    if isinstance(kind, Scope):
        at = 1 + (len(path) > 1 and path[1].isdecimal() and source.get("each") is not None)
        outputs = kind.parts("outputs")
        if at < len(path) and (output := kind.find("outputs", path[at])):
            found.append(Named(at, output))
        elif at == len(path) or path[at].isdecimal():
            found += [Named(None, each) for each in outputs if len(outputs) == 1 or each.folded == "out"]
    return found


def alarm_path(project: Project, scope: Scope, path: tuple[str, ...]) -> list[Named]:
    """The blocks that lead to an alarm inside a macro, and the alarm. Empty if there is no such alarm."""
    found = []
    for at, name in enumerate(path[:-1]):
        if not name.isdecimal():
            block = scope.find("blocks", name)
            if not block or not isinstance(kind := project.type_of(block), Scope):
                return []
            found.append(Named(at, block))
            scope = kind
    alarm = scope.find("alarms", path[-1])
    return [*found, Named(len(path) - 1, alarm)] if alarm and found else []


def alarm_settings(project: Project) -> Iterator[tuple[Part, list[Named]]]:
    """The project's entries such as `pump.failed`, which give settings to an alarm inside a macro."""
    for part in project.top.parts("alarms"):
        if "." in part.name:
            yield part, alarm_path(project, project.top, term_of(part.name).path or ("",))


def reads_inner_alarm(project: Project, reference: Reference) -> bool:
    names = names_in(project, reference) if len(reference.term.path) > 2 else []
    return len(names) > 1 and names[-1].part.section == "alarms"


def readers(project: Project, targets: Collection[Part]) -> list[tuple[Reference, Named]]:
    """The wires that name any of these parts, which are of one section of one macro."""
    first = next(iter(targets))
    is_far = (first.section == "parameters") if not first.scope.name else first.section not in ("inputs", "parameters")
    found = []
    for scope in project.scopes() if is_far else [first.scope]:
        heads = {part.folded for part in targets}
        if first.scope.name and scope != first.scope:
            heads = {block.folded for block in scope.parts("blocks") if project.macro(block.text("type"))}
        for reference in references(scope, heads):
            found += [(reference, named) for named in names_in(project, reference) if named.part in targets]
    return found


def _with_core(text: str, change: Callable[[str], str]) -> str:
    """Changes what follows `not`, `prev` and `left`."""
    core = term_of(text).text
    start = text.rfind(core)
    return text[:start] + change(core) + text[start + len(core) :]


def with_source(text: str, source: str) -> str:
    return _with_core(text, lambda _: source)


def with_name(text: str, at: int, name: str) -> str:
    def change(core: str) -> str:
        word = list(_WORD.finditer(core))[at]
        return core[: word.start()] + name + core[word.end() :]

    return _with_core(text, change)


def with_output(reference: Reference, block: Part, output: str) -> str:
    """Spells out the output that a bare name implies."""

    def change(core: str) -> str:
        owner = re.match(r"\w+(?:\.[0-9]+|\[[0-9]+\])?" if block.get("each") else r"\w+", core)
        end = owner.end() if owner else len(core)
        return f"{core[:end]}.{output}{core[end:]}"

    return _with_core(reference.text, change)


def with_marks(text: str, inverted: bool | None = None, prev: bool | None = None) -> str:
    """None leaves a mark as it is."""
    term = term_of(text)
    inverted = term.inverted if inverted is None else inverted
    taken = term.taken if prev is None else "prev" if prev else "now"
    if inverted != term.inverted:
        text = "not " + text.strip() if inverted else _NOT.sub("", text, count=1)
    if taken != term.taken:
        text = _with_core(text, lambda core: "prev " + core) if prev else _PREV.sub("", text, count=1)
    changed = term_of(text)
    if (changed.inverted, changed.taken, changed.text) == (inverted, taken, term.text):
        return text
    return "not " * inverted + f"{taken} " * (taken != "now") + term.text


def reword(project: Project, changes: Iterable[tuple[Reference, str]]) -> None:
    """An anchored wire comes first, so that the aliases of it follow by themselves wherever they should."""
    for reference, text in sorted(changes, key=lambda change: change[0].part.document.is_shared(change[0].path)):
        document, path = reference.part.document, reference.path
        document.allow_sharing(reference.part.path)
        project.touch(reference.part)
        if isinstance(node := document.get(path), Scalar) and node.text != text:
            document.reword(path, text)
