"""Writes the test of an imported model."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import resources

from plc.frontend.nodeset.nodes import Model
from plc.frontend.nodeset.variables import Variable
from plc.model.datatypes import Kind
from plc.model.program.nodeset import READABLE, WRITABLE, NodeId
from plc.model.xml_values import BuiltIn

MOST_VARIABLES = 500
_NAMESPACES, _VARIABLES = "    # The namespaces go here.\n", "    # The variables go here.\n"


def pytest_text(model: Model, tags: Mapping[str, Variable]) -> str:
    template = (resources.files("plc.importers.nodeset") / "test_model.py.txt").read_text(encoding="utf-8")
    uris = {index: uri for uri, index in sorted(model.indexes.items(), key=lambda entry: entry[1]) if index and uri}
    places = {index: place for place, index in enumerate(uris)}
    readable = [(tag, each) for tag, each in tags.items() if each.node.access_level & READABLE][:MOST_VARIABLES]
    start, middle, end = template.replace(_VARIABLES, _NAMESPACES).split(_NAMESPACES)
    namespaces = "".join(f"    {uri!r},\n" for uri in uris.values())
    return start + namespaces + middle + "".join(f"    {_entry(*each, places)},\n" for each in readable) + end


def _entry(tag: str, variable: Variable, places: Mapping[int, int]) -> str:
    index, identifier = NodeId.of(variable.node.key)
    fields = [repr(tag), f"NAMESPACES[{places[int(index)]}]", repr(identifier), repr(variable.node.name)]
    if (sample := _sample(variable)) is not None:
        fields.append(f"sample={sample!r}")
    if variable.node.access_level & WRITABLE:
        fields.append("writable=True")
    return f"Variable({', '.join(fields)})"


def _sample(variable: Variable) -> object:
    """A value other than its first one, for a single number, truth or text."""
    kind = variable.type.kind
    if variable.type.count or variable.variant in (BuiltIn.DateTime, BuiltIn.StatusCode):
        return None
    if kind is Kind.BOOL:
        return not variable.value
    choices: list[object] = (
        ["sample", "other"] if kind is Kind.STRING else [12, 13] if variable.type.is_integer else [12.5, 25.0]
    )
    named = [number for number, _ in variable.labels if variable.type.minimum <= number <= variable.type.maximum]
    return next((each for each in named or choices if each != variable.value), None)
