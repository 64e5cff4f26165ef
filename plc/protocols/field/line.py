"""The way to one or more devices, which carries one request at a time."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from plc.model.program import Device
from plc.model.values import SECOND, format_duration


class LinkLost(Exception):
    """The device cannot be reached, or does not speak Modbus. The message says which."""


class NoReply(LinkLost):
    """The request ran into its timeout."""


class Unconfirmed(LinkLost):
    """The device closed its connection in place of replying, and may or may not have carried the request out."""


class Question(NamedTuple):
    device: Device
    pdu: bytes
    reply_size: int
    is_repeatable: bool = True  # whether it does no harm if it arrives twice

    def no_reply(self, remark: str = "") -> NoReply:
        return NoReply(f"no answer in {format_duration(self.device.timeout)}{remark}")


class Reply(NamedTuple):
    pdu: bytes
    seconds: float  # from the sending of the request


class Line(ABC):
    """It opens when it is first needed. Those who ask take turns."""

    def __init__(self) -> None:
        self.openings = 0
        self._units: set[int] = set()
        self._answering: set[int] = set()  # the units that answered their last request
        self._connect_delay = 0.0
        self._is_closed = self._is_opening = False
        self._turn = asyncio.Lock()
        self._under_way: asyncio.Task[Reply] | None = None
        self._ended_at, self._gap_after = 0.0, 0  # of the last request
        self._held: dict[int, float] = {}  # for how many seconds each unit's last request held the line
        self._retries_from = 0.0

    def serve(self, devices: Sequence[Device]) -> None:
        self._units = {device.unit for device in devices}
        self._answering &= self._units
        self._connect_delay = max(device.connect_delay for device in devices) / SECOND

    def book_retry(self, device: Device, pause: float) -> float:
        """The moment at which a lost unit may be tried again. A try at a silent one holds the line for a timeout, so
        the tries of all such units are spread out, and those that answer keep half of the line's time."""
        now, held = time.monotonic(), self._held.get(device.unit, 0.0)
        if not self._answering - {device.unit}:
            return now + pause
        moment = max(now + max(pause, held), self._retries_from)
        self._retries_from = moment + 2 * held
        return moment

    async def exchange(self, question: Question) -> Reply:
        """Sends a request and gives the reply, or raises `LinkLost`.

        A request that has begun keeps the line even if its caller is cancelled, so no later one can overtake it or
        collide with its reply.
        """
        if self._is_opening:
            self._refuse_long_wait(question.device)
        await self._turn.acquire()
        self._under_way = asyncio.create_task(self._try_exchange(question))
        self._under_way.add_done_callback(self._end_turn)
        return await asyncio.shield(self._under_way)

    def _end_turn(self, task: asyncio.Task[Reply]) -> None:
        self._turn.release()
        if not task.cancelled():
            task.exception()  # or asyncio would log one that has no caller left

    async def _try_exchange(self, question: Question) -> Reply:
        if self._is_closed:
            raise LinkLost("the line is closed")
        device = question.device
        while (left := self._ended_at + max(self._gap_after, device.request_gap) / SECOND - time.monotonic()) > 0:
            await asyncio.sleep(left)
        began, reply = time.monotonic(), None
        try:
            reply = await self._exchange(question)
        except TimeoutError:
            raise question.no_reply() from None
        except EOFError:
            raise LinkLost("it closed the connection") from None
        except ConnectionRefusedError:
            raise LinkLost("it refuses the connection") from None
        except (OSError, UnicodeError) as error:
            raise LinkLost(str(getattr(error, "strerror", None) or error)) from None
        finally:
            self._ended_at, self._gap_after = time.monotonic(), device.request_gap
            self._held[device.unit] = self._ended_at - began
            (self._answering.add if reply else self._answering.discard)(device.unit)
        return reply

    def _refuse_long_wait(self, device: Device) -> None:
        """Before the line opens again. A device's readings must not stay good through a long `connect_delay`."""
        if device.unit in self._answering and self._connect_delay > max(device.timeout, device.poll) / SECOND:
            self._answering.discard(device.unit)
            raise LinkLost("it closed the connection")

    async def _after_opening(self) -> None:
        self.openings += 1
        if self._connect_delay:
            self._is_opening = True
            await asyncio.sleep(self._connect_delay)
            self._is_opening = False

    def close(self) -> None:
        """Nobody may be waiting for a reply."""
        self._is_closed = True
        if self._under_way:
            self._under_way.cancel()  # or it would connect again, and repeat a stale write
        self._disconnect()

    @abstractmethod
    async def _exchange(self, question: Question) -> Reply: ...

    @abstractmethod
    def _disconnect(self) -> None: ...
