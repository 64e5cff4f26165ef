"""Compiles the projects of a system's members: each once for each set of parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from plc.frontend.system.reader import MemberSpec, system_root
from plc.frontend.yaml.nodes import Scalar
from plc.frontend.yaml.reader import find_program, read_libraries
from plc.ir.assembly import Build
from plc.model.diagnostics import PlcError, ProjectError
from plc.model.report import Mistake, Report, Skip
from plc.model.sources import BUNDLED_PREFIX, ENTRY_NAMES, Sources
from plc.model.text_size import TooLarge

Compile = Callable[[Sources, Mapping[str, str], str | None], Build]
MAX_PROJECTS = 250


class Projects:
    def __init__(self, sources: Sources, compile_project: Compile, dialect: str | None, report: Report) -> None:
        """`dialect` is for the members that name none."""
        self._sources, self._compile, self._dialect, self._report = sources, compile_project, dialect, report
        self.builds: list[Build] = []
        self._entries: dict[str, str] = {}  # by what `project` says
        self._numbers: dict[object, int | None] = {}  # None for one whose mistakes have been reported

    def number_of(self, member: MemberSpec) -> int:
        """An index into `builds`."""
        entry, dialect = self.entry(member.project), member.dialect or self._dialect
        libraries = (*self._sources.libraries, *read_libraries(self._sources, member.settings, self._report))
        key = (
            entry,
            dialect,
            libraries,
            frozenset((name.casefold(), text) for name, text in member.parameters.items()),
        )
        if key not in self._numbers:
            self._numbers[key] = None
            self.builds.append(self._build(member, entry, dialect, libraries))
            self._numbers[key] = len(self.builds) - 1
        if (number := self._numbers[key]) is None:
            raise Skip
        return number

    def _build(self, member: MemberSpec, entry: str, dialect: str | None, libraries: tuple[str, ...]) -> Build:
        if len(self._numbers) > MAX_PROJECTS:
            message = f"the system is over the limit of {MAX_PROJECTS} projects; each other 'set' counts as one"
            self._report.add("E105", message, member.key, "Make what differs an input.")
            self._report.raise_errors()
        # They share their files, so the system's hold them all.
        sources = replace(self._sources, entry=entry, libraries=libraries)
        if entry.lower().endswith((".yaml", ".yml")) and system_root(sources):
            message = f"the project of '{member.key.text}' is a system itself"
            raise Mistake("E107", message, member.project, "List its controllers here.")
        try:
            build = self._compile(sources, member.parameters, dialect)
        except ProjectError as error:
            for problem in error.problems:
                self._report.record(problem)
            raise Skip from None
        except PlcError as error:
            raise Mistake("E205", f"{member.name}: {error}", member.settings.get("set") or member.key) from None
        for warning in build.program.warnings:
            self._report.record(warning)
        return build

    def entry(self, written: Scalar) -> str:
        if written.text not in self._entries:
            self._entries[written.text] = self._find(written)
        return self._entries[written.text]

    def _find(self, written: Scalar) -> str:
        """A file, a folder or a bundled project. It asks only for files, since a recording has no folders."""
        sources, text = self._sources, written.text.strip()
        places = [sources.beside(sources.entry, text), *([BUNDLED_PREFIX + text.casefold()] if text.isalnum() else [])]
        for place in places:
            for name in (place, *(sources.beside(f"{place}/", each) for each in ENTRY_NAMES)):
                try:
                    sources.data(name)
                except TooLarge:
                    raise
                except PlcError:
                    continue
                return name
        with suppress(Mistake):
            return find_program(sources, written)
        hint = "Name a folder with a project, a file or a bundled project. A path starts from this file's folder."
        raise Mistake("E106", f"there is no project '{text}'", written, hint)
