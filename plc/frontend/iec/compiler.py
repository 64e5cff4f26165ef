"""Compiles a file or a folder that runs by itself: reads it, checks it and lowers it."""

from __future__ import annotations

import re

from plc.frontend.iec.check.passes import check_program, unused_pous
from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.documents import read_program
from plc.frontend.iec.lower import diagrams
from plc.frontend.iec.lower.computed import Computed
from plc.frontend.iec.lower.roles import Roles
from plc.frontend.iec.lower.routines import ProgramRoutines
from plc.frontend.iec.lower.runs import lower_run
from plc.frontend.iec.lower.slow_tasks import slow_tasks
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.lower.tags import Publisher, TopLevel, top_level
from plc.frontend.iec.lower.vocabulary import vocabulary_of
from plc.frontend.iec.typed.formulas import formulas_of
from plc.frontend.iec.typed.program import TypedProgram
from plc.frontend.iec.typed.symbols import SymbolTable
from plc.ir.assembly import Assembly
from plc.library.dialects import Dialect
from plc.model.diagnostics import Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.sources import Sources, is_listing


@dataclass(frozen=True)
class Wrapping:
    """What a project.yaml says about the file that it runs."""

    polled: frozenset[str] = frozenset()  # the case-folded names of the inputs that come from field devices
    cycle: int | None = None
    retain: bool = False
    reserved: int = 0  # so many bytes after the header are for tags of its own
    may_have_screen: bool = True  # whose faceplates need the formulas, which slow a large program's compile
    libraries: tuple[str, ...] = ()


def symbol_table(sources: Sources, name: str, dialect: Dialect | None = None) -> SymbolTable:
    """Checks the file without lowering it. Raises `ProjectError`."""
    return SymbolTable(check_program(read_program(sources, name, dialect), str(sources.path(name)))[0].program)


def compile_file(
    sources: Sources, name: str, dialect: Dialect | None, corrected: bool, wrapping: Wrapping | None = None
) -> Assembly:
    """Raises `ProjectError` with all that is wrong in what runs. What is wrong elsewhere becomes a warning."""
    wrapping = wrapping or Wrapping()
    document = read_program(sources, name, dialect, corrected, wrapping.libraries)
    environment, unusable = check_program(document, str(sources.path(name)), wrapping.cycle)
    program, report = environment.program, environment.report
    assembly = Assembly(document.name, program.cycle, sources.notes_hazards)
    assembly.reserve(wrapping.reserved)
    assembly.origins.add(environment.catalog.origins)
    assembly.whole_tables = document.located.tables() if program.spots else ()
    routines = ProgramRoutines(program, Storage(assembly, program.spots))
    variables = top_level(routines)  # first, since memory is published from its start
    _doubt_field_inputs(routines, variables, wrapping.polled)
    assembly.body += [lower_run(routines, run) for run in program.runs]
    assembly.slow_tasks = slow_tasks(program, routines.storage)
    publisher = Publisher(
        routines, wrapping.retain, Computed(program, routines.storage), Roles(program, routines.storage)
    )
    formulas = {record: formulas_of(body) for record, body in program.bodies.items() if wrapping.may_have_screen}
    is_questioned = document.dialect_is_assumed and sources.questions_dialect
    dependences = _dialect_warnings(environment, sources) if is_questioned else []  # last, to have the most time
    if not sources.notes_references:
        _free_statements(program)
    with report:
        publisher.publish(variables)
    report.raise_errors()
    diagrams.draw_program(routines, variables, formulas)
    if sources.notes_references:
        from plc.frontend.iec.lower.references import note_pous, note_program

        note_pous(environment.catalog.index.pous.values(), assembly)
        note_program(routines, variables)
    unused = unused_pous(environment, names_idle_programs=is_listing(name))
    assembly.warnings = [*report.problems, *unusable, *unused, *dependences]
    assembly.vocabulary = vocabulary_of(environment, routines.storage)
    return assembly


def _dialect_warnings(environment: Environment, sources: Sources) -> list[Problem]:
    from plc.frontend.iec.dependence.causes import dialect_warnings

    return dialect_warnings(environment, sources.allowance)


def _free_statements(program: TypedProgram) -> None:
    """Once they are lowered, so that the tags of a large program can reuse the memory of both trees."""
    for record, body in program.bodies.items():
        assert record.pou is not None
        record.pou.body.clear()
        body.parts.clear()


def _doubt_field_inputs(routines: ProgramRoutines, variables: list[TopLevel], polled: frozenset[str]) -> None:
    roots = {name[: end.start()] for name in polled for end in re.finditer(r"[.\[]|$", name)}
    program = routines.program
    if not program.dialect.corrected:  # only globals and the variables of scheduled programs had a quality
        known = {*program.globals.values(), *(run.call.instance.root for run in program.runs)}
        variables = [
            each
            for each in variables
            if (each.owner or each.variable) in known and each.variable.section != "VAR_ACCESS"
        ]
    routines.fixed_doubts.update(each.group for each in variables if each.name.casefold() in roots)
