"""The comment with which a file names its dialect: `(* plc-dialect: codesys *)`. Other compilers pass over it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from plc.library.dialects import DIALECTS, Dialect
from plc.model.diagnostics import Position, Problem, ProjectError, did_you_mean
from plc.model.lazy_dataclasses import dataclass

BAD_MARK = "E540"
UNHEEDED_MARK = "W541"

# It starts a line, or a body in XML, so that a string or a remark which quotes it does not count.
_MARK = re.compile(
    r"""(?: (?: ^[ \t]*+ | (?<=CDATA\[) | (?<=[\w"]>) ) (?: \(\* | /\* | // | \{ ) | <!-- )
    [ \t]*+ plc-dialect [ \t]*+ : [ \t]*+ (\w*+)""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_KEY = re.compile("plc-dialect", re.IGNORECASE)


@dataclass(frozen=True)
class Mark:
    dialect: Dialect
    position: Position


def marks_in(texts: Mapping[str, str]) -> list[Mark]:
    """The first mark for each dialect in each text, by its file. Raises `ProjectError` for a name that is none."""
    marks = []
    for file, text in texts.items():
        found = _MARK.finditer(text) if _KEY.search(text) else ()
        for name, at in {each[1].lower(): each.start(1) for each in reversed([*found])}.items():
            position = Position(file, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
            if name not in DIALECTS:
                hint = did_you_mean(name, DIALECTS, f"The dialects are {', '.join(DIALECTS)}.")
                raise ProjectError([Problem(BAD_MARK, f"there is no dialect '{name[:60]}'", position, hint)])
            marks.append(Mark(DIALECTS[name], position))
    return sorted(marks, key=lambda mark: mark.position)


def marked_dialect(marks: Sequence[Mark]) -> Dialect | None:
    """Raises `ProjectError` if they name several."""
    if not marks:
        return None
    first = marks[0]
    hint = "A program has one dialect. Make the comments agree, or choose with --dialect."
    rival = f"{first.position} names {first.dialect.name}"
    problems = [
        Problem(BAD_MARK, f"this names the dialect {each.dialect.name}, but {rival}", each.position, hint)
        for each in marks
        if each.dialect is not first.dialect
    ]
    if problems:
        raise ProjectError(problems)
    return first.dialect


def unheeded(marks: Sequence[Mark], dialect: Dialect) -> list[Problem]:
    """One warning for each other dialect that is named."""
    others = {mark.dialect.name: mark for mark in reversed(marks) if mark.dialect.name != dialect.name}
    if dialect.name:
        used = f"in the program's dialect, {dialect.name}"
        hint = "--dialect and a project's 'dialect' come before this comment, and a library cannot choose."
    else:
        used, hint = "with the rules of YAML", "A file that a diagram includes has no dialect. Run it with 'program'."
    return [
        Problem(UNHEEDED_MARK, f"this file names the dialect {name}, but is compiled {used}", mark.position, hint)
        for name, mark in others.items()
    ]
