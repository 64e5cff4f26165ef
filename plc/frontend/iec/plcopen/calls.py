"""Writes the call of one block of a drawing."""

from __future__ import annotations

from dataclasses import dataclass

from plc.frontend.iec.plcopen import codes
from plc.frontend.iec.plcopen.flow import Flow
from plc.frontend.iec.plcopen.network import Node, Port
from plc.frontend.iec.plcopen.scope import Names
from plc.frontend.iec.plcopen.writer import MAX_NAME, Code, Writer, code, joined, plain, verbatim
from plc.library.blocks import find_block

# These take any number of inputs, and an open pin is no input at all.
_EXTENSIBLE = frozenset({"ADD", "MUL", "AND", "OR", "XOR", "MAX", "MIN", "CONCAT", "GT", "GE", "EQ", "LE", "LT"})


def identify(block: Node, names: Names, writer: Writer) -> None:
    """Fills in a block's instance, or else its result."""
    own = names.pous.get(block.type_name.upper())
    standard = find_block(block.type_name, names.dialect)
    is_function = own.get("pouType") == "function" if own else standard and standard.is_function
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
    by_codesys: bool  # it numbers the pins of standard functions in its own way

    def prepare(self, block: Node) -> None:
        """Names the places of a block's outputs, which a feedback wire reads before the block has run."""
        for port in block.outputs:
            if port.is_in_out:
                continue
            if block.instance:
                place = f"{block.instance}.{self._pin_name(port)}"
            else:
                suffix = "" if port is block.result else f"_{self._pin_name(port).upper()}"
                place = self.flow.variable(block, suffix, self.flow.types.of(port))
            self.flow.results[port] = self.flow.signals[port] = place
        for port in (*block.inputs, *block.outputs):
            if port.modifiers.storage:
                self.flow.writer.refuse(port.element, f"a {port.modifiers.storage} modifier on a pin of {block}")

    def enabled(self, block: Node) -> str | None:
        """The variable that tells whether a block with a wired EN has run."""
        enable = block.input("EN")
        if enable is None or not self.flow.links(enable):
            return None
        return f"{block.instance}.ENO" if block.instance else self.flow.variable(block, "_ENO", "BOOL")

    def write(self, block: Node, values: dict[Port, Code]) -> None:
        """`values` has the inputs that are wired."""
        values = {
            port: self._as_variable(port, value) if port.is_in_out else value
            for port, value in values.items()
            if not self._is_stale(port)
        }
        if block.instance:
            self.flow.emit(block.element, block.instance, "(", joined(block.element, ", ", self._named(values)), ");")
        elif script := next(iter(block.element.extras("STCode")), None):
            self._write_enabled(block, values, code(script, verbatim(script), "\n;"))
        elif self.by_codesys or self.names.dialect == "codesys":
            given = {port: value for port, value in values.items() if port.name.upper() != "EN"}
            self._write_enabled(block, values, self._function_call(block, given, []))
        else:
            eno = [code(block.element, "ENO => ", self.flow.variable(block, "_ENO", "BOOL"))]
            self.flow.emit(block.element, self._function_call(block, values, eno if self._has_eno(block) else []))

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
        if self.by_codesys or not is_own or self.names.member(block.type_name, port.name):
            return False
        message = f"{block.type_name} has no pin {port.name[:60]}, so its wire is left out"
        self.flow.writer.complain(codes.UNCONNECTED, port.element, message, "Draw the block again.")
        return True

    def _has_eno(self, block: Node) -> bool:
        return bool(block.output("ENO") or self.enabled(block))

    def _write_enabled(self, block: Node, values: dict[Port, Code], statement: Code) -> None:
        """In CODESYS a function that is not enabled keeps its last result."""
        if not self._has_eno(block):
            self.flow.emit(block.element, statement)
            return
        enable = next((value for port, value in values.items() if port.name.upper() == "EN"), "TRUE")
        eno = self.flow.variable(block, "_ENO", "BOOL")
        self.flow.emit(block.element, eno, " := ", enable, f";\nIF {eno} THEN ", statement, " END_IF;")

    def _function_call(self, block: Node, values: dict[Port, Code], outputs: list[Code]) -> Code:
        result = block.result
        for port in block.outputs:
            if port is not result and port.name.upper() != "ENO" and not port.is_in_out:
                outputs.append(code(port.element, f"{self._pin_name(port)} => {self.flow.results[port]}"))
        arguments = joined(block.element, ", ", self._arguments(block, values) + outputs)
        call = code(block.element, self.flow.writer.attribute(block.element, "typeName"), "(", arguments, ");")
        return code(block.element, self.flow.results[result], " := ", call) if result else call

    def _arguments(self, block: Node, values: dict[Port, Code]) -> list[Code]:
        name = block.type_name.upper()
        if name in self.names.pous:
            return self._named(values)
        enable = {port: value for port, value in values.items() if port.name.upper() == "EN"}
        given = [value for port, value in values.items() if port not in enable]
        if name in _EXTENSIBLE:
            numbered = [code(block.element, f"IN{number} := ", value) for number, value in enumerate(given, 1)]
            return self._named(enable) + numbered
        for port in block.operands:
            if port not in values:
                problem = codes.BAD_WIRING if self.by_codesys else codes.UNCONNECTED
                self.flow.writer.complain(problem, port.element, f"the input {port.name} of {block} has no wire")
        return given if self.by_codesys else self._named(values)

    def _named(self, values: dict[Port, Code]) -> list[Code]:
        return [code(port.element, f"{self._pin_name(port)} := ", value) for port, value in values.items()]

    def _as_variable(self, port: Port, value: Code) -> Code:
        """Another block's output cannot be written, so an in-out pin gets a copy of it."""
        source = self.flow.links(port)[0].source
        if plain(value) != self.flow.results.get(source):
            return value
        copy = self.flow.variable(port.node, f"_{self._pin_name(port)}", self.flow.types.of(source))
        self.flow.emit(port.element, copy, " := ", value, ";")
        if passed_on := port.node.output(port.name):
            self.flow.results[passed_on] = self.flow.signals[passed_on] = copy
        return code(port.element, copy)

    def _pin_name(self, port: Port) -> str:
        return self.flow.writer.name(port.element, "formalParameter")
