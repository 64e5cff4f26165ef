"""Gathers the commands."""

from __future__ import annotations

from typing import Annotated

import typer

from plc import __version__
from plc.cli import (
    alarms,
    backup,
    check,
    deploy,
    diagram,
    import_,
    new,
    plant,
    prove,
    remote,
    replay,
    run,
    sim,
    tags,
    users,
    why,
)

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None, add_completion=False)
_MODULES = (run, new, import_, check, sim, prove, tags, diagram, remote, alarms, backup, deploy, replay, why)
for _module in (*_MODULES, plant, users):
    app.add_typer(_module.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kvint-plc {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A deterministic soft PLC, served over Modbus, OPC UA and the web. Try: plc run blackjack"""
