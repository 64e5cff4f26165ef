"""Writes new values in the way that the rest of a file is written."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from plc.editing.edits.text.tree import Collection, Entry, Node, Scalar, members, resolved, walk


class Quoted(str):
    """A text that gets quotes even where YAML needs none."""


class Spread(dict[str, "Value"]):
    """A mapping that gets a line for each key wherever the file allows that, as a section does."""


Value = str | Scalar | Sequence["Value"] | Mapping[str, "Value"]

_UNSAFE = re.compile(r"""\A(?:[\s,\[\]{}#&*!|>'"%@`?:]|-(?!\S)|---|\.\.\.|(?:~|null|<<)?\Z)|:(?!\S)|\s#|\s\Z""")
_UNSAFE_IN_FLOW = re.compile(r"[,\[\]{}:?]")
_ESCAPED = re.compile("[\x00-\x1f\x7f-\xa0\u2007\u2028\u2029\u202f\ufeff\ufffe\uffff]")
_ESCAPES = {"\n": r"\n", "\t": r"\t"}
_JSON_WORD = re.compile(r"true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_Habit = TypeVar("_Habit", str, int)
ITEM_KEYS = ("type", "from", "select", "when", "of")


def needs_quotes(text: str, in_flow: bool) -> bool:
    return bool(_UNSAFE.search(text) or _ESCAPED.search(text) or (in_flow and _UNSAFE_IN_FLOW.search(text)))


def spelled(text: str, quote: str) -> Scalar:
    text = unicodedata.normalize("NFC", text)  # as the compiler will read it
    if not quote:
        return Scalar(text, text)
    if quote == "'" and not _ESCAPED.search(text):
        return Scalar("'" + text.replace("'", "''") + "'", text, quote)
    body = text.replace("\\", "\\\\").replace('"', '\\"')
    body = _ESCAPED.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}", body)
    return Scalar(f'"{body}"', text, '"')


def value_of(node: Node) -> Value:
    """A copy with no comments, anchors or aliases."""
    found = resolved(node)
    if isinstance(found, Scalar):
        return replace(found)
    if found.is_mapping:
        return {entry.name: value_of(entry.value) for entry in members(found).values()}
    return [value_of(entry.value) for entry in found.entries]


class Style:
    """The habits of one file."""

    def __init__(self, top: Entry) -> None:
        root = top.value
        first = root.entries[0] if isinstance(root, Collection) and root.entries else None
        self.is_json = bool(first and first.key and first.key.style == '"' and not top.has_block)
        self.colon, self.space = ": ", " "
        if self.is_json and first and first.colon == ":":
            self.colon, self.space = ":", ""
        seen: Counter[tuple[str, object]] = Counter()
        for entry in walk(top):
            if isinstance(node := entry.value, Scalar):
                if node.style in ("'", '"'):
                    seen["quote", node.style] += 1
            elif isinstance(node, Collection) and node.entries:
                self._note(seen, entry, node, entry is top)

        def usual(habit: str, default: _Habit) -> _Habit:
            found = (value for (name, value), _ in seen.most_common() if name == habit)
            return next((value for value in found if isinstance(value, type(default))), default)

        self.quote = '"' if self.is_json else usual("quote", '"')
        self.step = usual("step", 2)
        self.list_step = usual("list step", self.step)
        self.padding = {True: usual("{", ""), False: usual("[", "")}  # by whether it is a mapping
        self.spreads = {
            kind: bool(seen[name, True]) and not seen[name, False] for kind, name in ((True, "item"), (False, "list"))
        }

    @staticmethod
    def _note(seen: Counter[tuple[str, object]], entry: Entry, node: Collection, is_top: bool) -> None:
        is_spread = node.is_spread
        if not node.is_mapping:
            seen["list", is_spread] += 1
        elif any(key in node.by_key for key in ITEM_KEYS):
            seen["item", is_spread] += 1
        if not is_spread:
            seen[node.opening[:1], " " if node.opening[1:] == " " else ""] += 1
        elif entry.key or (is_top and node.is_flow):
            step = len(node.entries[0].indent) - (0 if is_top else len(entry.indent))
            if step >= node.is_mapping:
                seen["step" if node.is_mapping else "list step", step] += 1

    def scalar(self, value: str | Scalar, in_flow: bool, like: Node | None = None) -> Scalar:
        """It takes over the quotes of the value that it is `like`, if those are a habit and not a need."""
        if isinstance(value, Scalar):
            is_plain = not value.style and not self.is_json and not needs_quotes(value.text, in_flow)
            if "\n" not in value.source and (is_plain or value.style == self.quote or not value.source):
                return value
            value = Quoted(value.text) if value.style else value.text
        old = like.style if isinstance(like, Scalar) and like.style in ("'", '"') else ""
        if isinstance(value, Quoted) or needs_quotes(value, in_flow):
            return spelled(value, old or self.quote)
        if self.is_json:
            return spelled(value, "" if _JSON_WORD.fullmatch(value) else '"')
        return spelled(value, old if isinstance(like, Scalar) and not needs_quotes(like.text, in_flow) else "")

    def entry(self, key: str | None, value: Value, in_flow: bool, indent: str | None, spreads: bool | None) -> Entry:
        """With an `indent` it has lines of its own. `spreads` overrules the habit for the value."""
        node = self.node(value, in_flow, indent, spreads)
        name = None if key is None else self.scalar(Quoted(key) if self.is_json else key, in_flow)
        entry = Entry(indent or "", name, self.colon if name else "" if in_flow else "- ", node)
        if entry.has_block:
            entry.colon = entry.colon.rstrip() + "\n"
        elif indent is not None:
            entry.tail = "\n"
        return entry

    def node(self, value: Value, in_flow: bool, indent: str | None, spreads: bool | None = None) -> Node:
        """`indent` is that of its key, or None if that stands within a line."""
        if isinstance(value, str | Scalar):
            return self.scalar(value, in_flow)
        is_mapping = isinstance(value, Mapping)
        pairs: list[tuple[str | None, Value]] = (
            list(value.items()) if isinstance(value, Mapping) else [(None, item) for item in value]
        )
        spreads = isinstance(value, Spread) or (self.spreads[is_mapping] if spreads is None else spreads)
        step = self.step if is_mapping or in_flow else self.list_step
        inner = indent + " " * step if spreads and pairs and indent is not None else None
        node = Collection(is_mapping, in_flow or inner is None)
        node.entries = [self.entry(key, item, node.is_flow, inner, None) for key, item in pairs]
        node.by_key = {entry.name.casefold(): entry for entry in node.entries if entry.key}
        if node.is_flow:
            padding = self.padding[is_mapping] if pairs else ""
            node.opening = "[{"[is_mapping] + (padding if inner is None else "\n")
            node.closing = (padding if inner is None else indent or "") + "]}"[is_mapping]
            for before, entry in zip(node.entries, node.entries[1:], strict=False):
                before.comma, entry.lead = ",", self.space if inner is None else inner
        return node
