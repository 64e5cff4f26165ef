"""Stepping a small program from a test, against pyrung with the same logic; and `run_for` against real time."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from benchmarks.rows import Options, Row, compare, figure, skipped
from plc import Controller
from plc.support.cache import private_folder

_PROJECT = """
inputs: {start: BOOL, stop: BOOL}
blocks:
  motor: {type: RS, s: start, r1: stop}
  warm: {type: TON, in: motor, pt: 30ms}
  starts: {type: CTU, cu: motor, r: false, pv: 1000000, with: {type: DINT}}
outputs: {warm: warm.q, starts: starts.cv}
"""
# pyrung's timers count the scan of the edge and IEC's do not, so its preset is one scan longer.
_PYRUNG = """
import json, sys, time
from pyrung import PLC, Bool, Counter, Program, Timer, count_up, latch, on_delay, reset, rise, rung

start, stop, motor, never = Bool("start"), Bool("stop"), Bool("motor"), Bool("never")
warm, starts = Timer.clone("warm"), Counter.clone("starts")
with Program(strict=False) as logic:
    with rung(start):
        latch(motor)
    with rung(stop):
        reset(motor)
    with rung(motor):
        on_delay(warm, preset=40)
    with rung(rise(motor)):
        count_up(starts, preset=1000000).reset(never)

with PLC(logic, dt=0.01) as plc:
    script, warm_scans, began = json.load(sys.stdin), 0, time.perf_counter()
    for writes in script:
        if writes:
            plc.patch(writes)
        plc.step()
        warm_scans += warm.Done.value
    print(json.dumps([time.perf_counter() - began, warm_scans, starts.Acc.value]))
"""
_ROUNDS = 3


def _pyrung_python() -> Path | None:
    """It needs an older pymodbus than ours, so it gets an environment of its own."""
    folder = private_folder("pyrung")
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder)
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "pyrung"]
    return None if subprocess.run(install, capture_output=True).returncode else python


def _ours(project: Path, script: list[dict[str, bool]]) -> list[float]:
    plc = Controller.load(project)
    warm_scans, began = 0, time.perf_counter()
    for writes in script:
        if writes:
            plc.write(writes)
        else:
            plc.step()
        warm_scans += plc["warm"]
    return [time.perf_counter() - began, warm_scans, plc["starts"]]


def _stepping_row(project: Path, python: Path, scans: int, write_every: int) -> Row:
    script = [{"start": n % 20 < 10, "stop": n % 20 >= 10} if n % write_every == 0 else {} for n in range(scans)]
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        ours.append(_ours(project, script))
        theirs.append(json.loads(subprocess.check_output([python, "-c", _PYRUNG], input=json.dumps(script).encode())))
        assert ours[-1][1:] == theirs[-1][1:] and ours[-1][1], (ours, theirs)
    our_time, their_time = (min(runs)[0] / scans * 1e6 for runs in (ours, theirs))
    what = "Step and read, writing " + ("in each scan" if write_every == 1 else f"in one scan of {write_every}")
    return compare(what, "µs", our_time, "pyrung", their_time, at_least=10)


def _run_for_row(rounds: int) -> Row:
    plc = Controller.load("blackjack")
    plc["bet"] = 1
    plc.press("command.start")
    first, began = plc.scans, time.perf_counter()
    for _ in range(rounds):
        for command in ("deal", "stand", "clear"):
            plc.press(f"command.{command}")
            plc.run_for("2s")
    ratio = (plc.scans - first) * plc.cycle / 1000 / (time.perf_counter() - began)
    assert plc["rounds"] == rounds
    return Row(
        "`run_for` on blackjack, a command every 2 s", f"{figure(ratio)}× real time", goal="≥ 3,000×", met=ratio >= 3000
    )


def measure(options: Options) -> list[Row]:
    rows = [_run_for_row(20 if options.quick else 1000)]
    if (python := _pyrung_python()) is None:
        return [*rows, skipped("Stepping from a test", "pip could not install pyrung")]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "project.yaml").write_text(_PROJECT)
        return rows + [_stepping_row(Path(folder), python, 200 if options.quick else 10_000, n) for n in (10, 1)]
