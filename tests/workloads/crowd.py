"""50 Modbus and 10 OPC UA clients, some stalling and some reconnecting, while memory and file handles are watched."""

from __future__ import annotations

import asyncio
import itertools
import struct
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil
from asyncua import Client, ua

from plc.testing.process import ServingProcess

SUBSCRIPTION = ua.CreateSubscriptionParameters(50, 600, 100, 0, True)  # every 50 ms
_READ = struct.pack(">HHHBBHH", 1, 0, 6, 1, 4, 0, 62)
_ANSWER_SIZE = 9 + 2 * 62
_MOVES = (1, 3, 4, 5, 6, 3, 5, 6, 3, 5, 6, 2)


def processes(run: ServingProcess) -> list[psutil.Process]:
    return [supervisor := psutil.Process(run.process.pid), *supervisor.children()]


def cpu_seconds(run: ServingProcess) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes(run)))


def proportional_megabytes(run: ServingProcess) -> float:
    """Of all its processes. Only Linux knows the proportional set size, so elsewhere it is the resident one."""
    memories = [process.memory_full_info() for process in processes(run)]
    return sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6


@dataclass
class Usage:
    megabytes: float  # resident, since the proportional size moves when other programs share the same libraries
    handles: int

    @staticmethod
    def of(run: ServingProcess) -> Usage:
        family = processes(run)
        handles = sum(process.num_fds() if psutil.POSIX else process.num_handles() for process in family)
        return Usage(sum(process.memory_info().rss for process in family) / 1e6, handles)


class NotificationCounter:
    count = 0

    def datachange_notification(self, *_: object) -> None:
        self.count += 1


class _Crowd:
    """Each method is one visit by one kind of client."""

    def __init__(self, run: ServingProcess, visit: float) -> None:
        self._run, self._visit = run, visit
        self.done: Counter[str] = Counter()

    async def poll(self, reads: int) -> None:
        reader, writer = await asyncio.open_connection(*self._run.modbus)
        try:
            for _ in range(reads):
                writer.write(_READ)
                player, dealer = struct.unpack_from(">HH", await reader.readexactly(_ANSWER_SIZE), 9 + 2 * 4)
                assert player + dealer == 2000
                self.done["reads"] += 1
                await asyncio.sleep(0.05)
        finally:
            writer.close()

    async def play(self) -> None:
        reader, writer = await asyncio.open_connection(*self._run.modbus)
        try:
            for move in itertools.cycle(_MOVES):
                writer.write(struct.pack(">HHHBBHHBHH", 1, 0, 11, 1, 16, 0, 2, 4, move, 5))
                assert (await reader.readexactly(12))[7] == 16
                self.done["commands"] += 1
                await asyncio.sleep(0.1)
        finally:
            writer.close()

    async def stall_modbus(self) -> None:
        """Asks for far more than the sockets hold, and reads none of it."""
        _, writer = await asyncio.open_connection(*self._run.modbus, limit=1024)
        try:
            writer.write(_READ * 50_000)
            await asyncio.sleep(self._visit)
            self.done["stalls"] += 1
        finally:
            writer.transport.abort()

    async def subscribe(self, seconds: float, stalls: bool) -> None:
        client = Client(self._run.opcua, timeout=60, watchdog_intervall=3600)
        await client.connect()
        transport, counter = client.uaclient.protocol.transport, NotificationCounter()
        try:
            subscription = await client.create_subscription(SUBSCRIPTION, counter)
            names = ("phase", "player_cards", "dealer_cards", "refused", "$system.scans")
            await subscription.subscribe_data_change([client.get_node(f"ns=2;s={n}") for n in names], queuesize=100)
            if stalls:
                transport.pause_reading()
            await asyncio.sleep(seconds)
            self.done.update(sessions=1, notifications=counter.count)
        finally:
            if stalls:
                transport.abort()
            with suppress(Exception):
                await asyncio.wait_for(client.disconnect(), 1 if stalls else 30)

    def visits(self) -> list[Callable[[], Awaitable[None]]]:
        forever, visit = 10**9, self._visit
        return [
            self.play,
            *[lambda: self.poll(forever)] * 34,
            *[lambda: self.poll(10)] * 10,
            *[self.stall_modbus] * 5,
            *[lambda: self.subscribe(forever, False)] * 5,
            *[lambda: self.subscribe(visit / 2, False)] * 3,
            *[lambda: self.subscribe(visit, True)] * 2,
        ]


async def _repeat(visit: Callable[[], Awaitable[None]]) -> None:
    while True:
        await visit()


async def soak(run: ServingProcess, seconds: float, samples: int) -> tuple[list[Usage], Counter[str]]:
    """Any client's error ends it."""
    crowd, usage = _Crowd(run, visit=seconds / 60 + 1), []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(_repeat(visit)) for visit in crowd.visits()]
        for _ in range(samples):
            await asyncio.sleep(seconds / samples)
            usage.append(await asyncio.to_thread(Usage.of, run))
        while not all(crowd.done[kind] for kind in ("reads", "commands", "stalls", "notifications", "sessions")):
            await asyncio.sleep(0.1)
        for task in tasks:
            task.cancel()
    return usage, crowd.done
