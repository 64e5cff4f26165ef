"""Keeps an edit of an anchored value from changing the places that refer to it."""

from __future__ import annotations

from plc.editing.edits.text.tree import MERGE, Alias, Collection, Entry, Node, Scalar, members, resolved, walk
from plc.model.diagnostics import PlcError


def _meaning(node: Node) -> object:
    found = resolved(node)
    if isinstance(found, Scalar):
        return found.text
    if found.is_mapping:
        return {key: (entry.name, _meaning(entry.value)) for key, entry in members(found).items()}
    return [_meaning(entry.value) for entry in found.entries]


def _merged(mapping: Collection) -> dict[str, object]:
    inherited = {key: entry for key, entry in members(mapping).items() if key not in mapping.by_key}
    return {key: (entry.name, _meaning(entry.value)) for key, entry in inherited.items()}


class Aliases:
    """What each alias of a file stood for before an edit."""

    def __init__(self, top: Entry, file: str) -> None:
        self._top, self._file = top, file
        self._values: dict[Alias, object] = {}
        self._merges: dict[Collection, dict[str, object]] = {}
        for entry in walk(top):
            if isinstance(value := entry.value, Alias):
                self._values[value] = _meaning(value)
            elif isinstance(value, Collection) and MERGE in value.by_key:
                self._merges[value] = _merged(value)

    def allow(self, entry: Entry) -> None:
        """The edit means to change this entry too, through whatever it refers to."""
        for inner in walk(entry):
            if isinstance(inner.value, Alias):
                self._values.pop(inner.value, None)
            elif isinstance(inner.value, Collection):
                self._merges.pop(inner.value, None)

    def check(self) -> None:
        self._check(self._top, "", {}, False)

    def _check(self, entry: Entry, path: str, anchors: dict[str, Entry], is_merged: bool) -> None:
        value = entry.value
        if isinstance(value, Alias):
            if value.target.anchor and anchors.get(value.target.anchor) is not value.target:
                raise self._refusal(path, value, "which would no longer stand above it")
            if not is_merged and value in self._values and self._values[value] != _meaning(value):
                raise self._refusal(path, value, "and would change with it")
        elif isinstance(value, Collection):
            for inner in value.entries:
                merges = inner.name == MERGE or (is_merged and not value.is_mapping)
                name = path if merges or not inner.key else f"{path}.{inner.name}".lstrip(".")
                self._check(inner, name, anchors, merges)
            if value in self._merges:
                self._check_merge(value, path)
        if entry.anchor:
            anchors[entry.anchor] = entry

    def _check_merge(self, mapping: Collection, path: str) -> None:
        before = {key: meaning for key, meaning in self._merges[mapping].items() if key not in mapping.by_key}
        if MERGE in mapping.by_key and before != _merged(mapping):
            for entry in walk(mapping.by_key[MERGE]):
                if isinstance(entry.value, Alias):
                    raise self._refusal(path, entry.value, "and would change with it")

    def _refusal(self, path: str, alias: Alias, what: str) -> PlcError:
        anchor = "&" + alias.source[1:]
        return PlcError(f"In {self._file}, {path} refers to the anchor {anchor}, {what}. Make this change in the text.")
