"""Reads the nodes and edges of the editor's ladder and FBD into a `Network`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import field
from typing import NamedTuple

from plc.frontend.iec.openplc.items import Item, coordinate
from plc.frontend.iec.openplc.places import PlacingWriter
from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.network import Kind, Link, Modifiers, Network, Node, Port
from plc.frontend.iec.plcopen.network_reader import MAX_PINS
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Budget
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.diagram import Point, Rectangle

EXECUTE = "EXECUTE"
_KINDS = {
    "block": Kind.BLOCK,
    "execute": Kind.BLOCK,
    "contact": Kind.CONTACT,
    "coil": Kind.COIL,
    "connector": Kind.CONNECTOR,
    "continuation": Kind.CONTINUATION,
    "comment": Kind.COMMENT,
    "input-variable": Kind.INPUT,
    "output-variable": Kind.OUTPUT,
    "inout-variable": Kind.IN_OUT,
}
_KINDS_BY_VARIANT = {
    ("powerRail", "left"): Kind.LEFT_RAIL,
    ("powerRail", "right"): Kind.RIGHT_RAIL,
    ("variable", "input"): Kind.INPUT,
    ("variable", "output"): Kind.OUTPUT,
    ("variable", "inout"): Kind.IN_OUT,
}
_MODIFIERS = {
    "": Modifiers(),
    "default": Modifiers(),
    "negated": Modifiers(negated=True),
    "risingEdge": Modifiers(edge="rising"),
    "fallingEdge": Modifiers(edge="falling"),
    "set": Modifiers(storage="set"),
    "reset": Modifiers(storage="reset"),
}
_VARIABLES = (Kind.INPUT, Kind.OUTPUT, Kind.IN_OUT)
_WITH_INPUT = (Kind.OUTPUT, Kind.IN_OUT, Kind.CONTACT, Kind.COIL, Kind.RIGHT_RAIL, Kind.CONNECTOR)
_WITH_OUTPUT = (Kind.INPUT, Kind.IN_OUT, Kind.CONTACT, Kind.COIL, Kind.LEFT_RAIL, Kind.CONTINUATION)
# The editor shows these while something is dragged, and may save them.
_DRAGGING_AIDS = ("placeholder", "parallelPlaceholder", "mockNode")
_MISNAMED_PINS = {("MID", "S"): "P"}  # in the library of the first versions, which passed them by position
_COMMENT_ROW = 24
_RUNG_GAP = 20


class Edge(NamedTuple):
    item: Item
    source: str
    source_handle: str
    target_handle: str


@dataclass
class Drawing:
    """A network, and what the editor's order of work needs to know of the edges as they were drawn."""

    network: Network
    fed_by: dict[Node, Node] = field(default_factory=dict)  # the block whose edge alone leads to a coil or a variable
    branch_of: dict[Node, object] = field(default_factory=dict)  # the same for coils that leave one point


def read_drawing(language: str, body: Item, writer: PlacingWriter, budget: Budget) -> Drawing:
    drawing, keys, top = Drawing(Network(language.upper(), [])), set[str](), 0.0
    rungs = body.all("rungs") if language == "ld" else [body.one("rung")]
    if not body.values.keys() & {"rungs" if language == "ld" else "rung"}:
        writer.complain(codes.BAD_ELEMENT, body.element("drawing"), f"this is no drawing in {language.upper()}")
    for number, rung in enumerate(rungs, 1):
        reader = _Rung(drawing, writer, budget, keys, f"rung {number}, " if language == "ld" else "")
        top = reader.read(rung, top)
    return drawing


