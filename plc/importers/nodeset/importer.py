"""Gathers the files of a model, and writes the project around them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from plc.editing.new_project import PROJECT_FILE
from plc.frontend.nodeset.companions import ModelFiles
from plc.frontend.nodeset.names import distinct_names
from plc.frontend.nodeset.nodes import Model, join
from plc.frontend.nodeset.variables import Variable, find_variables
from plc.importers.nodeset.pytest_file import pytest_text
from plc.importers.quoting import one_line, yaml_text
from plc.importers.tag_names import distinct
from plc.model.datatypes import Kind
from plc.model.diagnostics import PlcError
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.nodeset import NodeClass
from plc.model.report import Report
from plc.model.sources import Sources

_FOLDER = "nodesets"
_ADVICE = "name that file or its folder with --companions"


@dataclass(frozen=True)
class ImportedModel:
    files: dict[str, str | bytes]
    summary: list[str]
    warnings: list[str]


def is_nodeset(path: Path) -> bool:
    """Any XML counts, so that a wrong kind is told what it lacks."""
    if path.suffix.lower() == ".xml" or not path.is_file():
        return path.suffix.lower() == ".xml"
    try:
        with path.open("rb") as file:
            head = file.read(8192).replace(b"\0", b"")
    except OSError:
        return False
    return bool(re.match(rb"[^<,;]{0,64}<.*<(\w+:)?UANodeSet\b|\W{0,64}<UANodeSet\b", head, re.DOTALL))


def import_nodeset(path: Path, name: str, companions: Sequence[Path] = ()) -> ImportedModel:
    """Raises `ProjectError` for what is wrong in the files."""
    if missing := [each for each in companions if not each.exists()]:
        raise PlcError(f"--companions: there is no file or folder {missing[0]}")
    sources, report = Sources(path.name, path.parent), Report()
    files = ModelFiles(sources, [each.absolute().as_posix() for each in companions], report, _ADVICE)
    files.add(path.name)
    files.add_companions()
    report.raise_errors()
    with report:
        model = join(files, {}, report)
        variables = find_variables(model, report)
    report.raise_errors()
    names = distinct_names(((each.node.key, each.name) for each in variables), ())
    tags = {names[each.node.key]: each for each in variables}
    copies = _names_of_copies(list(files.ordered))
    written: dict[str, str | bytes] = {copy: sources.files[original] for original, copy in copies.items()}
    written[PROJECT_FILE] = _project_text(name, copies[path.name], model, tags)
    written[f"test_{name}.py"] = pytest_text(model, tags)  # pytest refuses two files of one name
    warnings = [f"{each.position}: {each.message}" for each in (*sources.doubts.values(), *report.problems)]
    return ImportedModel(written, _summary(model, len(tags)), warnings)


def _names_of_copies(originals: list[str]) -> dict[str, str]:
    """They end in .xml, since that is how the project finds its companions."""
    stems = (re.sub(r"\.xml$", "", PurePosixPath(each).name, flags=re.IGNORECASE) for each in originals)
    plain = [re.sub(r"[^\w.-]+", "_", stem).strip("._")[:100] or "model" for stem in stems]
    return {original: f"{_FOLDER}/{stem}.xml" for original, stem in zip(originals, distinct(plain), strict=True)}


def _namespaces(model: Model) -> list[tuple[int, str]]:
    return sorted((index, uri) for uri, index in model.indexes.items() if index)


def _project_text(name: str, nodeset: str, model: Model, tags: dict[str, Variable]) -> str:
    lines = [
        "format: 1",
        f"name: {yaml_text(name)}",
        "opcua:",
        f"  nodeset: {yaml_text(nodeset)}",
        "  # If a client counts on the real device's namespace indexes, write those here.",
        "  namespaces:",
        *(f"    {yaml_text(uri)}: {index}" for index, uri in _namespaces(model) if _can_be_key(uri, model)),
    ]
    numbers = (tag for tag, each in tags.items() if each.type.kind is Kind.REAL and not each.type.count)
    if tags:
        lines += ["", "# The model's variables are inputs, which 'plc tags .' lists. Blocks can use them by name."]
    if example := next(numbers, None):
        lines += ["# Name one here to give it settings, or under 'outputs' to have the logic drive it.", "# inputs:"]
        lines += [f"#   {example}: {{simulate: {{sine: [0, 100], period: 10s}}}}"]
    return "\n".join(lines) + "\n"


def _can_be_key(uri: str, model: Model) -> bool:
    """YAML limits the length of a key, and a project takes keys in any letter case for the same."""
    alike = sum(each.casefold() == uri.casefold() for each in model.indexes)
    return 0 < len(yaml_text(uri)) < 1000 and alike == 1 and uri.isprintable() and not uri.isdecimal()


def _summary(model: Model, tags: int) -> list[str]:
    classes = [node.node_class for node in model.nodes.nodes.values()]
    lines = [f"The model has {len(classes):,} nodes, in these namespaces:"]
    lines += [f"  {index}  {one_line(uri)}" for index, uri in _namespaces(model)]
    lines.append(f"Variables that are tags: {tags:,}.")
    if others := classes.count(NodeClass.Variable) - tags:
        lines[-1] += f" Those that belong to types or hold other kinds of values, and are only served: {others:,}."
    if methods := classes.count(NodeClass.Method):
        lines.append(f"Methods, which have no code and answer BadNotImplemented: {methods:,}.")
    return lines
