"""One YAML file that is being changed. A value is found by its path, such as ("blocks", "halt", "in", 0)."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from plc.editing.edits.text import entries
from plc.editing.edits.text.anchors import Aliases
from plc.editing.edits.text.parser import parse, read
from plc.editing.edits.text.style import ITEM_KEYS, Quoted, Spread, Style, Value, needs_quotes, spelled, value_of
from plc.editing.edits.text.tree import (
    MERGE,
    Alias,
    Collection,
    Entry,
    Node,
    Scalar,
    comments,
    entry_comments,
    is_mapping,
    members,
    resolved,
    shift,
    walk,
    written,
)
from plc.frontend.yaml import nodes
from plc.model.diagnostics import PlcError

Path = tuple[str | int, ...]  # the keys are case-folded
USUAL_WIDTH = 120
SECTIONS = ("blocks", "inputs", "outputs", "commands", "alarms", "parameters", "macros")
_PADDED_COMMENT = re.compile(r"([^#\n]*?)( +)(#.*)", re.DOTALL)


class Document:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.original = name, text
        self._lacks_line_end = bool(text) and not text.endswith("\n")
        self._text = text + "\n" * self._lacks_line_end
        parsed = parse(self._text, name)
        self._top = parsed.top
        self._aliases = Aliases(self._top, name) if parsed.has_aliases else None
        self.is_touched = False

    @cached_property
    def style(self) -> Style:
        return Style(self._top)

    def entry(self, path: Path) -> Entry | None:
        entry: Entry | None = self._top
        for step in path:
            entry = entry and _child(resolved(entry.value), step)
        return entry

    def get(self, path: Path) -> Scalar | Collection | None:
        entry = self.entry(path)
        return resolved(entry.value) if entry else None

    def is_shared(self, path: Path) -> bool:
        """Whether the way to it leads through an alias or a merge."""
        node: Node = self._top.value
        for step in path if self._aliases else ():
            entry = _child(node, step) if isinstance(node, Collection) else None
            if entry is None or not isinstance(node, Collection) or isinstance(entry.value, Alias):
                return True
            if isinstance(step, str) and step not in node.by_key:
                return True
            node = entry.value
        return False

    def allow_sharing(self, path: Path) -> None:
        """The edit means to change what is at this path, even if that happens through an anchor."""
        if self._aliases and (entry := self.entry(path)):
            self._aliases.allow(entry)

    def set(self, path: Path, value: Value, *, keeps_quotes: bool = False) -> None:
        """Replaces a value that exists."""
        parent, entry = self._own(path, with_value=False)
        if isinstance(value, str):
            entries_like = entry.value if keeps_quotes or isinstance(value, Quoted) else None
            node: Node = self.style.scalar(value, parent.is_flow, entries_like)
            if isinstance(entry.value, Scalar) and "\n" not in entry.value.source and entry.value.source:
                entry.value = node
                return
        else:
            node = self.style.node(value, parent.is_flow, _indent(parent, entry), _spreads(parent, entry, value))
        entries.replace_value(entry, node, _indent(parent, entry) is not None)

    def reword(self, path: Path, text: str) -> None:
        """Gives a scalar another text in the same quotes."""
        parent, entry = self._own(path, with_value=False)
        old = resolved(entry.value)
        if isinstance(old, Scalar) and old is entry.value and "\n" not in old.source and old.source:
            entry.value = spelled(text, old.style or (self.style.quote if needs_quotes(text, parent.is_flow) else ""))
        else:
            self.set(path, Quoted(text) if isinstance(old, Scalar) and old.style else text)

    def rename(self, path: Path, name: str) -> None:
        parent, entry = self._own(path, with_value=False, overrides=False)
        assert entry.key is not None
        column = entries.value_column(parent, parent.entries.index(entry)) if parent.is_spread else None
        if column != len(entry.key.source + entry.colon):
            column = column if entry.colon == ": " and column and len(entry.key.source) + 2 > column else None
        entry.key = spelled(name, entry.key.style or (self.style.quote if needs_quotes(name, parent.is_flow) else ""))
        entries.index_keys(parent)
        entries.line_up(entry, column)

    def add(
        self, path: Path, key: str | None, value: Value, index: int | None = None, *, joins_next: bool = False
    ) -> None:
        """To the mapping or the list at `path`, by default at its end."""
        self.is_touched = True
        collection = self._collection(path, key is not None)
        if collection is None:
            self._fill(path, [value] if key is None else {key: value})
            return
        index = len(collection.entries) if index is None else index
        near = collection.entries[max(index - 1, 0)]
        indent = near.indent if collection.is_spread else None
        entry = self.style.entry(key, value, collection.is_flow, indent, _spreads(collection, near, value))
        if (
            entry.key
            and near.key
            and near.key.style
            and all(each.key and each.key.style for each in collection.entries)
        ):
            entry.key = spelled(entry.name, near.key.style)
        if indent is not None:
            entries.line_up(entry, entries.value_column(collection, index))
        is_airy = entries.is_airy(collection) or (isinstance(value, Spread) and _parts_sections(collection, path))
        entries.put(collection, index, [entry], joins_next, is_airy and indent is not None, self.style.space)

    def take(self, path: Path, indices: Sequence[int]) -> list[Entry]:
        """Takes entries out with their own comments, to `put` them elsewhere or to drop them."""
        return self._take(path, indices, keeps_comments=False)

    def remove(self, path: Path) -> None:
        """Removes one entry, and leaves its comments."""
        parent, entry = self._own(path, with_value=False, overrides=False)
        self._take(path[:-1], [parent.entries.index(entry)], keeps_comments=True)
        if isinstance(path[-1], str) and self.entry(path):
            raise self._merged(path)

    def put(self, path: Path, new: Sequence[Entry], index: int | None = None, *, joins_next: bool = False) -> None:
        """Entries that were taken from a mapping, in this file or another. They keep their text where they can."""
        self.is_touched = True
        collection, is_new = self._collection(path, True), False
        if collection is None:
            self._fill(path, Spread({MERGE: ""}))  # to learn how it is laid out here
            collection, is_new = self._collection(path, True), True
            assert collection is not None
        index = len(collection.entries) if index is None or is_new else index
        indent = collection.entries[0].indent if collection.is_spread else None
        fitted = [self._fitted(entry, collection, indent) for entry in new]
        entries.put(collection, index, fitted, joins_next, entries.is_airy(collection), self.style.space)
        if is_new:
            self._take(path, [0], keeps_comments=True)

    def move(self, path: Path, indices: Sequence[int], index: int, joins_next: bool) -> None:
        """`index` counts the entries that stay, of which there is at least one."""
        collection = self.own(path)
        is_airy, is_spread = entries.is_airy(collection), collection.is_spread
        taken = entries.take(collection, indices, keeps_comments=False)
        if not is_spread and collection.is_spread:
            taken = [self._fitted(entry, collection, collection.entries[0].indent) for entry in taken]
        entries.put(collection, index, taken, joins_next, is_airy, self.style.space)

    def own(self, path: Path) -> Collection:
        """The collection at a path. If it came through an alias or a merge, it is now written out here."""
        self.is_touched = True
        node = self._own(path)[1].value if path else self._top.value
        assert isinstance(node, Collection)
        return node

    def has_comments(self, path: Path) -> bool:
        entry = self.entry(path)
        return bool(entry and entry_comments(entry))

    def unfold_if_long(self, path: Path) -> None:
        """A mapping on one line that has grown longer than any line of the file gets a line for each key."""
        if self.is_shared(path):
            return
        parent, entry = self._own(path)
        if parent.is_flow or not is_mapping(entry.value) or entry.has_block or not entry.key:
            return
        line = written(Entry(entry.indent, entry.key, entry.colon, entry.value))
        if len(line) <= USUAL_WIDTH or "\n" in line or len(line) <= max(map(len, self._text.split("\n"))):
            return
        mapping = entry.value
        assert isinstance(mapping, Collection)
        for inner in mapping.entries:
            inner.lead, inner.comma, inner.tail = entry.indent + " " * self.style.step, "", "\n"
            inner.colon = inner.colon if inner.colon.endswith(" ") else (inner.colon or ":") + " "
        mapping.is_flow, mapping.opening, mapping.closing = False, "", ""
        entry.value = Scalar("", "")
        entries.replace_value(entry, mapping, True)

    def check_aliases(self) -> None:
        """Call it after each edit."""
        if self._aliases and self.is_touched:
            self._aliases.check()
            self._aliases = Aliases(self._top, self.name)

    def text(self) -> str:
        """Refuses to give a text that the compiler would read in any other way than is meant."""
        if not self.is_touched:
            return self.original
        self.check_aliases()
        text = written(self._top, self._place_comment)
        try:
            is_right = _agree(self._top.value, read(text, self.name))
        except PlcError:
            is_right = False
        if not is_right:
            raise PlcError(
                f"{self.name} is laid out in a way that this edit would damage. Make the change in the text."
            )
        return text.removesuffix("\n") if self._lacks_line_end else text

    def _own(self, path: Path, with_value: bool = True, overrides: bool = True) -> tuple[Collection, Entry]:
        """The entry at a path and its parent. With `overrides`, a key that was merged gets an entry of its own."""
        self.is_touched = True
        parent = self.own(path[:-1])
        entry = _child(parent, step := path[-1])
        assert entry is not None
        if isinstance(step, str) and step not in parent.by_key:
            if not overrides:
                raise self._merged(path)
            self.add(path[:-1], entry.name, value_of(entry.value))
            entry = parent.by_key[step]
        if with_value and isinstance(alias := entry.value, Alias):
            if is_mapping(resolved(alias)) and len(path) > 1 and self._is_item(alias):
                node = self.style.node({MERGE: ""}, parent.is_flow, _indent(parent, entry))
                assert isinstance(node, Collection)
                node.entries[0].key, node.entries[0].value = Scalar(MERGE, MERGE), alias
            else:
                node = self.style.node(value_of(alias), parent.is_flow, _indent(parent, entry))
            entries.replace_value(entry, node, _indent(parent, entry) is not None)
        return parent, entry

    @staticmethod
    def _is_item(alias: Alias) -> bool:
        """It has settings, which `<<` can merge and a key of its own overrule, and is no list of names."""
        return any(key in members(alias) for key in (*ITEM_KEYS, "device"))

    def _merged(self, path: Path) -> PlcError:
        owner = ".".join(map(str, path[:-1])) or "the file"
        return PlcError(f"In {self.name}, {owner} gets '{path[-1]}' from an anchor. Make this change in the text.")

    def _collection(self, path: Path, wants_mapping: bool) -> Collection | None:
        """None if nothing is in it yet."""
        node = self.get(path)
        if isinstance(node, Collection) and node.entries and node.is_mapping == wants_mapping:
            return self.own(path)
        if node.entries if isinstance(node, Collection) else node and not node.is_empty:
            what = "keys and values" if wants_mapping else "a list"
            raise PlcError(f"In {self.name}, {'.'.join(map(str, path))} must be {what}. Mend that in the text first.")
        return None

    def _fill(self, path: Path, value: Value) -> None:
        is_section = not path or path[-1] in SECTIONS or (len(path) == 2 and path[0] == "macros")
        value = Spread(value) if isinstance(value, Mapping) and is_section else value
        if path:
            self.set(path, value)
            return
        old, node = self._top.value, self.style.node(value, False, "")
        assert isinstance(node, Collection)
        shift(node.entries[0], -self.style.step)
        node.entries[0].lead = "".join(f"{comment}\n" for comment in comments(old))
        if isinstance(old, Collection):
            self._top.lead, self._top.tail = self._top.lead.rstrip(" "), self._top.tail.removeprefix("\n")
            self._top.lead += "\n" if self._top.lead[-1:] not in ("", "\n") else ""
        self._top.tail = re.sub(r"\A(?:~|null)\n?", "", self._top.tail)
        self._top.value = node

    def _take(self, path: Path, indices: Sequence[int], keeps_comments: bool) -> list[Entry]:
        collection = self.own(path)
        taken = entries.take(collection, indices, keeps_comments)
        if not collection.entries and path:
            entry = self._own(path)[1]
            if not collection.is_flow:
                is_bare = path[-1] in SECTIONS
                empty = Scalar("", "") if is_bare else self.style.node({} if collection.is_mapping else [], False, None)
                entries.replace_value(entry, empty, True)
            elif not comments(collection):
                collection.opening, collection.closing = collection.opening[0], collection.closing[-1]
        elif not collection.entries and not collection.is_flow:
            self._top.value, self._top.lead = Scalar("", ""), self._top.lead + collection.closing
        return taken

    def _fitted(self, entry: Entry, collection: Collection, indent: str | None) -> Entry:
        is_foreign = self.style.is_json and not (entry.key and entry.key.style)
        is_scalar = isinstance(entry.value, Scalar)
        if is_foreign or (collection.is_flow and (entry.has_block or is_scalar)):
            value = value_of(entry.value)
            spreads = _spreads(collection, collection.entries[0], value)
            return self.style.entry(entry.name, value, collection.is_flow, indent, spreads)
        if indent is not None:
            shift(entry, len(indent) - len(entry.indent))
            entry.tail = entry.tail or ("" if entry.has_block else "\n")
            entry.colon = ": " if entry.colon == ":" and not collection.is_flow else entry.colon
        for each in walk(entry):
            each.comment_at = -1
        return entry

    def _place_comment(self, pieces: list[str], piece: str, was_at: int) -> str:
        """Keeps a comment in the column that it shares with those of the lines around it."""
        found = _PADDED_COMMENT.fullmatch(piece)
        if found is None:
            return piece
        width = len(found[1])
        for earlier in reversed(pieces):
            width += len(earlier) - earlier.rfind("\n") - 1
            if "\n" in earlier:
                break
        text = self._text
        start = text.rfind("\n", 0, was_at) + 1
        column, padding = was_at - start, len(text[start:was_at]) - len(text[start:was_at].rstrip(" "))
        if width == column - padding:
            return piece
        above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
        below = text[(end := text.index("\n", was_at) + 1) : text.find("\n", end) + 1]
        if padding <= 2:
            lined_up = [line.index("   #") + 3 for line in (above, below) if line.strip()[:1] != "#" and "   #" in line]
            column = next((each for each in lined_up if each <= column), 0)
        return found[1] + " " * max(column - width, min(padding, 2)) + found[3]


def _child(node: Node, step: str | int) -> Entry | None:
    if isinstance(step, str):
        return members(node).get(step)
    is_there = isinstance(node, Collection) and not node.is_mapping and step < len(node.entries)
    return node.entries[step] if is_there and isinstance(node, Collection) else None


def _indent(parent: Collection, entry: Entry) -> str | None:
    return entry.indent if parent.is_spread else None


def _spreads(parent: Collection, near: Entry, value: Value) -> bool | None:
    """A new mapping stays on one line if any of its neighbours does. None leaves it to the file's habit."""
    if not isinstance(value, Mapping):
        return None
    seen = None
    for entry in (near, *parent.entries):
        if isinstance(entry.value, Collection) and entry.value.is_mapping and entry.value.entries:
            if not entry.value.is_spread:
                return False
            seen = True
    return seen if seen and near.name.casefold() not in SECTIONS else None


def _parts_sections(collection: Collection, path: Path) -> bool:
    """Whether an empty line goes above a new section or macro. It does if there are none to judge by."""
    large = [entry for entry in collection.entries[1:] if entry.has_block]
    if collection.is_flow or not large:
        return not collection.is_flow and len(path) < 2
    return any(entry.lead.lstrip(" ").startswith("\n") for entry in large)


def _agree(meant: Node, found: nodes.Node) -> bool:
    node = resolved(meant)
    if isinstance(node, Scalar):
        return isinstance(found, nodes.Scalar) and (node.text, bool(node.style)) == (found.text, found.is_quoted)
    if not node.is_mapping:
        if not isinstance(found, nodes.Sequence) or len(found.items) != len(node.entries):
            return False
        return all(_agree(entry.value, item) for entry, item in zip(node.entries, found.items, strict=True))
    if not isinstance(found, nodes.Mapping) or members(node).keys() != found.entries.keys():
        return False
    own = [entry.name for entry in node.entries if entry.name != MERGE and node.by_key[entry.name.casefold()] is entry]
    if own != [key.text for key, _ in found.entries.values()][: len(own)]:
        return False
    return all(_agree(entry.value, found.entries[key][1]) for key, entry in members(node).items())
