"""Loads edited programs into a controller under play, and checks that no scan is skipped and no client dropped."""

from __future__ import annotations

import asyncio
import csv
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asyncua import Client

from plc import Controller
from plc.client.http_client import WebClient
from plc.core.recording.file import project_to_json
from plc.frontend import loader
from plc.testing.process import ServingProcess
from tests.workloads.crowd import SUBSCRIPTION
from tests.workloads.shadowed_game import ShadowedGame

SEED = 6


def _edited(version: int) -> dict:
    """Blackjack with some more blocks before all the others, which moves every signal, and a tag for the version."""
    sources = loader.load("blackjack").program.sources
    padding = "".join(f"  padding{n}: {{type: TON, in: true, pt: 1s}}\n" for n in range(version % 4))
    text = sources.text(sources.entry).replace("\nblocks:\n", f"\nblocks:\n{padding}", 1)
    text = text.replace("\noutputs:\n", f"\noutputs:\n  version: {{from: DINT#{version}}}\n", 1)
    sources.files[sources.entry] = text.encode()
    return project_to_json(sources, {}, None)


def _play(run: ServingProcess, done: threading.Event) -> int:
    """The client reconnects after an error, but the error would end the game."""
    game = ShadowedGame(SEED)
    with Controller.connect(run.modbus_url, "blackjack") as controller:
        game.join(controller)
        while not done.is_set() or not game.commands:
            game.play_one(controller)
    return game.commands


class _Versions:
    def __init__(self) -> None:
        self.seen: asyncio.Queue[int] = asyncio.Queue()

    def datachange_notification(self, _node: object, value: int, _data: object) -> None:
        self.seen.put_nowait(value)


async def _change(run: ServingProcess, changes: int) -> None:
    """One OPC UA subscription must see every version."""
    with WebClient(run.web, run.token, timeout=60) as web:
        await asyncio.to_thread(web.load, _edited(1))
        async with Client(run.opcua, timeout=60) as client:
            subscription = await client.create_subscription(SUBSCRIPTION, versions := _Versions())
            await subscription.subscribe_data_change(client.get_node("ns=2;s=version"), queuesize=10)
            for version in range(1, changes + 1):
                if version > 1:
                    await asyncio.to_thread(lambda: web.load(_edited(version)))  # noqa: B023 (awaited at once)
                while (seen := await asyncio.wait_for(versions.seen.get(), 60)) != version:
                    assert seen < version


def change_under_play(changes: int, folder: Path) -> tuple[int, int, float]:
    """Gives the commands played, the scans, and the worst lateness in microseconds."""
    timing, done = folder / "timing.csv", threading.Event()
    flags = ["--seed", SEED, "--timing", timing, "--record", folder / "run.jsonl"]
    with ServingProcess.run("blackjack", *flags) as run, ThreadPoolExecutor() as pool:
        commands = pool.submit(_play, run, done)
        try:
            asyncio.run(_change(run, changes))
        finally:
            done.set()
        commands.result()
    assert run.log().count("loaded blackjack") == changes, run.log()
    assert "Traceback" not in run.log() and "again" not in run.log(), run.log()
    with timing.open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["scan"]) for row in rows] == list(range(1, len(rows) + 1))
    return commands.result(), len(rows), max(float(row["late_us"]) for row in rows)
