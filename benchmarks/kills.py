"""Many kills under play, and the age of the state that the controller resumes with."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from benchmarks.rows import Options, Row, bounded
from tests.workloads.kills import kill_under_play


def measure(options: Options) -> list[Row]:
    kills, started = 5 if options.quick else 200, time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        commands, oldest = kill_under_play(kills, Path(folder))
    checked = f"{commands:,} acknowledged commands in {time.monotonic() - started:.0f} s, each taken once"
    return [
        Row(f"{kills} kills under play", checked, goal="none lost or repeated", met=True),
        bounded("Age of the oldest resumed state", "ms", oldest, at_most=100),
    ]
