"""A project's tags as devices for the SCADA FUXA, in the form that its "Import Connections" takes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from plc.model.datatypes import BOOL, UDINT, UINT, DataType, Kind
from plc.model.diagnostics import PlcError
from plc.model.program import Address, Interface, ModbusSettings, Table, Tag, register_count

Json = dict[str, Any]

_POLL_MS = 200
_REGISTERS_A_READ = 100  # FUXA reads each hundred addresses in one request, from its first tag to its last
_AREAS = {Table.COIL: "000000", Table.DISCRETE: "100000", Table.INPUT: "300000", Table.HOLDING: "400000"}
_SYSTEM_TAGS = (
    ("$system.mode", 0, UINT, "0 stop, 1 run, 2 fault"),
    ("$system.scans", 2, UDINT, "Scans so far"),
)


def fuxa_devices(interface: Interface, modbus: tuple[str, int] | None, opcua: str | None) -> str:
    """A JSON list with a device for each address that is given."""
    devices = [_modbus_device(interface, *modbus)] if modbus else []
    if opcua:
        devices.append(_device(interface, "opcua", "OPCUA", {"address": opcua}, _opcua_tags(interface)))
    return json.dumps(devices, indent=2, ensure_ascii=False) + "\n"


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


def _describe(tag: Tag) -> str:
    unit = "ms" if tag.type.kind is Kind.TIME else tag.unit
    return f"{tag.doc} ({unit})".lstrip() if unit else tag.doc


def _opcua_tags(interface: Interface) -> Iterator[Json]:
    def node(name: str, datatype: DataType, description: str, is_date: bool = False) -> Json:
        return _tag(name, "DateTime" if is_date else _opcua_type(datatype), f"ns=2;s={name}", description)

    for selector in interface.selectors:
        yield node(selector.name, UINT, selector.doc)
        for output in selector.outputs:
            yield node(f"{selector.name}.{output}", BOOL, "Write 1 to press")
    for tag in interface.tags:
        is_date = interface.opcua.is_date(tag)
        for part in tag.elements():  # FUXA shows only the last element of an array node
            yield node(part.name, part.type, tag.doc if is_date else _describe(tag), is_date)
    for name, _, datatype, description in _SYSTEM_TAGS:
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
    connection = {"address": f"{host}:{port}", "slaveid": str(interface.modbus.unit), "connectionOption": "TcpPort"}
    return _device(interface, "modbus", "ModbusTCP", connection, _modbus_tags(interface))


def _modbus_tags(interface: Interface) -> Iterator[Json]:
    order = interface.modbus
    points = list(_modbus_points(interface))
    # A read that ran from the project's tags into the system block would be refused.
    reads = {address.start // _REGISTERS_A_READ for _, address, _, _ in points if address.table is Table.INPUT}
    for name, offset, datatype, description in _SYSTEM_TAGS:
        if order.system is not None and (order.system + offset) // _REGISTERS_A_READ not in reads:
            points.append((name, Address(Table.INPUT, order.system + offset), datatype, description))

    for name, address, datatype, description in points:
        if type_name := _modbus_type(datatype, address.table, order):
            yield _register(name, type_name, address, description)
            continue
        for word in range(register_count(datatype)):
            place = Address(address.table, address.start + word)
            yield _register(
                f"{name}.word{word}", "UInt16", place, f"A raw register: FUXA cannot decode this {datatype}"
            )


def _register(name: str, type_name: str, address: Address, description: str) -> Json:
    """FUXA counts addresses from 1."""
    return {**_tag(name, type_name, str(address.start + 1), description), "memaddress": _AREAS[address.table]}


def _modbus_points(interface: Interface) -> Iterator[tuple[str, Address, DataType, str]]:
    """The name, address, type and description of each scalar that has an address."""
    for selector in interface.selectors:
        if selector.register is not None:
            yield selector.name, Address(Table.HOLDING, selector.register), UINT, selector.doc
        if selector.coils is not None:
            for coil, output in enumerate(selector.outputs, selector.coils):
                yield f"{selector.name}.{output}", Address(Table.COIL, coil), BOOL, "Write 1 to press"
    for tag in interface.tags:
        if tag.modbus:
            for position, part in enumerate(tag.elements()):
                start = tag.modbus.start + position * register_count(part.type)
                yield part.name, Address(tag.modbus.table, start), part.type, _describe(tag)
        if tag.status:
            meaning = "1 good" if tag.status.table.is_bits else "0 good, 1 uncertain, 2 bad"
            yield f"{tag.name}.quality", tag.status, UINT, meaning


def _modbus_type(datatype: DataType, table: Table, order: ModbusSettings) -> str | None:
    """None where FUXA has no type for these registers."""
    if table.is_bits:
        return "Bool"
    if datatype.kind is Kind.STRING:
        return None
    bits = 16 * register_count(datatype)
    signed = datatype.is_signed or bits == 64  # FUXA has no UInt64
    name = f"{'Float' if datatype.kind is Kind.REAL else 'Int' if signed else 'UInt'}{bits}"
    if bits == 16 or order.low_word_first == order.low_byte_first:
        return name + ("LE" if order.low_byte_first else "")
    # FUXA's 64-bit "MLE" swaps the halves, which is not the low word first.
    return f"{name}MLE" if bits == 32 and order.low_word_first else None
