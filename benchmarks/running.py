"""Blackjack with all its servers: the time to a command's answer, drift from the wall clock, memory and idle CPU."""

from __future__ import annotations

import time

from benchmarks.rows import Options, Row, bounded, bounded_ratio, percentile
from plc import Controller
from plc.testing.process import ServingProcess
from tests.workloads.crowd import processes


def _answer_row(protocol: str, url: str, commands: int) -> Row:
    with Controller.connect(url, "blackjack") as plc:
        plc.press("command.reset")
        times = []
        for number in range(commands):
            began = time.perf_counter()
            plc.press("command.stand" if number % 2 else "command.hit")
            times.append((time.perf_counter() - began) * 1000)
        assert plc["refused"] == commands
        what = f"From a command to its answer, p99, {protocol}"
        return bounded_ratio(what, "ms", percentile(times, 99), "the cycle", plc.cycle, at_most=1.2)


def _start_of_a_scan(plc: Controller) -> tuple[int, float]:
    before = plc.scans
    while (scan := plc.scans) == before:
        pass
    return scan, time.time()


def _cpu_seconds(run: ServingProcess) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes(run))


def _megabytes(run: ServingProcess) -> float:
    """Only Linux has the proportional size."""
    memories = [process.memory_full_info() for process in processes(run)]
    return sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6


def _idle_rows(run: ServingProcess, seconds: int) -> list[Row]:
    with Controller.connect(run.modbus_url, "blackjack") as plc:
        first, began = _start_of_a_scan(plc)
        used = _cpu_seconds(run)
        time.sleep(seconds)
        used = _cpu_seconds(run) - used
        last, ended = _start_of_a_scan(plc)
        drift = abs((last - first) * plc.cycle - (ended - began) * 1000)
    return [
        bounded(f"Drift from the wall clock over {seconds} s", "ms", drift, at_most=1),
        bounded("Idle CPU, all processes", "% of a core", used / seconds * 100, at_most=5),
        bounded("Memory, all processes (PSS)", "MB", _megabytes(run), at_most=250),
    ]


def measure(options: Options) -> list[Row]:
    commands, seconds = (20, 1) if options.quick else (2000, 60)
    with ServingProcess.run("blackjack") as run:
        rows = [_answer_row("Modbus", run.modbus_url, commands), _answer_row("OPC UA", run.opcua, commands)]
        return rows + _idle_rows(run, seconds)
