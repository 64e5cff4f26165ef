"""Reads what a project publishes: tags' settings, Modbus addresses and field devices."""

from __future__ import annotations

import re
from dataclasses import replace

from plc.datatypes import BOOL, INT, LREAL, TIME, UINT, DataType, Kind, Value
from plc.diagnostics import did_you_mean
from plc.program import Address, Device, FieldPoint, ModbusSettings, Table, Tag, register_count
from plc.program.interface import SYSTEM_BLOCK_REGISTERS
from plc.project.fields import (
    check_keys,
    read_choice,
    read_limits,
    read_literal,
    read_number,
    read_scalar_type,
    read_value,
    section,
)
from plc.project.model import Parameters
from plc.project.nodes import Mapping, Node, as_list, as_mapping, as_scalar
from plc.project.report import Mistake, Report
from plc.values import MILLISECOND, SECOND, BadValue, parse_endpoint

TAG_KEYS = ("doc", "unit", "min", "max", "labels", "modbus", "status", "field")
FIELD_KEYS = ("device", "modbus", "type", "raw", "scaled", "substitute")
DEVICE_KEYS = ("tcp", "rtu", "unit", "poll", "timeout", "baud", "parity", "stop_bits", "word_order", "byte_order")
MODBUS_KEYS = ("unit", "word_order", "byte_order", "system")
_ADDRESS = re.compile(r"(coil|discrete|input|holding)s?(?: inputs?| registers?)? ?([0-9]{1,9})")
_ORDERS = ("high-first", "low-first")
_ADDRESSES = 65_536


def read_address(node: Node) -> Address:
    text = " ".join(as_scalar(node).text.casefold().split())
    found = _ADDRESS.fullmatch(text)
    if not found:
        hint = "Write 'coil', 'discrete', 'input' or 'holding' and a number from 0: 40001 is 'holding 0'."
        raise Mistake("E401", f"'{as_scalar(node).text}' is not a Modbus address", node, hint)
    if int(found[2]) >= _ADDRESSES:
        raise Mistake("E401", f"the address {found[2]} is past 65535", node, "Addresses count from 0 in each table.")
    return Address(Table(found[1]), int(found[2]))


def _check_fits(address: Address, datatype: DataType, node: Node) -> None:
    if address.table.is_bits and datatype.kind is not Kind.BOOL:
        raise Mistake("E403", f"a {datatype} does not fit in a bit", node, "Use a 'holding' or an 'input' register.")
    if address.start + register_count(datatype) > _ADDRESSES:
        raise Mistake("E401", f"a {datatype} at {address} runs past 65535", node, "Start it lower.")


def read_modbus_settings(root: Mapping, report: Report) -> ModbusSettings:
    with report:
        if node := root.get("modbus"):
            settings = as_mapping(node, "unit: 1")
            check_keys(settings, MODBUS_KEYS, report)
            unit, system = settings.get("unit"), settings.get("system")
            return ModbusSettings(
                read_number(unit, 1, 247) if unit else 1,
                *_read_orders(settings),
                read_number(system, 0, _ADDRESSES - SYSTEM_BLOCK_REGISTERS) if system else ModbusSettings().system,
            )
    return ModbusSettings()


def _read_orders(settings: Mapping) -> tuple[bool, bool]:
    words, bytes_ = (read_choice(settings, key, _ORDERS) == "low-first" for key in ("word_order", "byte_order"))
    return words, bytes_


def read_time(settings: Mapping, key: str, default: int, longest: int, parameters: Parameters) -> int:
    node = settings.get(key)
    time: int = default if node is None else read_value(node, TIME, parameters)
    if node and not MILLISECOND <= time <= longest:
        raise Mistake("E205", f"the {key} is out of range", node, f"Write 1ms to {longest // SECOND}s.")
    return time


def read_devices(root: Mapping, parameters: Parameters, report: Report) -> dict[str, Device]:
    devices = {}
    for folded, (key, node) in section(root, "devices", report).items():
        devices[folded] = Device(key.text)
        with report:
            settings = as_mapping(node, "tcp: 192.168.0.10:502")
            check_keys(settings, DEVICE_KEYS, report)
            tcp, rtu = settings.text("tcp"), settings.text("rtu")
            if bool(tcp) == bool(rtu):
                hint = "Write 'tcp: HOST:PORT' or 'rtu: /dev/ttyUSB0'."
                raise Mistake("E202", f"the device '{key.text}' needs either 'tcp' or 'rtu'", key, hint)
            try:
                parse_endpoint(tcp or ":0")
            except BadValue as error:
                raise Mistake("E205", str(error), settings.need("tcp", ""), "Modbus TCP is usually port 502.") from None
            unit, baud = settings.get("unit"), settings.get("baud")
            devices[folded] = Device(
                key.text,
                tcp or None,
                rtu or None,
                read_number(unit, 0, 255, parameters) if unit else 1,
                read_time(settings, "poll", 100 * MILLISECOND, 3600 * SECOND, parameters),
                read_time(settings, "timeout", SECOND, 60 * SECOND, parameters),
                read_number(baud, 50, 4_000_000, parameters) if baud else 19200,
                read_choice(settings, "parity", ("even", "odd", "none")),
                int(read_choice(settings, "stop_bits", ("1", "2"))),
                *_read_orders(settings),
            )
    return devices


