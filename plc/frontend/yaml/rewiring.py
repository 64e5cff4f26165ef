"""A macro as it would be read with another wire on one pin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from plc.frontend.yaml.model import BlockSpec, Connection, MacroSpec, Term
from plc.frontend.yaml.nodes import Node, Sequence
from plc.frontend.yaml.pins import listed_inputs
from plc.library.blocks import BlockType
from plc.model.program.alarms import LIMITS

Section = Literal["blocks", "outputs", "alarms", "inputs"]


class Target(NamedTuple):
    section: Section
    name: str  # case-folded
    pin: str
    item: int | None = None  # of a list


def rewired(spec: MacroSpec, library: BlockType | None, target: Target, term: Term) -> MacroSpec:
    """`library` is the target's type, if it is a library block."""
    node = term.node
    if target.section == "blocks":
        block = spec.blocks[target.name]
        assert block
        changed = _with_wire(block, library, target, term)
        return replace(spec, blocks=spec.blocks | {target.name: changed})
    entries = getattr(spec, target.section)
    key, settings = entries[target.name]
    label, written = settings.entries.get(target.pin) or (replace(node, text=target.pin), None)
    value: Node = node
    if target.item is not None and isinstance(written, Sequence):
        value = replace(written, items=[*written.items[: target.item], node, *written.items[target.item + 1 :]])
    added = {target.pin: (label, value)}
    if target.pin == "of" and not any(map(settings.get, LIMITS)):
        added["high"] = (label, replace(node, text="0"))  # its limits come next
    entry = (key, replace(settings, entries=settings.entries | added))
    return replace(spec, **{target.section: entries | {target.name: entry}})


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
