"""Asks the compiler for the types of a draft, which may have errors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from plc.editing.edits.project import Project, Scope
from plc.frontend.yaml import nodes
from plc.frontend.yaml.checked import CheckedMacro, Source
from plc.frontend.yaml.checker import Checker
from plc.frontend.yaml.constants import project_parameters
from plc.frontend.yaml.device_signals import signal_names
from plc.frontend.yaml.devices import read_devices
from plc.frontend.yaml.included_text import include_text
from plc.frontend.yaml.model import ProjectSpec
from plc.frontend.yaml.reader import read_project, read_term
from plc.frontend.yaml.wires import NotYetTyped, Wiring
from plc.ir.assembly import Assembly
from plc.library.dialects import NATIVE
from plc.model.datatypes import DataType
from plc.model.diagnostics import PlcError, Problem
from plc.model.report import Mistake, Report, Skip
from plc.model.values import MILLISECOND
from plc.support.stack import deep_stack


@dataclass
class Checked:
    spec: ProjectSpec
    top: CheckedMacro
    macros: list[CheckedMacro]  # one for each set of parameters
    errors: list[Problem]
    device_signals: dict[str, str]

    def variants(self, scope: Scope) -> list[CheckedMacro]:
        return [each for each in self.macros if each.spec.key.text == scope.name] if scope.name else [self.top]

    def types(self, macro: CheckedMacro, wires: Mapping[str, str]) -> dict[str, DataType | None]:
        """Of each wire, by the same keys. None where an error hides it."""
        wiring = Wiring(macro, (), self.device_signals)
        wiring.inputs = {port.name.casefold(): port.type for port in macro.inputs}
        found: dict[str, DataType | None] = {}
        for key, wire in wires.items():
            try:
                source = wiring.resolve(read_term(nodes.Scalar("", 1, 1, wire)), None)
                found[key] = source.type if isinstance(source, Source) else None
            except (Skip, NotYetTyped):
                found[key] = None
        return found


def check(project: Project, parameters: Mapping[str, str] | None = None) -> Checked:
    sources, report = project.as_sources(), Report()
    try:
        with deep_stack():
            spec = read_project(sources, report)
            constants = project_parameters(spec, parameters or {}, report)
            signals = signal_names(read_devices(spec.settings, constants, report).values())
            inserts = include_text(sources, spec, Assembly("", MILLISECOND), NATIVE, constants, report)
            checker = Checker(spec, constants, inserts, NATIVE, report, signals)
            top = checker.check()
    except Mistake as mistake:
        problem = mistake.problem
        raise PlcError(f"{problem.position}: {problem.message}. {problem.suggestion}") from None
    errors = [problem for problem in report.problems if problem.is_error]
    return Checked(spec, top, list(checker.variants.values()), errors, signals)
