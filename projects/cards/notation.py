"""The deck notation: `D9 (D8 D7)2 D6` is `D9 D8 D7 D8 D7 D6`, top card first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plc import PlcError
from plc.bundled import read_text

from .codes import CODES, EMPTY

LARGEST_DECK = 4096

_TOKEN = re.compile(
    r"""(?P<blank> \s+ | //[^\n]* | /\*.*?\*/ )
      | (?P<open_comment> /\* )
      | (?P<open> \( )
      | (?P<close> \) (?P<count> [^\s()/]* ) )
      | (?P<word> [^\s()/]+ | / )""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True, order=True)
class Position:
    """Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class NotationError(PlcError):
    """A mistake in a deck's text, with its `position`."""

    def __init__(self, position: Position, message: str) -> None:
        # The message quotes the deck, whose control characters must not steer a terminal.
        super().__init__("".join(char if char.isprintable() else repr(char)[1:-1] for char in f"{position}: {message}"))
        self.position = position


@dataclass
class _Group:
    """Cards and groups between brackets, not yet expanded."""

    offset: int
    items: list[int | _Group] = field(default_factory=list)
    size: int = 0  # cards in one repetition
    count: int = 1


def parse_deck(text: str, *, size: int = LARGEST_DECK, source: str = "deck") -> list[int]:
    """The card codes, top card first. `size` is the most that fit, and `source` names the text in errors."""
    return list(_expand(_Parser(text, size, source).parse()))


def stack_of(text: str, *, size: int) -> list[int]:
    """The value for a `stack` tag of `size` registers: the cards, then zeros."""
    cards = parse_deck(text, size=size, source="stack")
    return cards + [EMPTY] * (size - len(cards))


def read_deck(path: str | Path, *, size: int = LARGEST_DECK) -> list[int]:
    """As `parse_deck`, from a file in any encoding that project files may have."""
    return parse_deck(read_text(path), size=size, source=str(path))


class _Parser:
    def __init__(self, text: str, size: int, source: str) -> None:
        self.text, self.size, self.source = text, size, source
        self.groups = [_Group(offset=0)]  # the whole deck, then each bracket that is still open

    def parse(self) -> _Group:
        for token in _TOKEN.finditer(self.text):
            match token.lastgroup:
                case "open_comment":
                    raise self.error(token.start(), "this comment is never closed with */")
                case "open":
                    self.groups.append(_Group(token.start()))
                case "close":
                    self.close(token)
                case "word":
                    self.add(self.card(token), 1, token.start())
        if len(self.groups) > 1:
            raise self.error(self.groups[-1].offset, "this ( is never closed")
        return self.groups[0]

    def card(self, token: re.Match[str]) -> int:
        word = token[0]
        if word.isascii() and word.upper() in CODES:
            return CODES[word.upper()]
        raise self.error(token.start(), f"'{word[:20]}' is not a card. {_advice(word)}")

    def close(self, token: re.Match[str]) -> None:
        if len(self.groups) == 1:
            raise self.error(token.start(), "this ) closes no group")
        count = token["count"] or "1"
        if not (count.isascii() and count.isdigit()):
            raise self.error(token.start("count"), f"'{count[:20]}' is not a count. Write a whole number: (D8 D7)2")
        group = self.groups.pop()
        group.count = int(count.lstrip("0")[:18] or "0")  # a longer number fits no better
        if group.size and group.count:
            self.add(group, group.size * group.count, group.offset)

    def add(self, item: int | _Group, cards: int, offset: int) -> None:
        group = self.groups[-1]
        group.items.append(item)
        group.size = min(group.size + cards, self.size + 1)
        # A group that is still open may yet be repeated 0 times, so only the whole deck can be too long.
        if self.groups[0].size > self.size:
            raise self.error(offset, f"the deck grows past {self.size} cards here")

    def error(self, offset: int, message: str) -> NotationError:
        before = self.text[:offset]
        return NotationError(Position(self.source, before.count("\n") + 1, offset - before.rfind("\n")), message)


def _advice(word: str) -> str:
    if not word.isascii():
        return "Write suits and ranks in Latin letters, such as SA or D10"
    if word.isdigit():
        return "A count follows its bracket with no space: (D8 D7)2"
    if (swapped := (word[-1] + word[:-1]).upper()) in CODES:
        return f"The suit comes first: {swapped}"
    return "Write a suit (S, D, C, H) and a rank (2-10, J, Q, K, A), with white space between cards"


def _expand(deck: _Group) -> Iterator[int]:
    """Without recursion, so that brackets may nest to any depth."""
    waiting: list[int | _Group] = [deck]
    while waiting:
        item = waiting.pop()
        if isinstance(item, int):
            yield item
            continue
        while len(item.items) == 1 and isinstance(inner := item.items[0], _Group):
            item.items, item.count = inner.items, item.count * inner.count  # unwrap once, not once a repetition
        waiting += item.items[::-1] * item.count
