"""Gathers the commands."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Annotated

import typer

import plc.cli
from plc import __version__

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None, add_completion=False)
for _module in pkgutil.iter_modules(plc.cli.__path__):
    if _module.name != "app" and (
        _found := getattr(importlib.import_module(f"plc.cli.{_module.name}"), "commands", None)
    ):
        app.add_typer(_found)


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
