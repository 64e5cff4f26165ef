"""Reads the places of tags on field devices."""

from __future__ import annotations

from plc.frontend.yaml.addresses import check_fits, read_address
from plc.frontend.yaml.fields import (
    read_choice,
    read_scalar_type,
    read_value,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, as_list, as_scalar
from plc.model.datatypes import BOOL, INT, LREAL, UINT, DataType, Kind, Value
from plc.model.diagnostics import did_you_mean
from plc.model.program import Device, FieldPoint, Tag
from plc.model.report import Mistake

FIELD_KEYS = ("device", "modbus", "type", "raw", "scaled", "substitute", "write")


def read_field_point(tag: Tag, settings: Mapping, devices: dict[str, Device], parameters: Parameters) -> FieldPoint:
    named = as_scalar(settings.need("device", "rack"))
    device = devices.get(named.text.casefold())
    if device is None:
        hint = did_you_mean(named.text, devices, "List it under 'devices'.")
        raise Mistake("E404", f"unknown device '{named.text}'", named, hint)
    node = settings.need("modbus", "input 0")
    address, declared = read_address(node), settings.get("type")
    if tag.type.kind is Kind.STRING:
        raise Mistake("E403", "a string cannot be mapped to a device", node, "Map a number or a BOOL.")
    if tag.is_output and not address.table.is_writable:
        raise Mistake("E403", f"an output cannot be written to {address}", node, "Use 'coil' or 'holding'.")
    raw, scaled = (_read_pair(settings, key, parameters) for key in ("raw", "scaled"))
    if (raw is None) != (scaled is None):
        hint = "As in 'raw: [0, 27648], scaled: [0, 100]'."
        raise Mistake("E202", "scaling needs both 'raw' and 'scaled'", settings, hint)
    by_default = BOOL if address.table.is_bits else (INT if min(raw) < 0 else UINT) if raw else tag.type.element
    wire_type = read_scalar_type(declared, parameters) if declared else by_default
    check_fits(address, wire_type.array(tag.type.count) if tag.type.count else wire_type, node)
    if raw:
        _check_scaling(tag, wire_type, raw, settings.need("raw", ""))
    substitute = _read_substitute(tag, settings, parameters)
    return FieldPoint(device.name, address, wire_type, raw, scaled, substitute, _read_on_change(tag, settings))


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
