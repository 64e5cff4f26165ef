"""The ports that a run listens on."""

from __future__ import annotations

import errno

from plc.host.listener import open_listener
from plc.host.options import Endpoint, RunOptions
from plc.model.diagnostics import PlcError
from plc.model.values import format_endpoint

SCHEMES = {"modbus": "", "opcua": "opc.tcp://", "web": "http://"}
_ADVICE = {
    errno.EADDRINUSE: "Stop the program that has it, or use --{role} HOST:PORT (port 0 picks a free one)",
    errno.EACCES: "Ports below 1024 need privileges",
    errno.EADDRNOTAVAIL: "That is no address of this machine",
}


def endpoints(options: RunOptions) -> dict[str, Endpoint]:
    return {role: endpoint for role in SCHEMES if (endpoint := getattr(options, role))}


def address(role: str, endpoint: Endpoint | None) -> str:
    return SCHEMES[role] + format_endpoint(*endpoint) if endpoint else "off"


def cannot_listen(role: str, endpoint: Endpoint | None, error: Exception) -> PlcError:
    where = f"listen on {format_endpoint(*endpoint)}" if endpoint else "start"
    cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
    advice = _ADVICE.get(getattr(error, "errno", 0), "").format(role=role)
    return PlcError(f"the {role} server cannot {where}: {cause}. {advice}".rstrip())


def check_ports(options: RunOptions) -> None:
    """Finds a busy port before the run has touched any file."""
    for role, (host, port) in endpoints(options).items():
        try:
            open_listener(host, port).close()
        except (OSError, UnicodeError) as error:
            raise cannot_listen(role, (host, port), error) from None
