"""Reads XML into elements that know their place in the file. Namespaces are dropped, since each tool has its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from plc.frontend.iec.plcopen import codes
from plc.frontend.xml_parser import Flaw, XmlParser
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass

_ADVICE = {
    Flaw.MALFORMED: (codes.NOT_XML, "Save or export the project again."),
    Flaw.DOCTYPE: (codes.ENTITIES, "Remove it; PLCopen XML needs none."),
    Flaw.TOO_LARGE: (codes.TOO_LARGE, "Export only the application to run."),
    Flaw.TOO_DEEP: (codes.TOO_LARGE, ""),
}
# Everything inside one of these is its text, whatever XHTML is wrapped around it.
_TEXT_HOLDERS = frozenset({"ST", "IL", "STCode", "content", "documentation", "alternativeText", "expression"})
_LINE_ENDERS = frozenset({"br", "p", "div"})

Passage = tuple[str, int, int]  # text within one line of the file, its line and its column


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    position: Position
    children: list[Element] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(passage[0] for passage in self.passages).strip()

    def get(self, name: str) -> str:
        return self.attributes.get(name, "").strip()

    def flag(self, name: str) -> bool:
        return self.get(name).lower() in ("true", "1")

    def all(self, path: str) -> list[Element]:
        """The elements at a path of tags such as `types/pous/pou`."""
        found = [self]
        for tag in path.split("/"):
            found = [child for parent in found for child in parent.children if child.tag == tag]
        return found

    def first(self, path: str) -> Element | None:
        return next(iter(self.all(path)), None)

    def text_at(self, path: str) -> str:
        return found.text if (found := self.first(path)) else ""

    def extras(self, tag: str) -> list[Element]:
        """What a vendor has added to this element."""
        return self.all(f"addData/data/{tag}")

    def walk(self) -> Iterator[Element]:
        """This element and all inside it, in the order of the file."""
        waiting = [self]
        while waiting:
            element = waiting.pop()
            yield element
            waiting += reversed(element.children)


def read_tree(text: str, file: str) -> Element:
    """Raises `ProjectError`. Nothing outside the text is read, and no entity is expanded."""
    builder = _Builder(file)
    builder.parse(text)
    return builder.open[0].children[0]


class _Builder(XmlParser):
    def __init__(self, file: str) -> None:
        super().__init__(file, _ADVICE)
        self.open = [Element("", {}, Position(file))]
        self.holder: Element | None = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        element = Element(name.rpartition(":")[2], attributes, self.here())
        self.open[-1].children.append(element)
        self.open.append(element)
        if self.holder is None and element.tag in _TEXT_HOLDERS:
            self.holder = element

    def end(self) -> None:
        element = self.open.pop()
        if element is self.holder:
            self.holder = None
        elif self.holder and element.tag in _LINE_ENDERS:
            self.characters("\n")

    def characters(self, text: str) -> None:
        if self.holder or not text.isspace():
            passage = (text, self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1)
            (self.holder or self.open[-1]).passages.append(passage)
