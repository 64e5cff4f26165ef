"""Many online changes under play, and the worst lateness that they cause."""

from __future__ import annotations

import tempfile
from pathlib import Path

from benchmarks.rows import Options, Row, figure
from tests.workloads.online_changes import change_under_play


def measure(options: Options) -> list[Row]:
    changes = 3 if options.quick else 100
    with tempfile.TemporaryDirectory() as folder:
        commands, scans, worst = change_under_play(changes, Path(folder))
    checked = f"{scans:,} scans in a row, {commands:,} commands, worst lateness {figure(worst / 1000, 'ms')}"
    return [Row(f"{changes} online changes under play", checked, goal="no scan skipped, no client dropped", met=True)]
