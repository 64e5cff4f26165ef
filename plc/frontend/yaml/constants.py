"""What is fixed at compile time: parameters and enums."""

from __future__ import annotations

import re
from collections.abc import Mapping as Given

from plc.frontend.yaml import fields
from plc.frontend.yaml.hints import suggest
from plc.frontend.yaml.model import Constant, MacroSpec, Parameters, ProjectSpec
from plc.frontend.yaml.nodes import Entry, Mapping, Node, Scalar, Sequence
from plc.model.datatypes import UINT, DataType, Value
from plc.model.diagnostics import PlcError
from plc.model.report import Mistake, Report
from plc.model.values import quoted_list

PARAMETER_KEYS = ("type", "length", "size", "default", "min", "max", "doc")


def project_parameters(project: ProjectSpec, given: Given[str, str], report: Report) -> Parameters:
    """`given` is what `--set` says. The result holds the enums too."""
    declared = project.top.parameters
    overrides: dict[str, Entry] = {}
    for name, text in given.items():
        if name.casefold() not in declared:
            hint = suggest(name, [key.text for key, _ in declared.values()], "Its parameters")
            raise PlcError(f"the project has no parameter '{name}'. {hint}")
        key, declaration = declared[name.casefold()]
        place = (key.file, key.line, key.column)
        settings, value = fields.expanded(declaration, "type"), Scalar(*place, text)
        if settings.get("size") is None:
            overrides[name.casefold()] = (key, value)
        else:
            items: list[Node] = [Scalar(*place, item) for item in _elements(text, settings, project.enums)]
            overrides[name.casefold()] = (key, Sequence(*place, items))
    return project.enums | bind(project.top, overrides, project.enums, project.enums, report)


def _elements(text: str, declaration: Mapping, enums: Parameters) -> list[str]:
    """A string in quotes is marked as a text, so that it cannot name a parameter."""
    quoted, declared = quoted_list(text), declaration.get("type")
    if quoted and isinstance(declared, Scalar) and fields.is_string_type(declared.text, enums):
        return [f"STRING#'{item}'" for item in quoted]
    return re.findall(r"[^\s,;\[\]']+", " ".join(quoted) if quoted else text)


def bind(
    spec: MacroSpec, given: Given[str, Entry], caller: Parameters, shared: Parameters, report: Report
) -> Parameters:
    """A given value can name the `caller`'s parameters. A declaration sees the `shared` ones and those before it."""
    bound: Parameters = {}
    visible = dict(shared) if spec.parameters else {}
    for name, (key, node) in spec.parameters.items():
        bound[name] = None
        with report:
            declaration = fields.expanded(node, "type")
            fields.check_keys(declaration, PARAMETER_KEYS, report)
            datatype = fields.read_type(declaration, visible)
            report.count_values(fields.weight(datatype), key)
            value, scope = (given[name][1], caller) if name in given else (declaration.need("default", "0"), visible)
            constant = Constant(datatype, _read_given(key, value, datatype, scope))
            _check_range(key, constant, value, declaration, visible)
            bound[name] = constant
        visible[name] = bound[name]
    return bound


def _read_given(key: Scalar, node: Node, datatype: DataType, scope: Parameters) -> Value:
    """The message names the parameter, since a value from `--set` is not on the quoted line."""
    try:
        return fields.read_value(node, datatype, scope)
    except Mistake as mistake:
        problem = mistake.problem
        message = f"the parameter '{key.text}': {problem.message}"
        raise Mistake(problem.code, message, problem, problem.suggestion) from None


def _check_range(key: Scalar, constant: Constant, node: Node, declaration: Mapping, visible: Parameters) -> None:
    low, high = fields.read_limits(declaration, constant.type, visible)
    for item in set(constant.value) if constant.type.count else [constant.value]:
        if (low is not None and not item >= low) or (high is not None and not item <= high):
            ends = (("at least", "min"), ("at most", "max"))
            allowed = " and ".join(f"{word} {declaration.text(end)}" for word, end in ends if declaration.get(end))
            written = node.text if isinstance(node, Scalar) else item
            raise Mistake("E205", f"the parameter '{key.text}' cannot be {written}", node, f"It must be {allowed}.")


def add_enum(key: Scalar, node: Node, enums: Parameters) -> dict[str, str]:
    """Its names are a list, numbered from 0, or a mapping to their numbers. Gives how each new key is spelt."""
    prefix = key.text.casefold() + "#"
    if prefix in enums or key.text.upper() in fields.TYPE_PREFIXES:
        raise Mistake("E207", f"there is already a type named '{key.text}'", key, "Choose another name.")
    enums[prefix] = None
    if isinstance(node, Mapping):
        names = Sequence(node.file, node.line, node.column, [name for name, _ in node.entries.values()])
        numbers = [fields.read_number(value, 0, UINT.maximum) for _, value in node.entries.values()]
        members = list(zip(numbers, fields.read_names(names, fields.MAX_ARRAY), strict=True))
    else:
        members = list(enumerate(fields.read_names(node, fields.MAX_ARRAY)))
    enums.update({prefix + name.casefold(): Constant(UINT, number) for number, name in members})
    labels = {number: name.replace("_", " ") for number, name in reversed(members)}
    enums[prefix] = Constant(UINT, tuple(sorted(labels.items())))
    return {prefix: key.text} | {prefix + name.casefold(): name for _, name in members}
