"""Compiles a .st or PLCopen XML file that runs by itself."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from plc.frontend.iec import diagrams, tasks, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.access_paths import access_paths
from plc.frontend.iec.index import Entry, Index
from plc.frontend.iec.lowering.compiler import Compiler, new_catalog
from plc.frontend.iec.sites import Findings, not_run, problems_of
from plc.frontend.iec.tags import Publisher, TopLevel, top_level
from plc.frontend.iec.types import Record, Variable
from plc.frontend.iec.units import Document, text_unit
from plc.ir.assembly import Assembly, OutOfMemory
from plc.model.diagnostics import Problem, ProjectError
from plc.model.report import Skip
from plc.model.sources import Sources

# CODESYS marks the text files that it exports with these.
_CODESYS_EXPORT = re.compile(r"\(\*\s*@(?:NESTEDCOMMENTS|PATH|OBJECTFLAGS|END_DECLARATION)\s*:=")


@dataclass(frozen=True)
class Wrapping:
    """What a project.yaml says about the file that it runs."""

    polled: frozenset[str] = frozenset()  # the case-folded names of the inputs that come from field devices
    cycle: int | None = None
    retain: bool = False


def read_file(sources: Sources, name: str, dialect: str | None) -> Document:
    file = str(sources.path(name))
    if PurePosixPath(name).suffix.lower() == ".xml":
        from plc.frontend.iec.plcopen import read_document

        return read_document(sources.data(name), file, dialect)
    text = sources.text(name)
    return Document(
        PurePosixPath(name).stem, [text_unit(text, file)], "codesys" if _CODESYS_EXPORT.search(text) else None
    )


def compile_file(sources: Sources, name: str, dialect: str | None = None, wrapping: Wrapping | None = None) -> Assembly:
    """Raises `ProjectError` with all that is wrong in what runs. What is wrong elsewhere becomes a warning."""
    document, wrapping, report = read_file(sources, name, dialect), wrapping or Wrapping(), Findings()
    dialect = dialect or document.dialect or "matiec"
    index = Index(document.units, dialect)
    for problem in (*document.problems, *index.problems):
        report.record(problem)
    assembly = Assembly(document.name, tasks.DEFAULT_CYCLE)
    compiler = Compiler(new_catalog(index, dialect), assembly, report)
    globals_, unusable = _globals(compiler)
    runs = tasks.plan(compiler, str(sources.path(name)))
    assembly.set_cycle(tasks.cycle_for(runs, wrapping.cycle, compiler))
    _doubt_field_inputs(compiler, top_level(compiler, globals_), wrapping.polled)
    assembly.body += [tasks.lower_run(compiler, run, assembly.cycle) for run in runs]
    paths = access_paths(compiler)
    report.raise_errors()
    variables = top_level(compiler, globals_, paths)
    with report:
        Publisher(compiler, wrapping.retain).publish(variables)
    report.raise_errors()
    _draw(compiler, variables)
    assembly.warnings = [*report.problems, *unusable, *_unused_pous(compiler)]
    return assembly


def _globals(compiler: Compiler) -> tuple[dict[str, Variable], list[Problem]]:
    """Those that can be published, and a warning for each other one. Using one of those makes it an error."""
    usable, warnings = {}, []
    for name, entry in compiler.catalog.index.all_globals.items():
        try:
            variable = compiler.catalog.global_variable(entry, entry.site, entry.node.at)
            problems = inner.problems if isinstance(inner := types.innermost(variable.type), Record) else []
        except Skip as error:
            warnings += [not_run(f"the global {name}", problem) for problem in problems_of(error)[:1]]
            continue
        warnings += [not_run(f"the global {name}", problem) for problem in problems[:1]]
        if not problems:
            usable[name] = variable
    return usable, warnings


def _doubt_field_inputs(compiler: Compiler, variables: list[TopLevel], polled: frozenset[str]) -> None:
    roots = {name[: end.start()] for name in polled for end in re.finditer(r"[.\[]|$", name)}
    compiler.shared_doubts.update(each.key for each in variables if each.name.casefold() in roots)


def _draw(compiler: Compiler, variables: list[TopLevel]) -> None:
    assembly, programs = compiler.storage.assembly, compiler.programs
    for datatype in dict.fromkeys(
        types.innermost(each.type) for each in (*programs, *(top.variable for top in variables))
    ):
        if isinstance(datatype, Record):
            diagrams.draw_all(compiler, datatype)
    if len(programs) == 1 and all(each.name == each.variable.name for each in variables):
        assembly.diagrams[""] = assembly.diagrams[programs[0].type.name]
    else:
        assembly.diagrams[""] = diagrams.overview(assembly.name, programs)


def _unused_pous(compiler: Compiler) -> list[Problem]:
    catalog, running = compiler.catalog, {record.name.casefold() for record in compiler.lowered}
    trial = Compiler(catalog, Assembly("", 1), Findings())
    warnings = []
    for name, entry in catalog.index.pous.items():
        if name not in running:
            warnings += [not_run(entry.site.owner, problem) for problem in _first_mistake(trial, entry)]
    for declared in catalog.index.types.values():
        warnings += [not_run(declared.site.owner, problem) for problem in declared.problems[:1]]
    return warnings


def _first_mistake(trial: Compiler, entry: Entry[ast.Pou]) -> list[Problem]:
    trial.report = Findings()
    try:
        with trial.report:
            trial.check(entry)
    except (ProjectError, OutOfMemory):
        pass
    return (entry.problems or [problem for problem in trial.report.problems if problem.is_error])[:1]
