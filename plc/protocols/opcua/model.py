"""The project's nodes, for the live server and for the NodeSet file. They are made when asked for."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import field
from functools import cached_property
from typing import Any

from asyncua import ua

from plc.core.requests import ModeCommand, Press
from plc.model.datatypes import BOOL, UDINT, UINT, ULINT, DataType, Kind
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Interface, Selector, Tag
from plc.model.program.nodeset import WRITABLE, ModelNode, NodeClass, NodeId, NodeSet
from plc.model.values import MILLISECOND
from plc.protocols.opcua import system
from plc.protocols.opcua.data_types import localized
from plc.protocols.opcua.tree import PROJECT, Place, Tree
from plc.protocols.opcua.units import engineering_units
from plc.protocols.opcua.values import Form, Type, data_type, form_of, variant_type
from plc.protocols.opcua.wire import Id, Identifier, NodeKey, key_in, node_id

VALUE_AS_TEXT = "ValueAsText"
_ELEMENT = re.compile(r"(.+)\[(0|-?[1-9][0-9]{0,9})\]")
_WHOLE_ID = "ns="  # how a key starts that is no name in the project
_USUAL_INDEX = 2
_FLOAT_MAX = 3.4028234663852886e38


@dataclass(slots=True)
class ProjectNode:
    key: str
    name: str
    kind: ua.NodeClass
    parent: NodeKey
    type_definition: NodeKey = 0
    doc: str = ""
    tag: Tag | None = None  # a variable's type, unit and range; for one `in_image`, also its place
    in_image: bool = False
    is_writable: bool = False
    press: Press | None = None  # what a write or a call does; number 0 stands for the number written
    mode_command: ModeCommand | None = None  # what a call does
    constant: Any = None  # a property's value
    data_type: int = 0
    length: int | None = None  # of an array
    arguments: dict[str, list[ua.Argument]] = field(default_factory=dict)
    form: Form | None = None  # of a tag
    defined: ModelNode | None = None  # for a node of the model, which has a `parent` only if it is in a folder

    @property
    def is_property(self) -> bool:
        """One that describes a tag or a method of the project."""
        return self.type_definition == Id.PropertyType and not self.defined

    @property
    def has_standard_name(self) -> bool:
        """Whether its browse name is in namespace 0."""
        return self.is_property

    @property
    def label(self) -> str:
        """For messages. A tag's is its name, whatever its node id."""
        return self.tag.name if self.tag and not self.is_property else self.key

    @property
    def display_name(self) -> ua.LocalizedText:
        return localized(self.defined.display_name) if self.defined else ua.LocalizedText(self.name)

    @property
    def is_date(self) -> bool:
        return self.form is not None and self.form.kind is Type.DateTime

    @property
    def parents(self) -> tuple[NodeKey, ...]:
        """Only an object may own a method, so a selector's belong to its parent. People look on the selector too."""
        if self.press and self.kind is ua.NodeClass.Method:
            return self.parent, self.press.selector
        return (self.parent,) if self.parent else ()

    @property
    def has_history(self) -> bool:
        return self.in_image and not self.is_property

    @property
    def reference_type(self) -> int:
        """The type of the reference that leads from its parent to it."""
        if self.parent == Id.ObjectsFolder or self.type_definition == Id.FolderType or self.defined:
            return Id.Organizes
        return Id.HasProperty if self.is_property else Id.HasComponent


def namespace_uris(interface: Interface) -> dict[int, str]:
    """By their indexes. A `node` key may use an index that nothing names."""
    settings = interface.opcua
    used = {NodeId.of(binding.node).namespace for binding in settings.bindings.values() if not binding.variant}
    return {int(index): unnamed_uri(int(index)) for index in used - {1}} | settings.uris(interface.name)


def unnamed_uri(index: int) -> str:
    return f"urn:kvint-plc:namespace:{index}"


def value_range(tag: Tag) -> tuple[float, float] | None:
    """In the units that clients see. The type's own limit stands in for a missing one."""
    if tag.minimum is None and tag.maximum is None:
        return None
    element = tag.type.element
    largest = _FLOAT_MAX if element.width == 4 else sys.float_info.max
    lowest, highest = (-largest, largest) if element.kind is Kind.REAL else (element.minimum, element.maximum)
    scale = MILLISECOND if element.kind is Kind.TIME else 1
    low, high = lowest if tag.minimum is None else tag.minimum, highest if tag.maximum is None else tag.maximum
    return low / scale, high / scale


