"""Finds where a pin's wire is written, which for `in2` may be a key of its own or the second item of `in`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from plc.editing.edits import settings
from plc.editing.edits.checking import check
from plc.editing.edits.project import Part, Project, Scope
from plc.editing.edits.references import WIRE_KEYS, Reference, references_of
from plc.editing.edits.text.style import Value, value_of
from plc.editing.edits.text.tree import Scalar, elements, is_list, is_mapping
from plc.frontend.yaml.fields import NAME
from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.pins import listed_inputs
from plc.frontend.yaml.reader import BLOCK_KEYS
from plc.library.blocks import BlockType, Pin
from plc.library.blocks.defined import MAX_NUMBERED_PINS
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass

_IN_ANY_ORDER = ("AND", "OR", "XOR", "ADD", "MUL", "EQ", "MIN", "MAX")


@dataclass(frozen=True)
class _Row:
    """Pins that one list can stand for."""

    key: str
    names: list[str]
    is_fixed: bool  # the list needs them all, as on SUB
    has_order: bool


@dataclass(frozen=True)
class Slot:
    """The place of one wire, whether or not it has one."""

    part: Part
    key: str  # as it is or would be written
    index: int | None = None  # in the key's list
    row: _Row | None = None
    declared: Pin | None = None

    @property
    def label(self) -> str:
        return self.part.label(self.row.names[self.index] if self.row and self.index is not None else self.key)

    @property
    def items(self) -> int:
        return len(elements(self.part.get(self.key.casefold())))

    def reference(self) -> Reference | None:
        """None if it is empty, or holds a whole list."""
        found = [each for each in references_of(self.part) if each.key == self.key.casefold()]
        if self.index is None:
            return found[0] if len(found) == 1 else None
        return next((each for each in found if (each.index or 0) == self.index), None)


def _row_of(kind: Scope | BlockType | None, name: str) -> _Row | None:
    if not isinstance(kind, BlockType):
        return None
    pin = kind.input_pin(name)
    if pin and pin.variadic:
        names = [pin.numbered(index) for index in range(MAX_NUMBERED_PINS)]
        return _Row(pin.name, names, False, kind.name not in _IN_ANY_ORDER)
    names = listed_inputs(kind)
    return _Row("in", names, True, True) if name in ("in", *names) and names and not kind.input_pin("in") else None


def has_pin(kind: Scope | BlockType, name: str) -> bool:
    return bool(kind.find("inputs", name) if isinstance(kind, Scope) else kind.input_pin(name) or _row_of(kind, name))


def find_slot(project: Project, part: Part, pin: str, item: int | None, appends: bool = True) -> Slot:
    """Unless it `appends`, the bare name of numbered pins means their whole list."""
    kind, name = project.type_of(part), pin.casefold()
    _check_pin(part, kind, pin)
    declared, row = kind.input_pin(name) if isinstance(kind, BlockType) else None, _row_of(kind, name)
    if row is None:
        port = kind.find("inputs", name) if isinstance(kind, Scope) else None
        slot = Slot(
            part, port.name if port else name if kind or part.section != "blocks" else pin, item, None, declared
        )
        if item is not None and (item > slot.items or (item and part.section == "alarms")):
            raise PlcError(f"There is no item {item} on {slot.label}.")
        return slot
    in_list = len(elements(part.get(row.key)))
    if name == row.key and item is None:
        if not appends:
            return Slot(part, name, None, None, declared)
        item = next((at for at, each in enumerate(row.names) if at >= in_list and not elements(part.get(each))), None)
    position = item if name == row.key else row.names.index(name) if name in row.names else None
    if position is None or position >= len(row.names):
        raise PlcError(f"'{row.key}' of {part.name} takes no more than {len(row.names)} values.")
    is_spelled = row.names[position] in part.keys or (position and row.names[0] in part.keys)
    is_next = position == in_list and not row.is_fixed and not _prefers_spelled(part, row, in_list)
    if not is_spelled and (position < in_list or is_next):
        return Slot(part, row.key, position, row, declared)
    return Slot(part, row.names[position], None, row, declared)


def _prefers_spelled(part: Part, row: _Row, in_list: int) -> bool:
    """Where every block of the macro writes `in1`, the next one does too."""
    if in_list:
        return False
    blocks = [block.keys for block in part.scope.parts("blocks") if block.text("type") == part.text("type")]
    return any(row.names[0] in keys for keys in blocks) and not any(row.key in keys for keys in blocks)


def _check_pin(part: Part, kind: Scope | BlockType | None, pin: str) -> None:
    name = pin.casefold()
    if part.section != "blocks":
        known = () if part.scope.name and part.section == "inputs" else WIRE_KEYS.get(part.section, ())
        if name not in known:
            raise PlcError(f"The {part.section[:-1]} {part.name} takes no wire on '{pin}'.")
    elif name in BLOCK_KEYS or not NAME.fullmatch(pin):
        raise PlcError(f"'{pin}' is not a pin.")
    elif kind and not has_pin(kind, name) and name not in part.keys:
        names = list(kind.section("inputs")) if isinstance(kind, Scope) else [each.name for each in kind.inputs]
        raise PlcError(f"{kind.name} has no pin '{pin}'. {suggest(name, names, 'Its inputs')}")


def fill(project: Project, slot: Slot, value: Value) -> None:
    part, key, document = slot.part, slot.key.casefold(), slot.part.document
    node, index = part.get(key), slot.index
    project.touch(part)
    if index is None or (not index and not is_list(node) and slot.items):
        settings.write(project, part, slot.key, value)
    elif node and is_list(node) and index < slot.items:
        document.set((*part.path_of(key), index), value)
    elif node and is_list(node) and slot.items:
        document.add(part.path_of(key), None, value)
    else:
        settings.write(project, part, slot.key, [*map(value_of, elements(node)), value])
    if slot.row and index is not None and not slot.row.is_fixed:
        _join_row(project, slot, slot.row)


def _join_row(project: Project, slot: Slot, row: _Row) -> None:
    """Once a gap is filled, the pins after it return to the list."""
    part = slot.part
    for name in row.names[slot.items :]:
        if not isinstance(node := part.get(name), Scalar) or not node.source or not is_list(part.get(row.key)):
            return
        part.document.add(part.path_of(row.key), None, value_of(node))
        settings.erase(project, part, name)


def empty(project: Project, slot: Slot, closes: bool = False) -> None:
    part, key, row = slot.part, slot.key.casefold(), slot.row
    if slot.index is None:
        settings.erase(project, part, key)
        if row and closes and not row.is_fixed:
            for name, after in zip(
                row.names[row.names.index(key) :], row.names[row.names.index(key) + 1 :], strict=False
            ):
                if part.get(after) is None:
                    break
                part.document.rename((*part.path, after), name)
    elif slot.index < slot.items:
        _drop_items(project, part, key, {slot.index}, None if closes and row and not row.is_fixed else row)


def _drop_items(project: Project, part: Part, key: str, indices: set[int], row: _Row | None) -> None:
    """Where a position has a meaning, the items after a gap get keys of their own."""
    items = elements(part.get(key))
    project.touch(part)
    if row and row.has_order:
        start = 0 if row.is_fixed else min(indices)
        if len(items) - start > len(indices) and (array := _array_among(project, part, key)):
            problem = f"The array {array} takes several pins of {part.name}, so a gap would renumber the later ones"
            raise PlcError(f"{problem}. Wire that pin to something else first.")
        for index in range(start, min(len(items), len(row.names))):
            if index not in indices and not is_mapping(items[index]):
                settings.write(project, part, row.names[index], value_of(items[index]))
        indices = set(range(start, len(items)))
    if len(indices) == len(items):
        settings.erase(project, part, key)
        return
    for index in sorted(indices, reverse=True):
        part.document.remove((*part.path_of(key), index))


def _array_among(project: Project, part: Part, key: str) -> str | None:
    checked = check(project)
    wires = (item.text for item in elements(part.get(key)) if isinstance(item, Scalar))
    for wire, macro in product(wires, checked.variants(part.scope)):
        if (found := checked.type_of(macro, wire)) and found.count:
            return wire
    return None


def unwire_all(project: Project, wires: Iterable[Reference]) -> None:
    """An anchored wire comes first, and is then gone from its aliases too."""
    grouped: dict[tuple[Part, str], list[Reference]] = {}
    for wire in wires:
        grouped.setdefault((wire.part, wire.key), []).append(wire)
    before = {group: len(elements(group[0].get(group[1]))) for group in grouped}
    for part, key in sorted(grouped, key=lambda group: group[0].document.is_shared(group[0].path_of(group[1]))):
        part.document.allow_sharing(part.path)
        project.touch(part)
        if len(elements(part.get(key))) == before[part, key]:
            row = _row_of(project.type_of(part), key)
            indices = {wire.index or 0 for wire in grouped[part, key]}
            _drop_items(project, part, key, indices, row if row and row.key == key else None)
