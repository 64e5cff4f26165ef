"""Quick commands and compiles, against the release that --baseline names."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import st_programs
from benchmarks.installations import NO_BASELINE, Installation, Pair, side_by_side
from benchmarks.rows import Options, Row, skipped
from tests.support import ROOT
from tests.workloads.huge_projects import chain

# Those that release 0.1.0 can compile.
_PUBLIC_PROGRAMS = ("bending-machine", "cylinder", "dancing-lights", "roaster", "seven-segment", "toggle-switch")
_ALIKE = 1.1  # where neither release loads anything, the times differ only by chance
# On Linux, `ru_maxrss` would also count the process that started this one.
_COMPILE = """
import json, pathlib, sys
from plc import Controller
plc = Controller.load(sys.argv[1])
plc.step(100)
status = pathlib.Path("/proc/self/status")
peak = status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else "nan"
print(json.dumps([float(peak) * 1024 / 1e6, [plc.scans, *(plc[name] for name in sys.argv[2:])]]))
"""


def measure(options: Options) -> Iterator[Row]:
    if not options.baseline:
        yield skipped("Commands and compiles, against another release", NO_BASELINE)
        return
    with side_by_side(options.baseline) as pair:
        yield from command_rows(pair, tries=1 if options.quick else 5)
        scale, tries = (100, 1) if options.quick else (1, 3)
        yield from compile_rows(pair, "blackjack", "blackjack", ["player_chips"], tries)
        samples = {
            f"{6000 // scale:,} mixed blocks": st_programs.mixed(6000 // scale),
            f"{10_000 // scale:,} lines of ST": st_programs.handwritten(10_000 // scale),
        }
        for name, sample in samples.items():
            yield from compile_rows(pair, name, pair.file("sample.st", sample.text), list(sample.results)[-50:], tries)
        long_chain = pair.file("chain.yaml", chain(5000 // scale))
        yield from compile_rows(pair, f"{5000 // scale:,} blocks of YAML", long_chain, ["y"], tries)
        for name in _PUBLIC_PROGRAMS[: 1 if options.quick else None]:
            if (path := ROOT.parent / "shared" / "plcopen" / name / "plc.xml").is_file():
                yield from compile_rows(pair, name, path, [], tries)
            else:
                yield skipped(f"Compile of {name}", "there is no ../shared/plcopen beside the clone")


def command_rows(pair: Pair, tries: int) -> Iterator[Row]:
    small = pair.file("small.st", st_programs.mixed(30).text)
    commands = {
        "`plc --version`": ["-m", "plc", "--version"],
        "`plc check blackjack`": ["-m", "plc", "check", "blackjack"],
        "`plc check` of 30 blocks of ST": ["-m", "plc", "check", small],
        "`plc sim blackjack --scans 1`": ["-m", "plc", "sim", "blackjack", "--scans", 1],
        "`plc sim --scans 1` of 30 blocks of ST": ["-m", "plc", "sim", small, "--scans", 1],
        "`Controller.load` of blackjack, and a step": ["-c", "import plc; plc.Controller.load('blackjack').step()"],
    }
    idle = {
        "`import plc`": ["-c", "import plc"],
        "pytest on a test that does not use the plugin": ["-m", "pytest", pair.file("test_.py", "def test(): pass")],
    }
    for what, arguments in (commands | idle).items():
        run = partial(_times, arguments)
        pair.medians(1, run)  # fills the caches
        wall, cpu = pair.medians(tries, run)
        at_most = _ALIKE if what in idle else 1
        yield pair.row(what, "ms", wall, at_most)
        yield pair.row("The same, CPU time", "ms", cpu, at_most)


def _times(arguments: Sequence[object], installation: Installation) -> tuple[float, float]:
    done = installation.finish(*arguments)
    return done.seconds * 1000, done.cpu_seconds * 1000


def compile_rows(pair: Pair, name: str, project: str | Path, signals: Sequence[str], tries: int) -> Iterator[Row]:
    """From the start of Python to the hundredth scan, with an empty cache. Both must give the signals one value."""
    results = []

    def costs(installation: Installation) -> tuple[float, float, float]:
        done = installation.with_empty_cache().finish("-c", _COMPILE, project, *signals)
        megabytes, values = json.loads(done.output)
        results.append(values)
        assert values == results[0], f"the releases disagree on {name}"
        return done.seconds, done.cpu_seconds, megabytes

    wall, cpu, memory = pair.medians(tries, costs)
    yield pair.row(f"Compile of {name}", "s", wall)
    yield pair.row("The same, CPU time", "s", cpu)
    yield pair.row("The same, peak memory", "MB", memory)
