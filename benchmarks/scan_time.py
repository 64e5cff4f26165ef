"""Scan time and compile time against matiec with gcc -O2, on the same Structured Text."""

from __future__ import annotations

import math
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import st_programs
from benchmarks.compile_time import compile_cost
from benchmarks.matiec import Peer
from benchmarks.rows import Options, Row, compare, figure
from plc import loader
from plc.runtime.engine import Engine
from plc.sources import Sources

_PEER = "matiec, gcc -O2"
_BATCHES = 21
_BLOCK_STEPS_A_BATCH = 6_000_000


def measure(options: Options) -> list[Row]:
    small, large, loops = (30, 60, 5) if options.quick else (600, 6000, 200)
    cases = [
        (f"{small:,} mixed blocks", st_programs.mixed(small)),
        (f"{large:,} mixed blocks", st_programs.mixed(large)),
        (f"{loops} loops with the standard PID", st_programs.control_loops(loops)),
        (f"{loops} loops with a PID written in ST", st_programs.own_control_loops(loops)),
    ]
    rows = []
    for name, sample in cases:
        with tempfile.TemporaryDirectory() as folder:
            peer = Peer(options.matiec, sample, Path(folder)) if options.matiec else None
            rows.append(_scan_row(name, sample, peer, options.quick))
            if sample is cases[1][1]:
                ours = compile_cost(sample).seconds
                rows.append(_row(f"Compiling {name}", "s", ours, peer and peer.compile_seconds, 15))
    return rows


def _row(what: str, unit: str, ours: float, theirs: float | None, at_least: float) -> Row:
    if theirs is None:
        return Row(what, figure(ours, unit), result="peer not measured: give --matiec", goal=f"≥ {at_least:g}×")
    return compare(what, unit, ours, _PEER, theirs, at_least=at_least)


def _scan_row(name: str, sample: st_programs.Sample, peer: Peer | None, quick: bool) -> Row:
    scans = 1000 if quick else _BLOCK_STEPS_A_BATCH // len(sample.statements)
    ours, results = _run_ours(sample, scans)
    theirs = None
    if peer is not None:
        times, expected = peer.run(_BATCHES, scans)
        theirs = statistics.median(times) / scans * 1e6
        _check_same(results, expected)
    return _row(f"Scan time, {name}", "µs", ours / scans * 1e6, theirs, 5)


def _run_ours(sample: st_programs.Sample, scans: int) -> tuple[float, dict[str, float]]:
    """The median processor time of a batch, and every block's output, read by name as the live view reads it."""
    engine = Engine(loader.build(Sources("sample.st", files={"sample.st": sample.text.encode()})))
    machine, times, images = engine.machine(seed=0), [], set()
    signals = {name: engine.program.signal(name) for name in sample.results}
    for _ in range(_BATCHES):
        start = time.process_time()
        machine.run(scans)
        times.append(time.process_time() - start)
        results = {name: signal.read(machine.memory) for name, signal in signals.items()}
        images.add(tuple(results.values()))
    if len(images) < _BATCHES // 2:
        raise RuntimeError("the program's outputs hardly change")
    return statistics.median(times), results


def _check_same(ours: dict[str, float], theirs: dict[str, float]) -> None:
    for name, value in ours.items():
        # matiec works out some steps of its PID in double precision, so reals agree only closely.
        same = (
            math.isclose(value, theirs[name], rel_tol=1e-4, abs_tol=1e-3)
            if type(value) is float
            else value == theirs[name]
        )
        if not same:
            raise RuntimeError(f"{name} ends as {value} here and as {theirs[name]} in matiec")
