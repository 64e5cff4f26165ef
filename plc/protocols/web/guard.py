"""Keeps foreign web pages out: the Host and Origin checks, and the headers of every reply."""

from __future__ import annotations

import ipaddress
import socket
from urllib.parse import urlsplit

from aiohttp import web

from plc.host.options import RunOptions
from plc.protocols.access import is_loopback
from plc.protocols.web.messages import ApiError

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Guard:
    def __init__(self, options: RunOptions, host: str) -> None:
        own = () if is_loopback(host) else (socket.gethostname(),)
        self._names = {_plain(name) for name in ("localhost", host, *own, *options.hostnames)}

    def check(self, request: web.Request) -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host is not None and not self._is_ours(host):
            advice = "to serve it, start the controller with --hostname"
            raise ApiError("forbidden", f"'{host[:100]}' is not a name of this controller; {advice}")
        if origin is not None and not _is_same_site(origin, host or ""):
            raise ApiError("forbidden", f"a page from {origin[:100]} may not use this controller")

    def _is_ours(self, host: str) -> bool:
        """Any IP address is accepted, because a foreign page can pass for this server only under a name of its own."""
        name = _split(f"//{host}")[1]
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name in self._names
        return True


def _is_same_site(origin: str, host: str) -> bool:
    """The scheme may differ from ours, since a proxy in front can speak HTTPS."""
    scheme, name, port = _split(origin)
    return scheme in _DEFAULT_PORTS and bool(name) and (name, port) == _split(f"{scheme}://{host}")[1:]


def _split(url: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(url)
        name = "" if "@" in parts.netloc else _plain(parts.hostname or "")
        return parts.scheme, name, parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return "", "", None


def _plain(name: str) -> str:
    return name.lower().rstrip(".")


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers["Server"] = "kvint-plc"
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