class Model:
    def __init__(self, interface: Interface, polls_field: bool = True) -> None:
        self.interface, self.polls_field, self._settings = interface, polls_field, interface.opcua
        self.nodes = NodeSet.unpacked(self._settings.packed_model)
        self._bound = {binding.node: name for name, binding in self._settings.bindings.items()}
        self.roots = [
            ProjectNode(PROJECT, interface.name, ua.NodeClass.Object, Id.ObjectsFolder, Id.BaseObjectType),
            ProjectNode(system.SYSTEM, system.SYSTEM, ua.NodeClass.Object, Id.ObjectsFolder, Id.BaseObjectType),
        ]
        self.roots[0].doc, self.roots[1].doc = interface.doc, "The controller itself"
        self._system = list(_system())
        self._fixed = {node.key.casefold(): node for node in (*self.roots, *self._system)}
        if self.nodes.nodes and not self._tree.children(PROJECT):
            del self.roots[0]  # an empty object would only set the server apart from the real device

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.interface)

    def is_own_namespace(self, index: int) -> bool:
        """A model moves the project's nodes out of namespace 2. They still answer there if it lacks their ids."""
        return index in (self._settings.project_index, _USUAL_INDEX)

    def key_of(self, given: ua.NodeId) -> NodeKey:
        return self.key_in(given.NamespaceIndex, given.Identifier)

    def key_in(self, index: int, name: Identifier) -> NodeKey:
        if not (isinstance(name, str) and self.is_own_namespace(index)) or name.startswith(_WHOLE_ID):
            return key_in(index, name)
        if self._bound or self.nodes.nodes:
            key = key_in(index, name)
            return key if key in self._bound or key in self.nodes.nodes else name
        return name

    def node_id(self, key: NodeKey) -> ua.NodeId:
        is_own = isinstance(key, str) and not key.startswith(_WHOLE_ID)
        return node_id(f"ns={self._settings.project_index};s={key}" if is_own else key)

    def browse_name(self, node: ProjectNode) -> ua.QualifiedName:
        if node.defined:
            return ua.QualifiedName(node.name, node.defined.name_namespace)
        return ua.QualifiedName(node.name, 0 if node.has_standard_name else self._settings.project_index)

    def find(self, key: str) -> ProjectNode | None:
        """The project's own names match in any letter case."""
        if key.startswith(_WHOLE_ID):
            if name := self._bound.get(key):
                return self.find(name)
            return _of_the_model(defined) if (defined := self.nodes.node(key)) else None
        if found := self._fixed.get(key.casefold()):
            return found
        if place := self._tree.place(key):
            return self._placed(place)
        if self.interface.has_tag(key):  # one that only the model has a place for
            return self._published(self.interface.tag(key), 0, key)
        owner_key, is_property, name = key.rpartition("#")
        if is_property:
            owner = None if "#" in owner_key else self.find(owner_key)
            return next((node for node in _properties(owner) if node.name == name), None) if owner else None
        if command := self.interface.commands.get(key.removesuffix("()").casefold()):
            selector, number = command
            return (_press_method if key.endswith("()") else _button)(self._place_of(selector), selector, number)
        if (element := _ELEMENT.fullmatch(key)) and self.interface.has_tag(element[1]):
            array = self.interface.tag(element[1])
            position = int(element[2]) - array.first_index
            if 0 <= position < (array.type.count or 0):
                return self._element((self._tree.place(array.name) or array).name, array, position)
        return None

    def plain_tag(self, key: str) -> Tag | None:
        """The tag of the node that `find` would give, if it is a whole tag that no model has a say in.

        A Read of a thousand tags needs neither their nodes nor the tree."""
        name, interface = self._bound.get(key, key), self.interface
        if name.startswith("$") or not interface.has_tag(name) or name.casefold() in interface.selectors_by_name:
            return None
        tag = interface.tag(name)
        return None if self.nodes.nodes and self._settings.binding(tag.name) else tag

    def children(self, node: ProjectNode) -> Iterator[ProjectNode]:
        """Those of the model's nodes are in its references."""
        if node.defined:
            return
        yield from _properties(node)
        if node.key == system.SYSTEM:
            yield from self._system
        elif selector := self.interface.selectors_by_name.get(node.key.casefold()):
            place = self._place_of(selector)
            for number in range(1, len(selector.outputs) + 1):
                yield from (_button(place, selector, number), _press_method(place, selector, number))
        elif node.has_history and node.tag and node.length:
            yield from (self._element(node.name, node.tag, position) for position in range(node.length))
        for place in filter(None, map(self._tree.place, self._tree.children(node.label))):
            yield self._placed(place)
            if selector := self.interface.selectors_by_name.get(place.key.casefold()):
                yield from (_press_method(place, selector, number + 1) for number in range(len(selector.outputs)))

    def children_named(self, node: ProjectNode, name: str) -> list[ProjectNode]:
        """Not a property. Quick, however many children there are.

        A step of a path may also be a child's whole name, such as `motor.speed`. From the project, that reaches a
        tag in any object or folder, so arranging the tags breaks no client's paths.
        """
        owner = node.label
        while owner.startswith(f"{PROJECT}/") and (place := self._tree.place(owner)):
            owner = place.parent
        folder = f"{node.key}/{name}" if node.key.startswith(PROJECT) else f"{PROJECT}/{node.key}/{name}"
        keys = (name, f"{owner}.{name}", owner + name[name.rfind("[") :], folder)
        found = {each.key: each for each in map(self.find, keys) if each and not each.is_property}
        return [
            each
            for each in found.values()
            if (node.key in each.parents and name in (each.name, each.label))
            or (node.key == PROJECT and name == each.label and self._is_the_projects_own(each))
        ]

    def _is_the_projects_own(self, node: ProjectNode) -> bool:
        return self._tree.place(node.label) is not None or bool(node.press and node.kind is ua.NodeClass.Method)

    def walk(self, nodes: list[ProjectNode] | None = None) -> Iterator[ProjectNode]:
        """Every node once, each after its parent."""
        for node in self.roots if nodes is None else nodes:
            yield node
            yield from self.walk([child for child in self.children(node) if child.parent == node.key])

    def _place_of(self, entry: Selector | Tag) -> Place:
        place = self._tree.place(entry.name)
        assert place
        return place

    def _placed(self, place: Place) -> ProjectNode:
        if selector := self.interface.selectors_by_name.get(place.key.casefold()):
            return _selector(place, selector)
        if self.interface.has_tag(place.key):
            return self._published(self.interface.tag(place.key), place.parent, place.name)
        kind = Id.FolderType if place.is_folder else Id.BaseObjectType
        return ProjectNode(place.key, place.name, ua.NodeClass.Object, place.parent, kind)

    def _element(self, array_name: str, array: Tag, position: int) -> ProjectNode:
        binding, name = self._settings.bindings.get(array.name), f"{array_name}[{position + array.first_index}]"
        parent = array.name if binding is None else 0 if binding.variant else binding.node
        return self._published(array.element(position), parent, name)

    def _published(self, tag: Tag, parent: NodeKey, name: str) -> ProjectNode:
        node, binding = _variable(tag, parent, name), self._settings.binding(tag.name)
        node.in_image, node.form = True, form_of(tag, self.interface)
        node.is_writable = tag.takes_writes(self.polls_field) and (binding is None or binding.is_writable)
        if binding and binding.variant and node.form.kind is not variant_type(tag.type):
            node.data_type = binding.variant
        if node.is_date:  # which is no number, and so has no range, unit or labels
            node.data_type, node.type_definition = Id.DateTime, Id.BaseDataVariableType
        if binding and tag.name in self._settings.bindings:
            node.key, node.defined = binding.node, self.nodes.node(binding.node)
        if node.defined:
            node.name, node.type_definition = node.defined.name, node.defined.type_definition
        return node


