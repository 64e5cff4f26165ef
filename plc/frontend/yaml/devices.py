"""Reads field devices, and the places of tags on them."""

from __future__ import annotations

from plc.frontend.yaml.addresses import check_fits, read_address, read_orders
from plc.frontend.yaml.fields import (
    check_keys,
    read_choice,
    read_number,
    read_scalar_type,
    read_time,
    read_value,
    section,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, as_list, as_mapping, as_scalar
from plc.model.datatypes import BOOL, INT, LREAL, UINT, DataType, Kind, Value
from plc.model.diagnostics import did_you_mean
from plc.model.program import Device, FieldPoint, Tag
from plc.model.report import Mistake, Report
from plc.model.values import MILLISECOND, SECOND, BadValue, parse_endpoint

FIELD_KEYS = ("device", "modbus", "type", "raw", "scaled", "substitute")
DEVICE_KEYS = ("tcp", "rtu", "unit", "poll", "timeout", "baud", "parity", "stop_bits", "word_order", "byte_order")
PARITIES = ("even", "odd", "none")


def read_devices(root: Mapping, parameters: Parameters, report: Report) -> dict[str, Device]:
    devices = {}
    lines: dict[str, Device] = {}  # the first device on each serial port
    for folded, (key, node) in section(root, "devices", report).items():
        devices[folded] = Device(key.text)
        with report:
            settings = as_mapping(node, "tcp: 192.168.0.10:502")
            check_keys(settings, DEVICE_KEYS, report)
            device = devices[folded] = _read_device(key, settings, parameters)
            first = lines.setdefault(device.rtu, device) if device.rtu else device
            if (first.baud, first.parity, first.stop_bits) != (device.baud, device.parity, device.stop_bits):
                message = f"'{first.name}' and '{device.name}' share a serial port, but not its settings"
                raise Mistake("E205", message, key, "Give both the same baud, parity and stop_bits.")
    return devices


def _read_device(key: Scalar, settings: Mapping, parameters: Parameters) -> Device:
    tcp, rtu = settings.text("tcp"), settings.text("rtu")
    if bool(tcp) == bool(rtu):
        hint = "Write 'tcp: HOST:PORT' or 'rtu: /dev/ttyUSB0'."
        raise Mistake("E202", f"the device '{key.text}' needs either 'tcp' or 'rtu'", key, hint)
    try:
        parse_endpoint(tcp or ":0")
    except BadValue as error:
        raise Mistake("E205", str(error), settings.need("tcp", ""), "Modbus TCP is usually port 502.") from None
    unit, baud = settings.get("unit"), settings.get("baud")
    lowest_unit, highest_unit = (0, 255) if tcp else (1, 247)
    return Device(
        key.text,
        tcp or None,
        rtu or None,
        read_number(unit, lowest_unit, highest_unit, parameters) if unit else 1,
        read_time(settings, "poll", 100 * MILLISECOND, 3600 * SECOND, parameters),
        read_time(settings, "timeout", SECOND, 60 * SECOND, parameters),
        read_number(baud, 50, 4_000_000, parameters) if baud else 19200,
        read_choice(settings, "parity", PARITIES),
        int(read_choice(settings, "stop_bits", ("1", "2"))),
        *read_orders(settings),
    )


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
    return FieldPoint(device.name, address, wire_type, raw, scaled, _read_substitute(tag, settings, parameters))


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
