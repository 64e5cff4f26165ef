"""Cuts many spans out of an image in a few calls, without a step in Python for each."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

_WIDEST_GAP = 1024  # bytes that are copied for nothing, to save a call


class Cutter:
    """The spans 12:16, 4:8 and 12:16 become the layout `4s4x4s` from offset 4, and the order 1, 0, 1.

    A span that overlaps the one before it, or lies far behind it, begins another layout."""

    def __init__(self, spans: Sequence[slice]) -> None:
        wanted = [(span.start, span.stop) for span in spans]
        places = {span: place for place, span in enumerate(sorted(set(wanted)))}
        self._in_order: Callable[[list[bytes]], Any]
        self._in_order = itemgetter(*map(places.__getitem__, wanted)) if len(wanted) > 1 else tuple
        self._runs: list[tuple[int, list[int]]] = []  # where each begins, and its gaps and sizes in turn
        self._layouts: dict[int, list[tuple[slice, struct.Struct]]] = {}
        end = -1 - _WIDEST_GAP
        for start, stop in places:
            if not 0 <= start - end <= _WIDEST_GAP:
                end, sizes = start, list[int]()
                self._runs.append((start, sizes))
            sizes += start - end, stop - start
            end = stop

    def cut(self, memory: Any, width: int = 1) -> tuple[bytes, ...]:
        """`memory` is an image, or an array with an element of `width` bytes for each byte of one."""
        if width not in self._layouts:
            self._layouts[width] = [_layout(start, sizes, width) for start, sizes in self._runs]
        found: list[bytes] = []
        for span, layout in self._layouts[width]:
            found += layout.unpack(memory[span])
        ordered: tuple[bytes, ...] = self._in_order(found)
        return ordered


def _layout(start: int, sizes: list[int], width: int) -> tuple[slice, struct.Struct]:
    codes = "%dx%ds" * (len(sizes) // 2) % tuple([size * width for size in sizes])
    return slice(start, start + sum(sizes)), struct.Struct(codes)
