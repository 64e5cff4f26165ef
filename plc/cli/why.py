"""`plc why`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from plc.model.diagnostics import PlcError, printable, without_controls

commands = typer.Typer()


@commands.command()
def why(
    *,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="A recording, from 'plc run --record' or a test, or consecutive parts of one."
        ),
    ] = None,
    signal: Annotated[str, typer.Argument(metavar="SIGNAL", help="Any tag, wire, variable, step or alarm.")],
    scan: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Explain the value after this scan, and not at the end.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100, help="Show every link down to this level.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the chain and its roots as JSON.")] = False,
) -> None:
    """Say why a signal has its value: the chain of causes, back to who wrote, pressed or forced what."""
    from plc.core.causes.explanation import explain
    from plc.core.causes.report import report_lines
    from plc.core.past.recorded import open_past

    if not files or (signal.endswith(".jsonl") and not files[-1].exists()):
        raise PlcError("give the recording and then the signal, as in: plc why run.jsonl motor")
    past = open_past(files)
    past.index()
    if past.problem:
        if scan is None:
            raise PlcError(f"{past.problem}. With --scan you can ask about scans up to {past.scan_of(past.last)}")
        print(printable(f"warning: {past.problem}"), file=sys.stderr)
    elif past.outline(1).is_cut:
        print(f"warning: the recording is cut off after scan {past.scan_of(past.last)}", file=sys.stderr)
    place = past.last if scan is None else past.place_of(scan)
    found = explain(past, signal, place, past.at(place).following if scan is None else 0, depth)
    if as_json:
        print(without_controls(json.dumps(found, indent=2, ensure_ascii=False)))
        return
    print("\n".join(report_lines(found)))
