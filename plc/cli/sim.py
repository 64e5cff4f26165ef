"""`plc sim`."""

from __future__ import annotations

import sys
from collections import deque
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plc.cli.arguments import (
    Dialect,
    Libraries,
    Project,
    Seed,
    Settings,
    StartTime,
    Timezone,
    fresh_seed,
    load_project,
    time_setting,
)
from plc.model.diagnostics import PlcError, printable

if TYPE_CHECKING:
    from plc.core.events import CoreEvent

commands = typer.Typer()


def _report(event: CoreEvent) -> None:
    from plc.core.events import ModeChanged

    if isinstance(event, ModeChanged):
        print(printable(f"warning: {event.member} is in {event.mode.name}: {event.reason}"), file=sys.stderr)


@commands.command()
def sim(
    project: Project,
    scans: Annotated[int, typer.Option(min=0, metavar="N", help="How many scans to run.")],
    inputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV: scan, then a column for each signal to write.")
    ] = None,
    watch: Annotated[
        str | None, typer.Option(metavar="A,B", help="The signals to print; by default the outputs.")
    ] = None,
    settings: Settings = None,
    seed: Seed = None,
    dialect: Dialect = None,
    libraries: Libraries = None,
    start_time: StartTime = None,
    timezone: Timezone = None,
) -> None:
    """Run a project unpaced, with no servers, and print what changes as CSV."""
    from plc.core.check_failures import CheckLog
    from plc.core.engine import Engine
    from plc.core.recording.inputs import read_inputs
    from plc.core.recording.trace import CsvTrace, watched
    from plc.core.requests import Refused
    from plc.core.system.core import SystemCore, make_core, require_members
    from plc.core.system.plants import plant_files

    start = time_setting(start_time, timezone, UTC)
    build = load_project(project, settings, dialect, libraries)
    program = build.program
    rows = deque(read_inputs(inputs, program.interface, partial(print, file=sys.stderr)) if inputs else ())
    columns = watched(program, watch)
    if seed is None:
        seed = fresh_seed()
        if program.seeds:
            print(f"seed {seed}", file=sys.stderr)
    core = make_core(Engine(build).machine(seed), _report, stops_on_fault=False)
    if files := plant_files(program):
        require_members(core).load_plants(files)
    core.set_time(start)
    notes = core.machine.notes if isinstance(core, SystemCore) else deque[str]()
    trace = CsvTrace(sys.stdout, columns)
    checks = CheckLog(core.machine) if program.interface.watch.checks else None
    for scan in range(1, scans + 1):
        while rows and rows[0][0] == scan:
            try:
                core.submit(rows.popleft()[1])
            except Refused as refusal:
                raise PlcError(f"{inputs}: the row for scan {scan} is refused: {refusal}") from None
        core.step(1)
        for line in checks.lines(is_last=scan == scans) if checks else ():
            print(printable(line), file=sys.stderr)
        while notes:
            print(printable(notes.popleft()), file=sys.stderr)
        trace.add(scan, 0, core.machine.memory)
