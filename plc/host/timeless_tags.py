"""Tells a scan in which only time has passed from one whose result a client may have acted on."""

from __future__ import annotations

from plc.core.machine import Machine
from plc.core.page_tracker import PageTracker
from plc.host.paged_tags import tag_spans
from plc.model.datatypes import Kind
from plc.model.page_selection import Selection
from plc.model.paged import PagedBytes
from plc.model.program import Header, Interface
from plc.model.program.members import members_of


def timeless_tags(machine: Machine) -> TimelessTags | PagedTimelessTags:
    if machine.tracker:
        return PagedTimelessTags(machine.interface, machine.tracker)
    return TimelessTags(machine.interface, machine.memory)


class TimelessTags:
    """The tags, less those of the type TIME."""

    def __init__(self, interface: Interface, memory: bytearray) -> None:
        times = [tag for tag in interface.tags if tag.type.kind is Kind.TIME]
        mask = bytearray(Header.SIZE) + b"\xff" * (interface.image_size - Header.SIZE) if times else bytearray()
        for member in members_of(interface) if times else ():
            tags = b"\xff" * (member.interface.image_size - Header.SIZE)
            mask[member.base : member.base + member.size] = (bytes(Header.SIZE) + tags).ljust(member.size, b"\0")
        del mask[interface.image_size :]
        for tag in times:
            mask[tag.offset : tag.offset + tag.type.size] = bytes(tag.type.size)
        # As one large integer, since thousands of timers would cut the image into as many slices.
        self._mask, self._size = int.from_bytes(mask, "little"), len(mask)
        self._memory, self._seen = memory, -1

    def have_changed(self) -> bool:
        """Call it when some tag has changed. It compares with what the call before saw."""
        if not self._size:
            return True
        before, self._seen = self._seen, int.from_bytes(self._memory[: self._size], "little") & self._mask
        return before != self._seen


class PagedTimelessTags:
    """The same for a large memory."""

    def __init__(self, interface: Interface, tracker: PageTracker) -> None:
        times = [(tag.offset, tag.offset + tag.type.size) for tag in interface.tags if tag.type.kind is Kind.TIME]
        self._tracker, self._selection = tracker, Selection(tag_spans(interface), but_for=times)
        self._seen: PagedBytes | None = None

    def have_changed(self) -> bool:
        before, self._seen = self._seen, self._tracker.copy()
        return before is None or self._selection.differs(before, self._seen)
