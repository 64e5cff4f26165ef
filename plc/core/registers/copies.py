"""Copies values out of an image, with their bytes in the order in which they are sent."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache
from operator import itemgetter

from plc.core.registers import codec
from plc.model.paged import Image

ZERO = -1  # as a position: a byte that is always 0
_LONGEST_GAP = 256  # bytes that are taken along, where skipping them would need another slice


@lru_cache(maxsize=256)
def byte_order(width: int, order: codec.Order) -> tuple[int, ...]:
    """Where the bytes of its registers are in a little-endian number."""
    return tuple(byte if byte < width else ZERO for byte in codec.arrange(range(max(width, 2))[::-1], order))


def positions_of(offset: int, order: tuple[int, ...]) -> list[int]:
    return [ZERO if byte == ZERO else offset + byte for byte in order]


def rearranged(elements: bytes, width: int, order: tuple[int, ...]) -> bytearray:
    """An array's elements. It moves the first byte of all of them at once, then the second, and so on."""
    data = bytearray(len(elements) // width * len(order))
    for place, byte in enumerate(order):
        if byte != ZERO:
            data[place :: len(order)] = elements[byte::width]
    return data


class Picker:
    """Picks single bytes in one call. It slices out only the parts that hold them, since an image may be large."""

    def __init__(self, positions: list[int]) -> None:
        starts: list[int] = []
        stops: list[int] = []
        for position in sorted(set(positions) - {ZERO}):
            if stops and position < stops[-1] + _LONGEST_GAP:
                stops[-1] = position + 1
            else:
                starts.append(position)
                stops.append(position + 1)
        self._parts, self._size = list(map(slice, starts, stops)), len(positions)
        shifts, joined = [], 1  # the joined parts begin with the zero
        for part in self._parts:
            shifts.append(joined - part.start)
            joined += part.stop - part.start
        places = (0 if at == ZERO else at + shifts[bisect_right(starts, at) - 1] for at in positions)
        self._pick = itemgetter(*places, 0) if starts else None  # the extra one makes even one byte come as a tuple

    def pick(self, image: Image) -> bytearray:
        if self._pick is None:
            return bytearray(self._size)
        joined = b"\0"
        for part in self._parts:
            joined += image[part]
        data = bytearray(self._pick(joined))
        del data[-1]
        return data
