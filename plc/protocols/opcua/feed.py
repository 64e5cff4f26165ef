"""Turns the scan's images into changes, for monitored items and for history.

Images wait in a bounded queue and are compared in slices of time, so clients get answers however fast the scan is.
Where images had to be skipped, the next change carries the overflow bit.
"""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING, Protocol

from plc.core.requests import Mode
from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.page_selection import ChangeFinder
from plc.model.paged import LARGE, PAGE, Image, PagedBytes, Span, changed_pages
from plc.model.program import Tag
from plc.protocols.access import Role
from plc.protocols.opcua import limits, system
from plc.protocols.opcua.batched_histories import SMALL_TAG_BYTES, BatchedHistories
from plc.protocols.opcua.history import RECORD_HEAD, History, history_depth
from plc.protocols.opcua.large_histories import LargeHistories
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.values import (
    Computed,
    Constant,
    InImage,
    OfAlarm,
    Source,
    encoder,
    form_of,
    shortest_interval,
    status,
)
from plc.protocols.opcua.wire import (
    GOOD,
    NULL_VARIANT,
    Attribute,
    Bad,
    EncodedValue,
    NodeKey,
    int64,
    ticks,
    uint32,
    value_of,
)

if TYPE_CHECKING:
    from plc.protocols.opcua.many_tags import HistoryTable

# A change: the count of the image that showed it, then its encoded variant, its status, and the source's and the
# server's timestamp joined. The count puts the changes of different items in order. A plain tuple, since one is made
# for each change of each tag.
Sample = tuple[int, bytes, bytes, bytes]
Subject = tuple[NodeKey, int, Role]  # a node, one of its attributes, and who asks

# Watched tags are compared in groups of neighbours in memory. If one of 3,200 tags has changed, finding it takes 100
# comparisons of groups and 32 of tags, in place of 3,200.
_TAGS_IN_A_GROUP = 32
_SLICE_SECONDS = 0.005
_POLL_SECONDS = limits.POLL_MS / 1000
_FRAME_OVERHEAD = 400  # bytes of Python objects around a waiting image
_SCAN_COUNT = system.VALUES["scans"].type


class Listener(Protocol):
    def offer(self, sample: Sample) -> None: ...

    def offer_after_gap(self, sample: Sample) -> None: ...


class Watch:
    """One subject, with all who listen to it."""

    __slots__ = ("changed", "history", "listeners", "quality", "raw", "reading", "source", "subject")

    def __init__(self, subject: Subject, source: Source, frame: Frame) -> None:
        self.subject, self.source, self.reading = subject, source, source.read(frame)
        self.listeners: dict[Listener, None] = {}
        self.history: History | None = None
        self.changed = (0, 0)  # the count of an image, and the source timestamp as of that image
        self.raw = frame.image[source.span] if isinstance(source, InImage) else b""
        self.quality = frame.image[source.quality_span] if isinstance(source, InImage) else b""


Placed = list[tuple[Watch, InImage]]
Group = tuple[slice, Placed]  # the part of the image that holds some watched tags, and those tags


def _in_groups(placed: Placed) -> Iterator[Placed]:
    """A long array is a group by itself, so that a neighbour's change does not have it compared."""
    for is_long, run in groupby(placed, lambda pair: pair[1].span.stop - pair[1].span.start > PAGE):
        while members := list(islice(run, 1 if is_long else _TAGS_IN_A_GROUP)):
            yield members


def _spans(placed: Placed) -> list[Span]:
    return [(span.start, span.stop) for _, source in placed for span in (source.span, source.quality_span) if span.stop]


def _own_bytes(image: Image, before: Image) -> int:
    """Those that it does not share with the image before it."""
    is_shared = type(image) is PagedBytes and len(image) == len(before)
    return PAGE * len(changed_pages(before, image)) if is_shared else len(image)


