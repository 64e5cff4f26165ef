"""The quality bytes that follow a polled input, along the wires by which bad quality spreads."""

from __future__ import annotations

import re

from plc.model.program import Signal


class PolledQualities:
    def __init__(self) -> None:
        self._marks = bytearray()  # 1 at each such offset in memory

    def __bool__(self) -> bool:
        return bool(self._marks)

    def add(self, signal: Signal) -> None:
        if (start := signal.quality_offset) is not None:
            end = start + signal.type.length
            self._marks += bytes(max(0, end - len(self._marks)))
            self._marks[start:end] = b"\1" * (end - start)

    def reach(self, signal: object) -> bool:
        if not self._marks or not isinstance(signal, Signal) or (start := signal.quality_offset) is None:
            return False
        return self._marks.find(1, start, start + signal.type.length) >= 0

    def spans(self) -> tuple[tuple[int, int], ...]:
        return tuple(run.span() for run in re.finditer(rb"\x01+", self._marks))
