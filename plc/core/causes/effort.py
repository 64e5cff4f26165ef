"""Counts the work of one explanation, which bounds it."""

from __future__ import annotations

from collections.abc import Callable

_BETWEEN_BREATHS = 5000


class Effort:
    """`breathe` lets other work have a turn, or raises to end this."""

    def __init__(self, breathe: Callable[[], None]) -> None:
        self._breathe, self.steps, self._next_breath = breathe, 0, _BETWEEN_BREATHS

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps >= self._next_breath:
            self._next_breath = self.steps + _BETWEEN_BREATHS
            self._breathe()
