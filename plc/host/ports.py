"""The ports that a run listens on."""

from __future__ import annotations

import errno
from dataclasses import replace

from plc.host.listener import open_listener
from plc.host.options import Endpoint, RunOptions
from plc.host.roles import ProcessRole
from plc.model.diagnostics import PlcError
from plc.model.values import format_endpoint

SCHEMES = {ProcessRole.MODBUS: "", ProcessRole.OPCUA: "opc.tcp://", ProcessRole.WEB: "http://"}
_ADVICE = {
    errno.EADDRINUSE: "Stop the program that has it, or use --{role} HOST:PORT (port 0 picks a free one)",
    errno.EACCES: "Ports below 1024 need privileges",
    errno.EADDRNOTAVAIL: "That is no address of this machine",
}


def endpoints(options: RunOptions) -> dict[ProcessRole, Endpoint]:
    """Of the servers that are switched on."""
    given = {ProcessRole.MODBUS: options.modbus, ProcessRole.OPCUA: options.opcua, ProcessRole.WEB: options.web}
    return {role: endpoint for role, endpoint in given.items() if endpoint}


def with_port(options: RunOptions, role: ProcessRole, port: int) -> RunOptions:
    """Puts in the port that a server got, so that one which asked for port 0 comes back on the same after a restart."""
    at = {each: (host, port if each is role else old) for each, (host, old) in endpoints(options).items()}
    return replace(
        options, modbus=at.get(ProcessRole.MODBUS), opcua=at.get(ProcessRole.OPCUA), web=at.get(ProcessRole.WEB)
    )


def address(role: ProcessRole, endpoint: Endpoint | None) -> str:
    return SCHEMES[role] + format_endpoint(*endpoint) if endpoint else "off"


def cause_of(error: Exception) -> str:
    """Without the address that Python adds, which the message gives itself."""
    return str(getattr(error, "strerror", None) or error).partition(" (while")[0]


def cannot_listen(role: ProcessRole, endpoint: Endpoint | None, error: Exception) -> PlcError:
    where = f"listen on {format_endpoint(*endpoint)}" if endpoint else "start"
    advice = _ADVICE.get(getattr(error, "errno", 0), "").format(role=role)
    return PlcError(f"the {role} server cannot {where}: {cause_of(error)}. {advice}".rstrip())


def check_ports(options: RunOptions) -> None:
    """Finds a busy port before the run has touched any file."""
    for role, (host, port) in endpoints(options).items():
        try:
            open_listener(host, port).close()
        except (OSError, UnicodeError) as error:
            raise cannot_listen(role, (host, port), error) from None
