"""Makes the names of tags from what other people call their values."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_LONGEST = 100  # so that a number can follow
_WIRE_WORDS = ("not", "true", "false")


def tag_name(label: str) -> str:
    """`Voltage L1` gives `Voltage_L1`. It is empty if the label has no letter or digit."""
    text = unicodedata.normalize("NFKC", label[: 4 * _LONGEST])
    text = "".join(char for char in text if not unicodedata.category(char).startswith(("M", "Cf")))
    name = unicodedata.normalize("NFC", re.sub(r"_*\W[\W_]*", "_", text)).strip("_")[:_LONGEST].rstrip("_")
    if name.casefold() in _WIRE_WORDS:
        return f"{name}_"
    return f"_{name}" if name[:1].isdigit() else name


def distinct(names: Sequence[str]) -> list[str]:
    """A name that comes again gets `_2`, `_3` and so on, but never the name of another."""
    taken, seen, result = {name.casefold() for name in names}, Counter[str](), []
    for name in names:
        folded = name.casefold()
        seen[folded] += 1
        if seen[folded] > 1:
            while f"{folded}_{seen[folded]}" in taken:
                seen[folded] += 1
            name = f"{name}_{seen[folded]}"
            taken.add(name.casefold())
        result.append(name)
    return result
