"""Finds the box and the pin from which each wire comes. It goes by names alone, so a wrong wire is still drawn."""

from __future__ import annotations

from plc.editing.sketch.outline import InputPin, Origin, OutputPin, SketchBox, box_key

_MOST_GUESSED = 32  # outputs of a block whose type is unknown


def trace_wires(boxes: list[SketchBox]) -> None:
    indexes = {box.key: at for at, box in enumerate(boxes)}
    # A block of an unknown type gets the outputs that its readers name.
    unknown = {at for at, box in enumerate(boxes) if box.kind == "block" and not box.outputs and not box.opens}
    for box in boxes:
        kinds = ("command", "input", "block", "alarm", "device", *(["output"] if box.kind == "alarm" else []))
        for pin in box.inputs:
            if pin.wire is None:
                continue
            name, *rest = pin.wire.casefold().replace("]", "").replace("[", ".").split(".")
            found = [at for kind in kinds if (at := indexes.get(box_key(kind, name))) is not None]
            origins = [_origin(at, boxes[at], rest, pin, at in unknown) for at in found]
            # An alarm or a device may have the name of a block, and then the output tells which is meant.
            pin.origin = next((each for each in origins if each.output is not None), origins[0] if origins else None)
            if pin.origin is None:
                pin.wire = None
                pin.is_inverted, pin.taken = False, "now"  # a constant is shown with all its words


def _origin(at: int, source: SketchBox, rest: list[str], pin: InputPin, is_unknown: bool) -> Origin:
    is_whole = pin.taken != "left" and not any(part.isdecimal() for part in rest)
    names = [part for part in rest if not part.isdecimal()]
    if len(names) > 1 or source.kind == "output":
        return Origin(at, None, False)
    outputs = [each.name.casefold() for each in source.outputs]
    wanted = names[0] if names else "" if source.kind != "block" else outputs[0] if len(outputs) == 1 else "out"
    if wanted in outputs:
        return Origin(at, outputs.index(wanted), is_whole)
    if is_unknown and len(outputs) < _MOST_GUESSED:
        source.outputs.append(OutputPin(wanted, wanted, f"{source.name}.{wanted}"))
        return Origin(at, len(outputs), is_whole)
    return Origin(at, None, False)
