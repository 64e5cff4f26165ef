"""Reads what a project publishes: its tags' settings and addresses."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from plc.frontend.yaml.addresses import check_fits, read_address, read_modbus_settings
from plc.frontend.yaml.devices import read_devices
from plc.frontend.yaml.encodings import PLACE_KEYS, check_bits, read_encoding
from plc.frontend.yaml.field_points import FIELD_KEYS, read_field_point
from plc.frontend.yaml.fields import (
    check_keys,
    read_limits,
    read_value,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_mapping, as_scalar
from plc.frontend.yaml.opcua import read_folder
from plc.model.datatypes import INT, Kind, Value, string
from plc.model.program import Address, ByteOrder, Encoding, FieldPoint, Table, Tag, register_count
from plc.model.program.modbus import REGISTER_BITS, SYSTEM_BLOCK_REGISTERS
from plc.model.report import Mistake, Report

TAG_KEYS = ("doc", "unit", "min", "max", "labels", "modbus", "status", "field", "folder", "node")
_SYSTEM_BLOCK = "the system block"


class AddressBook:
    """Gives tags their settings, and finds overlaps."""

    def __init__(self, root: Mapping, parameters: Parameters, report: Report) -> None:
        self.parameters, self.report = parameters, report
        self.modbus = read_modbus_settings(root, report)
        self.devices = read_devices(root, parameters, report)
        self._owners: defaultdict[tuple[str, Table], dict[int, str]] = defaultdict(dict)  # by device and table
        self._bit_owners: defaultdict[tuple[str, Table, int], dict[int, str]] = defaultdict(dict)  # and by register
        self._wraps_a_program = root.get("program") is not None
        if self.modbus.system is not None:
            self.claim(Address(Table.INPUT, self.modbus.system), SYSTEM_BLOCK_REGISTERS, _SYSTEM_BLOCK, root)
            self.claim(Address(Table.HOLDING, self.modbus.system), 1, _SYSTEM_BLOCK, root)

    def claim(
        self, address: Address, count: int, owner: str, where: Node, device: str = "", order: ByteOrder | None = None
    ) -> None:
        """From a bit of a register, `count` counts bits."""
        if address.bit is not None:
            usual = self.devices[device.casefold()] if device else self.modbus
            for step in range(count):
                self._claim_bit(address.plus(step), owner, where, device, (order or usual).low_byte_first)
            return
        owners, numbers = self._owners[device, address.table], range(address.start, address.start + count)
        if not owners.keys().isdisjoint(numbers):
            first = next(number for number in numbers if number in owners)
            hint = "Move one of them."
            if owners[first] == _SYSTEM_BLOCK:
                hint += " 'modbus: {system: N}' moves the system block, and 'system: off' removes it."
            elif not address.table.is_bits:
                hint += " A 32-bit value takes two registers, and a 64-bit one four."
            raise Mistake("E402", f"{owner} overlaps {owners[first]} at {address.table.value} {first}", where, hint)
        owners.update(dict.fromkeys(numbers, owner))

    def _claim_bit(self, address: Address, owner: str, where: Node, device: str, low_byte_first: bool) -> None:
        bits = self._bit_owners[device, address.table, address.start]
        if not bits:
            self.claim(Address(address.table, address.start), 1, owner, where, device)
        sent_as = ((address.bit or 0) + 8 * low_byte_first) % REGISTER_BITS
        if sent_as in bits:
            raise Mistake("E402", f"{owner} overlaps {bits[sent_as]} at {address}", where, "Move one of them.")
        bits[sent_as] = owner

    def first_past_all(self, table: Table) -> int:
        """Of the controller's own addresses, leaving the system block aside."""
        return max((at + 1 for at, owner in self._owners["", table].items() if owner != _SYSTEM_BLOCK), default=0)

    def owner_within(self, address: Address, count: int) -> str | None:
        owners = self._owners["", address.table]
        return next(filter(None, map(owners.get, range(address.start, address.start + count))), None)

    def claim_located(self, tag: Tag, address: Address, where: Node) -> None:
        """Two variables at one location are one variable, so only the first claims it."""
        if address.start not in self._owners["", address.table]:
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
            changes["labels"] = self._labels(tag, settings)
        with self.report:
            changes["folder"] = read_folder(settings) or tag.folder
        with self.report:
            if node := settings.get("modbus"):
                changes["modbus"], changes["encoding"] = self._published(tag, node)
        with self.report:
            if node := settings.get("status"):
                changes["status"] = read_address(node)
                self.claim(changes["status"], 1, f"the status of '{tag.name}'", node)
        with self.report:
            if node := settings.get("field"):
                changes["field"] = self._field_point(replace(tag, **changes), node)
        return replace(tag, **changes)

    def _labels(self, tag: Tag, settings: Mapping) -> tuple[tuple[int, str], ...]:
        node = settings.get("labels") or settings.get("type")
        if isinstance(node, Scalar) and (key := node.text.strip().casefold() + "#") in self.parameters:
            return tuple(enum.value) if (enum := self.parameters[key]) else ()
        if node is None or not settings.get("labels"):
            return tag.labels
        if isinstance(node, Sequence):
            return tuple((number, as_scalar(item).text) for number, item in enumerate(node.items))
        if isinstance(node, Scalar):
            hint = "Name one of the 'enums', or write '{0: idle, 1: running}'."
            raise Mistake("E206", f"unknown enum '{node.text}'", node, hint)
        element = tag.type.element if tag.type.is_integer or tag.type.kind is Kind.BOOL else INT
        entries = as_mapping(node).entries.values()
        return tuple((int(read_value(key, element, self.parameters)), as_scalar(text).text) for key, text in entries)

    def _published(self, tag: Tag, node: Node) -> tuple[Address, Encoding | None]:
        element, encoding = tag.type.element, None
        if isinstance(node, Mapping):
            check_keys(node, PLACE_KEYS, self.report)
            encoding = read_encoding(node, element, element, self.parameters)
            if tag.modbus is None or node.get("at"):  # a located variable has an address already
                node = node.need("at", "holding 0")
        elif element.kind is Kind.STRING and not self._wraps_a_program:
            encoding = Encoding(string(element.declared_length))
        elif element.characters:  # as many registers as the program's STRING takes, with its room for a zero byte
            encoding = Encoding(string(element.characters | 1))
        address = tag.modbus if tag.modbus and isinstance(node, Mapping) else read_address(node)
        count = replace(tag, encoding=encoding).element_registers * tag.type.length
        check_fits(address, tag.type, node, count)
        if encoding:
            check_fits(address, encoding.type, node, count)
            check_bits(address, element, encoding, node)
        self.claim(address, count, f"'{tag.name}'", node, order=encoding.order if encoding else None)
        is_plain = encoding == Encoding(element) and element.kind is not Kind.STRING
        return address, None if is_plain else encoding

    def _field_point(self, tag: Tag, node: Node) -> FieldPoint:
        settings = as_mapping(node, "{device: rack, modbus: input 0}")
        check_keys(settings, FIELD_KEYS, self.report)
        if isinstance(place := settings.get("modbus"), Mapping):
            check_keys(place, PLACE_KEYS, self.report)
        point = read_field_point(tag, settings, self.devices, self.parameters)
        if tag.is_output:
            count, where = point.encoding.registers * tag.type.length, settings.get("modbus") or settings
            self.claim(point.address, count, f"'{tag.name}'", where, point.device, point.order)
        return point
