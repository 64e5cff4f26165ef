"""The scan process's wall clock: when the next scan is due, how late it starts, and whether it has stalled."""

from __future__ import annotations

import time

from plc.host import deadlines
from plc.host.board import Board
from plc.host.options import RunOptions


class Pacer:
    """Deadlines are absolute. With a 10 ms cycle, a scan that is due at 50 ms and starts at 73 ms is 23 ms late. The
    next two are still due at 60 and 70 ms, so they run at once, and logic time catches up with the wall clock."""

    def __init__(self, options: RunOptions, board: memoryview) -> None:
        self._priority, self._watchdog, self._board = options.priority, options.watchdog, board
        self.deadline = 0  # of the next scan, or 0 while scans are not paced

    def restart(self, is_paced: bool) -> None:
        """The first scan is due at once, so that no burst of scans makes up for a stop."""
        board = self._board
        if self._priority:
            # A long run of manual steps at real-time priority would starve the clients that wait for it.
            board[Board.PRIORITY] = deadlines.set_priority(self._priority if is_paced else 0)
        self.deadline = board[Board.DEADLINE] = time.perf_counter_ns() if is_paced else 0
        board[Board.STALL_SEEN] = 0

    def time_to_spare(self) -> int:
        """Nanoseconds until the process must be awake for the next scan."""
        return self.deadline - deadlines.WAKE_EARLY - time.perf_counter_ns()

    def is_simply_due(self) -> bool:
        """Whether it is time to be awake for the next scan, and there is no stall to look into."""
        behind = time.perf_counter_ns() - self.deadline
        return -deadlines.WAKE_EARLY <= behind <= self._watchdog and not self._board[Board.STALL_SEEN]

    def stalled_for(self) -> int | None:
        """How far the scan is behind, if that is past the watchdog or a server has already told clients of a stall."""
        board = self._board
        behind = time.perf_counter_ns() - (self.deadline or board[Board.SCAN_BEAT])
        return behind if board[Board.STALL_SEEN] or (self.deadline and behind > self._watchdog) else None

    def await_deadline(self, cycle: int) -> tuple[int, int]:
        """Watches the clock until the deadline, and sets the next. Gives the time and the lateness."""
        board, deadline, clock = self._board, self.deadline, time.perf_counter_ns
        while (now := clock()) < deadline:
            pass
        lateness = board[Board.LATENESS] = now - deadline
        if lateness > board[Board.WORST_LATENESS]:
            board[Board.WORST_LATENESS] = lateness
        if lateness >= cycle:
            board[Board.LATE_SCANS] += 1
        self.deadline = board[Board.DEADLINE] = deadline + cycle
        return now, lateness
