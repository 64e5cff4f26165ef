"""The address space of one program: finds nodes, their references and their attributes."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence

from asyncua import ua

from plc.host.link import Link
from plc.host.messages import Frame
from plc.model.program.nodeset import READABLE, ModelNode, NodeClass, Reference
from plc.model.xml_values import BuiltIn, number
from plc.protocols.access import Role
from plc.protocols.opcua import limits, system
from plc.protocols.opcua.alarm_names import AlarmNames, is_about_alarms
from plc.protocols.opcua.alarm_nodes import AlarmNode, AlarmNodes
from plc.protocols.opcua.attributes import attributes
from plc.protocols.opcua.change_times import ChangeTimes
from plc.protocols.opcua.conditions import Conditions
from plc.protocols.opcua.data_types import DataTypes
from plc.protocols.opcua.event_types import EventTypes
from plc.protocols.opcua.model import VALUE_AS_TEXT, Model, ProjectNode, value_range
from plc.protocols.opcua.model_values import ModelValues
from plc.protocols.opcua.standard import ONLY_FOR_MODELS, StandardNode, StandardNodes
from plc.protocols.opcua.values import Computed, Constant, InImage, Source, Type, encoder, form_of, shortest_interval
from plc.protocols.opcua.wire import Attribute, Bad, Code, Id, NodeKey, variant

Node = StandardNode | ProjectNode

_REMEMBERED_SOURCES = 50_000
_EVENTS_AND_THEIR_HISTORY = variant(5, Type.Byte)  # as an EventNotifier


def role_needed(node: ProjectNode) -> Role:
    """To write the variable or to call the method."""
    return Role.ENGINEER if node.mode_command else Role.OPERATOR


class Space:
    def __init__(
        self,
        link: Link,
        standard: StandardNodes,
        server_values: Mapping[int, Source],
        change_times: ChangeTimes,
        conditions: Conditions,
        earlier: Space | None = None,
    ) -> None:
        self.model, self.standard, self.change_times = Model(link.interface, link.options.field), standard, change_times
        self._link, self._server_values = link, server_values
        self._values: dict[NodeKey, Source] = {}
        self._written: dict[tuple[str, NodeKey], bytes] = earlier._written if earlier else {}
        self._types = DataTypes(self.model.nodes, standard)
        self.model_values = ModelValues(self.model.nodes, self._types, self._written, self._tag_source)
        self.subtypes = functools.lru_cache(maxsize=128)(self._subtypes)
        self.conditions, self.alarm_names = conditions, AlarmNames(self.model)
        self.alarms, self.event_types = AlarmNodes(self.alarm_names), EventTypes(self.subtypes, self._parts)

    def find(self, key: NodeKey) -> Node:
        if (node := self._find(key)) is None:
            raise Bad(Code.BadNodeIdUnknown)
        return node

    def node_with(self, node_id: ua.NodeId) -> Node:
        return self.find(self.model.key_of(node_id))

    def _find(self, key: NodeKey) -> Node | None:
        if isinstance(key, str):
            return self.alarms.find(key) if is_about_alarms(key) else self.model.find(key)
        return None if key in ONLY_FOR_MODELS and key not in self.model.nodes.references else self.standard.find(key)

    def browse_name(self, node: Node) -> ua.QualifiedName:
        return ua.QualifiedName(node.name) if isinstance(node, StandardNode) else self.model.browse_name(node)

    def _subtypes(self, key: NodeKey) -> frozenset[NodeKey]:
        """The type itself is among them."""
        found: set[NodeKey] = {*self.standard.subtypes(key)} if isinstance(key, int) else {key}
        waiting = list(found)
        while waiting:
            below = set(self.model.nodes.targets(waiting.pop(), Id.HasSubtype)) - found
            found |= below
            waiting += below
        return frozenset(found)

    def _parts(self, key: NodeKey) -> Iterator[tuple[ua.QualifiedName, NodeKey]]:
        for kind, forward, target in self.references(node) if (node := self._find(key)) else ():
            if forward and kind in (Id.HasComponent, Id.HasProperty):
                yield self.browse_name(target), target.key

    def references(self, node: Node) -> Iterator[tuple[NodeKey, bool, Node]]:
        """Each a type, whether it is forward, and a target."""
        own: Sequence[Reference] = ()
        children: Iterator[ProjectNode]
        if isinstance(node, StandardNode):
            own = node.references
            children = iter(self.model.roots if node.key == Id.ObjectsFolder else ())
        else:
            yield from ((node.reference_type, False, self.find(parent)) for parent in node.parents)
            if node.type_definition and not node.defined:
                yield Id.HasTypeDefinition, True, self.find(node.type_definition)
            children = self.alarms.children(node) if isinstance(node, AlarmNode) else self.model.children(node)
        for kind, forward, key in itertools.chain(own, self.model.nodes.references.get(node.key, ())):
            if target := self._find(key):  # a model may refer to standard nodes that the server leaves out
                yield kind, forward, target
        yield from ((child.reference_type, True, child) for child in children)
        for kind, forward, key in self.alarms.other_references(node):
            if target := self._find(key):
                yield kind, forward, target

    def source(self, key: NodeKey, attribute: int, role: Role) -> Source:
        if attribute != Attribute.Value:
            return Constant(self._attribute(self.find(key), attribute, role))
        if (source := self._values.get(key)) is None:
            if len(self._values) >= _REMEMBERED_SOURCES:
                self._values.clear()
            source = self._values[key] = self._plain_value(key) or self._value(self.find(key))
        return source

    def is_enumeration(self, node: ProjectNode) -> bool:
        return bool(node.defined and Id.Enumeration in self._types.lineage(node.defined.data_type))

    def value_range(self, node: Node) -> tuple[float, float] | None:
        """Its EURange."""
        if not isinstance(node, ProjectNode) or node.tag is None:
            return None
        for each in self.model.nodes.children(node.key):
            if each.name == "EURange" and (ends := each.value and each.value.content):
                try:
                    return number(ends.text_at("Low"), BuiltIn.Double), number(ends.text_at("High"), BuiltIn.Double)
                except ValueError:
                    return None
        return value_range(node.tag)

    def _plain_value(self, key: NodeKey) -> InImage | None:
        tag = self.model.plain_tag(key) if isinstance(key, str) else None
        return InImage(tag, None, form_of(tag, self.model.interface)) if tag else None

    def _value(self, node: Node) -> Source:
        check_readable(node)
        if isinstance(node, StandardNode):
            return self._server_values.get(node.key) or Constant(self._attribute(node, Attribute.Value, Role.VIEWER))
        if node.kind not in (ua.NodeClass.Variable, ua.NodeClass.VariableType):
            raise Bad(Code.BadAttributeIdInvalid)
        if isinstance(node, AlarmNode) and node.alarm and node.constant is None:
            return self.conditions.source(node.alarm, node.path)
        if (tag := node.tag) is None:
            return self._model_value(node.defined) if node.defined else Constant(variant(node.constant))
        labels = dict(tag.labels) if node.is_property else None
        if node.in_image:
            return InImage(tag, labels, node.form)
        encode = encoder(tag.type) if labels is None else InImage(tag, labels).encode
        if tag.writable:  # commands read as 0
            return Constant(encode(bytes(tag.type.size)))
        name = tag.name.removeprefix(f"{system.SYSTEM}.")
        value = system.VALUES[name]

        def compute(frame: Frame) -> bytes:
            return encode(value.type.pack(value.read(self._link, frame)))

        return Computed(compute, limits.POLL_MS if name in system.POLLED else 0.0)

    def _tag_source(self, key: str) -> InImage | None:
        node = self.model.find(key)
        return InImage(node.tag, form=node.form) if node and node.tag and node.in_image else None

    def _model_value(self, node: ModelNode) -> Source:
        if (node.name_namespace, node.name) == (0, VALUE_AS_TEXT):
            owners = map(self.model.find, map(str, self.model.nodes.targets(node.key, Id.HasProperty, False)))
            if tag := next((each.tag for each in owners if each and each.tag and not each.tag.type.count), None):
                return InImage(tag, dict(tag.labels))
        try:
            return self.model_values.source(node)
        except ValueError as error:
            why = f"the NodeSet file gives '{node.name}', {node.key}, a value that cannot be served: {error}"
            raise Bad(Code.BadConfigurationError, why) from None

    def _attribute(self, node: Node, attribute: int, role: Role) -> bytes:
        defined = node.defined if isinstance(node, ProjectNode) else None
        if attribute == Attribute.MinimumSamplingInterval and node.kind == ua.NodeClass.Variable:
            own = (
                defined.sampling_interval
                if defined
                else shortest_interval(self.source(node.key, Attribute.Value, role))
            )
            return variant(own, Type.Double)
        if attribute == Attribute.EventNotifier and self.alarms.area(node) is not None:
            return _EVENTS_AND_THEIR_HISTORY
        found: bytes | None
        if isinstance(node, StandardNode):
            found = node.attributes.get(attribute)
        elif attribute == Attribute.DataTypeDefinition and defined and defined.node_class is NodeClass.DataType:
            found = variant(definition) if (definition := self._types.definition(defined)) else None
        else:
            keeps_history = self._link.options.opcua_history > 0
            typed = attributes(self.model, node, role >= role_needed(node), keeps_history).get(attribute)
            found = variant(*typed) if typed else None
        if found is None:
            raise Bad(Code.BadAttributeIdInvalid)
        return found


def check_readable(node: Node) -> None:
    if isinstance(node, ProjectNode) and node.defined and not node.defined.access_level & READABLE:
        raise Bad(Code.BadNotReadable, f"the AccessLevel of '{node.name}', {node.key}, lets no client read it")
