"""From `plc run blackjack` to its ready line on a second start, against a bare asyncua server's start."""

from __future__ import annotations

import asyncio
import compileall
import statistics
import time

from asyncua import Client, ua

import plc
from benchmarks.plain_asyncua import plain_server
from benchmarks.rows import Options, Row, compare
from plc.testing.process import ServingProcess


async def _read(url: str, node: str) -> object:
    client = Client(url, timeout=60)
    client.session_timeout = 600_000
    async with client:
        return await client.get_node(node).read_value()


def _our_start() -> float:
    started = time.perf_counter()
    with ServingProcess.run("blackjack") as run:
        took = time.perf_counter() - started
        assert asyncio.run(_read(run.opcua, "ns=2;s=player_chips")) == 1000
    return took


def _their_start() -> float:
    started = time.perf_counter()
    with plain_server() as url:
        took = time.perf_counter() - started
        assert asyncio.run(_read(url, f"i={ua.ObjectIds.Server_ServerStatus_State}")) == ua.ServerState.Running
    return took


def measure(options: Options) -> list[Row]:
    compileall.compile_dir(plc.__path__[0], quiet=2)  # as pip has done for the peer, and does for an installed copy
    _our_start()  # fills the caches
    starts = [(_our_start(), _their_start()) for _ in range(1 if options.quick else 5)]
    ours, theirs = map(statistics.median, zip(*starts, strict=True))
    return [compare("`plc run blackjack` to its ready line, second start", "s", ours, "asyncua", theirs, at_least=1)]