class AddressBook:
    """Gives tags their settings, and finds overlaps."""

    def __init__(self, root: Mapping, parameters: Parameters, report: Report) -> None:
        self.parameters, self.report = parameters, report
        self.modbus = read_modbus_settings(root, report)
        self.devices = read_devices(root, parameters, report)
        self._owners: dict[tuple[str, Table, int], str] = {}
        self.claim(Address(Table.INPUT, self.modbus.system), SYSTEM_BLOCK_REGISTERS, "the system block", root)
        self.claim(Address(Table.HOLDING, self.modbus.system), 1, "the system block", root)

    def claim(self, address: Address, count: int, owner: str, where: Node, device: str = "") -> None:
        keys = [(device, address.table, number) for number in range(address.start, address.start + count)]
        for key in keys:
            if key in self._owners:
                message = f"{owner} overlaps {self._owners[key]} at {address.table.value} {key[2]}"
                raise Mistake("E402", message, where, "A 32-bit value takes two registers, and a 64-bit one four.")
        self._owners.update(dict.fromkeys(keys, owner))

    def claim_located(self, tag: Tag, address: Address, where: Node) -> None:
        """Two variables at one location are one variable, so only the first claims it."""
        if ("", address.table, address.start) not in self._owners:
            self.claim(address, register_count(tag.type), f"'{tag.name}'", where)

    def describe(self, tag: Tag, settings: Mapping) -> Tag:
        """The tag with all that `settings` say about it. A mistake in one is reported, and that one is left out."""
        changes: dict[str, Value] = {}
        with self.report:
            changes.update(doc=settings.text("doc", tag.doc), unit=settings.text("unit"))
        with self.report:
            changes["minimum"], changes["maximum"] = read_limits(settings, tag.type, self.parameters)
        with self.report:
            if node := settings.get("safe"):
                changes["safe"] = read_value(node, tag.type.element, self.parameters)
        with self.report:
            if node := settings.get("labels"):
                entries = as_mapping(node, "{0: idle, 1: running}").entries.values()
                changes["labels"] = tuple((read_literal(k.text, INT, k), as_scalar(v).text) for k, v in entries)
        with self.report:
            if node := settings.get("modbus"):
                changes["modbus"] = self._published(tag, node)
        with self.report:
            if node := settings.get("status"):
                changes["status"] = read_address(node)
                self.claim(changes["status"], 1, f"the status of '{tag.name}'", node)
        with self.report:
            if node := settings.get("field"):
                changes["field"] = self._field_point(tag, as_mapping(node, "{device: rack, modbus: input 0}"))
        return replace(tag, **changes)

    def _published(self, tag: Tag, node: Node) -> Address:
        address = read_address(node)
        _check_fits(address, tag.type, node)
        self.claim(address, register_count(tag.type), f"'{tag.name}'", node)
        return address

    def _field_point(self, tag: Tag, settings: Mapping) -> FieldPoint:
        check_keys(settings, FIELD_KEYS, self.report)
        named = as_scalar(settings.need("device", "rack"))
        device = self.devices.get(named.text.casefold())
        if device is None:
            hint = did_you_mean(named.text, self.devices, "List it under 'devices'.")
            raise Mistake("E404", f"unknown device '{named.text}'", named, hint)
        node = settings.need("modbus", "input 0")
        address, declared = read_address(node), settings.get("type")
        raw, scaled = self._pair(settings, "raw"), self._pair(settings, "scaled")
        if (raw is None) != (scaled is None):
            raise Mistake(
                "E202", "scaling needs both 'raw' and 'scaled'", settings, "As in 'raw: [0, 27648], scaled: [0, 100]'."
            )
        by_default = BOOL if address.table.is_bits else (INT if min(raw) < 0 else UINT) if raw else tag.type.element
        wire_type = read_scalar_type(declared) if declared else by_default
        whole = wire_type.array(tag.type.count) if tag.type.count else wire_type
        _check_fits(address, whole, node)
        if tag.type.kind is Kind.STRING:
            raise Mistake("E403", "a string cannot be mapped to a device", node, "Map a number or a BOOL.")
        if tag.is_output:
            if not address.table.is_writable:
                raise Mistake("E403", f"an output cannot be written to {address}", node, "Use 'coil' or 'holding'.")
            self.claim(address, register_count(whole), f"'{tag.name}'", node, device.name)
        substitute = settings.get("substitute")
        value = None if substitute is None else read_value(substitute, tag.type.element, self.parameters)
        return FieldPoint(device.name, address, wire_type, raw, scaled, value)

    def _pair(self, settings: Mapping, key: str) -> tuple[float, float] | None:
        node = settings.get(key)
        if node is None:
            return None
        ends = [read_value(item, LREAL, self.parameters) for item in as_list(node)]
        if len(ends) != 2 or not 0 < abs(ends[0] - ends[1]) < float("inf"):
            raise Mistake("E205", f"'{key}' needs two different numbers", node, f"As in '{key}: [0, 100]'.")
        return ends[0], ends[1]
