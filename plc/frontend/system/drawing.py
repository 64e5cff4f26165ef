"""Draws a system: a box for each member, which opens to its own diagram, and a wire for each link."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PurePosixPath

from plc.frontend.system.wiring import Wired
from plc.model.program import Box, Diagram, Pin, Wire


def draw_system(name: str, doc: str, members: list[Wired]) -> dict[str, Diagram]:
    places = {member: place for place, member in enumerate(members)}
    boxes, wires, diagrams = [], [], dict[str, Diagram]()
    for member, place in places.items():
        if _key(member, "") not in diagrams:
            diagrams |= {_key(member, key): _inner(member, each) for key, each in member.program.diagrams.items()}
        joins = {device: target for device, target in member.joins.items() if target in places}
        inputs = tuple(Pin(device.name) for device in joins)
        mode = Pin("mode", f"{member.name}.$mode")
        kind, text = PurePosixPath(member.spec.project.text).stem, member.spec.settings.text("doc")
        boxes.append(Box(member.name, kind, "block", place + 1, inputs, (mode,), text, diagram=_key(member, "")))
        for pin, (device, target) in enumerate(joins.items()):
            online = f"{member.name}.{device.name}.online"
            wires.append(Wire((places[target], 0), (place, pin), online, feedback=places[target] > place))
    return {"": Diagram(name, tuple(boxes), tuple(wires), doc), **diagrams}


def _key(member: Wired, own_key: str) -> str:
    return f"{member.code}:{own_key}"


def _inner(member: Wired, diagram: Diagram) -> Diagram:
    boxes = (replace(box, diagram=_key(member, box.diagram)) if box.diagram else box for box in diagram.boxes)
    return replace(diagram, boxes=tuple(boxes))
