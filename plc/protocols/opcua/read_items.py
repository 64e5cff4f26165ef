"""One item of a Read: what it stands for in a program, and its DataValue at a moment."""

from __future__ import annotations

from asyncua import ua

from plc.host.messages import Frame
from plc.protocols.access import Role
from plc.protocols.opcua.alarm_names import is_about_alarms
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.read_requests import decode_target, node_of
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.values import Constant, InImage, Source
from plc.protocols.opcua.wire import Attribute, Bad, index_range, int64, part_of, uint32, value_mask

_STATUS_ONLY = b"\2"
_VALUE = Attribute.Value.value
_OBJECT_BYTES = 500  # of an item and its source
_MASKS = {
    wanted: (*value_mask(wanted), value_mask(wanted, is_value=False)[0])
    for wanted in ua.TimestampsToReturn
    if wanted <= ua.TimestampsToReturn.Neither
}


class Item:
    """It holds for as long as the program and the client's role do."""

    __slots__ = (
        "code",
        "is_about_alarms",
        "is_value",
        "is_whole_tag",
        "part",
        "reason",
        "size",
        "source",
        "value_bytes",
    )

    def __init__(self, space: Space, role: Role, target: bytes) -> None:
        index, name, attribute, part = decode_target(target)
        self.is_value, self.is_about_alarms = attribute == _VALUE, is_about_alarms(name)
        self.source: Source | None = None
        self.part: slice | None = None
        self.code, self.reason = 0, ""  # of the refusal, if there is no source
        try:
            self.source, self.part = space.source(space.model.key_in(index, name), attribute, role), index_range(part)
        except Bad as bad:
            self.code, self.reason = bad.code, bad.explanation(node_of(target) if index else None)
        self.is_whole_tag, self.value_bytes = False, 0  # as far as that is known beforehand
        self.size = _OBJECT_BYTES + 4 * len(self.reason)  # the memory that it keeps in use
        if isinstance(source := self.source, InImage):
            self.value_bytes = source.span.stop - source.span.start
            self.is_whole_tag = self.part is None and source.text_width in (0, self.value_bytes)
        elif isinstance(source, Constant):
            self.value_bytes = len(source.variant)
            self.size += self.value_bytes


class Moment:
    """What all the items of one reply have in common."""

    __slots__ = ("_now", "_plain_mask", "change_times", "frame", "has_source_time", "mask", "server_time")

    def __init__(self, frame: Frame, change_times: ChangeTimes, now: bytes, timestamps: ua.TimestampsToReturn) -> None:
        self.frame, self.change_times, self._now = frame, change_times, now
        self.mask, self.has_source_time, has_server_time, self._plain_mask = _MASKS[timestamps]
        self.server_time = now if has_server_time else b""

    def data_value(self, item: Item) -> bytes:
        source, part = item.source, item.part
        if source is None:
            return _STATUS_ONLY + uint32(item.code)
        value, status = source.read(self.frame) if part is None else part_of(source.read(self.frame), part)
        if not item.is_value:
            return self._plain_mask + value + status + self.server_time
        if not self.has_source_time:
            return self.mask + value + status + self.server_time
        source_time = int64(self.change_times.of(source)) if isinstance(source, InImage) else self._now
        return self.mask + value + status + source_time + self.server_time
