"""Raw Modbus for the tests, written from the specification and sharing no code with the product."""

import os
import select
import socket
import struct
import tty
from pathlib import Path

BENCH = Path(__file__).with_name("bench.yaml")
PATIENCE = 30


def pdu(function, *words, data=None):
    tail = b"" if data is None else bytes([len(data)]) + data
    return bytes([function]) + registers(*words) + tail


def registers(*words):
    return struct.pack(f">{len(words)}H", *words)


def write_registers(address, data):
    return pdu(16, address, len(data) // 2, data=data)


def write_coils(address, bits):
    packed = sum(bit << position for position, bit in enumerate(bits)).to_bytes((len(bits) + 7) // 8, "little")
    return pdu(15, address, len(bits), data=packed)


def refusal(request, code):
    return bytes([request[0] | 0x80, code])


def tcp_frame(request, transaction=1, unit=1, protocol=0):
    return struct.pack(">HHHB", transaction, protocol, len(request) + 1, unit) + request


def rtu_frame(request, unit=1):
    body, crc = bytes([unit]) + request, 0xFFFF
    for byte in body:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return body + crc.to_bytes(2, "little")


class Client:
    def __init__(self, endpoint, source=None, unit=1):
        self.socket = socket.create_connection(endpoint, PATIENCE, source and (source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unit = unit

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, *requests):
        """In one segment, with transactions counted from 1."""
        self.socket.sendall(b"".join(tcp_frame(each, number, self.unit) for number, each in enumerate(requests, 1)))

    def _take(self, size):
        data = b""
        while len(data) < size:
            if not (more := self.socket.recv(size - len(data))):
                raise ConnectionResetError
            data += more
        return data

    def receive(self):
        """The transaction, the unit and the PDU."""
        transaction, protocol, length, unit = struct.unpack(">HHHB", self._take(7))
        assert protocol == 0
        return transaction, unit, self._take(length - 1)

    def replies(self, count):
        received = [self.receive() for _ in range(count)]
        assert [each[:2] for each in received] == [(number, self.unit) for number in range(1, count + 1)]
        return [each[2] for each in received]

    def ask(self, request):
        self.send(request)
        return self.replies(1)[0]

    def write(self, request):
        assert self.ask(request) == (request if request[0] == 22 else request[:5])

    def data(self, function, address, count):
        reply = self.ask(pdu(function, address, count))
        assert reply[:2] == bytes([function, len(reply) - 2]), reply.hex()
        return reply[2:]

    def words(self, function, address, count=1):
        return list(struct.unpack(f">{count}H", self.data(function, address, count)))

    def bits(self, function, address, count=1):
        packed = int.from_bytes(self.data(function, address, count), "little")
        assert packed >> count == 0
        return [packed >> position & 1 for position in range(count)]

    def scans(self):
        return int.from_bytes(self.data(4, 9002, 2))

    def is_closed(self):
        """Waits for the server's next move."""
        try:
            return self.socket.recv(1) == b""
        except ConnectionError:
            return True

    def is_served(self):
        try:
            return self.ask(pdu(4, 9012, 2)) == b"\4\4\1\2\3\4"
        except ConnectionError:
            return False


class Pty:
    """`path` is a serial port for the product, and this is the rest of the bus."""

    def __init__(self):
        self.ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        self.path = os.ttyname(self._theirs)

    def close(self):
        os.close(self.ours)
        os.close(self._theirs)

    def send(self, data):
        os.write(self.ours, data)

    def stays_silent(self, seconds=0.01):
        return not select.select([self.ours], [], [], seconds)[0]

    def take(self, size):
        data = b""
        while len(data) < size:
            assert not self.stays_silent(PATIENCE), f"only {data.hex()} came"
            data += os.read(self.ours, size - len(data))
        return data

    def expect(self, reply, unit=1):
        assert self.take(len(reply) + 3).hex() == rtu_frame(reply, unit).hex()
