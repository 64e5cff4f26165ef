"""How each kind of box looks. An element with `data-signal` is what the live view colours and fills in."""

from __future__ import annotations

import textwrap

from plc.model.program import Rectangle
from plc.views.diagrams.shapes import FLAG_PADDING, STUB
from plc.views.diagrams.sheet import CHARACTER, ROW, Figure, Terminal, shortened, text_width, title, type_label
from plc.views.diagrams.svg import element, number, path, rectangle, text, tooltip

_MODIFIER_SIGNS = {"negated": "/", "set": "S", "reset": "R", "rising": "P", "falling": "N"}


def symbol(figure: Figure, opens: bool) -> str:
    box = figure.box
    body = _SYMBOLS.get(box.kind, _block)(figure)
    pins = [_input(figure, terminal) for terminal in figure.inputs]
    if box.kind not in ("contact", "coil", "rail", "connector"):
        pins += [_output(figure, terminal) for terminal in figure.outputs]
    if box.place and box.kind == "output" and not box.outputs:
        # Behind a block that is disabled, the variable keeps a value that its wire no longer has.
        x, y, width, height = figure.place
        pins.append(element("g", "net", value_slot(x + width, y + height / 2 + 7, 80), data_signal=box.name))
    if opens:
        body += _opener(figure.place)
    hint = "" if box.kind == "comment" else tooltip(box.doc)
    return element("g", f"box {box.kind}" + " macro" * opens, hint + body, data_box=figure.index) + "".join(pins)


def _block(figure: Figure) -> str:
    box, (x, y, width, _) = figure.box, figure.place
    shadows = (figure.place._replace(x=x + shift, y=y + shift) for shift in ((6, 3) if box.each is not None else ()))
    parts = [rectangle("body", place, 4) for place in (*shadows, figure.place)]
    if all(terminal.y >= ROW + 5 for terminal in (*figure.inputs, *figure.outputs)):
        band = f"M{number(x + 0.5)},{number(y + ROW - 1)}v-13q0,-3.5 3.5,-3.5h{number(width - 8)}q3.5,0 3.5,3.5v13z"
        parts.append(element("path", "head", d=band))
    parts.append(text("title", x + 1, y - 8, title(box)))
    if box.place:
        room = width - 12 * bool(box.diagram)
        parts.append(text("type middle", x + room / 2, y + ROW / 2, type_label(box), room - 6))
    else:
        parts.append(text("type", x + 6, y + ROW / 2, type_label(box)))
    parts += [text("pin", x + 5, y + terminal.y, terminal.label) for terminal in figure.inputs]
    parts += [text("pin end", x + width - 5, y + terminal.y, terminal.label) for terminal in figure.outputs]
    return "".join(parts)


def _opener(place: Rectangle) -> str:
    x, y = place.x + place.width - 10, place.y + ROW / 2
    target = rectangle("target", Rectangle(x - 10, y - 11, 22, 22))
    return element("g", "opener", target + path("", [(x - 2, y - 4), (x + 2, y), (x - 2, y + 4)]))


def _pointed(css: str, place: Rectangle) -> str:
    x, y, width, height = place
    tip = x + width
    outline = [(x, y), (tip - 5, y), (tip, y + height / 2), (tip - 5, y + height), (x, y + height), (x, y)]
    return path(css, outline)


def _variable(figure: Figure) -> str:
    box, (x, y, width, height) = figure.box, figure.place
    sign = {"set": "(S) ", "reset": "(R) "}.get(box.modifier, "")
    name = shortened(box.name, 80) if box.place else title(box)  # an automatic layout has measured the title
    flag = _pointed("body", figure.place) + text("name", x + 4, y + height / 2, sign + name, width - 8)
    # An output may be forced or safe, so it shows its own state and not that of its wire.
    return element("g", "port", flag, data_signal=box.name) if box.kind == "output" else flag


