"""Says what is written on each pin of a diagram, for those who inspect it."""

from __future__ import annotations

from plc.frontend.yaml import fields
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Feed, Source
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, Scalar
from plc.model.program.diagram import MOST_TERMS, Labels, Pin, PinTerm


def terms_of(feed: Feed, macro: CheckedMacro) -> tuple[PinTerm, ...]:
    return tuple(_term(source, macro) for source in feed.sources[:MOST_TERMS])


def _term(source: Source, macro: CheckedMacro) -> PinTerm:
    term = source.term
    if source.name:
        name = f"{source.name}.{source.output}" if source.output else source.name
        start = None if source.whole == source.type else source.start
        return PinTerm("wire", term.text, source.type, term.inverted, name, term.taken, start)
    if source.kind == "index":
        return PinTerm("index", term.text, source.type)
    first = term.path[0] if term.path else term.text.casefold()
    enum, is_member, _ = first.partition("#")
    is_parameter = not is_member and first in macro.parameters
    labels = _enum(enum, macro.parameters) if is_member else ()
    if declared := macro.spec.parameters.get(first):
        labels = declared_labels(declared[1], macro.parameters)
    constant = PinTerm("constant", term.text, source.type, term.inverted, value=source.value, labels=labels)
    return constant._replace(kind="parameter") if is_parameter else constant


def open_pins(block: CheckedBlock) -> tuple[Pin, ...]:
    return tuple(
        Pin(port.name, terms=(PinTerm("default", "", port.type, value=port.initial),))
        for port in block.kind.inputs
        if port.name not in block.feeds
    )


def declared_labels(declaration: Node, parameters: Parameters) -> Labels:
    """Of a port or a parameter whose type, or whose key `labels`, names an enum."""
    settings = declaration if isinstance(declaration, Mapping) else fields.expanded(declaration, "type")
    named = settings.get("labels") or settings.get("type")
    return _enum(named.text.strip().casefold(), parameters) if isinstance(named, Scalar) else ()


def _enum(name: str, parameters: Parameters) -> Labels:
    return enum.value if (enum := parameters.get(name + "#")) else ()
