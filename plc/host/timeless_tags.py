"""Tells a scan in which only time has passed from one whose result a client may have acted on."""

from __future__ import annotations

from plc.model.datatypes import Buffer, Kind
from plc.model.program import Header, Interface
from plc.model.program.members import members_of


class TimelessTags:
    """The tags, less those of the type TIME."""

    def __init__(self, interface: Interface) -> None:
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
        self._seen = -1

    def have_changed(self, memory: Buffer) -> bool:
        """Call it when some tag has changed. It compares with what the call before saw."""
        if not self._size:
            return True
        before, self._seen = self._seen, int.from_bytes(memory[: self._size], "little") & self._mask
        return before != self._seen
