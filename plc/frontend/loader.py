"""Builds a program from whatever the user names: a YAML project, or a file or a folder of IEC programs."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from plc.frontend.foreign_files import foreign_files_named
from plc.frontend.program_texts import TEXT_SUFFIXES, is_program_text
from plc.frontend.wide_strings import with_characters_or_bytes
from plc.ir.assembly import Build, OutOfMemory
from plc.library.dialects import DIALECTS, Dialect
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError, without_controls
from plc.model.program import Interface
from plc.model.program.members import ONLY, members_of
from plc.model.sources import Sources, is_listing
from plc.model.text_size import TooLarge
from plc.support.quick_imports import collector_paused
from plc.support.stack import deep_stack

_LINE = re.compile(r"^.*", re.MULTILINE)


def load(
    project: str | Path,
    parameters: Mapping[str, str] | None = None,
    dialect: str | None = None,
    libraries: Iterable[str | os.PathLike[str]] = (),
) -> Build:
    return build(Sources.locate(project, libraries), parameters, dialect)


def build(
    sources: Sources,
    parameters: Mapping[str, str] | None = None,
    dialect: str | None = None,
    *,
    corrected: bool = True,
    is_member: bool = False,
) -> Build:
    """Raises `ProjectError` with all that is wrong. Only a recording of format 1 is built without `corrected`."""
    if dialect not in (None, *DIALECTS):
        raise PlcError(f"unknown dialect '{dialect}'; the dialects are {', '.join(DIALECTS)}")
    given = dict(parameters or {})
    if sources.corrected != corrected:
        sources = replace(sources, corrected=corrected)
    try:
        with deep_stack(), collector_paused(), foreign_files_named(sources):
            build_from = partial(
                _build, given=given, dialect=DIALECTS.get(dialect or ""), corrected=corrected, is_member=is_member
            )
            built = with_characters_or_bytes(sources, build_from)
    except OutOfMemory as error:
        where = Position(str(sources.path(sources.entry)))
        raise ProjectError([Problem("E105", str(error), where, "Use smaller arrays.")]) from None
    except TooLarge as error:
        raise ProjectError([_too_large(error)]) from None
    except ProjectError as error:
        raise ProjectError(_quoted([*sources.doubts.values(), *error.problems], sources)) from None
    program = built.program
    program.warnings = _quoted([*sources.doubts.values(), *program.warnings], sources)
    program.interface = _published(program.interface, sources)
    program.sources, program.parameters, program.dialect = sources, given, dialect
    return built


def _published(interface: Interface, sources: Sources) -> Interface:
    """The name goes into many lines of reports and logs, and must not be able to start one of its own."""
    has_folder = interface.screen or any(each.interface.screen for each in members_of(interface))
    files = {name: data for name, data in sources.logic_files().items() if has_folder and not is_listing(name)}
    return replace(
        interface,
        name=without_controls(interface.name).replace("\n", "\\n"),
        source_paths=tuple(sources.path(name).absolute() for name in files),
        source_digests=frozenset((len(data), hashlib.sha256(data).digest()) for data in files.values() if data),
    )


def _too_large(error: TooLarge) -> Problem:
    suffix = PurePath(error.file).suffix.lower()
    code = "E603" if suffix == ".xml" else "E503" if suffix in TEXT_SUFFIXES else "E105"
    return Problem(code, error.finding, Position(error.file), "Use loops or macros for what repeats.")


def _called(sources: Sources) -> str:
    return f"the folder {sources.path(sources.entry)}" if is_listing(sources.entry) else sources.entry


def is_iec(sources: Sources) -> bool:
    if is_program_text(sources, sources.entry) or PurePosixPath(sources.entry).suffix.lower() == ".xml":
        return True
    return is_listing(sources.entry) or sources.is_openplc_project(sources.entry)


def _build(sources: Sources, given: dict[str, str], dialect: Dialect | None, corrected: bool, is_member: bool) -> Build:
    """Each of the two front ends is imported only for a project that needs it."""
    if not is_iec(sources):
        from plc.frontend.yaml_project import build_yaml_file

        return build_yaml_file(sources, given, dialect, corrected, partial(build, is_member=True))
    from plc.frontend.iec.compiler import Wrapping, compile_file

    if ONLY in given:
        raise PlcError(f"{_called(sources)} is a single controller, so it has no member to run alone")
    if given:
        raise PlcError(f"{_called(sources)} has no parameters to set; only a YAML project has")
    wrapping = Wrapping(may_have_screen=is_member)
    return compile_file(sources, sources.entry, dialect, corrected, wrapping).finish(corrected)


def _quoted(problems: list[Problem], sources: Sources) -> list[Problem]:
    wanted: dict[str, set[int]] = {}
    for problem in problems:
        wanted.setdefault(problem.position.file, set()).add(problem.position.line)
    lines: dict[tuple[str, int], str] = {}
    for name, path in sources.paths().items() if problems else ():
        if numbers := wanted.get(file := str(path)):
            with suppress(PlcError):  # line by line, since a list of them all could take more memory than the compile
                numbered = zip(range(1, max(numbers) + 1), _LINE.finditer(sources.text(name)), strict=False)
                lines |= {(file, number): line[0] for number, line in numbered if number in numbers}
    return [replace(each, quoted=lines.get((each.position.file, each.position.line), "")) for each in problems]
