"""Collects what is wrong with a project, so that the user sees all of it at once."""

from __future__ import annotations

from types import TracebackType
from typing import Protocol

from plc.model.diagnostics import Position, Problem, ProjectError

MAX_PROBLEMS = 200
MAX_CONSTANT_VALUES = 10_000_000
_LONGEST_MESSAGE = 400


class Located(Protocol):
    @property
    def position(self) -> Position: ...


class Skip(Exception):
    """Gives up on one item whose fault has been reported already, so that one mistake makes one message."""


class Mistake(Skip):
    """Gives up on one item and says why."""

    def __init__(self, code: str, message: str, where: Located, suggestion: str = "") -> None:
        super().__init__(message)
        if len(message) > _LONGEST_MESSAGE:
            message = f"{message[: _LONGEST_MESSAGE // 2]}…{message[-_LONGEST_MESSAGE // 2 :]}"
        self.problem = Problem(code, message, where.position, suggestion)


class Report:
    """`with report:` records a `Mistake` and goes on after the block."""

    def __init__(self) -> None:
        # A macro is checked once for each set of parameters, but its mistakes are told once.
        self._found: dict[tuple[Position, str], Problem] = {}
        self.errors = 0
        self._constant_values = 0

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if error is None:
            return False
        if isinstance(error, Mistake):
            self.record(error.problem)
        return isinstance(error, Skip)

    def add(self, code: str, message: str, where: Located, suggestion: str = "") -> None:
        self.record(Mistake(code, message, where, suggestion).problem)

    def record(self, problem: Problem) -> None:
        key = (problem.position, problem.code)
        if key in self._found:
            return
        if self.errors == MAX_PROBLEMS:
            last = Problem("E109", f"stopped after {MAX_PROBLEMS} errors", problem.position, "Mend the ones above.")
            raise ProjectError([*self.problems, last])
        self._found[key] = problem
        self.errors += problem.is_error

    def take(self, error: ProjectError) -> None:
        """Adds what another compiler found, so that neither's problems hide the other's."""
        for problem in error.problems:
            self.record(problem)

    def count_values(self, count: int, where: Located) -> None:
        """One short line can give a default to 65,535 elements, so those of the whole project are added up."""
        self._constant_values += count
        if self._constant_values > MAX_CONSTANT_VALUES:
            message = f"the defaults and parameters are over the limit of {MAX_CONSTANT_VALUES:,} values"
            raise ProjectError([*self.problems, Problem("E105", message, where.position, "Use smaller arrays.")])

    @property
    def problems(self) -> list[Problem]:
        return [self._found[key] for key in sorted(self._found)]

    def raise_errors(self) -> None:
        if self.errors:
            raise ProjectError(self.problems)
