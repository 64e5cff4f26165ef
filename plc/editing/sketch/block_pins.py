"""The pins that the editor shows on a box: all that it has, wired or not, and a spare one where a list can grow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from plc.editing.sketch.outline import InputPin, OutputPin
from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.model import Connection, Term
from plc.frontend.yaml.nodes import Mapping, Scalar, is_empty
from plc.frontend.yaml.reader import read_connection
from plc.frontend.yaml.tolerant import TolerantInference, numbered_pins, readable_pins
from plc.library.blocks import BlockType, Generic, Pin
from plc.library.blocks.api import ANY_SIZE
from plc.library.blocks.defined import MAX_NUMBERED_PINS
from plc.library.blocks.reference import default_text, type_text
from plc.model.report import Skip

_MOST_ITEMS = 32  # of a list that has a row for each


def block_inputs(inference: TolerantInference, name: str) -> list[InputPin]:
    spec = inference.macro.spec.blocks[name]
    assert spec
    if callee := inference.callees.get(name):
        return [row for pin in macro_inputs(callee) for row in _rows(pin, spec.pins.get(pin.name.casefold()))]
    block, checked = inference.wiring.library[name], inference.macro.blocks.get(name)
    connections = readable_pins(spec, block, inference.macro)
    is_open = not checked or inference.wiring.unsettled.get(name) or not checked.feeds
    ports = {port.name: port for port in checked.kind.inputs} if checked else {}
    rows: list[InputPin] = []
    for port, pin, is_spare in _ports(block, connections):
        settled = ports.get(port) or ports.get(pin.numbered(0))
        datatype = type_text(pin) if settled is None or (is_open and _is_generic(pin)) else str(settled.type)
        row = InputPin(port, port, datatype, pin.doc, is_spare=is_spare)
        row.is_required = pin.default is None and not is_spare
        if pin.default is not None:
            row.default = default_text(pin) if block.is_built_in else ""
        connection = connections.get(port)
        rows += _rows(row, connection, pin.size == ANY_SIZE)
    return rows


def macro_inputs(macro: CheckedMacro) -> Iterator[InputPin]:
    ports = {port.name.casefold(): port for port in macro.inputs}
    for name, (key, settings) in macro.spec.inputs.items():
        default = settings.get("default")
        pin = InputPin(key.text, key.text, str(ports[name].type) if name in ports else "", _doc(settings))
        pin.is_required = default is None
        pin.default = default.text if isinstance(default, Scalar) else None if default is None else "[…]"
        yield pin


def macro_outputs(macro: CheckedMacro, owner: str, copies: int | None = None) -> Iterator[OutputPin]:
    ports = {port.name.casefold(): port.type for port in macro.outputs}
    for name, (key, settings) in macro.spec.outputs.items():
        datatype = ports.get(name)
        datatype = datatype.element.array(copies * datatype.length) if datatype and copies else datatype
        yield OutputPin(key.text, key.text, f"{owner}.{key.text}", str(datatype or ""), _doc(settings))


def block_outputs(inference: TolerantInference, name: str, owner: str) -> list[OutputPin]:
    checked = inference.macro.blocks.get(name)
    copies = checked.count if checked else None
    if callee := inference.callees.get(name):
        return list(macro_outputs(callee, owner, copies))
    declared = {pin.name: pin for pin in inference.wiring.library[name].outputs if not pin.variadic}
    if checked is None:
        return [OutputPin(key, key, f"{owner}.{key}", type_text(pin), pin.doc) for key, pin in declared.items()]
    pins, unsettled = [], inference.wiring.unsettled.get(name, ())
    for port in checked.kind.outputs:
        pin = declared.get(port.name)
        datatype = port.type.element.array(copies * port.type.length) if copies else port.type
        shown = type_text(pin) if pin and port.name in unsettled else str(datatype)
        pins.append(OutputPin(port.name, port.name, f"{owner}.{port.name}", shown, pin.doc if pin else ""))
    return pins


def setting_rows(
    settings: Mapping, key: str, label: str, datatype: str = "", is_required: bool = False
) -> list[InputPin]:
    """For a key that takes a wire, such as an output's `from`."""
    pin = InputPin(key, label, datatype, is_required=is_required)
    if key not in settings.entries:
        return [pin]
    written, node = settings.entries[key]
    with suppress(Skip):
        return _rows(pin, read_connection(written, node))
    pin.text = None if is_empty(node) else node.text[:100] if isinstance(node, Scalar) else "…"
    pin.line, pin.column = written.line, written.column
    return [pin]


def _is_generic(pin: Pin) -> bool:
    return isinstance(pin.type, Generic) or pin.size == ANY_SIZE


def _doc(settings: Mapping) -> str:
    return node.text.strip() if isinstance(node := settings.get("doc"), Scalar) else ""


def _ports(block: BlockType, connections: dict[str, Connection]) -> Iterator[tuple[str, Pin, bool]]:
    """Each with whether it is a spare one."""
    count = min(max(1, numbered_pins(block, connections)), MAX_NUMBERED_PINS)
    for pin in block.inputs:
        if pin.variadic:
            yield from ((pin.numbered(at), pin, at == count) for at in range(min(count + 1, MAX_NUMBERED_PINS)))
        else:
            yield pin.name, pin, False


def _rows(pin: InputPin, connection: Connection | None, can_grow: bool = False) -> list[InputPin]:
    if connection is None:
        return [pin]
    terms = connection.terms
    if not connection.is_list:
        return [_with_term(pin, terms[0])]
    if len(terms) > _MOST_ITEMS:
        pin.text = f"[{', '.join(term.node.text for term in terms)}]"
        pin.line, pin.column = terms[0].node.line, terms[0].node.column
        return [pin]
    rows = [
        replace(pin, item=at, label=pin.label and "+" if at else pin.label, problems=[]) for at in range(len(terms))
    ]
    spare = replace(pin, item=len(terms), label="+", is_spare=True, is_required=False, problems=[])
    return [*map(_with_term, rows, terms), *[spare] * can_grow]


def _with_term(pin: InputPin, term: Term) -> InputPin:
    pin.text, pin.line, pin.column = term.node.text, term.node.line, term.node.column
    if term.path:  # `trace_wires` takes this back if it names no box
        pin.wire = term.text
    pin.is_inverted, pin.taken = term.inverted, term.taken
    return pin
