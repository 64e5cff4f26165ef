"""Notes where a YAML project that has been laid out reads and writes its signals, and uses its parameters."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate

from plc.frontend.yaml import fields
from plc.frontend.yaml.alarm_signals import own_signals
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Feed, Source
from plc.frontend.yaml.model import Constant, MacroSpec, Parameters, ProjectSpec
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence
from plc.frontend.yaml.pin_terms import declared_labels
from plc.frontend.yaml.wires import WRITTEN
from plc.ir.assembly import Assembly
from plc.model.datatypes import Kind
from plc.model.program import Signal, UnknownSignal
from plc.model.program.diagram import PREVIOUS
from plc.model.program.interface import find_signal
from plc.model.program.references import Definition, Mention, Passage, Region, Spot, Use
from plc.model.values import format_value

_NAME = re.compile(r"(?:(?:not|prev|left)\s+)*([^\s.\[]+)(\S*)", re.IGNORECASE)
_PROSE = ("doc", "message", "unit", "labels", "type", "name", "select", "folder")
_SECTIONS = ("parameters", "inputs", "outputs", "commands", "blocks", "macros", "alarms", "enums", "include")
_WATCHED = ("when", "of", "high", "high_high", "low", "low_low", "deadband", "suppress", "ack_when")
_MOST_ELEMENTS = 64  # of a parameter's value


def note_references(project: ProjectSpec, top: CheckedMacro | None, parameters: Parameters, assembly: Assembly) -> None:
    """A project that only wraps an IEC program has no `top`."""
    notes = _Notes(project, parameters, assembly)
    if top:
        notes.add_instance(top, "")
    else:
        notes.add_wrapper()


class _Notes:
    def __init__(self, project: ProjectSpec, parameters: Parameters, assembly: Assembly) -> None:
        self._project, self._assembly, self._found = project, assembly, assembly.references
        self._signals, self._seen = assembly.signals, set[str]()
        self._boxes = cache(self._boxes_of)
        self._shared = self._parameters(project.top, parameters, "", "")
        for key, (_, node) in project.settings.entries.items():
            if key not in (*_SECTIONS, *_PROSE):
                self._mention(node, key, self._shared, "", Spot(""))
        for spec in project.macros.values():
            macro = self._found.define("macro", spec.key.text)
            macro.doc, macro.position = spec.doc, spec.key.position

    def _boxes_of(self, key: str) -> dict[tuple[str, str], int]:
        return {(box.kind, box.name.casefold()): at for at, box in enumerate(self._assembly.diagrams[key].boxes)}

    def _spot(self, key: str, kind: str, name: Scalar, text: str = "") -> Spot:
        return Spot(key, self._boxes(key).get((kind, name.text.casefold())), None, name.position, text)

    def _write(self, name: str, path: str, spot: Spot) -> None:
        if signal := self._signals.get(name.casefold()):
            self._found.uses.append(Use(Region.of(signal), True, path, spot))

    # Signals

    def add_instance(self, macro: CheckedMacro, path: str) -> None:
        key, spec, prefix = macro.key, macro.spec, path + "." * bool(path)
        if key not in self._seen:
            self._seen.add(key)
            self._add_parameters(macro, path)
        for name, outputs in macro.commands.items():
            for signal in (name, *(f"{name}.{output}" for output in outputs)):
                self._write(signal, path, self._spot(key, "command", spec.commands[name][0]))
        for block in macro.blocks.values():
            self._add_block(macro, path, block)
        for alarm in macro.alarms:
            spot = self._spot(key, "block", alarm.key)
            for pin, feed in alarm.feeds.items():
                self._read(path, spot, pin, feed, [None])
            self._add_alarm(prefix + alarm.key.text, alarm.settings, path, spot)
        for name, feed in macro.results.items():
            spot = self._spot(key, "output", spec.outputs[name.casefold()][0])
            self._read(path, spot, "from", feed, [self._signals[(prefix + name).casefold()]])
        for name, feed in macro.followed.items():
            label = spec.inputs[name.casefold()][0]
            self._read(path, self._spot(key, "output", label), "follow", feed, [self._signals[name.casefold()]], False)
            self._write(f"{name}.{WRITTEN}", path, self._spot(key, "input", label, "true after a client's write"))
        for label, settings in () if key else spec.inputs.values():
            if settings.get("simulate"):
                self._write(label.text, path, self._spot(key, "input", label, "simulate"))

    def _add_alarm(self, name: str, settings: Mapping, path: str, spot: Spot) -> None:
        """It reads its tag `ack`, and clears that again."""
        for signal in (*own_signals(settings), "ack"):
            self._write(f"{name}.{signal}", path, spot._replace(text=spot.text or signal))
        if ack := self._signals.get(f"{name}.ack".casefold()):
            self._found.uses.append(Use(Region.of(ack), False, path, spot._replace(text=spot.text or "ack")))

    def _add_block(self, macro: CheckedMacro, path: str, block: CheckedBlock) -> None:
        kind, spot = block.kind, self._spot(macro.key, "block", block.spec.key)
        name = f"{path}.{block.spec.key.text}".lstrip(".")
        copies = [name] if block.count is None else [f"{name}.{at}" for at in range(block.count)]
        has_ports = isinstance(kind, CheckedMacro) or bool(kind.diagram_key)
        for pin, feed in block.feeds.items():
            ports = [self._signals.get(f"{copy}.{pin}".casefold()) if has_ports else None for copy in copies]
            self._read(path, spot, pin, feed, ports)
        for port in kind.outputs if block.count is not None else ():
            self._join(name, port.name, copies)
        if isinstance(kind, CheckedMacro):
            definition = self._found.define("macro", kind.spec.key.text)
            definition.mentions.append(Mention(path, spot))
            definition.first_path = definition.first_path or copies[0]
        for copy in copies:
            if isinstance(kind, CheckedMacro):
                for port in kind.inputs:
                    if port.name not in block.feeds:
                        self._write(f"{copy}.{port.name}", path, spot._replace(text=f"{port.name} has its default"))
                self.add_instance(kind, copy)
            elif has_ports:
                from plc.frontend.iec.inserts import note_instance

                note_instance(kind, copy, Mention(path, spot))
            else:
                for port in (*kind.outputs, *kind.state):
                    self._write(f"{copy}.{port.name}", path, spot._replace(text=port.name))

    def _join(self, block: str, output: str, copies: list[str]) -> None:
        """A wire from a repeated block is an array of its copies' outputs."""
        joined = self._signals.get(f"{block}.{output}".casefold())
        for at, copy in enumerate(copies) if joined else ():
            assert joined is not None
            own = Region.of(self._signals[f"{copy}.{output}".casefold()])
            self._found.passages.append(Passage(own, Region(joined.offset + at * own.size, own.size)))

    def _read(
        self, path: str, spot: Spot, pin: str, feed: Feed, ports: list[Signal | None], is_passed: bool = True
    ) -> None:
        """`ports` has an item for each copy of the block: the signal that takes the value, if there is one."""
        starts = [0, *accumulate(source.type.length for source in feed.sources)]
        texts = [f"{pin}: {source.term.node.text}" for source in feed.sources]
        for copy, port in enumerate(ports):
            first = copy * feed.type.length if feed.spread else 0
            last = first + feed.type.length if feed.spread else starts[-1]
            for at in range(bisect_right(starts, first) - 1, min(bisect_right(starts, last - 1), len(feed.sources))):
                source, low, high = feed.sources[at], max(first, starts[at]), min(last, starts[at + 1])
                here = spot._replace(position=source.term.node.position, text=texts[at])
                region = self._source(path, source, copy, low - starts[at], high - low)
                if region and (feed.spread or source.term.taken == "left" or not copy):
                    self._found.uses.append(Use(region, False, path, here))
                if port is None:
                    continue
                target = Region(port.offset + (low - first) * port.type.width, (high - low) * port.type.width)
                if target != region:
                    self._found.uses.append(Use(target, True, path, here))
                if region and target != region and is_passed:
                    self._found.passages.append(Passage(region, target, port.name))

    def _source(self, path: str, source: Source, copy: int, skipped: int, count: int) -> Region | None:
        if not source.name or (source.term.taken == "left" and not copy):
            return None
        left = str(copy - 1) if source.term.taken == "left" else ""
        name = ".".join(filter(None, (path.casefold(), source.name, left, source.output)))
        signal = self._signals[name]
        if source.term.taken == "prev":
            now, signal = signal, self._signals[name + PREVIOUS]
            self._found.passages.append(Passage(Region.of(now), Region.of(signal)))
        return Region(signal.offset + (source.start + skipped) * signal.type.width, count * signal.type.width)

    def add_wrapper(self) -> None:
        top = self._project.top
        for label, settings in top.alarms.values():
            spot = Spot("", position=label.position, text=f"alarm {label.text}")
            for key in _WATCHED:
                self._read_named(settings.get(key), spot._replace(text=f"{spot.text}, {key}"))
            self._add_alarm(label.text, settings, "", spot)
        for label, settings in top.inputs.values():
            self._read_named(settings.get("from"), Spot("", text=f"{label.text}, from"))
            for key in filter(settings.get, ("from", "simulate")):
                self._write(label.text, "", Spot("", position=label.position, text=f"{label.text}, {key}"))
        for label, settings in (*top.inputs.values(), *top.outputs.values(), *top.alarms.values()):
            self._mention(settings, label.text, self._shared, "", Spot(""))

    def _read_named(self, node: Node | None, spot: Spot) -> None:
        if isinstance(node, Scalar) and (found := _NAME.fullmatch(node.text.strip())):
            with suppress(UnknownSignal):
                region = Region.of(find_signal(self._signals, found[1] + found[2], "variable"))
                here = spot._replace(position=node.position, text=f"{spot.text}: {node.text}")
                self._found.uses.append(Use(region, False, "", here))

    # Parameters

    def _parameters(self, spec: MacroSpec, values: Parameters, key: str, path: str) -> dict[str, Definition]:
        own = {}
        for name, (label, node) in spec.parameters.items():
            own[name] = definition = self._found.define("parameter", f"{path}.{label.text}".lstrip("."), key)
            definition.doc, definition.position = fields.expanded(node, "type").text("doc"), label.position
            if constant := values.get(name):
                definition.value = _value_text(constant, dict(declared_labels(node, values)))
        for label, node in spec.parameters.values():
            self._mention(node, f"parameter {label.text}", own if not key else self._shared | own, path, Spot(key))
        return own

    def _add_parameters(self, macro: CheckedMacro, path: str) -> None:
        key, spec = macro.key, macro.spec
        visible = self._shared | (self._parameters(spec, macro.parameters, key, path) if key else {})
        sections = (
            ("input", spec.inputs),
            ("output", spec.outputs),
            ("command", spec.commands),
            ("block", spec.alarms),
        )
        for kind, entries in sections:
            for label, settings in entries.values():
                self._mention(settings, "", visible, path, self._spot(key, kind, label))
        for block in (each.spec for each in macro.blocks.values()):
            pins = [(each.key.text, term.node) for each in block.pins.values() for term in each.terms]
            options = [(f"with {label.text}", node) for label, node in block.options.values()]
            for words, node in (*pins, *options, *([("each", block.each)] if block.each else [])):
                self._mention(node, words, visible, path, self._spot(key, "block", block.key))

    def _mention(self, root: Node, label: str, visible: dict[str, Definition], path: str, spot: Spot) -> None:
        for key, node in _scalars(root, label):
            if (found := _NAME.fullmatch(node.text.strip())) and (definition := visible.get(found[1].casefold())):
                here = spot._replace(position=node.position, text=f"{key}: {node.text}")
                definition.mentions.append(Mention(path, here))


def _scalars(node: Node, label: str) -> Iterator[tuple[str, Scalar]]:
    """Each with the keys that lead to it."""
    if isinstance(node, Scalar):
        yield label, node
    elif isinstance(node, Sequence):
        yield from (each for item in node.items for each in _scalars(item, label))
    elif isinstance(node, Mapping):
        inner = (entry for key, entry in node.entries.items() if key not in _PROSE)
        yield from (each for key, value in inner for each in _scalars(value, f"{label} {key.text}".lstrip()))


def _value_text(constant: Constant, labels: dict[int, str]) -> str:
    element = constant.type.element
    values = constant.value if constant.type.count else [constant.value]
    unit = "ms" * (element.kind is Kind.TIME and not element.is_date)
    texts = [labels.get(each) or format_value(each, element) + unit for each in values[:_MOST_ELEMENTS]]
    return ", ".join(texts) + ", …" * (len(values) > _MOST_ELEMENTS)
