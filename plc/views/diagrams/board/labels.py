"""What stands at a pin in place of a drawn wire: a constant, or a flag that names the wire's source."""

from __future__ import annotations

import math
from typing import NamedTuple

from plc.editing.sketch.outline import InputPin
from plc.views.diagrams.board.frames import LEAD, Area, Frame
from plc.views.diagrams.board.space import Space
from plc.views.diagrams.shapes import FLAG_PADDING
from plc.views.diagrams.sheet import CHARACTER, shortened, text_width

_LONGEST_CONSTANT = 22


class Label(NamedTuple):
    text: str
    is_flag: bool
    area: Area


def full_text(pin: InputPin, frames: list[Frame]) -> str:
    if pin.origin is None:
        return shortened(" ".join(pin.text.split()) or '""', _LONGEST_CONSTANT) if pin.text is not None else ""
    source, wire = frames[pin.origin.box].box, pin.wire or ""
    if pin.origin.is_whole and len(source.outputs) == 1:
        wire = source.name
    words = "" if pin.taken == "now" else f"{pin.taken} "
    return words + shortened(f"{source.order}.{wire}" if source.order else wire)


def _margins(pin: InputPin) -> int:
    return LEAD + (FLAG_PADDING - 2 if pin.origin else 3)


def full_width(pin: InputPin, frames: list[Frame]) -> int:
    text = full_text(pin, frames)
    return math.ceil(text_width(text)) + _margins(pin) if text else 0


def label_at(frame: Frame, row: int, frames: list[Frame], boxes: Space[None]) -> Label:
    """It is cut short where a box is in its way, since boxes do not move for it."""
    pin, (x, y) = frame.box.inputs[row], frame.input_at(row)
    text = full_text(pin, frames)
    area = Area(x - math.ceil(text_width(text)) - _margins(pin), y - 8, x - LEAD, y + 8)
    limit = max([0, *(other.right for other, _ in boxes.within(area.grown(0, -2)))])
    if limit > area.left:
        text = shortened(text, max(1, int((x - limit - _margins(pin)) / CHARACTER)))
        while len(text) > 1 and text_width(text) > x - limit - _margins(pin):
            text = shortened(text, len(text) - 1)
        area = area._replace(left=x - math.ceil(text_width(text)) - _margins(pin))
    return Label(text, pin.origin is not None, area)
