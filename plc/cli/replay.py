"""`plc replay`."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from plc.cli.alarms import print_rows
from plc.cli.arguments import Libraries, Settings, assignments, endpoint, engineering_token, output_file
from plc.model.diagnostics import PlcError, printable

if TYPE_CHECKING:
    from plc.core.recording.file import Recording
    from plc.core.recording.replay import Replay

commands = typer.Typer()


@commands.command()
def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="A recording, from 'plc run --record' or a test, or consecutive parts of one."
        ),
    ],
    against: Annotated[
        str | None,
        typer.Option(metavar="PROJECT", help="Run this edited version in step, and name the first difference."),
    ] = None,
    settings: Settings = None,
    libraries: Libraries = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the signals' changes as CSV.")] = None,
    vcd: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them as VCD, for a waveform viewer.")] = None,
    watch: Annotated[
        str | None, typer.Option(metavar="A,B", help="The signals to export; by default all commands and tags.")
    ] = None,
    test: Annotated[Path | None, typer.Option("--pytest", metavar="FILE", help="Write the run out as a test.")] = None,
    project: Annotated[
        str | None,
        typer.Option(
            "--project", metavar="PROJECT", help="What that test runs; by default the project that was recorded."
        ),
    ] = None,
    alarms: Annotated[bool, typer.Option("--alarms", help="Print the journal of the run's alarms.")] = False,
    web: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Open the recording in the engineering view.")
    ] = None,
    scan: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The scan at which that view opens; by default the last.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="PLC_TOKEN", help="Its token, in place of a fresh one.")
    ] = None,
    hostnames: Annotated[
        list[str] | None, typer.Option("--hostname", metavar="NAME", help="A name by which browsers reach it.")
    ] = None,
) -> None:
    """Run a recording again, unpaced, and check that it repeats bit for bit."""
    from plc.core.recording.as_test import as_test
    from plc.core.recording.parts import open_parts
    from plc.core.recording.replay import Replay

    if settings and not against:
        raise typer.BadParameter("it changes the project of --against, which is missing", param_hint="--set")
    if watch is not None and not (csv or vcd):
        raise typer.BadParameter("it chooses the signals of --csv or --vcd; try --csv -", param_hint="--watch")
    if libraries and not against:
        raise typer.BadParameter("it serves the project of --against, which is missing", param_hint="--library")
    if project and not test:
        raise typer.BadParameter(
            "it names what the test of --pytest runs; to compare, use --against", param_hint="--project"
        )
    if web is not None:
        if against or csv or vcd or test or alarms:
            raise typer.BadParameter("it only shows the recording; compare or export it apart", param_hint="--web")
        _serve(files, web, scan, token, hostnames or [])
        return
    if scan is not None or hostnames:
        flag = "--hostname" if hostnames else "--scan"
        raise typer.BadParameter("it serves --web, which is missing; try --web 127.0.0.1:8080", param_hint=flag)
    _check_outputs(files, {"--csv": csv, "--vcd": vcd, "--pytest": test})
    if alarms and Path("-") in (csv, vcd, test):
        raise typer.BadParameter("it prints to standard output, so name a file for the export", param_hint="--alarms")
    report = sys.stderr if alarms or Path("-") in (csv, vcd, test) else sys.stdout
    recording = open_parts(files)
    again = Replay(recording.header, recording)
    journal = again.keep_alarms() if alarms else None
    if csv or vcd:
        _export(again, watch, csv, vcd)
    else:
        again.run()
    for failure in again.check_failures.values():
        print(printable(f"warning: {failure}"), file=sys.stderr)
    if journal:
        print_rows([event.as_entry() for event in journal.events], False, "no events")
    cut = "; the file is cut off there" if recording.is_cut else ""
    matches = f"{again.checksums} checksums match" if again.checksums else "nothing is verified"
    counts = f"{again.inputs} inputs, {matches}"
    print(f"{again.program.interface.name}: replayed to scan {again.machine.scans}: {counts}{cut}", file=report)
    if "qualities" in recording.header:
        print(f"this part of the recording begins after scan {again.scans_before}", file=report)
    for line in again.verdict.findings(again.machine.scans):
        print(line, file=report)
    if test:
        text = as_test(recording, project, test.parent)
        with output_file(test) as written:
            written.write(text)
    if against:
        _compare(recording, against, assignments(settings), libraries or [], report)
    again.verdict.require_verified()


def _serve(files: list[Path], web: str, scan: int | None, token: str | None, hostnames: list[str]) -> None:
    from plc.core.recording.parts import open_parts
    from plc.host.options import RunOptions
    from plc.protocols.web.replay_server import serve_recording

    if (where := endpoint(web, "--web")) is None:
        raise typer.BadParameter("give the place to listen, such as 127.0.0.1:8080", param_hint="--web")
    options = RunOptions(0, engineering_token(token), token is not None, web=where, hostnames=tuple(hostnames))
    open_parts(files)  # for its errors, with the names as they were given
    serve_recording(files, options, scan)


def _check_outputs(recordings: list[Path], outputs: dict[str, Path | None]) -> None:
    taken = {recording.resolve(): "the recording itself" for recording in recordings}
    for flag, path in outputs.items():
        if path:
            if owner := taken.get(path.resolve()):
                raise typer.BadParameter(f"that is {owner}", param_hint=flag)
            taken[path.resolve()] = f"where {flag} goes"


def _export(again: Replay, watch: str | None, csv: Path | None, vcd: Path | None) -> None:
    from plc.core.recording.trace import export

    with ExitStack() as files:
        export(again, watch, *(files.enter_context(output_file(path)) if path else None for path in (csv, vcd)))


def _compare(
    recording: Recording, project: str, settings: dict[str, str], libraries: list[str], report: TextIO
) -> None:
    from plc.core.engine import Engine
    from plc.core.recording.replay import Replay, first_differences
    from plc.frontend.successor import build_successor
    from plc.model.sources import Sources

    recorded = Replay(recording.header, recording)
    sources = Sources.locate(project, libraries)
    sources.libraries = sources.libraries or recorded.program.sources.libraries  # at the same paths from the project
    edited = Engine(build_successor(recorded.program, sources, settings))
    first, published = first_differences(recorded, Replay(recording.header, recording, edited))
    if first is None:
        print(f"{project} gives the same signals in every scan", file=report)
        return
    print(f"first difference at {first}", file=report)
    print(f"first published difference at {published}" if published else "no published signal differs", file=report)
    raise PlcError(f"{project} differs from the recording at scan {first.scan}, in {first.signal}")
