"""The Reads that clients repeat. A SCADA sends the same bytes in each poll, which are the key to the work done."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from plc.host.messages import Frame
from plc.protocols.access import Role
from plc.protocols.opcua import limits
from plc.protocols.opcua.read_items import Item, Moment, item_of
from plc.protocols.opcua.read_requests import ReadRequest
from plc.protocols.opcua.space import Space
from plc.protocols.opcua.tag_rows import TagRows
from plc.protocols.opcua.values import Constant, InImage
from plc.protocols.opcua.wire import NO_ITEMS, check_response_size, int64, uint32

_FEWEST_ROWS = 8  # for fewer tags, the plain way is as fast
# A Read within these takes a few milliseconds, so it need not let other clients in between its items.
_QUICK_VALUE_BYTES = 1 << 20
_QUICK_COMPUTED_ITEMS = 100
# What Python's objects take, beside the bytes of the request and of the values.
_LIST_BYTES, _ITEM_BYTES, _ROW_BYTES = 600, 600, 600
_COPIES_IN_A_ROW = 5  # of a value: its bytes, their marks, its quality's, its variant and its row
_ITEMS_SHARE = 4  # a quarter of the memory is for single items


class ReadList:
    """A Read's items, for one program and one role."""

    __slots__ = (
        *("_frames", "_parts", "_rows", "_table", "_tag_count", "is_about_alarms", "is_quick", "is_used", "items"),
        *("refusals", "repeats", "size", "space", "timestamps"),
    )

    def __init__(self, space: Space, request: ReadRequest, items: list[Item]) -> None:
        self.space, self.timestamps, self.items = space, request.timestamps, items
        self.refusals = tuple([item.reason for item in items if item.reason])
        self.is_about_alarms = any(item.is_about_alarms for item in items)
        self.is_used, self.repeats = True, 0
        image_bytes = constant_bytes = computed = self._tag_count = 0
        for source, part, *_ in items:
            if isinstance(source, InImage):
                image_bytes += source.span.stop - source.span.start
                self._tag_count += part is None
            elif isinstance(source, Constant):
                constant_bytes += len(source.variant)
            elif source:
                computed += 1
        self.is_quick = image_bytes + constant_bytes <= _QUICK_VALUE_BYTES and computed <= _QUICK_COMPUTED_ITEMS
        self.size = _LIST_BYTES + len(request.encoded) + len(items) * _ITEM_BYTES + constant_bytes
        self.size += 4 * sum(map(len, self.refusals))
        if self.is_quick and self._tag_count >= _FEWEST_ROWS:
            self.size += self._tag_count * _ROW_BYTES + image_bytes * _COPIES_IN_A_ROW
        self._table: TagRows | None = None
        self._frames = -1

    def reply(self, frame: Frame, frames: int, now: int) -> bytes:
        """`frame` is the newest of the link's `frames`."""
        moment = Moment(frame, self.space.change_times, int64(now), self.timestamps)
        parts: Sequence[Item | slice] = self.items
        if self.repeats and self._tag_count >= _FEWEST_ROWS:
            if frames != self._frames:
                self._rows, self._frames = (self._table or self._make_table()).at(moment), frames
            parts = self._parts
        pieces, size, server_time = [uint32(len(self.items))], 0, moment.server_time
        for part in parts:
            piece = (
                server_time.join(self._rows[part]) + server_time if isinstance(part, slice) else moment.data_value(part)
            )
            pieces.append(piece)
            check_response_size(size := size + len(piece))
        pieces.append(NO_ITEMS)
        return b"".join(pieces)

    def _make_table(self) -> TagRows:
        """Each run of whole tags becomes a slice of its rows. The other items are read in the plain way."""
        tags: list[InImage] = []
        self._parts: list[Item | slice] = []
        for item in self.items:
            if not isinstance(item.source, InImage) or item.part is not None:
                self._parts.append(item)
                continue
            tags.append(item.source)
            if self._parts and isinstance(run := self._parts[-1], slice):
                self._parts[-1] = slice(run.start, len(tags))
            else:
                self._parts.append(slice(len(tags) - 1, len(tags)))
        self._table = TagRows(tags)
        return self._table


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
            found.is_used = True
            found.repeats += 1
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
        item = known[target] = item_of(space, role, target)
        self._item_bytes += _ITEM_BYTES + len(target) + 4 * len(item.reason)
        self._item_bytes += len(item.source.variant) if isinstance(item.source, Constant) else 0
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
