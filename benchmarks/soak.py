"""Memory and file handles during ten minutes of a crowd of clients."""

from __future__ import annotations

import asyncio
import logging

from benchmarks.rows import Options, Row, figure
from plc.testing.process import ServingProcess
from tests.workloads.crowd import soak


def measure(options: Options) -> list[Row]:
    """The first third is left out, while the OPC UA history fills up to its cap."""
    logging.getLogger("asyncua").setLevel(logging.CRITICAL)  # its client complains of each connection that is cut
    seconds = 6 if options.quick else 600
    with ServingProcess.run("blackjack") as run:
        usage, done = asyncio.run(soak(run, seconds, 30))
    assert "Traceback" not in run.log() and "again" not in run.log(), run.log()
    middle, last = usage[10:20], usage[20:]
    before, after = (max(each.megabytes for each in part) for part in (middle, last))
    handles_before, handles_after = (max(each.handles for each in part) for part in (middle, last))
    work = f"{done['reads']:,} reads, {done['commands']:,} commands, {done['sessions']:,} OPC UA sessions"
    return [
        Row(f"Soak of {seconds} s", work, goal="no client's error", met=True),
        Row(
            "Resident memory, middle third and last",
            f"{figure(before)} and {figure(after, 'MB')}",
            goal="+1% at most",
            met=after <= before * 1.01,
        ),
        Row(
            "File handles, middle third and last",
            f"{handles_before} and {handles_after}",
            goal="+5 at most",
            met=handles_after <= handles_before + 5,
        ),
    ]
