"""A FUXA view: an SVG drawing, and the settings that bind its elements to tags. It uses only FUXA's stock controls."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

Json = dict[str, Any]

FONT = "sans-serif"
LARGEST = 65535


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return f'x="{self.x}" y="{self.y}" width="{self.width}" height="{self.height}"'


class When(NamedTuple):
    """While a tag is from `low` to `high`."""

    tag: str
    low: int = 1
    high: int = LARGEST


def text(words: str, x: int, y: int, size: int, colour: str) -> str:
    style = f'font-family="{FONT}" font-size="{size}" text-anchor="middle" fill="{colour}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


class Canvas:
    def __init__(self, device: str, width: int, height: int, background: str) -> None:
        self.device = device
        self.profile = {"width": width, "height": height, "bkcolor": background, "margin": 0, "align": "topCenter"}
        self.markup: list[str] = []
        self.items: Json = {}

    def view(self, name: str) -> Json:
        size = f'width="{self.profile["width"]}" height="{self.profile["height"]}"'
        drawing = "\n".join([f"<title>{escape(name)}</title>", *self.markup])
        svg = f'<svg {size} xmlns="http://www.w3.org/2000/svg"><g>\n{drawing}\n</g></svg>'
        identity = {"id": f"v_{self.device}", "name": name, "type": "svg"}
        return {**identity, "profile": self.profile, "items": self.items, "variables": {}, "svgcontent": svg}

    def draw(self, markup: str, when: When | None = None) -> None:
        if when:
            until_read = {"variableId": self._id(when.tag), "variableValue": "0"}
            self._bind("SHE", "shapes-rectangle", when.tag, markup, {**until_read, "actions": self._visible(when)})
        else:
            self.markup.append(markup)

    def value(self, tag: str, x: int, y: int, size: int, colour: str) -> None:
        self._bind("VAL", "value", tag, text("–", x, y, size, colour), {"variableId": self._id(tag)})

    def caption(self, tag: str, box: Box, size: int, texts: Mapping[int, tuple[str, str]]) -> None:
        """Shows the text and colour that go with the tag's value, in a read-only list."""
        ranges = [
            {"type": "step", "min": number, "max": number, "text": words, "color": "#00000000", "stroke": colour}
            for number, (words, colour) in texts.items()
        ]
        style = f"background: none; opacity: 1; padding: 0; text-align: center; font: 700 {size}px {FONT}"
        markup = self._html("HXS", "S", "select", box, style)
        self._bind("HXS", "html_select", tag, markup, {"variableId": self._id(tag), "readonly": True, "ranges": ranges})

    def field(self, tag: str, box: Box) -> None:
        """A number that is written on Enter."""
        style = f"box-sizing: border-box; border: 0; border-radius: 8px; text-align: center; font: 20px {FONT}"
        settings = {"variableId": self._id(tag), "options": {"updated": True, "numeric": True, "type": "number"}}
        self._bind("HXI", "html_input", tag, self._html("HXI", "I", "input", box, style), settings)

    def button(
        self, label: str, box: Box, colour: str, tag: str, value: int, *, add: bool = False, lit: When | None = None
    ) -> None:
        """Writes the value to the tag, or adds it. With `lit` it is grey at other times."""
        options = {"variable": {"variableId": self._id(tag)}, **({"function": "add"} if add else {})}
        event = {"type": "click", "action": "onSetValue", "actparam": str(value), "actoptions": options}
        settings: Json = {"text": label, "events": [event]}
        if lit:
            settings["variableId"] = self._id(lit.tag)
            settings["ranges"] = [  # the last range that fits decides
                {"type": "range", "min": 0, "max": LARGEST, "color": "#2c2826", "stroke": "#8d867b"},
                {"type": "range", "min": lit.low, "max": lit.high, "color": colour, "stroke": "#1d1608"},
            ]
        outline = "border: 5px dashed #fdfaf2; border-radius: 50%" if add else "border: 0; border-radius: 10px"
        style = (
            f"background-color: {colour}; color: #fff; {outline}; padding: 0; font: 700 16px {FONT}; cursor: pointer"
        )
        self._bind("HXB", "html_button", label, self._html("HXB", "B", "button", box, style), settings)

    def _id(self, tag: str) -> str:
        return f"{self.device}-{tag}"

    def _visible(self, when: When) -> list[Json]:
        ranges = [("hide", -1, when.low - 1), ("show", when.low, when.high), ("hide", when.high + 1, LARGEST + 1)]
        return [
            {"variableId": self._id(when.tag), "type": action, "range": {"min": low, "max": high}, "options": {}}
            for action, low, high in ranges
        ]

    def _name(self, prefix: str) -> str:
        return f"{prefix}_{self.device}-{len(self.items)}"

    def _html(self, prefix: str, letter: str, element: str, box: Box, style: str) -> str:
        """FUXA finds a control's HTML element by the first letters of its id."""
        name = self._name(prefix)
        control = f'<{element} id="{letter}-{name}" style="width: 100%; height: 100%; {style}"></{element}>'
        return f'<rect {box} fill="none"/><foreignObject id="H-{name}" {box}>{control}</foreignObject>'

    def _bind(self, prefix: str, kind: str, name: str, markup: str, settings: Json) -> None:
        item = {"id": self._name(prefix), "type": f"svg-ext-{kind}", "name": name, "label": name}
        self.markup.append(f'<g id="{item["id"]}" type="{item["type"]}">{markup}</g>')
        self.items[item["id"]] = {**item, "property": {"events": [], "actions": [], **settings}}
