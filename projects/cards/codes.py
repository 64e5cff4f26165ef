"""The numbers that stand for cards in a controller's registers, and their names."""

from __future__ import annotations

from collections.abc import Iterable

EMPTY = 0
FACE_DOWN = 54

SUITS = "DSHC"
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
NAMES = dict(enumerate((suit + rank for suit in SUITS for rank in RANKS), start=1))
CODES = {name: code for code, name in NAMES.items()}


def card_code(name: str) -> int:
    """`D2` is 1, `DA` 13, `S2` 14 and so on to `CA`, 52."""
    return CODES[name.upper()]


def card_name(code: int) -> str:
    """A face-down card is `??`."""
    return "??" if code == FACE_DOWN else NAMES[code]


def card_names(slots: Iterable[int]) -> str:
    """A hand or a pile in the deck notation, without its empty slots."""
    return " ".join(card_name(code) for code in slots if code != EMPTY)
