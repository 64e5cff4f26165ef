"""The way to one or more devices, which carries one request at a time."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from plc.model.program import Device
from plc.model.values import SECOND
from plc.protocols.field.echoes import Echoes
from plc.protocols.field.question import LinkLost, NoReply, Question, Reply


class Line(ABC):
    """It opens when it is first needed. Those who ask take turns."""

    def __init__(self) -> None:
        self.openings = 0
        self.longest_probe: int | None = None  # in nanoseconds, where there is no time for a whole timeout
        self._echoes = Echoes()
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
            if probe := self._echoes.probe_before(question):
                await self._probe(probe)
            reply = await self._exchange(question)
            self._echoes.note_reply()
        except NoReply:
            self._echoes.note_silence(others_answer=bool(self._answering - {device.unit}))
            raise
        except (OSError, EOFError, UnicodeError) as error:
            self._echoes.forget()
            raise _loss(error, question) from None
        finally:
            self._ended_at, self._gap_after = time.monotonic(), device.request_gap
            self._held[device.unit] = self._ended_at - began
            (self._answering.add if reply else self._answering.discard)(device.unit)
        return reply

    async def _probe(self, probe: Question) -> None:
        """A device may answer no reads, or hang up on them, and still take writes."""
        device = probe.device
        timeout = min(device.timeout, self.longest_probe or device.timeout)
        try:
            await self._exchange(probe._replace(device=replace(device, timeout=timeout)))
        except (NoReply, EOFError):
            self._echoes.note_silence(others_answer=False)
        else:
            self._echoes.note_reply()
        await asyncio.sleep(device.request_gap / SECOND)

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


def _loss(error: Exception, question: Question) -> LinkLost:
    if isinstance(error, TimeoutError):
        return question.no_reply()
    if isinstance(error, EOFError):
        return LinkLost("it closed the connection")
    if isinstance(error, ConnectionRefusedError):
        return LinkLost("it refuses the connection")
    return LinkLost(str(getattr(error, "strerror", None) or error))
