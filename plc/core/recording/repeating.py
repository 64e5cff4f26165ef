"""Does to a core what one event of a recording says."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager

from plc.core.admission import check_request
from plc.core.carry_over import CarryOver, plan_carry_over
from plc.core.core import Core
from plc.core.machine import Machine
from plc.core.recording.file import Event
from plc.core.recording.input_events import request_of
from plc.core.recording.recorded_program import RecordedProgram
from plc.core.recording.verdict import Mismatch
from plc.core.requests import Mode, Request
from plc.core.state import match_programs
from plc.core.system.core import require_members
from plc.model.diagnostics import PlcError
from plc.model.program import Interface


@contextmanager
def well_formed() -> Iterator[None]:
    try:
        yield
    except PlcError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, struct.error) as error:
        raise PlcError(f"the recording is damaged: {error!r}") from None


def scans_before(event: Event) -> int:
    """The scan count at which the event takes place."""
    return int(event["scan"] - (event["event"] != "checksum"))


def checked_input(event: Event, interface: Interface) -> Request:
    request = request_of(event, interface)
    try:
        check_request(interface, request)
    except PlcError as error:
        raise Mismatch(f"scan {event['scan']}: the recorded input does not fit: {error}") from None
    return request


def repeat_event(core: Core, recorded: RecordedProgram, event: Event) -> None:
    """A force, a change of mode or of the calendar, or a restore. It passes over the other kinds."""
    kind, client = event["event"], event.get("source", "")
    if kind == "force":
        core.force(recorded.force(event), client)
    elif kind == "mode" and "member" in event:
        require_members(core).repeat_member_mode(event["member"], Mode[event["mode"]], event["reason"], client)
    elif kind == "mode":
        core.enter(Mode[event["mode"]], reason=event["reason"], client=client)
    elif kind == "calendar":
        core.shift_calendar(event["offset"], client)
    elif kind == "restore":
        memory = bytearray(core.machine.unforced_memory())
        recorded.restore(event, memory)
        core.replace_memory(bytes(memory))


def repeat_load(core: Core, old: RecordedProgram, new: RecordedProgram, machine: Machine) -> None:
    """`machine` is a cold one of the new program."""
    old_memory = core.machine.memory
    if new.event.get("converts"):
        carried = plan_carry_over(old.program, new.program)
    else:
        carried = CarryOver(match_programs(old.program, new.program).moves)
    core.load(machine, carried.moves, new.event.get("source", ""), carried.after_moves)
    new.finish_change(old, old_memory, machine.memory)