class _Rung:
    """Parallel branches open and close at junctions, which become the corners of wires."""

    def __init__(self, drawing: Drawing, writer: PlacingWriter, budget: Budget, keys: set[str], called: str) -> None:
        self.drawing, self.writer, self.budget, self.keys, self.called = drawing, writer, budget, keys, called
        self.nodes: dict[str, Node] = {}
        self.junctions: dict[str, tuple[Point, bool]] = {}  # where each is, and whether a branch opens there
        self.blanks: set[str] = set()  # a ladder's block has a variable at every pin, with or without a name
        self.into: dict[str, list[Edge]] = {}
        self.top = 0.0

    def read(self, rung: Item, top: float) -> float:
        """Gives the height at which the next rung begins."""
        nodes = self.drawing.network.nodes
        if (comment := rung.text("comment")) and self.called:
            lines = comment.splitlines()
            place = Rectangle(0, top, 0, len(lines) * _COMMENT_ROW)
            nodes.append(Node(Kind.COMMENT, rung.element("comment"), "", comment, place))
            top += place.height
        self.top, items = top, rung.all("nodes")
        self.budget.allow(len(items))
        for item in items:
            self._add(item)
        for item in rung.all("edges"):
            self._add_edge(item, *map(item.text, ("source", "sourceHandle", "target", "targetHandle")))
        if self.called:
            self._join_variables(items)
        for name, node in self.nodes.items():
            self._connect(node, self.into.get(name, []))
        self._pair_continuations()
        self._warn_of_loose_ends(items)
        nodes += self.nodes.values()
        viewport = rung.values.get("reactFlowViewport")
        height = coordinate(viewport[1]) if isinstance(viewport, list) and len(viewport) > 1 else 0
        return max([top + height, *(node.place.y + node.place.height + _RUNG_GAP for node in self.nodes.values())])

    def _add(self, item: Item) -> None:
        name, type_name, data = item.text("id"), item.text("type"), item.one("data")
        variant = "" if isinstance(data.values.get("variant"), Item) else data.text("variant")
        kind = _KINDS.get(type_name) or _KINDS_BY_VARIANT.get((type_name, variant.removesuffix("-variable")))
        x, y = item.one("position").number("x"), item.one("position").number("y") + self.top
        width, height = (item.number(key) or item.one("measured").number(key) for key in ("width", "height"))
        label = data.one("variable").text("name") or data.text("name")
        if type_name == "parallel":
            self.junctions[name] = (x + width, y + height / 2), data.text("type") == "open"
        elif kind is None and type_name not in _DRAGGING_AIDS:
            self.writer.places.add(item, self.called.removesuffix(", "))
            self.writer.refuse(item.element("element"), f"an element of the type {type_name[:40]!r}")
        elif kind is None or (kind in _VARIABLES and not label) or (kind is Kind.COMMENT and not data.text("content")):
            self.blanks.add(name)
        else:
            order = int(data.number("executionOrder")) if data.number("executionOrder") > 0 else None
            tag = "variable" if kind in _VARIABLES else kind.name.lower().replace("_", " ")
            node = Node(kind, item.element(tag), self._key(data), label, Rectangle(x, y, width, height), order)
            self._describe(node, data, type_name)
            self.writer.places.add(item, f"{self.called}{node}" + ("" if self.called else f" at {x:g}, {y:g}"))
            self._add_ports(node, data, variant)
            if earlier := self.nodes.get(name):
                message = "a later element has the same id, so this one is left out"
                self.writer.complain(codes.UNCONNECTED, earlier.element, message, "Draw it again or remove it.")
            self.nodes[name] = node

    def _key(self, data: Item) -> str:
        """Stored state knows a wire by it. A copied rung may repeat the editor's numbers."""
        first = re.sub(r"\W", "", data.text("numericId"), flags=re.ASCII)[:20] or "0"
        key = f"{first}_{len(self.keys)}" if first in self.keys else first
        self.keys.add(key)
        return key

    def _describe(self, node: Node, data: Item, type_name: str) -> None:
        attributes = node.element.attributes
        if type_name == "execute":
            node.label, attributes["typeName"] = "", EXECUTE
            holder = Element("data", {}, node.element.position, [data.written("code", "STCode")])
            node.element.children.append(Element("addData", {}, node.element.position, [holder]))
        elif node.kind is Kind.BLOCK:
            is_instance = data.one("variant").text("type").startswith("function-block")
            node.label = node.label if is_instance else ""
            attributes |= {"typeName": data.one("variant").text("name"), "instanceName": node.label}
            attributes["extensible"] = data.one("variant").text("extensible")
            if is_instance and not node.label:
                self.writer.places.add(data, self.called.removesuffix(", "))
                self.writer.complain(codes.BAD_ELEMENT, data.element("block"), f"{node} has no instance", "Name it.")
        elif node.kind is Kind.COMMENT:
            node.label = data.text("content")
        else:
            node.expression = data.one("variable").written("name")

    def _add_ports(self, node: Node, data: Item, variant: str) -> None:
        if node.kind in (Kind.CONTACT, Kind.COIL):
            if variant not in _MODIFIERS or (node.kind is Kind.CONTACT and _MODIFIERS[variant].storage):
                self.writer.refuse(node.element, f"the variant {variant[:40]!r}")
            elif not variant:
                message = f"{node} has no variant, so it counts as a plain one"
                self.writer.complain(codes.UNCONNECTED, node.element, message, "Draw it again.")
            node.modifiers = _MODIFIERS.get(variant, Modifiers())
        elif node.kind in _VARIABLES:
            node.modifiers = Modifiers(data.get("negated") is True)
        read = node.modifiers if node.kind is Kind.INPUT else Modifiers()
        for side, ports, has_one, modifiers in (
            ("input", node.inputs, node.kind in _WITH_INPUT, Modifiers()),
            ("output", node.outputs, node.kind in _WITH_OUTPUT, read),
        ):
            handles = data.all(f"{side}Handles")
            if len(handles) > MAX_PINS:
                self.writer.complain(codes.TOO_LARGE, node.element, f"{node} has more than {MAX_PINS} pins")
            elif node.type_name == EXECUTE:
                ports.append(_pin(node, "EN" if side == "input" else "ENO", handles))
            elif node.kind is Kind.BLOCK and f"{side}Handles" not in data.values:
                ports += (_pin(node, name, []) for name in _declared_pins(data, side)[:MAX_PINS])
            elif node.kind is Kind.BLOCK:
                ports += (_pin(node, handle.text("id"), [handle]) for handle in handles)
            elif has_one:
                ports.append(Port(node, "", node.element, modifiers, _at(handles)))

    def _add_edge(self, item: Item, source: str, source_handle: str, target: str, target_handle: str) -> None:
        if source not in self.blanks and target not in self.blanks:
            self.into.setdefault(target, []).append(Edge(item, source, source_handle, target_handle))

    def _join_variables(self, items: list[Item]) -> None:
        """A ladder's variable names its pin, which is all that the first versions went by."""
        sources = {edge.source for edges in self.into.values() for edge in edges}
        for item in items:
            node, pin = self.nodes.get(name := item.text("id")), item.one("data").one("block")
            if node and pin.text("id") in self.nodes:
                if node.kind is Kind.INPUT and name not in sources:
                    self._add_edge(item, name, "", pin.text("id"), pin.text("handleId"))
                elif node.kind is Kind.OUTPUT and name not in self.into:
                    self._add_edge(item, pin.text("id"), pin.text("handleId"), name, "")

    def _connect(self, node: Node, edges: list[Edge]) -> None:
        for edge in edges:
            is_variable = edge.source in self.nodes and self.nodes[edge.source].kind in _VARIABLES
            if port := self._port(node, node.inputs, edge.target_handle, is_on_rung=not is_variable):
                known = {link.source for link in port.links}
                port.links += (link for link in self._links(edge, port) if link.source not in known)
            else:
                message = f"{node} has no input {edge.target_handle[:60]}, so its wire is left out"
                self.writer.complain(codes.UNCONNECTED, node.element, message, "Draw the wire again.")
        if node.kind is Kind.BLOCK and not self.called:
            self._warn_of_joined_wires(node)
        feeders = [self.nodes.get(edge.source) for edge in edges]
        is_written = node.kind in (Kind.COIL, Kind.OUTPUT, Kind.IN_OUT)
        if is_written and len(feeders) == 1 and feeders[0] and feeders[0].kind is Kind.BLOCK:
            self.drawing.fed_by[node] = feeders[0]
        if node.modifiers.storage and node.inputs[0].links:
            ends = frozenset(link.source for link in node.inputs[0].links)
            self.drawing.branch_of[node] = (self.called, frozenset(edge.source for edge in edges), ends)

    def _warn_of_loose_ends(self, items: list[Item]) -> None:
        """Wires are followed backwards, so nothing else would miss one that fails to arrive."""
        by_id = {item.text("id"): item for item in items}
        ends = {edge.source for edges in self.into.values() for edge in edges}
        found = [
            (by_id[edge.source], "a wire from {} leads to nothing, and is left out")
            for target, edges in self.into.items()
            for edge in edges
            if target not in by_id and edge.source in by_id
        ]
        found += [
            (by_id[name], "{} has no wire on its right, so it has no effect")
            for name, node in self.nodes.items()
            if node.kind is Kind.CONTACT and name not in ends
        ]
        found = found or [
            (by_id[name], "{} joins parallel branches, and one of them is missing")
            for name, (_, opens) in self.junctions.items()
            if not opens and len(self.into.get(name, ())) < 2
        ]
        for item, message in found:
            if not (node := self.nodes.get(item.text("id"))):
                self.writer.places.add(item, self.called.removesuffix(", "))
            element = node.element if node else item.element("junction")
            message = message.format(node or "this junction")
            self.writer.complain(codes.UNCONNECTED, element, message, "Draw it again or remove it.")

    def _warn_of_joined_wires(self, block: Node) -> None:
        for port in block.inputs if block.element.flag("extensible") else ():
            if len(port.links) > 1:
                message = f"{port.name} gets the OR of its {len(port.links)} wires, where older editors take the last"
                self.writer.complain(codes.UNCONNECTED, block.element, message, "Give each wire an input of its own.")

    def _port(self, node: Node, ports: list[Port], handle: str, is_on_rung: bool) -> Port | None:
        """A rung runs through a block's first pins, also where its edges still name those of an earlier block."""
        named = (port for port in ports if port.name.upper() == handle.upper())
        takes_first = node.kind is not Kind.BLOCK or not handle or node.type_name == EXECUTE
        return next(named, ports[0] if ports and (takes_first or (is_on_rung and self.called)) else None)

    def _links(self, last: Edge, target: Port) -> Iterator[Link]:
        waiting: list[tuple[Edge, tuple[str, ...]]] = [(last, ())]
        seen: set[object] = set()
        while waiting:
            edge, passed = waiting.pop()
            self.budget.spend(target.element, 1 + len(passed) // 20)
            if edge.source in self.junctions:
                if edge.source not in seen:
                    seen.add(edge.source)
                    waiting += ((each, (edge.source, *passed)) for each in reversed(self.into.get(edge.source, [])))
            elif (node := self.nodes.get(edge.source)) is None or not node.outputs:
                message = f"a wire into {target.node} comes from nothing, and is left out"
                self.writer.complain(codes.UNCONNECTED, target.element, message, "Draw it again or remove it.")
            elif not (port := self._port(node, node.outputs, edge.source_handle, target.node.kind not in _VARIABLES)):
                message = f"{node} has no output {edge.source_handle[:60]}"
                self.writer.complain(codes.BAD_WIRING, node.element, message, "Draw the wire again.")
            elif port not in seen:
                seen.add(port)
                yield Link(port, self._route(port, passed, target))

    def _route(self, source: Port, passed: tuple[str, ...], target: Port) -> tuple[Point, ...]:
        """Empty where the view can find the way itself."""
        if not passed or source.at is None or target.at is None:
            return ()
        start, end = _on_sheet(source.node, source.at), _on_sheet(target.node, target.at)
        corners, points = [self.junctions[name] for name in passed], [start]
        following = [*(at for at, _ in corners[1:]), end]
        for ((x, y), opens), (_, next_y) in zip(corners, following, strict=True):
            points += [(x, points[-1][1]), (x, next_y if opens or (x, y) == corners[-1][0] else y)]
        return tuple(dict.fromkeys([*points, end]))

    def _pair_continuations(self) -> None:
        connectors: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            if node.kind is Kind.CONNECTOR:
                connectors.setdefault(node.label.upper(), []).append(node)
        for node in self.nodes.values():
            if node.kind is Kind.CONTINUATION and len(found := connectors.get(node.label.upper(), [])) == 1:
                node.connector = found[0]
            elif node.kind is Kind.CONTINUATION:
                message = f"{node} needs one connector of that name, and there are {len(found)}"
                self.writer.complain(codes.BAD_WIRING, node.element, message)


def _declared_pins(data: Item, side: str) -> list[str]:
    """The editor's compiler goes by these, and needs no handles. An in-out pin is on the left only."""
    classes = ("input", "inout") if side == "input" else ("output",)
    return [each.text("name") for each in data.one("variant").all("variables") if each.text("class").lower() in classes]


def _pin(block: Node, name: str, handles: list[Item]) -> Port:
    formal = _MISNAMED_PINS.get((block.type_name, name), name)
    element = Element("pin", {"formalParameter": formal}, block.element.position)
    return Port(block, name, element, Modifiers(), _at(handles))


def _on_sheet(node: Node, at: Point) -> Point:
    return node.place.x + at[0], node.place.y + at[1]


def _at(handles: list[Item]) -> Point | None:
    at = handles[0].one("relPosition") if handles else None
    return (at.number("x"), at.number("y")) if at and at.values else None
