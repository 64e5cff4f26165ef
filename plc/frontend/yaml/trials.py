"""Tries a wire on a checked draft, by checking again only the blocks whose types it can change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from plc.frontend.yaml.alarm_wires import check_alarms
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.following import check_following
from plc.frontend.yaml.model import BlockSpec, Connection, MacroSpec, Term
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, nodes_in
from plc.frontend.yaml.pins import listed_inputs
from plc.frontend.yaml.reader import read_connection, read_term
from plc.frontend.yaml.tags import AddressBook
from plc.frontend.yaml.tolerant import EndlessReport, TolerantChecker, TolerantInference, readable_pins
from plc.library.blocks import BlockType, Generic
from plc.model.datatypes import BOOL, DataType
from plc.model.diagnostics import Problem
from plc.model.program import Tag
from plc.model.program.alarms import LIMITS
from plc.model.report import Report, Skip

Section = Literal["blocks", "outputs", "alarms", "inputs"]


class Target(NamedTuple):
    section: Section
    name: str  # case-folded
    pin: str
    item: int | None = None  # of a list


class Verdict(NamedTuple):
    refusal: Problem | None = None  # a new mistake where the wire ends
    consequence: Problem | None = None  # a new mistake elsewhere, since a type has changed


class _Outcome(NamedTuple):
    macro: CheckedMacro
    inference: TolerantInference
    report: Report


class Trials:
    def __init__(self, checker: TolerantChecker, macro: CheckedMacro) -> None:
        self._checker, self._macro, self._base = checker, macro, checker.inferences[macro]
        self._known = {(each.position, each.code) for each in checker.report.problems}
        self._readers: defaultdict[str, set[str]] = defaultdict(set)
        self._heirs: defaultdict[str, set[str]] = defaultdict(set)  # the readers whose outputs may take its type
        self._reached: dict[str, set[str]] = {}
        for name, connections in self._base.connections.items():
            spec = macro.spec.blocks[name]
            for port, connection in connections.items():
                for source in _names(connection.terms):
                    self._readers[source].add(name)
                    if self._passes_type(name, port):
                        self._heirs[source].add(name)
            with suppress(Skip):
                for source in _names([read_term(spec.each)] if spec and spec.each else []):
                    self._readers[source].add(name)
                    self._heirs[source].add(name)

    def judge(self, target: Target, text: str) -> Verdict:
        """`text` is what would be written on the pin."""
        node = Scalar("", 0, 0, text)
        spec, old = self._changed(target, node)
        if spec is None:
            return Verdict()
        sources = _names([read_term(node)])
        adapting = self._adapting(target, {*sources, *old})
        seeds = adapting | ({target.name} if target.section == "blocks" else set())
        wanted = self._wanted(spec, target, adapting)
        outcome = None if self._may_loop(target, seeds, sources) else self._run(spec, target, seeds, wanted, False)
        refusal = outcome and self._verdict(outcome, target).refusal
        if refusal:
            return Verdict(refusal)
        if outcome is None or target.section == "outputs" or any(self._differs(outcome, name) for name in seeds):
            retyped = seeds.union(*map(self._reach, seeds))
            outcome = self._run(spec, target, retyped, wanted, True)
        return self._verdict(outcome, target)

    def _passes_type(self, name: str, port: str) -> bool:
        block = self._base.wiring.library.get(name)
        pin = block.input_pin(port) if block else None
        if not (block and pin and (isinstance(pin.type, Generic) or pin.size)):
            return False
        return any(isinstance(each.type, Generic) or each.size for each in block.outputs)

    def _reach(self, first: str) -> set[str]:
        """The blocks whose types may follow from this one's. It is among them if it is on a loop."""
        if first not in self._reached:
            found, waiting = set[str](), [first]
            while waiting:
                new = self._heirs[waiting.pop()] - found
                found |= new
                waiting += new
            self._reached[first] = found
        return self._reached[first]

    def _may_loop(self, target: Target, seeds: set[str], sources: list[str]) -> bool:
        """Round a loop, the types that the blocks have now may rest on the wire that is replaced."""
        for name in seeds:
            is_target = target.section == "blocks" and name == target.name
            if is_target and (not self._passes_type(name, target.pin) or self._stays_bool(target)):
                continue
            reach = self._reach(name)
            if name in reach or name in sources * is_target or (is_target and not reach.isdisjoint(sources)):
                return True
        return False

    def _stays_bool(self, target: Target) -> bool:
        """Another pin has a BOOL from outside every loop, so the block works in BOOL whatever comes round."""
        block, library = self._macro.blocks.get(target.name), self._base.wiring.library[target.name]
        pin = library.input_pin(target.pin)
        return any(
            source.type == BOOL and source.name and source.name not in {target.name, *self._reach(target.name)}
            for port, feed in (block.feeds.items() if block else ())
            if port != target.pin and library.input_pin(port) is pin
            for source in feed.sources
        )

    def _adapting(self, target: Target, sources: set[str]) -> set[str]:
        """A block that has only numbers to go by takes the type that its reader insists on."""
        library = self._base.wiring.library
        if target.section == "blocks" and target.name in library:
            pin = library[target.name].input_pin(target.pin)
            if not pin or not isinstance(pin.type, DataType) or pin.type == BOOL:
                return set()
        elif target.section not in ("blocks", "outputs"):
            return set()
        known = sources & library.keys() & self._base.connections.keys()
        return {name for name in known if any(isinstance(pin.type, Generic) for pin in library[name].outputs)}

    def _wanted(self, spec: MacroSpec, target: Target, adapting: set[str]) -> dict[str, DataType]:
        if not adapting:
            return self._base.wanted
        readers = set[str]().union(*(self._readers[name] for name in adapting))
        readers |= {target.name} if target.section == "blocks" else set()
        found = self._inference(self._only_readers(spec, target, adapting), readers, (), Report()).wanted
        kept = {name: each for name, each in self._base.wanted.items() if name not in adapting}
        return kept | {name: found[name] for name in adapting if name in found}

    @cached_property
    def _read_by_outputs(self) -> dict[str, list[str]]:
        return {name: _names_under(each, "from") for name, (_, each) in self._macro.spec.outputs.items()}

    def _only_readers(self, spec: MacroSpec, target: Target, sources: Collection[str]) -> MacroSpec:
        """With only the outputs that read these blocks, and the target."""
        own = target.name if target.section == "outputs" else None
        reads = self._read_by_outputs
        chosen = (name for name in reads if name == own or any(each in sources for each in reads[name]))
        return replace(spec, outputs={name: spec.outputs[name] for name in chosen})

    def _inference(
        self, spec: MacroSpec, names: Iterable[str], again: Collection[str], report: Report
    ) -> TolerantInference:
        """It knows the wires of the `names`, and has yet to settle the blocks `again`."""
        base = self._base
        macro = CheckedMacro(spec, self._macro.key, self._macro.parameters, self._macro.inputs)
        macro.commands, macro.blocks = self._macro.commands, dict(self._macro.blocks)
        inference = TolerantInference(base.wiring.for_variant(macro), report, tells_unfinished=False)
        inference.callees = base.callees
        for name in sorted(base.connections.keys() & names, key=base.wiring.order.__getitem__):
            block, library = spec.blocks[name], base.wiring.library.get(name)
            assert block
            inference.connections[name] = readable_pins(block, library, macro) if library else block.pins
            if name in again:
                macro.blocks.pop(name, None)
                inference.wiring.failed.discard(name)
                inference.wiring.unsettled.pop(name, None)
        return inference

    def _run(
        self, spec: MacroSpec, target: Target, retyped: set[str], wanted: dict[str, DataType], with_readers: bool
    ) -> _Outcome:
        report = EndlessReport()
        names = retyped.union(*(self._readers[name] for name in retyped)) if with_readers else retyped
        inference = self._inference(spec, names, names, report)
        inference.wanted = wanted
        inference.settle_all()
        macro, wiring, checker = inference.macro, inference.wiring, copy(self._checker)
        checker.report, checker.inferences = report, {macro: inference}
        for name, connections in inference.connections.items():
            if name in macro.blocks:
                checker.connect(name, macro.blocks[name], connections, wiring)
        if with_readers or target.section == "alarms":
            check_alarms(wiring, report, None if with_readers else target.name)
        if with_readers or target.section == "inputs":
            check_following(macro, wiring, report)
        if with_readers or target.section == "outputs":
            macro.spec = self._only_readers(spec, target, retyped if with_readers else ())
            checker.declare_outputs(macro, wiring)
            self._describe_outputs(macro, report)
        macro.spec = spec
        return _Outcome(macro, inference, report)

    def _describe_outputs(self, macro: CheckedMacro, report: Report) -> None:
        """An output whose type changes may no longer suit its address or its safe value."""
        before = {port.name: port.type for port in self._macro.outputs}
        for port in () if macro.key else macro.outputs:
            if port.type != before.get(port.name):
                book = AddressBook(self._checker.project.settings, macro.parameters, report)
                with report:
                    tag = Tag(port.name, port.type, 0, None, is_output=True)
                    book.describe(tag, macro.spec.outputs[port.name.casefold()][1])

    def _differs(self, outcome: _Outcome, name: str) -> bool:
        def types(macro: CheckedMacro, inference: TolerantInference) -> object:
            block = macro.blocks.get(name)
            return block and ([port.type for port in block.kind.outputs], inference.wiring.unsettled.get(name) or None)

        return types(outcome.macro, outcome.inference) != types(self._macro, self._base)

    def _verdict(self, outcome: _Outcome, target: Target) -> Verdict:
        problems = outcome.report.problems
        new = [each for each in problems if each.is_error and (each.position, each.code) not in self._known]
        if not new:
            return Verdict()
        section = self._macro.spec.body.get(target.section)
        written = section.entries.get(target.name, ()) if isinstance(section, Mapping) else ()
        own = {each.position for node in written for each in nodes_in(node)}
        refusal = next((each for each in new if not each.position.file or each.position in own), None)
        return Verdict(refusal, None if refusal else new[0])

    def _changed(self, target: Target, node: Scalar) -> tuple[MacroSpec | None, list[str]]:
        """The macro with the wire made, and what the pin read before. None for a block of an unknown type."""
        spec = self._macro.spec
        if target.section == "blocks":
            block = spec.blocks.get(target.name)
            if block is None or target.name not in self._base.connections:
                return None, []
            old = self._base.connections[target.name].get(target.pin)
            changed = _with_wire(block, self._base.wiring.library.get(target.name), target, read_term(node))
            return replace(spec, blocks=spec.blocks | {target.name: changed}), _names(old.terms if old else [])
        entries = getattr(spec, target.section)
        if target.name not in entries:
            return None, []
        key, settings = entries[target.name]
        label, written = settings.entries.get(target.pin) or (replace(node, text=target.pin), None)
        value: Node = node
        if target.item is not None and isinstance(written, Sequence):
            value = replace(written, items=[*written.items[: target.item], node, *written.items[target.item + 1 :]])
        added = {target.pin: (label, value)}
        if target.pin == "of" and not any(map(settings.get, LIMITS)):
            added["high"] = (label, replace(node, text="0"))  # its limits come next
        entry = (key, replace(settings, entries=settings.entries | added))
        return replace(spec, **{target.section: entries | {target.name: entry}}), _names_under(settings, target.pin)


