"""Scan time against matiec with gcc -O2, on other people's programs that come with a trace."""

from __future__ import annotations

import csv
import ctypes
import math
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.matiec import output_of
from benchmarks.matiec_library import MatiecLibrary
from benchmarks.rows import Options, Row, figure, skipped
from plc.backend.llvm.native import NativeCode, pinned
from plc.core.engine import Engine
from plc.core.recording.inputs import read_inputs
from plc.frontend import loader
from plc.model.datatypes import DataType, Kind, Value
from plc.model.program import Program
from tests.support import ROOT
from tests.workloads.proof_targets import traced_folders

_WHAT = "Other people's programs"
_GOAL = 2
_TRACED_SCANS = 6000
_BATCHES, _ROUNDS_A_BATCH = 15, 10
_WAYS = ("with its inputs", "idle", "with its inputs and a call for each scan")
# One loop gives both sides their inputs, so that these cost the same.
_PLAYER = """
#include <string.h>
struct step { long scans; void *place; long size; char data[16]; };

void play(int run(void *, long, void *), void *memory, struct step *steps, long count, long rounds, long singly) {
    while (rounds--)
        for (struct step *step = steps; step < steps + count; step++) {
            if (singly) for (long scan = step->scans; scan; scan--) run(memory, 1, memory);
            else if (step->scans) run(memory, step->scans, memory);
            if (step->size == 1) memcpy(step->place, step->data, 1);
            else if (step->size) memcpy(step->place, step->data, step->size);
        }
}
"""

_Input = tuple[int, str, DataType, Value]  # the scan that first sees it, a name, a type and a value


class _Step(ctypes.Structure):
    """Runs some scans, and then writes one input."""

    _fields_ = (
        *(("scans", ctypes.c_long), ("place", ctypes.c_size_t)),
        *(("size", ctypes.c_long), ("data", ctypes.c_ubyte * 16)),
    )


class _Ours:
    def __init__(self, engine: Engine, names: Sequence[str]) -> None:
        assert isinstance(engine.code, NativeCode)
        self._engine, self._memory = engine, pinned(engine.machine(seed=0).memory)
        self.entry, self.memory_address = engine.code.address, ctypes.addressof(self._memory)
        self.places = {name: self.memory_address + engine.program.signal(name).offset for name in names}

    @staticmethod
    def pack(datatype: DataType, value: Value) -> bytes:
        return datatype.pack(value)

    def read(self, name: str, datatype: DataType) -> Value:
        return datatype.unpack(ctypes.string_at(self.places[name], datatype.size), 0)


_Side = _Ours | MatiecLibrary


class _Player:
    def __init__(self, folder: Path) -> None:
        (folder / "player.c").write_text(_PLAYER)
        output_of("gcc", "-O2", "-shared", "-fPIC", folder / "player.c", "-o", folder / "player.so")
        self._play = ctypes.CDLL(str(folder / "player.so")).play
        self._play.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_long] * 3

    def play(self, side: _Side, steps: ctypes.Array[_Step], rounds: int = 1, singly: bool = False) -> float:
        """Returns the processor time."""
        start = time.thread_time()
        self._play(side.entry, side.memory_address, steps, len(steps), rounds, singly)
        return time.thread_time() - start


def _steps(side: _Side, inputs: Sequence[_Input], first: int, last: int) -> ctypes.Array[_Step]:
    steps = []
    for scan, name, datatype, value in inputs:
        data = side.pack(datatype, value)
        steps.append(_Step(scan - first, side.places[name], len(data), tuple(data)))
        first = scan
    steps.append(_Step(last + 1 - first))
    return (_Step * len(steps))(*steps)


def _check_trace(
    player: _Player, side: _Side, inputs: Sequence[_Input], trace: Sequence[dict[str, str]], program: Program
) -> None:
    """Every scan must give the values of the trace's latest row."""
    rows = {int(row["scan"]): row for row in trace}
    types = {name: program.signal(name).type for name in trace[0] if name != "scan"}
    due: dict[int, list[_Input]] = {}
    for each in inputs:
        due.setdefault(each[0], []).append(each)
    row = trace[0]
    for scan in range(1, _TRACED_SCANS + 1):
        player.play(side, _steps(side, due.get(scan, ()), scan, scan))
        row = rows.get(scan, row)
        for name, datatype in types.items():
            value = side.read(name, datatype) / (1e6 if datatype.kind is Kind.TIME else 1)
            if not math.isclose(value, float(row[name]), rel_tol=1e-5 if datatype.kind is Kind.REAL else 0):
                raise RuntimeError(f"{type(side).__name__}: {name} is {value} in scan {scan}, and not {row[name]}")


def _times(source: Path, text: str, matiec: str, player: _Player, quick: bool) -> list[tuple[float, float]]:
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
        sides: list[_Side] = [_Ours(engine, names), MatiecLibrary(matiec, text, names, Path(folder))]
    for side in sides:
        _check_trace(player, side, inputs, trace, program)
    times, rounds = [], 1 if quick else _ROUNDS_A_BATCH
    for given, singly in ((inputs, False), ((), False), (inputs, True)):
        scripts = [(side, _steps(side, given, 1, _TRACED_SCANS)) for side in sides]
        # In turns, so that a change in the machine's load falls on both.
        batches = [[player.play(*script, rounds, singly) for script in scripts] for _ in range(_BATCHES)]
        ours, theirs = (statistics.median(each) / rounds / _TRACED_SCANS * 1e9 for each in zip(*batches, strict=True))
        times.append((ours, theirs))
    return times


def measure(options: Options) -> Iterator[Row]:
    folders = traced_folders(*(ROOT.parent / "shared" / name for name in ("plcopen", "sfc-il")))
    if not folders or not options.matiec or not options.beremiz:
        yield skipped(_WHAT, "give --matiec and --beremiz" if folders else "they are not part of the project")
        return
    with tempfile.TemporaryDirectory() as scratch:
        player = _Player(Path(scratch))
    ratios = []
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
