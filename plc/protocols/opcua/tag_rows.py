"""The DataValues of many tags, kept from one Read to the next and brought up to date a column at a time.

One list holds five pieces for each tag, so a column is a slice of it with a step, and the reply is its join:

    mask and type, value, status, source timestamp, server timestamp, mask and type, value, ...

`Moment.data_value` is the plain way to the same bytes.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence

from plc.core.requests import Mode
from plc.protocols.opcua.change_times import Marks
from plc.protocols.opcua.cutter import Cutter
from plc.protocols.opcua.read_items import Moment
from plc.protocols.opcua.values import InImage, status

_PIECES = 5
_HEADS, _VALUES, _STATUSES, _SOURCE_TIMES, _SERVER_TIMES = (slice(first, None, _PIECES) for first in range(_PIECES))
_TIME_BYTES = 8
_SHORT_MARKS = 256


class TagRows:
    """Of tags in one program, none of them an array of strings, and always with the same timestamps."""

    def __init__(self, tags: Sequence[InImage], mask: bytes) -> None:
        self._count = count = len(tags)
        self._pieces = [b""] * (count * _PIECES)
        heads = {prefix: mask + (prefix or b"") for prefix in {tag.prefix for tag in tags}}
        self._pieces[_HEADS] = [heads[tag.prefix] for tag in tags]
        self._converted = [(row, tag.encode) for row, tag in enumerate(tags) if tag.prefix is None]
        self._texts = [row for row, tag in enumerate(tags) if tag.text_width]
        self._values, self._qualities = Cutter([tag.span for tag in tags]), Cutter([tag.quality_span for tag in tags])
        self._value_times, self._quality_times = _LatestChanges(self._values), _LatestChanges(self._qualities)
        self._pack_times, self._split_times = struct.Struct(f"<{count}q").pack, struct.Struct("8s" * count).unpack
        self._raws: Sequence[bytes] = [b""] * count
        self._text_bytes: list[tuple[int, int]] = []  # each string's row, and its length with the zero that ends it
        self._shown: tuple[tuple[bytes, ...], bool] | None = None  # the qualities, and whether it was in FAULT
        self._frames = -1

    def update(self, moment: Moment, frames: int) -> None:
        """`frames` counts the link's frames, of which the moment has the newest."""
        if frames != self._frames:
            self._update_values(moment)
            self._update_statuses(moment)
            if moment.has_source_time:
                self._update_source_times(moment.change_times.marks())
            self._frames = frames
        if moment.server_time:
            self._pieces[_SERVER_TIMES] = [moment.server_time] * self._count

    def joined(self, rows: slice) -> bytes:
        is_all = rows.stop - rows.start == self._count
        return b"".join(self._pieces if is_all else self._pieces[rows.start * _PIECES : rows.stop * _PIECES])

    def _update_values(self, moment: Moment) -> None:
        raws, before = self._values.cut(moment.frame.image), self._raws
        if raws == before:
            return
        values, old_values = list(raws), self._pieces[_VALUES]
        for row, encode in self._converted:
            values[row] = old_values[row] if raws[row] == before[row] else encode(raws[row])
        self._pieces[_VALUES], self._raws = values, raws
        self._text_bytes = [(row, raws[row].find(0) + 1) for row in self._texts]

    def _update_statuses(self, moment: Moment) -> None:
        qualities, in_fault = shown = self._qualities.cut(moment.frame.image), moment.frame.mode is Mode.FAULT
        if shown != self._shown:
            statuses = {quality: status(quality, in_fault) for quality in set(qualities)}
            self._pieces[_STATUSES], self._shown = list(map(statuses.__getitem__, qualities)), shown

    def _update_source_times(self, marks: Marks) -> None:
        values, qualities = self._value_times, self._quality_times
        if values.follow(marks, self._text_bytes) | qualities.follow(marks, ()):
            times = [one if one > other else other for one, other in zip(values.times, qualities.times, strict=True)]
            self._pieces[_SOURCE_TIMES] = self._split_times(self._pack_times(*times))


class _LatestChanges:
    """For each of a cutter's spans, when it last changed, or else when FAULT last began or ended, if that is later.

    Tags that change in the same scans have the same marks, so each pattern of marks is worked out only once."""

    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._era: tuple[int, int] | None = None  # for which the settled times hold
        self._numbers: tuple[bytes, ...] = ()
        self._settled: list[int] = []
        self.times: list[int] = []

    def follow(self, marks: Marks, lengths: Sequence[tuple[int, int]]) -> bool:
        """Says whether the times may have changed. Of the spans in `lengths`, only so many bytes count.

        A string whose length changes gets a mark within that length, so its settled time is not needed again."""
        numbers, floor = self._cutter.cut(marks.recent), marks.fault_time
        if self._era != (marks.round, floor):
            settled = _shortened(self._cutter.cut(marks.settled, _TIME_BYTES), lengths, _TIME_BYTES)
            latest = {each: max(_latest_settled(each, marks), floor) for each in set(settled)}
            self._era, self._settled = (marks.round, floor), list(map(latest.__getitem__, settled))
        elif numbers == self._numbers:
            return False
        counted = _shortened(numbers, lengths, 1)
        latest = {each: max(marks.times[last], floor) for each in set(counted) if (last := _last_number(each, marks))}
        self._numbers, self.times = numbers, list(map(latest.get, counted, self._settled))
        return True


def _last_number(numbers: bytes, marks: Marks) -> int:
    """The greatest of them, or 0. In an array's marks, a search for each number is faster than a look at each byte."""
    if len(numbers) <= _SHORT_MARKS:
        return max(numbers) if numbers else 0
    if numbers == bytes(len(numbers)):
        return 0
    return next(number for number in reversed(range(len(marks.times))) if number in numbers)


def _latest_settled(times: bytes, marks: Marks) -> int:
    return max(memoryview(times).cast("q")) or marks.start if times else 0


def _shortened(spans: Sequence[bytes], lengths: Sequence[tuple[int, int]], width: int) -> Sequence[bytes]:
    shortened = list(spans)
    for place, length in lengths:
        shortened[place] = spans[place][: length * width]
    return shortened
