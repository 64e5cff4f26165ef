"""Decides which programs run, how often and in what order."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from plc import ir
from plc.frontend.iec import codes, types
from plc.frontend.iec import syntax as ast
from plc.frontend.iec.index import Entry, Index
from plc.frontend.iec.lexer import tokenize
from plc.frontend.iec.lowering.body import Body
from plc.frontend.iec.lowering.compiler import Compiler
from plc.frontend.iec.sites import Failure, Site
from plc.frontend.iec.types import Variable
from plc.model.datatypes import ULINT
from plc.model.diagnostics import Position, Problem, did_you_mean
from plc.model.program import Header, Signal
from plc.model.values import MILLISECOND, format_duration

DEFAULT_CYCLE = 10 * MILLISECOND
_MAIN_NAMES = ("plc_prg", "main")


@dataclass
class Run:
    """One program instance in the scan."""

    instance: Variable
    site: Site
    at: int
    interval: int = 0  # 0 is every scan
    priority: int = 0
    trigger: ast.Expression | None = None  # it also runs when this rises
    arguments: list[ast.Argument] = field(default_factory=list)


def plan(compiler: Compiler, file: str) -> list[Run]:
    runs: list[Run] = []
    index = compiler.catalog.index
    configured = [entry for entry in index.configurations if any(each.programs for each in entry.node.resources)]
    with compiler.report:
        if len(configured) > 1:
            second, hint = configured[1], "Keep one, or make each a RESOURCE."
            raise second.site.mistake(codes.BAD_CONFIGURATION, "a file has one CONFIGURATION", second.node.at, hint)
    for entry in configured[:1]:
        site = Site(entry.site.unit, f"CONFIGURATION {entry.node.name}")
        for resource in entry.node.resources:
            for program in resource.programs:
                with compiler.report:
                    runs.append(_configured(compiler, site, resource, program))
        for setting in entry.node.settings:
            with compiler.report:
                _apply(compiler, site, setting, [resource.name.casefold() for resource in entry.node.resources])
    if not configured and not compiler.report.errors:
        with compiler.report:
            runs = [
                _instantiate(compiler, each, each.node.name, each.site, each.node.at) for each in _roots(index, file)
            ]
    # matiec runs programs as they are listed, whatever their priority.
    return sorted(runs, key=lambda run: run.priority) if compiler.catalog.dialect == "codesys" else runs


def _roots(index: Index, file: str) -> list[Entry[ast.Pou]]:
    """With no configuration: the programs that no other calls, or else the one function block that nothing uses."""
    programs = [entry for entry in index.pous.values() if entry.node.kind == "PROGRAM"]
    candidates = programs or [entry for entry in index.pous.values() if entry.node.kind == "FUNCTION_BLOCK"]
    if len(candidates) > 1:
        used = _used_names(index, calls_only=bool(programs))
        candidates = [entry for entry in candidates if entry.node.name.casefold() not in used] or candidates
    main = [entry for entry in candidates if entry.node.name.casefold() in _MAIN_NAMES]
    if main or programs or len(candidates) == 1:
        return main[:1] or candidates
    names = ", ".join(entry.node.name for entry in candidates[:10])
    message = "there is no PROGRAM to run" + (f", and any of these could be meant: {names}" if names else "")
    hint = "Add a PROGRAM that calls them, or include the file in a project.yaml."
    refused = (problem for entry in index.pous.values() for problem in entry.problems)
    raise Failure([Problem(codes.BAD_CONFIGURATION, message, Position(file), hint), *refused])


def _used_names(index: Index, calls_only: bool) -> set[str]:
    used = set()
    for own, entry in index.pous.items():
        tokens = tokenize(entry.site.unit.text[entry.node.start : entry.node.end])
        for position, text in enumerate(tokens.texts[:-1]):
            is_use = tokens.kinds[position + 1] == "(" if calls_only else tokens.kinds[position - 1] in (":", "OF")
            if is_use and text.casefold() != own:
                used.add(text.casefold())
    return used


def _configured(compiler: Compiler, site: Site, resource: ast.Resource, program: ast.ProgramInstance) -> Run:
    pous = compiler.catalog.index.pous
    entry = pous.get(program.type_name.casefold())
    if entry is None or entry.node.kind == "FUNCTION":
        hint = did_you_mean(program.type_name, (each.node.name for each in pous.values()), "Declare it.")
        raise site.mistake(codes.UNKNOWN_TYPE, f"there is no program '{program.type_name}'", program.at, hint)
    taken = {each.name.casefold() for each in compiler.programs}
    name = f"{resource.name}.{program.name}" if program.name.casefold() in taken and resource.name else program.name
    if name.casefold() in taken:
        raise site.mistake(codes.DUPLICATE, f"'{program.name}' is declared twice", program.at, "Rename one.")
    run = _instantiate(compiler, entry, name, site, program.at, program)
    if program.task is None:  # it runs whenever any task of its resource could
        run.interval = math.gcd(*(_interval(compiler, site, task) for task in resource.tasks))
        return run
    task = next((task for task in resource.tasks if task.name.casefold() == program.task.casefold()), None)
    if task is None:
        hint = did_you_mean(program.task, (task.name for task in resource.tasks), "Declare it with TASK.")
        raise site.mistake(codes.BAD_CONFIGURATION, f"there is no task '{program.task}'", program.at, hint)
    constants = compiler.catalog.constants(site, None)
    run.interval = _interval(compiler, site, task)
    run.priority = constants.integer(task.settings["PRIORITY"]) if "PRIORITY" in task.settings else 0
    run.trigger = task.settings.get("SINGLE")
    return run


def _interval(compiler: Compiler, site: Site, task: ast.Task) -> int:
    node = task.settings.get("INTERVAL")
    if node is None:
        return 0
    interval = compiler.catalog.constants(site, None).duration(node)
    if interval < 0:
        raise site.mistake(codes.BAD_CONFIGURATION, "an interval cannot be negative", node.at, "Try T#10ms.")
    return interval


def _instantiate(
    compiler: Compiler, entry: Entry[ast.Pou], name: str, site: Site, at: int, line: ast.ProgramInstance | None = None
) -> Run:
    record, arguments = compiler.catalog.record(entry, site, at), line.arguments if line else []
    declaration = ast.Declaration(
        at, name, "PROGRAM", ast.NamedType(at, record.name), retain=line.retain if line else None
    )
    instance = Variable(name, record, "PROGRAM", record.initial, declaration, site)
    slot, given = compiler.add_program(instance), {(argument.name or "").casefold() for argument in arguments}
    for member in record.inputs:
        if member.by_reference and member.name.casefold() not in given:
            compiler.relocated[slot, member] = replace(member, section="VAR", offset=-1)
    for member in record.members.values():
        if member.section not in ("VAR_GLOBAL", "VAR_STAT") and (member.location or "").endswith("*"):
            compiler.relocated[slot, member] = replace(member)  # each instance has its own
    return Run(instance, site, at, arguments=arguments)


def _apply(compiler: Compiler, site: Site, setting: ast.Setting, resources: list[str]) -> None:
    """One line of VAR_CONFIG."""
    declared, path = setting.declaration, setting.path
    path = path[1:] if len(path) > 2 and path[0].casefold() in resources else path
    instance = compiler.find_program(path[0].casefold())
    if instance is None or len(path) < 2:
        message = f"'{'.'.join(setting.path)}' is not a variable of a program instance"
        raise site.mistake(codes.UNKNOWN_NAME, message, declared.at, "Write resource.instance.variable.")
    body = Body(compiler, site, None)
    place = body.static(instance)
    for name in path[1:]:
        member = body.find_member(place.type, name, declared.at)
        if declared.location is not None and len(path) == 2:
            moved = replace(member, offset=-1, location=declared.location, declaration=declared, site=site)
            compiler.relocated[place.key[0], member] = moved
        place = body.member(place, member)
    if declared.location is not None and len(path) > 2:
        message = "a location for a variable inside a function block is not supported"
        raise site.mistake(codes.UNSUPPORTED, message, declared.at, "Pass it as an input or an output.")
    if place.constant:
        raise site.mistake(codes.READ_ONLY, f"'{path[-1]}' is a constant", declared.at, "Declare it under VAR.")
    if declared.initial is not None:
        before = compiler.storage.read(place.offset, place.type.size)
        initial = compiler.catalog.constants(site, None).initial(declared.initial, place.type, before)
        compiler.storage.write(place.offset, initial)


def cycle_for(runs: list[Run], asked: int | None, compiler: Compiler) -> int:
    cycle = asked or math.gcd(*(run.interval for run in runs)) or DEFAULT_CYCLE
    # A project's cycle replaces the interval of a file that has only one.
    if asked and len({run.interval for run in runs} - {0}) == 1:
        for run in runs:
            run.interval = run.interval and asked
    for run in runs:
        if run.interval % cycle:
            message = (
                f"the interval {format_duration(run.interval)} is no multiple of the cycle, {format_duration(cycle)}"
            )
            problem = run.site.mistake(
                codes.BAD_CONFIGURATION, message, run.at, "Remove the project's 'cycle'."
            ).problem
            compiler.report.record(problem)
    return cycle


def lower_run(compiler: Compiler, run: Run, cycle: int) -> ir.Statement:
    """Every cyclic task is due in the first scan."""
    body = Body(compiler, run.site, None)
    scans_before = ir.op("sub", ir.Load(ULINT, Header.SCAN), ir.Const(ULINT, 1))
    phase = ir.op("mod", scans_before, ir.Const(ULINT, run.interval // cycle))
    due = ir.op("eq", phase, ir.Const(ULINT, 0)) if run.interval > cycle else ir.TRUE
    with compiler.report:
        if run.trigger is not None:
            due = _triggered(body, run, run.trigger, due if run.interval else ir.FALSE)
    with compiler.report, body.only_if(due):
        body.call_instance(
            body.static(run.instance), ast.Call(run.at, ast.Variable(run.at, run.instance.name), run.arguments)
        )
    return ir.Scope(ir.Label(), [*body.clearings(), *body.code])


def _triggered(body: Body, run: Run, trigger: ast.Expression, periodic: ir.Expr) -> ir.Expr:
    """The interval counts only while the trigger is false."""
    level = body.let(body.condition(trigger).expr)
    last = ir.Load(level.type, body.storage.scratch(types.BOOL))
    body.storage.assembly.add(Signal(f"{run.instance.name}$trigger", level.type, last.offset))
    due = body.let(ir.select(level, ir.op("not", last), periodic))
    body.code.append(ir.Store(last, level))
    return due
