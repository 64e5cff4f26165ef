"""Measures the boxes of an automatic layout, with the flags, constants and values around them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import field

from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Box, Diagram, Rectangle, Wire
from plc.views.diagrams.sheet import CHARACTER, ROW, Figure, Flag, Terminal, shortened, text_width, title, type_label

STUB = 12  # the least wire at a pin
FLAG_PADDING = 14
_HEAD_ROWS = 2  # the title above the box, and the type inside it

ValueWidth = Callable[[str | None], int]  # how many characters a signal's value takes


@dataclass
class Shape:
    """Its height is in rows of the grid, and so are its pins."""

    figure: Figure
    rows: int
    head: int  # the rows above its first pin
    left: float  # the room that it needs on each side of the box
    right: float
    wire_rows: dict[Wire, int] = field(default_factory=dict)  # where each drawn wire ends

    @property
    def top(self) -> float:
        """Of the box, below the top of its first row."""
        return ROW if self.head else 1


def flag_width(terminal: Terminal) -> float:
    """With the stretch of wire that shows its value."""
    if terminal.flag:
        return text_width(terminal.flag.text) + FLAG_PADDING + terminal.room
    return text_width(terminal.constant) + STUB + 6 if terminal.constant else STUB


def output_width(terminal: Terminal) -> float:
    return terminal.room + (text_width(terminal.readers) + 6 if terminal.readers else 0)


def measure(diagram: Diagram, drawn: set[Wire], value_width: ValueWidth) -> list[Shape]:
    """One for each box."""
    arriving: defaultdict[tuple[int, int], list[Wire]] = defaultdict(list)
    leaving: defaultdict[tuple[int, int], list[Wire]] = defaultdict(list)
    for wire in diagram.wires:
        arriving[wire.target].append(wire)
        leaving[wire.source].append(wire)

    def room(signal: str | None) -> float:
        return value_width(signal) * CHARACTER + STUB

    shapes = []
    for index, box in enumerate(diagram.boxes):
        inputs: list[Terminal] = []
        wire_rows = {}
        for number, pin in enumerate(box.inputs):
            first = len(inputs)
            for wire in dict.fromkeys(arriving[index, number]):
                if wire in drawn:
                    wire_rows[wire] = len(inputs)
                    inputs.append(Terminal(pin))
                else:
                    flag = _flag(diagram, wire)
                    inputs.append(Terminal(pin, flag=flag, room=room(flag.signal) + 6 * pin.inverted))
            if pin.constant or len(inputs) == first:
                inputs.append(Terminal(pin, constant=pin.constant and shortened(pin.constant, 20)))
            for terminal in inputs[first:]:
                terminal.label = shortened(pin.name) if terminal is inputs[first] else pin.name and "+"
        outputs = [Terminal(pin, label=shortened(pin.name), room=room(pin.signal)) for pin in box.outputs]
        for number, terminal in enumerate(outputs):
            terminal.is_wired = not drawn.isdisjoint(leaving[index, number])
            terminal.readers = "" if terminal.is_wired else _readers(diagram, leaving[index, number])
        shapes.append(_shape(index, box, inputs, outputs, wire_rows))
    return shapes


def _readers(diagram: Diagram, wires: list[Wire]) -> str:
    numbers = sorted({number for wire in wires if (number := diagram.boxes[wire.target[0]].number)})
    return ",".join(map(str, numbers[:2])) + "…" * (len(numbers) > 2)


def _flag(diagram: Diagram, wire: Wire) -> Flag:
    source = diagram.boxes[wire.source[0]]
    pin = source.outputs[wire.source[1]]
    signal = wire.signal or pin.signal
    element = signal[len(pin.signal) :] if signal and pin.signal and signal.startswith(pin.signal + "[") else ""
    is_named = len(source.outputs) > 1 and pin.signal != source.name
    text = shortened(title(source) + (f".{pin.name}" if is_named else "")) + element
    return Flag(text, wire.source[0], signal, wire.feedback, source.kind == "input")


def _shape(index: int, box: Box, inputs: list[Terminal], outputs: list[Terminal], wire_rows: dict[Wire, int]) -> Shape:
    pins = max(len(inputs), len(outputs), 1)
    if box.kind in ("input", "output"):
        head, width, height = 0, text_width(title(box)) + FLAG_PADDING + 2, pins * ROW - 2
    else:
        labels = sum(max((text_width(each.label) for each in side), default=0) for side in (inputs, outputs))
        opener = 3 * CHARACTER if box.diagram else 0
        head, height = _HEAD_ROWS, (pins + 1) * ROW + 2
        width = max(labels + 20, text_width(type_label(box)) + 14 + opener, text_width(title(box)) - STUB, 64)
    figure = Figure(index, box, Rectangle(0, 0, round(width), height), inputs, outputs)
    left = max(map(flag_width, inputs), default=0)
    right = max(map(output_width, outputs), default=0)
    rows = head + pins + bool(head)  # with a free row below
    shape = Shape(figure, rows, head, left, right, {wire: head + row for wire, row in wire_rows.items()})
    for side in (inputs, outputs):
        for row, terminal in enumerate(side):
            terminal.y = (head + row + 0.5) * ROW - shape.top
    return shape
