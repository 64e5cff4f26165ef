"""A YAML document as text with positions. What a scalar means is decided later, by the type that it must have."""

from __future__ import annotations

from collections.abc import Iterator

from plc.model.diagnostics import Position, Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake


@dataclass(slots=True, eq=False)
class Node:
    file: str
    line: int
    column: int

    @property
    def position(self) -> Position:
        return Position(self.file, self.line, self.column)


@dataclass(slots=True, eq=False)
class Scalar(Node):
    text: str
    is_quoted: bool = False

    @property
    def span(self) -> Span:
        """Of a name. Other text may be quoted, or run over several lines."""
        return Span(self.position, Position(self.file, self.line, self.column + len(self.text)))


@dataclass(slots=True, eq=False)
class Sequence(Node):
    items: list[Node]


Entry = tuple[Scalar, Node]


@dataclass(slots=True, eq=False)
class Mapping(Node):
    entries: dict[str, Entry]  # by case-folded key

    def get(self, key: str) -> Node | None:
        entry = self.entries.get(key)
        return entry[1] if entry else None

    def need(self, key: str, example: str) -> Node:
        value = self.get(key)
        if value is None:
            raise Mistake("E202", f"'{key}' is missing", self, f"Add it, as in '{key}: {example}'.")
        return value

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key)
        return default if value is None else as_scalar(value).text.strip()


def nodes_in(node: Node) -> Iterator[Node]:
    """With itself, and with the keys."""
    yield node
    if isinstance(node, Sequence):
        for item in node.items:
            yield from nodes_in(item)
    elif isinstance(node, Mapping):
        for key, value in node.entries.values():
            yield key
            yield from nodes_in(value)


def is_empty(node: Node) -> bool:
    return isinstance(node, Scalar) and node.text in ("", "~", "null")


def as_scalar(node: Node) -> Scalar:
    if not isinstance(node, Scalar):
        hint = "If it is text, put it in quotes."
        raise Mistake("E203", f"expected a single value here, not {_noun(node)}", node, hint)
    return node


def as_mapping(node: Node, example: str = "name: value") -> Mapping:
    """A key with nothing after it is an empty mapping."""
    if is_empty(node) or (isinstance(node, Sequence) and not node.items):
        return Mapping(node.file, node.line, node.column, {})
    if not isinstance(node, Mapping):
        how = "with no dashes or square brackets" if isinstance(node, Sequence) else "with a space after each colon"
        hint = f"Write it like '{example}', {how}."
        raise Mistake("E203", f"expected keys and values here, not {_noun(node)}", node, hint)
    return node


def as_list(node: Node) -> list[Node]:
    """A single value is a list of one."""
    if isinstance(node, Mapping):
        raise Mistake("E203", "expected a list here, not keys and values", node, "Write it like '[first, second]'.")
    return node.items if isinstance(node, Sequence) else [] if is_empty(node) else [node]


def _noun(node: Node) -> str:
    if isinstance(node, Scalar):
        return f"the text '{node.text}'"
    return "a list" if isinstance(node, Sequence) else "keys and values"
