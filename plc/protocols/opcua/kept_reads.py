"""The Reads that clients repeat. A SCADA sends the same bytes in each poll, which are the key to the work done."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import cast

from plc.host.messages import Frame
from plc.protocols.access import Role
from plc.protocols.opcua import limits
from plc.protocols.opcua.read_items import Item, Moment
from plc.protocols.opcua.read_requests import ReadRequest
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.tag_rows import TagRows
from plc.protocols.opcua.values import Computed, InImage, OfAlarm
from plc.protocols.opcua.wire import NO_ITEMS, check_response_size, int64, uint32

_FEWEST_ROWS, _FEWEST_VALUE_BYTES = 8, 256  # with less of both, the plain way is as fast
# A Read within these takes a few milliseconds, so it need not let other clients in between its items.
_QUICK_VALUE_BYTES = 1 << 20
_QUICK_COMPUTED_ITEMS = 100
_QUICK_PLAIN_ITEMS = 2000
# What Python's objects take, beside the bytes of the request and of the values.
_LIST_BYTES, _TABLE_BYTES, _ROW_BYTES = 600, 6000, 700
_COPIES_IN_A_ROW = 6  # of a value: its bytes, its quality, the marks of both, and a variant that may be twice as long
_ITEMS_SHARE = 4  # a quarter of the memory is for single items


class ReadList:
    """A Read's items, for one program and one role."""

    __slots__ = (
        *("_has_rows", "_parts", "_rows", "is_about_alarms", "is_quick", "is_repeated", "is_used", "items"),
        *("refusals", "size", "space", "timestamps"),
    )

    def __init__(self, space: Space, request: ReadRequest, items: list[Item]) -> None:
        self.space, self.timestamps, self.items = space, request.timestamps, items
        self.refusals = [item.reason for item in items if item.reason]
        self.is_about_alarms = any(item.is_about_alarms for item in items)
        self.is_used, self.is_repeated = True, False
        rows, value_bytes = sum(item.is_whole_tag for item in items), sum(item.value_bytes for item in items)
        computed = sum(isinstance(item.source, Computed | OfAlarm) for item in items) if rows < len(items) else 0
        self.is_quick = value_bytes <= _QUICK_VALUE_BYTES and computed <= _QUICK_COMPUTED_ITEMS
        self.is_quick &= len(items) - rows <= _QUICK_PLAIN_ITEMS
        self._has_rows = self.is_quick and rows >= (_FEWEST_ROWS if value_bytes < _FEWEST_VALUE_BYTES else 1)
        self.size = _LIST_BYTES + len(request.encoded) + sum(item.size for item in items)
        if self._has_rows:
            self.size += _TABLE_BYTES + rows * _ROW_BYTES + value_bytes * _COPIES_IN_A_ROW
        self._rows: TagRows | None = None
        self._parts: Sequence[Item | slice] = items

    def reply(self, frame: Frame, frames: int, now: int) -> bytes:
        """`frame` is the newest of the link's `frames`."""
        moment = Moment(frame, self.space.change_times, int64(now), self.timestamps)
        if self._has_rows:
            (self._rows or self._make_rows(moment.mask)).update(moment, frames)
        pieces, size, rows = [uint32(len(self.items))], 0, self._rows
        for part in self._parts:
            if isinstance(part, slice):
                assert rows
                pieces.append(rows.joined(part))
            else:
                pieces.append(moment.data_value(part))
                check_response_size(size := size + len(pieces[-1]))
        pieces.append(NO_ITEMS)
        return b"".join(pieces)

    def _make_rows(self, mask: bytes) -> TagRows:
        """Each run of whole tags becomes a slice of the rows. The other items are still read in the plain way."""
        tags: list[InImage] = []
        parts: list[Item | slice] = []
        for are_tags, run in groupby(self.items, attrgetter("is_whole_tag")):
            if are_tags:
                first = len(tags)
                tags += [cast(InImage, item.source) for item in run]
                parts.append(slice(first, len(tags)))
            else:
                parts += run
        self._rows, self._parts = TagRows(tags, mask), parts
        return self._rows


class KeptReads:
    """When it is full, it takes no more until it has dropped what is no longer used. Dropping the oldest in its place
    would make a client that goes round too many lists miss with every one."""

    def __init__(self) -> None:
        self._lists: dict[tuple[Space, Role, bytes], ReadList] = {}
        self._items: dict[tuple[Space, Role], dict[bytes, Item]] = {}  # for new lists of tags that were read before
        self._list_bytes = self._item_bytes = 0
        self._sweep: asyncio.TimerHandle | None = None

    def find(self, space: Space, role: Role, encoded: bytes) -> ReadList | None:
        if found := self._lists.get((space, role, encoded)):
            found.is_used = found.is_repeated = True
        return found

    def items(self, space: Space, role: Role, targets: Sequence[bytes]) -> list[Item]:
        known = self._items.setdefault((space, role), {})
        items = [known.get(target) or self._new_item(known, space, role, target) for target in targets]
        if self._item_bytes > limits.KEPT_READ_BYTES // _ITEMS_SHARE:
            self._items, self._item_bytes = {}, 0
        self._sweep_later()
        return items

    def add(self, space: Space, role: Role, request: ReadRequest, items: list[Item]) -> ReadList:
        made, key = ReadList(space, request, items), (space, role, request.encoded)
        room = limits.KEPT_READ_BYTES - limits.KEPT_READ_BYTES // _ITEMS_SHARE - self._list_bytes
        if made.size <= room and self._lists.setdefault(key, made) is made:
            self._list_bytes += made.size
        return made

    def clear(self) -> None:
        self._lists, self._items, self._list_bytes, self._item_bytes = {}, {}, 0, 0

    def _new_item(self, known: dict[bytes, Item], space: Space, role: Role, target: bytes) -> Item:
        item = known[target] = Item(space, role, target)
        self._item_bytes += len(target) + item.size
        return item

    def _sweep_later(self) -> None:
        if self._sweep is None:
            self._sweep = asyncio.get_running_loop().call_later(limits.KEPT_READ_SECONDS, self._drop_the_unused)

    def _drop_the_unused(self) -> None:
        used = {key: each for key, each in self._lists.items() if each.is_used}
        self.clear()
        self._sweep, self._lists, self._list_bytes = None, used, sum(each.size for each in used.values())
        for each in used.values():
            each.is_used = False
        if used:
            self._sweep_later()
