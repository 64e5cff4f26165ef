"""Builds the call of one block of a drawing."""

from __future__ import annotations

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.names import Names
from plc.frontend.iec.plcopen.network import Node, Port
from plc.frontend.iec.plcopen.tree import Element
from plc.frontend.iec.plcopen.writer import MAX_NAME, Writer, code, plain, verbatim
from plc.frontend.iec.syntax import tree as ast
from plc.library.blocks import find_block, find_function
from plc.library.dialects import Dialect
from plc.model.lazy_dataclasses import dataclass

Values = dict[Port, ast.Expression]  # of the inputs that are wired


def identify(block: Node, names: Names, dialect: Dialect, writer: Writer) -> None:
    """Fills in a block's instance, or else its result."""
    own = names.pous.get(block.type_name.upper())
    standard = find_block(block.type_name, dialect)
    is_built_in = standard.is_function if standard else find_function(block.type_name.upper(), dialect)
    is_function = own.get("pouType") == "function" if own else is_built_in
    if is_function and dialect.corrected and names.is_foreign_instance(block.label, block.type_name):
        is_function = False  # a library's function block has the name of a built-in function
    if own and own.get("pouType") == "program":
        block.instance = writer.name(block.element, "typeName")
    elif len(block.label) > MAX_NAME:
        block.instance = writer.name(block.element, "instanceName")
    elif block.label and not is_function:
        block.instance = plain(writer.attribute(block.element, "instanceName"))
    elif own is None or own.first("interface/returnType"):
        # The result is the first output, whatever the tool has called it.
        block.result = next((port for port in block.outputs if port.name.upper() != "ENO" and not port.is_in_out), None)


