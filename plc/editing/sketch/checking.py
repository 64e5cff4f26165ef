"""Checks a draft as far as its picture needs, and keeps what the files that have not changed gave."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.constants import project_parameters
from plc.frontend.yaml.device_signals import signal_names
from plc.frontend.yaml.included_text import include_text, wanted_types
from plc.frontend.yaml.layout import lay_out_tags
from plc.frontend.yaml.model import Parameters, ProjectSpec
from plc.frontend.yaml.nodes import Node
from plc.frontend.yaml.opcua import read_opcua_settings
from plc.frontend.yaml.reader import read_project
from plc.frontend.yaml.tags import AddressBook
from plc.frontend.yaml.tolerant import EndlessReport, TolerantChecker
from plc.frontend.yaml.yamlfile import read_yaml
from plc.frontend.yaml_project import default_name, model_tags_of
from plc.ir.assembly import Assembly, OutOfMemory
from plc.library.blocks import BlockType
from plc.library.dialects import NATIVE, Dialect, edition
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError
from plc.model.lazy_dataclasses import dataclass
from plc.model.report import Report, Skip
from plc.model.sources import Sources
from plc.model.text_size import TooLarge
from plc.model.values import MILLISECOND

WRAPPER = "This project runs a program in the IEC languages, so it has no blocks to draw. Edit its files as text."
_LONGEST_KEPT = 300_000  # characters of a file whose tree is kept


class NoDiagram(PlcError):
    """With `is_editable` the draft has a diagram again once a mistake is mended."""

    def __init__(self, reason: str, problems: list[Problem], is_editable: bool = True) -> None:
        super().__init__(reason)
        self.problems, self.is_editable = problems, is_editable


@dataclass
class CheckedDraft:
    sources: Sources
    checker: TolerantChecker
    top: CheckedMacro
    book: AddressBook

    @property
    def project(self) -> ProjectSpec:
        return self.checker.project

    @cached_property
    def name(self) -> str:
        with suppress(Skip):
            return self.project.settings.text("name") or default_name(self.sources)
        return default_name(self.sources)

    @property
    def problems(self) -> list[Problem]:
        return [*self.sources.doubts.values(), *self.checker.report.problems]

    def macro(self, name: str) -> CheckedMacro:
        if not name:
            return self.top
        if spec := self.project.macros.get(name.partition("#")[0].casefold()):
            return self.checker.any_variant(spec)
        raise _unreadable(self.problems, f"There is no macro named '{name[:200]}'.")


@dataclass
class _Included:
    key: object
    files: dict[str, bytes]
    blocks: dict[str, BlockType | None]
    enums: Parameters


@dataclass
class _Kept:
    included: _Included | None = None
    checker: TolerantChecker | None = None


_kept = _Kept()


def check_draft(sources: Sources, parameters: Mapping[str, str]) -> CheckedDraft:
    """Raises `NoDiagram`. Drafts share what is kept, so only one thread at a time may work on them."""
    report = EndlessReport()
    try:
        with report:
            return _check(sources, read_project(sources, report, _read_tree), parameters, report)
    except TooLarge as error:
        report.add("E105", error.finding, Position(error.file))
    except ProjectError as error:
        report.take(error)
    raise _unreadable(report.problems, "")


def _unreadable(problems: list[Problem], otherwise: str) -> NoDiagram:
    errors = [each for each in problems if each.is_error]
    first = next((each for each in errors if each.code in ("E101", "E102")), None)
    first = first or (None if otherwise else errors[0])
    if first is None:
        return NoDiagram(otherwise, problems)
    file = first.position.file.replace("\\", "/").rpartition("/")[2]
    return NoDiagram(f"Line {first.position.line} of {file} cannot be read: {first.message}.", problems)


@lru_cache(maxsize=16)
def _tree(text: str, file: str) -> tuple[Node, list[Problem]]:
    report = Report()
    return read_yaml(text, file, report), report.problems


def _read_tree(text: str, file: str, report: Report) -> Node:
    if len(text) > _LONGEST_KEPT:
        return read_yaml(text, file, report)
    root, problems = _tree(text, file)
    report.take(ProjectError(problems))
    return root


def _check(sources: Sources, project: ProjectSpec, given: Mapping[str, str], report: Report) -> CheckedDraft:
    if project.settings.get("program"):
        raise NoDiagram(WRAPPER, report.problems, is_editable=False)
    # The draft may have lost a parameter that `--set` names.
    given = {name: text for name, text in given.items() if name.casefold() in project.top.parameters}
    parameters = project_parameters(project, given, report)
    book = AddressBook(project.settings, parameters, report)
    _add_model(sources, project, parameters, report)
    dialect = edition(NATIVE, True, sources.counts_characters)
    blocks = _included_blocks(sources, project, dialect, parameters, report)
    checker = TolerantChecker(project, parameters, blocks, dialect, report, signal_names(book.devices.values()))
    top = checker.check_after(_kept.checker)
    _kept.checker = checker
    with suppress(OutOfMemory):  # the whole compiler tells of that
        lay_out_tags(top, Assembly("", MILLISECOND), book, False, report)
    return CheckedDraft(sources, checker, top, book)


def _add_model(sources: Sources, project: ProjectSpec, parameters: Parameters, report: Report) -> None:
    """An OPC UA model gives tags their types. It writes them into their settings, so it gets copies of those."""
    settings = read_opcua_settings(project.settings, parameters, report)[1]
    if settings.files:
        for tags in (project.top.inputs, project.top.outputs):
            tags.update({name: (key, replace(own, entries=dict(own.entries))) for name, (key, own) in tags.items()})
    with report:
        if model := model_tags_of(sources, project, settings, report):
            model.declare_inputs()


def _included_blocks(
    sources: Sources, project: ProjectSpec, dialect: Dialect, parameters: Parameters, report: Report
) -> dict[str, BlockType | None]:
    libraries = (*sources.libraries, *project.libraries)
    if not (project.inserts or libraries):
        return {}
    wanted = frozenset(wanted_types(project, dialect)) if libraries else None
    key = (sources.folder, [name for name, _ in project.inserts], libraries, wanted, set(parameters), dialect)
    if (kept := _kept.included) and kept.key == key and _are_unchanged(kept.files, sources):
        parameters |= kept.enums
        return kept.blocks
    before, errors = set(parameters), report.errors
    blocks = include_text(sources, project, Assembly("", MILLISECOND), dialect, parameters, report)
    if report.errors == errors:
        files = {name: data for name, data in sources.files.items() if not name.lower().endswith((".yaml", ".yml"))}
        _kept.included = _Included(key, files, blocks, {name: parameters[name] for name in parameters.keys() - before})
    return blocks


def _are_unchanged(files: Mapping[str, bytes], sources: Sources) -> bool:
    with suppress(PlcError):
        return all(sources.data(name) == data for name, data in files.items())
    return False
