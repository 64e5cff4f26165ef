"""Decides which programs run, how often and in what order."""

from __future__ import annotations

import math
from dataclasses import field, replace

from plc.frontend.iec import codes
from plc.frontend.iec.check.index import Index
from plc.frontend.iec.check.scope import Environment, Scope
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Entry, Failure, Site
from plc.frontend.iec.typed.records import Variable
from plc.model.diagnostics import Position, Problem, did_you_mean
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import MILLISECOND, format_duration

DEFAULT_CYCLE = 10 * MILLISECOND
IDLE_PROGRAM = "W553"
_MAIN_NAMES = ("plc_prg", "main")


@dataclass
class Scheduled:
    """One program instance, and when it runs."""

    instance: Variable
    site: Site
    at: int
    interval: int = 0  # 0 is every scan
    priority: int = 0
    trigger: ast.Expression | None = None  # it also runs when this rises
    arguments: list[ast.Argument] = field(default_factory=list)


def plan(environment: Environment, file: str) -> list[Scheduled]:
    runs: list[Scheduled] = []
    index = environment.catalog.index
    configured = [entry for entry in index.configurations if any(each.programs for each in entry.node.resources)]
    with environment.report:
        if len(configured) > 1:
            first, second = configured[:2]
            hint = f"The first is at {first.site.unit.locate(first.node.at)}. Keep one, or make each a RESOURCE."
            raise second.site.mistake(codes.BAD_CONFIGURATION, "a project has one CONFIGURATION", second.node.at, hint)
    for entry in configured[:1]:
        site = Site(entry.site.unit, f"CONFIGURATION {entry.node.name}")
        for resource in entry.node.resources:
            for program in resource.programs:
                with environment.report:
                    runs.append(_configured(environment, site, resource, program))
        for setting in entry.node.settings:
            with environment.report:
                _apply(environment, site, setting, [resource.name.casefold() for resource in entry.node.resources])
    if not configured and not environment.report.errors:
        with environment.report:
            runs = [
                _instantiate(environment, each, each.node.name, each.site, each.node.at) for each in _roots(index, file)
            ]
    for site, setting in index.settings:
        with environment.report:
            _apply(environment, site, setting, [])
    return sorted(runs, key=lambda run: run.priority) if environment.catalog.dialect.runs_by_priority else runs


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


def idle_program(index: Index, entry: Entry[ast.Pou]) -> Problem:
    name = entry.node.name
    if any(resource.programs for each in index.configurations for resource in each.node.resources):
        hint = "Give it an instance in the CONFIGURATION, or move its file away."
    else:
        hint = f"Call it from a program that runs, as in '{name}();', or write a CONFIGURATION, or move its file away."
    return Problem(IDLE_PROGRAM, f"nothing runs the program {name}", entry.site.unit.locate(entry.node.at), hint)


def _used_names(index: Index, calls_only: bool) -> set[str]:
    used: set[str] = set()
    for own, entry in index.pous.items():
        if calls_only:
            names = {_last_name(node.callee) for node in ast.walk(entry.node.body) if isinstance(node, ast.Call)}
        else:
            declared = ast.walk([entry.node.returns, entry.node.declarations])
            names = {node.name for node in declared if isinstance(node, ast.NamedType)}
        used |= set(map(str.casefold, names)) - {own}
    return used


def _last_name(callee: ast.Variable) -> str:
    return last.name if callee.steps and isinstance(last := callee.steps[-1], ast.Member) else callee.name


