"""Compiles the text of one check."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from plc import ir
from plc.frontend.checks.checker import CheckChecker
from plc.frontend.checks.names import Names
from plc.frontend.checks.nodes import CheckLowering
from plc.frontend.checks.parser import LONGEST_CHECK, CheckParser
from plc.frontend.iec import codes
from plc.frontend.iec.check.passes import declare
from plc.frontend.iec.check.scope import Scope
from plc.frontend.iec.lower.emitter import Emitter
from plc.frontend.iec.lower.routines import ProgramRoutines
from plc.frontend.iec.lower.storage import Storage
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.parser.cursor import NestingError, ParseError
from plc.frontend.iec.syntax.sites import Site
from plc.frontend.iec.syntax.units import Document, Unit
from plc.ir.assembly import Assembly
from plc.library import types
from plc.library.dialects import dialect_named
from plc.library.values import converted
from plc.model.datatypes import LONGEST_STRING, TIME
from plc.model.diagnostics import PlcError, Position, Problem
from plc.model.program import Program, Signal
from plc.model.report import Mistake
from plc.support.stack import deep_stack


class BadCondition(PlcError):
    """The column of its problem counts the characters of the text, from 1."""

    def __init__(self, problem: Problem, text: str) -> None:
        super().__init__(problem, text)
        self.problem, self.text = problem, text

    def __str__(self) -> str:
        return self.worded_for("check")

    def worded_for(self, noun: str) -> str:
        problem, line = self.problem, "".join(" " if each.isspace() else each for each in self.text)
        _, _, rest = str(Problem("E", "", problem.position, problem.suggestion, line)).partition("\n")
        message = re.sub(r"^(a|the) check\b", rf"\1 {noun}", problem.message)
        return f"{message}, at character {problem.position.column} of the {noun}\n{rest}".rstrip()


class Condition(NamedTuple):
    code: list[ir.Statement]
    value: ir.Expr
    signals: dict[str, Signal]  # that it reads, as it names them
    members: set[str]  # of a system, whose signals those are
    reads: list[Signal]  # every signal that it may read
    quality_reads: list[Signal]


def compile_condition(
    program: Program, text: str, memory: bytearray, member: str = ""
) -> tuple[list[ir.Statement], ir.Expr]:
    """Code that changes no signal, and the BOOL that can be read after it. Raises `BadCondition`.

    `memory` starts with the program's, and gets the constants and the scratch space that the code needs. With `member`,
    the text has that member's plain names. The addresses are those of the whole system all the same.
    """
    return condition(Names(program, member), text, memory)[:2]


def condition(names: Names, text: str, memory: bytearray) -> Condition:
    site = Site(Unit(ast.Library(), text, lambda offset: Position("", 1, offset + 1)))
    try:
        with deep_stack():
            return _compiled(names, site, memory)
    except (ParseError, NestingError) as error:
        raise BadCondition(site.problem(error.fault), text) from None
    except Mistake as mistake:
        raise BadCondition(mistake.problem, text) from None


def _compiled(names: Names, site: Site, memory: bytearray) -> Condition:
    text, dialect = site.unit.text, dialect_named(names.vocabulary.dialect)
    if len(text) > LONGEST_CHECK:
        message = f"the check is longer than the limit of {LONGEST_CHECK:,} characters"
        raise site.mistake(codes.TOO_LARGE, message, 0, "Split it into several.")
    node = CheckParser(text).whole()
    environment = declare([Document("", [], dialect)], dialect)
    routines = ProgramRoutines(environment.program, Storage(_Appendix(names.program, memory, site), {}))
    checker = CheckChecker(Scope(environment, site, None, lambda *_: None), names, routines)
    typed = checker.expression(node, types.BOOL)
    if typed.type is not types.BOOL:
        is_array = isinstance(typed.type, types.Array)
        hint = "Name one of its elements." if is_array else "Compare it with a value, as in 'level > 0'."
        raise site.mistake(codes.MISMATCH, f"a check is a BOOL, and this is {typed.type.name}", node.at, hint)
    emitter = Emitter(routines, site)
    value = converted(CheckLowering(emitter, None).value(typed), types.BOOL)
    _bound_loops(emitter.code, set())
    return Condition(
        emitter.code, value.expr, checker.signals, checker.members - {""}, checker.reads, checker.quality_reads
    )


class _Appendix(Assembly):
    """Adds to the memory of a finished program, and gives it no signal and no fault."""

    def __init__(self, program: Program, memory: bytearray, site: Site) -> None:
        super().__init__(program.interface.name, program.interface.cycle)
        self.memory, self._calendar, self._site = memory, program.interface.calendar_offset, site

    def calendar_offset(self) -> ir.Expr:
        if self._calendar is None:
            message = "a check can read the calendar only if the program does"
            raise self._site.mistake(codes.BAD_CALL, message, 0, "Read it in the program, and name that signal here.")
        return ir.Load(TIME, self._calendar)

    def loop_fault(self, where: str) -> int:
        return 0


def _bound_loops(code: Sequence[ir.Statement], seen: set[ir.Routine]) -> None:
    """The conversions of strings have loops. They end within the length of a string, so they need no budget."""
    for statement in code:
        if isinstance(statement, ir.If):
            _bound_loops((*statement.then, *statement.otherwise), seen)
        elif isinstance(statement, ir.Scope | ir.Loop):
            _bound_loops(statement.body, seen)
        elif isinstance(statement, ir.Call) and statement.routine not in seen:
            seen.add(statement.routine)
            _bound_loops(statement.routine.body, seen)
        if isinstance(statement, ir.Loop):
            statement.most = statement.most or LONGEST_STRING + 2
