"""Proposes names, and keeps a new name from changing what any wire means."""

from __future__ import annotations

import itertools
import re

from plc.editing.edits.parameter_uses import uses_of
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import Reference, references, reword, source_of
from plc.editing.edits.text.tree import members
from plc.frontend.yaml import nodes
from plc.frontend.yaml.fields import check_name
from plc.frontend.yaml.reader import BLOCK_KEYS
from plc.frontend.yaml.texts import reads_as_value
from plc.ir.alarm_table import SIGNAL_NAMES
from plc.library.blocks import BlockType, find_block
from plc.model.diagnostics import PlcError
from plc.model.report import Mistake

_SOURCES = ("blocks", "inputs", "commands", "parameters")
_RIVALS = {
    "blocks": _SOURCES,
    "parameters": _SOURCES,
    "inputs": (*_SOURCES, "outputs"),
    "commands": (*_SOURCES, "outputs"),
    "outputs": ("inputs", "commands", "outputs"),
    "alarms": ("alarms",),
}
_LONGEST_STEM = 120


def check_spelling(name: str) -> None:
    try:
        check_name(nodes.Scalar("", 1, 1, name))
    except Mistake as mistake:
        raise PlcError(f"{mistake.problem.message}. {mistake.problem.suggestion}") from None


def names_in_use(project: Project, scope: Scope) -> set[str]:
    """All that a proposed name keeps clear of, case-folded."""
    taken = {name for section in _RIVALS for name in scope.section(section)}
    taken.update(reference.head for reference in references(scope))
    return taken | {*project.top.section("parameters"), *members(project.top.document.get(("devices",)))}


class Numberer:
    """Gives `ton1`, `ton2` and so on, and remembers them."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._numbers: dict[str, int] = {}

    def after(self, stem: str, first: int = 1) -> str:
        stem = stem[:_LONGEST_STEM] + "_" * stem[:_LONGEST_STEM][-1:].isdigit()
        numbers = itertools.count(max(first, self._numbers.get(stem, 0)))
        self._numbers[stem] = number = next(each for each in numbers if f"{stem}{each}".casefold() not in self._taken)
        self._taken.add(f"{stem}{number}".casefold())
        return f"{stem}{number}"

    def like(self, name: str) -> str:
        """The name itself if it is free. `pump` is followed by `pump2`, and `pump7` by `pump8`."""
        if name.casefold() not in self._taken:
            self._taken.add(name.casefold())
            return name
        stem = name.rstrip("0123456789")
        return self.after(stem, int(name[len(stem) :][-9:] or 1) + 1)


def stem_of(type_name: str) -> str:
    """`CardGenerator` gives `card_generator`."""
    return re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", "_", type_name).lower()


def is_proposed(part: Part) -> bool:
    stem = stem_of(part.text("type")) if part.section == "blocks" else part.section[:-1]
    return bool(re.fullmatch(rf"{re.escape(stem)}_?[0-9]+", part.name))


def macro_names(project: Project) -> set[str]:
    return {scope.name.casefold() for scope in project.scopes()} | project.pous.keys()


def check_macro_name(project: Project, name: str, old: str = "") -> None:
    check_spelling(name)
    if name.casefold() == old.casefold():
        return
    if name.casefold() in macro_names(project):
        raise PlcError(f"There is already a block type named '{name}'. Choose another name.")
    if find_block(name):
        blocks = (block for scope in project.scopes() for block in scope.parts("blocks"))
        if user := next((block for block in blocks if block.text("type").casefold() == name.casefold()), None):
            raise PlcError(
                f"A macro named '{name}' would replace the library's block in {user.label()}. Choose another."
            )


def claim(project: Project, scope: Scope, section: str, name: str, old: Part | None = None) -> None:
    """Refuses a name that is taken, or that a pin now reads as something else. A text of that name stays a text."""
    check_spelling(name)
    if old and old.folded == name.casefold():
        return
    if rival := next(filter(None, (scope.find(each, name) for each in _RIVALS[section])), None):
        raise PlcError(f"The name '{name}' is taken by the {rival.section[:-1]} {rival.name}. Choose another.")
    if scope.name and section == "inputs" and name.casefold() in BLOCK_KEYS:
        raise PlcError(f"'{name}' is reserved on a block, so a macro's input needs another name.")
    outer = project.top.find(section, name) if section == "parameters" and scope.name else None
    if outer and any(use.owner[:2] == scope.path for use in uses_of(project, outer)):
        raise PlcError(f"{scope.name} uses the project's parameter {outer.name}. Choose another name.")
    is_shared = section == "parameters" and not scope.name
    texts = []
    for each in project.scopes() if is_shared else [scope]:
        if old and each != scope and (rival := next(filter(None, (each.find(one, name) for one in _SOURCES)), None)):
            raise PlcError(f"The name '{name}' is taken in {each.described}. Choose another.")
        for reference in references(each, {name.casefold()}):
            source = source_of(project, reference)
            if not _would_read(reference, section, source, each == scope):
                continue
            if source or _is_value(project, reference):
                where = reference.label(project)
                raise PlcError(
                    f"The name '{name}' would change what '{reference.text}' means on {where}. Choose another."
                )
            # JSON has quotes around every wire, so there an added name is more likely a source that was missing.
            if reference.is_quoted and section in _SOURCES and (old or not each.document.style.is_json):
                texts.append((reference, f"STRING#{reference.text}"))
    reword(project, texts)
    for reference, text in texts:
        project.note(f"The text on {reference.label(project)} is now written {text}, so that it stays a text.")


def _would_read(reference: Reference, section: str, source: Part | None, is_own_scope: bool) -> bool:
    path = reference.term.path
    if section == "alarms":
        return len(path) == 2 and path[1] in SIGNAL_NAMES
    if source and (source.section == "alarms" or (not is_own_scope and source.section != "outputs")):
        return False
    return section != "outputs" or (reference.part.section == "alarms" and not source and not reference.is_quoted)


def _is_value(project: Project, reference: Reference) -> bool:
    """Such as `on`, `index`, a day of the week or a device's signal."""
    kind, path = project.type_of(reference.part), reference.term.path
    pin = kind.input_pin(reference.key) if isinstance(kind, BlockType) else None
    if (pin and pin.names_days) or (path == ("index",) and reference.part.get("each")):
        return True
    is_device = len(path) == 2 and project.top.document.get(("devices", path[0]))
    return bool(is_device) or reads_as_value(reference.term.text, {})
