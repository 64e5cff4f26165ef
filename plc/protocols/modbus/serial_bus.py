"""A serial port that sends and receives whole RTU frames, for the server and for the master."""

from __future__ import annotations

import asyncio
import errno
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import serial

from plc.host.options import SerialLine
from plc.protocols.modbus.echoes import EchoFilter
from plc.protocols.modbus.rtu_frames import Deframer, build_frame, could_be_request

_PARITIES = {"none": serial.PARITY_NONE, "even": serial.PARITY_EVEN, "odd": serial.PARITY_ODD}
_PSEUDO_TERMINAL = re.compile(r"/dev/(pts/|ttys)[0-9]+")
_BITS_A_CHARACTER = 11
_SHORTEST_SILENCE = 0.002  # the specification's 1.75 ms, in the whole milliseconds of a timer
_ADAPTER_DELAY = 0.04  # the longest pause that a USB adapter may put inside a frame
_READ_TIMEOUT, _WRITE_TIMEOUT = 0.1, 1


class SerialBus:
    """Raises OSError if the port does not open. A thread reads it, since Windows cannot poll a serial port."""

    def __init__(
        self,
        line: SerialLine,
        is_server: bool,
        on_frame: Callable[[int, bytes], None],
        on_loss: Callable[[str], None],
        on_damage: Callable[[], None] = lambda: None,
        log: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.character_time = _BITS_A_CHARACTER / line.baud
        self._silence = max(3.5 * self.character_time, _SHORTEST_SILENCE)
        self._on_frame, self._on_loss, self._on_damage = on_frame, on_loss, on_damage
        self._is_server = is_server
        self._deframer = Deframer(is_server, self._hear_damage)
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        # A pseudo-terminal gets prompt copies from scripts that repeat a write.
        is_in_doubt = not _is_pseudo_terminal(line.port)
        self._echoes = EchoFilter(is_in_doubt, lambda words: log(f"the serial port {line.port} {words}"))
        self._arrived = 0.0  # when the reader got the latest bytes, which a busy loop learns only later
        self._port = open_serial_port(line)
        self._closing = threading.Event()
        self._writing = threading.Lock()  # pyserial breaks if it is closed during a write
        self._reader = threading.Thread(target=self._read, name=f"read {line.port}", daemon=True)
        self._reader.start()

    def close(self) -> None:
        if self._closing.is_set():
            return
        if self._timer:
            self._timer.cancel()
        self._closing.set()
        with suppress(OSError):
            self._port.cancel_read()
            self._port.cancel_write()
        self._reader.join()
        with self._writing:
            self._port.close()

    async def send(self, unit: int, pdu: bytes) -> None:
        """Frames are reported only after their silence, so what answers one may be sent at once."""
        frame = build_frame(unit, pdu)
        if self._is_server:  # a master can ask the line whether it echoes, and so takes the echoes out itself
            self._echoes.begin_sending(frame, could_be_request(frame), time.monotonic())
        written = await asyncio.to_thread(self._write, frame)
        self._echoes.end_sending(written + len(frame) * self.character_time + self._silence)

    def _write(self, frame: bytes) -> float:
        with self._writing:
            self._port.write(frame)
        return time.monotonic()

    def _read(self) -> None:
        try:
            while not self._closing.is_set():
                if data := self._port.read(self._port.in_waiting or 1):
                    arrived = time.monotonic()
                    data += self._port.read(self._port.in_waiting)
                    self._loop.call_soon_threadsafe(self._receive, data, arrived)
        except OSError as error:
            self._loop.call_soon_threadsafe(self._lose, str(error))

    def _lose(self, reason: str) -> None:
        if not self._closing.is_set():
            self.close()
            self._on_loss(reason)

    def _receive(self, data: bytes, arrived: float) -> None:
        if self._closing.is_set():
            return
        if self._timer:
            self._timer.cancel()
        self._arrived = arrived
        self._deframer.add(data)
        self._timer = self._loop.call_later(self._silence, self._after_silence)

    def _after_silence(self) -> None:
        self._timer = self._loop.call_later(_ADAPTER_DELAY, lambda: self._report(self._deframer.after_long_silence()))
        self._report(self._deframer.after_silence())

    def _report(self, frames: list[bytes]) -> None:
        for frame in frames:
            if not self._echoes.is_echo(frame, self._arrived):
                self._on_frame(frame[0], frame[1:-2])

    def _hear_damage(self) -> None:
        self._echoes.hear_damage()
        self._on_damage()


def _is_pseudo_terminal(port: str) -> bool:
    return bool(_PSEUDO_TERMINAL.fullmatch(os.path.realpath(port)))


def open_serial_port(line: SerialLine) -> serial.Serial:
    # A pseudo-terminal has no parity, and may refuse to be given one.
    parity = "none" if _is_pseudo_terminal(line.port) else line.parity
    try:
        return serial.Serial(
            line.port,
            line.baud,
            parity=_PARITIES[parity],
            stopbits=line.stop_bits,
            timeout=_READ_TIMEOUT,
            write_timeout=_WRITE_TIMEOUT,
            exclusive=True,
        )
    except Exception as error:  # pyserial lets through whatever the system's terminal layer raises
        code = getattr(error, "errno", None)
        reason = "another program has it" if code == errno.EAGAIN else os.strerror(code) if code else str(error)
        raise OSError(f"cannot open the serial port {line.port}: {reason}") from None
