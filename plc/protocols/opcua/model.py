"""The project's nodes, for the live server and for the NodeSet file. They are made when asked for."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import quote

from asyncua import ua

from plc.core.requests import ModeCommand, Press
from plc.model.datatypes import BOOL, UDINT, UINT, ULINT, DataType, Kind
from plc.model.program import Interface, Selector, Tag
from plc.model.values import MILLISECOND
from plc.protocols.opcua import system
from plc.protocols.opcua.tree import PROJECT, Place, Tree
from plc.protocols.opcua.units import engineering_units
from plc.protocols.opcua.values import data_type
from plc.protocols.opcua.wire import Id, NodeKey, node_id

VALUE_AS_TEXT = "ValueAsText"
_ELEMENT = re.compile(r"(.+)\[(0|-?[1-9][0-9]{0,9})\]")
_FLOAT_MAX = 3.4028234663852886e38


@dataclass(slots=True)
class ProjectNode:
    key: str
    name: str
    kind: ua.NodeClass
    parent: NodeKey
    type_definition: int = 0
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

    @property
    def is_property(self) -> bool:
        return self.type_definition == Id.PropertyType

    @property
    def is_date(self) -> bool:
        return self.data_type == Id.DateTime

    @property
    def parents(self) -> tuple[NodeKey, ...]:
        """Only an object may own a method, so a selector's belong to its parent. People look on the selector too."""
        return (self.parent, self.press.selector) if self.press and self.kind is ua.NodeClass.Method else (self.parent,)

    @property
    def has_history(self) -> bool:
        return self.in_image and not self.is_property

    @property
    def reference_type(self) -> int:
        """The type of the reference that leads from its parent to it."""
        if self.parent == Id.ObjectsFolder or self.type_definition == Id.FolderType:
            return Id.Organizes
        return Id.HasProperty if self.is_property else Id.HasComponent

    @property
    def browse_name(self) -> ua.QualifiedName:
        return ua.QualifiedName(self.name, 0 if self.is_property else node_id(self.key).NamespaceIndex)


def namespace_uri(interface: Interface) -> str:
    return f"urn:kvint-plc:project:{quote(interface.name, safe='')}"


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
        self.interface, self._polls_field = interface, polls_field
        self.roots = [
            ProjectNode(PROJECT, interface.name, ua.NodeClass.Object, Id.ObjectsFolder, Id.BaseObjectType),
            ProjectNode(system.SYSTEM, system.SYSTEM, ua.NodeClass.Object, Id.ObjectsFolder, Id.BaseObjectType),
        ]
        self.roots[0].doc, self.roots[1].doc = interface.doc, "The controller itself"
        self._system = list(_system())
        self._fixed = {node.key.casefold(): node for node in (*self.roots, *self._system)}

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.interface)

    def find(self, key: str) -> ProjectNode | None:
        """In any letter case."""
        if found := self._fixed.get(key.casefold()):
            return found
        if place := self._tree.place(key):
            return self._placed(place)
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
                return self._element(self._place_of(array).name, array, position)
        return None

    def children(self, node: ProjectNode) -> Iterator[ProjectNode]:
        yield from _properties(node)
        if node.key == system.SYSTEM:
            yield from self._system
        elif selector := self.interface.selectors_by_name.get(node.key.casefold()):
            place = self._place_of(selector)
            for number in range(1, len(selector.outputs) + 1):
                yield from (_button(place, selector, number), _press_method(place, selector, number))
        elif node.has_history and node.tag and node.length:
            yield from (self._element(node.name, node.tag, position) for position in range(node.length))
        for place in filter(None, map(self._tree.place, self._tree.children(node.key))):
            yield self._placed(place)
            if selector := self.interface.selectors_by_name.get(place.key.casefold()):
                yield from (_press_method(place, selector, number + 1) for number in range(len(selector.outputs)))

    def children_named(self, node: ProjectNode, name: str) -> list[ProjectNode]:
        """Not a property. Quick, however many children there are.

        A step of a path may also be a child's whole name, such as `motor.speed`. From the project, that reaches a
        tag in any object or folder, so arranging the tags breaks no client's paths.
        """
        owner = node.key
        while owner.startswith(f"{PROJECT}/") and (place := self._tree.place(owner)):
            owner = place.parent
        folder = f"{node.key}/{name}" if node.key.startswith(PROJECT) else f"{PROJECT}/{node.key}/{name}"
        keys = (name, f"{owner}.{name}", owner + name[name.rfind("[") :], folder)
        found = {each.key: each for each in map(self.find, keys) if each and not each.is_property}
        return [
            each
            for each in found.values()
            if (node.key in each.parents and name in (each.name, each.key))
            or (node.key == PROJECT and name == each.key and self._is_the_projects_own(each))
        ]

    def _is_the_projects_own(self, node: ProjectNode) -> bool:
        return self._tree.place(node.key) is not None or bool(node.press and node.kind is ua.NodeClass.Method)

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
        return self._published(array.element(position), array.name, f"{array_name}[{position + array.first_index}]")

    def _published(self, tag: Tag, parent: str, name: str) -> ProjectNode:
        node = _variable(tag, parent, name)
        node.in_image, node.is_writable = True, tag.takes_writes(self._polls_field)
        if self.interface.opcua.is_date(tag):  # which is no number, and so has no range, unit or labels
            node.data_type, node.type_definition = Id.DateTime, Id.BaseDataVariableType
        return node


def _variable(tag: Tag, parent: str, name: str = "", press: Press | None = None) -> ProjectNode:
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
        made = ProjectNode(f"{node.key}#{name}", name, ua.NodeClass.Variable, node.key, Id.PropertyType)
        made.constant, made.data_type, made.length = value, datatype, len(value) if isinstance(value, list) else None
        return made

    yield from (constant(name, Id.Argument, arguments) for name, arguments in node.arguments.items())
    if node.is_property or node.is_date or not (tag := node.tag):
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
