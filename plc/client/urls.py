"""Finds the target for a URL."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from plc.client.target import Target
from plc.model.diagnostics import PlcError
from plc.model.program import Program
from plc.model.program.members import members_of

if TYPE_CHECKING:
    from plc.client.modbus_urls import ModbusAddress
    from plc.client.wire_target import SideChannel

_FORMS = "modbus://HOST:PORT, modbus://HOST:PORT?unit=N, rtu+tcp://HOST:PORT, rtu:///dev/ttyUSB0 or opc.tcp://HOST:PORT"


def modbus_address(url: str) -> ModbusAddress | None:
    """None for an OPC UA URL. Raises `PlcError` for any other."""
    from plc.client.modbus_urls import read_modbus_url

    try:
        parts = urlsplit(url)
        if parts.scheme == "opc.tcp" and parts.hostname:
            _ = parts.port  # which raises if it is no number
            return None
        return read_modbus_url(parts)
    except ValueError as error:
        raise PlcError(f"'{url}' is not {_FORMS}" + (f": {error}" if str(error) else "")) from None


def connect(url: str, program: Program, seed: int, side: SideChannel | None = None) -> Target:
    if address := modbus_address(url):
        from plc.client.gateway_target import GatewayTarget
        from plc.client.modbus_target import ModbusTarget

        return (GatewayTarget if members_of(program.interface) else ModbusTarget)(program, seed, address, side)
    from plc.client.opcua_target import OpcUaTarget

    return OpcUaTarget(program, seed, url, side)
