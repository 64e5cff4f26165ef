"""Finds RTU requests in a TCP stream, where no silence marks the end of a frame.

A request's function gives its length, so frames may come in pieces or joined. After damage, the next frame is the first
place at which a known function's length ends in a right CRC.
"""

from __future__ import annotations

from collections.abc import Callable

from plc.protocols.modbus.rtu_frames import LONGEST_FRAME, is_frame, request_size


class RtuStream:
    """Takes frames off the front of `received`, and gives `on_damage` each run of bytes that it drops."""

    def __init__(self, received: bytearray, on_damage: Callable[[bytes], None]) -> None:
        self._received, self._on_damage = received, on_damage
        self._latest_size = 0

    def note_segment(self, size: int) -> None:
        """So many bytes have just come together. Most clients send a frame at a time."""
        self._latest_size = size

    def first_frame(self, has_paused: bool) -> bytes | None:
        """Leaves that frame at the front. Only once the client has paused may an unfinished frame be given up."""
        received = self._received
        size = request_size(bytes(received[:LONGEST_FRAME]))
        if size > len(received) and not has_paused:
            return None
        if found := self._frame_at(0) or self._search():
            start, end = found
            self._drop(start)
            return bytes(received[: end - start])
        if len(received) > 2 * LONGEST_FRAME:
            self._drop(len(received) - LONGEST_FRAME)
        return None

    def holds_one_damaged_frame(self) -> bool:
        data = bytes(self._received)
        return request_size(data) == len(data) and not is_frame(data)

    def _frame_at(self, start: int) -> tuple[int, int] | None:
        data = bytes(self._received[start : start + LONGEST_FRAME])
        size = request_size(data)
        return (start, start + size) if size <= len(data) and is_frame(data[:size]) else None

    def _search(self) -> tuple[int, int] | None:
        end = len(self._received)
        latest = max(end - self._latest_size, 0)
        for start in range(end):
            if found := self._frame_at(start) or (self._odd_frame_at(start) if start in (0, latest) else None):
                return found
        return None

    def _odd_frame_at(self, start: int) -> tuple[int, int] | None:
        """One of an unknown function or a wrong length, which is owed its exception, or a long loopback."""
        data = bytes(self._received[start : start + LONGEST_FRAME])
        size = request_size(data)
        # A frame that ends in a zero byte has a right CRC without that byte too.
        if size != len(data) + 1 and is_frame(data):
            return start, start + len(data)
        ends = (start + length for length in range(len(data)) if not size and is_frame(data[:length]))
        return next(((start, end) for end in ends if self._frame_at(end)), None)

    def _drop(self, count: int) -> None:
        if count:
            self._on_damage(bytes(self._received[:count]))
            del self._received[:count]
