"""`plc sim` and the bare scan on the mixed blocks, against the same logic in plain C with gcc -O2."""

from __future__ import annotations

import filecmp
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks import plain_c, st_programs
from benchmarks.every_scan import every_scan
from benchmarks.rows import Options, Row, bounded_ratio, skipped
from benchmarks.simulated import Simulator
from plc import Controller

_PEER = "plain C, gcc -O2"
_ROUNDS = 5
_INPUTS = ("switch0", "switch1", "level0", "level1")


def measure(options: Options) -> list[Row]:
    if not shutil.which("gcc"):
        return [skipped("`plc sim` against plain C", "gcc is not installed")]
    blocks, share = (60, 20) if options.quick else (600, 1)
    sample = st_programs.mixed(blocks)
    last, every = list(sample.results)[-1], list(sample.results)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mixed.st").write_text(sample.text)
        cases = [
            ("one signal that changes now and then", 1_000_000, [last], ()),
            ("one signal that changes in every scan", 500_000, ["noise"], ()),
            (f"all {len(every)} outputs", 20_000, every, ()),
            ("one signal, with four inputs in every scan", 200_000, [last], _INPUTS),
        ]
        simulator = Simulator(folder / "mixed.st")
        return [
            _scan_row(f"The bare scan of {blocks} mixed blocks", sample, folder, 300_000 // share),
            *(
                _sim_row(f"`plc sim` watching {what}", sample, simulator, folder, scans // share, watched, inputs)
                for what, scans, watched, inputs in cases
            ),
        ]


def _row(what: str, ours: Sequence[float], theirs: Sequence[float], scans: int) -> Row:
    return bounded_ratio(what, "ns", min(ours) / scans * 1e9, _PEER, min(theirs) / scans * 1e9, at_most=1)


def _scan_row(what: str, sample: st_programs.Sample, folder: Path, scans: int) -> Row:
    controller, ours, theirs = every_scan(Controller.load(folder / "mixed.st")), [], []
    command = [plain_c.batch_runner(sample, folder / "batches"), str(scans)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as peer:
        assert peer.stdin and peer.stdout
        for _ in range(_ROUNDS):
            began = time.process_time()
            controller.step(scans)
            ours.append(time.process_time() - began)
            peer.stdin.write(b"\n")
            theirs.append(float(peer.stdout.readline()))
        peer.stdin.close()
        if list(map(int, peer.stdout.read().split())) != [controller[name] for name in sample.results]:
            raise RuntimeError("the blocks end with other outputs in plain C")
    return _row(what, ours, theirs, scans)


def _sim_row(
    what: str,
    sample: st_programs.Sample,
    simulator: Simulator,
    folder: Path,
    scans: int,
    watched: Sequence[str],
    inputs: Sequence[str],
) -> Row:
    table = _inputs_file(folder / "inputs.csv", scans) if inputs else None
    command = [plain_c.simulator(sample, folder / "simulator", watched, inputs), str(scans), *[table] * bool(table)]
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        ours.append(simulator.seconds(folder / "ours.csv", scans, ",".join(watched), table))
        with (folder / "theirs.csv").open("w") as output:
            theirs.append(float(subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=True).stderr))
    if not filecmp.cmp(folder / "ours.csv", folder / "theirs.csv", shallow=False):
        raise RuntimeError(f"{what}: plain C prints another table")
    return _row(what, ours, theirs, scans)


def _inputs_file(path: Path, scans: int) -> Path:
    pick = random.Random(1).randrange
    rows = (f"{scan},{pick(2)},{pick(2)},{pick(100)},{pick(100)}\n" for scan in range(1, scans + 1))
    path.write_text(f"scan,{','.join(_INPUTS)}\n{''.join(rows)}")
    return path
