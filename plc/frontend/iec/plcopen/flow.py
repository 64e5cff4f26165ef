"""Builds the statements that carry values along the wires, through contacts and coils, to an element's inputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.body import DrawnBody
from plc.frontend.iec.plcopen.network import Kind, Link, Modifiers, Node, Port
from plc.frontend.iec.plcopen.wires import Wires
from plc.frontend.iec.plcopen.writer import PLACEHOLDER, Code, verbatim
from plc.frontend.iec.syntax import tree as ast
from plc.model.lazy_dataclasses import dataclass

CARRIERS = (Kind.CONTACT, Kind.COIL)


@dataclass
class Reading:
    """What one element finds on its way back along the wires."""

    carriers: list[Node] = field(default_factory=list)  # contacts and coils, each after those that feed it
    seen: set[Node] = field(default_factory=set)
    edges: dict[Node | Port, ast.Expression] = field(default_factory=dict)  # the outputs of its edge detectors


class Flow:
    def __init__(self, wires: Wires, body: DrawnBody, contacts_once: bool) -> None:
        self.links, self.budget = wires.into, wires.budget
        self.body, self.writer = body, body.writer
        # Unless contacts are read once, each coil reads them again, and so sees what an earlier coil wrote.
        self.shared = Reading() if contacts_once else None
        self.signals: dict[Port, str] = {}  # where the value of an output can be watched
        self.results: dict[Port, ast.Variable] = {}  # where a block leaves an output
        self.conducting: set[Node] = set()  # blocks that pass on the power at their first input, as a coil does
        self._edges: dict[Node, int] = {}
        self._operands: dict[Node, ast.Expression] = {}

    def text(self, node: Node) -> Code:
        """What is written on a contact, a coil or a variable."""
        return self.writer.fragment(node.element, verbatim(node.expression) if node.expression else [], "variable")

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
            if not self._carries(node):
                self._detect_at_output(link.source, reading)
            elif node in on_path:
                self.writer.complain(codes.BAD_WIRING, node.element, f"{node} is wired in a circle to itself")
            elif node not in reading.seen:
                reading.seen.add(node)
                on_path.add(node)
                path.append((node, iter(self.links(node.inputs[0]))))
                if node.kind is Kind.CONTACT and node.modifiers.edge:
                    reading.edges[node] = self.modified(node, self._operand(node), node.modifiers)

    def _carries(self, node: Node) -> bool:
        return node.kind in CARRIERS or node in self.conducting

    def _detect_at_output(self, port: Port, reading: Reading) -> None:
        if port.modifiers.edge and port not in reading.edges:
            reading.edges[port] = self.modified(port.node, self._raw(port), port.modifiers)
            self.signals[port] = f"{self._detector(port.node)}.Q"

    def conduct(self, reading: Reading) -> None:
        """Works out the power that leaves each contact and coil that has been traced."""
        for node in reading.carriers:
            power = self.value(node.inputs[0], reading)
            if not power and node.kind is Kind.CONTACT:
                message = f"{node} has no wire on its left, so it passes no power"
                self.writer.complain(codes.UNCONNECTED, node.element, message, "Connect it or remove it.")
            power = power or self.body.truth(node.element, False)
            if node.kind is Kind.CONTACT:
                closed = reading.edges.get(node) or self.modified(node, self._operand(node), node.modifiers)
                is_live = isinstance(power, ast.Literal) and (power.value, power.type_name) == (1, "BOOL")
                power = closed if is_live else self.body.joined(node.element, "AND", [power, closed])
            self.carry(node, power)
        if self.shared:
            reading.carriers.clear()

    def carry(self, node: Node, power: ast.Expression) -> ast.Variable:
        name = self.signals[node.outputs[0]] = self.body.variable(node, "", "BOOL")
        return self.body.assign(node.element, name, power)

    def value(self, port: Port, reading: Reading) -> ast.Expression | None:
        """What arrives at a pin, or None if it is open. Several wires are ORed."""
        values = [self._output(link.source, reading) for link in self.links(port)]
        return self.body.joined(port.element, "OR", values) if values else None

    def _output(self, port: Port, reading: Reading) -> ast.Expression:
        if port.modifiers.edge and port in reading.edges:
            return reading.edges[port]
        if not port.modifiers.negated:
            return self._raw(port)
        name = self.signals[port] = self.body.variable(port.node, f"_not{port.node.outputs.index(port)}")
        return self.body.assign(port.element, name, self.body.negated(port.element, self._raw(port)))

    def _raw(self, port: Port) -> ast.Expression:
        """An output before its modifiers."""
        passed = set()
        while port not in passed:
            passed.add(port)
            node = port.node
            if node.kind is Kind.LEFT_RAIL:
                return self.body.truth(node.element, True)
            if self._carries(node):
                return self.body.name(node.element, self.body.variable(node, "", "BOOL"))
            if node.kind is Kind.STEP:
                return self.body.member(node.element, self.body.name(node.element, node.label), "X")
            if node.kind is not Kind.BLOCK:
                return self._operand(node)
            if port in self.results:
                return self.results[port]
            # An in-out pin passes on the variable that it was given.
            given = node.input(port.name)
            if given is None or len(self.links(given)) != 1:
                break
            self.budget.spend(node.element)
            port = self.links(given)[0].source
        self.writer.complain(codes.BAD_WIRING, port.element, f"the pin {port.name} of {port.node} needs one variable")
        return self.body.name(port.element, PLACEHOLDER)

    def _operand(self, node: Node) -> ast.Expression:
        self.budget.spend(node.element, len(node.label) // 20)
        if node not in self._operands:
            self._operands[node] = self.body.expression(self.text(node))
        return self._operands[node]

    def modified(self, node: Node, value: ast.Expression, modifiers: Modifiers) -> ast.Expression:
        """Negates a value and detects its edge, as the modifiers ask."""
        body, element = self.body, node.element
        if modifiers.negated:
            value = body.negated(element, value)
        if modifiers.edge:
            self._edges[node] = self._edges.get(node, 0) + 1
            detector = body.name(element, self._detector(node, "R_TRIG" if modifiers.edge == "rising" else "F_TRIG"))
            body.statements.append(
                body.node(ast.Call, element, detector, [body.node(ast.Argument, element, "CLK", value)])
            )
            value = body.member(element, detector, "Q")
        return value

    def _detector(self, node: Node, kind: str | None = None) -> str:
        """The element's latest edge detector."""
        return self.body.variable(node, f"_edge{self._edges[node]}", kind)
