"""Reads field devices."""

from __future__ import annotations

from plc.frontend.yaml.addresses import read_orders
from plc.frontend.yaml.fields import (
    check_keys,
    read_choice,
    read_flag,
    read_number,
    read_time,
    read_value,
    section,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Scalar, as_mapping
from plc.model.datatypes import TIME
from plc.model.program import Device
from plc.model.report import Mistake, Report
from plc.model.values import MILLISECOND, SECOND, BadValue, parse_endpoint

DEVICE_KEYS = (
    *("tcp", "rtu", "unit", "poll", "timeout", "baud", "parity", "stop_bits", "word_order", "byte_order"),
    *("framing", "gateway", "connect_delay", "request_gap", "multiple_writes", "lenient", "write"),
)
FRAMINGS = ("tcp", "rtu")
_LONGEST_PAUSE = 60 * SECOND
PARITIES = ("even", "odd", "none")


def read_devices(root: Mapping, parameters: Parameters, report: Report) -> dict[str, Device]:
    devices = {}
    lines: dict[str, Device] = {}  # the first device on each serial port
    gateways: dict[tuple[str, int], Device] = {}  # and behind each gateway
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
            if device.gateway and device.tcp:
                first = gateways.setdefault(parse_endpoint(device.tcp.lower()), device)
                if first.rtu_framing != device.rtu_framing:
                    message = f"'{first.name}' and '{device.name}' share a gateway, but not its framing"
                    raise Mistake("E205", message, key, "Give both the same 'framing'.")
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
    rtu_framing = read_choice(settings, "framing", FRAMINGS) == "rtu"
    if rtu and not rtu_framing and (framing := settings.get("framing")):
        raise Mistake("E205", "a serial port carries only RTU frames", framing, "Drop 'framing'.")
    lowest_unit, highest_unit = (1, 247) if rtu else (1, 255) if rtu_framing else (0, 255)  # RTU's 0 never answers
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
        rtu_framing=rtu_framing,
        gateway=bool(read_flag(settings, "gateway", parameters)),
        connect_delay=_read_pause(settings, "connect_delay", parameters),
        request_gap=_read_pause(settings, "request_gap", parameters),
        multiple_writes=bool(read_flag(settings, "multiple_writes", parameters)),
        lenient=bool(read_flag(settings, "lenient", parameters)),
        on_change=read_choice(settings, "write", ("always", "on-change")) == "on-change",
    )


def _read_pause(settings: Mapping, key: str, parameters: Parameters) -> int:
    node = settings.get(key)
    pause: int = 0 if node is None else read_value(node, TIME, parameters)
    if node and not 0 <= pause <= _LONGEST_PAUSE:
        raise Mistake("E205", f"the {key} is out of range", node, f"Write 0ms to {_LONGEST_PAUSE // SECOND}s.")
    return pause
