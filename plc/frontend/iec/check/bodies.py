"""Checks the body of each POU once, when something first calls it."""

from __future__ import annotations

from plc.frontend.iec import codes
from plc.frontend.iec.check.catalog import MAX_DEPTH
from plc.frontend.iec.check.scope import Environment, Scope
from plc.frontend.iec.check.statements import StatementChecker
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.sites import Entry, Site
from plc.frontend.iec.typed import tree
from plc.frontend.iec.typed.records import Record
from plc.model.report import Mistake


class Bodies:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self._open: list[Record] = []

    def scope(self, site: Site, record: Record | None = None) -> Scope:
        return Scope(self.environment, site, record, self.check)

    def check_declared(self, entry: Entry[ast.Pou]) -> Record:
        """Whether or not anything calls it."""
        record = self.environment.catalog.record(entry, entry.site, entry.node.at)
        self.check(record, entry.site, entry.node.at)
        return record

    def check(self, record: Record, site: Site, at: int) -> None:
        """`site` and `at` say what calls it."""
        environment = self.environment
        if record in environment.program.bodies:
            if problem := environment.first_errors.get(record):
                environment.report.record(problem)
            return
        if record in self._open:
            loop = " → ".join(each.name for each in [*self._open[self._open.index(record) :], record])
            raise site.mistake(codes.RECURSION, f"{record.name} calls itself: {loop}", at, "Use a loop instead.")
        if len(self._open) >= MAX_DEPTH:
            raise nested_too_deep(site, at)
        errors_before = len(environment.report.told)
        environment.need(record)
        for problem in environment.syntax_problems(record):
            environment.report.record(problem)
        assert record.site is not None and record.pou is not None
        scope = self.scope(record.site, record)
        self._open.append(record)
        try:
            parts = StatementChecker(scope).body(record.pou.body)
        finally:
            self._open.pop()
        if errors := environment.report.told[errors_before : errors_before + 1]:
            environment.first_errors[record] = errors[0]
        uses_enable_out = (record.enable_out, True) in scope.names.values()
        environment.program.bodies[record] = tree.Body(parts, list(scope.globals_used.values()), uses_enable_out)


def nested_too_deep(site: Site, at: int) -> Mistake:
    return site.mistake(codes.TOO_LARGE, f"calls are nested more than {MAX_DEPTH} deep", at, "Flatten some.")
