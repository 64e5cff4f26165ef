"""Reads field devices."""

from __future__ import annotations

from plc.frontend.yaml.addresses import read_orders
from plc.frontend.yaml.fields import (
    check_keys,
    read_choice,
    read_number,
    read_time,
    section,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Scalar, as_mapping
from plc.model.program import Device
from plc.model.report import Mistake, Report
from plc.model.values import MILLISECOND, SECOND, BadValue, parse_endpoint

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
