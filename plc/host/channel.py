"""Messages between the processes of one controller. Sending never blocks."""

from __future__ import annotations

import hmac
import pickle
import secrets
import socket
import struct
import sys
from typing import Any

Message = tuple[Any, ...]  # its kind, then its arguments
SocketAddress = bytes | tuple[str, int]

TOKEN_SIZE = 32
_LENGTH = struct.Struct("<I")
_CHUNK = 1 << 18
if sys.platform == "linux":
    _FAMILY = socket.AF_UNIX
else:
    _FAMILY = socket.AF_INET


def encode(*message: Any) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def listen() -> socket.socket:
    """On Linux an abstract socket, which leaves no file behind; elsewhere loopback."""
    if sys.platform == "linux":
        listener = socket.socket(_FAMILY)
        listener.bind(f"\0kvint-plc-{secrets.token_hex(8)}")
        listener.listen()
    else:
        listener = socket.create_server(("127.0.0.1", 0))
    listener.setblocking(False)
    return listener


class Channel:
    """The accepting side unpickles nothing until the other has shown the controller's token."""

    def __init__(self, connection: socket.socket, expected_token: bytes = b"") -> None:
        connection.setblocking(False)
        if connection.family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self.backlog = bytearray()
        self.closed = False
        self._expected = expected_token
        self._received = bytearray()

    @staticmethod
    def connect(address: SocketAddress, token: bytes) -> Channel:
        connection = socket.socket(_FAMILY)
        connection.connect(address)
        connection.sendall(token)
        return Channel(connection)

    def fileno(self) -> int:
        return self.socket.fileno()

    def send(self, *message: Any) -> None:
        self.send_encoded(encode(*message))

    def send_encoded(self, data: bytes) -> None:
        self.backlog += data
        self.flush()

    def flush(self) -> None:
        try:
            del self.backlog[: self.socket.send(self.backlog)]
        except BlockingIOError:
            pass
        except OSError:
            self.backlog.clear()  # `receive` sees the end

    def receive(self) -> list[Message]:
        """The whole messages that have come, from one read."""
        try:
            data = self.socket.recv(_CHUNK)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        self.closed = not data
        received = self._received
        received += data
        if self._expected:
            if len(received) < TOKEN_SIZE:
                return []
            if not hmac.compare_digest(received[:TOKEN_SIZE], self._expected):
                self.closed = True
                return []
            self._expected = b""
            del received[:TOKEN_SIZE]
        messages, start = [], 0
        while len(received) >= start + 4 and len(received) >= (
            end := start + 4 + _LENGTH.unpack_from(received, start)[0]
        ):
            messages.append(pickle.loads(received[start + 4 : end]))
            start = end
        del received[:start]
        return messages
