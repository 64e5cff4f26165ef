"""SVG elements as text. Everything that comes from a project is escaped here."""

from __future__ import annotations

import math
from collections.abc import Iterable
from html import escape

from plc.model.diagnostics import printable
from plc.model.program import Rectangle
from plc.model.program.diagram import Point
from plc.views.diagrams.sheet import text_width


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def plain(text: str) -> str:
    """XML cannot hold control characters at all."""
    return escape(printable(text))


def element(tag: str, css: str = "", content: str = "", **attributes: str | float | None) -> str:
    """`content` is markup. An underscore in an attribute's name is a hyphen."""
    given = {"class": css or None, **attributes}
    written = "".join(
        f' {name.replace("_", "-")}="{plain(value) if isinstance(value, str) else number(value)}"'
        for name, value in given.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def text(css: str, x: float, y: float, words: str, room: float = math.inf) -> str:
    """`y` is the middle of the line. Words that need more than their room are squeezed."""
    if not words:
        return ""
    if 0 < room < text_width(words):
        squeezed = f"matrix({room / text_width(words):.3f} 0 0 1 {number(x)} {number(y + 3.8)})"
        return element("text", css, plain(words), transform=squeezed)
    return element("text", css, plain(words), x=x, y=y + 3.8)


def rectangle(css: str, place: Rectangle, radius: float = 0) -> str:
    return element("rect", css, x=place.x, y=place.y, width=place.width, height=place.height, rx=radius or None)


def trace(lines: Iterable[Iterable[Point]]) -> str:
    return "".join("M" + " ".join(f"{number(x)},{number(y)}" for x, y in line) for line in lines)


def path(css: str, *lines: Iterable[Point]) -> str:
    return element("path", css, d=trace(lines))


def tooltip(words: str) -> str:
    return element("title", "", plain(" ".join(words.split()))) if words else ""
