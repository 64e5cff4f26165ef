"""From a system's file to one program."""

from __future__ import annotations

from collections.abc import Mapping as Given
from dataclasses import replace

from plc.frontend.system.drawing import draw_system
from plc.frontend.system.layout import SystemLayout
from plc.frontend.system.projects import Compile, Projects
from plc.frontend.system.reader import MemberSpec, read_members
from plc.frontend.system.wiring import Wired, assign_units, join_devices
from plc.frontend.yaml.checks import read_checks
from plc.frontend.yaml.nodes import Mapping
from plc.ir.system_build import SystemBuild
from plc.model.diagnostics import PlcError, did_you_mean
from plc.model.program.members import ONLY
from plc.model.report import Mistake, Report
from plc.model.sources import Sources, split_plant

MAX_SIGNALS = 2_000_000


def build_system(
    sources: Sources,
    root: Mapping,
    name: str,
    given: Given[str, str],
    dialect: str | None,
    compile_project: Compile,
    report: Report,
) -> SystemBuild:
    projects, members = Projects(sources, compile_project, dialect, report), []
    checks = read_checks(root, report)
    for spec in read_members(root, given, report):
        with report:
            code = projects.number_of(spec)
            members.append(Wired(spec, code, projects.builds[code].program, _plant(spec, sources)))
    report.raise_errors()
    assign_units(members)
    join_devices(members, report)
    if sum(len(each.program.signals) for each in members) > MAX_SIGNALS:
        report.add("E105", f"the system is over the limit of {MAX_SIGNALS:,} signals", root, "Split it in two.")
    report.raise_errors()
    parts = projects.builds
    if ONLY in given:
        members = [_only(members, given[ONLY])]
        parts, members[0].code = [parts[members[0].code]], 0
    program = SystemLayout(name, members).program(is_alone=ONLY in given)
    program.interface = replace(program.interface, doc=root.text("doc"))
    program.diagrams, program.warnings = draw_system(name, root.text("doc"), members), report.problems
    built = SystemBuild(program, [], parts)
    if checks and ONLY not in given:  # a member that runs alone lacks the signals of the others
        from plc.frontend.checks.declared import Declared, add_checks

        add_checks(built, list(map(Declared, checks)), sources, report)
    return built


def _only(members: list[Wired], name: str) -> Wired:
    for member in members:
        if member.name.casefold() == name.casefold():
            return member
    hint = did_you_mean(name, (member.name for member in members), "'plc check' lists them.")
    raise PlcError(f"the system has no member '{name}'. {hint}")


def _plant(spec: MemberSpec, sources: Sources) -> str:
    """A plant's code is no part of the sources: a recording holds what it wrote, and runs none of it."""
    if not (written := spec.settings.text("plant")):
        return ""
    file, class_name = split_plant(written)
    name = sources.beside(sources.entry, file)
    if refusal := sources.plant_refusal(name):
        hint = "Name a Python file with a class that has step(io, dt). A path starts from this file's folder."
        raise Mistake("E106", refusal, spec.settings.need("plant", ""), hint)
    return f"{name}:{class_name}"
