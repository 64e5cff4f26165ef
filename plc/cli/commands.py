"""Gathers the commands. A run of one command loads only the module that holds it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from plc import __version__

# In the order of `plc --help`.
COMMANDS_BY_MODULE = {
    "run": ("run",),
    "new": ("new", "schema"),
    "import_": ("import",),
    "check": ("check",),
    "sim": ("sim",),
    "prove": ("prove",),
    "tags": ("tags",),
    "diagram": ("diagram",),
    "remote": ("read", "write", "watch", "mode", "load"),
    "alarms": ("alarms",),
    "backup": ("backup",),
    "deploy": ("deploy",),
    "replay": ("replay",),
    "why": ("why",),
    "plant": ("plant",),
    "users": ("user",),
}


def app_for(words: Sequence[str]) -> typer.Typer:
    """The help, and the suggestion for a misspelt command, need every command."""
    if list(words) == ["--version"]:
        return app_with(())
    needed = [module for module, names in COMMANDS_BY_MODULE.items() if words and words[0] in names]
    return app_with(needed or COMMANDS_BY_MODULE)


def app_with(modules: Iterable[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None, add_completion=False)
    app.callback()(_options)
    for module in modules:
        app.add_typer(import_module(f"plc.cli.{module}").commands)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kvint-plc {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A deterministic soft PLC, served over Modbus, OPC UA and the web. Try: plc run blackjack"""
