"""How the parts of a controller know that the others are alive.

Each part writes the time into its slot on the board, from the loop that does its work. A slot that holds 0 belongs to a
part that this run does not have.
"""

from __future__ import annotations

import time

from plc.host.board import Board
from plc.host.roles import ProcessRole
from plc.model.program import Device
from plc.model.values import SECOND

BEAT_SECONDS = 0.1
CALM_BEAT_SECONDS = 0.2  # of the supervisor, while every part is on time
NEVER = 1  # the beat of a part that the run has, but which is not at work
SUPERVISOR, DISK = "supervisor", "disk"
STALL_REASON = "the scan stalled"  # of the FAULT that others declare for a scan which cannot speak
SLOTS: dict[str, int] = {
    SUPERVISOR: Board.SUPERVISOR_BEAT,
    DISK: Board.DISK_BEAT,
    ProcessRole.SCAN.value: Board.SCAN_BEAT,
    ProcessRole.MODBUS.value: Board.MODBUS_BEAT,
    ProcessRole.OPCUA.value: Board.OPCUA_BEAT,
    ProcessRole.WEB.value: Board.WEB_BEAT,
    ProcessRole.FIELD.value: Board.FIELD_BEAT,
}
_LONGEST_BLINK = SECOND // 2
_ON_TIME = SECOND // 5
_DOWN_AFTER = 3 * SECOND // 4
_DOWN_AFTER_FOR_SLOW_PARTS = 2 * SECOND  # one flush of a disk, or one step of a compile, may take a second


def longest_silence(device: Device) -> int:
    """Of the field process or the scan, before the device's inputs are bad. The rest of the timeout is for the age that
    a reading has already, and for the scan that takes the news."""
    return device.timeout * 3 // 4


def have_all_beaten(board: memoryview, now: int) -> bool:
    """Whether every part that the run has is on time, so that no watcher need look any closer."""
    return now - min(filter(None, board[Board.SUPERVISOR_BEAT : Board.FIELD_BEAT + 1])) < _ON_TIME


def parts_up(board: memoryview) -> dict[str, bool]:
    """Whether each part that the run has is at work."""
    beats = {part: board[slot] for part, slot in SLOTS.items() if board[slot]}
    now = time.perf_counter_ns()
    up = {
        part: beat != NEVER and now - beat < (_DOWN_AFTER_FOR_SLOW_PARTS if part in (SUPERVISOR, DISK) else _DOWN_AFTER)
        for part, beat in beats.items()
    }
    if not up.get(SUPERVISOR, True):
        up.pop(DISK, None)  # the supervisor beats for the disk, so nothing is known of that
    return up


class Silence:
    """Measures how long a part has been silent while the watcher was awake.

    When a virtual machine is paused for a minute, or the user presses Ctrl-Z and later types `fg`, every beat is a
    minute old though no part has hung. So a gap between two looks counts for half a second at most.
    """

    def __init__(self, board: memoryview, slot: int) -> None:
        self._board, self._slot = board, slot
        self._looked_at, self._silent = time.perf_counter_ns(), 0

    def measure(self, now: int) -> int:
        """In nanoseconds."""
        watched, self._looked_at = min(now - self._looked_at, _LONGEST_BLINK), now
        beat = self._board[self._slot]
        self._silent = min(self._silent + watched, now - beat) if beat else 0
        return self._silent
