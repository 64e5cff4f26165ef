"""The warm start: what a run takes from its state folder, and what it tells the user about that."""

from __future__ import annotations

from collections.abc import Sequence

from plc.core.machine import check_request
from plc.core.queue import Backlog
from plc.core.requests import Refused
from plc.core.state import restore
from plc.core.store import Store
from plc.host.console import Console
from plc.model.program import Header, Program

_MOST_LISTED = 20


def retains(program: Program) -> bool:
    return any(signal.retain for signal in program.signals.values())


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def resume(store: Store, cold: bool, program: Program, memory: bytearray, console: Console) -> Backlog:
    """Puts the stored state in `memory`, and gives the acknowledged requests that no scan had taken."""
    if not retains(program):
        console.say("warning: nothing in the project is marked 'retain', so --state keeps only the clock")
    if cold and (backup := store.set_aside(remove=True)):
        console.say(f"cold start: the old state is now in {backup}")
    stored = store.read()
    if stored is None:
        return Backlog([], [])
    state, backlog = stored
    dropped = restore(state, program, memory, only_retained=True).dropped
    fitting = []
    for request in backlog.requests:
        try:
            check_request(program.interface, request)
            fitting.append(request)
        except Refused as refusal:
            dropped.append(f"a waiting request ({refusal})")
    scan = int.from_bytes(memory[Header.SCAN : Header.SCAN + 8], "little")
    console.say(f"warm start from {store.folder}, after scan {scan}")
    if dropped:
        console.say(f"dropped from the state, since the project has changed: {listed(dropped)}")
        console.say(f"the whole old state is kept in {store.set_aside(remove=False)}")
    return Backlog(fitting, backlog.pulses)
