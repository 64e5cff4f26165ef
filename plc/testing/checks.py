"""Fails a test whose controller has broken one of its project's checks."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

import pytest

from plc.client.target import Target
from plc.core.check_failures import CheckFailure
from plc.model.diagnostics import printable
from plc.model.program import Program
from plc.model.program.checks import CheckKind
from plc.model.sources import bundled


def unexpected_failures(item: pytest.Item, target: Target, failures: Sequence[CheckFailure]) -> list[CheckFailure]:
    """The first of each check, in the order in which they came."""
    expected, first = expected_breaks(item), dict[str, CheckFailure]()
    for failure in failures:
        is_claimed = failure.check.kind is not CheckKind.ASSUME and not failure.broken_assumption
        # Tests that force the signals of a bundled project are older than its checks.
        is_excused = failure.follows_force and _is_bundled(target.program)
        if is_claimed and not is_excused and not any(_names(each, failure.check.name) for each in expected):
            first.setdefault(failure.check.name, failure)
    return list(first.values())


def expected_breaks(item: pytest.Item) -> list[str]:
    given = (mark.kwargs.get("breaks") or () for mark in item.iter_markers("plc"))
    return [str(name) for names in given for name in (names if isinstance(names, list | tuple | set) else [names])]


def unknown_breaks(item: pytest.Item, program: Program) -> list[str]:
    names = [check.name for check in program.checks]
    return [each for each in expected_breaks(item) if each != "*" and not any(_names(each, name) for name in names)]


def _names(pattern: str, name: str) -> bool:
    return fnmatchcase(name.casefold(), pattern.casefold())


def _is_bundled(program: Program) -> bool:
    entry = program.sources.path(program.sources.entry).resolve()
    return bundled("projects").resolve() in entry.parents


def described(failures: Sequence[CheckFailure]) -> str:
    lines = [str(each) + (f". {each.check.doc}" if each.check.doc else "") for each in failures]
    names = [each.check.name for each in failures]
    lines.append(f"If the test means to do that, mark it with @pytest.mark.plc(breaks={names!r}).")
    return "\n".join(map(printable, lines))
