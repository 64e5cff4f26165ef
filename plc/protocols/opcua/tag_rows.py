"""The DataValues of many tags, kept from one Read to the next and brought up to date a column at a time.

A tag's row is its mask, value, status and source timestamp. Each column is cut out of the image in one call, and is
encoded again only if it differs from the last time. `Moment.data_value` is the plain way to the same bytes.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from plc.core.requests import Mode
from plc.protocols.opcua.change_times import ChangeTimes, Marks
from plc.protocols.opcua.read_items import Moment
from plc.protocols.opcua.values import InImage, status
from plc.protocols.opcua.wire import int64

Cutter = Callable[[Any], tuple[Any, ...]]  # gives the slices of an image, or of anything laid out like one


class TagRows:
    """Of two tags or more, in one program, and always with the same timestamps."""

    def __init__(self, tags: Sequence[InImage]) -> None:
        self._encoders = [tag.encode for tag in tags]
        self._cut_values: Cutter = itemgetter(*[tag.span for tag in tags])
        self._cut_qualities: Cutter = itemgetter(*[tag.quality_span for tag in tags])
        self._source_times = _SourceTimes(tags, self._cut_values)
        self._raws: Sequence[bytes | None] = [None] * len(tags)
        self._qualities: tuple[Sequence[bytes], bool] | None = None
        self._values = self._statuses = self._rows = [b""] * len(tags)
        self._times: list[int] = []

    def at(self, moment: Moment) -> list[bytes]:
        image, in_fault = moment.frame.image, moment.frame.mode is Mode.FAULT
        raws, qualities = self._cut_values(image), self._cut_qualities(image)
        times = self._source_times.at(moment.change_times) if moment.has_source_time else self._times
        if (raws, (qualities, in_fault), times) == (self._raws, self._qualities, self._times):
            return self._rows
        if raws != self._raws:
            known = zip(raws, self._raws, self._values, self._encoders, strict=True)
            self._values = [value if raw == before else encode(raw) for raw, before, value, encode in known]
        if (qualities, in_fault) != self._qualities:
            statuses = {quality: status(quality, in_fault) for quality in set(qualities)}
            self._statuses = list(map(statuses.__getitem__, qualities))
        stamps = map(int64, times) if moment.has_source_time else itertools.repeat(b"")
        self._rows = list(map(b"".join, zip(itertools.repeat(moment.mask), self._values, self._statuses, stamps)))
        self._raws, self._qualities, self._times = raws, (qualities, in_fault), times
        return self._rows


class _SourceTimes:
    """`ChangeTimes.of` for each tag."""

    def __init__(self, tags: Sequence[InImage], cut_values: Cutter) -> None:
        self._values = _LatestChanges(cut_values)
        self._qualities = _LatestChanges(
            itemgetter(*[tag.quality_span if tag.quality_span.stop else tag.span for tag in tags])
        )
        self._texts = [(place, tag) for place, tag in enumerate(tags) if tag.text_width]
        self._era: tuple[int, int] | None = None
        self._times: list[int] = []

    def at(self, change_times: ChangeTimes) -> list[int]:
        marks, values, qualities = change_times.marks(), self._values, self._qualities
        old_values, old_qualities, old_times = values.numbers, qualities.numbers, self._times
        is_new_era, self._era = self._era != (marks.round, marks.fault_time), (marks.round, marks.fault_time)
        values.follow(marks, is_new_era)
        qualities.follow(marks, is_new_era)
        if values.numbers is old_values and qualities.numbers is old_qualities:
            return old_times
        times = self._times = [
            one if one > other else other for one, other in zip(values.times, qualities.times, strict=True)
        ]
        for at, tag in self._texts:  # only a part of their bytes counts
            is_same = (
                not is_new_era and values.numbers[at] == old_values[at] and qualities.numbers[at] == old_qualities[at]
            )
            times[at] = old_times[at] if is_same else change_times.of(tag)
        return times


class _LatestChanges:
    """When each of some spans last changed, or FAULT last began or ended."""

    def __init__(self, cut: Cutter) -> None:
        self._cut = cut
        self.numbers: tuple[bytes, ...] = ()  # each span's marks
        self.times: list[int] = []
        self._settled: list[int] = []

    def follow(self, marks: Marks, is_new_era: bool) -> None:
        numbers, floor = self._cut(marks.recent), marks.fault_time
        if is_new_era:
            self._settled = [time if time > floor else floor for time in map(max, self._cut(marks.settled))]
        elif numbers == self.numbers:
            return
        # Tags that change in the same scans have the same marks, so there are few different ones.
        marked = {each: max(marks.times[last], floor) for each in set(numbers) if (last := max(each))}
        self.numbers, self.times = numbers, list(map(marked.get, numbers, self._settled))