def _configured(
    environment: Environment, site: Site, resource: ast.Resource, program: ast.ProgramInstance
) -> Scheduled:
    pous = environment.catalog.index.pous
    entry = pous.get(program.type_name.casefold())
    if entry is None or entry.node.kind == "FUNCTION":
        hint = did_you_mean(program.type_name, (each.node.name for each in pous.values()), "Declare it.")
        raise site.mistake(codes.UNKNOWN_TYPE, f"there is no program '{program.type_name}'", program.at, hint)
    taken = {each.name.casefold() for each in environment.program.instances}
    name = f"{resource.name}.{program.name}" if program.name.casefold() in taken and resource.name else program.name
    if name.casefold() in taken:
        raise site.mistake(codes.DUPLICATE, f"'{program.name}' is declared twice", program.at, "Rename one.")
    run = _instantiate(environment, entry, name, site, program.at, program)
    if program.task is None:  # it runs whenever any task of its resource could
        run.interval = math.gcd(*(_interval(environment, site, task) for task in resource.tasks))
        return run
    task = next((task for task in resource.tasks if task.name.casefold() == program.task.casefold()), None)
    if task is None:
        hint = did_you_mean(program.task, (task.name for task in resource.tasks), "Declare it with TASK.")
        raise site.mistake(codes.BAD_CONFIGURATION, f"there is no task '{program.task}'", program.at, hint)
    constants = environment.catalog.constants(site, None)
    run.interval = _interval(environment, site, task)
    run.priority = constants.integer(task.settings["PRIORITY"]) if "PRIORITY" in task.settings else 0
    run.trigger = task.settings.get("SINGLE")
    return run


def _interval(environment: Environment, site: Site, task: ast.Task) -> int:
    node = task.settings.get("INTERVAL")
    if node is None:
        return 0
    interval = environment.catalog.constants(site, None).duration(node)
    if interval < 0:
        raise site.mistake(codes.BAD_CONFIGURATION, "an interval cannot be negative", node.at, "Try T#10ms.")
    return interval


def _instantiate(
    environment: Environment,
    entry: Entry[ast.Pou],
    name: str,
    site: Site,
    at: int,
    line: ast.ProgramInstance | None = None,
) -> Scheduled:
    record, arguments = environment.catalog.record(entry, site, at), line.arguments if line else []
    declaration = ast.Declaration(
        at, name, "PROGRAM", ast.NamedType(at, record.name), retain=line.retain if line else None, end=at + len(name)
    )
    instance = Variable(name, record, "PROGRAM", record.initial, declaration, site)
    environment.add_instance(instance)
    given = {(argument.name or "").casefold() for argument in arguments}
    for member in record.inputs:
        if member.by_reference and not member.is_open and member.name.casefold() not in given:
            environment.relocate(instance, member, replace(member, section="VAR", offset=-1))
    for member in record.members.values():
        if member.section not in ("VAR_GLOBAL", "VAR_STAT") and (member.location or "").endswith("*"):
            environment.relocate(instance, member, replace(member))  # each instance has its own
    return Scheduled(instance, site, at, arguments=arguments)


def _apply(environment: Environment, site: Site, setting: ast.Setting, resources: list[str]) -> None:
    """One line of VAR_CONFIG."""
    declared, path = setting.declaration, setting.path
    path = path[1:] if len(path) > 2 and path[0].casefold() in resources else path
    instance = environment.program.instance(path[0].casefold())
    if instance is None or len(path) < 2:
        message = f"'{'.'.join(setting.path)}' is not a variable of a program instance"
        raise site.mistake(codes.UNKNOWN_NAME, message, declared.at, "Write resource.instance.variable.")
    scope = Scope(environment, site, None)
    member, holder, offset = instance, instance, 0  # the member lies in `holder`, which has a place of its own
    for name in path[1:]:
        member = scope.member(member.type, name, declared.at)
        if declared.location is not None and len(path) == 2:
            moved = replace(member, offset=-1, location=declared.location, declaration=declared, site=site)
            environment.relocate(instance, member, moved)
        member = environment.program.relocated.get((holder, member), member)
        if member.offset < 0:
            environment.locations.claim(member)
            environment.program.configured.append(member)
        holder, offset = (member, 0) if member.offset < 0 else (holder, offset + member.offset)
    if declared.location is not None and len(path) > 2:
        message = "a location for a variable inside a function block is not supported"
        raise site.mistake(codes.UNSUPPORTED, message, declared.at, "Pass it as an input or an output.")
    if holder.constant:
        raise site.mistake(codes.READ_ONLY, f"'{path[-1]}' is a constant", declared.at, "Declare it under VAR.")
    if declared.initial is not None:
        image, end = (holder.initial or b"").ljust(holder.type.size, b"\0"), offset + member.type.size
        initial = environment.catalog.constants(site, None).initial(declared.initial, member.type, image[offset:end])
        holder.initial = image[:offset] + initial + image[end:]


def cycle_for(runs: list[Scheduled], asked: int | None, environment: Environment) -> int:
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
            environment.report.record(problem)
    return cycle