def _of_the_model(defined: ModelNode) -> ProjectNode:
    node = ProjectNode(defined.key, defined.name, ua.NodeClass(defined.node_class), 0, defined.type_definition)
    node.defined = defined
    node.is_writable = defined.node_class is NodeClass.Variable and bool(defined.access_level & WRITABLE)
    return node


def _variable(tag: Tag, parent: NodeKey, name: str = "", press: Press | None = None) -> ProjectNode:
    node = ProjectNode(tag.name, name or tag.name, ua.NodeClass.Variable, parent, _type_definition(tag), tag.doc, tag)
    node.press, node.is_writable = press, tag.writable
    node.data_type, node.length = data_type(tag.type), tag.type.count
    return node


def _type_definition(tag: Tag) -> int:
    if tag.type.kind is Kind.BOOL:
        return Id.TwoStateDiscreteType if tag.labels else Id.BaseDataVariableType
    if tag.labels and tag.type.count is None:
        return Id.MultiStateValueDiscreteType
    if tag.minimum is not None or tag.maximum is not None:
        return Id.AnalogItemType
    return Id.AnalogUnitType if tag.unit else Id.BaseDataVariableType


def _properties(node: ProjectNode) -> Iterator[ProjectNode]:
    def constant(name: str, datatype: int, value: Any) -> ProjectNode:
        made = ProjectNode(f"{node.label}#{name}", name, ua.NodeClass.Variable, node.key, Id.PropertyType)
        made.constant, made.data_type, made.length = value, datatype, len(value) if isinstance(value, list) else None
        return made

    yield from (constant(name, Id.Argument, arguments) for name, arguments in node.arguments.items())
    if node.is_property or node.is_date or node.defined or not (tag := node.tag):
        return
    if ends := value_range(tag):
        yield constant("EURange", Id.Range, ua.Range(*map(ua.Double, ends)))
    if tag.unit:
        yield constant("EngineeringUnits", Id.EUInformation, engineering_units(tag.unit))
    if node.type_definition == Id.TwoStateDiscreteType:
        for number, name in enumerate(("FalseState", "TrueState")):
            yield constant(name, Id.LocalizedText, ua.LocalizedText(dict(tag.labels).get(number, "")))
    elif tag.labels:
        labels = [ua.EnumValueType(ua.Int64(number), ua.LocalizedText(text)) for number, text in tag.labels]
        yield constant("EnumValues", Id.EnumValueType, labels)
    if node.type_definition == Id.MultiStateValueDiscreteType:
        text = constant(VALUE_AS_TEXT, Id.LocalizedText, None)
        text.tag, text.in_image = tag, node.in_image
        yield text


