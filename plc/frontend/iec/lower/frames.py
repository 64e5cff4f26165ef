"""Calls a function that is written in an IEC language. All its calls share one frame, which holds its variables."""

from __future__ import annotations

from collections.abc import Mapping

from plc import ir
from plc.frontend.iec.lower.emitter import Emitter, Lowered
from plc.frontend.iec.lower.places import UNTRACKED, Place
from plc.frontend.iec.typed.records import Record, Variable
from plc.library.types import Scalar
from plc.library.values import GOOD, Value
from plc.model.datatypes import DINT


def invoke(
    emitter: Emitter, record: Record, values: Mapping[Variable, Value], lowered: Lowered
) -> dict[Variable, Value]:
    """Stores the inputs, runs the body, and gives all that it hands back."""
    frame = lowered.frame
    assert frame is not None
    for member in record.inputs:
        place, value = _place(frame, member), values.get(member)
        if member.offset < 0 or (member.by_reference and value is None):
            continue
        if value is not None and member.by_reference:
            emitter.code.append(ir.Store(ir.Load(DINT, place.offset), value.expr))
            continue
        emitter.write(place, value or emitter.initial_value(member))
        if member.name in lowered.doubtful_inputs and place.quality is not None:
            emitter.code.append(ir.Store(place.quality, value.quality if value else GOOD))
    emitter.run(lowered, [])
    handed_back = ("VAR_OUTPUT", "VAR_IN_OUT", "RESULT", *(["ENO"] if record.uses_enable else []))
    return {each: _taken(emitter, frame, each, lowered) for each in record.stored if each.section in handed_back}


def _place(frame: Place, member: Variable) -> Place:
    return frame.part(member.type, member.offset, member.quality_offset, UNTRACKED)


def _taken(emitter: Emitter, frame: Place, member: Variable, lowered: Lowered) -> Value:
    """A copy, which the function's next call leaves alone."""
    place = _place(frame, member)
    value, doubtful = emitter.read(place), member.name in lowered.doubtful_outputs
    if not isinstance(member.type, Scalar) and not member.by_reference:
        copy = emitter.scratch(member.type)
        emitter.write(copy, value)
        value = emitter.read(copy)
    quality = place.quality if doubtful and place.quality else GOOD
    return emitter.fixed(Value(member.type, value.expr, quality, doubtful and place.quality is None))
