"""`plc sim`."""

from __future__ import annotations

import sys
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Annotated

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

commands = typer.Typer()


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
    from plc.cli.simulation import Simulation
    from plc.core.engine import Engine
    from plc.core.recording.input_rows import InputRows
    from plc.core.recording.inputs import read_inputs
    from plc.core.recording.trace import watched

    start = time_setting(start_time, timezone, UTC)
    build = load_project(project, settings, dialect, libraries)
    program = build.program
    warn = partial(print, file=sys.stderr)
    rows = read_inputs(inputs, program.interface, warn) if inputs else InputRows(program.interface)
    columns = watched(program, watch)
    if seed is None:
        seed = fresh_seed()
        if program.seeds:
            print(f"seed {seed}", file=sys.stderr)
    Simulation(Engine(build), seed, start, rows, inputs).run(scans, columns)
