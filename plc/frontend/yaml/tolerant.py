"""Checks a draft, in which a mistake must neither hide another nor cause one.

The compiler gives up on a block with a mistake, and then on every block that takes its type from that one. Here such a
block is settled anyway, with stand-ins on the pins that are empty or wrong. An output whose type rests on a stand-in is
*unsettled*, and a wire from it is not judged. All the rules are the compiler's own.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro
from plc.frontend.yaml.checker import MAX_MACRO_DEPTH, Checker
from plc.frontend.yaml.constants import bind
from plc.frontend.yaml.inference import Inference
from plc.frontend.yaml.model import BlockSpec, Connection, MacroSpec, Parameters, Term
from plc.frontend.yaml.nodes import Entry, Node
from plc.frontend.yaml.pins import spell_out_pins
from plc.frontend.yaml.wires import Wiring
from plc.library.blocks import BlockError, BlockType, Generic, OptionValue, Pin, Specialization, Untyped
from plc.library.blocks.api import unconnected
from plc.model.datatypes import TIME, DataType, Kind
from plc.model.diagnostics import Problem
from plc.model.report import Mistake, Report, Skip

Given = dict[str, DataType | Untyped]
_USUAL_NUMBERED_PINS = 2
_MOST_LOOSE_MACROS = 200


class EndlessReport(Report):
    """It does not stop the check at any number of errors."""

    def record(self, problem: Problem) -> None:
        if self._found.setdefault((problem.position, problem.code), problem) is problem:
            self.errors += problem.is_error


def readable_pins(spec: BlockSpec, block: BlockType, macro: CheckedMacro) -> dict[str, Connection]:
    """As `spell_out_pins`, without the keys that make no sense."""
    with suppress(Skip):
        return spell_out_pins(spec, block, macro, Report())
    connections: dict[str, Connection] = {}
    for key, connection in spec.pins.items():
        with suppress(Skip):
            connections = spell_out_pins(replace(spec, pins={key: connection}), block, macro, Report()) | connections
    return connections


def numbered_pins(block: BlockType, connected: Mapping[str, object]) -> int:
    """How many of each numbered pin the block has, with the gaps. CHOOSE has as many `when` as `then`."""
    pins = ((name, block.input_pin(name)) for name in connected)
    numbers = (int(name[len(pin.name) :]) - pin.first for name, pin in pins if pin and pin.first is not None)
    return max(numbers, default=-1) + 1


class TolerantInference(Inference):
    def __init__(self, wiring: Wiring, report: Report, tells_unfinished: bool = True) -> None:
        super().__init__(wiring, report)
        self.misspelt: set[str] = set()  # blocks with a key that is no pin, which may be meant for an empty one
        self.unjudged: dict[str, set[str]] = {}  # the pins, by block, that have been told of or cannot be judged
        self._tells_unfinished = tells_unfinished

    def _settle(self, name: str, guess: bool) -> CheckedBlock:
        tells = self._tells_unfinished and name not in self.misspelt
        try:
            return super()._settle(name, guess)
        except Skip as failure:
            first = failure.problem if isinstance(failure, Mistake) else None
        if first and tells:
            self.report.record(first)
        spec, count = self._spec(name), self._count(self._spec(name), name, guess)
        block = self.wiring.library[name]
        if count is None:
            self._spread_arrays(name, guess)
        given: Given = {}
        for port, connection in self.connections[name].items():
            with self.report:
                given[port] = self._given(name, port, connection, guess, count is not None)
        with self.report:
            given |= self._in_context(name)
        missing = [port for port, _ in self._needed(name, 1) if port not in self.connections[name]]
        if missing and tells and not (first and first.position == spec.type.position):
            self.report.record(self._mistake(name, unconnected(block.described, missing)).problem)
        options, knows_options = self._usable_options(spec, block)
        settled = self._with_stand_ins(name, given, options)
        self._note_doubts(name, settled, given, options, knows_options)
        return CheckedBlock(spec, block.name, settled, count)

    def _elements(self, term: Term, reader: str, guess: bool) -> list[Term]:
        with suppress(Skip):
            return super()._elements(term, reader, guess)
        return [term]

    def _needed(self, name: str, least: int = _USUAL_NUMBERED_PINS) -> Iterator[tuple[str, Pin]]:
        block = self.wiring.library[name]
        count = min(max(least, numbered_pins(block, self.connections[name])), len(self.connections[name]) + 16)
        for pin in block.inputs:
            if pin.variadic:
                yield from ((pin.numbered(index), pin) for index in range(count))
            elif pin.default is None:
                yield pin.name, pin

    def _usable_options(self, spec: BlockSpec, block: BlockType) -> tuple[dict[str, OptionValue], bool]:
        """With a stand-in for each that is missing, and whether none was missing or wrong."""
        options: dict[str, OptionValue] = {}
        for key, entry in spec.options.items():
            with self.report:
                options |= self._options(replace(spec, options={key: entry}), block)
        needed = [each for each in block.options if each.kind != "type" and each.default is None]
        stand_ins: dict[str, OptionValue] = {each.name: 1 for each in needed if each.name not in options}
        if any(each.kind == "names" and each.name in stand_ins for each in needed):
            raise Skip  # it has no outputs without them
        return options | stand_ins, len(options) == len(spec.options) and not stand_ins

    def _with_stand_ins(self, name: str, given: Given, options: dict[str, OptionValue]) -> Specialization:
        """Each pin that the block refuses is told of, and taken out of `given`."""
        needed, connections = dict(self._needed(name)), self.connections[name]
        while True:
            empty = {port: pin for port, pin in needed.items() if port not in given}
            typed = [each.element for each in given.values() if isinstance(each, DataType)]
            errors = []
            # A date needs a TIME or another date beside it, and a number would be refused.
            for other in (Untyped(), *([TIME, *typed] if empty and any(each.is_date for each in typed) else ())):
                try:
                    stand_ins = {port: _stand_in(pin, other) for port, pin in empty.items()}
                    return self._specialize(name, given | stand_ins, options)
                except BlockError as error:
                    errors.append(error)
            if errors[0].pin not in given:
                raise self._mistake(name, errors[0])
            self.report.record(self._mistake(name, errors[0]).problem)
            written = connections[errors[0].pin or ""].terms[0].node  # an array in a list is on several pins
            for port in [each for each in given if connections[each].terms[0].node is written]:
                del given[port]

    def _note_doubts(
        self, name: str, settled: Specialization, given: Given, options: Mapping[str, object], knows_options: bool
    ) -> None:
        block, connections = self.wiring.library[name], self.connections[name]
        pins = {port.name: pin for port in settled.inputs if (pin := block.input_pin(port.name))}
        dropped = connections.keys() - given.keys()
        absent = dropped | {port for port, _ in self._needed(name) if port not in given}
        members = [(port, pin.type) for port, pin in pins.items() if isinstance(pin.type, Generic)]
        kinds = {kind for port, kind in members if port in absent or not knows_options}
        typed = {kind: each for port, kind in members if isinstance(each := given.get(port), DataType)}

        def is_certain(kind: Generic) -> bool:
            """One BOOL settles a block. A number may still widen, which is no mistake, or be added to a date."""
            known = typed[kind].kind if kind in typed else None
            lost = any(port in dropped and other is kind for port, other in members)
            return "type" in options or known is Kind.BOOL or not (lost or known in (None, Kind.TIME))

        doubtful = {kind for kind in kinds if not (knows_options and is_certain(kind))}
        values = {
            port
            for port, kind in members
            if kind in doubtful and any(self.wiring.is_literal(term, name) for term in _terms(connections, port))
        }
        self.unjudged[name] = dropped | values
        unsized = not knows_options or bool(doubtful) or any(pins[port].size for port in absent if port in pins)
        self.wiring.unsettled[name] = {
            port.name
            for pin, port in zip(block.outputs, settled.outputs, strict=False)
            if pin.type in doubtful or (pin.size and unsized) or (isinstance(pin.type, Generic) and not knows_options)
        }


def _terms(connections: Mapping[str, Connection], port: str) -> list[Term]:
    return connections[port].terms if port in connections else []


def _stand_in(pin: Pin, generic: DataType | Untyped) -> DataType | Untyped:
    scalar = generic if isinstance(pin.type, Generic) else pin.type
    if pin.size is None:
        return scalar
    return scalar.array(1) if isinstance(scalar, DataType) else Untyped(count=1)


class TolerantChecker(Checker):
    @cached_property
    def _earlier(self) -> dict[tuple[Node, str], TolerantInference]:
        return {}

    def check_after(self, earlier: TolerantChecker | None) -> CheckedMacro:
        """Takes over the macros that had no problem in the earlier check, if they have the very same tree."""
        is_whole = earlier and earlier.project.is_whole and self.project.is_whole
        if earlier and is_whole and earlier.inserts == self.inserts and self._has_macros_of(earlier):
            troubled = {each.position.file for each in earlier.report.problems}
            clean = (each for each in earlier.inferences.values() if each.macro.spec.key.file not in troubled)
            self._earlier = {(each.macro.spec.body, each.macro.key): each for each in clean}
            if self.project.settings.get("opcua"):  # its model, which is another file, may declare tags
                self._earlier.pop((self.project.top.body, ""), None)
        try:
            return self.check()
        finally:
            self._earlier.clear()

    def _has_macros_of(self, other: TolerantChecker) -> bool:
        return other.project.macros.keys() == self.project.macros.keys()

    def _check(self, macro: CheckedMacro) -> CheckedMacro:
        earlier = self._earlier.get((macro.spec.body, macro.key))
        if earlier and earlier.macro.parameters == macro.parameters and self._has_same_callees(macro, earlier):
            self.inferences[earlier.macro] = earlier
            return earlier.macro
        return super()._check(macro)

    def _has_same_callees(self, macro: CheckedMacro, earlier: TolerantInference) -> bool:
        self._open.append(macro.spec)
        try:
            for name, callee in earlier.callees.items():
                spec, block = self.project.macros[callee.spec.key.text.casefold()], macro.spec.blocks[name]
                if not block or self._variant(spec, block.options, macro.parameters, block.type) is not callee:
                    return False
        except Skip:
            return False
        finally:
            self._open.pop()
        return True

    @cached_property
    def inferences(self) -> dict[CheckedMacro, TolerantInference]:
        return {}

    def any_variant(self, spec: MacroSpec) -> CheckedMacro:
        """The macro as its first use has it. If nothing uses it, the parameters without a default stay unknown."""
        used = (each for each in self.variants.values() if each.spec.body is spec.body)
        return next(used, None) or self._loose_variant(spec, {}, self.parameters)

    def _loose_variant(self, spec: MacroSpec, given: dict[str, Entry], visible: Parameters) -> CheckedMacro:
        own = bind(spec, given, visible, self.parameters, Report())
        identity = (spec.key.text, repr([constant and constant.value for constant in own.values()]))
        if identity not in self.variants:
            self.variants[identity] = self._check(CheckedMacro(spec, spec.key.text, self.parameters | own))
        return self.variants[identity]

    def _inference(self, wiring: Wiring) -> Inference:
        self.inferences[wiring.macro] = TolerantInference(wiring, self.report)
        return self.inferences[wiring.macro]

    def _admit(self, name: str, spec: BlockSpec, inference: Inference) -> None:
        assert isinstance(inference, TolerantInference)
        with self.report:
            self._find_type(name, spec, inference)
        if name not in inference.connections or not spec.is_whole:
            inference.misspelt.add(name)
        if name not in inference.connections:
            callee = self.project.macros.get(spec.type.text.strip().casefold())
            if block := inference.wiring.library.get(name):
                inference.connections[name] = readable_pins(spec, block, inference.macro)
            elif callee and self._may_enter(callee):
                inference.callees[name] = self._loose_variant(callee, spec.options, inference.macro.parameters)
                inference.connections[name] = spec.pins
            else:
                return
        inference.wiring.failed.remove(name)

    def _may_enter(self, spec: MacroSpec) -> bool:
        has_room = len(self.variants) < len(self.project.macros) + _MOST_LOOSE_MACROS
        return has_room and len(self._open) <= MAX_MACRO_DEPTH and not any(spec is other for other in self._open)

    def connect(self, name: str, block: CheckedBlock, connections: dict[str, Connection], wiring: Wiring) -> None:
        unjudged = self.inferences[wiring.macro].unjudged.get(name, ())
        super().connect(name, block, {port: each for port, each in connections.items() if port not in unjudged}, wiring)
