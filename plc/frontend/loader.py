"""Builds a program from whatever the user names: a YAML project, or a file or a folder of IEC programs."""

from __future__ import annotations

import gc
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import TYPE_CHECKING

from plc.frontend.foreign_files import foreign_files_named
from plc.frontend.system.reader import system_root
from plc.frontend.wide_strings import with_characters_or_bytes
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
from plc.frontend.yaml.reader import TEXT_SUFFIXES, is_program_text, read_project
from plc.frontend.yaml.tags import AddressBook
from plc.ir.assembly import DEFAULT_LOOP_BUDGET, Assembly, Build, OutOfMemory
from plc.library.dialects import DIALECTS, NATIVE, Dialect, edition
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError, without_controls
from plc.model.program import Interface, Program
from plc.model.program.members import ONLY, members_of
from plc.model.report import Mistake, Report
from plc.model.sources import Sources, is_listing
from plc.model.text_size import TooLarge
from plc.model.values import MILLISECOND, SECOND
from plc.support.stack import deep_stack

if TYPE_CHECKING:
    from plc.frontend.yaml.model_tags import ModelTags

_LINE = re.compile(r"^.*", re.MULTILINE)


def load(
    project: str | Path,
    parameters: Mapping[str, str] | None = None,
    dialect: str | None = None,
    libraries: Iterable[str | os.PathLike[str]] = (),
) -> Build:
    return build(Sources.locate(project, libraries), parameters, dialect)


def build(
    sources: Sources,
    parameters: Mapping[str, str] | None = None,
    dialect: str | None = None,
    *,
    corrected: bool = True,
    is_member: bool = False,
) -> Build:
    """Raises `ProjectError` with all that is wrong. Only a recording of format 1 is built without `corrected`."""
    if dialect not in (None, *DIALECTS):
        raise PlcError(f"unknown dialect '{dialect}'; the dialects are {', '.join(DIALECTS)}")
    given = dict(parameters or {})
    if sources.corrected != corrected:
        sources = replace(sources, corrected=corrected)
    try:
        with deep_stack(), collector_paused(), foreign_files_named(sources):
            build_from = partial(
                _build, given=given, dialect=DIALECTS.get(dialect or ""), corrected=corrected, is_member=is_member
            )
            built = with_characters_or_bytes(sources, build_from)
    except OutOfMemory as error:
        where = Position(str(sources.path(sources.entry)))
        raise ProjectError([Problem("E105", str(error), where, "Use smaller arrays.")]) from None
    except TooLarge as error:
        raise ProjectError([_too_large(error)]) from None
    except ProjectError as error:
        raise ProjectError(_quoted([*sources.doubts.values(), *error.problems], sources)) from None
    program = built.program
    program.warnings = _quoted([*sources.doubts.values(), *program.warnings], sources)
    program.interface = _published(program.interface, sources)
    program.sources, program.parameters, program.dialect = sources, given, dialect
    return built


def _published(interface: Interface, sources: Sources) -> Interface:
    """The name goes into many lines of reports and logs, and must not be able to start one of its own."""
    has_folder = interface.screen or any(each.interface.screen for each in members_of(interface))
    files = {name: data for name, data in sources.logic_files().items() if has_folder and not is_listing(name)}
    return replace(
        interface,
        name=without_controls(interface.name).replace("\n", "\\n"),
        source_paths=tuple(sources.path(name).absolute() for name in files),
        source_digests=frozenset((len(data), hashlib.sha256(data).digest()) for data in files.values() if data),
    )


def _too_large(error: TooLarge) -> Problem:
    suffix = PurePath(error.file).suffix.lower()
    code = "E603" if suffix == ".xml" else "E503" if suffix in TEXT_SUFFIXES else "E105"
    return Problem(code, error.finding, Position(error.file), "Use loops or macros for what repeats.")


@contextmanager
def collector_paused() -> Iterator[None]:
    """A compile makes millions of objects and frees none, so collecting would only make it superlinear."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _called(sources: Sources) -> str:
    return f"the folder {sources.path(sources.entry)}" if is_listing(sources.entry) else sources.entry


def is_iec(sources: Sources) -> bool:
    if is_program_text(sources, sources.entry) or PurePosixPath(sources.entry).suffix.lower() == ".xml":
        return True
    return is_listing(sources.entry) or sources.is_openplc_project(sources.entry)


def _build(sources: Sources, given: dict[str, str], dialect: Dialect | None, corrected: bool, is_member: bool) -> Build:
    is_yaml = not is_iec(sources)
    if is_yaml and (system := system_root(sources)):
        return _build_system(sources, *system, given, dialect)
    if ONLY in given:
        raise PlcError(f"{_called(sources)} is a single controller, so it has no member to run alone")
    if not is_yaml:
        from plc.frontend import iec

        if given:
            raise PlcError(f"{_called(sources)} has no parameters to set; only a YAML project has")
        wrapping = iec.Wrapping(may_have_screen=is_member)
        return iec.compile_file(sources, sources.entry, dialect, corrected, wrapping).finish(corrected)
    report = Report()
    with report:
        return _build_yaml(sources, read_project(sources, report), given, dialect, corrected, report)
    raise ProjectError(report.problems)


def _build_system(
    sources: Sources, root: Settings, report: Report, given: dict[str, str], dialect: Dialect | None
) -> Build:
    from plc.frontend.system.builder import build_system

    with report:
        name, screen = root.text("name") or default_name(sources, "system"), _screen(sources, root)
        build_member = partial(build, is_member=True)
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


def _quoted(problems: list[Problem], sources: Sources) -> list[Problem]:
    wanted: dict[str, set[int]] = {}
    for problem in problems:
        wanted.setdefault(problem.position.file, set()).add(problem.position.line)
    lines: dict[tuple[str, int], str] = {}
    for name, path in sources.paths().items() if problems else ():
        if numbers := wanted.get(file := str(path)):
            with suppress(PlcError):  # line by line, since a list of them all could take more memory than the compile
                numbered = zip(range(1, max(numbers) + 1), _LINE.finditer(sources.text(name)), strict=False)
                lines |= {(file, number): line[0] for number, line in numbered if number in numbers}
    return [replace(each, quoted=lines.get((each.position.file, each.position.line), "")) for each in problems]
