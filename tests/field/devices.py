"""Field devices for the tests: one model, behind a socket or on a serial line."""

import socket
import struct
import threading
from contextlib import suppress

from tests.protocols.modbus.wire import Pty, refusal, registers, rtu_frame, tcp_frame

_TABLES = {1: "coil", 2: "discrete", 3: "holding", 4: "input", 5: "coil", 6: "holding", 15: "coil", 16: "holding"}


class Device:
    """It has only the addresses that it is given, by table: `Device(input={0: 5})`."""

    def __init__(self, **tables):
        self.coil, self.discrete, self.holding, self.input = (dict(tables.get(_TABLES[n], {})) for n in (1, 2, 3, 4))
        self.requests = []  # each a function, an address and a quantity
        self.writes = []  # each a table, an address and a value
        self.refused_functions = set()
        self.tamper = lambda reply: reply  # None is no reply

    def answer(self, request):
        function, start, count = struct.unpack_from(">BHH", request)
        count = 1 if function in (5, 6) else count
        self.requests.append((function, start, count))
        table, addresses = getattr(self, _TABLES[function]), range(start, start + count)
        if function in self.refused_functions:
            return refusal(request, 1)
        values = [table.get(address) for address in addresses]
        if None in values:
            return self.tamper(refusal(request, 2))
        if function <= 4:
            packed = sum(bit << at for at, bit in enumerate(values)) if function <= 2 else 0
            data = packed.to_bytes((count + 7) // 8, "little") if function <= 2 else registers(*values)
            return self.tamper(bytes([function, len(data)]) + data)
        for address, value in zip(addresses, _written(request, count), strict=True):
            table[address] = value
            self.writes.append((_TABLES[function], address, value))
        return self.tamper(request[:5])


def _written(request, count):
    if request[0] == 5:
        return [{b"\xff\0": 1, b"\0\0": 0}[request[3:]]]
    if request[0] == 15:
        return [int.from_bytes(request[6:], "little") >> at & 1 for at in range(count)]
    return struct.unpack(f">{count}H", request[3 if request[0] == 6 else 6 :])


class TcpDevice:
    def __init__(self, device):
        self.device, self.is_on, self.accepted = device, True, 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = "{}:{}".format(*self._listener.getsockname())
        self._connections = []
        threading.Thread(target=self._accept, daemon=True).start()

    def hang_up(self):
        while self._connections:
            with suppress(OSError):
                self._connections.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.hang_up()

    def _accept(self):
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                self._connections.append(connection)
                self.accepted += 1
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection):
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            while len(header := stream.read(7)) == 7 and self.is_on:
                transaction, _, length, unit = struct.unpack(">HHHB", header)
                if reply := self.device.answer(stream.read(length - 1)):
                    connection.sendall(tcp_frame(reply, transaction, unit))


class RtuDevices:
    """Units on one line."""

    def __init__(self, units):
        self.units, self.line, self.damaged = units, Pty(), []
        self.before_reply, self.echoes = b"", False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        self._closing.set()
        self._thread.join()
        self.line.close()

    def _serve(self):
        while not self._closing.is_set():
            if self.line.stays_silent(0.05):
                continue
            frame = self.line.take(8)
            frame += self.line.take(frame[6] + 1) if frame[1] in (15, 16) else b""
            frame += self.line.take(2) if frame[1] == 22 else b""
            if self.echoes:
                self.line.send(frame)
            if rtu_frame(frame[1:-2], frame[0]) != frame:
                self.damaged.append(frame)
            elif frame[0] in self.units and (reply := self.units[frame[0]].answer(frame[1:-2])):
                self.line.send(self.before_reply + rtu_frame(reply, frame[0]))
