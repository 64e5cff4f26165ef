"""Asks the compiler for the types of a draft, which may have errors."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from plc.editing.edits.project import Project, Scope
from plc.frontend.yaml import nodes
from plc.frontend.yaml.checked import CheckedBlock, CheckedMacro, Source
from plc.frontend.yaml.constants import project_parameters
from plc.frontend.yaml.device_signals import signal_names
from plc.frontend.yaml.devices import read_devices
from plc.frontend.yaml.included_text import include_text
from plc.frontend.yaml.model import ProjectSpec
from plc.frontend.yaml.opcua import read_opcua_settings
from plc.frontend.yaml.reader import read_project, read_term
from plc.frontend.yaml.tolerant import EndlessReport, TolerantChecker
from plc.frontend.yaml.wires import NotYetTyped
from plc.frontend.yaml_project import model_tags_of
from plc.ir.assembly import Assembly
from plc.library.dialects import NATIVE
from plc.model.datatypes import DataType
from plc.model.diagnostics import PlcError, Problem
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Skip
from plc.model.values import MILLISECOND
from plc.support.stack import deep_stack


@dataclass
class Checked:
    checker: TolerantChecker
    top: CheckedMacro
    errors: list[Problem]

    @property
    def spec(self) -> ProjectSpec:
        return self.checker.project

    def variants(self, scope: Scope) -> list[CheckedMacro]:
        """One for each set of parameters."""
        macros = self.checker.variants.values()
        return [each for each in macros if each.spec.key.text == scope.name] if scope.name else [self.top]

    def type_of(self, macro: CheckedMacro, wire: str) -> DataType | None:
        """None where an error hides it."""
        with suppress(Skip, NotYetTyped):
            source = self.checker.inferences[macro].wiring.resolve(read_term(nodes.Scalar("", 1, 1, wire)), None)
            return source.type if isinstance(source, Source) else None
        return None

    def sound_blocks(self, macro: CheckedMacro) -> dict[str, CheckedBlock]:
        """Those whose types rest on no guess."""
        guessed = self.checker.inferences[macro].unjudged
        return {name: block for name, block in macro.blocks.items() if name not in guessed}


def check(project: Project, parameters: Mapping[str, str] | None = None) -> Checked:
    sources, report = project.as_sources(), EndlessReport()
    try:
        with deep_stack():
            spec = read_project(sources, report)
            constants = project_parameters(spec, parameters or {}, report)
            signals = signal_names(read_devices(spec.settings, constants, report).values())
            with report:
                model = model_tags_of(sources, spec, read_opcua_settings(spec.settings, constants, report)[1], report)
                if model and not project.wraps_program:
                    model.declare_inputs()
            inserts = include_text(sources, spec, Assembly("", MILLISECOND), NATIVE, constants, report)
            checker = TolerantChecker(spec, constants, inserts, NATIVE, report, signals)
            top = checker.check()
    except Mistake as mistake:
        problem = mistake.problem
        raise PlcError(f"{problem.position}: {problem.message}. {problem.suggestion}") from None
    return Checked(checker, top, [problem for problem in report.problems if problem.is_error])
