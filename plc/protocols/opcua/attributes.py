"""The attributes, other than the value, of the project's nodes and of its model's."""

from __future__ import annotations

from typing import Any

from asyncua import ua

from plc.model.program.nodeset import READABLE, WITH_HISTORY, WRITABLE, ModelNode, NodeClass
from plc.protocols.opcua.data_types import localized
from plc.protocols.opcua.model import Model, ProjectNode
from plc.protocols.opcua.values import Type
from plc.protocols.opcua.wire import Attribute, node_id

Attributes = dict[int, tuple[Any, Type]]
_TYPES = (NodeClass.ObjectType, NodeClass.VariableType, NodeClass.ReferenceType, NodeClass.DataType)


def access_level(node: ProjectNode, has_history: bool) -> int:
    """A model's variable claims no more than its file does, as clients of the real device expect."""
    level = READABLE | WRITABLE * node.is_writable | WITH_HISTORY * has_history
    return level & node.defined.access_level if node.defined else level


def attributes(model: Model, node: ProjectNode, is_allowed: bool, keeps_history: bool) -> Attributes:
    """`is_allowed` says whether the client's role may write or call it."""
    defined = node.defined
    description = localized(defined.description) if defined else ua.LocalizedText(node.doc or None)
    found: Attributes = {
        Attribute.NodeId: (model.node_id(node.key), Type.NodeId),
        Attribute.NodeClass: (node.kind, Type.Int32),
        Attribute.BrowseName: (model.browse_name(node), Type.QualifiedName),
        Attribute.DisplayName: (node.display_name, Type.LocalizedText),
        Attribute.Description: (description, Type.LocalizedText),
        Attribute.WriteMask: (0, Type.UInt32),
        Attribute.UserWriteMask: (0, Type.UInt32),
    }
    if node.kind in (ua.NodeClass.Object, ua.NodeClass.View):
        found[Attribute.EventNotifier] = (0, Type.Byte)
    elif node.kind is ua.NodeClass.Method:
        is_executable = not defined or "Executable" in defined.flags
        found[Attribute.Executable] = (is_executable, Type.Boolean)
        found[Attribute.UserExecutable] = (is_executable and is_allowed, Type.Boolean)
    elif node.kind is ua.NodeClass.Variable:
        has_history = node.has_history and keeps_history
        access = access_level(node, has_history)
        found |= _shape(node.data_type, 1 if node.length else -1, (node.length,) if node.length else ())
        found[Attribute.AccessLevel] = (access, Type.Byte)
        found[Attribute.UserAccessLevel] = (access if is_allowed else access & ~WRITABLE, Type.Byte)
        found[Attribute.Historizing] = (has_history and (not defined or "Historizing" in defined.flags), Type.Boolean)
    return found | _from_the_file(defined) if defined else found


def _shape(data_type: int | str, rank: int, dimensions: tuple[int, ...]) -> Attributes:
    return {
        Attribute.DataType: (node_id(data_type), Type.NodeId),
        Attribute.ValueRank: (rank, Type.Int32),
        Attribute.ArrayDimensions: (list(dimensions), Type.UInt32) if dimensions else (None, Type.Null),
    }


def _from_the_file(node: ModelNode) -> Attributes:
    found: Attributes = {}
    if node.node_class in (NodeClass.Variable, NodeClass.VariableType):
        found |= _shape(node.data_type, node.value_rank, node.dimensions)
    if node.node_class in _TYPES:
        found[Attribute.IsAbstract] = ("IsAbstract" in node.flags, Type.Boolean)
    if node.node_class is NodeClass.ReferenceType:
        found[Attribute.Symmetric] = ("Symmetric" in node.flags, Type.Boolean)
        found[Attribute.InverseName] = (localized(node.inverse_name), Type.LocalizedText)
    if node.node_class is NodeClass.View:
        found[Attribute.ContainsNoLoops] = ("ContainsNoLoops" in node.flags, Type.Boolean)
    return found
