"""When each tag last changed, which is its source timestamp.

Any tag or element may be read at any time, so the times are kept for every byte of the image. A step for each changed
tag in each scan would cost too much, so they are kept in two stages:

1. The latest frames are numbered from 1 to 255. `_recent` holds, for each byte, the number of the frame that last
   changed it, or 0. A whole block of it is updated at once, with arithmetic on long integers.
2. When the numbers run out, the times that they stand for are moved to `_settled`, and the numbering starts again.

Say that frame 3 changed a REAL's low byte and frame 7 its high byte. Its `_recent` bytes are then 3, 0, 0, 7, and its
time is that of the greatest number.

For a large image, both stages look only at the pages that have changed, and take up memory only for those.
"""

from __future__ import annotations

import copy
import mmap
import re
from array import array
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakSet

from plc.core.requests import Mode
from plc.host.messages import Frame
from plc.model.paged import LARGE, PAGE, PagedBytes, changed_pages, joined
from plc.model.program import Header, Interface
from plc.protocols.opcua import limits
from plc.protocols.opcua.values import InImage
from plc.protocols.opcua.wire import ticks

_BLOCK_BYTES = 1024
_LAST_NUMBER = 255
_ONES_UNLESS_ZERO = b"\0" + b"\xff" * 255
_NUMBERED = re.compile(rb"[^\0]+")


class Marks(NamedTuple):
    """Both stages, for one who wants the times of many tags at once."""

    recent: bytearray
    times: list[int]  # by the frame's number
    settled: memoryview
    round: int  # how often the numbering has started again
    fault_time: int
    start: int  # what a 0 in `settled` stands for


