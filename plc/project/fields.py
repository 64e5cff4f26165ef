"""Reads single settings, each by the type that it must have."""

from __future__ import annotations

import re
from collections.abc import Collection

from plc.datatypes import BOOL, LINT, SCALARS, DataType, Value, widens
from plc.diagnostics import did_you_mean
from plc.project.model import Constant, Parameters
from plc.project.nodes import Entry, Mapping, Node, Scalar, Sequence, as_mapping, as_scalar
from plc.project.report import Mistake, Report
from plc.values import BadValue, format_value, parse_value, split_typed

MAX_ARRAY = 65_535
NAME = re.compile(r"[^\W\d]\w{0,127}")
_WIRE_WORDS = ("not", "prev", "left", "true", "false")


def check_keys(mapping: Mapping, allowed: Collection[str], report: Report) -> None:
    for folded, (key, _) in mapping.entries.items():
        if folded not in allowed:
            hint = did_you_mean(key.text, allowed, f"The keys here are: {', '.join(allowed)}.")
            if ":" in key.text:
                hint = "Put a space after the colon."
            elif " " in key.text:
                hint = "Inside {…}, text with a comma needs quotes."
            report.add("E201", f"unknown key '{key.text}'", key, hint)


def check_name(key: Scalar) -> None:
    if not NAME.fullmatch(key.text):
        hint = "Use up to 128 letters, digits and underscores, and start with a letter."
        raise Mistake("E204", f"'{key.text}' is not a valid name", key, hint)
    if key.text.casefold() in _WIRE_WORDS:
        raise Mistake("E204", f"'{key.text}' has a meaning on wires, so it cannot be a name", key, "Choose another.")


def section(mapping: Mapping, key: str, report: Report) -> dict[str, Entry]:
    """The entries under a key such as `blocks`, whose keys are names."""
    entries = {}
    with report:
        node = mapping.get(key)
        for folded, entry in (as_mapping(node).entries if node else {}).items():
            with report:
                check_name(entry[0])
                entries[folded] = entry
    return entries


def expanded(node: Node, key: str) -> Mapping:
    """`raw: BOOL` is short for `raw: {type: BOOL}`."""
    if isinstance(node, Mapping):
        return node
    where = (node.file, node.line, node.column)
    return Mapping(*where, {key: (Scalar(*where, key), node)})


def read_value(node: Node, datatype: DataType, parameters: Parameters) -> Value:
    """A literal or a parameter's name. For an array, a list of them, or one for all elements."""
    if datatype.count is not None:
        items = node.items if isinstance(node, Sequence) else [node] * datatype.count
        if len(items) > datatype.count:
            raise Mistake("E205", f"{len(items)} values do not fit in {datatype}", node, "Give a larger 'size'.")
        values = [read_value(item, datatype.element, parameters) for item in items]
        return values + [datatype.element.wrap(0)] * (datatype.count - len(values))
    text = as_scalar(node).text.strip()
    if parameter := parameters.get(text.casefold()):
        if widens(parameter.type, datatype):
            return datatype.wrap(parameter.value)
        if not (parameter.type.is_integer and datatype.is_integer):
            message = f"the parameter '{text}' is a {parameter.type}, and a {datatype} is needed"
            raise Mistake("E205", message, node, "Change the parameter's type.")
        text = format_value(parameter.value, parameter.type)
    return read_literal(text, datatype, node)


def read_literal(text: str, datatype: DataType, where: Node) -> Value:
    try:
        declared = split_typed(text)[0]
        if declared and widens(declared, datatype):
            return datatype.wrap(parse_value(text, declared))
        return parse_value(text, datatype)
    except BadValue as error:
        raise Mistake("E205", str(error), where, f"Write a value of type {datatype}.") from None


def read_number(node: Node, low: int, high: int, parameters: Parameters | None = None) -> int:
    number: int = read_value(node, LINT, parameters or {})
    if not low <= number <= high:
        raise Mistake("E205", f"{number} is out of range here", node, f"Write a number from {low} to {high}.")
    return number


def read_flag(mapping: Mapping, key: str, parameters: Parameters | None = None) -> bool | None:
    node = mapping.get(key)
    return None if node is None else bool(read_value(node, BOOL, parameters or {}))


def read_choice(mapping: Mapping, key: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    chosen = re.sub(r"[ _]", "-", mapping.text(key, choices[0]).casefold())
    if chosen not in choices:
        hint = f"Write one of: {', '.join(choices)}."
        raise Mistake("E205", f"'{mapping.text(key)}' is not a valid {key}", mapping.need(key, ""), hint)
    return chosen


def read_scalar_type(node: Node) -> DataType:
    name = as_scalar(node).text.strip()
    if name.upper() not in SCALARS:
        hint = did_you_mean(name, SCALARS, f"The types are: {', '.join(SCALARS)}.")
        if "[" in name or name.upper().startswith("ARRAY"):
            hint = "Write an array as '{type: INT, size: 22}'."
        raise Mistake("E206", f"unknown type '{name}'", node, hint)
    return SCALARS[name.upper()]


def read_type(mapping: Mapping, parameters: Parameters) -> DataType:
    element, size = read_scalar_type(mapping.need("type", "BOOL")), mapping.get("size")
    return element if size is None else element.array(read_number(size, 1, MAX_ARRAY, parameters))


def read_limits(mapping: Mapping, datatype: DataType, parameters: Parameters) -> tuple[Value, Value]:
    nodes = [mapping.get("min"), mapping.get("max")]
    low, high = (None if node is None else read_value(node, datatype.element, parameters) for node in nodes)
    if low is not None and high is not None and not low <= high:
        raise Mistake("E205", "'min' is above 'max'", mapping.need("min", ""), "Swap them.")
    return low, high


def read_parameter(name: str, declaration: Mapping, given: Node | None, outer: Parameters) -> Constant:
    datatype = read_scalar_type(declaration.need("type", "INT"))
    node = given or declaration.need("default", "0")
    value = read_value(node, datatype, outer)
    low, high = read_limits(declaration, datatype, outer)
    if (low is not None and not value >= low) or (high is not None and not value <= high):
        bounds = [f"{word} {declaration.text(key)}" for word, key in (("at least", "min"), ("at most", "max"))]
        allowed = " and ".join(text for text, bound in zip(bounds, (low, high), strict=True) if bound is not None)
        message = f"the parameter '{name}' cannot be {as_scalar(node).text}"
        raise Mistake("E205", message, node, f"It must be {allowed}.")
    return Constant(datatype, value)
