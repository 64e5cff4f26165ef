"""Scan time against matiec with gcc -O2, on other people's programs that come with a trace."""

from __future__ import annotations

import csv
import math
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.matiec_library import MatiecLibrary
from benchmarks.player import Input, Ours, Player, Side
from benchmarks.rows import Options, Row, figure, skipped
from plc.core.engine import Engine
from plc.core.recording.inputs import read_inputs
from plc.frontend import loader
from plc.model.datatypes import Kind
from plc.model.program import Program
from tests.support import ROOT
from tests.workloads.proof_targets import traced_folders

_WHAT = "Other people's programs"
_GOAL = 2
_TRACED_SCANS = 6000
_ROUNDS_A_BATCH = 10
_WAYS = ("with its inputs", "idle", "with its inputs and a call for each scan")


def _check_trace(
    player: Player, side: Side, inputs: Sequence[Input], trace: Sequence[dict[str, str]], program: Program
) -> None:
    """Every scan must give the values of the trace's latest row."""
    rows = {int(row["scan"]): row for row in trace}
    types = {name: program.signal(name).type for name in trace[0] if name != "scan"}
    due: dict[int, list[Input]] = {}
    for each in inputs:
        due.setdefault(each[0], []).append(each)
    row = trace[0]
    for scan in range(1, _TRACED_SCANS + 1):
        player.play(side, due.get(scan, ()), scan, scan)
        row = rows.get(scan, row)
        for name, datatype in types.items():
            value = side.read(name, datatype) / (1e6 if datatype.kind is Kind.TIME else 1)
            if not math.isclose(value, float(row[name]), rel_tol=1e-5 if datatype.kind is Kind.REAL else 0):
                raise RuntimeError(f"{type(side).__name__}: {name} is {value} in scan {scan}, and not {row[name]}")


def _times(source: Path, text: str, matiec: str, player: Player, quick: bool) -> list[tuple[float, ...]]:
    """For each of the ways, our nanoseconds a scan and matiec's."""
    engine = Engine(loader.load(source))
    program = engine.program
    inputs = [
        (scan, write.tag, program.signal(write.tag).type, write.values[0])
        for scan, request in read_inputs(source.with_name("inputs.csv"), program.interface)
        for write in request.writes
        if scan <= _TRACED_SCANS
    ]
    with source.with_name("expected.csv").open(newline="") as file:
        trace = list(csv.DictReader(file))
    names = [*{name for _, name, _, _ in inputs}, *(name for name in trace[0] if name != "scan")]
    with tempfile.TemporaryDirectory() as folder:
        sides: list[Side] = [Ours(engine, names), MatiecLibrary(matiec, text, names, Path(folder))]
    for side in sides:
        _check_trace(player, side, inputs, trace, program)
    times, rounds = [], 1 if quick else _ROUNDS_A_BATCH
    for given, singly in ((inputs, False), ((), False), (inputs, True)):
        times.append(player.scan_times(sides, given, _TRACED_SCANS, rounds, singly))
    return times


def measure(options: Options) -> Iterator[Row]:
    folders = traced_folders(*(ROOT.parent / "shared" / name for name in ("plcopen", "sfc-il")))
    if not folders or not options.matiec or not options.beremiz:
        yield skipped(_WHAT, "give --matiec and --beremiz" if folders else "they are not part of the project")
        return
    player, ratios = Player(), []
    for folder in folders[: 2 if options.quick else None]:
        source = next(path for name in ("plc.xml", "program.st") if (path := folder / name).exists())
        text = (options.beremiz / f"{folder.name}.st" if source.suffix == ".xml" else source).read_text("utf-8-sig")
        times = _times(source, text, options.matiec, player, options.quick)
        ratios.append([theirs / ours for ours, theirs in times])
        ours, theirs = (" / ".join(map(figure, each)) + " ns" for each in zip(*times, strict=True))
        result = " / ".join(map(figure, ratios[-1])) + "× as fast"
        yield Row(f"Scan time, {folder.name}: inputs / idle / a call a scan", ours, f"matiec: {theirs}", result)
    for way, each in zip(_WAYS, zip(*ratios, strict=True), strict=True):
        median = statistics.median(each)
        result = f"{figure(median)}× as fast, from {figure(min(each))} to {figure(max(each))}"
        yield Row(f"The median of {len(each)} programs, each {way}", "", "", result, f"≥ {_GOAL}×", median >= _GOAL)
