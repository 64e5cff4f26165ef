"""Decides when to try a jump. Nothing here affects a result.

It has no clock, so it counts every cost as the scans that the native code could have run in that time. A small share
of each run is at stake, and a jump that pays earns more.
"""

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
_CHEAPEST_PREPARATION = 250_000
_STAKE = 0.02
# A program that seems quiet is trusted with more, so that hours are skipped as well as weeks.
_TRUSTED_SHARE, _MOST_TRUST = 0.15, 2_000_000
_SAMPLE_GAP, _LARGEST_SAMPLE = 10, 1_000_000  # scans, bytes
_MOST_WINNINGS = 200_000  # that are kept, since the program may turn busy
_FORESIGHT = 20  # a run that may stop is expected to go on for so many times as long as it has
_SCANS_AROUND_AN_EVENT = 8
_FIRST_PATIENCE, _MOST_PATIENCE = 64, 2048  # scans in a row with no jump
_LONGEST_CALL = 1_000_000  # scans, since Python sees Ctrl-C only between two calls of the native code
_MOST_JUMPERS = 4


class Watching(Protocol):
    """No scan that changes a byte of the `spans` is skipped. Once it has stopped, its runner runs no more scans."""

    @property
    def spans(self) -> Sequence[range]: ...

    @property
    def has_stopped(self) -> bool: ...

    @property
    def may_end_early(self) -> bool: ...


class Skipper:
    """All the machines of one program may share it, so that each gains from what the others have paid for."""

    def __init__(self, body: Sequence[ir.Statement]) -> None:
        self._body = body
        self._jumpers: dict[object, Jumper] = {}
        self.balance = 0.0  # what may still be spent, besides the stake of the scans that are yet to run
        self.least_allowance: float = _CHEAPEST_PREPARATION  # with which an attempt can succeed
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
        self._passed = 0  # scans, run or skipped
        self._wait = 0  # the scans to run before the next attempt
        self._next_wait, self._patience = SHORTEST_SKIP, _FIRST_PATIENCE  # they grow while attempts do not pay
        self._last_winnings = 0.0  # which the next attempt may spend, even while the formulas are not yet paid for
        self._is_outdated = False  # whether the formulas should be made again after the wait
        self._samples: list[int] = []  # of the whole memory, each as one number

    def run(self, scans: int) -> int:
        if scans < SHORTEST_SKIP:
            return self._run(scans)
        header, watch, outcome = self._header, self._watch, 0
        last = header[0] + scans
        self._wait = max(self._wait, _SCANS_AROUND_AN_EVENT)  # something may have been written
        while (left := last - header[0]) and not (outcome or (watch and watch.has_stopped)):
            if self._wait <= 0 and left >= SHORTEST_SKIP:
                self._wait = self._take_turn(left)
            first = header[0]
            count = self._wait if last - first - self._wait >= SHORTEST_SKIP else last - first
            outcome = self._run(min(count, _LONGEST_CALL))
            self._passed += left - (last - header[0])
            self._wait -= header[0] - first
            self._skipper.balance += _STAKE * (header[0] - first)
        return outcome

    def _take_turn(self, scans: int) -> int:
        """Gives the number of real scans to run next, which is at least the one that makes memory whole."""
        skipper, watch = self._skipper, self._watch
        expected = min(scans, _FORESIGHT * self._passed) if watch and watch.may_end_early else scans
        allowance, trust = skipper.balance + _STAKE * expected, min(_TRUSTED_SHARE * expected, _MOST_TRUST)
        could_help = allowance < _MOST_TRUST and allowance + trust >= skipper.least_allowance
        if could_help and len(self._memory) <= _LARGEST_SAMPLE and not self._is_outdated:
            self._samples.append(int.from_bytes(self._memory, "little"))
            if len(self._samples) < 3:
                return _SAMPLE_GAP
            (first, second, third), self._samples = self._samples, []
            allowance += trust if third - second == second - first else 0  # each number has moved evenly
        allowance = max(allowance, self._last_winnings)
        if allowance < skipper.least_allowance:
            return max(SHORTEST_SKIP, min(self._passed, scans) // 2) + 37  # and so meets a blinker in another phase
        return self._attempt(scans, min(allowance, scans))

    def _attempt(self, scans: int, allowance: float) -> int:
        skipper, memory = self._skipper, self._memory
        if self._jumper is None:
            forced = bytes(self._overlay[: len(memory)] if self._overlay else b"")
            self._jumper = skipper.jumper(forced, tuple(self._watch.spans if self._watch else ()))
        jumper, earlier_cost, skipped, guarded_scan = self._jumper, self._jumper.cost, 0, 0
        was_outdated, self._is_outdated = self._is_outdated, False
        if was_outdated or not jumper.is_ready:
            jumper.prepare(memory, allowance)
            skipper.least_allowance = SHORTEST_SKIP if jumper.is_ready else 2 * allowance
            allowance = max(allowance - (jumper.cost - earlier_cost), allowance / 4)
        cost_before_leap = jumper.cost
        if jumper.is_ready:
            skipped, guarded_scan = jumper.leap(memory, scans - 1, allowance, self._patience)
        cost, balance = jumper.cost - earlier_cost, skipper.balance
        skipper.balance = min(balance + jumper.REINVESTED * skipped - cost, max(balance, _MOST_WINNINGS))
        skipper.skipped += skipped
        self._last_winnings = min(jumper.REINVESTED * skipped, _MOST_WINNINGS)
        if skipped > jumper.cost - cost_before_leap:
            self._next_wait = skipper.least_allowance = SHORTEST_SKIP
            return _SCANS_AROUND_AN_EVENT
        if guarded_scan and not (skipped or was_outdated):
            self._is_outdated = True  # formulas that are made just before that scan will cover it
            return max(guarded_scan - 1, 1)
        if not skipped:  # it may be busy, so it saves up for a while
            skipper.least_allowance = max(skipper.least_allowance, min(2 * cost, _MOST_TRUST))
        wait, self._next_wait = self._next_wait, 3 * self._next_wait + 1
        self._patience = min(2 * self._patience, _MOST_PATIENCE)
        return wait
