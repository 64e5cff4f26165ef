"""A TCP port with units behind it, whose replies a test may spoil."""

import struct
import time
from contextlib import suppress

from tests.field.devices import TcpDevice
from tests.protocols.modbus.wire import rtu_frame, tcp_frame


class Gateway(TcpDevice):
    """It answers one request after the other. A unit that it does not have is silent."""

    def __init__(self, units, rtu=False):
        self.units, self._is_rtu = units, rtu
        self.asked = []  # each request's unit, and the seconds since the connection opened and since the last reply
        self.pieces = lambda frame: [frame]  # what it sends for a reply; None among them hangs up
        self.echoes = False
        super().__init__(None)

    def _serve(self, connection):
        opened = replied = time.monotonic()
        with suppress(OSError, struct.error, IndexError), connection, connection.makefile("rb") as stream:
            while self.is_on:
                transaction, unit, request = self._read_rtu(stream) if self._is_rtu else self._read_tcp(stream)
                self.asked.append((unit, time.monotonic() - opened, time.monotonic() - replied))
                if self.echoes:
                    connection.sendall(rtu_frame(request, unit))
                if self.is_on and unit in self.units and (reply := self.units[unit].answer(request)):
                    frame = rtu_frame(reply, unit) if self._is_rtu else tcp_frame(reply, transaction, unit)
                    for piece in self.pieces(frame):
                        if piece is None:
                            return
                        replied = time.monotonic()
                        connection.sendall(piece)

    def _read_tcp(self, stream):
        transaction, _, length, unit = struct.unpack(">HHHB", stream.read(7))
        return transaction, unit, stream.read(length - 1)

    def _read_rtu(self, stream):
        frame = stream.read(8)
        frame += stream.read(frame[6] + 1) if frame[1] in (15, 16) else stream.read(2 * (frame[1] == 22))
        assert rtu_frame(frame[1:-2], frame[0]) == frame
        return 0, frame[0], frame[1:-2]
