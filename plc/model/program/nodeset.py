"""An OPC UA information model, as NodeSet2 files give it, with each namespace at its index on the server."""

from __future__ import annotations

import base64
import pickle
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import field
from enum import IntEnum
from typing import NamedTuple

from plc.model.lazy_dataclasses import dataclass
from plc.model.xml_values import Xml

HAS_MODELLING_RULE, HAS_TYPE_DEFINITION, HAS_SUBTYPE = 37, 40, 45
READABLE, WRITABLE, WITH_HISTORY = 1, 2, 4  # the bits of an access level

# A node's id in short. The standard node `i=85` has the key 85, and a model's node has its id as text: `ns=3;i=5001`.
NodeKey = int | str
Reference = tuple[NodeKey, bool, NodeKey]  # a type, whether it is forward, and a target

_NODE_ID = re.compile(r"(?:ns=([0-9]{1,5});|nsu=(.*?);)?([isgb])=(.*)", re.DOTALL)


class NodeId(NamedTuple):
    namespace: int | str  # an index or a URI
    identifier: str  # with its kind, as in `i=5001`, and spelt in one way

    @staticmethod
    def parse(text: str) -> NodeId | None:
        if not (found := _NODE_ID.fullmatch(text)):
            return None
        index, uri, kind, identifier = found.groups()
        try:
            if kind == "i" and not (identifier.isdecimal() and int(identifier) < 2**32):
                return None
            if kind == "i":
                identifier = str(int(identifier))
            elif kind == "g":
                from uuid import UUID

                identifier = str(UUID(identifier))
            elif kind == "b":
                identifier = base64.b64encode(base64.b64decode(identifier, validate=True)).decode()
        except ValueError:
            return None
        return NodeId(int(index or 0) if uri is None else uri, f"{kind}={identifier}")

    @staticmethod
    def of(key: NodeKey) -> NodeId:
        if isinstance(key, int):
            return NodeId(0, f"i={key}")
        namespace, _, identifier = key.removeprefix("ns=").partition(";")
        return NodeId(int(namespace), identifier)

    def key(self, index: int) -> NodeKey:
        """With its namespace at that index."""
        is_standard = index == 0 and self.identifier.startswith("i=")
        return int(self.identifier[2:]) if is_standard else f"ns={index};{self.identifier}"


def renumbered(value: Xml, index: Callable[[int], int]) -> Xml:
    """The value with other namespace indexes in its node ids and qualified names."""
    if value.tag == "Identifier" and (found := NodeId.parse(value.text.strip())):
        if isinstance(found.namespace, int) and found.namespace:
            return value._replace(text=str(found.key(index(found.namespace))))
    elif value.tag == "NamespaceIndex" and re.fullmatch(r"\s*[0-9]{1,5}\s*", value.text):
        return value._replace(text=str(index(int(value.text))))
    return value._replace(children=tuple(renumbered(child, index) for child in value.children))


class NodeClass(IntEnum):
    """Spelt as the elements of a NodeSet file are, less their `UA`."""

    Object = 1
    Variable = 2
    Method = 4
    ObjectType = 8
    VariableType = 16
    ReferenceType = 32
    DataType = 64
    View = 128


class Text(NamedTuple):
    text: str = ""
    locale: str = ""


class Field(NamedTuple):
    """Of a structure, or one name of an enumeration."""

    name: str
    data_type: NodeKey = 24
    value_rank: int = -1
    dimensions: tuple[int, ...] = ()
    is_optional: bool = False
    allows_subtypes: bool = False
    longest_string: int = 0
    number: int = -1
    display_name: Text = Text()
    description: Text = Text()


@dataclass(slots=True)
class ModelNode:
    """It has the attributes of every class of node, with their defaults where its own class lacks them."""

    key: str
    node_class: NodeClass
    name: str
    name_namespace: int
    display_name: Text
    description: Text = field(default=Text())
    inverse_name: Text = field(default=Text())
    parent: NodeKey = 0  # what the file suggests, which is no reference
    type_definition: NodeKey = 0
    flags: frozenset[str] = frozenset()  # the names of the attributes that are true, such as `IsAbstract`
    data_type: NodeKey = 24
    value_rank: int = -1
    dimensions: tuple[int, ...] = ()
    access_level: int = READABLE
    sampling_interval: float = 0.0
    value: Xml | None = None
    fields: tuple[Field, ...] | None = None  # of a data type, without those that it inherits


class ModelVersion(NamedTuple):
    uri: str
    version: str = ""
    date: str = ""  # of publication, as XML writes it


@dataclass
class NodeSet:
    nodes: dict[str, ModelNode] = field(default_factory=dict)
    # Seen from both ends. A standard node has only those that lead to the model's nodes.
    references: dict[NodeKey, dict[Reference, None]] = field(default_factory=dict)
    models: list[ModelVersion] = field(default_factory=list)  # of the files that the project names
    companions: list[ModelVersion] = field(default_factory=list)  # of those that they need

    def node(self, key: NodeKey) -> ModelNode | None:
        return self.nodes.get(key) if isinstance(key, str) else None

    def targets(self, key: NodeKey, kind: NodeKey, forward: bool = True) -> list[NodeKey]:
        return [target for each, way, target in self.references.get(key, ()) if each == kind and way == forward]

    def children(self, key: NodeKey) -> Iterator[ModelNode]:
        """The model's nodes that its forward references lead to, whatever their types."""
        found = (self.node(target) for _, forward, target in self.references.get(key, ()) if forward)
        return filter(None, found)

    def lineage(self, key: NodeKey) -> list[NodeKey]:
        """A type and its supertypes, up to the first standard one."""
        line = {key: None}
        while isinstance(key, str) and (above := self.targets(key, HAS_SUBTYPE, False)) and above[0] not in line:
            line[key := above[0]] = None
        return list(line)

    def packed(self) -> bytes:
        return zlib.compress(pickle.dumps(self), 1)

    @staticmethod
    def unpacked(packed: bytes) -> NodeSet:
        nodes: NodeSet = pickle.loads(zlib.decompress(packed)) if packed else NodeSet()
        return nodes
