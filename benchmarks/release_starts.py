"""The start of `plc run` and its memory, against the release that --baseline names."""

from __future__ import annotations

import asyncio
import itertools
import json
import socket
import time
import urllib.request
from collections.abc import Iterator, Sequence
from functools import partial

import psutil
from asyncua import Client

from benchmarks import st_programs
from benchmarks.installations import NO_BASELINE, Installation, Pair, side_by_side
from benchmarks.rows import Options, Row, skipped
from plc import Controller
from plc.testing.process import ServingProcess
from tests.support import ROOT
from tests.workloads.crowd import processes

_READ_A_REGISTER = bytes.fromhex("0001 0000 0006 01 03 0000 0001")
_LADDER = ROOT / "tests" / "stored" / "samples" / "projects" / "ladder" / "plc.xml"
_PRESSES = 2200  # enough changes for the web server to load NumPy for its history
_MOVES = ("start", "deal", "hit", "stand", "deal", "stand", "reset")


def measure(options: Options) -> Iterator[Row]:
    if not options.baseline:
        yield skipped("The start of `plc run`, against another release", NO_BASELINE)
        return
    with side_by_side(options.baseline) as pair:
        small = pair.file("small.st", st_programs.mixed(30).text)
        projects = {
            "blackjack": ["blackjack"],
            "the boiler": ["boiler", "--no-field"],
            "30 blocks of ST": [small],
            "a PLCopen file": [_LADDER],
        }
        for name, arguments in list(projects.items())[: 1 if options.quick else None]:
            yield from start_rows(pair, name, arguments, tries=1 if options.quick else 3)
        yield from memory_rows(pair, presses=10 if options.quick else _PRESSES)


def start_rows(pair: Pair, name: str, arguments: Sequence[object], tries: int) -> Iterator[Row]:
    """The first start fills the caches."""
    pair, start = pair.with_empty_caches(), partial(_start, arguments)
    for caches, count in (("an empty cache", 1), ("warm caches", tries)):
        ready, answered, cpu = pair.medians(count, start)
        yield pair.row(f"`plc run`, {name}, {caches}: to the ready line", "s", ready)
        yield pair.row("The same, until each server has answered", "s", answered)
        yield pair.row("The same, CPU time of all processes", "s", cpu)


def _start(arguments: Sequence[object], installation: Installation) -> tuple[float, float, float]:
    began = time.perf_counter()
    with installation.serve(*arguments) as run:
        ready = time.perf_counter() - began
        _ask_each_server(run)
        answered = time.perf_counter() - began
        return ready, answered, sum(sum(process.cpu_times()[:4]) for process in processes(run))


def _ask_each_server(run: ServingProcess) -> None:
    with socket.create_connection(run.modbus) as connection:
        connection.sendall(_READ_A_REGISTER)
        assert connection.recv(64)[:2] == _READ_A_REGISTER[:2]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{run.web}/api/values") as answer:
        assert json.load(answer)
    asyncio.run(_browse(run.opcua))


async def _browse(url: str) -> None:
    client = Client(url, timeout=60)
    client.session_timeout = 600_000
    async with client:
        assert len(await client.nodes.objects.get_children()) > 1


def memory_rows(pair: Pair, presses: int) -> Iterator[Row]:
    pair.medians(1, partial(_start, ["blackjack"]))  # fills the caches
    moments = [f"{size}, {moment}" for moment in ("after the start", "after play") for size in ("PSS", "RSS")]
    for moment, figures in zip(moments, pair.medians(1, partial(_memories, presses)), strict=True):
        yield pair.row(f"Memory of all processes of blackjack, {moment}", "MB", figures)


def _memories(presses: int, installation: Installation) -> list[float]:
    with installation.serve("blackjack") as run:
        time.sleep(0.5)
        at_first = _megabytes(processes(run))
        _ask_each_server(run)
        with Controller.connect(run.modbus_url, "blackjack") as table:
            for move in itertools.islice(itertools.cycle(_MOVES), presses):
                table.write({"bet": 10, f"command.{move}": True})
        return at_first + _megabytes(processes(run))


def _megabytes(family: list[psutil.Process]) -> list[float]:
    """Only Linux has the proportional size."""
    memories = [process.memory_full_info() for process in family]
    return [sum(getattr(each, size, each.rss) for each in memories) / 1e6 for size in ("pss", "rss")]
