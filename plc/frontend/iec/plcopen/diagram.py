"""Draws a translated network as a `Diagram`, in its author's layout."""

from __future__ import annotations

import re
from dataclasses import replace

from plc.frontend.iec.plcopen.network import Kind, Node, Port
from plc.frontend.iec.plcopen.rungs import arranged
from plc.frontend.iec.plcopen.sizes import with_sizes
from plc.frontend.iec.plcopen.translation import Translation
from plc.model.program import Box, Diagram, Pin, Wire
from plc.model.program.diagram import BoxKind

_BOX_KINDS: dict[Kind, BoxKind] = {
    Kind.BLOCK: "block",
    Kind.INPUT: "input",
    Kind.OUTPUT: "output",
    Kind.IN_OUT: "output",
    Kind.CONTACT: "contact",
    Kind.COIL: "coil",
    Kind.LEFT_RAIL: "rail",
    Kind.RIGHT_RAIL: "rail",
    Kind.COMMENT: "comment",
}
_MOST_ARRANGED = 5000  # boxes; the time to arrange them can grow with their square
_CAPTIONS = {Kind.JUMP: "JMP {}", Kind.LABEL: "{}:", Kind.RETURN: "RETURN"}
_VARIABLE = re.compile(r"(?!(?:TRUE|FALSE)$)[^\W\d][\w.\[\]]*", re.IGNORECASE)


def draw(translation: Translation, name: str, doc: str) -> Diagram:
    network = translation.network
    sources = {port: (box, pin) for box, node in enumerate(network.nodes) for pin, port in enumerate(node.outputs)}
    wires = [
        Wire(
            sources[link.source],
            (box, pin),
            _signal(translation, link.source),
            (link.source, node) in translation.feedback,
            link.points if network.has_layout and network.language != "CFC" else (),
        )
        for box, node in enumerate(network.nodes)
        for pin, port in enumerate(node.inputs)
        for link in port.links
    ]
    boxes = [with_sizes(_box(translation, node), node, network) for node in network.nodes]
    if not network.has_layout and len(boxes) <= _MOST_ARRANGED:
        boxes, wires = arranged(boxes, wires)
    elif not network.has_layout:
        boxes = [replace(box, place=None) for box in boxes]
    return Diagram(name, tuple(boxes), tuple(wires), doc)


def _box(translation: Translation, node: Node) -> Box:
    if node.kind is Kind.COMMENT:
        return Box("", "", "comment", doc=node.label, place=node.place)
    negated, edge, storage = node.modifiers
    own = translation.calls.names.pous.get(node.type_name.upper())
    inputs = tuple(_pin(port, translation.detected.get(port)) for port in node.inputs)
    if node.kind in (Kind.OUTPUT, Kind.IN_OUT):
        inputs = tuple(replace(pin, inverted=negated, edge=edge) for pin in inputs)
    return Box(
        _CAPTIONS.get(node.kind, "{}").format(node.instance or node.label),
        node.type_name,
        _BOX_KINDS.get(node.kind, "connector"),
        translation.numbers.get(node),
        inputs,
        tuple(_pin(port, _signal(translation, port)) for port in node.outputs),
        node.element.text_at("documentation") or node.element.text_at("addData/data/STCode"),
        diagram=own.get("name") if own and node.instance else None,
        modifier=storage or edge or ("negated" if negated else ""),
        place=node.place,
        source=node.element.position,
    )


def _pin(port: Port, signal: str | None) -> Pin:
    return Pin(port.name, signal, None, port.modifiers.negated, port.modifiers.edge, port.at)


def _signal(translation: Translation, port: Port) -> str | None:
    """Connectors and in-out pins pass on a value that lives further back."""
    flow, seen = translation.flow, set()
    while port not in flow.signals and port not in seen:
        seen.add(port)
        node = port.node
        flow.budget.spend(node.element)
        if node.kind in (Kind.INPUT, Kind.IN_OUT):
            return node.label if _VARIABLE.fullmatch(node.label) else None
        given = node.input(port.name) if node.kind is Kind.BLOCK else node.connector and node.connector.inputs[0]
        if given and len(given.links) == 1:
            port = given.links[0].source
    return flow.signals.get(port)
