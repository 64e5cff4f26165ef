"""What an edit gives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass

_MOST_LISTED = 8


class Item(NamedTuple):
    macro: str
    section: str
    name: str


@dataclass
class Edited:
    files: dict[str, str] = field(default_factory=dict)  # the new text of those that changed
    made: list[Item] = field(default_factory=list)
    touched: list[Item] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # sentences for the user
    clipboard: str | None = None

    def as_json(self) -> dict[str, object]:
        """All but the files."""
        return {
            "made": [item._asdict() for item in self.made],
            "touched": [item._asdict() for item in self.touched],
            "renamed": self.renamed,
            "notes": self.notes,
            "clipboard": self.clipboard,
        }


def listed(words: Iterable[str]) -> str:
    """As in "a, b and c". A long list is cut."""
    shown = list(dict.fromkeys(words))
    if len(shown) > _MOST_LISTED:
        shown[_MOST_LISTED - 1 :] = [f"{len(shown) - _MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
