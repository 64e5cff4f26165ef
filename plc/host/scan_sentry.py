"""What the scan process watches for: a field process, a supervisor or a disk that has gone silent."""

from __future__ import annotations

from typing import NamedTuple

from plc.core.core import Core
from plc.core.field_inputs import lost_field_inputs
from plc.core.requests import FaultCode, Request, Write
from plc.host.board import Board
from plc.host.heartbeats import NEVER, Silence, longest_silence
from plc.host.messages import FieldInputs
from plc.host.options import RunOptions
from plc.model.program import Interface
from plc.model.values import format_duration


class Hang(NamedTuple):
    fault: FaultCode
    reason: str


class SupervisorWatch:
    def __init__(self, board: memoryview, options: RunOptions) -> None:
        self._supervisor, self._disk = Silence(board, Board.SUPERVISOR_BEAT), Silence(board, Board.DISK_BEAT)
        self._limit = options.hang_timeout

    def look(self, now: int) -> Hang | None:
        supervisor, disk = self._supervisor.measure(now), self._disk.measure(now)
        if max(supervisor, disk) < self._limit:
            return None
        if supervisor > disk // 2:  # the supervisor beats for the disk, so that falls silent with it
            return Hang(FaultCode.SUPERVISOR_STALLED, f"the supervisor has hung for {format_duration(self._limit)}")
        return Hang(FaultCode.STATE_NOT_SAVED, disk_hang(self._limit))


def disk_hang(limit: int) -> str:
    return f"the disk has not answered for {format_duration(limit)}"


class FieldWatch:
    """Turns a device's inputs bad when the field process is silent, within that device's timeout."""

    def __init__(self, core: Core, board: memoryview, options: RunOptions) -> None:
        self._silent_since: dict[str, int]  # the beat after which each device was lost
        self._core, self._board, self._is_polling = core, board, options.field
        self._lost_at: dict[str, int] = {}  # by the name under which a device sends its readings
        self.follow(core.machine.interface)
        self._silent_since = dict.fromkeys(self._losses, NEVER)  # a core starts with its inputs bad

    def follow(self, interface: Interface) -> None:
        devices = interface.devices if self._is_polling else ()
        self._timeouts = {f"field {device.name}": longest_silence(device) for device in devices}
        self.shortest_timeout = min(self._timeouts.values(), default=0)  # 0 if there is nothing to watch
        self._losses: dict[str, list[Write]] = {}
        for write in lost_field_inputs(interface).writes if devices else ():
            self._losses.setdefault(f"field {interface.tag(write.tag).device_name}", []).append(write)
        self._silent_since = {}

    def look(self, now: int) -> None:
        """Call it before each scan."""
        beat = self._board[Board.FIELD_BEAT]
        if now - beat <= self.shortest_timeout and beat != NEVER:
            return
        for client, writes in self._losses.items():
            if (beat == NEVER or now - beat > self._timeouts[client]) and self._silent_since.get(client) != beat:
                self._silent_since[client], self._lost_at[client] = beat, now
                # Under the device's own name, so that its next readings replace this.
                self._core.offer_field_inputs(Request(tuple(writes), client=client))

    def take(self, message: FieldInputs) -> None:
        """A process that wakes from a hang may first send what it had read before."""
        client = message.readings.client
        if message.sent_at >= self._lost_at.get(client, 0):
            self._silent_since.pop(client, None)
            self._core.offer_field_inputs(message.readings)
