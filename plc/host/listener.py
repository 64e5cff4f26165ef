"""How every server takes its port."""

from __future__ import annotations

import socket


def open_listener(host: str, port: int) -> socket.socket:
    """One socket, and so one port, even for a name with several addresses. `::` takes IPv4 clients too."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    both = address[0] == "::" and socket.has_dualstack_ipv6()
    return socket.create_server(address, family=family, dualstack_ipv6=both)
