"""A socket between two processes of one controller, which carries messages. Sending never blocks.

On the wire a message is its length, its class's code, and its attributes' values as a pickled tuple. Pickling the
message itself would take several times as long, because pickle looks a class up by name each time.

Each end remembers the last `PagedBytes` that has passed, so the next need bring only the pages in which it differs.
"""

from __future__ import annotations

import hmac
import io
import pickle
import secrets
import socket
import struct
import sys
from typing import Any, Generic, TypeVar

from plc.host.messages import Answer, Direction, Message, Question, SocketAddress
from plc.model.paged import Image, PagedBytes

Incoming = TypeVar("Incoming")
Outgoing = TypeVar("Outgoing", bound=Message)

TOKEN_SIZE = 32
NO_PAGES = PagedBytes(0)
_HEAD = struct.Struct("<IIQ")  # the length of what follows, the class's code, and a question's number or else 0
_PAGED = 2**64 - 1  # in place of a number: the message holds changed pages
_CHUNK = 1 << 18
if sys.platform == "linux":
    _FAMILY = socket.AF_UNIX
else:
    _FAMILY = socket.AF_INET


def encode(message: Message) -> bytes:
    fields, number = (*message.__dict__.values(),), 0
    if isinstance(message, Question) and (number := message.number):
        fields = fields[:-1]  # the number was the last to be set
    data = pickle.dumps(fields, pickle.HIGHEST_PROTOCOL)
    return _HEAD.pack(len(data), message.code, number) + data


def encode_paged(message: Message, memory: PagedBytes, since: PagedBytes) -> bytes:
    """For a message that is no question and holds `memory`, to an end that has had `since`."""
    data = io.BytesIO()
    pickler = _PagePickler(data, pickle.HIGHEST_PROTOCOL)
    pickler.memory, pickler.changes = memory, (len(memory), memory.pages_since(_basis(since, len(memory))))
    pickler.dump((*message.__dict__.values(),))
    return _HEAD.pack(data.tell(), message.code, _PAGED) + data.getbuffer()


def _basis(last: PagedBytes, size: int) -> PagedBytes:
    return last if len(last) == size else PagedBytes(size)


class _PagePickler(pickle.Pickler):
    memory: PagedBytes
    changes: tuple[int, dict[int, bytes]]

    def persistent_id(self, part: object) -> object:
        return self.changes if part is self.memory else None


class _PageUnpickler(pickle.Unpickler):
    memory: PagedBytes

    def persistent_load(self, changes: tuple[int, dict[int, bytes]]) -> PagedBytes:
        self.memory = _basis(self.memory, changes[0]).with_pages(changes[1])
        return self.memory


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


def connect(address: SocketAddress, token: bytes) -> socket.socket:
    connection = socket.socket(_FAMILY)
    connection.connect(address)
    connection.sendall(token)
    return connection


class Channel(Generic[Incoming, Outgoing]):
    """The accepting side unpickles nothing until the other has shown the controller's token.

    A message that is not of the `incoming` direction closes the channel, and `error` then says so.
    """

    def __init__(self, connection: socket.socket, incoming: Direction[Incoming], expected_token: bytes = b"") -> None:
        connection.setblocking(False)
        if connection.family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self.unsent = bytearray()
        self.closed = False
        self.error = ""
        self._classes = incoming.classes
        self._expected_token = expected_token
        self._received = bytearray()
        self.pages_sent = self._pages_received = NO_PAGES

    def fileno(self) -> int:
        return self.socket.fileno()

    def send(self, message: Outgoing | Answer) -> None:
        self.unsent += encode(message)
        self.flush()

    def send_with(self, memory: Image, message: Outgoing | Answer) -> None:
        """For a message that holds this copy of memory."""
        if isinstance(memory, PagedBytes):
            since, self.pages_sent = self.pages_sent, memory
            self.send_encoded(encode_paged(message, memory, since))
        else:
            self.send(message)

    def send_encoded(self, data: bytes) -> None:
        self.unsent += data
        self.flush()

    def flush(self) -> None:
        try:
            del self.unsent[: self.socket.send(self.unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent.clear()  # `receive` sees the end

    def receive(self) -> list[Incoming]:
        """The whole messages that have come, from one read."""
        try:
            data = self.socket.recv(_CHUNK)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        if not data:
            self.closed = True
        received = self._received
        received += data
        if self._expected_token and not self._take_token():
            return []
        messages, start, size = [], 0, len(received)
        while (body := start + _HEAD.size) <= size:
            length, code, number = _HEAD.unpack_from(received, start)
            if (kind := self._classes.get(code)) is None:
                self.closed, self.error = True, f"an unknown message, with the code {code:08x}"
                break
            if body + length > size:
                break
            start = body + length
            if number == _PAGED:
                message = kind(*self._load_paged(received[body:start]))
            else:
                message = kind(*pickle.loads(received[body:start]))
                if number:
                    message.number = number
            messages.append(message)
        del received[:start]
        return messages

    def _load_paged(self, data: bytearray) -> Any:
        unpickler = _PageUnpickler(io.BytesIO(data))
        unpickler.memory = self._pages_received
        fields = unpickler.load()
        self._pages_received = unpickler.memory
        return fields

    def _take_token(self) -> bool:
        if len(self._received) < TOKEN_SIZE:
            return False
        if not hmac.compare_digest(self._received[:TOKEN_SIZE], self._expected_token):
            self.closed = True
            return False
        self._expected_token = b""
        del self._received[:TOKEN_SIZE]
        return True
