"""One entry under `elements`, and what its keys may refer to."""

from __future__ import annotations

import math
from dataclasses import field

from plc.frontend.screen.files import ScreenFiles
from plc.frontend.screen.picture import Drawn, Picture
from plc.frontend.screen.scope import Scope
from plc.frontend.screen.terms import Sort, Term
from plc.frontend.yaml import fields
from plc.frontend.yaml.nodes import Mapping, Node, Sequence
from plc.model.datatypes import LREAL, TIME
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Report
from plc.model.values import MILLISECOND

MAX_DECIMALS = 15


@dataclass
class Surroundings:
    """What all the pages of a screen share, and what they ask of the web server."""

    files: ScreenFiles
    report: Report
    links: dict[str, str] = field(default_factory=dict)  # addresses from the screen's own, by the names of pages
    trended: dict[str, int] = field(default_factory=dict)
    probed: dict[str, None] = field(default_factory=dict)

    def trend(self, name: str, span: int) -> None:
        self.trended[name] = max(span, self.trended.get(name, 0))


@dataclass(frozen=True)
class Binding:
    settings: Mapping
    drawn: Drawn
    picture: Picture
    file: str  # the name of the screen file in which it is written
    scope: Scope
    around: Surroundings

    def node(self, key: str) -> Node:
        return self.settings.need(key, "…")

    def decimals(self) -> int | None:
        node = self.settings.get("decimals")
        return None if node is None else fields.read_number(node, 0, MAX_DECIMALS)

    def range_of(self, term: Term) -> list[float]:
        """Without the key `range`, the tag's own limits."""
        if node := self.settings.get("range"):
            return read_range(node, term.sort)
        tag, unit = term.tag, MILLISECOND if term.sort is Sort.TIME else 1
        if tag and tag.minimum is not None and tag.maximum is not None and -1e300 < tag.minimum < tag.maximum < 1e300:
            return [tag.minimum / unit, tag.maximum / unit]
        if term.sort is Sort.TRUTH or (tag and tag.unit == "%"):
            return [0, 1 if term.sort is Sort.TRUTH else 100]
        hint = "Add it, as in 'range: [0, 100]', or give the tag a 'min' and a 'max'."
        raise Mistake("E202", "'range' is missing", self.settings, hint)


def read_pair(node: Node, example: str, sort: Sort = Sort.NUMBER) -> list[float]:
    if not (isinstance(node, Sequence) and len(node.items) == 2):
        raise Mistake("E203", "expected a list of two values here", node, f"Write it like '{example}'.")
    is_time = sort is Sort.TIME
    pair = [
        fields.read_value(item, TIME if is_time else LREAL, {}) / (MILLISECOND if is_time else 1) for item in node.items
    ]
    if not all(map(math.isfinite, pair)):
        raise Mistake("E205", "both values must be finite", node, f"Write it like '{example}'.")
    return pair


def read_range(node: Node, sort: Sort) -> list[float]:
    pair = read_pair(node, "[0, 100]", sort)
    if pair[0] == pair[1]:
        raise Mistake("E205", "the range is empty", node, "Write two different values, as in '[0, 100]'.")
    return pair
