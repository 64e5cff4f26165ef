"""Floods of 1,000 and of 10,000 alarms in one scan, with `--state`: the scans around them, against the quiet ones."""

from __future__ import annotations

import csv
import time
from dataclasses import replace
from typing import NamedTuple

from benchmarks.caches import folder_with_own_cache
from benchmarks.rows import Options, Row, bounded, figure, growth, percentile
from plc.client.http_client import WebClient
from plc.testing.process import ServingProcess
from tests.workloads.crowd import cpu_seconds, proportional_megabytes
from tests.workloads.flood import flood_project

_USUAL, _CYCLE_US = 1000, 10_000
_SCANS_AFTER = 50  # that count towards a flood, since the journal and the servers are then at work


class _Costs(NamedTuple):
    start: float
    megabytes: float
    wait_ms: float


def measure(options: Options) -> list[Row]:
    (usual_rows, usual), (large_rows, large) = (_floods(count, options) for count in (_USUAL, 10 * _USUAL))
    size = f"{10 * _USUAL:,} alarms"
    return [
        *usual_rows,
        *large_rows,
        growth(f"{size}: CPU to start and compile", "s", large.start, usual.start),
        growth(f"{size}: memory, all processes (PSS)", "MB", large.megabytes, usual.megabytes),
        growth(f"{size}: until a client has the last event", "ms", large.wait_ms, usual.wait_ms),
    ]


def _floods(count: int, options: Options) -> tuple[list[Row], _Costs]:
    floods, waits, lost = [], [], 0
    with folder_with_own_cache() as folder:
        (folder / "project.yaml").write_text(flood_project(count))
        flags = ("--state", folder / "state", "--timing", folder / "timing.csv")
        with ServingProcess.run(folder, *flags) as run, WebClient(run.web, run.token) as web:
            start = cpu_seconds(run)
            for turn in range(2 if options.quick else 20):
                time.sleep(1.5)
                began = time.perf_counter()
                floods.append(web.write({"burst": turn % 2 == 0}))
                web.alarm_history(1)
                waits.append((time.perf_counter() - began) * 1000)
                lost += count - sum(event["scan"] == floods[-1] for event in web.alarm_history(count))
            megabytes = proportional_megabytes(run)
        with (folder / "timing.csv").open() as file:
            rows = {int(row["scan"]): (float(row["late_us"]), float(row["exec_us"])) for row in csv.DictReader(file)}
    during = [rows[scan] for flood in floods for scan in range(flood, flood + _SCANS_AFTER) if scan in rows]
    quiet = [rows[scan] for flood in floods for scan in range(flood - _SCANS_AFTER, flood)]
    late, usual = (sum(row[0] >= _CYCLE_US for row in scans) for scans in (during, quiet))
    results = [
        _against("Scan time of a flood, median", [rows[scan][1] for scan in floods], [row[1] for row in quiet], 50),
        _against("Lateness after a flood, p99", [row[0] for row in during], [row[0] for row in quiet], 99),
        Row(f"Scans a whole cycle late, of {len(during):,}", str(late), f"quiet scans: {usual}", "", "0", not late),
        bounded("From the write until a client has the last event, median", "ms", percentile(waits, 50), at_most=1000),
        bounded(f"Events lost, of {count * len(floods):,}", "", lost, at_most=0),
    ]
    named = [replace(row, what=f"{count:,} alarms: {row.what[0].lower()}{row.what[1:]}") for row in results]
    return named, _Costs(start, megabytes, percentile(waits, 50))


def _against(what: str, flood: list[float], quiet: list[float], percent: int) -> Row:
    ours, usual = percentile(flood, percent), percentile(quiet, percent)
    row = bounded(what, "µs", ours, at_most=_CYCLE_US / 10)
    return Row(what, row.ours, f"quiet scans: {figure(usual, 'µs')}", f"{figure(ours / usual)}×", row.goal, row.met)
