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
    given = set(map(str.casefold, parameters))
    had = {name: value for name, value in old.parameters.items() if name.casefold() not in given}
    inherited = had if members_of(old.interface) else still_declared(had, sources)
    return loader.build(sources, inherited | dict(parameters), dialect or old.dialect)


def still_declared(parameters: Mapping[str, str], sources: Sources) -> dict[str, str]:
    """Those of a single controller's settings whose parameters the project has."""
    with suppress(PlcError, Skip):  # the compile tells the project's mistakes
        declared = read_project(sources, Report()).top.parameters if parameters else {}
        return {name: value for name, value in parameters.items() if name.casefold() in declared}
    return {}
