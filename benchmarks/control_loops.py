"""Scan time against matiec with gcc -O2, on rows of PID loops that are written in different ways."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import st_programs
from benchmarks.matiec_library import MatiecLibrary
from benchmarks.player import Ours, Player, Side
from benchmarks.rows import Options, Row, compare, figure, skipped
from plc.core.engine import Engine
from plc.frontend import loader
from plc.model.sources import Sources

_PEER = "matiec, gcc -O2"
_GOAL = 4


def _peer(matiec: str, sample: st_programs.Sample) -> MatiecLibrary:
    with tempfile.TemporaryDirectory() as folder:
        return MatiecLibrary(matiec, sample.text, list(sample.results), Path(folder))


def measure(options: Options) -> Iterator[Row]:
    if not options.matiec:
        yield skipped("Control loops", "give --matiec")
        return
    loops, player = 5 if options.quick else 200, Player()
    # This matiec has no arrays of instances, so it gets them written out.
    in_array, written_out = (st_programs.indexed_control_loops(loops, is_loop) for is_loop in (True, False))
    samples = {
        "the standard PID block": st_programs.control_loops(loops),
        "a PID written in ST": st_programs.own_control_loops(loops),
        "a PID with IFs and RETURN": st_programs.branching_control_loops(loops),
        "that PID in LREAL": st_programs.branching_control_loops(loops, "LREAL"),
        "that PID in an array, called by a FOR": in_array,
        "a FOR over structures": st_programs.looped_control_loops(loops),
        "PIDs that each feed the next": st_programs.branching_control_loops(loops, is_cascade=True),
    }
    # gcc takes about 15 s for each, so they are compiled side by side, before anything is timed.
    with ThreadPoolExecutor(2) as pool:
        sources = (written_out if sample is in_array else sample for sample in samples.values())
        peers = list(pool.map(partial(_peer, options.matiec), sources))
    for (name, sample), library in zip(samples.items(), peers, strict=True):
        engine = Engine(loader.build(Sources("sample.st", files={"sample.st": sample.text.encode()})))
        names = list(sample.results)
        sides: list[Side] = [Ours(engine, names), library]
        together, singly = (player.scan_times(sides, (), 2000, 1, is_single) for is_single in (False, True))
        for each in names:
            ours, theirs = (side.read(each, engine.program.signal(each).type) for side in sides)
            # matiec works out some steps of its PID in double precision, so reals agree only closely.
            if not math.isclose(ours, theirs, rel_tol=1e-4, abs_tol=1e-3):
                raise RuntimeError(f"{name}: {each} ends as {ours} here and as {theirs} in matiec")
        what = f"Scan time, {loops} loops with {name}"
        yield compare(what, "ns", together[0], _PEER, together[1], at_least=_GOAL)
        ours, theirs = singly
        peer, result = f"{_PEER}: {figure(theirs, 'ns')}", f"{figure(theirs / ours)}× as fast"
        yield Row("The same, with a call for each scan", figure(ours, "ns"), peer, result)
