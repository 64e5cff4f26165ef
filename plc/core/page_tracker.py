"""Keeps a copy of a large memory up to date, and looks only at the pages that may have been written."""

from __future__ import annotations

from typing import NamedTuple

from plc.model.paged import PAGE, Image, PagedBytes, pages_of


class Region(NamedTuple):
    """The memory of one program, which may be a member of a system."""

    base: int
    marks: range  # where in the whole memory its code marks the pages that it writes, as `plc.ir.page_marks` has it
    hot: list[int]  # the pages that it writes with no mark


class PagePlan(NamedTuple):
    regions: list[Region]  # of the programs that mark their writes
    hot: list[int]  # the other pages that may be written unannounced


class PageTracker:
    """From its first copy on, whoever else writes to a page that is not hot must call `touch`."""

    def __init__(self, memory: bytearray, plan: PagePlan) -> None:
        self._memory, self._regions = memory, {region.base: region for region in plan.regions}
        self._hot = {*plan.hot, *(page for region in plan.regions for page in region.hot)}
        self._copy, self._touched = PagedBytes(len(memory)), set(pages_of(0, len(memory)))

    def touch(self, start: int, stop: int) -> None:
        self._touched.update(pages_of(start, min(stop, len(self._memory))))

    def copy(self) -> PagedBytes:
        """Of the memory as it is now. It clears the marks first, so it equals the memory of code that sets none."""
        for region in self._regions.values():
            self._take_marks(region)
        return self._follow(self._hot)

    def copy_of_member(self, start: int, stop: int) -> Image:
        """It does not look at what the other members have written."""
        if (region := self._regions.get(start)) is None:
            return bytes(self._memory[start:stop])
        self._take_marks(region)
        return self._follow({*region.hot}).part(start, stop)

    def _take_marks(self, region: Region) -> None:
        memory, first, end = self._memory, region.marks.start, region.marks.stop
        at = memory.find(1, first, end)
        while at >= 0:
            if (past := memory.find(0, at, end)) < 0:
                past = end
            memory[at:past] = bytes(past - at)
            self.touch(at, past)  # the copy of a neighbour may have caught these marks
            # A write may end in the page after the one that it marks.
            self.touch(region.base + (at - first) * PAGE, region.base + (past + 1 - first) * PAGE)
            at = memory.find(1, past, end)

    def _follow(self, hot: set[int]) -> PagedBytes:
        self._copy = self._copy.following(self._memory, hot | self._touched)
        self._touched.clear()
        return self._copy
