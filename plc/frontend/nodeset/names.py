"""Finds the variables that are data of the device, and not part of a type, and names them by their browse paths."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Iterable
from functools import cache

from plc.frontend.nodeset.standard_types import HOMES_OF_INSTANCES, LISTING, OWNING
from plc.model.program.nodeset import HAS_MODELLING_RULE, ModelNode, NodeClass, NodeId, NodeKey, NodeSet

LONGEST_NAME = 128
_DEEPEST = 64
_SUFFIX_ROOM = 24
_WIRE_WORDS = ("not", "true", "false")
_ORDER_OF_IDS = "isgb"


class Paths:
    def __init__(self, nodes: NodeSet) -> None:
        self._nodes = nodes
        self.parent = cache(self._parent)
        self._standard_kind = cache(lambda kind: nodes.lineage(kind)[-1])

    def _parent(self, key: str) -> NodeKey:
        """A node that owns it comes before one that lists it. Among equals, the file's ParentNodeId decides."""
        suggested = self._nodes.nodes[key].parent
        above = [
            (self._standard_kind(kind), at) for kind, forward, at in self._nodes.references.get(key, ()) if not forward
        ]
        for kinds in (OWNING, LISTING):
            if found := [at for kind, at in above if kind in kinds]:
                return suggested if suggested in found else found[0]
        return suggested

    def of(self, node: ModelNode) -> list[ModelNode] | None:
        """From the outermost of the model's nodes down to this one. None if it is no part of an instance."""
        path = {node.key: node}
        while (above := self._nodes.node(key := self.parent(node.key))) and key not in path and len(path) < _DEEPEST:
            if above.node_class not in (NodeClass.Object, NodeClass.Variable, NodeClass.View):
                return None
            node = path[above.key] = above
        is_declaration = key == 0 and self._nodes.targets(node.key, HAS_MODELLING_RULE)  # of a type that is not there
        if is_declaration or (isinstance(key, int) and key and key not in HOMES_OF_INSTANCES):
            return None
        return list(path.values())[::-1]


def plain_name(path: list[ModelNode], skips: Collection[str] = ()) -> str:
    """The path's first nodes are left out while they lie in other namespaces, as the folder `Machines` does."""
    own = NodeId.of(path[-1].key).namespace
    start = next(at for at, node in enumerate(path) if NodeId.of(node.key).namespace == own)
    parts = (re.sub(r"\W+", "_", node.name).strip("_") for node in path[start:] if node.key not in skips)
    name = "_".join(filter(None, parts))
    if len(name) > LONGEST_NAME:
        name = f"{name[_SUFFIX_ROOM - LONGEST_NAME :].lstrip('_')}_{zlib.crc32(name.encode()):08x}"
    is_valid = name[:1].isalpha() and name.casefold() not in _WIRE_WORDS
    return name if is_valid else f"tag_{name}"[:LONGEST_NAME].rstrip("_")


def distinct_names(wanted: Iterable[tuple[str, str]], taken: Collection[str]) -> dict[str, str]:
    """From each node's key and plain name, its tag's name by its key. `taken` is case-folded.

    Of the nodes with one name, that with the lowest id keeps it. The others add their ids, so the order of the file
    does not matter.
    """
    ordered = sorted(wanted, key=lambda pair: _order(pair[0]))
    plain, used, names = {name.casefold() for _, name in ordered}, set(taken), {}
    for key, name in ordered:
        identifier = NodeId.of(key).identifier
        mark = identifier[2:] if identifier[0] == "i" else f"{zlib.crc32(identifier.encode()):08x}"
        stem, tries = name[: LONGEST_NAME - _SUFFIX_ROOM], 0
        while name.casefold() in used or (tries and name.casefold() in plain):
            tries += 1
            name = f"{stem}_{mark}" if tries == 1 else f"{stem}_{mark}_{tries}"
        used.add(name.casefold())
        names[key] = name
    return names


def _order(key: str) -> tuple[int, int, str, object]:
    namespace, identifier = NodeId.of(key)
    return _ORDER_OF_IDS.index(identifier[0]), len(identifier), identifier, namespace
