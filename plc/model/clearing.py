"""The quality bytes of a large array that a program makes good in each scan."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from plc.model.paged import PAGE, Span


class Clearing(NamedTuple):
    """With `repeats` of ((100, 16),), these are `size` bytes at the start of each of 100 structures of 16 bytes."""

    start: int
    size: int
    repeats: tuple[tuple[int, int], ...] = ()  # counts and strides, the outermost first

    @property
    def span(self) -> Span:
        return self.start, self.start + self.size + sum((count - 1) * stride for count, stride in self.repeats)

    def moved(self, distance: int) -> Clearing:
        return self._replace(start=self.start + distance)

    def has_work(self, memory: bytearray, start: int) -> bool:
        """Whether one of its bytes within a page's length from `start` is not zero."""
        first, end = max(start, self.start), min(start + PAGE, self.span[1])
        if first >= end or not self.repeats:
            return memory.count(0, first, end) < end - first
        phase = (first - self.start) % self.repeats[0][1]
        mask = _mask(self.size, self.repeats)[phase : phase + end - first]
        return bool(int.from_bytes(memory[first:end]) & int.from_bytes(mask))


@lru_cache(maxsize=256)
def _mask(size: int, repeats: tuple[tuple[int, int], ...]) -> bytes:
    """Of enough of the outermost elements to cover a page that starts within the first."""
    mask = b"\xff" * size
    for count, stride in reversed(repeats[1:]):
        mask = mask.ljust(stride, b"\0") * count
    stride = repeats[0][1]
    return mask.ljust(stride, b"\0")[:stride] * (PAGE // stride + 2)