def _names(terms: Iterable[Term]) -> list[str]:
    return [term.path[0] for term in terms if term.path]


def _names_under(settings: Mapping, key: str) -> list[str]:
    with suppress(Skip, KeyError):
        return _names(read_connection(*settings.entries[key]).terms)
    return []


def _with_wire(spec: BlockSpec, block: BlockType | None, target: Target, term: Term) -> BlockSpec:
    key, index = target.pin, target.item
    for listed, names in _lists(spec, block) if block else ():
        if target.pin in names:
            key, index = listed, names.index(target.pin)
    old = spec.pins.get(key)
    label = old.key if old else replace(term.node, text=key)
    if old and index is not None:
        connection = Connection(label, [*old.terms[:index], term, *old.terms[index + 1 :]], True)
    else:
        connection = Connection(label, [term])
    return replace(spec, pins=spec.pins | {key: connection})


def _lists(spec: BlockSpec, block: BlockType) -> Iterator[tuple[str, list[str]]]:
    """The keys that stand for several pins, as `in: [a, b]` does, with the pins that they have or can take next."""
    for key, connection in spec.pins.items():
        pin = block.input_pin(key)
        if pin and pin.variadic and pin.name == key:
            names = [pin.numbered(index) for index in range(len(connection.terms) + 1)]
            yield key, [name for name in names if name not in spec.pins]
        elif not pin and key == "in" and connection.is_list:
            yield key, listed_inputs(block)
