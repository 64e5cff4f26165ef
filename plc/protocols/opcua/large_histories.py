"""The history of tags that are so large that a copy for each change would take longer than the cycle.

A record holds a part of the image itself, and so shares with the others all the pages that have not changed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from plc.model.page_selection import ChangeFinder
from plc.model.paged import Image, PagedBytes, are_equal, part_of
from plc.model.program import Tag
from plc.protocols.opcua.history import RECORD_HEAD, History


class _Record(NamedTuple):
    time: int
    in_fault: bool
    parts: list[Image]  # the value, and the quality if the tag has one


class LargeHistories:
    """`earlier` gives what a tag's history was before an online change."""

    def __init__(self, tags: Sequence[Tag], depth: int, earlier: Callable[[str], History | None]) -> None:
        self._depth = depth
        self._rings = {tag.name.casefold(): (tag, deque(_carried(tag, depth, earlier), depth)) for tag in tags}
        self._finder = ChangeFinder((ring, ring[0].spans) for ring in self._rings.values())
        self._last: tuple[Image, bool] | None = None

    def take(self, image: Image, time: int, in_fault: bool) -> None:
        last, self._last = self._last, (image, in_fault)
        is_sure = last is not None and last[1] == in_fault
        for tag, records in self._finder.changed(last[0], image) if last and is_sure else self._rings.values():
            parts = [part_of(image, *span) for span in tag.spans]
            if is_sure or not (
                records and records[-1].in_fault == in_fault and all(map(are_equal, records[-1].parts, parts))
            ):
                records.append(_Record(time, in_fault, parts))

    def history(self, name: str) -> History | None:
        """A copy, as it is now."""
        if name.casefold() not in self._rings:
            return None
        tag, records = self._rings[name.casefold()]
        history = History(tag, self._depth)
        for time, in_fault, parts in records:
            history.records += b"".join([RECORD_HEAD.pack(time, in_fault), *map(bytes, parts)])
        return history


def _carried(tag: Tag, depth: int, earlier: Callable[[str], History | None]) -> list[_Record]:
    history, records = History(tag, depth, earlier(tag.name)), []
    for start in range(0, len(history.records), history.record_size):
        parts, at = list[Image](), start + RECORD_HEAD.size
        for first, end in tag.spans:
            parts.append(PagedBytes.of(history.records[at : (at := at + end - first)]))
        time, in_fault = RECORD_HEAD.unpack_from(history.records, start)
        records.append(_Record(time, in_fault, parts))
    return records
