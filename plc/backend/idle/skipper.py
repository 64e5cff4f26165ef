"""Decides when to try a jump. Nothing here affects a result, and it has no clock: it counts work, in scans."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from plc import ir
from plc.model.program import Header

if TYPE_CHECKING:
    from plc.backend.idle.jumper import Jumper

Runner = Callable[[int], int]
Memory = bytearray | memoryview
SHORTEST_SKIP = 50_000  # scans, which take about as long as the cheapest attempt
_STAKE = 0.015  # the share of a run's time that may go on attempts that fail
_REINVESTED = 0.3
_COST_OF_PREPARING = 20_000  # scans, at least
_MOST_SAVINGS = 200_000
_FORESIGHT = 20  # a run that may stop is expected to go on for so many times as long as it has
_SCANS_AROUND_AN_EVENT = 8
_FIRST_PATIENCE, _MOST_PATIENCE = 64, 2048  # scans in a row with no jump
_MOST_JUMPERS = 4


class Watching(Protocol):
    """No scan that changes a byte of the `spans` is skipped. Once it has stopped, its runner runs no more scans."""

    @property
    def spans(self) -> Sequence[range]: ...

    @property
    def has_stopped(self) -> bool: ...


class Skipper:
    """All the machines of one program may share it, so that each gains from what the others have paid for."""

    def __init__(self, body: Sequence[ir.Statement]) -> None:
        self._body = body
        self._jumpers: dict[object, Jumper] = {}
        self.balance = 0.0  # what may still be spent, in scans
        self.skipped = 0

    def around(self, run: Runner, memory: Memory, overlay: bytearray | None, watch: Watching | None = None) -> Runner:
        """Gives a runner with the same results."""
        return _SkippingRunner(self, run, memory, overlay, watch).run

    def jumper(self, forced: bytes, watched: tuple[range, ...]) -> Jumper:
        from plc.backend.idle.jumper import Jumper

        if (forced, watched) not in self._jumpers and len(self._jumpers) >= _MOST_JUMPERS:
            self._jumpers.clear()
        return self._jumpers.setdefault((forced, watched), Jumper(self._body, forced, watched))


class _SkippingRunner:
    def __init__(
        self, skipper: Skipper, run: Runner, memory: Memory, overlay: bytearray | None, watch: Watching | None
    ) -> None:
        self._skipper, self._run, self._memory, self._overlay, self._watch = skipper, run, memory, overlay, watch
        self._header = memoryview(memory)[: Header.SIZE].cast("Q")
        self._jumper: Jumper | None = None
        self._wait = 0  # the scans to run before the next attempt
        self._next_wait = SHORTEST_SKIP  # after an attempt that did not pay
        self._is_outdated = False  # whether the formulas should be made again, after the wait
        self._passed, self._patience = 0, _FIRST_PATIENCE

    def run(self, scans: int) -> int:
        if scans < SHORTEST_SKIP:
            return self._run(scans)
        header, skipper, watch, outcome = self._header, self._skipper, self._watch, 0
        last = header[0] + scans
        self._wait = max(self._wait, _SCANS_AROUND_AN_EVENT)  # something may have been written
        while (left := last - header[0]) and not (outcome or (watch and watch.has_stopped)):
            if self._wait <= 0:
                self._attempt(left)
            first = header[0]
            outcome = self._run(self._wait if last - first - self._wait >= SHORTEST_SKIP else last - first)
            done = header[0] - first
            self._wait, self._passed = self._wait - done, self._passed + left - (last - header[0])
            skipper.balance += _STAKE * done
        skipper.balance = min(skipper.balance, _MOST_SAVINGS)
        return outcome

    def _attempt(self, scans: int) -> None:
        """It leaves at least one scan to be run, and a wait that includes it."""
        skipper, memory = self._skipper, self._memory
        expected = min(scans, _FORESIGHT * self._passed) if self._watch else scans
        allowance = min(skipper.balance + _STAKE * expected, scans)
        if allowance < _COST_OF_PREPARING:
            self._wait = max(SHORTEST_SKIP, int((_COST_OF_PREPARING - allowance) / _STAKE / _FORESIGHT))
            return
        if self._jumper is None:
            forced = bytes(self._overlay[: len(memory)] if self._overlay else b"")
            self._jumper = skipper.jumper(forced, tuple(self._watch.spans if self._watch else ()))
        jumper, cost, skipped, guarded_scan = self._jumper, self._jumper.cost, 0, 0
        was_outdated, self._is_outdated = self._is_outdated, False
        if was_outdated or not jumper.is_ready:
            jumper.prepare(memory, allowance)
        if jumper.is_ready:
            skipped, guarded_scan = jumper.leap(memory, scans - 1, allowance, self._patience)
        cost = jumper.cost - cost
        skipper.balance += _REINVESTED * skipped - cost
        skipper.skipped += skipped
        if skipped > cost:
            self._wait, self._next_wait = _SCANS_AROUND_AN_EVENT, SHORTEST_SKIP
        elif guarded_scan and not skipped and not was_outdated:
            self._wait, self._is_outdated = max(guarded_scan - 1, 1), True
        else:
            self._wait, self._next_wait = self._next_wait, 3 * self._next_wait
            self._patience = min(2 * self._patience, _MOST_PATIENCE)
