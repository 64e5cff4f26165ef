"""Why a running controller refuses a request that its program would take."""

from __future__ import annotations

from plc.core.requests import Reason, Refused, Request
from plc.model.program import Interface


def refuse_field_writes(interface: Interface, request: Request) -> None:
    """Else a client's value would pass for a measurement."""
    for write in request.writes:
        if interface.has_tag(write.tag) and (point := interface.tag(write.tag).field):
            advice = "force it, or start with --no-field"
            raise Refused(Reason.READ_ONLY, f"'{write.tag}' comes from the device '{point.device}'; {advice}")


def refuse_if_moved(old: Interface, new: Interface, request: Request) -> None:
    """For a request that was made for the old program, and would do something else in the new one."""
    moved = [write.tag for write in request.writes if _input(old, write.tag) != _input(new, write.tag)]
    moved += [press.selector for press in request.presses if _output(old, *press) != _output(new, *press)]
    if moved:
        raise Refused(Reason.STATE, f"'{moved[0]}' has just changed with the program")


def _input(interface: Interface, name: str) -> object:
    tag = interface.tag(name) if interface.has_tag(name) else None
    return tag and (tag.type, tag.writable, tag.field is None)


def _output(interface: Interface, name: str, number: int) -> list[tuple[str, ...]]:
    return [each.outputs[number - 1 : number] for each in interface.selectors if each.name == name]
