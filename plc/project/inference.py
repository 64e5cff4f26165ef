"""Settles the types of the library blocks in one macro, round feedback loops too."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from plc.blocks import BlockError, BlockType, Generic, OptionValue, Untyped
from plc.datatypes import DataType, widens
from plc.diagnostics import did_you_mean
from plc.project.checked import CheckedBlock, CheckedMacro
from plc.project.fields import check_name, read_number, read_scalar_type
from plc.project.model import BlockSpec, Connection
from plc.project.nodes import Node, as_list, as_scalar
from plc.project.reader import read_connection
from plc.project.report import Mistake, Report, Skip
from plc.project.wiring import NotYetTyped, Wiring
from plc.values import parse_number

MAX_BLOCKS = 200_000


def spell_out_pins(spec: BlockSpec, block: BlockType) -> dict[str, Connection]:
    """By port name: `in: [a, b]` becomes `in1` and `in2`."""
    connections: dict[str, Connection] = {}
    for name, connection in spec.pins.items():
        pin, spelled = block.input_pin(name), {name: connection}
        if (pin and pin.variadic and pin.name == name) or (pin is None and name == "in" and connection.is_list):
            fixed = [each.name for each in block.inputs if each.name in ("in0", "in1", "in2", "in3")]
            names = [pin.numbered(index) for index in range(len(connection.terms))] if pin else fixed
            if len(names) != len(connection.terms):
                message = f"{block.name} does not take {len(connection.terms)} values as 'in'"
                raise Mistake("E305", message, connection.key, _pin_hint("", block))
            spelled = {
                key: Connection(connection.key, [term]) for key, term in zip(names, connection.terms, strict=True)
            }
        elif pin is None:
            message = f"{block.name} has no pin '{connection.key.text}'"
            raise Mistake("E307", message, connection.key, _pin_hint(name, block))
        if twice := spelled.keys() & connections.keys():
            raise Mistake("E103", f"the pin '{min(twice)}' is connected twice", connection.key, "Keep one of them.")
        connections.update(spelled)
    return connections


def _pin_hint(name: str, block: BlockType) -> str:
    if any(option.name == name for option in block.options):
        return f"It is an option: write 'with: {{{name}: …}}'."
    names = [pin.name for pin in block.inputs]
    return did_you_mean(name, names, f"Its inputs are: {', '.join(names) or 'none'}.")


class Inference:
    def __init__(self, wiring: Wiring, report: Report) -> None:
        self.wiring, self.report = wiring, report
        self.macro = wiring.macro
        self.connections: dict[str, dict[str, Connection]] = {}
        self.callees: dict[str, CheckedMacro] = {}
        self._blocked_on: dict[str, str] = {}
        self._waiting: dict[str, list[str]] = {}

    def settle_all(self) -> None:
        for name in self.connections:
            self._attempt(name)
        # What is left waits on a loop. Follow the waits to the loop, and break it where a type is known.
        path: dict[str, None] = {}
        for first in list(self._blocked_on):
            while first in self._blocked_on:
                while path and next(reversed(path)) not in self._blocked_on:
                    path.popitem()
                name = self._blocked_on[next(reversed(path))] if path else first
                while name not in path:
                    path[name] = None
                    name = self._blocked_on[name]
                loop = [path.popitem()[0]]
                while loop[-1] != name:
                    loop.append(path.popitem()[0])
                self._attempt(next(filter(self._has_a_typed_input, loop[::-1]), name), guess=True)

    def _attempt(self, first: str, guess: bool = False) -> None:
        ready = [first]
        while ready:
            name = ready.pop()
            if name in self.macro.blocks or name in self.wiring.failed:
                continue
            try:
                with self.report:
                    self.macro.blocks[name] = self._settle(name, guess and name == first)
            except NotYetTyped as wait:
                self._blocked_on[name] = wait.block
                self._waiting.setdefault(wait.block, []).append(name)
                continue
            if name not in self.macro.blocks:
                self.wiring.failed.add(name)
            self._blocked_on.pop(name, None)
            ready += self._waiting.pop(name, [])

    def _spec(self, name: str) -> BlockSpec:
        spec = self.macro.spec.blocks[name]
        assert spec is not None
        return spec

    def _has_a_typed_input(self, name: str) -> bool:
        block = self.wiring.library.get(name)
        for port, connection in self.connections[name].items() if block else ():
            pin = block and block.input_pin(port)
            with suppress(NotYetTyped, Skip):
                if (
                    pin
                    and isinstance(pin.type, Generic)
                    and isinstance(self.wiring.type_of(connection, name), DataType)
                ):
                    return True
        return "type" in self._spec(name).options

    def _settle(self, name: str, guess: bool) -> CheckedBlock:
        spec = self._spec(name)
        count = self._count(spec, name, guess)
        if callee := self.callees.get(name):
            return CheckedBlock(spec, callee.spec.key.text, callee, count)
        block, given = self.wiring.library[name], {}
        for port, connection in self.connections[name].items():
            given[port] = self._given(name, port, connection, guess, count is not None)
        try:
            options = self._options(spec, block)
            settled = block.specialize(given, options)
            if any(isinstance(each, Untyped) for each in given.values()) and (wanted := self._wanted.get(name)):
                pairs = zip(block.outputs, settled.outputs, strict=False)
                if any(isinstance(pin.type, Generic) and not widens(port.type.element, wanted) for pin, port in pairs):
                    settled = block.specialize(given, options, wanted)
        except BlockError as error:
            where: Node = spec.type
            if error.pin in self.connections[name]:
                where = self.connections[name][error.pin].terms[0].node
            elif error.option in spec.options:
                where = spec.options[error.option][1]
            raise Mistake("E308", str(error), where, error.suggestion or "See the block reference.") from None
        return CheckedBlock(spec, block.name, settled, count)

    def _given(self, name: str, port: str, connection: Connection, guess: bool, repeated: bool) -> DataType | Untyped:
        pin = self.wiring.library[name].input_pin(port)
        assert pin is not None
        if isinstance(pin.type, DataType) and pin.size is None:
            return pin.type
        try:
            found = self.wiring.type_of(connection, name)
        except NotYetTyped:
            if not guess:
                raise
            if pin.size is not None:
                raise _unsized_loop(connection.key) from None
            return Untyped()
        if repeated and pin.size is None:
            return found.element if isinstance(found, DataType) else replace(found, count=None)
        return found

    def _count(self, spec: BlockSpec, name: str, guess: bool) -> int | None:
        if spec.each is None:
            return None
        text = spec.each.text.strip()
        if parse_number(text) is not None or text.casefold() in self.macro.parameters:
            count = read_number(spec.each, 1, 2**63 - 1, self.macro.parameters)
            if count > MAX_BLOCKS:
                message = f"{count:,} copies are over the limit of {MAX_BLOCKS:,} blocks"
                raise Mistake("E105", message, spec.each, "Repeat it fewer times.")
            return count
        try:
            found = self.wiring.type_of(read_connection(spec.each, spec.each), name)
        except NotYetTyped:
            if guess:
                raise _unsized_loop(spec.each) from None
            raise
        if found.count is None:
            raise Mistake("E305", f"'{text}' is not an array", spec.each, "'each' takes a number or an array.")
        return found.count

    def _options(self, spec: BlockSpec, block: BlockType) -> dict[str, OptionValue]:
        options: dict[str, OptionValue] = {}
        kinds = {option.name: option.kind for option in block.options}
        for name, (key, node) in spec.options.items():
            if name not in kinds:
                hint = did_you_mean(name, kinds, f"Its options are: {', '.join(kinds) or 'none'}.")
                raise Mistake("E307", f"{block.name} has no option '{key.text}'", key, hint)
            if kinds[name] == "names":
                options[name] = read_names(node)
            elif kinds[name] == "type":
                options[name] = read_scalar_type(node).name
            else:
                options[name] = read_number(node, 0, 2**31, self.macro.parameters)
        return options

    @cached_property
    def _wanted(self) -> dict[str, DataType]:
        """The type that a reader of each block insists on, for a block that has only literals to go by."""
        readers: list[tuple[Connection, object]] = []
        for name, connections in self.connections.items():
            ports = {port.name.casefold(): port for port in self.callees[name].inputs} if name in self.callees else {}
            for key, connection in connections.items():
                pin = ports.get(key) if name in self.callees else self.wiring.library[name].input_pin(key)
                readers.append((connection, pin and pin.type))
        for label, settings in self.macro.spec.outputs.values():
            with suppress(Skip):
                declared = read_scalar_type(settings.need("type", ""))
                readers.append((read_connection(label, settings.need("from", "")), declared))
        return {
            term.path[0]: wanted.element
            for connection, wanted in readers
            for term in connection.terms
            if term.path and isinstance(wanted, DataType) and wanted.name != "BOOL"
        }


def read_names(node: Node) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for item in map(as_scalar, as_list(node)):
        check_name(item)
        if item.text.casefold() in names:
            raise Mistake("E103", f"'{item.text}' is in the list twice", item, "Give each its own name.")
        names[item.text.casefold()] = item.text
    if not 1 <= len(names) <= 256:
        raise Mistake("E205", "the list needs 1 to 256 names", node, "As in 'select: [start, stop]'.")
    return tuple(names.values())


def _unsized_loop(where: Node) -> Mistake:
    hint = "Keep the array in an ARRAY_MEMORY, or give 'each' a number."
    return Mistake("E305", "nothing in this feedback loop gives the array its size", where, hint)
