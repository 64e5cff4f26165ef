"""The two checksums of a scan. Neither depends on where in memory a signal lies."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from plc.core.layout import Layout
from plc.core.pieces import Pieces, RunningCrc, Stretch
from plc.model.datatypes import Kind
from plc.model.paged import Image, PagedBytes
from plc.model.program import Program, Signal


class MemoryChecksum:
    """CRC-32 of every stored value, in the order of their names."""

    def __init__(self, layout: Layout) -> None:
        self._slices = [field.source for field in layout.readable if isinstance(field.source, slice)]
        self._fields = layout.readable if len(self._slices) < len(layout.readable) else None

    def __call__(self, memory: bytes | bytearray) -> int:
        if self._fields:
            return zlib.crc32(b"".join(field.read(memory) for field in self._fields))
        return zlib.crc32(b"".join(map(memory.__getitem__, self._slices)))


class PublishedChecksum:
    """CRC-32 of what clients see: the values of the tags in the order given, and then their qualities."""

    def __init__(self, tags: Iterable[Signal]) -> None:
        values: list[slice] = []
        qualities: list[slice] = []
        self._texts: list[tuple[int, int]] = []  # where each string is among the values, and its width
        position = longest = 0
        for tag in tags:
            size, length = tag.type.size, tag.type.length
            values.append(slice(tag.offset, tag.offset + size))
            if tag.quality_offset is None:
                qualities.append(slice(-length, None))  # of the zeros that are put after the memory
                longest = max(longest, length)
            else:
                qualities.append(slice(tag.quality_offset, tag.quality_offset + length))
            if tag.type.kind is Kind.STRING:
                self._texts += [(at, tag.type.width) for at in range(position, position + size, tag.type.width)]
            position += size
        self._slices, self._all_good = values + qualities, bytes(longest)
        self._end = max((each.stop or 0 for each in self._slices), default=0)

    def __call__(self, memory: bytes | bytearray) -> int:
        image = memory[: self._end] + self._all_good
        data = bytearray().join(map(image.__getitem__, self._slices))
        for at, width in self._texts:  # no client sees what a longer text has left after a string's end
            data[at : at + width] = data[at : at + width].partition(b"\0")[0].ljust(width, b"\0")
        return zlib.crc32(data)


class Checksums:
    """Those that this release records."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def __call__(self, memory: Image | bytearray) -> dict[str, int]:
        if not isinstance(memory, PagedBytes):
            return {name: checksum(memory) for name, checksum in self._of_whole.items()}
        for crc in self._running.values():
            crc.follow(memory)
        return {name: crc.value for name, crc in self._running.items()}

    @cached_property
    def _of_whole(self) -> dict[str, PublishedChecksum | MemoryChecksum]:
        program = self._program
        return {"published": PublishedChecksum(program.interface.tags), "memory": MemoryChecksum(Layout(program))}

    @cached_property
    def _running(self) -> dict[str, RunningCrc]:
        """The same two, worked out from what has changed since the last call."""
        tags, sources = self._program.interface.tags, [field.source for field in Layout(self._program).readable]
        values = (Stretch(tag.offset, tag.type.size, tag.type.width * (tag.type.kind is Kind.STRING)) for tag in tags)
        qualities = (Stretch(tag.quality_offset, tag.type.length) for tag in tags)
        stored = (Stretch(each.start, each.stop - each.start) for each in sources if isinstance(each, slice))
        return {"published": RunningCrc(Pieces(chain(values, qualities))), "memory": RunningCrc(Pieces(stored))}
