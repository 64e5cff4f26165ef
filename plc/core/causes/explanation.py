"""The answer to "why?" as plain data: the part of a chain that is worth showing, and all its root causes."""

from __future__ import annotations

import heapq
import re
from collections import deque
from typing import Any

from plc.core.causes.accounts import End
from plc.core.causes.chain import MOST_LINKS, Chain, Link
from plc.core.past.past import Past

Json = dict[str, Any]

USUAL_SIZE = 40  # links
DEEPEST = 100
_KINDS = list(End)
_DULL = _KINDS[_KINDS.index(End.INITIAL) : _KINDS.index(End.UNTRACED)]
_FOLDERS = re.compile(r".*[/\\]|^bundled:")


def explain(past: Past, name: str, place: int, after: int = 0, depth: int | None = None) -> Json:
    """With `depth` it shows all links down to that level, and else the `USUAL_SIZE` that tell most."""
    chain = Chain(past, name, place, after, MOST_LINKS)
    links = _nearest_first(chain.top)
    shown = {link for link, level in links.items() if level <= depth} if depth else _most_telling(links)
    tree = _Tree(past, shown)
    top = tree.link(chain.top, False, 0)
    causing = _nearest_first(chain.top, without_keeping=True)
    roots = [tree.root(link, link not in causing) for link in links if link.account.origin]
    roots.sort(key=lambda root: (root["keeps"], _KINDS.index(End(root["kind"])) >= _KINDS.index(End.RANDOM), -root["place"]))
    return {
        "signal": chain.top.name,
        "scan": past.scan_of(place),
        "place": place,
        "chain": top,
        "roots": roots,
        "links": len(links),
        "shown": len(tree.numbers),
        "not_followed": sum(not link.is_followed for link in links),
    }


def _causes(link: Link) -> list[tuple[Link, bool]]:
    """A constant from inside a macro or an instance is left out, where there is another cause."""

    def is_constant(cause: Link) -> bool:
        return "." in cause.name and cause.account.origin is not None and cause.account.origin.kind is End.CONSTANT

    return [each for each in link.causes if not is_constant(each[0])] or link.causes


def _nearest_first(top: Link, without_keeping: bool = False) -> dict[Link, int]:
    levels, waiting = {top: 0}, deque([top])
    while waiting:
        link = waiting.popleft()
        for cause, keeps in _causes(link):
            if cause not in levels and not (keeps and without_keeping):
                levels[cause] = levels[link] + 1
                waiting.append(cause)
    return levels


def _most_telling(levels: dict[Link, int]) -> set[Link]:
    """The top's own causes, then the ways to what somebody did, latest first, and then the links nearest to the top."""
    ways = {cause: link for link in reversed(levels) for cause, _ in _causes(link) if levels[cause] > levels[link]}
    shown = set([link for link, level in levels.items() if level <= 1][:USUAL_SIZE])
    roots = (link for link in levels if link.account.origin and link.account.origin.kind not in _DULL)
    for root in sorted(roots, key=lambda each: (not (each.account.origin and each.account.origin.who), -each.place)):
        way = [root]
        while way[-1] not in shown:
            way.append(ways[way[-1]])
        if len(shown) + len(way) - 1 <= USUAL_SIZE * 3 // 4:
            shown.update(way)
    rest = [(level, order, link) for order, (link, level) in enumerate(levels.items()) if link not in shown]
    for _, _, link in heapq.nsmallest(USUAL_SIZE - len(shown), rest, key=lambda each: each[:2]):
        shown.add(link)
    return shown


class _Tree:
    def __init__(self, past: Past, shown: set[Link]) -> None:
        self._past, self._shown = past, shown
        self.numbers: dict[Link, int] = {}

    def _value(self, link: Link) -> Json:
        return {
            "signal": link.name,
            "of": link.aspect.value,
            "value": link.value,
            "text": link.text,
            "quality": link.quality.label,
            "scan": self._past.scan_of(link.place),
            "place": link.place,
            "when": "always" if link.is_unchanged else "since" if link.is_lasting else "in",
            "passing": link.is_passing,
        }

    def _end(self, link: Link) -> Json | None:
        if (origin := link.account.origin) is None:
            return None
        scan = None if origin.place is None else self._past.scan_of(origin.place)
        return {"kind": origin.kind.value, "says": origin.text, "who": origin.who or None, "entered": scan}

    def root(self, link: Link, keeps: bool) -> Json:
        return self._value(link) | (self._end(link) or {}) | {"keeps": keeps}

    def link(self, link: Link, keeps: bool, level: int) -> Json:
        told = self._value(link) | {"keeps": keeps, "repeats": link in self.numbers}
        told["id"] = self.numbers.setdefault(link, len(self.numbers) + 1)
        account, causes = link.account, [] if told["repeats"] else _causes(link)
        start = account.source.start if account.source else None
        shown = [each for each in causes if each[0] in self._shown and level < DEEPEST]
        return told | {
            "block": account.block or None,
            "file": start and _FOLDERS.sub("", start.file),
            "path": start and start.file,
            "line": start and start.line,
            "notes": account.notes,
            "end": self._end(link),
            "causes": [self.link(*each, level + 1) for each in shown],
            "more": not told["repeats"] and (len(shown) < len(causes) or not link.is_followed),
        }
