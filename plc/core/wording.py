"""What entered a run, in the words of the audit log and the timeline."""

from __future__ import annotations

from collections.abc import Iterator

from plc.core.alarms.actions import describe_action
from plc.core.requests import Force, Request
from plc.model.program import Interface
from plc.model.values import format_value


def describe_request(part: Request, interface: Interface) -> Iterator[str]:
    if part.alarm_action and part.alarm_action.names:
        yield describe_action(part.alarm_action)
    for write in part.writes:
        tag = interface.tag(write.tag)
        name = tag.element(write.start).name if tag.type.count else tag.name
        values = " ".join(format_value(value, tag.type.element) for value in write.values)
        yield f"write {name} = {values}" if write.values else f"mark {name} {write.quality.label}"
    outputs = {selector.name: selector.outputs for selector in interface.selectors}
    yield from (f"press {name}.{outputs[name][number - 1]}" for name, number in part.presses)


def describe_force(force: Force) -> str:
    signal, value, quality = force
    if value is None and quality is None:
        return f"release {signal.name}"
    pinned = "" if value is None else f" = {format_value(value, signal.type)}"
    return f"force {signal.name}{pinned}" + ("" if quality is None else f" ({quality.label})")


def describe_mode(mode: str, reason: str, member: str) -> str:
    return f"mode {mode}" + (f" of {member}" if member else "") + (f": {reason}" if reason else "")