def _method(key: str, name: str, parent: str, doc: str, **arguments: tuple[str, DataType, str]) -> ProjectNode:
    node = ProjectNode(key, name, ua.NodeClass.Method, parent, doc=doc)
    for side, (argument_name, datatype, text) in arguments.items():
        argument = ua.Argument(ua.String(argument_name), node_id(data_type(datatype)), ua.Int32(-1))
        argument.Description = ua.LocalizedText(text)
        node.arguments[side] = [argument]
    return node


def _selector(place: Place, selector: Selector) -> ProjectNode:
    name, labels = selector.name, tuple(enumerate(("none", *selector.outputs)))
    number = Tag(name, UINT, 0, writable=True, doc=selector.doc, minimum=0, maximum=len(labels) - 1, labels=labels)
    return _variable(number, place.parent, place.name, Press(name, 0))


def _button(place: Place, selector: Selector, number: int) -> ProjectNode:
    output = selector.outputs[number - 1]
    tag = Tag(f"{selector.name}.{output}", BOOL, 0, writable=True, doc=f"True presses {output}")
    return _variable(tag, place.key, output, Press(selector.name, number))


def _press_method(place: Place, selector: Selector, number: int) -> ProjectNode:
    output, result = selector.outputs[number - 1], ("scan", ULINT, "The scan that took the press")
    key, name = f"{selector.name}.{output}()", f"{place.name}.{output}()"
    method = _method(key, name, place.parent, f"Presses {output}", OutputArguments=result)
    method.press = Press(selector.name, number)
    return method


def _system() -> Iterator[ProjectNode]:
    owner = system.SYSTEM
    for name, value in system.VALUES.items():
        tag = Tag(f"{owner}.{name}", value.type, 0, doc=value.doc, unit=value.unit, labels=value.labels)
        yield _variable(tag, owner, name)
    yield _method(
        f"{owner}.step()",
        "step()",
        owner,
        "Runs scans on the manual clock",
        InputArguments=("scans", UDINT, "How many; 1 if left out"),
        OutputArguments=("scan", ULINT, "The scan count after them"),
    )
    for command, doc in system.MODE_METHODS.items():
        name = f"{command.value}()"
        method = _method(f"{owner}.{name}", name, owner, doc, OutputArguments=("mode", UINT, "The new mode"))
        method.mode_command = command
        yield method
