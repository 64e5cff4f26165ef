"""Draws a checked macro as a `Diagram`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from plc.frontend.yaml.alarm_signals import own_signals
from plc.frontend.yaml.checked import CheckedMacro, Feed, Source
from plc.frontend.yaml.nodes import Mapping
from plc.frontend.yaml.pin_terms import declared_labels, open_pins, terms_of
from plc.frontend.yaml.wires import WRITTEN
from plc.model.program import Box, Diagram, Pin, Wire
from plc.model.program.formulas import LIST, OTHER, Constant, Formula, Gate, Name, negated

_LONGEST_LIST = 256


def check_texts(macro: CheckedMacro) -> None:
    """Raises a `Mistake` for a text that `draw` would need and cannot read. The drawing itself can then wait."""
    spec = macro.spec
    for _, settings in (*spec.commands.values(), *spec.inputs.values()):
        settings.text("doc")
    for alarm in macro.alarms:
        _alarm_doc(alarm.settings)
    for _, settings in spec.outputs.values():
        settings.text("doc")


def _alarm_doc(settings: Mapping) -> str:
    return settings.text("doc") or settings.text("message")


def draw(macro: CheckedMacro, name: str) -> Diagram:
    spec = macro.spec
    boxes: list[Box] = []
    ends: dict[tuple[str, str], tuple[int, int]] = {}
    feeds: list[tuple[int, int, Feed]] = []

    def add(box: Box, owner: str, outputs: list[str], given: list[Feed]) -> None:
        ends.update({(owner, output.casefold()): (len(boxes), pin) for pin, output in enumerate(outputs)})
        feeds.extend((len(boxes), pin, feed) for pin, feed in enumerate(given))
        boxes.append(box)

    for folded, outputs in macro.commands.items():
        key, settings = spec.commands[folded]
        pins = (*(Pin(output, f"{key.text}.{output}") for output in outputs), Pin("№", key.text))
        add(Box(key.text, "SELECTOR", "command", outputs=pins, doc=settings.text("doc")), folded, [*outputs, ""], [])
    for port in macro.inputs:
        folded = port.name.casefold()
        settings = spec.inputs[folded][1]
        own = Pin("", port.name, labels=declared_labels(settings, macro.parameters))
        add(Box(port.name, str(port.type), "input", outputs=(own,), doc=settings.text("doc")), folded, [""], [])
    written = (f"{name}.{WRITTEN}" for name in macro.followed)
    for signal in (*written, *macro.device_signals, *sorted(macro.inner_alarm_signals)):
        add(Box(signal, "BOOL", "input", outputs=(Pin("", signal),)), signal.casefold(), [""], [])
    for number, (folded, block) in enumerate(macro.blocks.items(), 1):
        label, outputs_ = block.spec.key.text, [port.name for port in block.kind.outputs]
        given = {port.name: block.feeds[port.name] for port in block.kind.inputs if port.name in block.feeds}
        inside = block.kind.key if isinstance(block.kind, CheckedMacro) else block.kind.diagram_key
        inputs = tuple(_input_pin(pin, feed, macro) for pin, feed in given.items())
        pins = tuple(Pin(output, f"{label}.{output}") for output in outputs_)
        passed_on = () if isinstance(block.kind, CheckedMacro) else tuple(block.kind.passed_on)
        box = Box(
            label,
            block.type_name,
            "block",
            number,
            inputs,
            pins,
            block.spec.doc,
            block.count,
            inside,
            open_pins=open_pins(block),
            passed_on=passed_on,
        )
        add(box, folded, outputs_, list(given.values()))
    for number, alarm in enumerate(macro.alarms, len(macro.blocks) + 1):
        label, signals = alarm.key.text, own_signals(alarm.settings)
        limits = (Pin(key, constant=alarm.settings.text(key)) for key, limit in alarm.cause.limits if limit is not None)
        inputs = (*(_input_pin(pin, feed, macro) for pin, feed in alarm.feeds.items()), *limits)
        pins = tuple(Pin(signal, f"{label}.{signal}") for signal in signals)
        doc = _alarm_doc(alarm.settings)
        ends.update({(f"{label}.{signal}".casefold(), ""): (len(boxes), pin) for pin, signal in enumerate(signals)})
        add(Box(label, "alarm", "block", number, inputs, pins, doc), "", [], list(alarm.feeds.values()))
    for label, feed in macro.results.items():
        settings = spec.outputs[label.casefold()][1]
        own = replace(_input_pin("", feed, macro), labels=declared_labels(settings, macro.parameters))
        add(Box(label, str(feed.type), "output", inputs=(own,), doc=settings.text("doc")), "", [], [feed])
    for label, feed in macro.followed.items():
        add(
            Box(label, str(feed.type), "output", inputs=(_input_pin("", feed, macro),), doc="The input follows this"),
            "",
            [],
            [feed],
        )
    wires = [
        Wire(end, (box, pin), _signal(boxes[end[0]].outputs[end[1]], source), _is_feedback(source, end[0], box, boxes))
        for box, pin, feed in feeds
        for source in feed.sources
        if source.name and (end := ends[source.name, source.output])
    ]
    return Diagram(name, tuple(boxes), tuple(wires), spec.doc)


def _is_feedback(source: Source, origin: int, reader: int, boxes: list[Box]) -> bool:
    """Alarms are worked out together, after the blocks, so only an output sees them in the same scan."""
    return source.term.taken != "now" or (boxes[origin].type == "alarm" and boxes[reader].kind != "output")


def _signal(pin: Pin, source: Source) -> str | None:
    is_element = source.whole is not None and source.whole.count and not source.type.count
    return f"{pin.signal}[{source.start}]" if is_element else pin.signal


def _input_pin(name: str, feed: Feed, macro: CheckedMacro) -> Pin:
    constants = ", ".join(source.term.node.text for source in feed.sources if not source.name)
    inverted = all(each.term.inverted and each.name for each in feed.sources)
    formula, terms = _formula(feed), terms_of(feed, macro)
    return Pin(name, None, constants or None, inverted, formula=formula, is_spread=feed.spread, terms=terms)


def _formula(feed: Feed) -> Formula | None:
    """None for one plain wire, which the diagram has anyway."""
    first = feed.sources[0]
    if len(feed.sources) == 1:
        return None if first.name and first.term.taken != "left" else _term(first)
    if sum(source.type.length for source in feed.sources) > _LONGEST_LIST:
        return OTHER
    items = (
        _term(each, at) for each in feed.sources for at in (range(each.type.length) if each.type.count else [None])
    )
    return Gate(LIST, {str(position): item for position, item in enumerate(items)})


def _term(source: Source, position: int | None = None) -> Formula:
    value: Formula = OTHER
    if source.kind == "constant":
        value = Constant(source.value if position is None else source.value[position])
    elif source.name and source.term.taken != "left":
        name = ".".join(filter(None, (source.name, source.output)))
        is_element = source.whole is not None and source.whole.count and (position is not None or not source.type.count)
        value = Name(f"{name}[{source.start + (position or 0)}]" if is_element else name)
    return negated(value) if source.term.inverted else value


def feedback_lines(macro: CheckedMacro) -> Iterator[str]:
    where = f"{macro.key}: " if macro.key else ""
    readers = [
        (f"{block.spec.key.text}.{pin}", feed) for block in macro.blocks.values() for pin, feed in block.feeds.items()
    ]
    for reader, feed in (*readers, *macro.results.items()):
        yield from (f"{where}{each.term.text} → {reader}" for each in feed.sources if each.term.taken == "prev")
