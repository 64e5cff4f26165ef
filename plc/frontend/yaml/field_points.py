"""Reads the places of tags on field devices."""

from __future__ import annotations

from dataclasses import replace

from plc.frontend.yaml.addresses import check_fits, read_address
from plc.frontend.yaml.encodings import PLACE_KEYS, check_bits, read_encoding
from plc.frontend.yaml.fields import (
    read_choice,
    read_value,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, as_list, as_scalar
from plc.model.datatypes import BOOL, INT, LREAL, UINT, DataType, Kind, Value
from plc.model.diagnostics import did_you_mean
from plc.model.program import Device, Encoding, FieldPoint, Tag
from plc.model.report import Mistake

FIELD_KEYS = ("device", "modbus", *PLACE_KEYS, "raw", "scaled", "substitute", "write")
_MOST_READ, _MOST_WRITTEN = 125, 123  # registers


def read_field_point(tag: Tag, settings: Mapping, devices: dict[str, Device], parameters: Parameters) -> FieldPoint:
    named = as_scalar(settings.need("device", "rack"))
    device = devices.get(named.text.casefold())
    if device is None:
        hint = did_you_mean(named.text, devices, "List it under 'devices'.")
        raise Mistake("E404", f"unknown device '{named.text}'", named, hint)
    settings = _flattened(settings)
    node = settings.get("at") or settings.need("modbus", "input 0")
    address = read_address(node)
    if tag.is_output and not address.table.is_writable:
        raise Mistake("E403", f"an output cannot be written to {address}", node, "Use 'coil' or 'holding'.")
    raw, scaled = (_read_pair(settings, key, parameters) for key in ("raw", "scaled"))
    if (raw is None) != (scaled is None):
        hint = "As in 'raw: [0, 27648], scaled: [0, 100]'."
        raise Mistake("E202", "scaling needs both 'raw' and 'scaled'", settings, hint)
    by_default = BOOL if address.table.is_bits else (INT if min(raw) < 0 else UINT) if raw else tag.type.element
    encoding = read_encoding(settings, tag.type.element, by_default, parameters)
    wire_type, count = encoding.type, encoding.registers * tag.type.length
    check_fits(address, wire_type.array(tag.type.count) if tag.type.count else wire_type, node, count)
    check_bits(address, tag.type.element, encoding, node)
    _check_use(tag, encoding, settings)
    if raw:
        _check_scaling(tag, wire_type, raw, settings.need("raw", ""))
    substitute, on_change = _read_substitute(tag, settings, parameters), _read_on_change(tag, settings)
    further = encoding.scale, encoding.offset, encoding.order
    return FieldPoint(device.name, address, wire_type, raw, scaled, substitute, on_change, *further)


def _flattened(settings: Mapping) -> Mapping:
    """The keys of the place may stand beside `modbus`, or inside it as they do for the controller's own server."""
    place = settings.get("modbus")
    inner = place.entries if isinstance(place, Mapping) else {}
    if isinstance(place, Mapping):
        place.need("at", "input 0")
    for folded, (key, _) in settings.entries.items():
        if folded in inner or (folded == "at" and place):
            raise Mistake("E103", f"'{key.text}' is given by 'modbus' too", key, "Remove one of them.")
    return replace(settings, entries=settings.entries | inner)


def _check_use(tag: Tag, encoding: Encoding, settings: Mapping) -> None:
    if encoding.read_only and tag.is_output:
        hint = "Drop 'read_only', or make the tag an input."
        raise Mistake("E403", "an output cannot be written to a read-only place", settings.need("read_only", ""), hint)
    if encoding.is_scaled and (raw := settings.get("raw")):
        raise Mistake("E201", "the value is scaled twice", raw, "Keep 'scale' and 'offset', or 'raw' and 'scaled'.")
    most = _MOST_WRITTEN if tag.is_output else _MOST_READ
    if encoding.registers > most:
        message = f"a {encoding.type} takes {encoding.registers} registers, and one request has room for {most}"
        raise Mistake("E403", message, settings, f"Give it a 'length' of up to {2 * most}.")


def _read_on_change(tag: Tag, settings: Mapping) -> bool | None:
    node = settings.get("write")
    if node is None:
        return None
    if not tag.is_output:
        raise Mistake("E201", "only an output has 'write'", node, "An input is read at every poll.")
    return read_choice(settings, "write", ("always", "on-change")) == "on-change"


def _read_pair(settings: Mapping, key: str, parameters: Parameters) -> tuple[float, float] | None:
    node = settings.get(key)
    if node is None:
        return None
    ends = [read_value(item, LREAL, parameters) for item in as_list(node)]
    if len(ends) != 2 or not 0 < abs(ends[0] - ends[1]) < float("inf"):
        raise Mistake("E205", f"'{key}' needs two different numbers", node, f"As in '{key}: [0, 100]'.")
    return ends[0], ends[1]


def _check_scaling(tag: Tag, wire_type: DataType, raw: tuple[float, float], where: Node) -> None:
    if tag.type.kind is Kind.STRING:
        raise Mistake("E403", "a string cannot be scaled", where, "Drop 'raw' and 'scaled'.")
    if Kind.BOOL in (tag.type.kind, wire_type.kind):
        raise Mistake("E403", "a bit cannot be scaled", where, "Drop 'raw' and 'scaled'.")
    if wire_type.is_integer and not wire_type.minimum <= min(raw) <= max(raw) <= wire_type.maximum:
        message = f"{wire_type} on the wire holds only {wire_type.minimum} to {wire_type.maximum}"
        raise Mistake("E205", message, where, "Name the device's type, as in 'type: DINT'.")


def _read_substitute(tag: Tag, settings: Mapping, parameters: Parameters) -> Value:
    node = settings.get("substitute")
    if node is None:
        return None
    if tag.is_output:
        raise Mistake("E201", "only an input has a 'substitute'", node, "An output has 'safe', for STOP and FAULT.")
    value = read_value(node, tag.type.element, parameters)
    if not tag.allows(value):
        raise Mistake("E205", "the substitute is outside 'min' and 'max'", node, "Bring it between them.")
    return value
