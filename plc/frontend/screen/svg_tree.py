"""Parses an SVG file into a tree whose elements know their lines."""

from __future__ import annotations

from dataclasses import field
from html.entities import html5

from plc.frontend.screen import codes
from plc.frontend.xml_parser import Flaw, XmlParser
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake

SVG = "http://www.w3.org/2000/svg"
XHTML = "http://www.w3.org/1999/xhtml"
MAX_ELEMENTS = 50_000
_MOST_EXPANDED = 5_000_000  # characters, from all entities together

_SIMPLIFY = "Simplify the drawing, or spread it over several pages."
_ADVICE = {
    Flaw.MALFORMED: (codes.BAD_PICTURE, "Save it again from the drawing program, as SVG."),
    Flaw.TOO_LARGE: ("E105", _SIMPLIFY),
    Flaw.TOO_DEEP: ("E105", "Ungroup some of the groups."),
}


@dataclass(slots=True, eq=False)
class Element:
    name: str  # with a prefix only if it is neither SVG nor HTML
    attributes: dict[str, str]
    position: Position
    children: list[Element | str] = field(default_factory=list)

    def elements(self, name: str) -> list[Element]:
        return [child for child in self.children if isinstance(child, Element) and child.name == name]

    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text() for child in self.children)

    def style(self, name: str) -> str:
        """As written on this element itself."""
        pairs = (part.partition(":") for part in self.attributes.get("style", "").split(";"))
        found = [value.strip() for key, _, value in pairs if key.strip() == name]
        return found[-1] if found else self.attributes.get(name, "")


def parse_svg(text: str, file: str) -> Element:
    """Raises a `Mistake` or a `ProjectError`."""
    parser = _SvgParser(text, file)
    parser.parse(text)
    root = next(child for child in parser.open[0].children if isinstance(child, Element))
    if root.name != "svg":
        how = "In draw.io, choose File > Export as > SVG." if root.name.startswith("mx") else "Save it as SVG."
        raise Mistake(codes.BAD_PICTURE, f"this is not an SVG picture: it starts with <{root.name}>", root, how)
    return root


class _SvgParser(XmlParser):
    """draw.io writes a DOCTYPE, and Illustrator declares entities in it. Only those of plain text are taken."""

    def __init__(self, text: str, file: str) -> None:
        super().__init__(file, _ADVICE)
        self.open = [Element("", {}, Position(file))]
        self._references, self._count = text.count("&"), 0
        self._prefixes = {"svg", "xhtml"}
        self.parser.buffer_text = self.parser.specified_attributes = True
        self.parser.StartDoctypeDeclHandler = None
        self.parser.EntityDeclHandler = self._check_entity
        self.parser.UseForeignDTD(True)  # it is never read, but `&nbsp;` is then skipped and not an error
        self.parser.SkippedEntityHandler = lambda name, _: self.characters(html5.get(f"{name};", ""))

    def _check_entity(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if is_parameter or value is None or "&" in value or len(value) * self._references > _MOST_EXPANDED:
            message = f"the XML entity '{name}' is refused, because it could read other files or fill the memory"
            raise Mistake(codes.BAD_PICTURE, message, self.here(), "Save the picture as plain SVG.")

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MAX_ELEMENTS:
            raise Mistake("E105", f"the picture is over the limit of {MAX_ELEMENTS:,} elements", self.here(), _SIMPLIFY)
        self._prefixes.update(
            key.removeprefix("xmlns:") for key, uri in attributes.items() if uri in (SVG, XHTML) and ":" in key
        )
        prefix, _, local = name.rpartition(":")
        element = Element(local if prefix in self._prefixes else name, attributes, self.here())
        self.open[-1].children.append(element)
        self.open.append(element)

    def end(self) -> None:
        self.open.pop()

    def characters(self, text: str) -> None:
        self.open[-1].children.append(text)