@dataclass
class Calls:
    flow: Flow
    names: Names
    dialect: Dialect
    by_codesys: bool  # it numbers the pins of standard functions in its own way

    def prepare(self, block: Node) -> None:
        """Names the places of a block's outputs, which a feedback wire reads before the block has run."""
        flow, body = self.flow, self.flow.body
        for port in block.outputs:
            if port.is_in_out:
                continue
            if block.instance:
                flow.signals[port] = f"{block.instance}.{self._pin_name(port)}"
                flow.results[port] = body.member(port.element, self._instance(block), self._pin_name(port))
            else:
                suffix = "" if port is block.result else f"_{self._pin_name(port).upper()}"
                flow.signals[port] = body.variable(block, suffix, "BOOL" if suffix == "_ENO" else None)
                flow.results[port] = body.name(port.element, flow.signals[port])
        for port in (*block.inputs, *block.outputs):
            if port.modifiers.storage:
                self.flow.writer.refuse(port.element, f"a {port.modifiers.storage} modifier on a pin of {block}")

    def enabled(self, block: Node, reader: Element) -> ast.Variable | None:
        """The variable that tells whether a block with a wired EN has run."""
        if not self._has_enable(block):
            return None
        body = self.flow.body
        return body.member(reader, self._instance(block), "ENO") if block.instance else self._eno(block)

    def write(self, block: Node, values: Values) -> None:
        body = self.flow.body
        values = {
            port: self._as_variable(port, value) if port.is_in_out else value
            for port, value in values.items()
            if not self._is_stale(port)
        }
        if block.instance:
            body.statements.append(body.node(ast.Call, block.element, self._callee(block), self._named(values)))
        elif script := next(iter(block.element.extras("STCode")), None):
            self._write_enabled(block, values, body.text(code(script, verbatim(script), "\n;")))
        elif self.by_codesys or self.dialect.disabled_function_keeps_result:
            given = {port: value for port, value in values.items() if port.name.upper() != "EN"}
            self._write_enabled(block, values, [self._function_call(block, given, [])])
        else:
            eno = [body.node(ast.Argument, block.element, "ENO", self._eno(block), True)]
            body.statements.append(self._function_call(block, values, eno if self._has_eno(block) else []))

    def is_idle(self, block: Node) -> bool:
        """A standard function that was never given an input, or a block that Beremiz began and left without pins."""
        if not (block.inputs or block.outputs):
            return not (block.instance or self.by_codesys)
        is_standard = not block.instance and block.type_name.upper() not in self.names.pous
        return is_standard and bool(block.operands) and not any(map(self.flow.links, block.inputs))

    def _is_stale(self, port: Port) -> bool:
        """A block keeps the pins that it was drawn with when its POU loses them, and Beremiz passes over those."""
        block = port.node
        is_own = block.type_name.upper() in self.names.pous
        if self.by_codesys or not is_own or self.names.has_pin(block.type_name, port.name):
            return False
        message = f"{block.type_name} has no pin {port.name[:60]}, so its wire is left out"
        self.flow.writer.complain(codes.UNCONNECTED, port.element, message, "Draw the block again.")
        return True

    def _instance(self, block: Node) -> ast.Variable:
        return self.flow.body.path(code(block.element, block.instance))

    def _callee(self, block: Node) -> ast.Variable:
        """A box whose type is `Motor.Stop` calls that action of its instance, in place of the body."""
        owner, _, action = block.type_name.rpartition(".")
        if owner.upper() not in self.names.pous or not self.dialect.corrected:
            return self._instance(block)
        return self.flow.body.member(block.element, self._instance(block), action)

    def _has_enable(self, block: Node) -> bool:
        return (enable := block.input("EN")) is not None and bool(self.flow.links(enable))

    def _has_eno(self, block: Node) -> bool:
        return bool(block.output("ENO")) or self._has_enable(block)

    def _eno(self, function: Node) -> ast.Variable:
        return self.flow.body.name(function.element, self.flow.body.variable(function, "_ENO", "BOOL"))

    def _write_enabled(self, block: Node, values: Values, statements: list[ast.Statement]) -> None:
        """They do not run while EN is false, so the function's result keeps its last value."""
        body = self.flow.body
        if self._has_eno(block):
            enable = next((value for port, value in values.items() if port.name.upper() == "EN"), None)
            eno = body.assign(block.element, self._eno(block).name, enable or body.truth(block.element, True))
            statements = [body.only_if(block.element, eno, statements)]
        body.statements += statements

    def _function_call(self, block: Node, values: Values, outputs: list[ast.Argument]) -> ast.Statement:
        body, element, result = self.flow.body, block.element, block.result
        for port in block.outputs:
            if port is not result and port.name.upper() != "ENO" and not port.is_in_out:
                outputs.append(
                    body.node(ast.Argument, port.element, self._pin_name(port), self.flow.results[port], True)
                )
        arguments = self._arguments(block, values) + outputs
        call = body.node(ast.Call, element, body.callee(element, body.writer.attribute(element, "typeName")), arguments)
        return body.assignment(element, self.flow.results[result], call) if result else call

    def _arguments(self, block: Node, values: Values) -> list[ast.Argument]:
        name, body = block.type_name.upper(), self.flow.body
        if name in self.names.pous:
            return self._named(values)
        enable = {port: value for port, value in values.items() if port.name.upper() == "EN"}
        given = [value for port, value in values.items() if port not in enable]
        if (
            "_" not in name and (function := find_function(name)) and function.is_extensible()
        ):  # an open pin is no input
            numbered = [body.node(ast.Argument, block.element, f"IN{at}", value) for at, value in enumerate(given, 1)]
            return self._named(enable) + numbered
        for port in block.operands:
            if port not in values:
                problem = codes.BAD_WIRING if self.by_codesys else codes.UNCONNECTED
                self.flow.writer.complain(problem, port.element, f"the input {port.name} of {block} has no wire")
        return (
            [ast.Argument(each.at, None, each, end=each.end) for each in given]
            if self.by_codesys
            else self._named(values)
        )

    def _named(self, values: Values) -> list[ast.Argument]:
        node = self.flow.body.node
        return [node(ast.Argument, port.element, self._pin_name(port), value) for port, value in values.items()]

    def _as_variable(self, port: Port, value: ast.Expression) -> ast.Expression:
        """Another block's output cannot be written, so an in-out pin gets a copy of it."""
        flow = self.flow
        if value is not flow.results.get(flow.links(port)[0].source):
            return value
        copy = flow.body.assign(port.element, flow.body.variable(port.node, f"_{self._pin_name(port)}"), value)
        if passed_on := port.node.output(port.name):
            flow.results[passed_on], flow.signals[passed_on] = copy, copy.name
        return copy

    def _pin_name(self, port: Port) -> str:
        return self.flow.writer.name(port.element, "formalParameter")
