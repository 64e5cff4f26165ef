"""Finds the files of the models that a NodeSet file needs, such as the companion specifications DI and Machinery."""

from __future__ import annotations

import itertools
import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from html import escape

from plc.frontend.nodeset import codes
from plc.frontend.nodeset.document import Document, Element
from plc.model.diagnostics import PlcError, Position, Problem, ProjectError
from plc.model.encodings import decoded
from plc.model.program.nodeset import ModelVersion
from plc.model.report import Report
from plc.model.sources import Sources, read_bytes
from plc.model.text_size import TooLarge

MAX_FILES = 100
MAX_SEARCHED = 5000  # files and folders in one place
_HEAD_BYTES = 1 << 16  # room for a licence and the list of namespaces
_PUBLISHED = "http://opcfoundation.org/UA/"
_OWN_ADVICE = "name that file or its folder under 'opcua: {companions: …}'"


class ModelFiles:
    """`places` are files, and folders to search in depth. The folders of the model's files come before those.

    A file becomes one of the project's sources only if it is needed. With no disk to read, as in a replay, the
    search is among the sources, where it finds the same files.
    """

    def __init__(self, sources: Sources, places: Sequence[str], report: Report, advice: str = _OWN_ADVICE) -> None:
        self._sources, self._places, self._report, self._advice = sources, places, report, advice
        self.named: dict[str, Document] = {}
        self.ordered: dict[str, Document] = {}  # each after those that it needs
        self._holders: dict[str, str] = {}  # the file of each model, by its URI
        self._read: dict[str, Document] = {}
        self._missing: set[str] = set()
        self._listing = cache(lambda folder, is_deep: list(self._xml_files(folder, is_deep)))

    def add(self, name: str) -> None:
        """Raises `PlcError` if the file cannot be read."""
        self.named[name] = self._document(name)
        if not self.named[name].models:
            message = "this file has no nodes outside namespace 0, which the server has already"
            hint = "Name the file of the device's own model."
            raise ProjectError([Problem(codes.NOT_A_NODESET, message, self.named[name].root.position, hint)])

    def add_companions(self) -> None:
        for name in self.named:
            self._visit(name, [])

    def _document(self, name: str) -> Document:
        if name not in self._read:
            path = str(self._sources.path(name))
            try:
                if len(self._read) == MAX_FILES:
                    raise TooLarge(path, f"the model is over the limit of {MAX_FILES} files")
                self._read[name] = Document(self._sources.text(name), path)
            except TooLarge as error:
                hint = "Export only the part of the model that its clients use."
                raise ProjectError([Problem(codes.TOO_LARGE, error.finding, Position(path), hint)]) from None
            for model in self._read[name].models:
                self._holders.setdefault(model.uri, name)
        return self._read[name]

    def _visit(self, name: str, waiting: list[str]) -> None:
        if name in self.ordered or name in waiting:
            return
        document = self._document(name)
        for wanted, element in document.required:
            if holder := self._holder(wanted.uri, name):
                self._visit(holder, [*waiting, name])
                self._check_age(wanted, element, holder)
            elif wanted.uri not in self._missing:
                self._missing.add(wanted.uri)
                self._report_missing(wanted, element)
        for holder in filter(None, (self._holder(uri, name) for uri in document.used)):
            self._visit(holder, [*waiting, name])
        self.ordered[name] = document

    def _holder(self, uri: str, needed_by: str) -> str | None:
        """Of several editions in the first place that has any, the newest."""
        for names in self._candidates(needed_by) if uri not in self._holders else ():
            editions = [(found.date, name) for name in names if (found := self._edition(name, uri))]
            if editions:
                self._document(max(editions)[1])
                break
        return self._holders.get(uri)

    def _edition(self, name: str, uri: str) -> ModelVersion | None:
        path = self._sources.path(name)
        with suppress(PlcError, OSError):  # the folder may hold any XML, broken or not
            if (data := self._sources.files.get(name)) is None:
                with path.open("rb") as file:
                    head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # which makes the ASCII of UTF-16 plain
                if b"UANodeSet" not in head or escape(uri).encode("ascii", "replace").partition(b"?")[0] not in head:
                    return None
                data = read_bytes(path)
            models = _listed_models(decoded(data, str(path))[0], str(path))
            return next((model for model in models if model.uri == uri), None)
        return None

    def _candidates(self, needed_by: str) -> Iterator[list[str]]:
        """The files of each place, in the order of the search."""
        yield [name for name in self._sources.files if name.lower().endswith(".xml") or name in self._places]
        if self._sources.reads_disk:
            yield [name for name in self._places if os.path.isfile(self._sources.path(name))]
            near = dict.fromkeys(posixpath.dirname(name) for name in (*self.named, needed_by))
            yield from (self._listing(folder, False) for folder in near)
            yield from (self._listing(place, True) for place in self._places)

    def _xml_files(self, folder: str, is_deep: bool) -> Iterator[str]:
        top = self._sources.path(folder)
        levels = itertools.islice(os.walk(top), MAX_SEARCHED if is_deep else 1)
        paths = (os.path.join(at, name) for at, _, names in levels for name in names if name.lower().endswith(".xml"))
        for path in filter(os.path.isfile, itertools.islice(paths, MAX_SEARCHED)):
            yield self._sources.beside(f"{folder or '.'}/", os.path.relpath(path, top))

    def _check_age(self, wanted: ModelVersion, element: Element, holder: str) -> None:
        found = next(model for model in self._read[holder].models if model.uri == wanted.uri)
        if found.date and found.date[:10] < wanted.date[:10]:
            message = f"this asks for {_edition(wanted)}, and {holder} holds the one of {found.date[:10]}"
            self._report.add(codes.OLDER_MODEL, message, element, "Get the later one if its types are needed.")

    def _report_missing(self, wanted: ModelVersion, element: Element) -> None:
        hint = f"Put its NodeSet2 file beside this one, or {self._advice}."
        if wanted.uri.startswith(_PUBLISHED):
            hint += " The OPC Foundation publishes its models at https://github.com/OPCFoundation/UA-Nodeset."
        self._report.add(codes.MISSING_MODEL, f"no file holds the required model {_edition(wanted)}", element, hint)


def _edition(model: ModelVersion) -> str:
    details = ", ".join(filter(None, (model.version and f"version {model.version}", model.date[:10])))
    return f"{model.uri} ({details})" if details else model.uri


def _listed_models(text: str, file: str) -> list[ModelVersion]:
    """Most files list their models before their nodes, and then the rest need not be parsed."""
    head, closing, _ = text.partition("</Models>")
    with suppress(ProjectError):
        if closing and (models := Document(f"{head}{closing}</UANodeSet>", file).models):
            return models
    return Document(text, file).models
