"""Tells whether two large images differ in some of their bytes, at the cost of the pages that have changed."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Generic, TypeVar

from plc.model.paged import PAGE, Image, Span, changed_pages, joined, page_of, pages_of

Item = TypeVar("Item")


class Selection:
    def __init__(self, spans: Iterable[Span], but_for: Iterable[Span] = ()) -> None:
        self._spans, self._left_out = joined(spans), joined(but_for)
        self._pickers: dict[int, Callable[[bytes], object]] = {}  # by the number of a page

    def pages(self) -> set[int]:
        return {number for span in self._spans for number in pages_of(*span)}

    def differs(self, old: Image, new: Image) -> bool:
        return any(self.differs_on(each, page_of(old, each), page_of(new, each)) for each in changed_pages(old, new))

    def differs_on(self, number: int, old_page: bytes, new_page: bytes) -> bool:
        pick = self._pickers.get(number) or self._picker(number)
        return pick(old_page) != pick(new_page)

    def _picker(self, number: int) -> Callable[[bytes], object]:
        chosen, base = bytearray(PAGE), number * PAGE
        for spans, flag in ((self._spans, b"\1"), (self._left_out, b"\0")):
            first, end = bisect_right(spans, base, key=itemgetter(1)), bisect_left(spans, (base + PAGE,))
            for start, stop in spans[first:end]:
                start, stop = max(0, start - base), min(PAGE, stop - base)
                chosen[start:stop] = flag * (stop - start)
        parts = [slice(*run.span()) for run in re.finditer(b"\1+", chosen)]
        pick = self._pickers[number] = itemgetter(*parts or [slice(0)])
        return pick


class ChangeFinder(Generic[Item]):
    """Of many items, each with its own bytes, it finds those whose bytes differ."""

    def __init__(self, items: Iterable[tuple[Item, Iterable[Span]]]) -> None:
        self._items: list[Item] = []
        self._by_page: dict[int, list[tuple[int, Selection]]] = {}
        for item, spans in items:
            entry = len(self._items), Selection(spans)
            self._items.append(item)
            for number in entry[1].pages():
                self._by_page.setdefault(number, []).append(entry)

    def changed(self, old: Image, new: Image) -> list[Item]:
        """In the order in which they were given."""
        found: set[int] = set()
        for number in changed_pages(old, new):
            before, after = page_of(old, number), page_of(new, number)
            for place, selection in self._by_page.get(number, ()):
                if place not in found and selection.differs_on(number, before, after):
                    found.add(place)
        return [self._items[place] for place in sorted(found)]
