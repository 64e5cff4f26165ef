"""What each input pin of a box is given, and where the value is that the box really gets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from plc.model.datatypes import BOOL, DataType, Value, string
from plc.model.program import Box, Pin, Signal, Wire
from plc.model.program.diagram import MOST_TERMS, PREVIOUS, Labels, PinTerm
from plc.views.diagrams.instances import Instance
from plc.views.diagrams.sheet import shortened

_MOST_COPIES = 32
_LONGEST_TEXT = 120
# A number, a name or a typed literal, or a string.
_CONSTANT = re.compile(r"""[+-]?[0-9]([\w.#]|(?<=[eE])[+-])*|\w+(#[\w.:#+-]+)?|(["']).*\3""")
_NEXT_SCAN = "in the next scan"


class Part(NamedTuple):
    """A signal, or so many of its elements from `start`, or a constant."""

    signal: Signal | None = None
    type: DataType = BOOL
    value: Value = None
    inverted: bool = False
    start: int | None = None
    labels: Labels = ()


class InputPin(NamedTuple):
    name: str
    given: str  # as the project writes it, such as `not prev motor.q1`
    marks: list[str]  # such as "parameter", "inverted" or "rising edge"
    parts: list[Part]  # none where no signal holds the value
    is_or: bool = False  # the pin is true if any part is; otherwise the parts are elements, or copies
    when: str = ""


def input_pins(instance: Instance, index: int) -> list[InputPin]:
    diagram = instance.diagram
    box, wires = diagram.boxes[index], [wire for wire in diagram.wires if wire.target[0] == index]
    if box.source:
        is_fed = box.kind in ("block", "output", "coil")
        return [_drawn(instance, box, at, wires) for at in range(len(box.inputs)) if is_fed]
    written = [pin for pin in (*box.inputs, *box.open_pins) if pin.terms or pin.constant]
    late = {pin.name for at, pin in enumerate(box.inputs) for wire in wires if wire.target[1] == at and wire.feedback}
    return [_written(instance, box, pin, pin.name in late) for pin in written]


def _written(instance: Instance, box: Box, pin: Pin, is_feedback: bool) -> InputPin:
    """Of a YAML project."""
    if not pin.terms:  # the limit of an alarm
        return InputPin(pin.name, pin.constant or "", ["limit"], [])
    words = [f"{'not ' * each.inverted}{each.taken * (each.taken != 'now')} {each.text}" for each in pin.terms]
    given = ", ".join(" ".join(each.split()) for each in words) + ", …" * (len(pin.terms) == MOST_TERMS)
    marks: list[str] = [each.kind for each in pin.terms if each.kind != "wire"]
    marks += ["inverted"] * any(each.inverted for each in pin.terms)
    marks += ["previous scan"] * any(each.taken == "prev" for each in pin.terms)
    marks += ["from the copy before"] * any(each.taken == "left" for each in pin.terms)
    marks += ["one part for each copy"] * pin.is_spread
    # A macro's input may have a force of its own.
    ports = instance.signals(f"{box.name}.{pin.name}")[:_MOST_COPIES] if box.diagram else []
    parts = [Part(each) for each in ports] or [each for term in pin.terms for each in _parts(instance, box, term)]
    # What a feedback wire held in the last scan has been replaced by the end of it. So has an input that follows one.
    is_replaced = is_feedback and any(each.taken != "left" for each in pin.terms)
    is_replaced |= any(each.signal and instance.signals(f"{each.signal}.written") for each in pin.terms)
    when = _NEXT_SCAN * (is_replaced and not ports)
    return InputPin(pin.name or "from", shortened(given, _LONGEST_TEXT), list(dict.fromkeys(marks)), parts, when=when)


def _parts(instance: Instance, box: Box, term: PinTerm) -> Iterator[Part]:
    copies = min(box.each or 1, _MOST_COPIES)
    if term.kind == "index":
        yield from (Part(None, term.type, at) for at in range(copies))
    elif term.kind != "wire":
        yield Part(None, term.type, _or_zero(term.value, term.type), term.inverted, labels=term.labels)
    elif term.taken == "left":
        block, _, output = term.signal.partition(".")
        yield Part(None, term.type, _or_zero(None, term.type), term.inverted)
        before = (each for at in range(copies - 1) for each in instance.signals(f"{block}.{at}.{output}"))
        yield from (Part(each, term.type, None, term.inverted, term.start) for each in before)
    else:
        for signal in instance.signals(term.signal + PREVIOUS * (term.taken == "prev")):
            yield Part(signal, term.type, None, term.inverted, term.start)


def _or_zero(value: Value, datatype: DataType) -> Value:
    return datatype.unpack(bytes(datatype.size)) if value is None else value


def _drawn(instance: Instance, box: Box, at: int, wires: list[Wire]) -> InputPin:
    pin, boxes = box.inputs[at], instance.diagram.boxes
    wires = [wire for wire in wires if wire.target[1] == at]
    sources = [(boxes[wire.source[0]], boxes[wire.source[0]].outputs[wire.source[1]], wire) for wire in wires]
    signals = [instance.signals(wire.signal or "")[:1] for _, _, wire in sources]
    is_inverted = pin.inverted or box.modifier == "negated"
    edge = pin.edge or (box.modifier if box.modifier in ("rising", "falling") else None)
    texts = [
        each.name for (each, _, _), found in zip(sources, signals, strict=True) if each.kind == "input" and not found
    ]
    marks = ["default"] * (not wires) + [
        "constant" if _CONSTANT.fullmatch(each) else "expression" for each in texts[:1]
    ]
    marks += ["inverted"] * is_inverted
    marks += [f"{edge} edge"] * bool(edge) + ["previous scan"] * any(wire.feedback for wire in wires)
    given = " or ".join(_source_words(each, output) for each, output, _ in sources)
    given = shortened(f"not {given}" if is_inverted and given else given, _LONGEST_TEXT)
    name = pin.name or "from"
    # An instance keeps what it got, and so does an edge detector.
    own = instance.signals(f"{box.name}.{pin.name}") if box.kind == "block" and box.name else []
    if kept := own or instance.signals(pin.signal or ""):
        return InputPin(name, given, marks, [Part(kept[0])])
    powered = [Part(None, BOOL, True) for each, _, _ in sources if each.kind == "rail"]
    parts = [*powered, *(Part(found[0]) for found in signals if found)]
    parts += [each for text in texts if (each := _literal(text, is_inverted))]
    parts = [] if edge or len(parts) < len(wires) else parts
    when = _NEXT_SCAN * any(wire.feedback for wire in wires)
    return InputPin(name, given, marks, [each._replace(inverted=is_inverted) for each in parts], len(parts) > 1, when)


def _literal(text: str, is_inverted: bool) -> Part | None:
    """Any but a Boolean is shown as it is written."""
    if (truth := text.upper().removeprefix("BOOL#")) in ("TRUE", "FALSE"):
        return Part(None, BOOL, truth == "TRUE")
    return (
        Part(None, string(_LONGEST_TEXT), shortened(text, _LONGEST_TEXT))
        if _CONSTANT.fullmatch(text) and not is_inverted
        else None
    )


def _source_words(box: Box, pin: Pin) -> str:
    words = f"{box.name or box.type}.{pin.name}" if box.kind == "block" else box.name
    if box.kind in ("contact", "coil", "rail"):
        words = f"the {box.kind} {box.name}".rstrip()
    return f"{pin.edge} {words}" if pin.edge else f"not {words}" if pin.inverted else words
