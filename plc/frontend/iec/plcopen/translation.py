"""Turns a drawing into statements, one element after another."""

from __future__ import annotations

from collections.abc import Iterator

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.calls import Calls, Values
from plc.frontend.iec.plcopen.flow import Reading
from plc.frontend.iec.plcopen.network import Kind, Link, Network, Node, Port
from plc.frontend.iec.plcopen.order import is_numbered, turns
from plc.frontend.iec.plcopen.walk import walk
from plc.frontend.iec.syntax import tree as ast


class Translation:
    """Leaves its statements and variables in the body of `flow`."""

    def __init__(self, network: Network, calls: Calls) -> None:
        self.network = network
        self.calls = calls
        self.flow = calls.flow
        self.numbers: dict[Node, int] = {}  # the blocks, in the order in which they run
        self.feedback: set[tuple[Port, Node]] = set()  # outputs that an element reads before they are written
        self.detected: dict[Port, str] = {}  # the signal that has what an input with an edge gets
        self._started: set[Node] = set()

    def run(self) -> None:
        self.prepare()
        for node in turns(self.network, self.calls.by_codesys):
            self._take_turn(node)

    def prepare(self) -> None:
        for node in self.network.nodes:
            if node.kind is Kind.BLOCK and not self.calls.is_idle(node):
                self.calls.prepare(node)

    def condition(self, port: Port) -> tuple[list[ast.Statement], ast.Expression]:
        """What arrives at a wired pin, and the statements that read its contacts.

        The calls of the blocks and edge detectors that feed the pin stay in the body, to run at another time.
        """
        reading, statements = self.flow.reading(), self.flow.body.statements
        for link in self.flow.trace(port, reading):
            for block in self._demand(port.node, link):
                self._take_turn(block)
        calls = len(statements)
        self.flow.conduct(reading)
        value = self.flow.modified(port.node, self._value(port, reading), port.node.modifiers)
        before = statements[calls:]
        # Reading the contacts among the calls too keeps their power flow up to date while the condition is not tested.
        if any(
            isinstance(each, ast.Call | ast.Subscript) for each in ast.walk(before)
        ):  # unless that may have an effect
            del statements[calls:]
        return before, value

    def _take_turn(self, node: Node) -> None:
        walk(node, self._turn)  # a turn yields the blocks that must run first

    def _turn(self, node: Node) -> Iterator[Node]:
        if node in self._started:
            return
        self._started.add(node)
        if self._is_loose(node):
            message = f"{node} has no wire into it, so it does nothing"
            self.flow.writer.complain(codes.UNCONNECTED, node.element, message, "Connect it or remove it.")
            return
        reading, edges = self.flow.reading(), {}
        wired = [port for port in node.inputs if self.flow.links(port)]
        for port in wired:
            for link in self.flow.trace(port, reading):
                yield from self._demand(node, link)
            if port.modifiers.edge:
                self.flow.conduct(reading)
                edges[port] = self._value(port, reading)
        self.flow.conduct(reading)
        self._act(node, {port: edges.get(port) or self._value(port, reading) for port in wired})

    def _is_loose(self, node: Node) -> bool:
        if node.kind is Kind.BLOCK:
            return self.calls.is_idle(node)
        if node.kind is Kind.IN_OUT and not node.inputs[0].links:
            return False  # it serves as an input
        return node.kind in (Kind.OUTPUT, Kind.IN_OUT, Kind.COIL) and not self.flow.links(node.inputs[0])

    def _demand(self, reader: Node, link: Link) -> Iterator[Node]:
        block = link.source.node
        if self.calls.is_idle(block):
            message = f"{block} has no wire into it, and {reader} needs its result"
            self.flow.writer.complain(codes.BAD_WIRING, block.element, message, "Connect its inputs.")
        # In Beremiz a numbered block takes its inputs as they are. In a CFC nothing numbered runs out of turn.
        keeps_turn = block if self.network.language == "CFC" else reader
        if not (keeps_turn.kind is Kind.BLOCK and is_numbered(self.network, keeps_turn)):
            yield block
        if block not in self.numbers:
            self.feedback.add((link.source, reader))

    def _value(self, port: Port, reading: Reading) -> ast.Expression:
        value = self.flow.value(port, reading)
        assert value is not None
        value = self.flow.modified(port.node, value, port.modifiers)
        if port.modifiers.edge and isinstance(value, ast.Variable):
            self.detected[port] = f"{value.name}.Q"
        return value

    def _act(self, node: Node, values: Values) -> None:
        body, value = self.flow.body, next(iter(values.values()), None)
        if node.kind is Kind.BLOCK:
            self.calls.write(node, values)
            self.numbers[node] = len(self.numbers) + 1
        elif node.kind is Kind.LABEL:
            body.statements.append(body.node(ast.Label, node.element, body.writer.name(node.element, "label")))
        elif node.kind in (Kind.JUMP, Kind.RETURN):
            self._leave(node, value)
        elif value and node.kind is Kind.COIL:
            self._store(node, self.flow.carry(node, value), None)
        elif value:
            self._store(node, value, self._guard(node))

    def _leave(self, node: Node, condition: ast.Expression | None) -> None:
        body, element = self.flow.body, node.element
        leave: ast.Statement = body.node(ast.Leave, element, "RETURN")
        if node.kind is Kind.JUMP:
            leave = body.node(ast.Jump, element, body.writer.name(element, "label"))
        if condition:
            leave = body.only_if(element, self.flow.modified(node, condition, node.modifiers), [leave])
        body.statements.append(leave)

    def _guard(self, variable: Node) -> ast.Variable | None:
        """A variable that is wired straight to a block is written only when that block is enabled."""
        links = variable.inputs[0].links
        source = links[0].source
        if len(links) > 1 or source.node.kind is not Kind.BLOCK:
            return None
        is_exempt = source.name.upper() == "ENO" and self.calls.dialect.eno_resets_variable
        return None if is_exempt else self.calls.enabled(source.node, variable.element)

    def _store(self, node: Node, value: ast.Expression, guard: ast.Variable | None) -> None:
        body, element = self.flow.body, node.element
        value, target = self.flow.modified(node, value, node.modifiers), body.path(self.flow.text(node))
        statement: ast.Statement = body.assignment(element, target, value)
        if storage := node.modifiers.storage:
            statement = body.only_if(
                element, value, [body.assignment(element, target, body.truth(element, storage == "set"))]
            )
        body.statements.append(body.only_if(element, guard, [statement]) if guard else statement)
