"""Systems of 100 and 1,000 small controllers against one alone, and ten waterworks against one."""

from __future__ import annotations

import asyncio
import csv
import logging
import secrets
import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from asyncua import Client

from benchmarks.caches import folder_with_own_cache
from benchmarks.rows import Options, Row, bounded, figure, growth, percentile
from plc import Controller
from plc.testing.process import ServingProcess
from tests.workloads.crowd import cpu_seconds, proportional_megabytes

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
_WATERWORKS = Path(__file__).parent.parent / "projects" / "waterworks"
# Groups of one size are joined in pairs, so each master has three stations and three meters of its own.
_DISTRICTS = """\
controllers:
  north: {project: station, count: COUNT, set: {pumps: 3}, plant: station/plant.py}
  south: {project: station, count: COUNT, plant: station/plant.py}
  east: {project: station, count: COUNT, plant: station/plant.py}
  north_meter: {project: meter, count: COUNT}
  south_meter: {project: meter, count: COUNT}
  east_meter: {project: meter, count: COUNT}
  master:
    project: master
    count: COUNT
    devices:
      north_link: north
      south_link: south
      east_link: east
      meter1_link: north_meter
      meter2_link: south_meter
      meter3_link: east_meter
"""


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
            start, used = time.perf_counter() - began, cpu_seconds(run)
            asyncio.run(_watch(run.opcua, nodes, seconds))
            cpu = (cpu_seconds(run) - used) / (time.perf_counter() - began - start) * 100
            megabytes = proportional_megabytes(run)
        with (folder / "timing.csv").open() as file:
            rows = list(csv.DictReader(file))
    late, took = ([float(row[key]) for row in rows] for key in ("late_us", "exec_us"))
    return Figures(
        start,
        megabytes,
        cpu,
        percentile(took, 50),
        percentile(late, 99),
        sum(each >= _CYCLE_US for each in late),
        len(rows),
    )


def _against(what: str, unit: str, ours: float, alone: float, at_most: float) -> Row:
    row = bounded(what, unit, ours, at_most=at_most)
    return Row(what, row.ours, f"one alone: {figure(alone, unit)}", f"{figure(ours / alone)}×", row.goal, row.met)


def _waterworks(count: int, hours: int) -> tuple[tuple[float, ...], set[object]]:
    """Its figures, and the levels that its masters have polled in the end."""
    with folder_with_own_cache() as folder:
        shutil.copytree(_WATERWORKS, folder, dirs_exist_ok=True)
        (folder / "system.yaml").write_text(_DISTRICTS.replace("COUNT", str(count)))
        with ServingProcess.run(folder) as run:
            start, megabytes = cpu_seconds(run), proportional_megabytes(run)
        with Controller.load(folder) as system:
            began = time.process_time()
            system.run_for(f"{hours}h")
            scan_us = (time.process_time() - began) / system.scans * 1e6
            return (start, megabytes, scan_us), {system[f"master{n}.north_level"] for n in range(1, count + 1)}


def _waterworks_rows(options: Options) -> list[Row]:
    (usual, level), (large, levels) = (_waterworks(count, 1 if options.quick else 12) for count in (1, 10))
    if levels != level or level == {0}:
        raise RuntimeError(f"one waterworks ends with the level {level}, and ten end with {levels}")
    whats = (
        ("CPU to start and compile", "s"),
        ("memory, all processes (PSS)", "MB"),
        ("CPU for a scan in a test", "µs"),
    )
    return [growth(f"Ten waterworks: {what}", unit, large[at], usual[at]) for at, (what, unit) in enumerate(whats)]


def measure(options: Options) -> list[Row]:
    seconds = 2 if options.quick else 30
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
    return rows + _waterworks_rows(options)
