"""What the scripts and tests of the card programs share. Import it as `plc.bundled.cards`."""

from .codes import EMPTY, FACE_DOWN, card_code, card_name, card_names
from .notation import NotationError, parse_deck, read_deck, stack_of

__all__ = [
    "EMPTY",
    "FACE_DOWN",
    "NotationError",
    "card_code",
    "card_name",
    "card_names",
    "parse_deck",
    "read_deck",
    "stack_of",
]
