"""What a member reads over one link."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.registers.blocks import Block, read_blocks
from plc.core.registers.points import Point, Reading
from plc.core.system.address_map import AddressMap, MemberScan

Stores = list[tuple[int, bytes]]  # offsets in the system's memory, and what goes there


class LinkInputs:
    def __init__(self, points: list[Point], base: int, target: AddressMap) -> None:
        self._base, self._target = base, target
        self.lost = [store for point in points for store in self._stores(point, point.lost())]
        self._refused: Stores = []
        self.refusals: list[str] = []
        self._blocks = [(part, part.extent) for block in read_blocks(points) for part in self._readable(block)]
        self._last: list[tuple[bytes, Stores]] = [(b"", [])] * len(self._blocks)  # most polls bring the same data

    def _readable(self, block: Block) -> Iterator[Block]:
        """Narrows a refusal down to the points that cause it, as the field process does. Those are always bad."""
        if not (obstacle := self._target.obstacle(block.extent)):
            yield block
        elif len(block.points) > 1:
            for half in block.halves():
                yield from self._readable(half)
        else:
            self.refusals.append(f"refuses a read ({obstacle}), so '{block.points[0].tag.name}' is bad")
            self._refused += self._stores(block.points[0], block.points[0].lost())

    def poll(self, scan: MemberScan) -> Stores:
        stores = list(self._refused)
        for place, (block, extent) in enumerate(self._blocks):
            data = self._target.read(extent, scan)
            if data != self._last[place][0]:
                readings = ((point, point.read(part)) for point, part in block.slices(data))
                self._last[place] = data, [store for each in readings for store in self._stores(*each)]
            stores += self._last[place][1]
        return stores

    def _stores(self, point: Point, reading: Reading) -> Iterator[tuple[int, bytes]]:
        tag = point.tag
        if reading.value is not None:
            yield self._base + tag.offset, tag.type.pack(reading.value)
        if tag.quality_offset is not None:
            yield self._base + tag.quality_offset, reading.quality.to_bytes()