def _history_in(tables: Iterable[HistoryTable | LargeHistories | BatchedHistories], name: str) -> History | None:
    return next((history for table in tables if (history := table.history(name))), None)


class Feed:
    def __init__(self, link: Link, space: Space, frame: Frame, after_frame: Callable[[], None]) -> None:
        self._link, self._after_frame = link, after_frame
        self._loop = asyncio.get_running_loop()
        self.space, self._frame = space, frame  # the last that the feed has compared
        self._watches: dict[Subject, Watch] = {}
        self._tables: list[HistoryTable | LargeHistories] = []  # for many or large tags, in place of a watch for each
        self._small = BatchedHistories((), 0, lambda name: None)  # and this for the small ones among few tags
        self._groups: list[Group] | None = None
        self._finder: ChangeFinder[Group] | None = None  # of the groups, for a large image
        self._computed: list[Watch] = []
        self._of_alarms: dict[str, list[Watch]] = {}
        self._waiting: deque[tuple[Frame, Space, float, int]] = deque()  # each with the count of bytes before it
        self._pushed_bytes, self._pushed_image = 0, frame.image
        self._is_scheduled = self._is_polling = False
        self._order = self._history_time = 0
        self._change_program(space, self._frame)
        self._compare(self._frame, everything=True)

    def history(self, tag: Tag) -> History | None:
        """For an element, that of its array."""
        for name in (tag.name, tag.name.rpartition("[")[0]):
            if history := _history_in([*self._tables, self._small], name):
                return history
            if (watch := self._watches.get((name, Attribute.Value, Role.VIEWER))) and watch.history:
                return watch.history
        return None

    def listen(self, subject: Subject, listener: Listener) -> Watch:
        if (watch := self._watches.get(subject)) is None:
            watch = self._watches[subject] = Watch(subject, self._source(subject), self._frame)
            self._groups = None
        elif not watch.listeners:
            watch.reading = watch.source.read(self._frame)
        watch.listeners[listener] = None
        if isinstance(watch.source, Computed) and not self._is_polling:
            self._is_polling = True
            self._loop.call_later(_POLL_SECONDS, self._poll)
        return watch

    def forget(self, watch: Watch, listener: Listener) -> None:
        del watch.listeners[listener]
        if not watch.listeners and watch.history is None:
            del self._watches[watch.subject]
            self._groups = None

    def latest(self, watch: Watch) -> Sample:
        now = ticks(time.time())
        if not isinstance(watch.source, InImage):
            return self._order, *watch.reading, int64(now) * 2
        if watch.changed[0] != self._order:
            watch.changed = self._order, self._changed_at(watch.source, self._frame)
        return self._order, *watch.reading, int64(watch.changed[1]) + int64(now)

    def _changed_at(self, source: InImage, frame: Frame) -> int:
        """The change times are ahead of the feed while images wait."""
        return min(self.space.change_times.of(source), ticks(frame.time))

    def push(self, frame: Frame, space: Space) -> None:
        waiting = self._waiting
        waiting.append((frame, space, time.monotonic(), self._pushed_bytes))
        self._pushed_bytes += _FRAME_OVERHEAD + _own_bytes(frame.image, self._pushed_image)
        self._pushed_image = frame.image
        while len(waiting) > 1 and self._pushed_bytes - waiting[0][3] > limits.WAITING_IMAGE_BYTES:
            waiting.popleft()
        self._schedule()

    def catch_up(self) -> None:
        """Takes as many waiting images as fit in one slice of time."""
        waiting, started = self._waiting, time.monotonic()
        if waiting and started - waiting[0][2] > limits.LAG_SECONDS:
            waiting = self._waiting = deque([waiting[-1]])
        while waiting and time.monotonic() - started < _SLICE_SECONDS:
            frame, space, _, _ = waiting.popleft()
            self._take(frame, space)
            self._after_frame()
        self._schedule()

    def _schedule(self) -> None:
        if self._waiting and not self._is_scheduled:
            self._is_scheduled = True
            self._loop.call_soon(self._run_scheduled)

    def _run_scheduled(self) -> None:
        self._is_scheduled = False
        self.catch_up()

    def _take(self, frame: Frame, space: Space) -> None:
        last, is_new_program = self._frame, space is not self.space
        if is_new_program:
            self._change_program(space, frame)
        is_gap = frame.serial > last.serial + 1
        self._compare(frame, is_new_program or is_gap or frame.mode is not last.mode, is_gap)
        self._frame = frame
        for watch in self._computed:
            if not shortest_interval(watch.source):
                self._sample(watch, frame.time)

    def _source(self, subject: Subject) -> Source:
        try:
            return self.space.source(*subject)
        except Bad as bad:
            return Constant(NULL_VARIANT, uint32(bad.code))

    def _change_program(self, space: Space, frame: Frame) -> None:
        """A watch on a node that has gone stays, reports that, and comes back to life if the node does."""
        self.space, self._groups = space, None
        tags, interface = space.model.interface.tags, space.model.interface
        depth = history_depth(tags, self._link.options.opcua_history)
        watched = {str(key).casefold(): watch.history for (key, _, _), watch in self._watches.items() if watch.history}
        old_tables: list[HistoryTable | LargeHistories | BatchedHistories] = [*self._tables, self._small]
        self._tables = []

        def earlier(name: str) -> History | None:
            return _history_in(old_tables, name) or watched.get(name.casefold())

        self._watches = {subject: watch for subject, watch in self._watches.items() if watch.listeners}
        for watch in self._watches.values():
            watch.source, watch.history = self._source(watch.subject), None
            if isinstance(watch.source, Constant | OfAlarm):
                self._report(watch, watch.source.read(frame), frame.time)
        if depth and type(frame.image) is PagedBytes and (large := [tag for tag in tags if tag.type.size > LARGE]):
            self._tables.append(LargeHistories(large, depth, earlier))
            tags = tuple(tag for tag in tags if tag.type.size <= LARGE)
        if depth and len(tags) > limits.MANY_TAGS:
            from plc.protocols.opcua.many_tags import HistoryTable

            self._tables.append(HistoryTable(tags, depth, earlier))
            tags = ()
        tags = tags if depth else ()
        self._small = BatchedHistories([tag for tag in tags if tag.type.size <= SMALL_TAG_BYTES], depth, earlier)
        for tag in (tag for tag in tags if tag.type.size > SMALL_TAG_BYTES):
            subject = (tag.name, Attribute.Value, Role.VIEWER)
            watch = self._watches.setdefault(subject, Watch(subject, InImage(tag, form=form_of(tag, interface)), frame))
            watch.history = History(tag, depth, earlier(tag.name))

    def _regroup(self) -> list[Group]:
        watches = self._watches.values()
        self._computed = [watch for watch in watches if isinstance(watch.source, Computed)]
        self._of_alarms = {}
        for watch in watches:
            if isinstance(watch.source, OfAlarm):
                self._of_alarms.setdefault(watch.source.alarm, []).append(watch)
        placed = [(watch, watch.source) for watch in watches if isinstance(watch.source, InImage)]
        placed.sort(key=lambda pair: pair[1].span.start)
        self._groups, self._finder = [], None
        for members in _in_groups(placed):
            starts, stops = zip(*_spans(members), strict=True)
            self._groups.append((slice(min(starts), max(stops)), members))
        return self._groups

    def _changed(self, groups: list[Group], before: Image, image: Image) -> list[Group]:
        if type(image) is not PagedBytes:
            return [group for group in groups if image[group[0]] != before[group[0]]]
        self._finder = self._finder or ChangeFinder((group, _spans(group[1])) for group in groups)
        return self._finder.changed(before, image)

    def _compare(self, frame: Frame, everything: bool, is_gap: bool = False) -> None:
        """The hot loop: it runs for every watched tag that changes in every scan."""
        image, before, in_fault = frame.image, self._frame.image, frame.mode is Mode.FAULT
        order = self._order = self._order + 1
        now = ticks(frame.time)
        self._history_time = max(now, self._history_time + 10)  # history stays sorted if the clock is set back
        stamps, head = int64(now) * 2, RECORD_HEAD.pack(self._history_time, in_fault)
        for table in self._tables:
            table.take(image, self._history_time, in_fault)
        if everything:
            self._small.take_whole(
                image, in_fault, lambda tag: self._changed_at(InImage(tag), frame) if is_gap else now
            )
        else:
            self._small.take(image, head)
        groups = self._regroup() if self._groups is None else self._groups
        for _, members in groups if everything else self._changed(groups, before, image):
            for watch, source in members:
                raw, quality = image[source.span], image[source.quality_span]
                if raw == watch.raw and quality == watch.quality and not everything:
                    continue
                watch.raw, watch.quality = raw, quality
                if everything:  # the tag may have changed in a skipped image, or not at all
                    changed = self._changed_at(source, frame) if is_gap else now
                    stamps = int64(changed) + int64(now)
                    if watch.history is not None:
                        watch.history.add_if_new(changed, in_fault, raw + quality)
                elif (history := watch.history) is not None:
                    records = history.records
                    records += head + raw + quality
                    if len(records) > history.capacity:
                        del records[: history.record_size]
                if watch.listeners:
                    reading = (source.encode(raw), status(quality, in_fault))
                    sample = (order, reading[0], reading[1], stamps)
                    if is_gap:
                        for listener in watch.listeners:
                            listener.offer_after_gap(sample)
                    elif reading != watch.reading:
                        for listener in watch.listeners:
                            listener.offer(sample)
                    watch.reading = reading

    def sample_alarms(self, names: Iterable[str] | None = None) -> None:
        """Reports the changes in the nodes of the alarms with these case-folded names, or of all."""
        if self._groups is None:
            self._regroup()
        for name in self._of_alarms if names is None else names:
            for watch in self._of_alarms.get(name, ()):
                self._sample(watch, time.time())

    def _poll(self) -> None:
        if self._groups is None:
            self._regroup()
        self._is_polling = bool(self._computed)
        if self._is_polling:
            self._loop.call_later(_POLL_SECONDS, self._poll)
        self._link.frame()
        for watch in self._computed:
            if shortest_interval(watch.source) or not self._waiting:  # the others must not overtake waiting images
                self._sample(watch, time.time())

    def _sample(self, watch: Watch, when: float) -> None:
        reading = watch.source.read(self._frame)
        if watch.subject[0] == system.SCANS and watch.listeners:
            self._count_scans(watch, value_of(reading[0]), when)
        else:
            self._report(watch, reading, when)

    def _count_scans(self, watch: Watch, scans: int, when: float) -> None:
        """The count rises by one a scan, so the values between two looks at it are known."""
        most = min(limits.QUEUE_SIZE, max(1, limits.MONITORED_ITEMS // len(watch.listeners)))  # for the time it takes
        due = value_of(watch.reading[0]) + 1
        first = max(due, scans - most + 1)
        cycle = 0 if self._frame.manual else self.space.model.interface.cycle / 1e9
        for scan in range(first, scans + 1):
            reading = encoder(_SCAN_COUNT)(_SCAN_COUNT.pack(scan)), GOOD
            self._report(watch, reading, when - (scans - scan) * cycle, is_gap=scan == first > due)

    def _report(self, watch: Watch, reading: EncodedValue, when: float, is_gap: bool = False) -> None:
        if reading != watch.reading:
            watch.reading = reading
            sample = (self._order, *reading, int64(ticks(when)) * 2)
            for listener in watch.listeners:
                (listener.offer_after_gap if is_gap else listener.offer)(sample)
