"""A monitored item: its filter and its queue.

A change passes the sampler, if the item has one, and then the filter, and then waits in the queue.
"""

from __future__ import annotations

import math
from dataclasses import field
from typing import Any, NamedTuple

from asyncua import ua
from asyncua.ua.uaprotocol_auto import DataChangeFilter, EventFilter  # what is decoded; `ua` has subclasses

from plc.model.datatypes import Kind
from plc.model.lazy_dataclasses import dataclass
from plc.protocols.opcua import limits
from plc.protocols.opcua.feed import Sample, Watch
from plc.protocols.opcua.model import ProjectNode
from plc.protocols.opcua.sampling import Sampler
from plc.protocols.opcua.space import Node, Space
from plc.protocols.opcua.wire import Attribute, Bad, Code, part_of, uint32, value_mask, value_of, with_overflow

_SAMPLE_OVERHEAD = 150  # bytes of Python objects
_STAMP_BYTES = 8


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
    by_timestamp: bool = False  # a value that has changed and changed back between two samples passes too
    last: tuple[bytes, bytes] | None = None
    last_stamp: bytes = b""

    def passed(self, sample: Sample) -> Sample | None:
        reading = (sample[1], sample[2]) if self.part is None else part_of((sample[1], sample[2]), self.part)
        last, stamp = self.last, sample[3][:_STAMP_BYTES]
        is_same = last and last[1] == reading[1] and (self.status_only or not self._moved(last[0], reading[0]))
        if is_same and not (self.by_timestamp and stamp != self.last_stamp):
            return None
        self.last, self.last_stamp = reading, stamp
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


class Monitored(NamedTuple):
    space: Space
    node: Node
    attribute: int


def make_filter(given: object, target: Monitored, part: slice | None, is_sampled: bool) -> Filter | None:
    """None where all that the item is offered would pass."""
    if given is None or (isinstance(given, ua.ExtensionObject) and given.TypeId.is_null()):
        return Filter(part) if is_sampled or part is not None else None
    if target.attribute != Attribute.Value or isinstance(given, EventFilter):
        raise Bad(Code.BadFilterNotAllowed)
    if not isinstance(given, DataChangeFilter):
        raise Bad(Code.BadMonitoredItemFilterUnsupported)
    made = Filter(part, given.Trigger == ua.DataChangeTrigger.Status, _deadband(given, target.space, target.node))
    if is_sampled:
        made.by_timestamp = given.Trigger == ua.DataChangeTrigger.StatusValueTimestamp and not made.deadband
    return made if is_sampled or made != Filter(None) else None


def _deadband(given: DataChangeFilter, space: Space, node: Node) -> float:
    if given.DeadbandType == ua.DeadbandType.None_.value:
        return 0.0
    tag = node.tag if isinstance(node, ProjectNode) and not (node.is_property or node.is_date) else None
    if tag is None or tag.type.kind in (Kind.BOOL, Kind.STRING):
        raise Bad(Code.BadFilterNotAllowed)
    if given.DeadbandType == ua.DeadbandType.Absolute.value and given.DeadbandValue >= 0:
        return float(given.DeadbandValue)
    ends = space.value_range(node)
    if given.DeadbandType != ua.DeadbandType.Percent.value or ends is None or not 0 <= given.DeadbandValue <= 100:
        raise Bad(Code.BadDeadbandFilterInvalid)
    return float(given.DeadbandValue) * (ends[1] - ends[0]) / 100


class Item:
    __slots__ = (
        "backlog",
        "filter",
        "handle",
        "head",
        "keeps_newest",
        "mode",
        "part",
        "queue",
        "sampler",
        "size",
        "stamps",
        "watch",
    )
    watch: Watch

    def __init__(self, backlog: QueuedSamples, part: slice | None) -> None:
        self.backlog, self.part = backlog, part
        self.mode = ua.MonitoringMode.Disabled
        self.queue: list[Sample] = []
        self.sampler: Sampler | None = None

    def configure(
        self,
        wanted: ua.MonitoringParameters,
        timestamps: ua.TimestampsToReturn,
        target: Monitored,
        sampler: Sampler | None,
    ) -> None:
        mask, source, server = value_mask(timestamps, target.attribute == Attribute.Value)
        new_filter = make_filter(wanted.Filter, target, self.part, sampler is not None)
        if held := self._release():  # the new settings would take it for old
            self.report(held)
        self.filter, self.sampler, self.handle = new_filter, sampler, wanted.ClientHandle
        self.head = uint32(wanted.ClientHandle) + mask
        self.stamps = slice(0 if source else _STAMP_BYTES, 2 * _STAMP_BYTES if server else _STAMP_BYTES)
        self.size = min(wanted.QueueSize or (1 if sampler else limits.DEFAULT_QUEUE_SIZE), limits.QUEUE_SIZE)
        self.keeps_newest = bool(wanted.DiscardOldest)
        for sample in self.take():
            self._enqueue(sample)

    def set_mode(self, mode: ua.MonitoringMode, latest: Sample) -> None:
        was_disabled, kept = self.mode == ua.MonitoringMode.Disabled, self.take()
        self.mode = mode
        if was_disabled:
            self._report_again(latest)
        elif mode != ua.MonitoringMode.Disabled:
            for sample in kept:
                self._enqueue(sample)

    def resend(self, latest: Sample) -> None:
        """Sees to it that the next message has a value of this item."""
        if self.mode == ua.MonitoringMode.Reporting and not self.queue:
            self._report_again(latest)

    def offer(self, sample: Sample) -> None:
        if self.filter is None:  # the usual case, first; a sampled item always has a filter
            self._enqueue(sample)
        elif self.sampler is None:
            self.report(sample)
        else:
            self.sampler.hold(self, sample)

    def offer_after_gap(self, sample: Sample) -> None:
        """An item that is promised every change reports even an unchanged value, since it may have missed a pulse."""
        if self.sampler:
            self.offer(sample)
            return
        self._report_again(sample)
        if self.queue:
            self._mark_overflow(-1)

    def report(self, sample: Sample) -> None:
        if passed := self.filter.passed(sample) if self.filter else sample:
            self._enqueue(passed)

    def discard(self) -> None:
        self._release()
        self.take()

    def _report_again(self, latest: Sample) -> None:
        """Reports the value at once, changed or not."""
        self._release()
        if self.filter:
            self.filter.last = None
        self.report(latest)

    def _release(self) -> Sample | None:
        return self.sampler.release(self) if self.sampler else None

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
            order, value, status, stamps = self.queue[place]
            self.queue[place] = (order, value, with_overflow(status), stamps)
