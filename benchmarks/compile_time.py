"""How the compile's time and memory grow with a program's size."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import st_programs
from benchmarks.rows import Options, Row, bounded_ratio

_TRIES = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(options: Options) -> list[Row]:
    blocks, lines, tries = (60, 100, 1) if options.quick else (6000, 1000, _TRIES)
    small, large = (compile_cost(st_programs.mixed(count), tries) for count in (blocks, 10 * blocks))
    short, long = (compile_cost(st_programs.handwritten(count), tries) for count in (lines, 10 * lines))
    size, peer = f"{10 * blocks:,} blocks", f"at {blocks:,}"
    return [
        bounded_ratio(f"Compile time, {size}", "s", large.seconds, peer, small.seconds, at_most=12),
        bounded_ratio(f"Compile memory, {size}", "MB", large.megabytes, peer, small.megabytes, at_most=12),
        bounded_ratio(
            f"Compile time, {10 * lines:,} lines of ST", "s", long.seconds, f"at {lines:,}", short.seconds, at_most=12
        ),
    ]


def compile_cost(sample: st_programs.Sample, tries: int = _TRIES) -> Cost:
    """From the file to code that is ready to run, in a new process with an empty cache. The least of a few tries."""
    return _cost(sample.text, tries)


@cache  # two benchmarks show the same compile, and must show the same figure
def _cost(text: str, tries: int) -> Cost:
    costs = []
    for _ in range(tries):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sample.st")
            path.write_text(text)
            command = [sys.executable, "-m", __name__, str(path)]
            environment = os.environ | {"PLC_CACHE_DIR": folder}
            printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[1], text=True)
            costs.append(Cost(*map(float, printed.split())))
    return min(costs)


def _peak_bytes() -> int:
    """Of this program alone: on Linux, `ru_maxrss` also counts the process that it was forked from."""
    status = Path("/proc/self/status")
    if status.exists():
        return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])
    memory = psutil.Process().memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))


def _compile(path: str) -> Cost:
    import plc.frontend.iec.compiler
    import plc.frontend.iec.lower.bodies  # noqa: F401  (starting Python and importing are not part of the compile)
    from plc.backend.llvm.machine_code import llvm
    from plc.core.engine import Engine
    from plc.frontend import loader

    llvm()
    start = time.perf_counter()
    machine = Engine(loader.load(path)).machine(seed=0)
    seconds = time.perf_counter() - start
    machine.run(1)
    return Cost(seconds, _peak_bytes() / 1e6)


if __name__ == "__main__":
    print(*_compile(sys.argv[1]))
