"""Writes the keys of a block or a tag, each in its usual place, and makes the sections that hold them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from plc.editing.edits.project import SHORT_KEYS, Part, Project, Scope
from plc.editing.edits.text.document import Document, Path
from plc.editing.edits.text.style import Spread, Value, value_of
from plc.editing.edits.text.tree import Collection, Entry, Scalar, comments, is_mapping, members, resolved
from plc.frontend.program_texts import PROJECT_KEYS
from plc.frontend.yaml.reader import MACRO_KEYS
from plc.library.blocks import BlockType
from plc.model.diagnostics import PlcError

Rank = Callable[[str], tuple[int, int]]

_TAG_ORDER = (
    *("from", "select", "when", "of", "type", "length", "size", "default", "min", "max"),
    *("low", "low_low", "high", "high_high", "deadband", "delay", "off_delay", "message", "priority", "first_out"),
    *("max_shelve", "unit", "labels", "follow", "simulate", "retain", "suppress", "ack_when"),
    *("modbus", "coils", "ack", "status", "field", "safe", "folder", "node", "doc"),
)
_AROUND_PINS = {"<<": -3, "type": -2, "each": -1, "with": 1001, "retain": 1002, "doc": 1003}


def _in_order(keys: Sequence[str]) -> Rank:
    return lambda key: (keys.index(key) if key in keys else -1, 0)


def rank_of(project: Project, part: Part) -> Rank:
    if part.section != "blocks":
        return _in_order(MACRO_KEYS if part.section == "macros" else _TAG_ORDER)
    return block_rank(project.type_of(part))


def block_rank(kind: Scope | BlockType | None) -> Rank:
    pins = (
        list(kind.section("inputs")) if isinstance(kind, Scope) else [pin.name for pin in kind.inputs] if kind else []
    )

    def rank(key: str) -> tuple[int, int]:
        if key in _AROUND_PINS or key in pins:
            return _AROUND_PINS.get(key) or pins.index(key), -1
        pin = kind.input_pin(key) if isinstance(kind, BlockType) else None
        return (pins.index(pin.name), int(key[len(pin.name) :])) if pin else (1000, 0)

    return rank


def sorted_keys(section: str, settings: Mapping[str, Value]) -> dict[str, Value]:
    rank = _in_order(MACRO_KEYS if section == "macros" else _TAG_ORDER)
    return dict(sorted(settings.items(), key=lambda setting: rank(setting[0].casefold())))


def add_key(document: Document, path: Path, key: str, value: Value, rank: Rank) -> None:
    """After the last key that usually comes before it."""
    mapping, own = document.get(path), rank(key.casefold())
    if is_mapping(mapping) and members(mapping):
        mapping = document.own(path)
    ranks = [rank(entry.name.casefold()) for entry in mapping.entries] if isinstance(mapping, Collection) else []
    document.add(path, key, value, max((at + 1 for at, other in enumerate(ranks) if other <= own), default=0))


def write(project: Project, part: Part, key: str, value: Value) -> None:
    document, folded, short = part.document, key.casefold(), SHORT_KEYS.get(part.section)
    project.touch(part)
    node = document.get(part.path)
    is_bare = not (members(node) or part.get(short or "")) and not (node and comments(node))
    if is_bare and folded == short and _has_short_forms(part.scope, part.section):
        document.set(part.path, value)
    elif document.entry(part.path_of(folded)):
        document.set(part.path_of(folded), value, keeps_quotes=folded in ("doc", "message", "unit"))
    elif short and node and part.is_short and not is_bare:
        document.set(part.path, sorted_keys(part.section, {short: value_of(node), key: value}))
    else:
        add_key(document, part.path, key, value, rank_of(project, part))


def erase(project: Project, part: Part, key: str) -> None:
    document, short = part.document, SHORT_KEYS.get(part.section)
    if part.get(key) is None:
        return
    project.touch(part)
    if part.is_short:
        document.set(part.path, {})
        return
    document.remove((*part.path, key))
    left = document.get(part.path)
    if isinstance(left, Collection) and short and left.by_key.keys() == {short} and not comments(left):
        only, value = left.entries[0], resolved(left.entries[0].value)
        fits_on_line = isinstance(value, Scalar) or not (value.is_mapping or value.is_spread)
        if fits_on_line and not only.anchor and _has_short_forms(part.scope, part.section, left):
            document.set(part.path, value_of(value))


def _has_short_forms(scope: Scope, section: str, apart: Collection | None = None) -> bool:
    """False where a neighbour could be short and is not."""
    values = (entry.value for entry in scope.section(section).values())
    only = {SHORT_KEYS.get(section)}
    return not any(isinstance(each, Collection) and each is not apart and each.by_key.keys() == only for each in values)


def add_part(scope: Scope, section: str, name: str, settings: Mapping[str, Value], place: Place) -> Part:
    value: Value = settings
    if settings.keys() == {SHORT_KEYS.get(section)} and _has_short_forms(scope, section):
        value = next(iter(settings.values()))
    if scope.document.entry((*scope.path, section)):
        scope.document.add((*scope.path, section), name, value, place[0], joins_next=place[1])
    else:
        _add_section(scope, section, Spread({name: value}))
    return Part(scope, section, name)


def put_blocks(scope: Scope, blocks: Sequence[Entry], place: Place) -> None:
    if not scope.document.entry((*scope.path, "blocks")):
        _add_section(scope, "blocks", Spread())
    scope.document.put((*scope.path, "blocks"), blocks, place[0], joins_next=place[1])


def _add_section(scope: Scope, section: str, value: Value) -> None:
    add_key(scope.document, scope.path, section, value, _in_order(MACRO_KEYS if scope.name else PROJECT_KEYS))


def drop_if_empty(scope: Scope, section: str) -> None:
    """The project's `blocks` stays, since a file with no key at all holds no project."""
    document, path = scope.document, (*scope.path, section)
    node = document.get(path)
    is_empty = node.is_empty if isinstance(node, Scalar) else bool(node and not node.entries)
    is_needed = not scope.name and (section == "blocks" or len(members(document.get(()))) == 1)
    if is_empty and not is_needed and not document.has_comments(path):
        document.remove(path)


Place = tuple[int | None, bool]  # an index, or None for the end; and whether it is named by the entry after it


def positions(scope: Scope, section: str, parts: Sequence[Part]) -> list[int]:
    """Among the entries that are written in the section."""
    at = {entry.name: number for number, entry in enumerate(scope.document.own((*scope.path, section)).entries)}
    if merged := next((part for part in parts if part.name not in at), None):
        raise PlcError(f"The {section[:-1]} {merged.name} comes from an anchor. Make this change in the text.")
    return [at[part.name] for part in parts]


def place_of(scope: Scope, section: str, before: str, after: str) -> Place:
    if not (before or after):
        return None, False
    return positions(scope, section, [scope.need(section, before or after)])[0] + bool(after), bool(before)
