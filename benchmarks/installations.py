"""Runs this copy of kvint-plc and another installed release by turns, through what both offer to a user."""

from __future__ import annotations

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import plc
from benchmarks.rows import Row, bounded_ratio
from plc.testing.process import SERVERS, ServingProcess

NO_BASELINE = "give --baseline PYTHON, the interpreter of an environment that has another release"


class Finished(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


@dataclass(frozen=True)
class Installation:
    python: str
    folder: Path  # its working folder, which holds its cache

    @property
    def environment(self) -> dict[str, str]:
        """Without PYTHONPATH, which could have both sides import the same copy."""
        return {**os.environ, "PYTHONPATH": "", "PLC_CACHE_DIR": str(self.folder / "cache")}

    def with_empty_cache(self) -> Installation:
        return Installation(self.python, Path(tempfile.mkdtemp(dir=self.folder)))

    def finish(self, *arguments: object) -> Finished:
        """Runs its Python with these arguments."""
        command = [self.python, "-P", *map(str, arguments)]
        used, began = _cpu_of_children(), time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, encoding="utf-8")
        seconds = time.perf_counter() - began
        assert done.returncode == 0, done.stdout + done.stderr
        return Finished(seconds, _cpu_of_children() - used, done.stdout)

    def serve(self, project: object, *flags: str) -> ServingProcess:
        return _Served(self, ["run", project, *(f"--{role}=127.0.0.1:0" for role in SERVERS), *flags])


class _Served(ServingProcess):
    def __init__(self, installation: Installation, arguments: Sequence[object]) -> None:
        self._installation = installation
        super().__init__(arguments, installation.environment)

    def _launch(self, arguments: list[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [self._installation.python, "-P", "-m", "plc", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=self._installation.folder,
            env=environment,
        )


def _cpu_of_children() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Pair(NamedTuple):
    ours: Installation
    theirs: Installation
    release: str  # the name of theirs
    folder: Path  # for the files that both read

    def medians(self, tries: int, figures: Callable[[Installation], Sequence[float]]) -> list[tuple[float, float]]:
        """Gives ours and theirs for each of the figures."""
        turns = [(figures(self.ours), figures(self.theirs)) for _ in range(tries)]
        ours, theirs = ([*map(statistics.median, zip(*side, strict=True))] for side in zip(*turns, strict=True))
        return list(zip(ours, theirs, strict=True))

    def with_empty_caches(self) -> Pair:
        return self._replace(ours=self.ours.with_empty_cache(), theirs=self.theirs.with_empty_cache())

    def row(self, what: str, unit: str, figures: tuple[float, float], at_most: float = 1) -> Row:
        return bounded_ratio(what, unit, figures[0], self.release, figures[1], at_most=at_most)

    def file(self, name: str, text: str) -> Path:
        (path := self.folder / name).write_text(text, encoding="utf-8")
        return path


@contextmanager
def side_by_side(baseline: str) -> Iterator[Pair]:
    compileall.compile_dir(plc.__path__[0], quiet=2)  # as pip does for an installed copy
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pythons = sys.executable, os.path.abspath(shutil.which(baseline) or baseline)
        ours, theirs = (Installation(python, folder).with_empty_cache() for python in pythons)
        script = "import compileall, plc; compileall.compile_dir(plc.__path__[0], quiet=2); print(plc.__file__)"
        assert theirs.finish("-c", script).output.strip() != plc.__file__, "--baseline runs this very copy"
        yield Pair(ours, theirs, theirs.finish("-m", "plc", "--version").output.strip(), folder)
