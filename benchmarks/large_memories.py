"""`plc run` with a 10 MB array of which one element changes in each scan, against the same program with 400 bytes."""

from __future__ import annotations

import asyncio
import csv
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from asyncua import Client
from playwright.async_api import async_playwright
from pymodbus.client import AsyncModbusTcpClient

from benchmarks.rows import Options, Row, bounded_ratio, figure, percentile
from plc.client.http_client import WebClient
from plc.testing.process import ServingProcess
from tests.workloads.crowd import SUBSCRIPTION, NotificationCounter, processes

_SMALL, _LARGE, _QUICK = 400, 10_000_000, 400_000  # bytes
_CYCLE_US = 10_000
_STRIDE = 7919  # a prime, so each scan writes to another page, which is the dearest case
_CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

_PROGRAM = """
TYPE Sample : STRUCT value : DINT; note : STRING[{note}]; END_STRUCT END_TYPE

FUNCTION_BLOCK Logger
  VAR_INPUT n : DINT; END_VAR
  VAR_OUTPUT last : DINT; END_VAR
  VAR log : ARRAY[0..{hidden}] OF {element}; END_VAR
  log[n * {stride} MOD ({hidden} + 1)]{member} := n;
  last := log[n * {stride} MOD ({hidden} + 1)]{member};
END_FUNCTION_BLOCK

PROGRAM main
  VAR RETAIN n, i, total : DINT; logger : Logger; END_VAR
  VAR_OUTPUT RETAIN log : ARRAY[0..{shown}] OF {element}; END_VAR
  VAR level AT %QW0 : INT; END_VAR
  n := n + 1;
  level := DINT_TO_INT(n MOD 1000);
  log[n * {stride} MOD ({shown} + 1)]{member} := {value};
  logger(n := n);
  total := total + logger.last MOD 7;
  {loop}
END_PROGRAM
"""
_LOOP = "FOR i := 1 TO 3 DO total := total + i; END_FOR;"


class _Case(NamedTuple):
    what: str
    is_hidden: bool = False
    structure: int = 0  # the size of an element, or 0 for a DINT
    has_loop: bool = False
    flags: tuple[str, ...] = ()
    has_clients: bool = False
    can_be_bad: bool = False  # the value comes from an indexed read, so each scan first makes the whole array good


_CASES = (
    _Case("an output"),
    _Case("hidden state, with a FOR loop", is_hidden=True, has_loop=True),
    _Case("an output, with a FOR loop", has_loop=True),
    _Case("an output that can be bad", can_be_bad=True),
    _Case("an output of 50,000 structures that can be bad", structure=200, can_be_bad=True),
    _Case("an output, with `--state`", flags=("--state",)),
    _Case("an output, with `--record`", flags=("--record",)),
    _Case("an output, with Modbus, OPC UA and the panel", has_clients=True),
    _Case("10,000 structures, with all of these", False, 1000, True, ("--state", "--record"), True, True),
)


class _Cost(NamedTuple):
    cpu: float  # in per cent of a core
    megabytes: float
    late: float  # microseconds from the deadline to the end of the scan, 99th percentile


