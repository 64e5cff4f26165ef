"""Finds the target for a URL."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from plc.client.target import Target
from plc.model.diagnostics import PlcError
from plc.model.program import Program

if TYPE_CHECKING:
    from plc.client.wire_target import SideChannel

_MODBUS_SCHEMES = ("modbus", "modbus+tcp", "modbus.tcp", "tcp")


def modbus_address(url: str) -> tuple[str, int, int | None] | None:
    """The host, port and unit; None for an OPC UA URL. Raises `PlcError` for any other."""
    try:
        parts = urlsplit(url)
        port, unit = parts.port, parse_qs(parts.query).get("unit", [parts.path.strip("/")])[0]
        if parts.hostname and parts.scheme == "opc.tcp":
            return None
        if parts.hostname and parts.scheme in _MODBUS_SCHEMES and 0 <= int(unit or 0) <= 255:
            return parts.hostname, port or 502, int(unit) if unit else None
    except ValueError:
        pass
    raise PlcError(f"'{url}' is not modbus://HOST:PORT, modbus://HOST:PORT?unit=N or opc.tcp://HOST:PORT")


def connect(url: str, program: Program, seed: int, side: SideChannel | None = None) -> Target:
    if address := modbus_address(url):
        from plc.client.modbus_target import ModbusTarget

        return ModbusTarget(program, seed, *address, side)
    from plc.client.opcua_target import OpcUaTarget

    return OpcUaTarget(program, seed, url, side)
