"""Measures kvint-plc and its peers in one run, and prints the table."""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.rows import Options, Row

SPEED = (
    "real_programs",
    "control_loops",
    *("scan_speed", "scan_time", "compile_time", "lateness", "modbus_reads", "opcua_changes", "start_time"),
    "opcua_reads",
    *("sim_speed", "waiting", "idle_time"),
    *("stepping", "plants", "running", "systems", "alarms", "imports", "seeking", "edits", "proofs"),
    *("release_starts", "release_compiles", "large_memories"),
)
ENDURANCE = ("kills", "mishaps", "online_changes", "soak", "limits", "reader_fuzz")
_GROUPS = {"speed": SPEED, "endurance": ENDURANCE}
_VERDICTS = {True: "yes", False: "NO", None: ""}


class _Benchmark(NamedTuple):
    summary: str
    measure: Callable[[Options], Iterable[Row]]


def _load(name: str) -> _Benchmark:
    module = importlib.import_module(f"benchmarks.{name}")
    return _Benchmark((module.__doc__ or "").partition("\n")[0], module.measure)


def _line(row: Row) -> str:
    return f"| {row.what} | {row.ours} | {row.peer} | {row.result} | {row.goal} | {_VERDICTS[row.met]} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    known = (*_GROUPS, *SPEED, *ENDURANCE)
    parser.add_argument("names", nargs="*", default=["speed"], metavar="NAME", help=f"of {', '.join(known)}")
    parser.add_argument("--matiec", metavar="COMMAND", help="runs matiec, such as 'DIR/iec2c -I DIR/lib'")
    parser.add_argument("--beremiz", type=Path, metavar="DIR", help="has Beremiz's NAME.st for each public program")
    parser.add_argument("--baseline", metavar="PYTHON", help="the Python of an environment with another release")
    parser.add_argument("--quick", action="store_true", help="short runs, which show only that the benchmarks work")
    parser.add_argument("--plots", type=Path, metavar="DIR", help="draw the plots in this folder")
    parser.add_argument("--list", action="store_true", help="say what each benchmark measures, and run none")
    arguments = parser.parse_args()
    if arguments.list:
        for name in (*SPEED, *ENDURANCE):
            print(f"{name}: {_load(name).summary}")
        return 0
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(known)}")
    options = Options(
        arguments.matiec, arguments.quick, arguments.plots, arguments.beremiz, baseline=arguments.baseline
    )
    print("| What | kvint-plc | Peer | Result | Goal | Met |\n|---|---|---|---|---|---|", flush=True)
    missed = False
    for name in (name for given in arguments.names for name in _GROUPS.get(given, [given])):
        for row in _load(name).measure(options):
            print(_line(row), flush=True)
            missed |= row.met is False
    return int(missed and not options.quick)


if __name__ == "__main__":
    sys.exit(main())
