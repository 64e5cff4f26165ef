"""Reads Modbus addresses and the settings of the controller's own server."""

from __future__ import annotations

import re

from plc.frontend.yaml.fields import (
    check_keys,
    read_choice,
    read_number,
)
from plc.frontend.yaml.nodes import Mapping, Node, as_mapping, as_scalar
from plc.model.datatypes import DataType, Kind
from plc.model.program import Address, ModbusSettings, Table, register_count
from plc.model.program.modbus import SYSTEM_BLOCK_REGISTERS
from plc.model.report import Mistake, Report

MODBUS_KEYS = ("unit", "word_order", "byte_order", "system")
_ADDRESS = re.compile(r"(coil|discrete|input|holding)s?(?:[ _]inputs?|[ _]registers?)? ?([0-9]{1,9})")
ORDERS = ("high-first", "low-first")
_ADDRESSES = 65_536


def read_address(node: Node) -> Address:
    text = " ".join(as_scalar(node).text.casefold().split())
    found = _ADDRESS.fullmatch(text)
    if not found:
        hint = "Write 'coil', 'discrete', 'input' or 'holding' and a number from 0: 40001 is 'holding 0'."
        if re.fullmatch("[0134][0-9]{4,5}", text) and int(text[1:]):
            table = {"0": "coil", "1": "discrete", "3": "input", "4": "holding"}[text[0]]
            hint = f"Addresses count from 0 in each table: write '{table} {int(text[1:]) - 1}'."
        raise Mistake("E401", f"'{as_scalar(node).text}' is not a Modbus address", node, hint)
    if int(found[2]) >= _ADDRESSES:
        raise Mistake("E401", f"the address {found[2]} is past 65535", node, "Addresses count from 0 in each table.")
    return Address(Table(found[1]), int(found[2]))


def check_fits(address: Address, datatype: DataType, node: Node) -> None:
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
                *read_orders(settings),
                read_number(system, 0, _ADDRESSES - SYSTEM_BLOCK_REGISTERS) if system else ModbusSettings().system,
            )
    return ModbusSettings()


def read_orders(settings: Mapping) -> tuple[bool, bool]:
    words, bytes_ = (read_choice(settings, key, ORDERS) == "low-first" for key in ("word_order", "byte_order"))
    return words, bytes_
