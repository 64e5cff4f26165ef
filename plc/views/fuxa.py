"""A project's tags as devices for the SCADA FUXA, in the form that its "Import Connections" takes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from plc.model.datatypes import BOOL, UINT, DataType, Kind
from plc.model.diagnostics import PlcError
from plc.model.program import Interface, Table, Unmapped
from plc.model.program.members import members_of
from plc.model.xml_values import BuiltIn
from plc.views.fuxa_registers import SYSTEM_TAGS, Register, describe, fuxa_registers, reads_gaps

Json = dict[str, Any]

_POLL_MS = 200
_AREAS = {Table.COIL: "000000", Table.DISCRETE: "100000", Table.INPUT: "300000", Table.HOLDING: "400000"}


def fuxa_devices(interface: Interface, modbus: tuple[str, int] | None, opcua: str | None) -> str:
    """A JSON list with a device for each address that is given."""
    devices = [_modbus_device(each, *modbus) for each in _modbus_servers(interface)] if modbus else []
    if opcua:
        devices.append(_device(interface, "opcua", "OPCUA", {"address": opcua}, _opcua_tags(interface)))
    return json.dumps(devices, indent=2, ensure_ascii=False) + "\n"


def _modbus_servers(interface: Interface) -> list[Interface]:
    """In a system, each member that has a unit."""
    if not (members := members_of(interface)):
        return [interface]
    return [
        replace(
            each.interface, name=f"{interface.name}-{each.name}", modbus=replace(each.interface.modbus, unit=each.unit)
        )
        for each in members
        if each.unit
    ]


def _device(interface: Interface, protocol: str, driver: str, connection: Json, tags: Iterator[Json]) -> Json:
    """Ids are made of names, so that views keep their bindings when the device is imported again."""
    name = f"{interface.name}-{protocol}"
    by_id = {f"{name}-{tag['name']}": tag for tag in tags}
    return {
        "id": name,
        "name": name,
        "type": driver,
        "enabled": True,
        "polling": _POLL_MS,
        "property": connection,
        "tags": {tag_id: {"id": tag_id, **tag} for tag_id, tag in by_id.items()},
    }


def _tag(name: str, type_name: str, address: str, description: str) -> Json:
    history = {"enabled": False, "changed": False, "interval": 60, "restored": False}
    return {"name": name, "type": type_name, "address": address, "description": description, "daq": history}


def _opcua_tags(interface: Interface) -> Iterator[Json]:
    def node(name: str, datatype: DataType, description: str, is_date: bool = False) -> Json:
        kind = "DateTime" if is_date else _opcua_type(datatype)
        if (binding := interface.opcua.binding(name)) and binding.variant:
            kind = BuiltIn(binding.variant).name
        return _tag(name, kind, interface.opcua.node_id(name), description)

    for selector in interface.selectors:
        yield node(selector.name, UINT, selector.doc)
        for output in selector.outputs:
            yield node(f"{selector.name}.{output}", BOOL, "Write 1 to press")
    for tag in interface.tags:
        is_date = interface.opcua.is_date(tag)
        for part in tag.elements():  # FUXA shows only the last element of an array node
            yield node(part.name, part.type, tag.doc if is_date else describe(tag), is_date)
    for name, _, datatype, description in SYSTEM_TAGS:
        yield node(name, datatype, description)


def _opcua_type(datatype: DataType) -> str:
    match datatype.kind:
        case Kind.BOOL:
            return "Boolean"
        case Kind.STRING:
            return "String"
        case Kind.REAL | Kind.TIME:
            return "Float" if datatype.width == 4 else "Double"
    if datatype.width == 1:
        return "SByte" if datatype.is_signed else "Byte"
    return f"{'Int' if datatype.is_signed else 'UInt'}{datatype.bits}"


def _modbus_device(interface: Interface, host: str, port: int) -> Json:
    if ":" in host:
        raise PlcError(f"FUXA's Modbus driver cannot take the IPv6 address {host}; give a host name or an IPv4 address")
    connection: Json = {"address": f"{host}:{port}", "slaveid": str(interface.modbus.unit)}
    connection["connectionOption"] = "TcpPort"
    registers = list(fuxa_registers(interface))
    if interface.modbus.unmapped is Unmapped.REFUSE and reads_gaps(registers):
        connection["options"] = True  # "Fragmented", with which FUXA reads no address that has no tag
    return _device(interface, "modbus", "ModbusTCP", connection, map(_register, registers))


def _register(register: Register) -> Json:
    """FUXA counts addresses from 1."""
    tag = _tag(register.name, register.type, str(register.address.start + 1), register.description)
    tag["memaddress"] = _AREAS[register.address.table]
    if register.expressions:
        read, write = register.expressions
        tag["scale"] = {"mode": "expression", "readExpression": read, "writeExpression": write}
    return tag
