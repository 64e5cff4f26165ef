"""All that is wrong with a draft, as the text pane marks it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from plc.editing.draft import DraftSources
from plc.frontend import loader
from plc.frontend.successor import still_declared
from plc.frontend.system.reader import system_root
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError
from plc.model.sources import Sources

# A problem has only a start, so its mark covers the word, the quoted text or the one sign that starts there.
_MARKED = re.compile(r""""[^"]*"|'[^']*'|[\w%#$][\w.#\[\]]*|\S""")


def draft_problems(sources: DraftSources, parameters: Mapping[str, str], dialect: str | None) -> list[dict[str, Any]]:
    problems = list(unsavable(sources))
    try:
        if parameters and (loader.is_iec(sources) or not system_root(sources)):
            parameters = still_declared(parameters, sources)  # as Load takes them
        problems += loader.build(sources, parameters, dialect).program.warnings
    except PlcError as error:
        problems += problems_of(error, sources)
    lines: dict[str, list[str]] = {}
    return [_described(each, sources, lines) for each in sorted(problems, key=lambda each: not each.is_error)]


def unsavable(sources: DraftSources) -> Iterator[Problem]:
    for name in sources.draft:
        try:
            sources.to_save(name)
        except PlcError as error:
            yield from problems_of(error, sources, name)


def problems_of(error: PlcError, sources: Sources, name: str = "") -> list[Problem]:
    if isinstance(error, ProjectError):
        return error.problems
    return [Problem("E106", str(error), Position(str(sources.path(name or sources.entry))))]


def _described(problem: Problem, sources: DraftSources, lines: dict[str, list[str]]) -> dict[str, Any]:
    at = problem.position
    name = sources.name_of(at.file)
    if name not in lines:
        lines[name] = []
        with suppress(PlcError):
            lines[name] = sources.text(name).split("\n")
    marked = _MARKED.match("".join(lines[name][at.line - 1 : at.line]), at.column - 1)
    return {
        "file": name,
        "line": at.line,
        "column": at.column,
        "end_line": at.line,
        "end_column": marked.end() + 1 if marked else at.column + 1,
        "code": problem.code,
        "message": problem.message,
        "suggestion": problem.suggestion,
        "is_error": problem.is_error,
    }
