"""Writes the statements that carry values along the wires, through contacts and coils, to an element's inputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.inference import WireTypes
from plc.frontend.iec.plcopen.network import Kind, Link, Modifiers, Node, Port
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.wires import Wires
from plc.frontend.iec.plcopen.writer import NAME, PLACEHOLDER, Code, Writer, code, joined, plain, verbatim

CARRIERS = (Kind.CONTACT, Kind.COIL)


@dataclass
class Reading:
    """What one element finds on its way back along the wires."""

    carriers: list[Node] = field(default_factory=list)  # contacts and coils, each after those that feed it
    seen: set[Node] = field(default_factory=set)
    edges: dict[Node | Port, Code] = field(default_factory=dict)  # the outputs of its edge detectors


class Flow:
    def __init__(self, wires: Wires, types: WireTypes, writer: Writer, contacts_once: bool) -> None:
        self.links = wires.into
        self.types = types
        self.writer = writer
        self.budget = wires.budget
        # Beremiz reads a contact again for each coil, so a later coil sees what an earlier one wrote. CODESYS does not.
        self.shared = Reading() if contacts_once else None
        self.statements: Code = []
        self.variables: dict[str, Code] = {}
        self.signals: dict[Port, str] = {}  # where the value of an output can be watched
        self.results: dict[Port, str] = {}  # where a block leaves an output
        self._edges: dict[Node, int] = {}

    def emit(self, origin: Element, *parts: str | Code) -> None:
        self.statements += code(origin, *parts, "\n")

    def variable(self, node: Node, suffix: str, datatype: str) -> str:
        stem = node.type_name if NAME.fullmatch(node.type_name) else node.kind.name.lower()
        name = f"__{stem}_{node.key}{suffix}"
        self.budget.spend(node.element, len(datatype) // 100)
        self.variables.setdefault(name, code(node.element, f"  {name} : {datatype};\n"))
        return name

    def expression(self, node: Node) -> Code:
        pieces = verbatim(node.expression) if node.expression else []
        self.budget.spend(node.element, len(node.label) // 20)
        return self.writer.fragment(node.element, pieces, "variable")

    def reading(self) -> Reading:
        return self.shared or Reading()

    def trace(self, port: Port, reading: Reading) -> Iterator[Link]:
        """Walks back from a pin and runs the edge detectors on the way. Yields each wire that leaves a block.

        The caller may run that block before the walk goes on.
        """
        path: list[tuple[Node, Iterator[Link]]] = [(port.node, iter(self.links(port)))]
        on_path = {port.node}
        while path:
            link = next(path[-1][1], None)
            if link is None:
                finished, _ = path.pop()
                on_path.discard(finished)
                reading.carriers += [finished] if path else []
                continue
            node = link.source.node
            self.budget.spend(node.element)
            if node.kind is Kind.BLOCK:
                yield link
            if node.kind not in CARRIERS:
                self._detect_at_output(link.source, reading)
            elif node in on_path:
                self.writer.complain(codes.BAD_WIRING, node.element, f"{node} is wired in a circle to itself")
            elif node not in reading.seen:
                reading.seen.add(node)
                on_path.add(node)
                path.append((node, iter(self.links(node.inputs[0]))))
                if node.kind is Kind.CONTACT and node.modifiers.edge:
                    reading.edges[node] = self.modified(node, self._operand(node), node.modifiers)

    def _detect_at_output(self, port: Port, reading: Reading) -> None:
        if port.modifiers.edge and port not in reading.edges:
            reading.edges[port] = self.modified(port.node, self._raw(port), port.modifiers)
            self.signals[port] = plain(reading.edges[port])

    def conduct(self, reading: Reading) -> None:
        """Works out the power that leaves each contact and coil that has been traced."""
        for node in reading.carriers:
            power = self.value(node.inputs[0], reading)
            if not power and node.kind is Kind.CONTACT:
                message = f"{node} has no wire on its left, so it passes no power"
                self.writer.complain(codes.UNCONNECTED, node.element, message, "Connect it or remove it.")
            power = power or code(node.element, "FALSE")
            if node.kind is Kind.CONTACT:
                closed = reading.edges.get(node) or self.modified(node, self._operand(node), node.modifiers)
                power = closed if plain(power) == "TRUE" else code(node.element, power, " AND ", closed)
            self.carry(node, power)
        if self.shared:
            reading.carriers.clear()

    def carry(self, node: Node, power: Code) -> Code:
        name = self.signals[node.outputs[0]] = self.variable(node, "", "BOOL")
        self.emit(node.element, name, " := ", power, ";")
        return code(node.element, name)

    def value(self, port: Port, reading: Reading) -> Code:
        """What arrives at a pin, or nothing if it is open. Several wires are ORed."""
        values = [self._output(link.source, reading) for link in self.links(port)]
        either = joined(port.element, " OR ", values)
        return code(port.element, "(", either, ")") if len(values) > 1 else either

    def _output(self, port: Port, reading: Reading) -> Code:
        if port.modifiers.edge and port in reading.edges:
            return reading.edges[port]
        if not port.modifiers.negated:
            return self._raw(port)
        name = self.signals[port] = self.variable(
            port.node, f"_not{port.node.outputs.index(port)}", self.types.of(port)
        )
        self.emit(port.element, name, " := NOT ", self._raw(port), ";")
        return code(port.element, name)

    def _raw(self, port: Port) -> Code:
        """An output before its modifiers."""
        passed = set()
        while port not in passed:
            passed.add(port)
            node = port.node
            if node.kind is Kind.LEFT_RAIL:
                return code(node.element, "TRUE")
            if node.kind in CARRIERS:
                return code(node.element, self.variable(node, "", "BOOL"))
            if node.kind is not Kind.BLOCK:
                return self._operand(node)
            if port in self.results:
                return code(port.element, self.results[port])
            # An in-out pin passes on the variable that it was given.
            given = node.input(port.name)
            if given is None or len(self.links(given)) != 1:
                break
            self.budget.spend(node.element)
            port = self.links(given)[0].source
        self.writer.complain(codes.BAD_WIRING, port.element, f"the pin {port.name} of {port.node} needs one variable")
        return code(port.element, PLACEHOLDER)

    def _operand(self, node: Node) -> Code:
        text = self.expression(node)
        return text if NAME.fullmatch(node.label) else code(node.element, "(", text, ")")

    def modified(self, node: Node, value: Code, modifiers: Modifiers) -> Code:
        """Negates a value and detects its edge, as the modifiers ask."""
        if modifiers.negated:
            value = code(node.element, "NOT ", value)
        if modifiers.edge:
            self._edges[node] = number = self._edges.get(node, 0) + 1
            detector = self.variable(node, f"_edge{number}", "R_TRIG" if modifiers.edge == "rising" else "F_TRIG")
            self.emit(node.element, detector, "(CLK := ", value, ");")
            value = code(node.element, f"{detector}.Q")
        return value
