"""Proves the bundled checks, finds deep faults, and questions other people's programs."""

from __future__ import annotations

import statistics
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.rows import Options, Row, figure, skipped
from plc.proofs.claims import Status, Verdict
from tests.support import ROOT
from tests.workloads.proof_targets import DEEP_FAULTS, INVARIANTS, Target, TracedProgram, traced_folders

_GOAL_SECONDS = 60


def _target(target: Target, rounds: int) -> Row:
    """The searches share the time by the clock, so no two rounds take the same way."""
    seconds, statuses = [], set()
    for _ in range(rounds):
        began = time.perf_counter()
        statuses.add(target.verdict(_GOAL_SECONDS).status)
        seconds.append(time.perf_counter() - began)
    wanted = Status.PROVED if target.shortest_run is None else Status.VIOLATED
    ours = f"{figure(statistics.median(seconds), 's')}, at most {figure(max(seconds), 's')}"
    result = " or ".join(sorted(status.value for status in statuses))
    return Row(
        target.what, ours, "", result, f"≤ {_GOAL_SECONDS} s", statuses == {wanted} and max(seconds) <= _GOAL_SECONDS
    )


def _decided(what: str, verdicts: list[Verdict]) -> Row:
    counts, seconds = Counter(each.status for each in verdicts), [each.seconds for each in verdicts]
    ours = f"{figure(sum(seconds), 's')} in all, at most {figure(max(seconds), 's')}"
    result = ", ".join(f"{counts[status]} {status.value}" for status in Status)
    return Row(what, ours, "", result, "≥ 90% decided", counts[Status.UNKNOWN] <= len(verdicts) / 10)


def _public_programs(options: Options) -> Iterator[Row]:
    folders = traced_folders(*(ROOT.parent / "shared" / name for name in ("plcopen", "sfc-il")))
    if not folders:
        yield skipped("Other people's programs", "they are not part of the project, and none is at hand")
        return
    pairs, lint, agreements = list[Verdict](), list[Verdict](), list[bool]()
    for program in map(TracedProgram, folders[: 5 if options.quick else None]):
        own = program.pair_verdicts(_GOAL_SECONDS), program.lint_verdicts(_GOAL_SECONDS)
        pairs, lint = pairs + own[0], lint + own[1]
        agreements += program.against_trace(*own).values()
    yield _decided(f"{len(pairs)} pairs of outputs are never true together", pairs)
    yield _decided(f"{len(lint)} checks of --lint", lint)
    contradicted = f"{agreements.count(False)} of {len(agreements)}"
    yield Row("Proofs that the program's own trace contradicts", contradicted, goal="0", met=all(agreements))


def measure(options: Options) -> Iterator[Row]:
    for target in (*INVARIANTS[3 * options.quick :], *DEEP_FAULTS):
        yield _target(target, 1 if options.quick else 5)
    yield from _public_programs(options)
