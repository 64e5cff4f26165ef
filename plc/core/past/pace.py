"""How long the bursts of a replay are, and what happens between them."""

from __future__ import annotations

from collections.abc import Callable

from plc.core.past.cursor import Cursor

_BURST = 2_000_000  # nanoseconds
_MOST_SCANS = 100_000
_SCAN_GUESS, _BURST_GUESS = 2_000, 30_000  # nanoseconds, where there is no clock


class Pace:
    """`breathe` is called between bursts. It may let other work have a turn, or raise to end this work.

    `clock` gives nanoseconds. Without one, all programs are taken to be about as quick as blackjack.
    """

    def __init__(self, breathe: Callable[[], None] = lambda: None, clock: Callable[[], int] | None = None) -> None:
        self.breathe, self._clock = breathe, clock
        self._scans = 1 if clock else _BURST // _SCAN_GUESS

    def run(self, cursor: Cursor, most: int) -> tuple[int, int]:
        """One burst. Gives the number of its scans, and its work."""
        if self._clock is None:
            count = cursor.run(min(most, self._scans))
            return count, _BURST_GUESS + count * _SCAN_GUESS
        began = self._clock()
        count = cursor.run(min(most, self._scans))
        work = self._clock() - began
        if work > 2 * _BURST:
            self._scans = max(1, min(self._scans, count) // 2)
        elif work < _BURST and count == self._scans:
            self._scans = min(2 * count, _MOST_SCANS)
        return count, work
