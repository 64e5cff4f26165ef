"""One NodeSet2 file as a tree of elements, and what its head says: the models that it holds and those that it needs."""

from __future__ import annotations

import re
from dataclasses import field
from functools import cached_property

from plc.frontend.nodeset import codes
from plc.frontend.xml_parser import Flaw, XmlParser
from plc.model.diagnostics import Position, Problem, ProjectError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.bindings import STANDARD_URI
from plc.model.program.nodeset import ModelVersion, NodeClass
from plc.model.xml_values import Xml

NODE_CLASSES = {f"UA{each.name}": each for each in NodeClass}
_INDEX = re.compile(r"\s*ns=([0-9]{1,5});")
_ADVICE = {
    Flaw.MALFORMED: (codes.NOT_XML, "Export or download the file again."),
    Flaw.DOCTYPE: (codes.ENTITIES, "Remove it; a NodeSet file needs none."),
    Flaw.TOO_LARGE: (codes.TOO_LARGE, "Export only the part of the model that its clients use."),
    Flaw.TOO_DEEP: (codes.TOO_LARGE, ""),
}


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    namespace: str
    attributes: dict[str, str]
    position: Position
    children: list[Element] = field(default_factory=list)
    text: str = ""

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, "").strip() or default

    def all(self, *path: str) -> list[Element]:
        found = [self]
        for tag in path:
            found = [child for parent in found for child in parent.children if child.tag == tag]
        return found

    def as_value(self, aliases: dict[str, str]) -> Xml:
        children = tuple(child.as_value(aliases) for child in self.children)
        text = self.text
        if self.tag == "Identifier":
            text = aliases.get(text.strip(), text)
        return Xml(self.tag, text, children, self.namespace)


class Document:
    """`file` is how messages call it. Raises `ProjectError`."""

    def __init__(self, text: str, file: str) -> None:
        builder = _Builder(file)
        builder.parse(text)
        self.file, self.root = file, builder.open[0].children[0]
        if self.root.tag != "UANodeSet":
            message = f"this is no NodeSet2 file: it starts with <{self.root.tag}>, not <UANodeSet>"
            hint = "Export the model in the NodeSet2 format. Such files are often named *.NodeSet2.xml."
            raise ProjectError([Problem(codes.NOT_A_NODESET, message, self.root.position, hint)])
        # By their indexes in this file.
        self.uris = [STANDARD_URI, *(each.text.strip() for each in self.root.all("NamespaceUris", "Uri"))]
        self.aliases = {each.get("Alias"): each.text.strip() for each in self.root.all("Aliases", "Alias")}
        self.nodes = [each for each in self.root.children if each.tag in NODE_CLASSES]

    @cached_property
    def models(self) -> list[ModelVersion]:
        """Older files do not list theirs, and then the ids of the nodes tell."""
        listed = {each.get("ModelUri"): _version(each) for each in self.root.all("Models", "Model")}
        defined = self._namespaces_of([node.get("NodeId") for node in self.nodes])
        extended = {each.get("ModelUri") for each in self.root.all("Models", "Model", "RequiredModel")}
        defined = [uri for uri in defined if uri not in extended]  # it only adds some nodes to those
        found = (listed.get(uri) or ModelVersion(uri) for uri in dict.fromkeys([*defined, *listed]))
        return [model for model in found if model.uri not in (STANDARD_URI, "")]

    @cached_property
    def required(self) -> list[tuple[ModelVersion, Element]]:
        """Each with the element that says so. A file that lists no models requires all that it uses."""
        if not self.root.all("Models", "Model"):
            listed = {each.text.strip(): each for each in self.root.all("NamespaceUris", "Uri")}
            return [(ModelVersion(uri), listed[uri]) for uri in self.used if ModelVersion(uri) not in self.models]
        found = ((_version(each), each) for each in self.root.all("Models", "Model", "RequiredModel"))
        return [(model, element) for model, element in found if model.uri not in (STANDARD_URI, "")]

    @cached_property
    def used(self) -> list[str]:
        """The namespaces of the nodes that it refers to, whether or not it says that it requires them."""
        references = [each for node in self.nodes for each in node.all("References", "Reference")]
        ids = [node.get("DataType") for node in self.nodes]
        return self._namespaces_of(
            ids + [text for each in references for text in (each.text, each.get("ReferenceType"))]
        )

    def _namespaces_of(self, ids: list[str]) -> list[str]:
        indexes = {int(found[1]) for text in set(ids) if (found := _INDEX.match(self.aliases.get(text.strip(), text)))}
        return [uri for index, uri in enumerate(self.uris) if index in indexes and uri != STANDARD_URI]


def _version(model: Element) -> ModelVersion:
    return ModelVersion(model.get("ModelUri"), model.get("Version"), model.get("PublicationDate"))


class _Builder(XmlParser):
    def __init__(self, file: str) -> None:
        super().__init__(file, _ADVICE, namespaces=True)
        self.parser.buffer_text = True
        self.open = [Element("", "", {}, Position(file))]
        self._pieces: list[str] = []  # of the text since the last tag
        self._names: dict[str, tuple[str, str, str]] = {}  # so that all elements share a few strings

    def start(self, name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = self._names.setdefault(name, name.rpartition("}"))
        element = Element(tag, namespace, attributes, self.here())
        self.open[-1].children.append(element)
        self.open.append(element)
        self._pieces.clear()

    def end(self) -> None:
        element = self.open.pop()
        if not element.children:
            element.text = "".join(self._pieces)
        self._pieces.clear()

    def characters(self, text: str) -> None:
        self._pieces.append(text)
