"""Says whether a project has a diagram to edit, and finds the project of a system's member."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field, replace
from typing import NamedTuple

from plc.frontend.loader import build, is_iec
from plc.frontend.system.projects import Projects
from plc.frontend.system.reader import read_members, system_root
from plc.frontend.yaml.reader import read_libraries
from plc.model.diagnostics import PlcError, Problem, ProjectError, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import Sources

IEC_PROGRAM = "This program is written in the IEC languages, so it has no blocks to draw. Edit its files as text."
SYSTEM = "A system has no diagram of its own. Choose one of its members, or edit its files as text."


class Member(NamedTuple):
    name: str
    sources: Sources  # the system's, with the member's project as the entry
    parameters: dict[str, str]


@dataclass
class Scope:
    sources: Sources
    parameters: dict[str, str]
    reason: str = ""  # why it has no diagram
    members: list[Member] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # of a system's own file


def scope_of(sources: Sources, parameters: Mapping[str, str], member: str = "") -> Scope:
    system = None if is_iec(sources) else system_root(sources)
    if system is None:
        if member:
            raise PlcError(f"this project is a single controller, so it has no member '{member[:200]}'")
        return Scope(sources, dict(parameters), IEC_PROGRAM if is_iec(sources) else "")
    root, report = system
    members, projects = [], Projects(sources, build, None, report)
    with suppress(ProjectError), report:
        try:
            specs = read_members(root, parameters, report)
        except PlcError:  # the draft may have lost the member that `--set` names
            specs = read_members(root, {}, report)
        for spec in specs:
            with report:
                libraries = (*sources.libraries, *read_libraries(sources, spec.settings, report))
                own = replace(sources, entry=projects.entry(spec.project), libraries=libraries)
                members.append(Member(spec.name, own, spec.parameters))
    if chosen := next((each for each in members if each.name.casefold() == member.casefold()), None):
        return Scope(chosen.sources, chosen.parameters, IEC_PROGRAM if is_iec(chosen.sources) else "", members)
    hint = did_you_mean(member, (each.name for each in members))
    reason = f"The system has no member '{member[:200]}'. {hint}".strip() if member else SYSTEM
    return Scope(sources, {}, reason, members, report.problems)


def member_sources(sources: Sources, member: str) -> Sources:
    """What an edit of that member's diagram applies to. The files keep the names that the system gives them."""
    scope = scope_of(sources, {}, member) if member else None
    if scope and scope.reason:
        raise PlcError(scope.reason)
    return scope.sources if scope else sources
