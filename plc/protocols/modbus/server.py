"""Starts the Modbus servers of a controller."""

from __future__ import annotations

import ipaddress
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from plc.host.link import Link
from plc.host.member_ports import open_own_ports, own_ports
from plc.host.options import Endpoint
from plc.host.roles import ProcessRole
from plc.model.program.members import members_of
from plc.protocols.access import is_loopback
from plc.protocols.modbus.controller import ControllerService
from plc.protocols.modbus.gateway import Gateway, Members
from plc.protocols.modbus.port import Port
from plc.protocols.modbus.rtu import RtuServer
from plc.protocols.modbus.rtu_over_tcp import RtuConnection
from plc.protocols.modbus.rush import Rush, is_possible
from plc.protocols.modbus.service import Service
from plc.protocols.modbus.tcp import Admission, Connection, TcpServer

_SPARE_FILES = 128


async def start(link: Link) -> int:
    """Gives the TCP port, or 0 if the flags ask for none."""
    options, service = link.options, _services(link)
    if options.rtu:
        RtuServer(service(options.rtu.port, ""), options.rtu).start()
    # The turns of a rush would blur the silences that end the frames on a serial line.
    rush = Rush(link.log) if is_possible() and not options.rtu else None
    own = own_ports(link.interface, ProcessRole.MODBUS, options)
    _allow_open_files((options.modbus_connections + 1) * (len(own) + 1) + _SPARE_FILES)
    await open_own_ports(link, ProcessRole.MODBUS, lambda member, at: _listen(link, service(None, member), at, rush))
    return await _listen(link, service(None, ""), options.modbus, rush) if options.modbus else 0


def _services(link: Link) -> Callable[[str | None, str], Service]:
    """The result makes the service of one port, given its serial port and its member, where it has those."""
    if members_of(link.interface):
        return partial(Gateway, link, Members(link))
    controller = ControllerService(link)
    return lambda serial_port, _: Port(link, controller, serial_port)


async def _listen(link: Link, service: Service, endpoint: Endpoint, rush: Rush | None) -> int:
    options = link.options
    networks = tuple(ipaddress.ip_network(text, strict=False) for text in options.modbus_allow)
    admission = Admission(networks, options.modbus_connections, options.modbus_idle)
    kind = RtuConnection if options.modbus_rtu_frames else Connection
    port = await TcpServer(service, admission, kind, rush).listen(*endpoint)
    if not networks and not is_loopback(endpoint[0]):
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
