"""The model's variables that a tag can hold, each with the tag's type and first value."""

from __future__ import annotations

import re
from dataclasses import field

from plc.frontend.nodeset import codes
from plc.frontend.nodeset.names import Paths, plain_name
from plc.frontend.nodeset.nodes import Model
from plc.frontend.nodeset.standard_types import BUILT_INS, DURATION
from plc.model.datatypes import (
    BOOL,
    DINT,
    DT,
    INT,
    LINT,
    LREAL,
    REAL,
    SINT,
    TIME,
    UDINT,
    UINT,
    ULINT,
    USINT,
    DataType,
    Kind,
    Value,
    string,
)
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.bindings import PROJECT_URI_START, Binding
from plc.model.program.nodeset import WRITABLE, ModelNode, NodeClass
from plc.model.report import Mistake, Report
from plc.model.values import MILLISECOND
from plc.model.xml_values import BuiltIn, Xml, nanoseconds, number

LARGEST = 65_535  # elements of an array, and bytes of a string
USUAL_STRING, USUAL_STRING_IN_ARRAY = 255, 80
_TYPES = dict(zip(BuiltIn, (BOOL, SINT, USINT, INT, UINT, DINT, UDINT, LINT, ULINT, REAL, LREAL), strict=False))
_TYPES |= {BuiltIn.DateTime: DT, BuiltIn.StatusCode: UDINT}
_TEXTS = (BuiltIn.String, BuiltIn.LocalizedText)
# What a variable of an abstract type holds, if the file gives it no value to tell by.
_STAND_INS = {
    BuiltIn.Number: BuiltIn.Double,
    BuiltIn.Integer: BuiltIn.Int64,
    BuiltIn.UInteger: BuiltIn.UInt64,
    BuiltIn.Variant: BuiltIn.Variant,
}
_LABELS = ("EnumStrings", "TrueState", "FalseState", "ValueAsText", "OptionSetValues")  # they describe another variable
_ELEMENT_NAME = re.compile(r"(?:.*\[)?(-?[0-9]{1,9})\]?")


@dataclass
class Variable:
    node: ModelNode
    path: list[ModelNode]
    name: str  # which another variable may have too
    type: DataType
    value: Value
    variant: BuiltIn
    locale: str = ""
    unit: str = ""
    labels: tuple[tuple[int, str], ...] = ()
    elements: list[ModelNode] = field(default_factory=list)  # if the model has a node for each element of the array

    def binding(self, node: ModelNode) -> Binding:
        """For its own node, or that of an element."""
        return Binding(node.key, self.variant.value, self.locale, bool(node.access_level & WRITABLE))


def find_variables(model: Model, report: Report) -> list[Variable]:
    finder, found = _Finder(model), []
    for node in model.nodes.nodes.values():
        with report:
            try:
                if node.node_class is NodeClass.Variable and (variable := finder.variable(node)):
                    found.append(variable)
            except ValueError as error:
                hint = "Correct the value or the DataType, or export the file again."
                message = f"the value of '{node.name}' does not fit its type: {error}"
                raise Mistake(codes.BAD_NODE, message, model.positions[node.key], hint) from None
    elements = {node.key for variable in found for node in variable.elements}
    return [variable for variable in found if variable.node.key not in elements]


