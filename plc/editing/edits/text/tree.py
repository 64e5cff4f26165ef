"""A YAML file as a tree that holds every character, so that joining its pieces gives the file again.

The entry `motor` in

    blocks:
      # The belt
      motor: {type: RS}  # stop wins

has the `lead` "  # The belt\\n  ", the `key` "motor", the `colon` ": ", a `value`, and the `tail` "  # stop wins\\n".
Where the value is a block collection, the colon runs to the end of its line, and the tail is empty.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import field

from plc.model.lazy_dataclasses import dataclass

MERGE = "<<"
_COMMENT = re.compile("#.*")


@dataclass(slots=True, eq=False)
class Scalar:
    source: str
    text: str
    style: str = ""  # a quote, | or >, or empty for a plain one

    @property
    def is_empty(self) -> bool:
        return self.text in ("", "~", "null")


@dataclass(slots=True, eq=False)
class Alias:
    source: str
    target: Entry


@dataclass(slots=True, eq=False)
class Collection:
    """A mapping or a list."""

    is_mapping: bool
    is_flow: bool
    entries: list[Entry] = field(default_factory=list)
    opening: str = ""
    closing: str = ""  # the bracket, and the comments after the last entry
    by_key: dict[str, Entry] = field(default_factory=dict)  # case-folded, in order, without those that `<<` merges

    def starts_line(self, index: int) -> bool:
        before = self.entries[index - 1].tail if index else self.opening
        return not self.is_flow or before.endswith("\n") or "\n" in self.entries[index].lead

    @property
    def is_spread(self) -> bool:
        """Whether each entry has lines of its own."""
        if not self.is_flow:
            return True
        return bool(self.entries) and self.opening.endswith("\n") and all("\n" in each.tail for each in self.entries)


Node = Scalar | Alias | Collection


@dataclass(slots=True, eq=False)
class Entry:
    lead: str
    key: Scalar | None
    colon: str  # in a block list, the dash. It includes the value's anchor
    value: Node
    comma: str = ""
    tail: str = ""
    anchor: str = ""
    comment_at: int = -1  # where the comment at the end of its line was in the file

    @property
    def name(self) -> str:
        return self.key.text if self.key else ""

    @property
    def indent(self) -> str:
        return self.lead.rpartition("\n")[2]

    @property
    def has_block(self) -> bool:
        return isinstance(self.value, Collection) and not self.value.is_flow


def resolved(node: Node) -> Scalar | Collection:
    while isinstance(node, Alias):
        node = node.target.value
    return node


def members(node: Node | None) -> dict[str, Entry]:
    """A mapping's entries by case-folded key, with those that it merges. Anything else has none."""
    mapping = node and resolved(node)
    if not isinstance(mapping, Collection):
        return {}
    if MERGE not in mapping.by_key:
        return mapping.by_key
    found = dict(mapping.by_key)
    merged = resolved(found.pop(MERGE).value)
    is_list = isinstance(merged, Collection) and not merged.is_mapping
    for source in elements(merged) if is_list else [merged]:
        found.update({key: entry for key, entry in members(source).items() if key not in found})
    return found


def elements(node: Node | None) -> list[Scalar | Collection]:
    """A list's items. A single value is a list of one."""
    found = node and resolved(node)
    if isinstance(found, Collection):
        return [] if found.is_mapping else [resolved(entry.value) for entry in found.entries]
    return [found] if found and (found.text or found.style) else []


def is_mapping(node: Node | None) -> bool:
    return isinstance(node, Collection) and node.is_mapping


def is_list(node: Node | None) -> bool:
    return isinstance(node, Collection) and not node.is_mapping


def text_of(node: Node | None) -> str:
    found = node and resolved(node)
    return found.text.strip() if isinstance(found, Scalar) else ""


def walk(entry: Entry) -> Iterator[Entry]:
    """It and all the entries within, in the order of the text."""
    waiting = [entry]
    while waiting:
        yield (entry := waiting.pop())
        if isinstance(entry.value, Collection):
            waiting += reversed(entry.value.entries)


def comments(node: Node) -> list[str]:
    """Those inside a value."""
    if isinstance(node, Collection):
        inner = (comment for entry in node.entries for comment in entry_comments(entry))
        return [*_COMMENT.findall(node.opening), *inner, *_COMMENT.findall(node.closing)]
    is_block = isinstance(node, Scalar) and node.style in ("|", ">")
    return _COMMENT.findall(node.source.partition("\n")[0]) if is_block else []


def entry_comments(entry: Entry) -> list[str]:
    before, after = entry.lead + entry.colon, entry.comma + entry.tail
    return [*_COMMENT.findall(before), *comments(entry.value), *_COMMENT.findall(after)]


def written(entry: Entry, place_comment: Callable[[list[str], str, int], str] | None = None) -> str:
    """`place_comment` gets the pieces so far, the one with a comment and where that was, and gives the piece anew."""
    pieces: list[str] = []

    def add(entry: Entry) -> None:
        value, place = entry.value, place_comment if entry.comment_at >= 0 else None
        pieces.append(entry.lead + entry.key.source if entry.key else entry.lead)
        pieces.append(place(pieces, entry.colon, entry.comment_at) if place and entry.has_block else entry.colon)
        if isinstance(value, Collection):
            pieces.append(value.opening)
            for inner in value.entries:
                add(inner)
            pieces.append(value.closing + entry.comma)
        else:
            pieces.append(value.source + entry.comma)
        pieces.append(place(pieces, entry.tail, entry.comment_at) if place else entry.tail)

    add(entry)
    return "".join(pieces)


def shift(entry: Entry, columns: int) -> None:
    """Moves all the lines of an entry to the right, or with a negative number to the left."""
    at_line_start = True

    def moved(piece: str, goes_on: bool = False) -> str:
        nonlocal at_line_start
        lines = piece.split("\n")
        for number, line in enumerate(lines):
            if (number or at_line_start) and (line or (goes_on and number == len(lines) - 1)):
                blanks = len(line) - len(line.lstrip(" "))
                lines[number] = " " * max(blanks + columns, 0) + line[blanks:]
        at_line_start = not goes_on and (piece.endswith("\n") if piece else at_line_start)
        return "\n".join(lines)

    def move(entry: Entry) -> None:
        entry.lead, entry.colon = moved(entry.lead, goes_on=True), moved(entry.colon)
        if isinstance(value := entry.value, Collection):
            value.opening = moved(value.opening)
            for inner in value.entries:
                move(inner)
            value.closing = moved(value.closing)
        else:
            value.source = moved(value.source)
        entry.comma, entry.tail = moved(entry.comma), moved(entry.tail)

    move(entry)
