"""Keeps a copy of a large memory up to date, and looks only at the pages that may have been written."""

from __future__ import annotations

from typing import NamedTuple

from plc.model.clearing import Clearing
from plc.model.paged import PAGE, Image, PagedBytes, pages_of


class Region(NamedTuple):
    """The memory of one program, which may be a member of a system. Its offsets count from the start of the whole."""

    base: int
    marks: range  # where its code marks the pages that it writes, as `plc.ir.page_marks` has it
    hot: list[int]  # the pages that it writes with no mark
    clearings: list[Clearing]  # which it carries out only on marked pages


class PagePlan(NamedTuple):
    regions: list[Region]  # of the programs that mark their writes
    hot: list[int]  # the other pages that may be written unannounced


class _Marks:
    """Those of one region, whose pages count from its base. A page keeps its mark while a clearing has work there."""

    def __init__(self, memory: bytearray, region: Region) -> None:
        self._memory, self._base, self._table, self.hot = memory, region.base, region.marks, set(region.hot)
        self._clearings: dict[int, list[Clearing]] = {}
        for clearing in region.clearings:
            for page in self._own_pages(*clearing.span):
                self._clearings.setdefault(page, []).append(clearing)
        hot = {own for page in region.hot for own in self._own_pages(page * PAGE, (page + 1) * PAGE)}
        self._always = hot & self._clearings.keys()
        self._kept: list[int] = []
        self.set_for_clearings(0, len(memory))

    def _own_pages(self, start: int, stop: int) -> range:
        return pages_of(max(0, start - self._base), min(stop - self._base, len(self._table) * PAGE))

    def set_for_clearings(self, start: int, stop: int) -> None:
        for page in self._own_pages(start, stop) if self._clearings else ():
            if page in self._clearings:
                self._memory[self._table.start + page] = 1

    def take(self, touched: set[int]) -> None:
        """Clears them all, and adds the pages of the whole memory that they stand for."""
        memory, base, first, end = self._memory, self._base, self._table.start, self._table.stop
        at, self._kept = memory.find(1, first, end), [*self._always]
        while at >= 0:
            if (past := memory.find(0, at, end)) < 0:
                past = end
            memory[at:past] = bytes(past - at)
            touched.update(pages_of(at, past))  # the copy of a neighbour may have caught these marks
            pages = range(at - first, past - first + 1)  # a write may end in the page after the one that it marks
            touched.update(pages_of(base + pages.start * PAGE, min(base + pages.stop * PAGE, len(memory))))
            if self._clearings:
                self._kept += filter(self._needs_clearing, pages)
            at = memory.find(1, past, end)

    def _needs_clearing(self, page: int) -> bool:
        clearings = () if page in self._always else self._clearings.get(page, ())
        return any(each.has_work(self._memory, self._base + page * PAGE) for each in clearings)

    def put_back_kept(self) -> None:
        for page in self._kept:
            self._memory[self._table.start + page] = 1


class PageTracker:
    """From its first copy on, whoever else writes to a page that is not hot must call `touch`."""

    def __init__(self, memory: bytearray, plan: PagePlan) -> None:
        self._memory, self._marks = memory, {region.base: _Marks(memory, region) for region in plan.regions}
        self._with_clearings = [self._marks[region.base] for region in plan.regions if region.clearings]
        self._hot = {*plan.hot, *(page for region in plan.regions for page in region.hot)}
        self._copy, self._touched = PagedBytes(len(memory)), set(pages_of(0, len(memory)))

    def touch(self, start: int, stop: int) -> None:
        self._touched.update(pages_of(start, stop))
        for marks in self._with_clearings:
            marks.set_for_clearings(start, stop)

    def copy(self) -> PagedBytes:
        """Of the memory as it is now, but with no marks, so it equals the memory of code that sets none."""
        return self._follow(list(self._marks.values()), self._hot)

    def copy_of_member(self, start: int, stop: int) -> Image:
        """It does not look at what the other members have written."""
        if (marks := self._marks.get(start)) is None:
            return bytes(self._memory[start:stop])
        return self._follow([marks], marks.hot).part(start, stop)

    def _follow(self, regions: list[_Marks], hot: set[int]) -> PagedBytes:
        for marks in regions:
            marks.take(self._touched)
        self._copy = self._copy.following(self._memory, hot | self._touched)
        self._touched.clear()
        for marks in regions:
            marks.put_back_kept()
        return self._copy
