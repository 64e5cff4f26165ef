"""When each tag last changed, which is its source timestamp.

Any tag or element may be read at any time, so the times are kept for every byte of the image. A step for each changed
tag in each scan would cost too much, so they are kept in two stages:

1. The latest frames are numbered from 1 to 255. `_recent` holds, for each byte, the number of the frame that last
   changed it, or 0. A whole block of it is updated at once, with arithmetic on long integers.
2. When the numbers run out, the times that they stand for are moved to `_settled`, and the numbering starts again.

Say that frame 3 changed a REAL's low byte and frame 7 its high byte. Its `_recent` bytes are then 3, 0, 0, 7, and its
time is that of the greatest number.
"""

from __future__ import annotations

import copy
import re
from array import array
from typing import NamedTuple

from plc.core.requests import Mode
from plc.host.messages import Frame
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

    recent: bytes
    times: list[int]  # by the frame's number
    settled: array[int]
    round: int  # how often the numbering has started again
    fault_time: int


class ChangeTimes:
    """For one program, from its first frame on. Times are in OPC UA's ticks."""

    def __init__(self, interface: Interface, frame: Frame, earlier: ChangeTimes | None = None) -> None:
        self._interface, self._image, size = interface, frame.image, len(frame.image)
        self._blocks = [slice(start, start + _BLOCK_BYTES) for start in range(Header.SIZE, size, _BLOCK_BYTES)]
        self._recent, self._settled = bytearray(size), array("q", [ticks(frame.time)]) * size
        self._times = [0]  # by the frame's number
        self._round = 0
        self._has_many_tags = len(interface.tags) > limits.MANY_TAGS
        self._in_fault = frame.mode is Mode.FAULT
        self._fault_time = 0  # when FAULT last began or ended, which changes the status of every tag
        if earlier:
            self._carry_over(earlier)
            self.take(frame)

    def take(self, frame: Frame) -> None:
        if len(self._times) > _LAST_NUMBER:
            self._settle()
        image, before, number = frame.image, self._image, bytes([len(self._times)])
        self._times.append(ticks(frame.time))
        if self._in_fault != (frame.mode is Mode.FAULT):
            self._in_fault, self._fault_time = not self._in_fault, self._times[-1]
        if self._has_many_tags:
            from plc.protocols.opcua.many_tags import mark_changes

            mark_changes(self._recent, before, image, number[0])
        else:
            for block in self._blocks:
                if (new := image[block]) != (old := before[block]):
                    self._mark(block, old, new, number)
        self._image = image

    def snapshot(self) -> ChangeTimes:
        """The times as they are now, whatever frames follow."""
        frozen = copy.copy(self)
        frozen._recent = self._recent.copy()  # the other parts are only added to, or replaced whole
        return frozen

    def marks(self) -> Marks:
        return Marks(bytes(self._recent), self._times, self._settled, self._round, self._fault_time)

    def of(self, source: InImage) -> int:
        if source.text_width:  # what lies behind the end of a string is no part of its value
            starts = range(source.span.start, source.span.stop, source.text_width)
            return self._latest(source.quality_span, *(slice(at, self._image.find(0, at) + 1) for at in starts))
        return self._latest(source.quality_span, source.span)

    def _latest(self, *spans: slice) -> int:
        latest = self._fault_time
        for span in spans:
            if numbers := self._recent[span]:
                number = max(numbers)
                latest = max(latest, self._times[number] if number else max(self._settled[span]))
        return latest

    def _mark(self, block: slice, old: bytes, new: bytes, number: bytes) -> None:
        size, as_number = len(new), int.from_bytes
        changed = as_number((as_number(old) ^ as_number(new)).to_bytes(size).translate(_ONES_UNLESS_ZERO))
        numbers = as_number(self._recent[block])
        self._recent[block] = (numbers ^ (numbers ^ as_number(number * size)) & changed).to_bytes(size)

    def _settle(self) -> None:
        self._settled = self._settled[:]
        if self._has_many_tags:
            from plc.protocols.opcua.many_tags import settle_marks

            settle_marks(self._settled, self._recent, self._times)
        else:
            for run in _NUMBERED.finditer(self._recent):
                self._settled[run.start() : run.end()] = array("q", map(self._times.__getitem__, run[0]))
        self._recent, self._times, self._round = bytearray(len(self._recent)), [0], self._round + 1

    def _carry_over(self, earlier: ChangeTimes) -> None:
        """Moves the bytes and times of the tags that stay to their new places, so that only real changes show."""
        earlier._settle()
        self._in_fault, self._fault_time = earlier._in_fault, earlier._fault_time
        image = bytearray(self._image)

        def move(source: int, target: int, size: int) -> None:
            image[target : target + size] = earlier._image[source : source + size]
            self._settled[target : target + size] = earlier._settled[source : source + size]

        for tag in self._interface.tags:
            old = earlier._interface.tag(tag.name) if earlier._interface.has_tag(tag.name) else None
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
