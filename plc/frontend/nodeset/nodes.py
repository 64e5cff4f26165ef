"""Joins the nodes of several files into one model, with the server's namespace indexes in place of each file's own."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping
from dataclasses import field

from plc.frontend.nodeset import codes
from plc.frontend.nodeset.companions import ModelFiles
from plc.frontend.nodeset.document import NODE_CLASSES, Document, Element
from plc.frontend.nodeset.standard_types import USUAL_ALIASES
from plc.model.diagnostics import Position
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.bindings import PROJECT_URI_START, STANDARD_URI
from plc.model.program.nodeset import (
    HAS_MODELLING_RULE,
    HAS_TYPE_DEFINITION,
    Field,
    ModelNode,
    NodeClass,
    NodeId,
    NodeKey,
    NodeSet,
    Text,
    renumbered,
)
from plc.model.report import Mistake, Report
from plc.model.xml_values import BuiltIn, number

MAX_NODES = 200_000
FIRST_INDEX = 2  # after those of OPC UA and of the server
_QUALIFIED_NAME = re.compile(r"([0-9]{1,5}):(.*)", re.DOTALL)
_FLAGS = ("IsAbstract", "Symmetric", "ContainsNoLoops", "Historizing")


@dataclass
class Model:
    indexes: dict[str, int]  # on the server, by URI
    nodes: NodeSet = field(default_factory=NodeSet)
    positions: dict[str, Position] = field(default_factory=dict)  # of each node


def join(files: ModelFiles, fixed: Mapping[str, int], report: Report) -> Model:
    """Unless its index is `fixed`, a namespace comes after those that it builds on, as most servers load them."""
    documents = files.ordered.values()
    uris = [model.uri for document in documents for model in document.models]
    uris += [uri for document in documents for uri in document.uris]
    model = Model({**fixed, STANDARD_URI: 0})
    free = (index for index in itertools.count(FIRST_INDEX) if index not in fixed.values())
    for uri in uris:
        if uri not in model.indexes:
            model.indexes[uri] = next(free)
    for name, document in files.ordered.items():
        (model.nodes.models if name in files.named else model.nodes.companions).extend(document.models)
        reader = _Reader(document, model)
        for element in document.nodes:
            if len(model.positions) == MAX_NODES:
                hint = "Export only the part of the model that its clients use."
                raise Mistake(codes.TOO_LARGE, f"the model is over the limit of {MAX_NODES:,} nodes", element, hint)
            with report:
                reader.add(element)
    _drop_loose_ends(model, report)
    return model


def _drop_loose_ends(model: Model, report: Report) -> None:
    """A file that was cut out of a larger model has references to nodes that are not there."""
    nodes, references = model.nodes, model.nodes.references
    loose: list[tuple[str, str]] = []
    for key, own in list(references.items()):
        is_there = isinstance(key, int) or key in nodes.nodes
        for reference in list(own):
            kind, _, target = reference
            missing = [each for each in (kind, target) if isinstance(each, str) and each not in nodes.nodes]
            if missing or not is_there:
                del own[reference]
                loose += [(key, missing[0])] if is_there and isinstance(key, str) else []
    for node in nodes.nodes.values():
        node.type_definition = next(iter(nodes.targets(node.key, HAS_TYPE_DEFINITION)), 0)
        if isinstance(node.data_type, str) and node.data_type not in nodes.nodes:
            loose.append((node.key, node.data_type))
            node.data_type = BuiltIn.Variant.value
    if loose and not report.errors:
        owner, first = loose[0][0], NodeId.of(loose[0][1])
        uri = next(uri for uri, index in model.indexes.items() if index == first.namespace)
        message = f"no file holds {first.identifier} of {uri}, so the reference to it is left out"
        message += f", as are {len(loose) - 1} more like it" if len(loose) > 1 else ""
        hint = "If another NodeSet2 file holds it, name that under 'nodeset' or 'companions'."
        report.add(codes.LOOSE_ENDS, message, model.positions[owner], hint)


class _Reader:
    def __init__(self, document: Document, model: Model) -> None:
        self._document, self._model = document, model
        self._indexes = [model.indexes[uri] for uri in document.uris]
        self._keys: dict[str, NodeKey] = {}
        # The export of a project has that controller's `$system`, in whose place this server has its own.
        exports = (index for uri, index in model.indexes.items() if uri.startswith(PROJECT_URI_START))
        self._left_out = tuple(f"ns={index};s=$system" for index in exports)

    def add(self, element: Element) -> None:
        key, references = self._key(element.get("NodeId"), element), self._model.nodes.references
        if str(key).startswith(self._left_out):
            return
        if isinstance(key, str) and not key.startswith("ns=0;"):  # of a standard node, only the references count
            if first := self._model.positions.get(key):
                message, hint = f"there is already a node {element.get('NodeId')}", f"The first is at {first}."
                raise Mistake(codes.BAD_NODE, message, element, hint)
            self._model.nodes.nodes[key] = self._node(key, element)
            self._model.positions[key] = element.position
        for each in element.all("References", "Reference"):
            if each.text.lstrip().startswith("svr="):  # a node of another server
                continue
            kind, target = self._key(each.get("ReferenceType"), each), self._key(each.text.strip(), each)
            forward = _flag(each, "IsForward", "true")
            ends = [(key, forward, target), (target, not forward, key)]
            for start, is_forward, end in ends if isinstance(key, str) or isinstance(target, str) else ():
                if is_forward or kind not in (HAS_TYPE_DEFINITION, HAS_MODELLING_RULE):  # a type lists no instances
                    references.setdefault(start, {})[kind, is_forward, end] = None

    def _node(self, key: str, element: Element) -> ModelNode:
        if not (browse_name := element.attributes.get("BrowseName", "")):
            raise Mistake(
                codes.BAD_NODE, "this node has no BrowseName", element, 'Add one, as in BrowseName="1:Speed".'
            )
        qualified = _QUALIFIED_NAME.fullmatch(browse_name)
        index, name = (self._index(int(qualified[1]), element), qualified[2]) if qualified else (0, browse_name)
        shown = _text(element, "DisplayName")
        node = ModelNode(key, NODE_CLASSES[element.tag], name, index, shown if shown.text else Text(name))
        node.description, node.inverse_name = _text(element, "Description"), _text(element, "InverseName")
        flags = [flag for flag in _FLAGS if _flag(element, flag)]
        if parent := element.get("ParentNodeId"):
            node.parent = self._key(parent, element)
        if node.node_class in (NodeClass.Variable, NodeClass.VariableType):
            node.data_type, node.value_rank, node.dimensions = self._shape(element)
            node.access_level = int(_number(element, "AccessLevel", BuiltIn.UInt32, "1")) & 0xFF
            node.sampling_interval = _number(element, "MinimumSamplingInterval", BuiltIn.Double)
            if values := [child for value in element.all("Value") for child in value.children]:
                node.value = renumbered(
                    values[0].as_value(self._document.aliases), lambda index: self._index(index, values[0])
                )
        elif node.node_class is NodeClass.Method and _flag(element, "Executable", "true"):
            flags.append("Executable")
        for definition in element.all("Definition"):
            node.fields = tuple(map(self._field, definition.all("Field")))
            flags += [flag for flag in ("IsUnion", "IsOptionSet") if _flag(definition, flag)]
        node.flags = frozenset(flags)
        return node

    def _field(self, element: Element) -> Field:
        return Field(
            element.get("Name"),
            *self._shape(element),
            _flag(element, "IsOptional"),
            _flag(element, "AllowSubTypes"),
            int(_number(element, "MaxStringLength", BuiltIn.UInt32)),
            int(_number(element, "Value", BuiltIn.Int64, "-1")),
            _text(element, "DisplayName"),
            _text(element, "Description"),
        )

    def _shape(self, element: Element) -> tuple[NodeKey, int, tuple[int, ...]]:
        lengths = filter(None, element.get("ArrayDimensions").split(","))
        dimensions = tuple(int(_number(element, "ArrayDimensions", BuiltIn.UInt32, given=each)) for each in lengths)
        rank = int(_number(element, "ValueRank", BuiltIn.Int32, "-1"))
        return self._key(element.get("DataType", "i=24"), element), rank, dimensions

    def _key(self, text: str, where: Element) -> NodeKey:
        if (key := self._keys.get(text)) is None:
            found = NodeId.parse(self._document.aliases.get(text, text))
            if found is None and text not in USUAL_ALIASES:
                hint = "An id is written like ns=1;i=5001 or ns=1;s=Speed, and a name must be listed under <Aliases>."
                raise Mistake(codes.BAD_NODE, f"'{text}' is neither a node id nor an alias", where, hint)
            key = self._keys[text] = found.key(self._index(found.namespace, where)) if found else USUAL_ALIASES[text]
        return key

    def _index(self, namespace: int | str, where: Element) -> int:
        if isinstance(namespace, str) and namespace in self._model.indexes:
            return self._model.indexes[namespace]
        if isinstance(namespace, int) and namespace < len(self._indexes):
            return self._indexes[namespace]
        hint = "Add its URI there. The first in that list has the index 1."
        raise Mistake(codes.BAD_NODE, f"the namespace {namespace} is not listed under <NamespaceUris>", where, hint)


def _text(element: Element, tag: str) -> Text:
    """The first, where there are several languages."""
    return next((Text(each.text, each.get("Locale")) for each in element.all(tag)), Text())


def _flag(element: Element, name: str, default: str = "false") -> bool:
    return bool(_number(element, name, BuiltIn.Boolean, default))


def _number(element: Element, name: str, kind: BuiltIn, default: str = "0", given: str = "") -> float:
    try:
        return number(given or element.get(name, default), kind)
    except ValueError as error:
        raise Mistake(codes.BAD_NODE, f"{name}: {error}", element, "Correct it, or export the file again.") from None
