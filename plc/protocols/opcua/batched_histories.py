"""The history of small tags, sorted out for many scans at once.

A step in Python for each changed tag in each scan costs more than all of a SCADA's polling. So neighbours in memory
form a batch, which notes one row for each scan that changes any of them: the record's head, then all their bytes.

    row 0            aaaa bbbb    as they were after the last sorting
    row 1    head 1  aaaa BBBB
    row 2    head 2  AAAA BBBB    so `a` gets a record from row 2, and `b` one from row 1

When there are enough rows, or a client asks, each tag's records are cut from them a column at a time.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

from plc.model.paged import Image, Span
from plc.model.program import Tag
from plc.protocols.opcua.history import RECORD_HEAD, History

SMALL_TAG_BYTES = 8
_BATCH_BYTES = 256  # of the image, for the values, and as many for the qualities
_ROWS = range(48, 80)  # batches differ in this, so that they are not all sorted out after the same scan


class _Batch:
    def __init__(self, histories: list[History], most_rows: int) -> None:
        self.histories = histories
        spans = [history.tag.spans for history in histories]
        self.values = _cover([value for value, *_ in spans])
        self.qualities = _cover([each for _, *quality in spans for each in quality])
        self._row_bytes = RECORD_HEAD.size + sum(span.stop - span.start for span in (self.values, self.qualities))
        self.most_bytes = most_rows * self._row_bytes
        self.rows, self.latest = bytearray(), b""

    def start_from(self, image: Image) -> None:
        self.latest = image[self.values] + image[self.qualities]
        self.rows = bytearray(RECORD_HEAD.size) + self.latest

    def sort_out(self) -> None:
        step, as_number = self._row_bytes, int.from_bytes
        rows, count = self.rows[step:], len(self.rows) // step - 1
        if count < 1:
            return
        differences = (as_number(rows) ^ as_number(self.rows[:-step])).to_bytes(len(rows))
        del self.rows[:-step]
        with_heads: dict[int, bytearray] = {}  # by their size, records that lack only the tag's own bytes
        for history in self.histories:
            columns, size, changed = self._columns(history.tag), history.record_size, 0
            for column in columns:
                changed |= as_number(differences[column::step])
            if not changed:
                continue
            if (records := with_heads.get(size)) is None:
                records = with_heads[size] = bytearray(count * size)
                for column in range(RECORD_HEAD.size):
                    records[column::size] = rows[column::step]
            for place, column in enumerate(columns, RECORD_HEAD.size):
                records[place::size] = rows[column::step]
            if 0 in (is_new := changed.to_bytes(count)):
                history.records += b"".join(compress(struct.unpack(f"{size}s" * count, records), is_new))
            else:
                history.records += records
            del history.records[: -history.capacity]

    def _columns(self, tag: Tag) -> list[int]:
        """Where a row has the tag's value and quality."""
        shifts = RECORD_HEAD.size - self.values.start, self._row_bytes - self.qualities.stop
        return [at + shift for span, shift in zip(tag.spans, shifts, strict=False) for at in range(*span)]


class BatchedHistories:
    """`earlier` gives what a tag's history was before an online change. `take_whole` must come before `take`."""

    def __init__(self, tags: Sequence[Tag], depth: int, earlier: Callable[[str], History | None]) -> None:
        self._batches = [
            _Batch([History(tag, depth, earlier(tag.name)) for tag in members], _ROWS[number % len(_ROWS)])
            for number, members in enumerate(_neighbours(tags))
        ]
        self._by_name = {each.tag.name.casefold(): (batch, each) for batch in self._batches for each in batch.histories}

    def take(self, image: Image, head: bytes) -> None:
        """For an image that follows the last one, in the same mode. `head` is a `RECORD_HEAD`."""
        for batch in self._batches:
            if (latest := image[batch.values] + image[batch.qualities]) != batch.latest:
                batch.latest = latest
                batch.rows += head + latest
                if len(batch.rows) > batch.most_bytes:
                    batch.sort_out()

    def take_whole(self, image: Image, in_fault: bool, time_of: Callable[[Tag], int]) -> None:
        """For any other image, in which each tag may have a time of its own."""
        for batch in self._batches:
            batch.sort_out()
            batch.start_from(image)
            for history in batch.histories:
                data = b"".join(image[start:stop] for start, stop in history.tag.spans)
                history.add_if_new(time_of(history.tag), in_fault, data)

    def history(self, name: str) -> History | None:
        if (found := self._by_name.get(name.casefold())) is None:
            return None
        found[0].sort_out()
        return found[1]


def _cover(spans: Sequence[Span]) -> slice:
    return slice(min(start for start, _ in spans), max(stop for _, stop in spans)) if spans else slice(0, 0)


def _neighbours(tags: Sequence[Tag]) -> Iterator[list[Tag]]:
    members: list[Tag] = []
    first_quality: int | None = None
    for tag in sorted(tags, key=lambda tag: tag.offset):
        quality = tag.quality_offset
        is_far = quality is not None and first_quality is not None and abs(quality - first_quality) > _BATCH_BYTES
        if members and (is_far or tag.offset - members[0].offset > _BATCH_BYTES):
            yield members
            members, first_quality = [], None
        members.append(tag)
        first_quality = quality if first_quality is None else first_quality
    if members:
        yield members
