"""Seeded fuzzing of the project reader: a damaged project compiles and runs, or gets errors with positions."""

from __future__ import annotations

import random
import time

from benchmarks.rows import Options, Row, bounded
from tests.workloads.damaged_projects import damaged, survives


def measure(options: Options) -> list[Row]:
    count, crashes, slowest = 100 if options.quick else 20_000, [], 0.0
    for seed in range(count):
        start = time.perf_counter()
        try:
            survives(damaged(random.Random(seed), as_bytes=seed % 4 == 0))
        except Exception as error:
            crashes.append(f"seed {seed}: {error!r}")
        slowest = max(slowest, time.perf_counter() - start)
    return [
        Row(f"Crashes in {count:,} damaged projects", str(len(crashes)), "", "; ".join(crashes[:3]), "0", not crashes),
        bounded("The slowest of them", "s", slowest, at_most=2),
    ]
