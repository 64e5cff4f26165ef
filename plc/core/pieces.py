"""A long run of values out of a large memory, and its CRC-32, kept up to date at the cost of what has changed.

A recording's checksums and the retained state both cover values laid end to end, in an order of their own. That run is
cut into pieces of a few kB, and each page of memory knows the pieces that take bytes from it.

A CRC is linear. That of the whole run is the XOR of those of the pieces, each multiplied by a factor that depends
only on how many bytes follow that piece. So a changed piece costs its own CRC and one multiplication.
"""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from plc.model.paged import PAGE, ZEROS, Image, changed_pages, page_of

_PIECE_BYTES = 4000  # which fit one page of an SQLite file
_NO_PAGE = -1
_ALL_ONES = 0xFFFFFFFF
_ONE, _POLYNOMIAL = 0x80000000, 0xEDB88320  # as zlib has them, with the lowest power in the highest bit

_Picker = Callable[[bytes], tuple[bytes, ...]]


class Stretch(NamedTuple):
    offset: int | None  # None for zeros, which lie nowhere
    size: int
    text_width: int = 0  # of each string in it, if what follows a string's end is to count as zeros


class _Piece:
    def __init__(self) -> None:
        self.size = 0
        self.parts: list[tuple[int, list[slice]]] = []  # a page, and what is taken from it
        self.texts: list[tuple[int, int]] = []  # where each string starts in the piece, and its width

    def add(self, offset: int | None, size: int, text_width: int) -> None:
        if text_width:
            self.texts += [(at, text_width) for at in range(self.size, self.size + size, text_width)]
        self.size += size
        while size:
            page, start = (_NO_PAGE, 0) if offset is None else divmod(offset, PAGE)
            taken = min(size, PAGE - start)
            if not self.parts or self.parts[-1][0] != page:
                self.parts.append((page, []))
            slices = self.parts[-1][1]
            joins = slices and slices[-1].stop == start
            slices.append(slice(slices.pop().start if joins else start, start + taken))
            offset, size = None if offset is None else offset + taken, size - taken


def _joined(stretches: Iterable[Stretch]) -> Iterator[tuple[int | None, int, int]]:
    """Neighbours as one, since there may be a million."""
    start, length, width = None, 0, 0
    for offset, size, text_width in stretches:
        if text_width != width or offset != (None if start is None else start + length):
            yield start, length, width
            start, length, width = offset, 0, text_width
        length += size
    yield start, length, width


def _cut(stretches: Iterable[Stretch]) -> Iterator[_Piece]:
    piece = _Piece()
    for offset, size, text_width in _joined(stretches):
        unit = text_width or 1
        while size:
            if piece.size and piece.size + unit > _PIECE_BYTES:
                yield piece
                piece = _Piece()
            taken = min(size, max(1, (_PIECE_BYTES - piece.size) // unit) * unit)
            piece.add(offset, taken, text_width)
            offset, size = None if offset is None else offset + taken, size - taken
    yield piece


class Pieces:
    def __init__(self, stretches: Iterable[Stretch]) -> None:
        self.sizes: list[int] = []
        self._readers: list[tuple[list[tuple[int, _Picker]], list[tuple[int, int]]]] = []
        self._by_page: dict[int, list[tuple[int, _Picker]]] = defaultdict(list)
        shared: dict[tuple[int, int], slice] = {}  # an array of structures has the same few in every page
        for number, piece in enumerate(_cut(stretches)):
            pickers: list[tuple[int, _Picker]] = []
            for page, slices in piece.parts:
                pick = itemgetter(slice(0), *(shared.setdefault((each.start, each.stop), each) for each in slices))
                pickers.append((page, pick))
                self._by_page[page].append((number, pick))
            self.sizes.append(piece.size)
            self._readers.append((pickers, piece.texts))

    def read(self, number: int, memory: Image) -> bytes:
        pickers, texts = self._readers[number]
        data = bytearray()
        for page, pick in pickers:
            data += b"".join(pick(ZEROS if page == _NO_PAGE else page_of(memory, page)))
        for at, width in texts:
            data[at : at + width] = data[at : at + width].partition(b"\0")[0].ljust(width, b"\0")
        return bytes(data)

    def changed(self, old: Image, new: Image) -> set[int]:
        found: set[int] = set()
        for page in changed_pages(old, new):
            before, after = page_of(old, page), page_of(new, page)
            found.update(number for number, pick in self._by_page.get(page, ()) if pick(before) != pick(after))
        return found


class RunningCrc:
    """`value` is what `zlib.crc32` gives for all the pieces of the last memory, starting from `seed`."""

    def __init__(self, pieces: Pieces, seed: int = 0) -> None:
        self._pieces = pieces
        self._memory: Image | None = None
        self._factors, factor = list[int](), _ONE
        for size in reversed(pieces.sizes):
            self._factors.append(factor)
            factor = zlib.crc32(bytes(size), factor ^ _ALL_ONES) ^ _ALL_ONES
        self._factors.reverse()
        self._crcs, self.value = [0] * len(pieces.sizes), _times(seed, factor)

    def follow(self, memory: Image) -> dict[int, bytes]:
        """Gives the pieces that have changed, by their numbers. The first time, that is all of them."""
        pieces, before, self._memory = self._pieces, self._memory, memory
        numbers = range(len(self._crcs)) if before is None else sorted(pieces.changed(before, memory))
        changed = {number: pieces.read(number, memory) for number in numbers}
        for number, data in changed.items():
            crc = zlib.crc32(data)
            self.value ^= _times(crc ^ self._crcs[number], self._factors[number])
            self._crcs[number] = crc
        return changed


def _times(one: int, other: int) -> int:
    """The product of two polynomials, modulo that of the CRC."""
    product = 0
    while one:
        if one & _ONE:
            product ^= other
        one, other = one << 1 & _ALL_ONES, other >> 1 ^ (other & 1) * _POLYNOMIAL
    return product
