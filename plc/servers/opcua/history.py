"""The last changes of each tag, packed in a ring."""

from __future__ import annotations

import itertools
import struct
from collections.abc import Sequence
from dataclasses import replace

from asyncua import ua

from plc.program import Tag
from plc.servers.opcua import limits
from plc.servers.opcua.values import InImage, status
from plc.servers.opcua.wire import Reading

RECORD_HEAD = struct.Struct("<q?")  # the time, and whether the controller was in FAULT


def _record_size(tag: Tag) -> int:
    return RECORD_HEAD.size + tag.type.size + (0 if tag.quality_offset is None else tag.type.length)


def history_depth(tags: Sequence[Tag], wanted: int) -> int:
    """A large project keeps fewer changes a tag."""
    return min(wanted, max(1, limits.HISTORY_BYTES // max(1, sum(map(_record_size, tags)))))


class History:
    """A record is `RECORD_HEAD`, then the tag's value and quality as memory holds them."""

    __slots__ = ("capacity", "record_size", "records", "tag")

    def __init__(self, tag: Tag, depth: int, earlier: History | None = None) -> None:
        self.tag, self.record_size = tag, _record_size(tag)
        self.capacity = depth * self.record_size
        carries_on = earlier is not None and (earlier.tag.type, earlier.record_size) == (tag.type, self.record_size)
        self.records: bytearray = earlier.records[-self.capacity :] if earlier and carries_on else bytearray()

    def changes(self, part: Tag) -> list[tuple[int, Reading]]:
        """Of the tag or of one of its elements, oldest first, each with its time."""
        tag, size = self.tag, self.record_size
        position = (part.offset - tag.offset) // tag.type.width
        quality = None if tag.quality_offset is None else RECORD_HEAD.size + tag.type.size + position
        source = InImage(replace(part, offset=RECORD_HEAD.size + position * tag.type.width, quality_offset=quality))
        changes = []
        for start in range(0, len(self.records), size):
            record = bytes(self.records[start : start + size])
            time, in_fault = RECORD_HEAD.unpack_from(record)
            changes.append((time, (source.encode(record[source.span]), status(record[source.quality_span], in_fault))))
        return [next(same) for _, same in itertools.groupby(changes, lambda change: change[1])]


def select(changes: list[tuple[int, Reading]], details: ua.ReadRawModifiedDetails) -> list[tuple[int, Reading]]:
    """From the start time up to but not including the end time. With no start, or a later one, newest first."""
    start, end = ua.datetime_to_win_epoch(details.StartTime), ua.datetime_to_win_epoch(details.EndTime)
    if not start:
        start, end, sign = end or 2**63, 0, -1
    else:
        sign = -1 if 0 < end < start else 1
        end = end or 2**63
    ordered = changes[::sign]
    first = sum(sign * time < sign * start for time, _ in ordered)
    last = sum(sign * time < sign * end or time == start for time, _ in ordered)
    if details.ReturnBounds:
        starts_exactly = first < len(ordered) and ordered[first][0] == start
        first, last = first if starts_exactly else max(0, first - 1), last + 1
    return ordered[first:last]
