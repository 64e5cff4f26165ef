"""Builds what a YAML file describes: one controller, or a system of them."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from plc.frontend.system.reader import system_root
from plc.frontend.yaml import fields
from plc.frontend.yaml.checker import Checker
from plc.frontend.yaml.constants import project_parameters
from plc.frontend.yaml.device_signals import signal_names
from plc.frontend.yaml.flatten import Instance
from plc.frontend.yaml.included_text import include_text
from plc.frontend.yaml.layout import lay_out
from plc.frontend.yaml.model import ProjectSpec
from plc.frontend.yaml.nodes import Mapping as Settings
from plc.frontend.yaml.opcua import ModelSettings, read_opcua_settings
from plc.frontend.yaml.reader import read_project
from plc.frontend.yaml.tags import AddressBook
from plc.ir.assembly import DEFAULT_LOOP_BUDGET, Assembly, Build
from plc.library.dialects import NATIVE, Dialect, edition
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.program import Program
from plc.model.program.members import ONLY, members_of
from plc.model.report import Mistake, Report
from plc.model.sources import Sources
from plc.model.values import MILLISECOND, SECOND

if TYPE_CHECKING:
    from plc.frontend.yaml.model_tags import ModelTags


def build_yaml_file(
    sources: Sources,
    given: dict[str, str],
    dialect: Dialect | None,
    corrected: bool,
    build_member: Callable[..., Build],
) -> Build:
    if system := system_root(sources):
        return _build_system(sources, *system, given, dialect, build_member)
    if ONLY in given:
        raise PlcError(f"{sources.entry} is a single controller, so it has no member to run alone")
    report = Report()
    with report:
        return _build_yaml(sources, read_project(sources, report), given, dialect, corrected, report)
    raise ProjectError(report.problems)


def _build_system(
    sources: Sources,
    root: Settings,
    report: Report,
    given: dict[str, str],
    dialect: Dialect | None,
    build_member: Callable[..., Build],
) -> Build:
    from plc.frontend.system.builder import build_system

    with report:
        name, screen = root.text("name") or default_name(sources, "system"), _screen(sources, root)
        built = build_system(sources, root, name, given, dialect.name if dialect else None, build_member, report)
        built.program.interface = replace(built.program.interface, screen=screen)
        # The system's screen needs all its members, so one that runs alone has only its own.
        _plan_screen(built.program, sources, root, "" if ONLY in given else _screen_file(sources, root))
        return built
    raise ProjectError(report.problems)


def _build_yaml(
    sources: Sources,
    project: ProjectSpec,
    given: dict[str, str],
    dialect: Dialect | None,
    corrected: bool,
    report: Report,
) -> Build:
    root, parameters = project.settings, project_parameters(project, given, report)
    book = AddressBook(root, parameters, report)
    cycle, budget, retain, screen = 10 * MILLISECOND, DEFAULT_LOOP_BUDGET, False, None
    with report:
        cycle = fields.read_time(root, "cycle", cycle, 10 * SECOND, parameters)
    with report:
        budget = fields.read_number(node, 1, 10**12, parameters) if (node := root.get("loop_budget")) else budget
        retain = bool(fields.read_flag(root, "retain", parameters))
    with report:
        screen = _screen(sources, root)
    opcua, model_settings = read_opcua_settings(root, parameters, report)
    model = model_tags_of(sources, project, model_settings, report)
    with_checks: list[Instance] = []
    if root.get("program"):
        from plc.frontend.wrapper import Wrapper

        given_cycle = cycle if root.get("cycle") else None
        assembly = Wrapper(sources, project, book, report).wrap(dialect, corrected, given_cycle, retain, model)
    else:
        assembly = Assembly(root.text("name") or default_name(sources), cycle, sources.notes_hazards)
        native = edition(NATIVE, corrected, sources.counts_characters)
        if model:
            model.declare_inputs()
        inserts = include_text(sources, project, assembly, native, parameters, report)
        checker = Checker(project, parameters, inserts, native, report, signal_names(book.devices.values()))
        top = checker.check()
        with_checks = lay_out(top, assembly, book, sources, retain, report)
        assembly.origins.add(checker.origins)
    opcua = model.bind(assembly, opcua) if model else opcua
    report.raise_errors()
    if sources.notes_references:
        from plc.frontend.yaml.references import note_references

        note_references(project, None if root.get("program") else top, parameters, assembly)
    assembly.vocabulary.constants |= {
        name: (each.type, each.value) for name, each in parameters.items() if each and name[-1] != "#"
    }
    assembly.loop_budget = budget
    assembly.warnings += report.problems
    built = assembly.finish(corrected)
    interface = built.program.interface
    built.program.interface = replace(
        interface,
        name=root.text("name") or interface.name,
        doc=root.text("doc"),
        modbus=replace(book.modbus, whole_tables=assembly.whole_tables),
        devices=tuple(book.devices.values()),
        screen=screen,
        opcua=opcua,
    )
    if project.top.checks or with_checks:
        from plc.frontend.checks.declared import add_project_checks

        add_project_checks(built, project.top, with_checks, sources, report)
    _plan_screen(built.program, sources, root, _screen_file(sources, root))
    return built


def model_tags_of(sources: Sources, project: ProjectSpec, settings: ModelSettings, report: Report) -> ModelTags | None:
    written = (*project.top.inputs.values(), *project.top.outputs.values())
    if not (settings.files or settings.indexes or any(each.get("node") for _, each in written)):
        return None
    from plc.frontend.yaml.model_tags import ModelTags

    return ModelTags(sources, settings, project.top, report)


def default_name(sources: Sources, usual_stem: str = "project") -> str:
    stem = PurePosixPath(sources.entry).stem
    return (
        sources.path(sources.entry).absolute().parent.resolve().name if stem == usual_stem and sources.folder else stem
    )


def _screen(sources: Sources, root: Settings) -> Path | None:
    folder = sources.screen(root.text("screen")) if root.get("screen") and not _screen_file(sources, root) else None
    if folder and not (folder / "index.html").is_file():
        hint = "Name a folder with an index.html, or a screen file such as screen.yaml."
        raise Mistake("E106", f"there is no index.html in {folder}", root.need("screen", ""), hint)
    return folder


def _screen_file(sources: Sources, root: Settings) -> str:
    """Empty unless the key `screen` names a YAML file."""
    name = sources.beside(sources.entry, root.text("screen"))
    is_yaml = name.lower().endswith((".yaml", ".yml"))
    return name if is_yaml and not (sources.reads_disk and os.path.isdir(sources.path(name))) else ""


def _plan_screen(program: Program, sources: Sources, root: Settings, name: str) -> None:
    name = name if name and sources.has_screen_file(name) else ""
    if name or any(each.interface.screen_plan.pages for each in members_of(program.interface)):
        from plc.frontend.screen.plan import plan_screen

        report = Report()
        report.take(ProjectError(program.warnings))
        plan = plan_screen(name, root.get("screen") or root, program, sources, report)
        report.raise_errors()
        program.interface, program.warnings = replace(program.interface, screen_plan=plan), report.problems
