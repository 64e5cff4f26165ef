"""The ways to a device: a TCP connection of its own, or a serial line that it shares. Each opens when first needed."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import NamedTuple

from plc.core.field_places import Route, station_of
from plc.core.registers.pdus import EXCEPTION_FLAG
from plc.host.options import SerialLine
from plc.model.program import Device
from plc.model.values import SECOND, format_duration, parse_endpoint
from plc.protocols.modbus.serial_bus import SerialBus
from plc.protocols.modbus.tcp import LENGTHS, MBAP

_FRAMING_BYTES = 2 * (3 + 4)  # the unit, the CRC and the silence, both ways


class LinkLost(Exception):
    """The device cannot be reached, or does not speak Modbus. The message says which."""


class Line(ABC):
    """Those who ask take turns."""

    def __init__(self) -> None:
        self._is_closed = False
        self._turn = asyncio.Lock()
        self._under_way: asyncio.Task[bytes] | None = None

    async def exchange(self, device: Device, pdu: bytes, reply_size: int) -> bytes:
        """Sends a request and gives the reply, or raises `LinkLost`.

        A request that has begun keeps the line even if its caller is cancelled, so no later one can overtake it or
        collide with its reply.
        """
        await self._turn.acquire()
        self._under_way = asyncio.create_task(self._try_exchange(device, pdu, reply_size))
        self._under_way.add_done_callback(self._end_turn)
        return await asyncio.shield(self._under_way)

    def _end_turn(self, task: asyncio.Task[bytes]) -> None:
        self._turn.release()
        if not task.cancelled():
            task.exception()  # or asyncio would log one that has no caller left

    async def _try_exchange(self, device: Device, pdu: bytes, reply_size: int) -> bytes:
        if self._is_closed:
            raise LinkLost("the line is closed")
        try:
            return await self._exchange(device, pdu, reply_size)
        except TimeoutError:
            raise LinkLost(f"no answer in {format_duration(device.timeout)}") from None
        except EOFError:
            raise LinkLost("it closed the connection") from None
        except ConnectionRefusedError:
            raise LinkLost("it refuses the connection") from None
        except (OSError, UnicodeError) as error:
            raise LinkLost(str(getattr(error, "strerror", None) or error)) from None

    def close(self) -> None:
        """Nobody may be waiting for a reply."""
        self._is_closed = True
        if self._under_way:
            self._under_way.cancel()  # or it would connect again, and repeat a stale write
        self._disconnect()

    @abstractmethod
    async def _exchange(self, device: Device, pdu: bytes, reply_size: int) -> bytes: ...

    @abstractmethod
    def _disconnect(self) -> None: ...


class TcpLine(Line):
    def __init__(self, endpoint: str) -> None:
        super().__init__()
        self._endpoint = parse_endpoint(endpoint)
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._transaction = 0

    async def _exchange(self, device: Device, pdu: bytes, reply_size: int) -> bytes:
        try:
            async with asyncio.timeout(device.timeout / SECOND):
                if self._streams:
                    try:
                        return await self._ask(*self._streams, device.unit, pdu)
                    except (OSError, EOFError):  # devices close idle connections, which is no lost link
                        self._disconnect()
                self._streams = await asyncio.open_connection(*self._endpoint)
                return await self._ask(*self._streams, device.unit, pdu)
        except BaseException:
            self._disconnect()  # so that a late reply cannot be taken for the next one
            raise

    async def _ask(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, unit: int, pdu: bytes) -> bytes:
        if writer.is_closing():
            raise EOFError
        self._transaction = (self._transaction + 1) % 65_536
        writer.write(MBAP.pack(self._transaction, 0, len(pdu) + 1, unit) + pdu)
        while True:
            transaction, protocol, length, _ = MBAP.unpack(await reader.readexactly(MBAP.size))
            if protocol or length not in LENGTHS:
                raise LinkLost("its reply is not Modbus TCP")
            reply = await reader.readexactly(length - 1)
            if transaction == self._transaction:
                return reply

    def _disconnect(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        self._streams = None


class RtuLine(Line):
    def __init__(self) -> None:
        super().__init__()
        self._settings: SerialLine | None = None
        self._bus: SerialBus | None = None
        self._awaited: tuple[int, int, asyncio.Future[bytes]] | None = None  # a unit, a function and their reply

    async def _exchange(self, device: Device, pdu: bytes, reply_size: int) -> bytes:
        settings = SerialLine(device.rtu or "", device.baud, device.parity, device.stop_bits)
        if settings != self._settings:  # around an online change
            self._disconnect()
            self._settings = settings
        bus = self._bus = self._bus or SerialBus(settings, False, self._hear, self._lose)
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._awaited = device.unit, pdu[0], reply
        # On a slow line the bytes alone may take longer than the timeout.
        on_the_wire = (len(pdu) + reply_size + _FRAMING_BYTES) * bus.character_time
        try:
            async with asyncio.timeout(device.timeout / SECOND + on_the_wire):
                await bus.send(device.unit, pdu)
                return await reply
        finally:
            self._awaited = None
            reply.cancel()

    def _hear(self, unit: int, pdu: bytes) -> None:
        if self._awaited and self._awaited[:2] == (unit, pdu[0] & ~EXCEPTION_FLAG) and not self._awaited[2].done():
            self._awaited[2].set_result(pdu)

    def _lose(self, reason: str) -> None:
        """The request under way runs into its timeout, and the next one opens the port again."""
        self._bus = None

    def _disconnect(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None


class LineKey(NamedTuple):
    """Equal for devices that share a line."""

    route: Route
    owner: str  # on TCP, the device's name


def line_key(device: Device) -> LineKey:
    return LineKey(station_of(device).route, "" if device.rtu else device.name)


def new_line(device: Device) -> Line:
    return RtuLine() if device.rtu else TcpLine(device.tcp or "")


class Lines:
    """The lines in use. A change of program opens no second connection to a device, which may take only one."""

    def __init__(self) -> None:
        self._lines: dict[LineKey, Line] = {}

    def assign(self, devices: Iterable[Device]) -> dict[Device, Line]:
        """A renamed device takes over the connection that it had."""
        keys = {device: line_key(device) for device in devices}
        for device, key in keys.items():
            if key not in self._lines:
                free = [each for each in self._lines if each.route == key.route and each not in keys.values()]
                self._lines[key] = self._lines.pop(free[0]) if free else new_line(device)
        return {device: self._lines[key] for device, key in keys.items()}

    def borrow(self, device: Device) -> Line:
        """For a device of an earlier program: its own line, or else any that goes the same way."""
        key = line_key(device)
        alike = (line for each, line in self._lines.items() if each.route == key.route)
        return self._lines.get(key) or next(alike, None) or self._lines.setdefault(key, new_line(device))

    def keep_only(self, used: Collection[Line]) -> None:
        for key in [key for key, line in self._lines.items() if line not in used]:
            self._lines.pop(key).close()
