"""Starts the Modbus servers of a controller."""

from __future__ import annotations

import ipaddress
import sys
from contextlib import suppress

from plc.host.link import Link
from plc.protocols.access import is_loopback
from plc.protocols.modbus.controller import ControllerService
from plc.protocols.modbus.port import Port
from plc.protocols.modbus.rtu import RtuServer
from plc.protocols.modbus.rtu_over_tcp import RtuConnection
from plc.protocols.modbus.tcp import Admission, Connection, TcpServer

_SPARE_FILES = 128


async def start(link: Link) -> int:
    """Gives the TCP port, or 0 with only a serial line."""
    options, controller = link.options, ControllerService(link)
    if options.rtu:
        RtuServer(Port(link, controller, options.rtu.port), options.rtu).start()
    if not options.modbus:
        return 0
    networks = tuple(ipaddress.ip_network(text, strict=False) for text in options.modbus_allow)
    _allow_open_files(options.modbus_connections + _SPARE_FILES)
    admission = Admission(networks, options.modbus_connections, options.modbus_idle)
    kind = RtuConnection if options.modbus_rtu_frames else Connection
    port = await TcpServer(Port(link, controller), admission, kind).listen(*options.modbus)
    if not networks and not is_loopback(options.modbus[0]):
        can = "read every tag" if options.modbus_read_only else "write inputs and press commands"
        link.log(
            f"warning: Modbus is open to the network with no allow-list, so anybody who reaches port {port} can {can}."
            " Name the clients with --modbus-allow"
        )
    return port


def _allow_open_files(count: int) -> None:
    """Otherwise the system's own limit could come before the cap on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))
