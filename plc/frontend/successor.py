"""Compiles an edited version of a program, for an online change or a comparison."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from plc.frontend import loader
from plc.frontend.yaml.reader import read_project
from plc.ir.assembly import Build
from plc.model.diagnostics import PlcError
from plc.model.program import Program
from plc.model.program.members import members_of
from plc.model.report import Report, Skip
from plc.model.sources import Sources


def build_successor(old: Program, sources: Sources, parameters: Mapping[str, str], dialect: str | None = None) -> Build:
    """The old program's settings hold, where the new one still has the parameter and is given no other value."""
    kept: set[str] = set()
    with suppress(PlcError, Skip):  # the compile tells the project's mistakes
        if members_of(old.interface):
            kept = set(map(str.casefold, old.parameters)) - set(map(str.casefold, parameters))
        elif old.parameters:
            kept = read_project(sources, Report()).top.parameters.keys() - map(str.casefold, parameters)
    inherited = {name: value for name, value in old.parameters.items() if name.casefold() in kept}
    return loader.build(sources, inherited | dict(parameters), dialect or old.dialect)
