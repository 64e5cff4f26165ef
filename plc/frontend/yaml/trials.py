"""Tries a wire on a checked draft, by checking again only the blocks whose types it can change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from plc.frontend.yaml.alarm_wires import check_alarms
from plc.frontend.yaml.checked import CheckedMacro, Source
from plc.frontend.yaml.following import check_following
from plc.frontend.yaml.model import Connection, MacroSpec, Term
from plc.frontend.yaml.nodes import Mapping, Scalar, nodes_in
from plc.frontend.yaml.reader import read_connection, read_term
from plc.frontend.yaml.rewiring import Target, rewired
from plc.frontend.yaml.tags import AddressBook
from plc.frontend.yaml.tolerant import EndlessReport, TolerantChecker, TolerantInference, readable_pins
from plc.frontend.yaml.wires import NotYetTyped
from plc.library.blocks import Generic, Port
from plc.model.datatypes import BOOL, DataType
from plc.model.diagnostics import Problem
from plc.model.program import Tag
from plc.model.report import Mistake, Report, Skip

# In a long chain of arithmetic every wire retypes all that follows. Past so many blocks, a wire is judged only where it
# ends, and what it breaks elsewhere shows once it is drawn.
_MOST_RECHECKED = 2000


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
        self._wiring = self._base.wiring.for_variant(macro)
        self._rechecked = 0
        self._shapes: dict[object, int] = {}
        self._likenesses: dict[str, int] = {}
        self._verdicts: dict[object, Verdict] = {}  # by case, and a refusal by the wire's text too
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
        term = read_term(Scalar("", 0, 0, text))
        if not self._is_known(target):
            return Verdict()
        if self._spreads(target, term):  # one element shows a wrong type at a fraction of the cost
            first = self._judge(target, replace(term, element=0))
            if first.refusal:
                return first
        return self._judge(target, term)

    def _spreads(self, target: Target, term: Term) -> bool:
        """Whether it is an array in a list of numbered pins."""
        library = self._base.wiring.library.get(target.name) if target.section == "blocks" else None
        spec, pin = self._macro.spec.blocks.get(target.name), library and library.input_pin(target.pin)
        if spec and pin and pin.variadic and not spec.each:
            with suppress(Skip, NotYetTyped):
                return isinstance(source := self._wiring.resolve(term, target.name), Source) and bool(source.type.count)
        return False

    def _judge(self, target: Target, term: Term) -> Verdict:
        sources = _names([term])
        adapting = self._adapting(target, {*sources, *self._read_before(target)})
        if not adapting and (port := self._fixed_port(target)):
            return self._feed(target, term, port)
        seeds = adapting | ({target.name} if target.section == "blocks" else set())
        looks_far = self._rechecked < _MOST_RECHECKED
        may_loop = looks_far and self._may_loop(target, seeds, sources)
        case = None if adapting or may_loop else self._case(target, term)
        if case and (known := self._verdicts.get(case) or self._verdicts.get((case, term.text))):
            return known
        spec = rewired(self._macro.spec, self._base.wiring.library.get(target.name), target, term)
        wanted = self._wanted(spec, target, adapting)
        if not may_loop:
            outcome = self._run(spec, target, seeds, wanted, with_readers=False)
            verdict = self._verdict(outcome, target)
            if refusal := verdict.refusal:
                if case and (refusal.code == "E308" or not refusal.position.file):  # it names no other wire
                    self._verdicts[case, term.text] = verdict
                return verdict
            if not any(self._differs(outcome, name) for name in seeds) and not self._is_watched(target):
                if case:
                    self._verdicts[case] = verdict
                return verdict
            if not looks_far:
                return verdict
        retyped = seeds.union(*map(self._reach, seeds))
        self._rechecked += len(retyped)
        return self._verdict(self._run(spec, target, retyped, wanted, with_readers=True), target)

    def _fixed_port(self, target: Target) -> Port | None:
        """Of a pin that takes one wire, and whose type nothing can change."""
        block = self._macro.blocks.get(target.name) if target.section == "blocks" and target.item is None else None
        if library := block and self._base.wiring.library.get(target.name):
            pin = library.input_pin(target.pin)
            if not pin or pin.variadic or pin.size or isinstance(pin.type, Generic):
                return None
        return next((port for port in block.kind.inputs if port.name.casefold() == target.pin), None) if block else None

    def _feed(self, target: Target, term: Term, port: Port) -> Verdict:
        connection = Connection(replace(term.node, text=port.name), [term])
        try:
            self._wiring.feed(connection, port, target.name, self._macro.blocks[target.name].count)
        except Skip as failure:
            return Verdict(failure.problem if isinstance(failure, Mistake) else None)
        return Verdict()

    def _is_known(self, target: Target) -> bool:
        """Anything fits a box whose type or name is wrong."""
        known = self._base.connections if target.section == "blocks" else getattr(self._macro.spec, target.section)
        return target.name in known

    def _is_watched(self, target: Target) -> bool:
        """An alarm may name an output."""
        return target.section == "outputs" and bool(self._macro.spec.alarms)

    def _read_before(self, target: Target) -> list[str]:
        if target.section != "blocks":
            return _names_under(getattr(self._macro.spec, target.section)[target.name][1], target.pin)
        old = self._base.connections[target.name].get(target.pin)
        return _names(old.terms) if old else []

    def _case(self, target: Target, term: Term) -> object:
        """All that the verdict rests on. A diagram has many blocks that are alike, such as an AND of two BOOLs."""
        if target.section == "blocks" and (likeness := self._likeness(target.name)):
            with suppress(Skip, NotYetTyped):
                if isinstance(source := self._wiring.resolve(term, target.name), Source) and source.name:
                    return likeness, target.pin, target.item, source.type, source.date_type, term.inverted
        return None

    def _likeness(self, name: str) -> int:
        """The same number for blocks that are alike, or 0 for one with a mistake, options or copies."""
        if name not in self._likenesses:
            block, number = self._macro.blocks.get(name), 0
            is_sound = (
                block and len(block.feeds) == len(self._base.connections[name]) and name not in self._base.unjudged
            )
            if block and is_sound and not (block.spec.options or block.spec.each):
                given = (
                    (
                        pin,
                        each.type,
                        each.date_type,
                        each.term.inverted,
                        each.term.element,
                        None if each.name else each.term.text,
                    )
                    for pin, feed in block.feeds.items()
                    for each in feed.sources
                )
                shape = (block.kind, self._base.wanted.get(name), tuple(block.spec.pins), *given)
                number = self._shapes.setdefault(shape, len(self._shapes) + 1)
            self._likenesses[name] = number
        return self._likenesses[name]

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
        """A BOOL from outside the loop reaches it by another pin, so it works in BOOL whatever the new wire is."""
        inside, seen = self._reach(target.name), {target.name}
        waiting = [source for port, source in self._carried(target.name) if port != target.pin]
        for source in waiting:
            if source.type == BOOL and source.name not in seen:
                if source.name not in inside:
                    return True
                seen.add(source.name)
                waiting += [each for _, each in self._carried(source.name)]
        return False

    def _carried(self, name: str) -> Iterator[tuple[str, Source]]:
        """The wires that have the same generic type as the block's result, each with its pin."""
        block, library = self._macro.blocks.get(name), self._base.wiring.library.get(name)
        if block and library:
            results = [pin.type for pin in library.outputs if isinstance(pin.type, Generic)]
            for port, feed in block.feeds.items():
                if (pin := library.input_pin(port)) and pin.type in results:
                    yield from ((port, source) for source in feed.sources if source.kind in ("input", "block"))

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
        generic = (name for name in known if any(isinstance(pin.type, Generic) for pin in library[name].outputs))
        return {name for name in generic if all(each.name in self._reach(name) for _, each in self._carried(name))}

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


def _names(terms: Iterable[Term]) -> list[str]:
    return [term.path[0] for term in terms if term.path]


def _names_under(settings: Mapping, key: str) -> list[str]:
    with suppress(Skip, KeyError):
        return _names(read_connection(*settings.entries[key]).terms)
    return []
