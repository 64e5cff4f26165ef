"""Scan time and compile time against matiec with gcc -O2, on the same Structured Text."""

from __future__ import annotations

import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks import st_programs
from benchmarks.compile_time import compile_cost
from benchmarks.matiec import Peer
from benchmarks.rows import Options, Row, compare, figure
from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.sources import Sources

_PEER = "matiec, gcc -O2"
_BATCHES = 21
_BLOCK_STEPS_A_BATCH = 6_000_000


def measure(options: Options) -> list[Row]:
    small, large = (30, 60) if options.quick else (600, 6000)
    cases = [
        (f"{small:,} mixed blocks", st_programs.mixed(small), None),
        (f"{large:,} mixed blocks", st_programs.mixed(large), 5),
    ]
    rows = []
    for name, sample, goal in cases:
        with tempfile.TemporaryDirectory() as folder:
            peer = Peer(options.matiec, sample, Path(folder)) if options.matiec else None
            rows.append(_scan_row(name, sample, peer, goal, options.quick))
            if sample is cases[1][1]:
                ours = compile_cost(sample).seconds
                rows.append(_row(f"Compiling {name}", "s", ours, peer and peer.compile_seconds, 15))
    return rows


def _row(what: str, unit: str, ours: float, theirs: float | None, at_least: float | None) -> Row:
    if theirs is None:
        return Row(what, figure(ours, unit), result="peer not measured: give --matiec")
    row = compare(what, unit, ours, _PEER, theirs, at_least=at_least or 0)
    return row if at_least else replace(row, goal="", met=None)


def _scan_row(name: str, sample: st_programs.Sample, peer: Peer | None, goal: float | None, quick: bool) -> Row:
    scans = 1000 if quick else _BLOCK_STEPS_A_BATCH // len(sample.statements)
    ours, theirs = _Ours(sample, scans), None
    if peer is None:
        for _ in range(_BATCHES):
            ours.run_batch()
    else:
        # In turns, so that a change in the machine's load falls on both.
        times, expected = peer.run(_BATCHES, scans, before_each=ours.run_batch)
        theirs = statistics.median(times) / scans * 1e6
        _check_same(ours.results, expected)
    if len(ours.images) < _BATCHES // 2:
        raise RuntimeError("the program's outputs hardly change")
    return _row(f"Scan time, {name}", "µs", statistics.median(ours.times) / scans * 1e6, theirs, goal)


class _Ours:
    """The processor time of each batch, and every block's output after it, read by name as the live view reads it."""

    def __init__(self, sample: st_programs.Sample, scans: int) -> None:
        engine = Engine(loader.build(Sources("sample.st", files={"sample.st": sample.text.encode()})))
        self._machine, self._scans = engine.machine(seed=0), scans
        self._signals = {name: engine.program.signal(name) for name in sample.results}
        self.times: list[float] = []
        self.results: dict[str, float] = {}
        self.images: set[tuple[float, ...]] = set()

    def run_batch(self) -> None:
        start = time.process_time()
        self._machine.run(self._scans)
        self.times.append(time.process_time() - start)
        self.results = {name: signal.read(self._machine.memory) for name, signal in self._signals.items()}
        self.images.add(tuple(self.results.values()))


def _check_same(ours: dict[str, float], theirs: dict[str, float]) -> None:
    for name, value in ours.items():
        if value != theirs[name]:
            raise RuntimeError(f"{name} ends as {value} here and as {theirs[name]} in matiec")
