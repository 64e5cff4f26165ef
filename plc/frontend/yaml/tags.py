"""Reads what a project publishes: its tags' settings and addresses."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from plc.frontend.yaml.addresses import check_fits, read_address, read_modbus_settings
from plc.frontend.yaml.devices import read_devices
from plc.frontend.yaml.field_points import FIELD_KEYS, read_field_point
from plc.frontend.yaml.fields import (
    check_keys,
    read_limits,
    read_value,
)
from plc.frontend.yaml.model import Parameters
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_mapping, as_scalar
from plc.frontend.yaml.opcua import read_folder
from plc.model.datatypes import INT, Kind, Value
from plc.model.program import Address, FieldPoint, Table, Tag, register_count
from plc.model.program.modbus import SYSTEM_BLOCK_REGISTERS
from plc.model.report import Mistake, Report

TAG_KEYS = ("doc", "unit", "min", "max", "labels", "modbus", "status", "field", "folder", "node")


class AddressBook:
    """Gives tags their settings, and finds overlaps."""

    def __init__(self, root: Mapping, parameters: Parameters, report: Report) -> None:
        self.parameters, self.report = parameters, report
        self.modbus = read_modbus_settings(root, report)
        self.devices = read_devices(root, parameters, report)
        self._owners: defaultdict[tuple[str, Table], dict[int, str]] = defaultdict(dict)  # by device and table
        self.claim(Address(Table.INPUT, self.modbus.system), SYSTEM_BLOCK_REGISTERS, "the system block", root)
        self.claim(Address(Table.HOLDING, self.modbus.system), 1, "the system block", root)

    def claim(self, address: Address, count: int, owner: str, where: Node, device: str = "") -> None:
        owners, numbers = self._owners[device, address.table], range(address.start, address.start + count)
        if not owners.keys().isdisjoint(numbers):
            first = next(number for number in numbers if number in owners)
            hint = "Move one of them."
            if not address.table.is_bits:
                hint += " A 32-bit value takes two registers, and a 64-bit one four."
            raise Mistake("E402", f"{owner} overlaps {owners[first]} at {address.table.value} {first}", where, hint)
        owners.update(dict.fromkeys(numbers, owner))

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
            changes["folder"] = read_folder(settings)
        with self.report:
            if node := settings.get("modbus"):
                changes["modbus"] = self._published(tag, node)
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

    def _published(self, tag: Tag, node: Node) -> Address:
        address = read_address(node)
        check_fits(address, tag.type, node)
        self.claim(address, register_count(tag.type), f"'{tag.name}'", node)
        return address

    def _field_point(self, tag: Tag, node: Node) -> FieldPoint:
        settings = as_mapping(node, "{device: rack, modbus: input 0}")
        check_keys(settings, FIELD_KEYS, self.report)
        point = read_field_point(tag, settings, self.devices, self.parameters)
        if tag.is_output:
            count = register_count(point.type) * tag.type.length
            self.claim(point.address, count, f"'{tag.name}'", settings.need("modbus", ""), point.device)
        return point