def _count(case: _Case, size: int) -> int:
    return max(2, size // (case.structure or 4))


def _source(case: _Case, size: int) -> str:
    last, member = _count(case, size) - 1, ".value" * bool(case.structure)
    return _PROGRAM.format(
        note=case.structure - 8 if case.structure else 1,
        element="Sample" if case.structure else "DINT",
        member=member,
        value=f"MAX(log[n MOD {last + 1}]{member}, n)" if case.can_be_bad else "n",
        hidden=last * case.is_hidden,
        shown=last * (not case.is_hidden),
        stride=_STRIDE,
        loop=_LOOP * case.has_loop,
    )


def _check_results(case: _Case, size: int, run: ServingProcess) -> None:
    """Both sizes must give the sum that the program stands for, and show the element that the scan wrote."""
    with WebClient(run.web, run.token) as web:
        web.pause()
        n, total = (values := web.read("n", "total")["values"])["n"], values["total"]
        assert total == sum(each % 7 + 6 * case.has_loop for each in range(1, n + 1))
        name = f"{'logger.' * case.is_hidden}log[{n * _STRIDE % _count(case, size)}]{'.value' * bool(case.structure)}"
        assert web.read(name)["values"] == {name: n}


async def _poll(run: ServingProcess, ended: asyncio.Event) -> None:
    async with AsyncModbusTcpClient(run.modbus[0], port=run.modbus[1]) as client:
        while not ended.is_set():
            assert not (await client.read_holding_registers(0)).isError()
            await asyncio.sleep(0.02)


async def _attach_clients(stack: AsyncExitStack, run: ServingProcess) -> None:
    playwright = await stack.enter_async_context(async_playwright())
    browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS)
    stack.push_async_callback(browser.close)
    page = await browser.new_page()
    await page.goto(run.web)
    await page.wait_for_selector("[data-name^=log] :is(.cells span, output):not(:empty)", timeout=60_000)
    client, counter = await stack.enter_async_context(Client(run.opcua, timeout=60)), NotificationCounter()
    subscription = await client.create_subscription(SUBSCRIPTION, counter)
    await subscription.subscribe_data_change(client.get_node("ns=2;s=level"), queuesize=100)
    poller = asyncio.create_task(_poll(run, ended := asyncio.Event()))

    async def finish() -> None:
        ended.set()
        await poller
        assert counter.count > 1

    stack.push_async_callback(finish)


async def _watch(case: _Case, run: ServingProcess, seconds: float) -> tuple[float, float, range]:
    """Gives the CPU, the memory, and the scans of that time."""

    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in family)

    async with AsyncExitStack() as stack:
        family, web = processes(run), stack.enter_context(WebClient(run.web, run.token))
        if case.has_clients:
            await _attach_clients(stack, run)
        await asyncio.sleep(seconds / 3)
        first, before, began = web.read("n")["scan"], used(), time.perf_counter()
        await asyncio.sleep(seconds)
        cpu = (used() - before) / (time.perf_counter() - began) * 100
        memories = [process.memory_full_info() for process in family]
        return cpu, sum(getattr(each, "pss", each.rss) for each in memories) / 1e6, range(first, web.read("n")["scan"])


def _cost(case: _Case, size: int, seconds: float) -> _Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "log.st").write_text(_source(case, size))
        flags = [f"{flag}={folder / flag[2:]}" for flag in (*case.flags, "--timing")]
        with ServingProcess.run(folder / "log.st", *flags) as run:
            cpu, megabytes, scans = asyncio.run(_watch(case, run, seconds))
            _check_results(case, size, run)
        with (folder / "timing").open() as file:
            rows = [row for row in csv.DictReader(file) if int(row["scan"]) in scans]
    return _Cost(cpu, megabytes, percentile([float(row["late_us"]) + float(row["exec_us"]) for row in rows], 99))


def measure(options: Options) -> Iterator[Row]:
    size, seconds = (_QUICK, 0.5) if options.quick else (_LARGE, 3)
    for case in (_CASES[0], _CASES[-1]) if options.quick else _CASES:
        small, large, peer = _cost(case, _SMALL, seconds), _cost(case, size, seconds), "400 bytes"
        yield bounded_ratio(f"CPU, {case.what}", "% of a core", large.cpu, peer, small.cpu, at_most=3)
        ours, theirs = figure(large.late, "µs"), f"{peer}: {figure(small.late, 'µs')}"
        yield Row("From the deadline to the scan's end, p99", ours, theirs, "", "≤ the cycle", large.late <= _CYCLE_US)
        yield Row("Memory (PSS)", figure(large.megabytes, "MB"), f"{peer}: {figure(small.megabytes, 'MB')}")
