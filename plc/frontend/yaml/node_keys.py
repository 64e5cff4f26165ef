"""Reads the `node` key of a tag."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from plc.frontend.nodeset import codes
from plc.frontend.nodeset.companions import ModelFiles
from plc.frontend.nodeset.nodes import FIRST_INDEX, Model
from plc.frontend.nodeset.variables import Variable
from plc.frontend.yaml.nodes import Node, Scalar, as_scalar
from plc.frontend.yaml.opcua import MAX_INDEX
from plc.model.diagnostics import did_you_mean
from plc.model.program import OpcUaSettings
from plc.model.program.bindings import STANDARD_URI, Binding
from plc.model.program.nodeset import NodeClass, NodeId
from plc.model.report import Mistake, Report

_LISTED = "'plc tags' lists the ids of the model's variables."


class NodeFinder:
    """Finds a variable by its id, or by the end of its browse path, such as `Drive/Speed`."""

    def __init__(self, model: Model, files: ModelFiles, variables: list[Variable]) -> None:
        self._model, self._files = model, files
        self._variables = {variable.node.key: variable for variable in variables}
        self._uris = {index: uri for uri, index in model.indexes.items()}

    def find(self, written: Scalar) -> Variable:
        text = written.text.strip()
        node_id = NodeId.parse(text)
        keys = self._by_id(node_id) if node_id else self._by_path.get(_plain_path(text), [])
        found = [self._variables[key] for key in keys if key in self._variables]
        if len(found) > 1:
            choices = " or ".join(f"'{self._with_uri(each.node.key)}' for {_path(each)}" for each in found[:3])
            raise Mistake(codes.NO_SUCH_NODE, f"'{text}' could be {len(found)} variables", written, f"Write {choices}.")
        if found:
            return found[0]
        if node := next(filter(None, map(self._model.nodes.node, keys)), None):
            why = "is no variable"
            if node.node_class is NodeClass.Variable:
                why = "belongs to a type, or holds a kind of value that no tag can hold"
            raise Mistake(codes.NO_SUCH_NODE, f"'{text}' is '{node.name}', which {why}", written, _LISTED)
        depth = text.count("/") + 1
        paths = ("/".join(node.name for node in each.path[-depth:]) for each in self._variables.values())
        hint = _LISTED if node_id else did_you_mean(text, paths, _LISTED)
        raise Mistake(codes.NO_SUCH_NODE, f"the model has no variable '{text}'", written, hint)

    def _by_id(self, node_id: NodeId) -> list[str]:
        """People copy an index from a client or from the file, which count differently, so both are tried."""
        namespace = node_id.namespace
        uris = [namespace if isinstance(namespace, str) else self._uris.get(namespace)]
        if isinstance(namespace, int):
            uris += [each.uris[namespace] for each in self._files.named.values() if namespace < len(each.uris)]
        indexes = (self._model.indexes[uri] for uri in dict.fromkeys(uris) if uri and uri in self._model.indexes)
        return [str(node_id.key(index)) for index in indexes]

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, variable in self._variables.items():
            names = [node.name.casefold() for node in variable.path]
            for path in {variable.name.casefold(), *("/".join(names[start:]) for start in range(len(names)))}:
                found[path].append(key)
        return found

    def _with_uri(self, key: str) -> str:
        index, identifier = NodeId.of(key)
        return f"nsu={self._uris[int(index)]};{identifier}"


def _plain_path(text: str) -> str:
    """Clients show a path like `/Objects/2:Drive/2:Speed`."""
    steps = [step.strip() for step in text.casefold().strip("/").split("/")]
    steps = [step.partition(":")[2] if step.partition(":")[0].isdecimal() and ":" in step else step for step in steps]
    return "/".join(steps).removeprefix("root/").removeprefix("objects/")


def _path(variable: Variable) -> str:
    return "/".join(node.name for node in variable.path)


def own_node_ids(
    written: Mapping[str, Node], fixed: Mapping[str, int], opcua: OpcUaSettings, report: Report
) -> OpcUaSettings:
    """With no model, `node` gives a tag another id, and the tag stays where it is in the project."""
    indexes, ids = dict(fixed), dict[str, tuple[NodeId, Node]]()
    for name, node in written.items():
        with report:
            found = NodeId.parse(as_scalar(node).text.strip())
            namespace = found.namespace if found else 0
            if not found or namespace in (0, STANDARD_URI) or (isinstance(namespace, int) and namespace > MAX_INDEX):
                hint = "Write an id such as 'ns=3;i=1001' or 'nsu=urn:plant;s=Speed', or add 'opcua: {nodeset: FILE}'."
                message = f"with no NodeSet file, 'node' takes a node id in a namespace from 1 to {MAX_INDEX}"
                raise Mistake(codes.NO_SUCH_NODE, message, node, hint)
            ids[name] = found, node
    own = next(index for index in itertools.count(FIRST_INDEX) if index not in indexes.values())
    used = {own, *indexes.values(), *(found.namespace for found, _ in ids.values())}
    free = (index for index in itertools.count(FIRST_INDEX) if index not in used)
    owners: dict[str, str] = {}
    for name, (found, node) in ids.items():
        if isinstance(found.namespace, str) and found.namespace not in indexes:
            indexes[found.namespace] = next(free)
        index = indexes[found.namespace] if isinstance(found.namespace, str) else found.namespace
        if (first := owners.setdefault(str(found.key(index)), name)) != name:
            report.add("E103", f"'{first}' has this node id already", node, "Give each tag its own.")
        elif index == own and found.identifier.startswith("s=$"):
            report.add("E207", "an id that starts with $ belongs to the controller", node, "Choose another.")
    namespaces = tuple(sorted((index, uri) for uri, index in indexes.items()))
    bindings = {name: Binding(key) for key, name in owners.items()}
    return replace(opcua, namespaces=namespaces, project_index=own, bindings=bindings)
