"""Signals and pins as the engineering view needs them described."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plc.model.program import Program, Signal
from plc.protocols.web.messages import Json, json_value
from plc.protocols.web.published import describe_signal_type

if TYPE_CHECKING:
    from plc.views.diagrams.inputs import InputPin, Part

_MOST_ELEMENTS = 256


def describe_signal(signal: Signal, program: Program) -> Json:
    return describe_signal_type(signal) | {"has_quality": signal.quality_offset is not None} | notes(signal, program)


def notes(signal: Signal, program: Program) -> Json:
    """Its labels, its safe value, and the name by which clients know it if that is another."""
    found: Json = {"labels": dict(labels)} if (labels := program.labels_of(signal)) else {}
    tag = program.tag_behind(signal)
    if tag and tag.safe is not None:
        found["safe"] = json_value(tag.safe, tag.type.element)
    if tag and tag.name != signal.name:
        found["tag"] = tag.name
    return found


def describe_pin(pin: InputPin, program: Program) -> Json:
    return pin._asdict() | {"parts": [_describe_part(part, program) for part in pin.parts]}


def _describe_part(part: Part, program: Program) -> Json:
    if part.signal:
        taken = {} if part.start is None else {"start": part.start, "count": part.type.length}
        return describe_signal(part.signal, program) | taken | {"inverted": part.inverted}
    value = json_value(part.value[:_MOST_ELEMENTS] if part.type.count else part.value, part.type)
    return {"type": part.type.public_name, "value": value, "inverted": part.inverted, "labels": dict(part.labels)}
