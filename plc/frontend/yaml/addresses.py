"""Reads Modbus addresses and the settings of the controller's own server."""

from __future__ import annotations

import re

from plc.frontend.yaml.fields import check_keys, read_choice, read_number
from plc.frontend.yaml.identity import read_identity
from plc.frontend.yaml.nodes import Mapping, Node, as_mapping, as_scalar
from plc.model.datatypes import DataType, Kind
from plc.model.program import Address, ModbusSettings, Table, Unmapped
from plc.model.program.modbus import ADDRESSES, REFERENCE_TABLES, REGISTER_BITS, SYSTEM_BLOCK_REGISTERS, Identity
from plc.model.report import Mistake, Report

MODBUS_KEYS = ("unit", "word_order", "byte_order", "system", "unmapped", "identity")
ORDERS = ("high-first", "low-first")
UNMAPPED = tuple(each.value for each in Unmapped)
_BIT = r"(?:\.([0-9]{1,9}))?"
_ADDRESS = re.compile(r"(coil|discrete|input|holding)s?(?:[ _]inputs?|[ _]registers?)? ?([0-9]{1,9})" + _BIT)
_REFERENCE = re.compile(r"([0134])([0-9]{4,5})" + _BIT)  # the table's digit, and a number that counts from 1
_OFF = ("off", "false", "no", "none")


def read_address(node: Node) -> Address:
    written = as_scalar(node).text
    text = " ".join(written.casefold().split())
    if found := _ADDRESS.fullmatch(text):
        table, start = Table(found[1]), int(found[2])
        if start >= ADDRESSES:
            hint = "Addresses count from 0 in each table."
            raise Mistake("E401", f"the address {found[2]} is past 65535", node, hint)
    elif found := _REFERENCE.fullmatch(text):
        table, start = REFERENCE_TABLES[found[1]], int(found[2]) - 1
        if not 0 <= start < ADDRESSES:
            hint = f"Such numbers run from {found[1]}0001, which is '{table.value} 0', to {found[1]}65536."
            raise Mistake("E401", f"'{written}' is not a Modbus address", node, hint)
    else:
        hint = "Write 'coil', 'discrete', 'input' or 'holding' and a number from 0, or five or six digits, as in 40001."
        raise Mistake("E401", f"'{written}' is not a Modbus address", node, hint)
    if found[3] is None:
        return Address(table, start)
    if table.is_bits:
        raise Mistake("E401", f"{table.value} {start} is one bit already", node, f"Drop the '.{found[3]}'.")
    if int(found[3]) >= REGISTER_BITS:
        hint = "Bits count from 0, the least significant, to 15. Higher bits of a value lie in its other register."
        raise Mistake("E401", f"a register has no bit {found[3]}", node, hint)
    return Address(table, start, int(found[3]))


def check_addresses(settings: Mapping, report: Report) -> None:
    """Those of a tag whose type is not known."""
    for key in ("modbus", "status"):
        with report:
            node = settings.get(key)
            if key == "modbus" and isinstance(node, Mapping):
                node = node.get("at")  # which a located variable need not have
            if node:
                read_address(node)


def check_fits(address: Address, datatype: DataType, node: Node, count: int) -> None:
    """`count` is how many registers or bits it takes."""
    if address.is_one_bit and datatype.kind is not Kind.BOOL:
        hint = "Use a 'holding' or an 'input' register." if address.bit is None else f"Drop the '.{address.bit}'."
        raise Mistake("E403", f"a {datatype} does not fit in a bit", node, hint)
    if address.plus(count - 1).start >= ADDRESSES:
        raise Mistake("E401", f"a {datatype} at {address} runs past 65535", node, "Start it lower.")


def read_modbus_settings(root: Mapping, report: Report) -> ModbusSettings:
    with report:
        if node := root.get("modbus"):
            settings = as_mapping(node, "unit: 1")
            check_keys(settings, MODBUS_KEYS, report)
            unit, identity = settings.get("unit"), settings.get("identity")
            return ModbusSettings(
                read_number(unit, 1, 247) if unit else 1,
                *read_orders(settings),
                _read_system(settings),
                Unmapped(read_choice(settings, "unmapped", UNMAPPED)) if settings.get("unmapped") else None,
                read_identity(identity, report) if identity else Identity(),
            )
    return ModbusSettings()


def _read_system(settings: Mapping) -> int | None:
    node = settings.get("system")
    if node is None:
        return ModbusSettings().system
    if settings.text("system").casefold() in _OFF:
        return None
    return read_number(node, 0, ADDRESSES - SYSTEM_BLOCK_REGISTERS)


def read_orders(settings: Mapping) -> tuple[bool, bool]:
    words, bytes_ = (read_choice(settings, key, ORDERS) == "low-first" for key in ("word_order", "byte_order"))
    return words, bytes_
