"""A monitored item: its filter and its queue."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from asyncua import ua
from asyncua.ua.uaprotocol_auto import DataChangeFilter, EventFilter  # what is decoded; `ua` has subclasses

from plc.model.datatypes import Kind
from plc.protocols.opcua import limits
from plc.protocols.opcua.feed import Sample, Watch
from plc.protocols.opcua.model import ProjectNode, value_range
from plc.protocols.opcua.space import Node
from plc.protocols.opcua.wire import Attribute, Bad, Code, part_of, uint32, value_mask, value_of, with_overflow

_SAMPLE_OVERHEAD = 150  # bytes of Python objects


@dataclass(slots=True, eq=False)
class QueuedSamples:
    """What the items of one subscription have queued. Past its allowance, every queue counts as full."""

    allowance: int = limits.QUEUED_BYTES_A_SUBSCRIPTION
    size: int = 0
    ready: dict[Item, None] = field(default_factory=dict)


@dataclass(slots=True)
class Filter:
    """Compares with the last value that it let through, so that a slow ramp is reported."""

    part: slice | None
    status_only: bool = False
    deadband: float = 0.0
    last: tuple[bytes, bytes] | None = None

    def passed(self, sample: Sample) -> Sample | None:
        reading = (sample[1], sample[2]) if self.part is None else part_of((sample[1], sample[2]), self.part)
        if self.last and self.last[1] == reading[1] and (self.status_only or not self._moved(self.last[0], reading[0])):
            return None
        self.last = reading
        return sample[0], *reading, sample[3]

    def _moved(self, old: bytes, new: bytes) -> bool:
        if old == new or not self.deadband or old[0] != new[0] or len(old) != len(new):
            return old != new
        before, after = value_of(old), value_of(new)
        pairs = zip(before, after, strict=True) if isinstance(before, list) else [(before, after)]
        return any(self._is_outside(*pair) for pair in pairs)

    def _is_outside(self, old: Any, new: Any) -> bool:
        if not isinstance(new, int | float):  # an online change has given the tag another type
            return bool(old != new)
        return math.isnan(old) != math.isnan(new) or abs(new - old) > self.deadband


def make_filter(given: object, node: Node, attribute: int, part: slice | None) -> Filter | None:
    if given is None or (isinstance(given, ua.ExtensionObject) and given.TypeId.is_null()):
        return None if part is None else Filter(part)
    if attribute != Attribute.Value or isinstance(given, EventFilter):
        raise Bad(Code.BadFilterNotAllowed)
    if not isinstance(given, DataChangeFilter):
        raise Bad(Code.BadMonitoredItemFilterUnsupported)
    made = Filter(part, given.Trigger == ua.DataChangeTrigger.Status, _deadband(given, node))
    return None if made == Filter(None) else made


def _deadband(given: DataChangeFilter, node: Node) -> float:
    if given.DeadbandType == ua.DeadbandType.None_.value:
        return 0.0
    tag = node.tag if isinstance(node, ProjectNode) and not node.is_property else None
    if tag is None or tag.type.kind in (Kind.BOOL, Kind.STRING):
        raise Bad(Code.BadFilterNotAllowed)
    if given.DeadbandType == ua.DeadbandType.Absolute.value and given.DeadbandValue >= 0:
        return float(given.DeadbandValue)
    ends = value_range(tag)
    if given.DeadbandType != ua.DeadbandType.Percent.value or ends is None or not 0 <= given.DeadbandValue <= 100:
        raise Bad(Code.BadDeadbandFilterInvalid)
    return float(given.DeadbandValue) * (ends[1] - ends[0]) / 100


class Item:
    __slots__ = (
        "backlog",
        "filter",
        "head",
        "keeps_newest",
        "mode",
        "part",
        "queue",
        "size",
        "timestamp_count",
        "watch",
    )
    watch: Watch

    def __init__(self, backlog: QueuedSamples, part: slice | None) -> None:
        self.backlog, self.part = backlog, part
        self.mode = ua.MonitoringMode.Disabled
        self.queue: list[Sample] = []

    def configure(
        self, wanted: ua.MonitoringParameters, timestamps: ua.TimestampsToReturn, node: Node, attribute: int
    ) -> None:
        mask, source, server = value_mask(timestamps, attribute == Attribute.Value)
        self.filter = make_filter(wanted.Filter, node, attribute, self.part)
        self.head, self.timestamp_count = uint32(wanted.ClientHandle) + mask, source + server
        self.size = min(wanted.QueueSize or limits.DEFAULT_QUEUE_SIZE, limits.QUEUE_SIZE)
        self.keeps_newest = bool(wanted.DiscardOldest)
        for sample in self.take():
            self._enqueue(sample)

    def set_mode(self, mode: ua.MonitoringMode, latest: Sample) -> None:
        was_disabled, kept = self.mode == ua.MonitoringMode.Disabled, self.take()
        self.mode = mode
        if was_disabled:
            self.offer_again(latest)
        elif mode != ua.MonitoringMode.Disabled:
            for sample in kept:
                self._enqueue(sample)

    def offer_again(self, latest: Sample) -> None:
        """Reports the value, changed or not."""
        if self.filter:
            self.filter.last = None
        self.offer(latest)

    def offer(self, sample: Sample) -> None:
        if self.filter is None:
            self._enqueue(sample)
        elif passed := self.filter.passed(sample):
            self._enqueue(passed)

    def offer_after_gap(self, sample: Sample) -> None:
        """Even an unchanged value is reported, since a pulse may be what was missed."""
        self.offer_again(sample)
        if self.queue:
            self._mark_overflow(-1)

    def take(self) -> list[Sample]:
        taken, self.queue = self.queue, []
        self.backlog.size -= sum([len(sample[1]) for sample in taken]) + _SAMPLE_OVERHEAD * len(taken)
        self.backlog.ready.pop(self, None)
        return taken

    def _enqueue(self, sample: Sample) -> None:
        queue, backlog = self.queue, self.backlog
        if not queue:
            if self.mode == ua.MonitoringMode.Disabled:
                return
            if self.mode == ua.MonitoringMode.Reporting:
                backlog.ready[self] = None
        elif len(queue) >= self.size or backlog.size > backlog.allowance:
            place = 0 if self.keeps_newest else -1
            backlog.size += len(sample[1]) - len(queue.pop(place)[1])
            queue.append(sample)
            self._mark_overflow(place)
            return
        queue.append(sample)
        backlog.size += len(sample[1]) + _SAMPLE_OVERHEAD

    def _mark_overflow(self, place: int) -> None:
        if self.size > 1:  # a queue of one asks only for the newest value
            order, value, status, stamp = self.queue[place]
            self.queue[place] = (order, value, with_overflow(status), stamp)