class _Finder:
    def __init__(self, model: Model) -> None:
        self._nodes, self._paths = model.nodes, Paths(model.nodes)
        # The tags of a project's export get back their names.
        exports = (index for uri, index in model.indexes.items() if uri.startswith(PROJECT_URI_START))
        self._exported = tuple(f"ns={index};s=" for index in exports)

    def variable(self, node: ModelNode) -> Variable | None:
        """Raises `ValueError`."""
        if (node.name_namespace == 0 and node.name in _LABELS) or not (path := self._paths.of(node)):
            return None
        lineage, given = self._nodes.lineage(node.data_type), _given_value(path)
        kind = BUILT_INS.get(lineage[-1])
        if kind in _STAND_INS:
            kind = given.built_in if given else _STAND_INS[kind]
        variant = BuiltIn.Int32 if kind is BuiltIn.Enumeration else kind
        if (
            variant not in (*_TYPES, *_TEXTS)
            or variant is None
            or node.value_rank > 1
            or (given and given.tag == "Matrix")
        ):
            return None
        is_array = node.value_rank in (0, 1) or bool(given and given.is_list)
        items = list(given.children if is_array and (given.is_list or not given.built_in) else [given]) if given else []
        count = (len(items) or next(iter(node.dimensions), 0)) if is_array else 1
        if not 0 < count <= LARGEST:
            return None
        labels = self._labels(node, lineage) if variant in _TYPES and _TYPES[variant].kind is not Kind.REAL else ()
        values = [_value(item, variant) for item in items]
        if not values:
            is_zero_unnamed = kind is BuiltIn.Enumeration and labels and 0 not in dict(labels)
            values = [labels[0][0] if is_zero_unnamed else "" if variant in _TEXTS else _TYPES[variant].zero] * count
        element = _element_type(variant, values, is_array)
        if lineage[-1] == DURATION and all(abs(each) < TIME.maximum // MILLISECOND for each in values):
            element, values = TIME, [round(each * MILLISECOND) for each in values]
        if element is None:
            return None
        datatype, value = (element.array(count), values) if is_array else (element, values[0])
        found = Variable(node, path, self._name(path), datatype, value, variant, labels=labels)
        found.locale = items[0].text_at("Locale").strip() if items else ""
        found.unit = _structure(self._property(node, "EngineeringUnits")).text_at("DisplayName", "Text").strip()
        found.elements = self._elements(node, count) if is_array else []
        return found

    def _name(self, path: list[ModelNode]) -> str:
        return plain_name(path, [node.key for node in path[:-1] if self._is_arranging(node.key)])

    def _is_arranging(self, key: str) -> bool:
        return key.startswith(self._exported) and key.partition(";s=")[2].startswith("$project")

    def _property(self, node: ModelNode, name: str) -> Xml | None:
        named = (each for each in self._nodes.children(node.key) if (each.name_namespace, each.name) == (0, name))
        return next((each.value for each in named if each.node_class is NodeClass.Variable), None)

    def _labels(self, node: ModelNode, lineage: list[int | str]) -> tuple[tuple[int, str], ...]:
        states = [self._property(node, name) for name in ("FalseState", "TrueState")]
        if all(states):
            return tuple((at, state.text_at("Text")) for at, state in enumerate(states) if state)
        for owner in (node, *filter(None, map(self._nodes.node, lineage))):
            if owner.fields and lineage[-1] == BuiltIn.Enumeration:
                return tuple((each.number, each.name) for each in owner.fields)
            if texts := self._property(owner, "EnumStrings"):
                return tuple((at, each.text_at("Text")) for at, each in enumerate(texts.children))
            if entries := self._property(owner, "EnumValues"):
                return tuple(
                    (int(number(each.text_at("Value"), BuiltIn.Int64)), each.text_at("DisplayName", "Text"))
                    for each in map(_structure, entries.children)
                )
        return ()

    def _elements(self, array: ModelNode, count: int) -> list[ModelNode]:
        """Some servers give each element a node, named like `levels[3]` or `3`."""
        numbered = {
            int(found[1]): each
            for each in self._nodes.children(array.key)
            if (each.node_class, each.data_type, each.value_rank) == (NodeClass.Variable, array.data_type, -1)
            and (found := _ELEMENT_NAME.fullmatch(each.name))
        }
        return [numbered[index] for index in sorted(numbered)] if len(numbered) == count else []


def _structure(value: Xml | None) -> Xml:
    return (value and value.content) or value or Xml("")


def _given_value(path: list[ModelNode]) -> Xml | None:
    """A variable for one field of a structure may leave its value to that of the whole."""
    node = path[-1]
    if node.value or len(path) == 1 or path[-2].node_class is not NodeClass.Variable:
        return node.value
    return _structure(_given_value(path[:-1])).child(node.name)


def _value(item: Xml, variant: BuiltIn) -> Value:
    if variant in _TEXTS:
        return item.text_at("Text") if item.children else item.text if variant is BuiltIn.String else item.text.strip()
    if variant is BuiltIn.DateTime:
        return TIME.minimum if (time := nanoseconds(item.text)) is None else time
    if variant is BuiltIn.StatusCode:
        return number(item.text_at("Code"), BuiltIn.UInt32)
    if item.children:
        raise ValueError(f"<{item.tag}> is no {variant.name}")
    return number(item.text, variant)


def _element_type(variant: BuiltIn, values: list[Value], is_array: bool) -> DataType | None:
    if variant in _TEXTS:
        length = max(USUAL_STRING_IN_ARRAY if is_array else USUAL_STRING, *(len(each.encode()) for each in values))
        return string(length) if length <= LARGEST else None
    if variant is BuiltIn.DateTime and not all(TIME.minimum <= each <= TIME.maximum for each in values):
        return None
    return _TYPES[variant]
