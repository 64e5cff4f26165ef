"""Systems of 100 and 1,000 small controllers with all servers: start, cycle and memory, against one alone."""

from __future__ import annotations

import asyncio
import csv
import logging
import secrets
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from asyncua import Client

from benchmarks.rows import Options, Row, bounded, figure, percentile
from plc.testing.process import ServingProcess
from tests.workloads.crowd import processes

# Six tags move in every scan, so each scan brings a new image.
PUMP = """\
cycle: 10ms
commands:
  panel: {select: [start, stop], coils: 0}
inputs:
  setpoint: {type: REAL, default: 50, modbus: holding 0}
  level: {type: REAL, modbus: input 0, simulate: {sine: [20, 80], period: 60s}}
  pressure: {type: REAL, modbus: input 2, simulate: {noise: [2, 4]}}
blocks:
  enabled: {type: RS, s: panel.start, r1: panel.stop}
  smooth: {type: LAG, in: level, t: 1s}
  low: {type: LT, in: [smooth, setpoint]}
  wanted: {type: AND, in: [low, not enabled]}
  delay: {type: TON, in: wanted, pt: 2s}
  starts: {type: CTU, cu: delay.q}
  error: {type: SUB, in1: setpoint, in2: smooth}
  total: {type: INTEGRATOR, in: pressure}
  ticks: {type: ACCUMULATOR, with: {type: DINT}}
outputs:
  run: {from: delay.q, safe: false, modbus: discrete 0}
  starts: {from: starts.cv, modbus: input 4}
  smooth: {from: smooth, modbus: input 6}
  error: {from: error, modbus: input 8}
  total: {from: total, modbus: input 10}
  ticks: {from: ticks, modbus: input 12}
"""
_CYCLE_US = 10_000


class Figures(NamedTuple):
    start: float
    megabytes: float
    cpu: float  # in percent of a core
    scan_us: float
    late_us: float
    late_scans: int
    scans: int


async def _watch(url: str, nodes: list[str], seconds: float) -> None:
    """A client that follows some members, as an operator's screen does."""
    seen: set[object] = set()
    logging.getLogger("asyncua").setLevel(logging.ERROR)

    class Handler:
        def datachange_notification(self, node: object, value: object, data: object) -> None:
            seen.add((node, value))

    async with Client(url, timeout=60) as client:
        subscription = await client.create_subscription(500, Handler())
        await subscription.subscribe_data_change(
            [client.get_node(f"ns=2;s={name}") for name in nodes], sampling_interval=500
        )
        await asyncio.sleep(seconds)
    assert len(seen) > len(nodes)


def _run(count: int, seconds: int) -> Figures:
    """With no count, the project alone. Its timer differs in each run, so that the cache never has its code."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pump.yaml").write_text(PUMP.replace("pt: 2s", f"pt: {2_000_000 + secrets.randbelow(10**6)}us"))
        (folder / "system.yaml").write_text(f"controllers: {{pump: {{project: pump.yaml, count: {count}}}}}")
        nodes = [f"pump{number}.ticks" for number in range(1, count + 1, count // 20)] if count else ["ticks"]
        began = time.perf_counter()
        with ServingProcess.run(folder if count else folder / "pump.yaml", "--timing", folder / "timing.csv") as run:
            start, used = time.perf_counter() - began, _cpu_seconds(run)
            asyncio.run(_watch(run.opcua, nodes, seconds))
            cpu = (_cpu_seconds(run) - used) / (time.perf_counter() - began - start) * 100
            memories = [process.memory_full_info() for process in processes(run)]
        with (folder / "timing.csv").open() as file:
            rows = list(csv.DictReader(file))
    late, took = ([float(row[key]) for row in rows] for key in ("late_us", "exec_us"))
    megabytes = sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6
    return Figures(
        start,
        megabytes,
        cpu,
        percentile(took, 50),
        percentile(late, 99),
        sum(each >= _CYCLE_US for each in late),
        len(rows),
    )


def _cpu_seconds(run: ServingProcess) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes(run))


def _against(what: str, unit: str, ours: float, alone: float, at_most: float) -> Row:
    row = bounded(what, unit, ours, at_most=at_most)
    return Row(what, row.ours, f"one alone: {figure(alone, unit)}", f"{figure(ours / alone)}×", row.goal, row.met)


def measure(options: Options) -> list[Row]:
    seconds = 2 if options.quick else 60
    alone, rows = _run(0, seconds), []
    for count in (100, 1000):
        ours, size = _run(count, seconds), f"{count:,} members"
        rows += [
            _against(f"{size}: start, with the compile", "s", ours.start, alone.start, 10),
            _against(f"{size}: memory, all processes (PSS)", "MB", ours.megabytes, alone.megabytes, 500),
            _against(f"{size}: CPU, all processes", "% of a core", ours.cpu, alone.cpu, 200),
            _against(f"{size}: scan time, median", "µs", ours.scan_us, alone.scan_us, _CYCLE_US),
            _against(f"{size}: lateness, p99", "µs", ours.late_us, alone.late_us, _CYCLE_US),
            bounded(f"{size}: scans a whole cycle late, of {ours.scans:,}", "", ours.late_scans, at_most=0),
        ]
    return rows
