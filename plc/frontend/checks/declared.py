"""Gives a finished program the checks that its files declare."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plc.frontend.checks.conditions import BadCondition, condition
from plc.frontend.checks.names import Names
from plc.frontend.checks.parser import names_in
from plc.frontend.checks.watching import Watcher
from plc.frontend.yaml.flatten import Instance
from plc.frontend.yaml.model import CheckSpec, MacroSpec
from plc.frontend.yaml.nodes import Scalar
from plc.ir.assembly import Build
from plc.model.diagnostics import Position
from plc.model.program.checks import Check, CheckKind
from plc.model.report import Mistake, Report
from plc.model.sources import Sources

MAX_CHECKS = 20_000  # of one file, with those of each instance of its macros


class Declared(NamedTuple):
    spec: CheckSpec
    prefix: str = ""  # of the instance, such as `pump.0.`
    macro: MacroSpec | None = None


def add_project_checks(
    build: Build, top: MacroSpec, instances: Sequence[Instance], sources: Sources, report: Report
) -> None:
    """A macro's checks come once for each of its `instances`, with whole names in their texts."""
    declared, constants = list(map(Declared, top.checks)), build.program.vocabularies[""].constants
    for each in instances:
        macro, values = each.macro.spec, each.macro.parameters
        for name in macro.parameters:
            if own := values.get(name):
                constants[each.prefix.casefold() + name] = (own.type, own.value)
        declared += [Declared(spec, each.prefix, macro) for spec in macro.checks]
    add_checks(build, declared, sources, report)


def add_checks(build: Build, declared: Sequence[Declared], sources: Sources, report: Report) -> None:
    """Raises `ProjectError`."""
    if len(declared) > MAX_CHECKS:
        report.add(
            "E105", f"there are more than the limit of {MAX_CHECKS:,} checks", declared[-1].spec.key, "Join some."
        )
        report.raise_errors()
    program, faulty = build.program, set[CheckSpec]()
    names, memory = Names(program), bytearray(program.memory)
    watcher = Watcher(program, memory)
    shared = {part for name in names.vocabulary.constants if "." not in name for part in name.split("#")}
    for spec, prefix, macro in declared:
        if spec in faulty:
            continue
        text = spec.expression.text.strip()
        starts = _own_names(text, macro, shared) if macro else []
        for start in reversed(starts):
            text = text[:start] + prefix + text[start:]
        check = Check(prefix + spec.key.text, spec.kind, text, span=spec.key.span, doc=spec.doc)
        is_watched = spec.kind is not CheckKind.REACHABLE
        try:
            compiled = condition(names, text, memory if is_watched else bytearray())
        except BadCondition as error:
            problem, at = error.problem, error.problem.position.column - 1
            for start in starts:
                at -= min(max(at - start, 0), len(prefix))
            message = f"{problem.message} (in the check '{check.name}')"
            place = _place(spec.expression, at, sources)
            report.record(Mistake(problem.code, message, place, problem.suggestion).problem)
            faulty.add(spec)
            continue
        program.checks.append(check)
        if is_watched:
            watcher.add(check, compiled)
    report.raise_errors()
    program.memory = bytes(memory + bytes(-len(memory) % 8))
    program.interface = replace(program.interface, watch=watcher.watch)
    build.watch_with(watcher.code)


def _own_names(text: str, macro: MacroSpec, shared: set[str]) -> list[int]:
    """Where those start that mean a part of the macro. It shares only the project's parameters and enumerations."""
    own = {*macro.parameters, *macro.inputs, *macro.blocks, *macro.outputs, *macro.alarms}
    return [each.at for each in names_in(text) if each.name.casefold() in own or each.name.casefold() not in shared]


def _place(expression: Scalar, offset: int, sources: Sources) -> Position:
    """Of a character in the file, where the expression may have quotes, or run over several lines."""
    name = next((name for name, path in sources.paths().items() if str(path) == expression.file), None)
    wanted, place = "".join(expression.text.strip()[: offset + 1].split()), expression.position
    lines = sources.text(name).split("\n")[expression.line - 1 :] if name else []
    matched = 0
    for number, line in enumerate(lines[: len(expression.text) + 1], expression.line):
        start = expression.column if number == expression.line else 1
        for column, character in enumerate(line[start - 1 :], start):
            if matched < len(wanted) and character == wanted[matched]:
                matched, place = matched + 1, Position(expression.file, number, column)
    return place if matched == len(wanted) else expression.position
