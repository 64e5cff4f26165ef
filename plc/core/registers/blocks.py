"""Groups points into as few requests as the protocol allows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from plc.core.registers import pdus
from plc.core.registers.pdus import Extent
from plc.core.registers.points import Point
from plc.model.lazy_dataclasses import dataclass

_ALL_BITS = 0xFFFF
_GAP_REGISTERS, _GAP_BITS = 8, 128  # reading this many unused ones is quicker than another request


@dataclass(frozen=True, eq=False)
class Block:
    """The points of one request, in the order of their addresses."""

    points: tuple[Point, ...]

    @property
    def extent(self) -> Extent:
        first = self.points[0].extent
        return Extent(first.table, first.start, max(point.extent.end for point in self.points) - first.start)

    @property
    def keep(self) -> bytes:
        """Of a block that writes only some bits of a register, the others, as the AND mask of function 22."""
        others = _ALL_BITS ^ sum({point.mask for point in self.points})
        return others.to_bytes(2) if 0 < others < _ALL_BITS else b""

    def joined(self, data: Mapping[Point, bytes]) -> bytes:
        """What to write to the extent, from each point's own data."""
        if self.points[0].mask:
            return sum({int.from_bytes(data[point]) for point in self.points}).to_bytes(2)
        return b"".join(data[point] for point in self.points)

    def halves(self) -> tuple[Block, Block]:
        middle = len(self.points) // 2
        return Block(self.points[:middle]), Block(self.points[middle:])

    def slices(self, data: bytes) -> Iterable[tuple[Point, bytes]]:
        table, start, _ = self.points[0].extent
        width = pdus.bytes_per_address(table)
        for point in self.points:
            yield point, data[(point.extent.start - start) * width : (point.extent.end - start) * width]


def read_blocks(points: Iterable[Point]) -> list[Block]:
    return _group(points, (pdus.MOST_BITS_READ, _GAP_BITS), (pdus.MOST_REGISTERS_READ, _GAP_REGISTERS))


def write_blocks(points: Iterable[Point]) -> list[Block]:
    """With no gaps: what lies between two outputs is not ours to write. A register of bits is a block of its own."""
    whole: list[Point] = []
    bits: dict[Extent, list[Point]] = {}
    for point in points:
        (bits.setdefault(point.extent, []) if point.mask else whole).append(point)
    blocks = _group(whole, (pdus.MOST_BITS_WRITTEN, 0), (pdus.MOST_REGISTERS_WRITTEN, 0))
    blocks += (Block(tuple(group)) for group in bits.values())
    return sorted(blocks, key=lambda block: _place(block.points[0]))


def _place(point: Point) -> tuple[str, int]:
    return point.extent.table.value, point.extent.start


def _group(points: Iterable[Point], bits: tuple[int, int], registers: tuple[int, int]) -> list[Block]:
    """`bits` and `registers` are each the longest request and the widest gap."""
    groups: list[list[Point]] = []
    end = 0
    for point in sorted(points, key=_place):
        extent = point.extent
        longest, gap = bits if extent.table.is_bits else registers
        first = groups[-1][0].extent if groups else None
        if first and first.table is extent.table and extent.start <= end + gap and extent.end - first.start <= longest:
            groups[-1].append(point)
            end = max(end, extent.end)
        else:
            groups.append([point])
            end = extent.end
    return [Block(tuple(group)) for group in groups]
