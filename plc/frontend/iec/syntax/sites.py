"""Where a piece of text belongs, so that a mistake in it gets a position."""

from __future__ import annotations

from dataclasses import field, replace
from types import TracebackType
from typing import Generic, NamedTuple, TypeVar

from plc.frontend.iec import codes
from plc.frontend.iec.syntax import tree as ast
from plc.frontend.iec.syntax.units import Unit
from plc.model.diagnostics import Position, Problem, Span
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Mistake, Report, Skip


class _Where(NamedTuple):
    position: Position


class Failure(Skip):
    """Gives up on one item, for problems that were found earlier and count now that it is needed."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__()
        self.problems = problems


def problems_of(error: Skip) -> list[Problem]:
    return error.problems if isinstance(error, Failure) else [error.problem] if isinstance(error, Mistake) else []


class Findings(Report):
    """A report that also takes the problems of a `Failure`."""

    def __init__(self) -> None:
        super().__init__()
        self.told: list[Problem] = []  # the errors in the order of finding, also where one is found again
        self._refused: set[str] = set()

    def record(self, problem: Problem) -> None:
        """A feature is refused once in each POU, which its message names."""
        if problem.code != codes.UNSUPPORTED or problem.message not in self._refused:
            super().record(problem)
        if problem.code == codes.UNSUPPORTED:
            self._refused.add(problem.message)
        if problem.is_error:
            self.told.append(problem)

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        for problem in problems_of(error) if isinstance(error, Skip) else ():
            self.record(problem)
        return isinstance(error, Skip)


class Unheard(Findings):
    def record(self, problem: Problem) -> None:
        """It is found again, and reported, when the body is checked."""


@dataclass(frozen=True, eq=False)
class Site:
    unit: Unit
    owner: str = ""  # such as "FUNCTION_BLOCK Valve"

    def mistake(self, code: str, message: str, at: int, suggestion: str = "") -> Mistake:
        if code == codes.UNSUPPORTED and self.owner:
            message += f" (in {self.owner})"
        position = self.unit.locate(at)
        if self.unit.describe and (place := self.unit.describe(position)):
            message += f" ({place})"
        return Mistake(code, message, _Where(position), suggestion)

    def span(self, at: int, end: int) -> Span:
        return Span(self.unit.locate(at), self.unit.locate(max(at, end)))

    def problem(self, fault: ast.Fault) -> Problem:
        hint = fault.suggestion and fault.suggestion[0].upper() + fault.suggestion[1:] + "."
        return self.mistake(fault.code, fault.message, fault.at, hint).problem


Declared = TypeVar("Declared", ast.Pou, ast.Declaration, ast.Configuration)


@dataclass(eq=False)
class Entry(Generic[Declared]):
    """A declaration, where it is, and what is wrong with it as written."""

    node: Declared
    site: Site
    problems: list[Problem] = field(default_factory=list)


def not_run(what: str, problem: Problem) -> Problem:
    """An error in something that the running program does not need, as a warning."""
    return replace(problem, code=codes.NOT_RUN, message=f"{what} is not used, and could not run: {problem.message}")