class ChangeTimes:
    """For one program, from its first frame on. Times are in OPC UA's ticks."""

    def __init__(self, interface: Interface, frame: Frame, earlier: ChangeTimes | None = None) -> None:
        self._interface, self._image, size = interface, frame.image, len(frame.image)
        self._start: int = earlier._start if earlier else ticks(frame.time)  # what a 0 in `_settled` stands for
        self._recent, self._is_paged = bytearray(size), type(frame.image) is PagedBytes
        if self._is_paged:
            self._settled = memoryview(mmap.mmap(-1, 8 * size, access=mmap.ACCESS_COPY)).cast("q")
        else:
            self._settled = memoryview(array("q", [self._start]) * size)
        self._marked: set[int] = set()  # of a large image, the pages that have numbers
        self._snapshots: WeakSet[ChangeTimes] = WeakSet()
        self._times = [0]  # by the frame's number
        self._round = 0
        self._has_many_tags = len(interface.tags) > limits.MANY_TAGS
        self._in_fault = frame.mode is Mode.FAULT
        self._fault_time = 0  # when FAULT last began or ended, which changes the status of every tag
        if earlier:
            self._carry_over(earlier, ticks(frame.time))
            self.take(frame)

    def take(self, frame: Frame) -> None:
        if len(self._times) > _LAST_NUMBER:
            self._settle()
        image, before, number = frame.image, self._image, bytes([len(self._times)])
        self._times.append(ticks(frame.time))
        if self._in_fault != (frame.mode is Mode.FAULT):
            self._in_fault, self._fault_time = not self._in_fault, self._times[-1]
        if self._is_paged:
            pages = changed_pages(before, image)
            self._marked.update(pages)
            for span in _spans(pages):
                self._compare(span.start, before[span], image[span], number)
        else:
            self._compare(0, bytes(before), bytes(image), number)
        self._image = image

    def _compare(self, base: int, before: bytes, after: bytes, number: bytes) -> None:
        if self._has_many_tags:
            from plc.protocols.opcua.many_tags import mark_changes

            mark_changes(memoryview(self._recent)[base : base + len(after)], before, after, number[0])
            return
        for start in range(0 if base else Header.SIZE, len(after), _BLOCK_BYTES):
            if (new := after[start : start + _BLOCK_BYTES]) != (old := before[start : start + _BLOCK_BYTES]):
                self._mark(slice(base + start, base + start + len(new)), old, new, number)

    def snapshot(self) -> ChangeTimes:
        """The times as they are now, whatever frames follow."""
        frozen = copy.copy(self)
        frozen._recent = self._recent.copy()  # the other parts are only added to, or replaced whole
        self._snapshots.add(frozen)
        return frozen

    def marks(self) -> Marks:
        return Marks(self._recent, self._times, self._settled, self._round, self._fault_time, self._start)

    def of(self, source: InImage) -> int:
        if source.text_width:  # what lies behind the end of a string is no part of its value
            base, texts = source.span.start, self._image[source.span]
            starts = range(0, len(texts), source.text_width)
            return self._latest(source.quality_span, *(slice(base + at, base + texts.find(0, at) + 1) for at in starts))
        return self._latest(source.quality_span, source.span)

    def _latest(self, *spans: slice) -> int:
        latest = self._fault_time
        for span in spans:
            if numbers := self._recent[span]:
                greatest = _greatest_of_many if len(numbers) > LARGE else max
                number = greatest(numbers)
                latest = max(latest, self._times[number] if number else greatest(self._settled[span]) or self._start)
        return latest

    def _mark(self, block: slice, old: bytes, new: bytes, number: bytes) -> None:
        size, as_number = len(new), int.from_bytes
        changed = as_number((as_number(old) ^ as_number(new)).to_bytes(size).translate(_ONES_UNLESS_ZERO))
        numbers = as_number(self._recent[block])
        self._recent[block] = (numbers ^ (numbers ^ as_number(number * size)) & changed).to_bytes(size)

    def _settle(self) -> None:
        if self._snapshots:
            self._settled, self._snapshots = memoryview(bytearray(self._settled)).cast("q"), WeakSet()
        for span in _spans(self._marked) if self._is_paged else [slice(None)]:
            settled, numbers = self._settled[span], self._recent[span]
            if self._has_many_tags:
                from plc.protocols.opcua.many_tags import settle_marks

                settle_marks(settled, numbers, self._times)
            else:
                for run in _NUMBERED.finditer(numbers):
                    settled[run.start() : run.end()] = array("q", map(self._times.__getitem__, run[0]))
            self._recent[span] = bytes(len(numbers))
        self._marked, self._times, self._round = set(), [0], self._round + 1

    def _carry_over(self, earlier: ChangeTimes, now: int) -> None:
        """Moves the bytes and times of the tags that stay to their new places, so that only real changes show."""
        earlier._settle()
        self._in_fault, self._fault_time = earlier._in_fault, earlier._fault_time
        image, old_image = bytearray(bytes(self._image)), bytes(earlier._image)

        def move(source: int, target: int, size: int) -> None:
            image[target : target + size] = old_image[source : source + size]
            for done in range(0, size, PAGE):  # so that what has never changed still takes up no memory
                old = earlier._settled[source + done : source + min(size, done + PAGE)]
                if old.tobytes() != (new := self._settled[target + done : target + done + len(old)]).tobytes():
                    new[:] = old

        before = earlier._interface
        olds = [before.tag(tag.name) if before.has_tag(tag.name) else None for tag in self._interface.tags]
        pairs = list(zip(olds, self._interface.tags, strict=True))
        for start, stop in (span for old, tag in pairs if not old or old.type != tag.type for span in tag.spans):
            self._settled[start:stop] = array("q", [now]) * (stop - start)
        for old, tag in pairs:
            if old is None or old.type != tag.type:
                continue
            move(old.offset, tag.offset, tag.type.size)
            if tag.quality_offset is None:
                continue
            if old.quality_offset is not None:
                move(old.quality_offset, tag.quality_offset, tag.type.length)
            else:  # it has always been good
                span = slice(tag.quality_offset, tag.quality_offset + tag.type.length)
                image[span], self._settled[span] = bytes(tag.type.length), array("q", [0]) * tag.type.length
        self._image = bytes(image)


def _greatest_of_many(numbers: bytearray | memoryview) -> int:
    import numpy as np

    return int(np.asarray(memoryview(numbers)).max())


def _spans(pages: Iterable[int]) -> list[slice]:
    return [slice(first * PAGE, end * PAGE) for first, end in joined((page, page + 1) for page in pages)]
