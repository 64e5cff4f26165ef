"""docs/tutorial.md as steps, and the edits that a reader makes to follow them.

The sentence before a listing says what to do with it, to the reader and to this module alike.
"""

import re
from dataclasses import dataclass

from tests.support import ROOT

PAGE = ROOT / "docs" / "tutorial.md"


@dataclass
class Listing:
    sentence: str
    language: str
    text: str

    def commands(self):
        """Each command of a console listing, with the output that the page shows."""
        return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", self.text, re.MULTILINE)

    def edit(self, folder):
        if saved := re.fullmatch(r"Save this as `(.+)`:", self.sentence):
            (folder / saved[1]).write_text(self.text, encoding="utf-8")
            return
        order = re.fullmatch(r"(Add|Replace) [\w ]+? (?:above the block `(\w+)` in|to|in) `(.+)`:", self.sentence)
        assert order, f"the page does not say what to do with the listing after {self.sentence!r}"
        verb, above, path = order[1], order[2], folder / order[3]
        sections = _entries(path.read_text(encoding="utf-8"), indent=0)
        for name, addition in _entries(self.text, indent=0).items():
            sections[name] = _merged(sections[name], addition, verb, above) if name in sections else addition
        path.write_text("".join(sections.values()), encoding="utf-8")


def steps(page=PAGE):
    """The listings of each numbered step, by its title."""
    parts = re.split(r"^## (.*)\n", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {title: _listings(text) for title, text in zip(parts[1::2], parts[2::2], strict=True) if "```" in text}


def _listings(text):
    found = re.findall(r"(.*?)^```(\w+)\n(.*?)^```\n", text, re.DOTALL | re.MULTILINE)
    return [Listing(" ".join(re.split(r"\.\s|\n\n", prose.strip())[-1].split()), *rest) for prose, *rest in found]


def _entries(text, indent):
    """The text of each YAML key at this indent, with all that is under it."""
    starts = list(re.finditer(rf"^ {{{indent}}}(\w+):", text, re.MULTILINE))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    return {start[1]: text[start.start() : end] for start, end in zip(starts, ends, strict=True)}


def _merged(section, addition, verb, above):
    old, new = _entries(section, indent=2), _entries(addition, indent=2)
    if verb == "Replace":
        assert new.keys() <= old.keys(), f"there is no {new.keys() - old.keys()} to replace"
        entries = list((old | new).values())
    else:
        place = list(old).index(above) if above else len(old)
        entries = list(old.values())
        entries[place:place] = new.values()
    return section.splitlines(keepends=True)[0] + "".join(entries)
