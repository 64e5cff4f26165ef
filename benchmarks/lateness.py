"""How late the scans start under load, against cyclictest at the same priority and at the same time."""

from __future__ import annotations

import asyncio
import csv
import itertools
import shutil
import subprocess
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from asyncua import Client, ua
from playwright.async_api import async_playwright

from benchmarks import libmodbus
from benchmarks.lateness_plot import draw
from benchmarks.rows import Options, Row, bounded_ratio, figure, percentile, skipped
from plc import Controller
from plc.model.sources import bundled
from plc.testing.process import ServingProcess
from tests.workloads.crowd import SUBSCRIPTION, NotificationCounter

_PRIORITY = 50
_TAGS = ("phase", "outcome", "player_cards", "dealer_cards", "player_points", "refused", "$system.scans")
_CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


async def _play(client: Client) -> None:
    await client.get_node("ns=2;s=bet").write_value(ua.Variant(1, ua.VariantType.UInt16))
    for number in itertools.cycle((1, 3, 4, 5, 6)):
        await client.get_node("ns=2;s=command").write_value(ua.Variant(number, ua.VariantType.UInt16))
        await asyncio.sleep(0.1)


async def _under_load(run: ServingProcess, cyclictest: list[str], scans_path: Path) -> tuple[int, int]:
    """Runs cyclictest while the load is on, and gives the first and the last scan of that time."""
    async with AsyncExitStack() as stack:
        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS)
        await (await browser.new_page()).goto(f"{run.web}/engineering/#token={run.token}")
        counter = NotificationCounter()
        for _ in range(4):
            client = await stack.enter_async_context(Client(run.opcua, timeout=60))
            subscription = await client.create_subscription(SUBSCRIPTION, counter)
            await subscription.subscribe_data_change([client.get_node(f"ns=2;s={tag}") for tag in _TAGS], queuesize=100)
        player = asyncio.create_task(_play(client))
        stack.enter_context(libmodbus.busy_clients(run.modbus))
        with Controller.connect(run.modbus_url, "blackjack") as plc, scans_path.open("w") as output:
            first = plc.scans
            await asyncio.to_thread(subprocess.run, cyclictest, stdout=output, check=True)
            last = plc.scans
        assert not player.done() and counter.count > 4 * len(_TAGS)
        player.cancel()
        await browser.close()
    return first, last


def _lateness(milliseconds: int, seconds: int, folder: Path) -> tuple[list[float], list[float], bool]:
    """Ours and cyclictest's in microseconds, and whether both had real-time priority."""
    project = shutil.copytree(bundled("projects") / "blackjack", folder / f"blackjack-{milliseconds}")
    text = (project / "project.yaml").read_text()
    (project / "project.yaml").write_text(text.replace("cycle: 10ms", f"cycle: {milliseconds}ms"))
    with ServingProcess.run(project, "--timing", folder / "timing.csv", "--priority", _PRIORITY) as run:
        assert f"a {milliseconds}ms cycle" in run.log()
        is_real_time = "at real-time priority" in run.log()
        policy = f"--priority={_PRIORITY}" if is_real_time else "--policy=other"
        cyclictest = [
            "cyclictest",
            policy,
            f"--interval={milliseconds * 1000}",
            f"--duration={seconds}",
            "-v",
            "-m",
            "-N",
        ]
        first, last = asyncio.run(_under_load(run, cyclictest, folder / "cyclictest.txt"))
    with (folder / "timing.csv").open() as file:
        ours = [float(row["late_us"]) for row in csv.DictReader(file) if first < int(row["scan"]) <= last]
    samples = (line.split(":") for line in (folder / "cyclictest.txt").read_text().splitlines())
    return ours, [int(each[2]) / 1000 for each in samples if len(each) == 3 and each[0].strip() == "0"], is_real_time


def measure(options: Options) -> list[Row]:
    if not (libmodbus.is_available() and shutil.which("cyclictest") and shutil.which("chromium")):
        return [skipped("Scan lateness", "it needs Debian's rt-tests, chromium, gcc and libmodbus-dev")]
    rows, curves = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for milliseconds in (10, 1):
            ours, theirs, is_real_time = _lateness(milliseconds, 2 if options.quick else 60, Path(folder))
            what = f"Scan lateness under load, p99, at {milliseconds} ms" + (
                "" if is_real_time else ", normal priority"
            )
            rows.append(
                bounded_ratio(what, "µs", percentile(ours, 99), "cyclictest", percentile(theirs, 99), at_most=1.25)
            )
            rows.append(
                Row(
                    f"The worst at {milliseconds} ms",
                    figure(max(ours), "µs"),
                    f"cyclictest: {figure(max(theirs), 'µs')}",
                )
            )
            curves[f"{milliseconds} ms cycle"] = {"kvint-plc": ours, "cyclictest": theirs}
    if options.plots:
        (options.plots / "lateness.svg").write_text(draw(curves), encoding="utf-8")
    return rows
