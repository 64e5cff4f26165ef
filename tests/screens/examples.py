"""Expands StackedDeck's deck files for its screen: `python -m tests.screens.examples`."""

import json

from plc.bundled.cards import read_deck

from tests.support import ROOT

PROJECT = ROOT / "projects/stackeddeck"
EXAMPLES = PROJECT / "screen/examples.json"


def expand_examples():
    lines = []
    for path in sorted((PROJECT / "decks").glob("*.deck")):
        about = path.read_text(encoding="utf-8").splitlines()[0].removeprefix("//").strip()
        lines.append(json.dumps({"name": path.stem, "about": about, "cards": read_deck(path)}))
    return "[\n  " + ",\n  ".join(lines) + "\n]\n"


if __name__ == "__main__":
    EXAMPLES.write_text(expand_examples(), encoding="utf-8")
