"""A chain of 100,000 blocks compiles, and projects that would explode are refused quickly."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import psutil

from benchmarks.rows import Options, Row, bounded, figure
from plc import Controller
from tests.workloads.huge_projects import HOSTILE, OTHER_FILE, chain


def measure(options: Options) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "other.yaml").write_text(OTHER_FILE)
        refusals = {what: _refusal(folder, *case) for what, case in HOSTILE.items()}
        slowest, largest = (max(refusals, key=lambda what: refusals[what][column]) for column in (0, 1))
        return [
            bounded(f"Slowest of {len(HOSTILE)} refusals: {slowest}", "s", refusals[slowest][0], at_most=2),
            bounded(f"Largest of them: {largest}", "MB", refusals[largest][1], at_most=500),
            _long_chain(folder, 1000 if options.quick else 100_000),
        ]


def _refusal(folder: Path, code: str, text: str) -> tuple[float, float]:
    """Seconds and megabytes for a whole `plc check`."""
    (folder / "project.yaml").write_text(text)
    start, peak = time.perf_counter(), 0
    with (folder / "errors.txt").open("w") as errors:
        process = psutil.Popen([sys.executable, "-m", "plc", "check", str(folder)], stderr=errors)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    if f"error {code}" not in (folder / "errors.txt").read_text():
        raise RuntimeError(f"not refused with {code}: {text[:80]}")
    return time.perf_counter() - start, peak / 1e6


def _long_chain(folder: Path, length: int) -> Row:
    (folder / "project.yaml").write_text(chain(length))
    start = time.perf_counter()
    with mock.patch.dict(os.environ, PLC_CACHE_DIR=str(folder)):
        plc = Controller.load(folder)
    seconds = time.perf_counter() - start
    plc["x"] = 5
    what = f"A chain of {length:,} blocks, from text to native code"
    return Row(what, figure(seconds, "s"), goal="gives the right sum", met=plc["y"] == 5 + length)
