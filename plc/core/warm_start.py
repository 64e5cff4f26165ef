"""The warm start: the memory and the waiting requests with which a core begins, when it has retained state."""

from __future__ import annotations

from typing import NamedTuple

from plc.core.admission import check_request
from plc.core.queue import Backlog
from plc.core.requests import Refused
from plc.core.state import StoredState, initial_memory, restore
from plc.model.program import Header, Program


class Start(NamedTuple):
    memory: bytes
    backlog: Backlog  # the acknowledged requests that no scan had taken
    dropped: list[str]  # what was stored and no longer fits the program

    @property
    def scans(self) -> int:
        return int.from_bytes(self.memory[Header.SCAN : Header.SCAN + 8], "little")


def retains(program: Program) -> bool:
    return any(signal.retain for signal in program.signals.values())


def cold_start(program: Program, seed: int) -> Start:
    return Start(bytes(initial_memory(program, seed)), Backlog([], []), [])


def warm_start(program: Program, seed: int, state: StoredState, backlog: Backlog) -> Start:
    """The program may have been edited since. Signals are matched by name and type, and the others start cold."""
    memory = initial_memory(program, seed)
    dropped = restore(state, program, memory, only_retained=True).dropped
    fitting = []
    for request in backlog.requests:
        try:
            check_request(program.interface, request)
            fitting.append(request)
        except Refused as refusal:
            dropped.append(f"a waiting request ({refusal})")
    return Start(bytes(memory), Backlog(fitting, backlog.pulses), dropped)
