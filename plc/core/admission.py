"""The checks that a request must pass before it is queued. Each raises `Refused`."""

from __future__ import annotations

import struct
from dataclasses import replace

from plc.core.alarms.actions import check_action
from plc.core.carry_over import carried_write
from plc.core.conversion import Adjustment
from plc.core.declarations import declaration_of
from plc.core.requests import Reason, Refused, Request, Write
from plc.model import date_values
from plc.model.datatypes import TIME
from plc.model.program import Interface, Tag, UnknownSignal
from plc.model.values import format_value


def check_request(interface: Interface, request: Request) -> None:
    """Its tags and selectors exist, and its values are within their types and limits."""
    if request.alarm_action:
        check_action(interface, request.alarm_action)
    for write in request.writes:
        try:
            _check_write(interface.tag(write.tag), write)
        except UnknownSignal as error:
            raise Refused(Reason.UNKNOWN, str(error)) from None
    for name, number in request.presses:
        selector = interface.selectors_by_name.get(name.casefold())
        if selector is None or selector.name != name:
            raise Refused(Reason.UNKNOWN, f"there is no command '{name}'")
        if not 1 <= number <= len(selector.outputs):
            raise Refused(Reason.RANGE, f"{number} is out of range: '{name}' takes 1 to {len(selector.outputs)}")


def _check_write(tag: Tag, write: Write) -> None:
    datatype, start, values = tag.type, write.start, write.values
    if start < 0 or start + len(values) > (datatype.count or 1):
        raise Refused(Reason.UNKNOWN, f"'{tag.name}' has only {tag.type.length} elements")
    element = datatype.element if datatype.count else datatype
    for value in values:
        try:
            element.pack(value)
        except (struct.error, OverflowError):
            raise Refused(Reason.RANGE, f"{value!r} does not fit '{tag.name}', which is {element}") from None
        if element.is_date:
            _check_date(tag, value)
        if not tag.allows(value):
            low, high = ("" if end is None else format_value(end, element) for end in (tag.minimum, tag.maximum))
            limits = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
            raise Refused(Reason.RANGE, f"{format_value(value, element)} is out of range: '{tag.name}' takes {limits}")


def _check_date(tag: Tag, value: int) -> None:
    """A protocol that carries a date as a number can carry one that is no DATE or TOD."""
    try:
        date_values.checked(value, tag.type.element, f"{format_value(value, TIME)} ms")
    except ValueError as error:
        raise Refused(Reason.RANGE, f"'{tag.name}': {error}") from None


def refuse_field_writes(interface: Interface, request: Request) -> None:
    """A client may not write an input that a device supplies, since its value would pass for a measurement."""
    for write in request.writes:
        if interface.has_tag(write.tag) and (device := interface.tag(write.tag).device_name):
            advice = "force it, or start with --no-field"
            raise Refused(Reason.READ_ONLY, f"'{write.tag}' comes from the device '{device}'; {advice}")


def refuse_if_moved(old: Interface, new: Interface, request: Request) -> None:
    """For a request that was made for the old program, and would do something else in the new one."""
    moved = [write.tag for write in request.writes if _input_meaning(old, write.tag) != _input_meaning(new, write.tag)]
    moved += [
        press.selector for press in request.presses if _pressed_output(old, *press) != _pressed_output(new, *press)
    ]
    if moved:
        raise Refused(Reason.STATE, f"'{moved[0]}' has just changed with the program")


def carried_writes(old: Interface, new: Interface, request: Request) -> tuple[tuple[Write, ...], list[Adjustment]]:
    """The writes of a request that waits during an online change, as the new program is to take them."""
    writes, adjustments = [], []
    for write in request.writes:
        before, tag = old.tag(write.tag), new.tag(write.tag) if new.has_tag(write.tag) else None
        if tag is None or (before.writable, before.field is None) != (tag.writable, tag.field is None):
            raise Refused(Reason.STATE, f"'{write.tag}' has just changed with the program")
        carried, adjustment = carried_write(write, declaration_of(before), tag)
        writes.append(carried)
        adjustments += [adjustment] if adjustment else []
    refuse_if_moved(old, new, Request(presses=request.presses))
    check_request(new, replace(request, writes=tuple(writes)))
    return tuple(writes), adjustments


def _input_meaning(interface: Interface, name: str) -> object:
    tag = interface.tag(name) if interface.has_tag(name) else None
    return tag and (tag.type, tag.first_index, tag.labels, tag.writable, tag.field is None)


def _pressed_output(interface: Interface, name: str, number: int) -> list[tuple[str, ...]]:
    return [each.outputs[number - 1 : number] for each in interface.selectors if each.name == name]
