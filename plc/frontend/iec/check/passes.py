"""The passes that check a program, in their order. Each takes what the ones before it have found.

    index          every declaration, by name
    wire types     the type of each wire in a drawing
    globals        their types and initial values
    schedule       which program instances run, and when
    locations      the Modbus addresses of the top-level variables
    bodies         a typed tree for each POU that can run
    access paths   the lines of VAR_ACCESS
    charts         a warning for each step that cannot be reached, and for branches that do not pair up
    unused POUs    a warning for each that could not run

Types and variables are worked out on demand, by the catalog, so only what the program needs can be an error.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from plc.frontend.iec import codes
from plc.frontend.iec.check import tasks
from plc.frontend.iec.check.access_paths import check_access_paths
from plc.frontend.iec.check.bodies import Bodies
from plc.frontend.iec.check.built_in_names import SHARED_TYPE_NAMES
from plc.frontend.iec.check.catalog import Catalog, SettledWire
from plc.frontend.iec.check.constants import Constants
from plc.frontend.iec.check.expressions import ExpressionChecker
from plc.frontend.iec.check.index import Index
from plc.frontend.iec.check.pou_calls import instance_call
from plc.frontend.iec.check.scope import Environment
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.dialect_marks import unheeded
from plc.frontend.iec.syntax.sites import Findings, not_run, problems_of
from plc.frontend.iec.syntax.units import Document
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.program import Run
from plc.frontend.iec.typed.records import Record
from plc.library import types
from plc.library.dialects import Dialect
from plc.model.diagnostics import Problem, ProjectError
from plc.model.report import Skip


def declare(
    documents: Sequence[Document], dialect: Dialect, wires_fall_back: bool = False, prefers_blocks: bool = False
) -> Environment:
    """The first two passes, which any use of the documents needs."""
    index = Index([unit for document in documents for unit in document.units], dialect)
    index.prefers_blocks = prefers_blocks
    environment = Environment(Catalog(index, Constants, _wire_types(index, wires_fall_back)))
    environment.locations.map = documents[0].located
    overruled = unheeded([mark for document in documents for mark in document.marks], dialect)
    for problem in (*(each for document in documents for each in document.problems), *overruled, *index.problems):
        environment.report.record(problem)
    return environment


def _has_wires(pou: ast.Pou) -> bool:
    return any(isinstance(each.spec, ast.WireType) for each in pou.declarations)


def _wire_types(index: Index, falls_back: bool) -> dict[ast.WireType, SettledWire]:
    if not any(_has_wires(entry.node) for entry in index.pous.values()):
        return {}
    from plc.frontend.iec.check.wire_types import wire_types

    return wire_types(index, falls_back)


def check_program(document: Document, file: str, cycle: int | None = None) -> tuple[Environment, list[Problem]]:
    """Gives the program, and a warning for each global that it goes without. Raises `ProjectError` with all errors."""
    if _has_block_named_like_type([document]):
        with suppress(ProjectError):
            return _check_with_fallback(document, file, cycle, prefers_blocks=False)
        return _check_with_fallback(document, file, cycle, prefers_blocks=True)
    return _check_with_fallback(document, file, cycle, prefers_blocks=False)


def _has_block_named_like_type(documents: Sequence[Document]) -> bool:
    """Then the name means the block, unless the program is sound with the type, as release 0.1.0 took it."""
    pous = (pou for document in documents for unit in document.units for pou in unit.library.pous)
    return any(pou.kind == "FUNCTION_BLOCK" and pou.name.upper() in SHARED_TYPE_NAMES for pou in pous)


def _check_with_fallback(
    document: Document, file: str, cycle: int | None, prefers_blocks: bool
) -> tuple[Environment, list[Problem]]:
    try:
        return _check_program(declare([document], document.dialect, False, prefers_blocks), file, cycle)
    except ProjectError as error:
        # The fallback checks each drawing twice more, so only a file that may need it pays for it.
        is_mismatch = any(problem.code in (codes.MISMATCH, codes.OUT_OF_RANGE) for problem in error.problems)
        if not (is_mismatch and any(_has_wires(pou) for unit in document.units for pou in unit.library.pous)):
            raise
    return _check_program(declare([document], document.dialect, True, prefers_blocks), file, cycle)


def _check_program(environment: Environment, file: str, cycle: int | None) -> tuple[Environment, list[Problem]]:
    program, bodies = environment.program, Bodies(environment)
    unusable = _check_globals(environment)
    schedule = tasks.plan(environment, file)
    program.cycle = tasks.cycle_for(schedule, cycle, environment)
    _claim_locations(environment)
    program.runs = [run for each in schedule if (run := _check_run(bodies, each))]
    program.access_paths = check_access_paths(bodies)
    _claim_locations(environment)  # of the programs that bodies have called by name
    environment.report.raise_errors()
    if any(record.charts for record, _ in program.code()):
        from plc.frontend.iec.check.charts.warnings import warn_of_charts

        warn_of_charts(environment)
    return environment, unusable


def check_library(documents: Sequence[Document], dialect: Dialect) -> tuple[Environment, list[Record]]:
    """Checks all that the documents declare, since a diagram may use any of it. The errors stay in the report."""
    environment, records = _check_library(declare(documents, dialect))
    if environment.report.told and _has_block_named_like_type(documents):
        return _check_library(declare(documents, dialect, prefers_blocks=True))
    return environment, records


def _check_library(environment: Environment) -> tuple[Environment, list[Record]]:
    catalog, report, bodies, records = environment.catalog, environment.report, Bodies(environment), []
    for entry in catalog.index.pous.values():
        with report:
            records.append(bodies.check_declared(entry))
    for declared in catalog.index.types.values():
        with report:
            catalog.named_type(declared.node.name, declared.site, declared.node.at)
    for name, declared in catalog.index.all_globals.items():
        with report:
            environment.program.globals[name] = catalog.global_variable(declared, declared.site, declared.node.at)
    return environment, records


def _check_globals(environment: Environment) -> list[Problem]:
    """A global with a mistake is left out with a warning. Using it makes that an error."""
    warnings = []
    for name, entry in environment.catalog.index.all_globals.items():
        try:
            variable = environment.catalog.global_variable(entry, entry.site, entry.node.at)
        except Skip as error:
            warnings += [not_run(f"the global {name}", problem) for problem in problems_of(error)[:1]]
            continue
        if isinstance(inner := types.innermost(variable.type), Record) and inner.problems:
            warnings.append(not_run(f"the global {name}", inner.problems[0]))
        else:
            environment.program.globals[name] = variable
    return warnings


def _claim_locations(environment: Environment) -> None:
    program = environment.program
    for variable in (
        *program.globals.values(),
        *(each for top in program.instances for each in program.variables_of(top)),
    ):
        environment.locations.claim(variable)


def _check_run(bodies: Bodies, scheduled: tasks.Scheduled) -> Run | None:
    scope, instance, trigger = bodies.scope(scheduled.site), scheduled.instance, None
    checker, name = ExpressionChecker(scope), ast.Variable(scheduled.at, instance.name)
    with scope.report:
        trigger = checker.condition(scheduled.trigger) if scheduled.trigger else None
    with scope.report:
        path = tree.Path(name, instance.type, None, instance, False)
        call = instance_call(checker, ast.Call(scheduled.at, name, scheduled.arguments), path)
        return Run(call, scheduled.site, scheduled.interval, trigger, scheduled.priority)
    return None


def unused_pous(environment: Environment, names_idle_programs: bool = False) -> list[Problem]:
    """Run it after lowering: what these POUs mention must not change which variables the program shows."""
    catalog, checked = environment.catalog, dict(environment.program.bodies)
    running, warnings = {record.name.casefold() for record, _ in environment.program.code()}, []
    for name, entry in catalog.index.pous.items():
        if name not in running:
            trial = Environment(catalog, Findings(), environment.first_errors)
            trial.program.bodies = checked
            with suppress(ProjectError), trial.report:
                Bodies(trial).check_declared(entry)
            problems = entry.problems or [problem for problem in trial.report.problems if problem.is_error]
            warnings += [not_run(entry.site.owner, problem) for problem in problems[:1]]
            if names_idle_programs and entry.node.kind == "PROGRAM" and not problems:
                warnings.append(tasks.idle_program(catalog.index, entry))
    for declared in catalog.index.types.values():
        warnings += [not_run(declared.site.owner, problem) for problem in declared.problems[:1]]
    for record in dict.fromkeys(record for record, _ in environment.program.code() if record.actions):
        warnings += _unused_actions(environment, record, checked)
    return warnings


def _unused_actions(environment: Environment, record: Record, checked: dict[Record, tree.Body]) -> list[Problem]:
    assert record.site is not None and record.pou is not None
    warnings, sound = [], {each: dict(own) for each, own in environment.program.actions.items()}
    for action in (each for each in record.pou.actions if each not in sound[record]):
        trial = Environment(environment.catalog, Findings(), environment.first_errors)
        trial.program.bodies, trial.program.actions = checked, {each: dict(own) for each, own in sound.items()}
        with suppress(ProjectError), trial.report:
            Bodies(trial).check(record, record.site, action.at, action)
        warnings += [not_run(f"the action {record.name}.{action.name}", problem) for problem in trial.report.told[:1]]
        sound = sound if trial.report.told else trial.program.actions
    return warnings