def _ladder(figure: Figure) -> str:
    box, (x, y, width, height) = figure.box, figure.place
    if box.kind == "contact":
        outline = path("mark", [(x + 2, y), (x + 2, y + height)], [(x + width - 2, y), (x + width - 2, y + height)])
    else:
        arcs = ((x + 4, -8), (x + width - 4, 8))
        curves = (f"M{number(at)},{number(y)}q{bulge},{number(height / 2)} 0,{number(height)}" for at, bulge in arcs)
        outline = element("path", "mark", d="".join(curves))
    parts = (
        rectangle("state", Rectangle(x + 3, y, width - 6, height)),
        outline,
        text("sign middle", x + width / 2, y + height / 2, _MODIFIER_SIGNS.get(box.modifier, "")),
        text("name middle", x + width / 2, y - 9, shortened(box.name)),
    )
    is_inverse = box.kind == "contact" and box.modifier == "negated"
    return element("g", "variable" + " inverse" * is_inverse, "".join(parts), data_signal=box.name)


def _rail(figure: Figure) -> str:
    x, _, width, _ = figure.place
    return rectangle("bar", figure.place._replace(x=x + (width - 4) * bool(figure.outputs), width=4))


def _comment(figure: Figure) -> str:
    x, y, width, height = figure.place
    columns = max(8, int((width - 12) / (CHARACTER * 10 / 11)))
    lines = [line for part in figure.box.doc.splitlines() for line in textwrap.wrap(part, columns) or [""]]
    shown = lines[: max(1, int((height - 4) / 13))]
    if len(shown) < len(lines):
        shown[-1] = shown[-1][: columns - 1] + "…"
    written = (text("note", x + 6, y + 10 + 13 * row, line) for row, line in enumerate(shown))
    return tooltip(figure.box.doc) + rectangle("body", figure.place, 2) + "".join(written)


_SYMBOLS = {
    "input": _variable,
    "output": _variable,
    "connector": _variable,
    "contact": _ladder,
    "coil": _ladder,
    "rail": _rail,
    "comment": _comment,
}


def value_slot(x: float, y: float, room: float) -> str:
    """Above a wire that starts at this point."""
    return element("text", "value", x=x + 3, y=y - 3.5, data_room=max(1, round((room - 6) / CHARACTER)))


def _marks(terminal: Terminal, x: float, y: float, outwards: int) -> str:
    """The ring of an inverted pin, and the arrow of one that takes an edge."""
    ring = element("circle", "inverted", cx=x + 3.5 * outwards, cy=y, r=3.5) if terminal.pin.inverted else ""
    if not terminal.pin.edge:
        return ring
    base, tip = (x - 7, x) if terminal.pin.edge == "rising" else (x, x - 7)
    return ring + path("edge", [(base, y - 4), (tip, y), (base, y + 4)])


def _input(figure: Figure, terminal: Terminal) -> str:
    x, y, flag = figure.place.x, figure.place.y + terminal.y, terminal.flag
    marks = _marks(terminal, x, y, -1)
    if terminal.constant:
        return path("stub", [(x - STUB, y), (x, y)]) + text("constant end", x - STUB - 3, y, terminal.constant) + marks
    if flag is None:
        return marks
    tip, width = x - terminal.room, text_width(flag.text) + FLAG_PADDING - 2
    parts = (
        path("wire", [(tip, y), (x, y)]),
        _pointed("flag", Rectangle(tip - width, y - 7.5, width, 15)),
        text("name", tip - width + 4, y, flag.text),
        value_slot(tip, y, terminal.room - 6 * terminal.pin.inverted),
    )
    css = "net" + " feedback" * flag.feedback + " outer" * flag.is_input
    source = None if flag.is_input else flag.source
    return element("g", css, "".join(parts), data_signal=flag.signal, data_source=source) + marks


def _output(figure: Figure, terminal: Terminal) -> str:
    x, y = figure.place.x + figure.place.width, figure.place.y + terminal.y
    stub = "" if terminal.is_wired else path("wire", [(x, y), (x + STUB, y)])
    if terminal.readers:
        tip = x + terminal.room + 4
        stub = path("wire", [(x, y), (tip, y)], [(tip - 4, y - 3), (tip, y), (tip - 4, y + 3)])
        stub += text("pin", tip + 4, y, terminal.readers)
    shift = 6 * (figure.box.each is not None or terminal.pin.inverted)
    net = element("g", "net", stub + value_slot(x + shift, y, terminal.room), data_signal=terminal.pin.signal)
    return net + _marks(terminal, x, y, 1)
