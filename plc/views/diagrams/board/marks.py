"""The markup of the editor's boxes, pins and wires. The boxes themselves are the live view's symbols."""

from __future__ import annotations

from functools import lru_cache

from plc.editing.sketch.outline import InputPin
from plc.model.diagnostics import Problem
from plc.model.program import Box, Pin, Rectangle
from plc.model.program.diagram import BoxKind
from plc.views.diagrams import svg
from plc.views.diagrams.board.frames import LEAD, Frame, Link, Point, tag_text
from plc.views.diagrams.board.labels import Label
from plc.views.diagrams.board.memory import Route
from plc.views.diagrams.sheet import NO_BOX, ROW, Figure, Terminal, shortened
from plc.views.diagrams.symbols import symbol

_OPEN_STUB = 8


def trace(route: Route) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in route)


def body(frame: Frame, index: int) -> str:
    box = frame.box
    kind: BoxKind = "block" if box.kind in ("block", "alarm") else "command"
    if frame.is_tag:
        kind = "output" if box.kind == "output" else "input"
    about = " · ".join(filter(None, (box.type * frame.is_tag, box.doc[:300])))
    drawn = Box(tag_text(box) if frame.is_tag else box.name, box.type, kind, box.order, doc=about, each=box.each)
    labels = tuple(pin.label for pin in box.inputs), tuple(pin.label for pin in box.outputs)
    place = Rectangle(frame.x, frame.y, frame.width, frame.height)
    # Adding one input changes every later index, so the kept markup has none.
    markup = _symbol(drawn, place, frame.first_pin, labels, bool(box.opens))
    return markup.replace(f' data-box="{NO_BOX}"', f' data-box="{index}"', 1)


@lru_cache(maxsize=8192)
def _symbol(box: Box, place: Rectangle, first_pin: int, labels: tuple[tuple[str, ...], ...], opens: bool) -> str:
    inputs, outputs = (
        [Terminal(Pin(label), first_pin + row * ROW, shortened(label)) for row, label in enumerate(side)]
        for side in labels
    )
    return symbol(Figure(NO_BOX, box, place, inputs, outputs), opens)


def input_pin(at: Point, pin: InputPin, label: Label | None, is_fed: bool, wire_id: str, grade: str) -> str:
    x, y = at
    ring = f'<circle class="inverted" cx="{x - 3.5}" cy="{y}" r="3.5"/>' if pin.is_inverted else ""
    if is_fed:
        return ring
    marked = f" has-{grade}" * bool(grade)
    if label is None:
        css = "open" + " required" * pin.is_required + " spare" * pin.is_spare + marked
        end = f'<circle class="end" cx="{x - _OPEN_STUB - 2}" cy="{y}" r="2.5"/>'
        return f'<g class="{css}"><path class="stub" d="M{x - _OPEN_STUB},{y}H{x}"/>{end}</g>'
    left, tip, words = label.area.left, x - LEAD, svg.plain(label.text)
    whole = svg.tooltip(pin.text or "") if label.text.endswith("…") else ""
    if not label.is_flag:
        text = f'<text class="constant end" x="{tip - 1}" y="{y + 3.8}">{words}</text>'
        return f'<g class="given{marked}">{whole}<path class="stub" d="M{tip + 2},{y}H{x}"/>{text}</g>'
    assert pin.origin
    css = "net" + " feedback" * (pin.taken != "now") + marked
    shape = f'<path class="flag" d="M{left},{y - 7.5}H{tip - 5}l5,7.5l-5,7.5H{left}z"/>'
    name = f'<text class="name" x="{left + 4}" y="{y + 3.8}">{words}</text>'
    content = f'{whole}<path class="wire" d="M{tip},{y}H{x}"/>{shape}{name}'
    return f'<g class="{css}" data-wire="{wire_id}" data-source="{pin.origin.box}">{content}</g>{ring}'


def output_pin(at: Point, readers: str | None) -> str:
    """Of an output with no drawn wire. An arrow says that flags read it."""
    x, y = at
    if readers is None:
        end = f'<circle class="end" cx="{x + _OPEN_STUB + 2}" cy="{y}" r="2.5"/>'
        return f'<g class="open"><path class="stub" d="M{x},{y}h{_OPEN_STUB}"/>{end}</g>'
    text = f'<text class="pin" x="{x + LEAD + 3}" y="{y + 3.8}">{readers}</text>' * bool(readers)
    return f'<path class="stub" d="M{x},{y}h{LEAD - 1}m-4,-3l4,3l-4,3"/>{text}'


def wire(route: Route, link: Link, wire_id: str, grade: str, dots: str) -> str:
    x, y = route[-1]
    word = f'<text class="prev end" x="{x - 8}" y="{y + 3}">prev</text>' * link.says_prev
    css = "net" + " feedback" * link.is_feedback + f" has-{grade}" * bool(grade)
    return f'<g class="{css}" data-wire="{wire_id}"><path class="wire" d="{trace(route)}"/>{dots}{word}</g>'


def badge(frame: Frame, grade: str, problems: list[Problem]) -> str:
    """It has a sign as well as a colour."""
    x, y = frame.x - (0 if frame.is_tag else 7), frame.y - (2 if frame.is_tag else 0)
    inside = [f"Errors inside the macro: {frame.box.errors_inside}"] * bool(frame.box.errors_inside)
    said = svg.tooltip("; ".join([*(each.message for each in problems[:5]), *inside]))
    sign = f'<text class="middle" x="{x}" y="{y + 3.8}">{"?" if grade == "warning" else "!"}</text>'
    return f'<g class="problem-badge {grade}">{said}<circle cx="{x}" cy="{y}" r="6.5"/>{sign}</g>'
