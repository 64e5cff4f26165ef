"""Names the format of a file that could not be read because another tool keeps it in its own way."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

from plc.frontend.program_texts import TEXT_SUFFIXES
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError
from plc.model.encodings import decoded
from plc.model.folders import PROGRAM_SUFFIXES
from plc.model.foreign_formats import format_of
from plc.model.sources import Sources
from plc.model.text_size import TooLarge

_OF_PROGRAMS = ("E1", "E2", "E5", "E6")  # an OPC UA model is rightly XML of another kind
_ENOUGH = 1 << 20  # bytes, to tell a format by


@contextmanager
def foreign_files_named(sources: Sources) -> Iterator[None]:
    """It looks only at a file that has failed, so it never refuses one that runs."""
    try:
        yield
    except PlcError as error:
        paths = {sources.entry: sources.path(sources.entry)} | sources.paths()
        paths = {name: path for name, path in paths.items() if name not in sources.screen_files}
        failed = {name: str(path) for name, path in paths.items() if _is_about(error, str(path), name == sources.entry)}
        if refusals := [problem for name, file in failed.items() if (problem := _refusal(sources, name, file))]:
            sources.doubts.clear()
            raise ProjectError(refusals) from None
        raise


def _is_about(error: PlcError, file: str, is_entry: bool) -> bool:
    if isinstance(error, TooLarge):
        return is_entry and error.file == file
    if not isinstance(error, ProjectError):
        return file in str(error) and not str(error).startswith("cannot read")
    errors = (each for each in error.problems if each.code.startswith(_OF_PROGRAMS))
    return any(each.position.file == file or each.message.startswith(file) for each in errors)


def _refusal(sources: Sources, name: str, file: str) -> Problem | None:
    data, text, suffix = sources.files.get(name, b"")[:_ENOUGH], "", PurePath(name).suffix.lower()
    if suffix not in PROGRAM_SUFFIXES and any(
        each.endswith("/*") and name.startswith(each[:-1]) for each in sources.files
    ):
        return None  # a file of an OpenPLC Editor project, in its place
    with suppress(PlcError):
        text = decoded(data, file)[0]
    found = format_of(name, data, text, suffix in (*TEXT_SUFFIXES, *PROGRAM_SUFFIXES))
    if found is None:
        return None
    code = "E604" if suffix == ".xml" else "E108"
    return Problem(code, f"this is {found.name}, which cannot be run", Position(file), found.advice)
