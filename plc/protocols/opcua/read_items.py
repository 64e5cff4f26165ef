"""One item of a Read: what it stands for in a program, and its DataValue at a moment."""

from __future__ import annotations

from typing import NamedTuple

from asyncua import ua

from plc.host.messages import Frame
from plc.protocols.access import Role
from plc.protocols.opcua.alarm_names import is_about_alarms
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.read_requests import decode_target
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.values import InImage, Source
from plc.protocols.opcua.wire import Attribute, Bad, index_range, int64, part_of, uint32, value_mask

_STATUS_ONLY = b"\2"
_MASKS = {
    wanted: (*value_mask(wanted), value_mask(wanted, is_value=False)[0])
    for wanted in ua.TimestampsToReturn
    if wanted <= ua.TimestampsToReturn.Neither
}


class Item(NamedTuple):
    """It holds for as long as the program and the client's role do."""

    source: Source | None
    part: slice | None
    is_value: bool
    is_about_alarms: bool
    code: int = 0  # of the refusal, if there is no source
    reason: str = ""  # for the list of refused requests


def item_of(space: Space, role: Role, target: bytes) -> Item:
    node, attribute, part = decode_target(target)
    about_alarms = is_about_alarms(node.Identifier)
    try:
        source = space.source(space.model.key_of(node), attribute, role)
        return Item(source, index_range(part), attribute == Attribute.Value, about_alarms)
    except Bad as bad:
        return Item(None, None, False, about_alarms, bad.code, bad.explanation(node if node.NamespaceIndex else None))


class Moment:
    """What all the items of one reply have in common."""

    __slots__ = ("_now", "_plain_mask", "change_times", "frame", "has_source_time", "mask", "server_time")

    def __init__(self, frame: Frame, change_times: ChangeTimes, now: bytes, timestamps: ua.TimestampsToReturn) -> None:
        self.frame, self.change_times, self._now = frame, change_times, now
        self.mask, self.has_source_time, has_server_time, self._plain_mask = _MASKS[timestamps]
        self.server_time = now if has_server_time else b""

    def data_value(self, item: Item) -> bytes:
        source, part, is_value, _, code, _ = item
        if source is None:
            return _STATUS_ONLY + uint32(code)
        value, status = source.read(self.frame) if part is None else part_of(source.read(self.frame), part)
        if not is_value:
            return self._plain_mask + value + status + self.server_time
        if not self.has_source_time:
            return self.mask + value + status + self.server_time
        source_time = int64(self.change_times.of(source)) if isinstance(source, InImage) else self._now
        return self.mask + value + status + source_time + self.server_time
