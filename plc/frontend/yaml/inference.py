"""Settles the types of the library blocks in one macro, round feedback loops too."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Source
from plc.frontend.yaml.fields import MAX_ARRAY, read_names, read_number, read_scalar_type
from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.model import BlockSpec, Connection, Term
from plc.frontend.yaml.nodes import Node
from plc.frontend.yaml.reader import read_connection
from plc.frontend.yaml.texts import text_source
from plc.frontend.yaml.wires import NotYetTyped, Wiring
from plc.library.blocks import BlockError, BlockType, Generic, OptionValue, Specialization, Untyped
from plc.library.blocks.conversions import conversion
from plc.library.blocks.defined import MAX_NUMBERED_PINS
from plc.model.datatypes import DataType, Kind, widens
from plc.model.report import Mistake, Report, Skip
from plc.model.values import parse_number


class Inference:
    def __init__(self, wiring: Wiring, report: Report) -> None:
        self.wiring, self.report = wiring, report
        self.macro = wiring.macro
        self.connections: dict[str, dict[str, Connection]] = {}
        self.callees: dict[str, CheckedMacro] = {}
        self._blocked_on: dict[str, str] = {}
        self._waiting: dict[str, list[str]] = {}
        self._unshaped: set[str] = set()  # blocks that wait to learn the size of an array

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
                self._attempt(max(reversed(loop), key=self._certainty), guess=True)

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

    def _certainty(self, name: str) -> tuple[bool, ...]:
        """How well a block can be settled without the wires that it waits for."""
        block = self.wiring.library.get(name)
        results = [pin.type for pin in block.outputs if isinstance(pin.type, Generic)] if block else []
        known: list[DataType | Untyped] = []
        for port, connection in self.connections[name].items():
            if block and (pin := block.input_pin(port)) and pin.type in results:
                with suppress(NotYetTyped, Skip):
                    known.append(self.wiring.type_of(connection, name))
        return (
            name not in self._unshaped,
            "type" in self._spec(name).options,
            any(isinstance(each, DataType) for each in known),
            name in self.wanted,
            any(isinstance(each, Untyped) and each.real for each in known),
        )

    def _settle(self, name: str, guess: bool) -> CheckedBlock:
        self._unshaped.discard(name)
        spec = self._spec(name)
        count = self._count(spec, name, guess)
        if callee := self.callees.get(name):
            return CheckedBlock(spec, callee.spec.key.text, callee, count)
        block, given = self.wiring.library[name], {}
        if count is None:
            self._spread_arrays(name, guess)
        for port, connection in self.connections[name].items():
            given[port] = self._given(name, port, connection, guess, count is not None)
        given |= self._in_context(name)
        try:
            return CheckedBlock(spec, block.name, self._specialize(name, given, self._options(spec, block)), count)
        except BlockError as error:
            raise self._mistake(name, error) from None

    def _specialize(
        self, name: str, given: Mapping[str, DataType | Untyped], options: Mapping[str, OptionValue]
    ) -> Specialization:
        block = self.wiring.library[name]
        settled = block.specialize(given, options)
        if any(isinstance(each, Untyped) for each in given.values()) and (wanted := self.wanted.get(name)):
            pairs = zip(block.outputs, settled.outputs, strict=False)
            if any(isinstance(pin.type, Generic) and not widens(port.type.element, wanted) for pin, port in pairs):
                return block.specialize(given, options, wanted)
        return settled

    def _mistake(self, name: str, error: BlockError) -> Mistake:
        spec = self._spec(name)
        where: Node = spec.type
        if error.pin in self.connections[name]:
            where = self.connections[name][error.pin].terms[0].node
        elif error.option in spec.options:
            where = spec.options[error.option][1]
        return Mistake("E308", str(error), where, error.suggestion or "See the block reference.")

    def _in_context(self, name: str) -> dict[str, DataType]:
        """The pins whose type depends on the others: `"5"` is a text beside a STRING, and a date from Structured
        Text is a date beside one."""
        terms = {port: each.terms[0] for port, each in self.connections[name].items() if not each.is_list}
        if not (self._has_included_dates or any(term.node.is_quoted for term in terms.values())):
            return {}
        wiring, block, sources = self.wiring, self.wiring.library[name], dict[str, Source | Untyped]()
        for port, term in terms.items():
            if (pin := block.input_pin(port)) and isinstance(pin.type, Generic):
                with suppress(NotYetTyped):
                    if Kind.STRING not in pin.type.kinds or conversion(block.name):
                        wiring.refuse_loose_text(term, name)
                    if Kind.TIME in pin.type.kinds:
                        sources[port] = wiring.resolve(term, name)
        quoted = [port for port in sources if terms[port].node.is_quoted and wiring.is_literal(terms[port], name)]
        typed = {port: each for port, each in sources.items() if isinstance(each, Source)}
        others = [port for port in sources if port not in quoted]
        if any(typed[port].type.kind is Kind.STRING for port in others or quoted if port in typed) or (
            quoted and not others and self.wants_text(name)
        ):
            return {port: text_source(terms[port]).type for port in quoted}
        for port in quoted:
            wiring.refuse_loose_text(terms[port], name)
        has_date = any(each.type.is_date for each in typed.values())
        return {
            port: each.date_type for port, each in typed.items() if has_date and each.date_type and not each.type.count
        }

    @cached_property
    def _has_included_dates(self) -> bool:
        return any(pin.date_type for block in set(self.wiring.library.values()) for pin in block.outputs)

    def takes_any_type(self, name: str) -> bool:
        return any(isinstance(pin.type, Generic) for pin in self.wiring.library[name].inputs)

    def wants_text(self, name: str) -> bool:
        results = [pin.type for pin in self.wiring.library[name].outputs if isinstance(pin.type, Generic)]
        takes_text = any(Kind.STRING in each.kinds for each in results)
        return takes_text and name in self.wanted and self.wanted[name].kind is Kind.STRING

    def _spread_arrays(self, name: str, guess: bool) -> None:
        """In `in: [flags, other]`, each element of an array takes a numbered pin."""
        connections = self.connections[name]
        for pin in self.wiring.library[name].inputs:
            if pin.variadic and (listed := self._spec(name).pins.get(pin.name)):
                terms = [each for term in listed.terms for each in self._elements(term, name, guess)]
                if len(terms) > MAX_NUMBERED_PINS:
                    message = f"'{pin.name}' takes up to {MAX_NUMBERED_PINS} values"
                    raise Mistake("E105", message, listed.key, "Use an ARRAY_ block.")
                if any(term.element is not None for term in terms):
                    connections.update(
                        {pin.numbered(at): Connection(listed.key, [term]) for at, term in enumerate(terms)}
                    )

    def _elements(self, term: Term, reader: str, guess: bool) -> list[Term]:
        try:
            source = self.wiring.resolve(term, reader)
        except NotYetTyped:
            if guess or not self._may_be_an_array(term):
                return [term]
            self._unshaped.add(reader)
            raise
        if isinstance(source, Untyped) or source.type.count is None:
            return [term]
        return [replace(term, element=index) for index in range(min(source.type.count, MAX_NUMBERED_PINS + 1))]

    def _given(self, name: str, port: str, connection: Connection, guess: bool, repeated: bool) -> DataType | Untyped:
        pin = self.wiring.library[name].input_pin(port)
        assert pin is not None
        if isinstance(pin.type, DataType) and pin.size is None:
            return pin.type
        try:
            found = self.wiring.type_of(connection, name)
            for term in connection.terms if pin.size and isinstance(pin.type, Generic) else ():
                self.wiring.refuse_loose_text(term, name)
        except NotYetTyped:
            sized = pin.size is None or (connection.is_list and not any(map(self._may_be_an_array, connection.terms)))
            if not sized:
                self._unshaped.add(name)
            if not guess:
                raise
            if not sized:
                raise _unsized_loop(connection.key) from None
            return Untyped() if pin.size is None else self.wiring.type_of(connection, name, guess=True)
        if repeated and pin.size is None:
            return found.element if isinstance(found, DataType) else replace(found, count=None)
        return found

    def _may_be_an_array(self, term: Term) -> bool:
        source = term.path[0] if term.path else ""
        return source in self.wiring.order and source not in self.macro.blocks and self.wiring.may_give_an_array(source)

    def _count(self, spec: BlockSpec, name: str, guess: bool) -> int | None:
        if spec.each is None:
            return None
        text = spec.each.text.strip()
        number = parse_number(text)
        if number is not None:
            _check_copies(number, spec.each)
        parameter = self.macro.parameters.get(text.casefold())
        if number is not None or (parameter and parameter.type.count is None):
            count = read_number(spec.each, 1, 2**63 - 1, self.macro.parameters)
            _check_copies(count, spec.each)
            return count
        try:
            connection = read_connection(spec.each, spec.each)
            self.wiring.refuse_loose_text(connection.terms[0], name)
            found = self.wiring.type_of(connection, name)
        except NotYetTyped:
            if guess:
                raise _unsized_loop(spec.each) from None
            self._unshaped.add(name)
            raise
        if found.count is None:
            raise Mistake("E305", f"'{text}' is not an array", spec.each, "'each' takes a number or an array.")
        _check_copies(found.count, spec.each)
        return found.count

    def _options(self, spec: BlockSpec, block: BlockType) -> dict[str, OptionValue]:
        options: dict[str, OptionValue] = {}
        kinds = {option.name: option.kind for option in block.options}
        for name, (key, node) in spec.options.items():
            if name not in kinds:
                hint = (
                    "It is a pin: write it beside 'type'."
                    if block.input_pin(name)
                    else suggest(name, kinds, "Its options")
                )
                raise Mistake("E307", f"{block.described} has no option '{key.text}'", key, hint)
            if kinds[name] == "names":
                options[name] = read_names(node)
            elif kinds[name] == "type":
                options[name] = read_scalar_type(node, self.macro.parameters).name
            else:
                options[name] = read_number(node, 0, 2**31, self.macro.parameters)
        return options

    @cached_property
    def wanted(self) -> dict[str, DataType]:
        """The type that a reader of each block insists on, for a block that has only literals to go by."""
        readers: list[tuple[Connection, object]] = []
        for name, connections in self.connections.items():
            ports = {port.name.casefold(): port for port in self.callees[name].inputs} if name in self.callees else {}
            for key, connection in connections.items():
                pin = ports.get(key) if name in self.callees else self.wiring.library[name].input_pin(key)
                readers.append((connection, pin and pin.type))
        for label, settings in self.macro.spec.outputs.values():
            with suppress(Skip):
                declared = read_scalar_type(settings.need("type", ""), self.macro.parameters)
                readers.append((read_connection(label, settings.need("from", "")), declared))
        return {
            term.path[0]: wanted.element
            for connection, wanted in readers
            for term in connection.terms
            if term.path and isinstance(wanted, DataType) and wanted.name != "BOOL"
        }


def _check_copies(count: float | Fraction, where: Node) -> None:
    if count > MAX_ARRAY:
        raise Mistake("E105", f"this is over the limit of {MAX_ARRAY:,} copies", where, "Repeat it fewer times.")


def _unsized_loop(where: Node) -> Mistake:
    hint = "Keep the array in an ARRAY_MEMORY, or give 'each' a number."
    return Mistake("E305", "nothing in this feedback loop gives the array its size", where, hint)
