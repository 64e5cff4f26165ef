"""The answer to "why?" as plain data: the part of a chain that is worth showing, and all its root causes."""

from __future__ import annotations

import gc
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from plc.core.causes.accounts import End
from plc.core.causes.chain import MOST_REMOTE, SMALL, Chain, Link, remoteness
from plc.core.past.past import Past

Json = dict[str, Any]

USUAL_SIZE = 32  # links
_LEVELS_A_REMOVE = 2
DEEPEST = 100
_KINDS = list(End)
_DULL = _KINDS[_KINDS.index(End.INITIAL) : _KINDS.index(End.UNTRACED)]
_FOLDERS = re.compile(r".*[/\\]|^bundled:")


def explain(past: Past, name: str, place: int, after: int = 0, depth: int | None = None) -> Json:
    """With `depth` it shows all links down to that level, and else at most the `USUAL_SIZE` that tell most."""
    with _few_collections():
        whole = Chain(past, name, place, after, depth or 0)
    top = whole.top
    _fold_output(top)
    levels = _levels(top)
    is_large = not depth and len(levels) > 2 * USUAL_SIZE
    if folds := is_large and any(link.nesting > top.nesting for link in levels):
        _fold_insides(top, levels)
        levels = _levels(top)
    farthest = 1 if is_large else MOST_REMOTE
    shown = {link for link, level in levels.items() if level <= depth} if depth else _most_telling(levels, farthest)
    tree, causing = _Tree(past, shown, bool(depth)), _levels(top, without_keeping=True)
    chain = tree.link(top, False, 0)
    ends = (link for link in levels if link.account.origin and (link in shown or link.remoteness <= farthest))
    roots = {
        (link.name, link.aspect, link.place): tree.root(link, link not in causing)
        for link in sorted(ends, key=lambda each: (_is_dull(each), each.remoteness, -each.place))
    }
    earliest = min((link.place for link in shown if link.account.source and not link.is_unchanged), default=None)
    return {
        "signal": top.name,
        "scan": past.scan_of(place),
        "place": place,
        "chain": chain,
        "without_insides": folds,
        "at_limit": whole.is_at_limit,
        "has_earlier_program": earliest is not None and past.at(earliest).generation != whole.moment.generation,
        "roots": list(roots.values()),
    }


@contextmanager
def _few_collections() -> Iterator[None]:
    """A trace is very many small objects that all stay, and looking through them for garbage doubles the time."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], 200_000), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _fold_output(top: Link) -> None:
    """An output that is named after its block is told as one link with that block."""
    wire = top.causes[0][0] if top.causes and not top.account.block else top
    if wire.name == f"{top.name}.out" and wire.value == top.value and wire.is_followed:
        top.account, top.causes = wire.account, wire.causes + top.causes[1:]


def _fold_insides(top: Link, links: Iterable[Link]) -> None:
    """Leaves out what lies deeper in macros and instances than the top does, and joins what that led to."""

    def is_inside(link: Link) -> bool:
        return link.nesting > top.nesting and _is_dull(link)

    for link in [each for each in links if not is_inside(each)]:
        waiting, seen, link.causes = link.causes[::-1], {link}, []
        while waiting:
            cause, keeps = waiting.pop()
            if cause not in seen:
                seen.add(cause)
                link.has_more |= is_inside(cause) and not cause.is_followed
                if is_inside(cause):
                    weighty = [
                        each for each in cause.causes if each[0].value is not False or not remoteness(cause, *each)
                    ]
                    waiting += [(each, keeps or also) for each, also in reversed(weighty)]
                else:
                    link.causes.append((cause, keeps))


def _is_dull(link: Link) -> bool:
    return link.account.origin is None or link.account.origin.kind in _DULL


def _causes(link: Link) -> list[tuple[Link, bool]]:
    """A constant from inside a macro or an instance is left out, where there is another cause."""

    def is_constant(cause: Link) -> bool:
        return "." in cause.name and cause.account.origin is not None and cause.account.origin.kind is End.CONSTANT

    return [each for each in link.causes if not is_constant(each[0])] or link.causes


def _levels(top: Link, without_keeping: bool = False) -> dict[Link, int]:
    levels, waiting = {top: 0}, deque([top])
    while waiting:
        link = waiting.popleft()
        for cause, keeps in _causes(link):
            if cause not in levels and not (keeps and without_keeping):
                levels[cause] = levels[link] + 1
                waiting.append(cause)
    return levels


def _most_telling(levels: dict[Link, int], farthest: int) -> set[Link]:
    """First the whole way to each thing that somebody did, as far as there is room, and then the nearest links."""
    if len(levels) <= SMALL // 2:
        return set(levels)
    nearest = sorted(levels, key=lambda each: (each.remoteness, each.level, levels[each]))
    rank = {link: at for at, link in enumerate(nearest)}
    ways = {cause: link for link in reversed(nearest) for cause, _ in _causes(link) if rank[link] < rank[cause]}
    shown = set([link for link, level in levels.items() if level <= 1][:USUAL_SIZE])

    def show(link: Link, most: int) -> None:
        way = [link]
        while way[-1] not in shown and way[-1] in ways:
            way.append(ways[way[-1]])
        if way[-1] in shown and len(shown) + len(way) - 1 <= most:
            shown.update(way)

    roots = [link for link in nearest if not _is_dull(link)]
    for root in sorted(roots, key=lambda each: not (each.account.origin and each.account.origin.who)):
        show(root, USUAL_SIZE if root.remoteness <= farthest else 0)
    for link in sorted(nearest, key=lambda each: levels[each] + _LEVELS_A_REMOVE * each.remoteness):
        is_filler = link.remoteness > 1 and link.is_unchanged and ways.get(link, link).remoteness > 1
        show(link, 0 if is_filler or link.remoteness > farthest + 1 else USUAL_SIZE)
    return shown


class _Tree:
    def __init__(self, past: Past, shown: set[Link], is_whole: bool) -> None:
        self._past, self._shown, self._is_whole = past, shown, is_whole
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
            "when": "start" if link.is_unchanged else "since" if link.is_lasting else "in",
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
            "whole": link.whole or link.name,
            "block": account.block or None,
            "file": start and _FOLDERS.sub("", start.file),
            "path": start and start.file,
            "line": start and start.line,
            "notes": account.notes,
            "end": self._end(link),
            "causes": [self.link(*each, level + 1) for each in shown if self._is_worth_a_line(link, *each)],
            "more": not told["repeats"] and (len(shown) < len(causes) or link.has_more or not link.is_followed),
        }

    def _is_worth_a_line(self, link: Link, cause: Link, keeps: bool) -> bool:
        """A mere absence is told once."""
        return self._is_whole or cause not in self.numbers or remoteness(link, cause, keeps) < 2
