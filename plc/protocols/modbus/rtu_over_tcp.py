"""A TCP connection that carries RTU frames."""

from __future__ import annotations

import asyncio

from plc.protocols.modbus.rtu_frames import build_frame
from plc.protocols.modbus.rtu_stream import RtuStream
from plc.protocols.modbus.service import BROADCAST, LineEvent
from plc.protocols.modbus.tcp import MBAP, Connection, TcpServer

_TCP_ADVICE = "this port runs with --modbus-framing rtu, so set the client to RTU over TCP"
_PAUSE_SECONDS = 0.05  # after which an unfinished RTU frame no longer hides a whole one behind it


class RtuConnection(Connection):
    """RTU frames over TCP, as from a serial line behind a converter. What is damaged or not ours gets no reply."""

    def __init__(self, server: TcpServer) -> None:
        super().__init__(server)
        self._stream = RtuStream(self._received, self._note_damage)
        self._pause: asyncio.TimerHandle | None = None  # pending while more of a frame may be on its way

    def data_received(self, data: bytes) -> None:
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._after_pause)
        self._received += data
        self._stream.note_segment(len(data))
        self._advance()

    def _after_pause(self) -> None:
        self._pause = None
        if not self._has_spoken and _is_tcp_frame(self._received):
            self._service.note_refusal(self._client, f"it sent a Modbus TCP frame, but {_TCP_ADVICE}")
        self._advance()
        # Otherwise a damaged frame would be counted and logged only when the next one comes.
        if not self._begun and self._stream.holds_one_damaged_frame():
            self._give_up_frame()

    def _give_up_frame(self) -> None:
        self._note_damage(bytes(self._received))
        self._received.clear()
        self._advance()

    def _note_damage(self, data: bytes) -> None:
        self._service.count(LineEvent.DAMAGED_MESSAGE)
        self._service.note_refusal(self._client, f"{len(data)} bytes were skipped: no frame with a right CRC")

    def _begin_next(self) -> bool:
        # Bytes that we have stopped reading may hold the rest of a frame.
        has_paused = self._is_ending or (self._pause is None and self._is_reading)
        if not (frame := self._stream.first_frame(has_paused)):
            return False
        unit, pdu = frame[0], frame[1:-2]
        if self._begun and not self._can_join(pdu):
            return False
        del self._received[: len(frame)]
        self._was_active = self._has_spoken = True
        if self._service.takes_rtu(unit, pdu):
            self._enqueue(0, unit, pdu, self._service.answer(unit, pdu, self._client))
            return True
        self._service.count(LineEvent.OTHER_MESSAGE)
        if unit != BROADCAST and not self._service.serves(unit):
            self._service.note_refusal(self._client, f"a request for unit {unit} gets no reply: there is no such unit")
        return True

    def _send(self, transaction: int, unit: int, pdu: bytes) -> None:
        if unit == BROADCAST:
            self._service.count(LineEvent.NO_REPLY)
        else:
            self._transport.write(build_frame(unit, pdu))


def _is_tcp_frame(data: bytearray) -> bool:
    return len(data) > MBAP.size and MBAP.unpack_from(data)[1:3] == (0, len(data) - MBAP.size + 1)
