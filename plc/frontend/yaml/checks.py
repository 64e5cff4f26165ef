"""Reads the key `checks`. Their expressions are compiled once all the signals have their places."""

from __future__ import annotations

import re

from plc.frontend.yaml.fields import check_keys, section
from plc.frontend.yaml.model import CheckSpec
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, as_scalar
from plc.model.program.checks import CheckKind
from plc.model.report import Mistake, Report, Skip

KINDS = tuple(kind.value for kind in CheckKind)
CHECK_KEYS = (*KINDS, "doc")
_NAME = re.compile(r"\w[\w -]{0,127}")


def read_checks(owner: Mapping, report: Report) -> list[CheckSpec]:
    checks = []
    for key, node in section(owner, "checks", report, declares=False).values():
        with report:
            checks.append(_read_check(key, node, report))
    return checks


def _read_check(key: Scalar, node: Node, report: Report) -> CheckSpec:
    if not _NAME.fullmatch(key.text):
        hint = "Use up to 128 letters, digits, underscores, hyphens and spaces."
        raise Mistake("E204", f"'{key.text}' is not a valid name for a check", key, hint)
    example = f"Write it like '{key.text}: {{never: heater AND NOT fan}}'. The kinds are {', '.join(KINDS)}."
    if not isinstance(node, Mapping):
        raise Mistake("E203", f"the check '{key.text}' does not say of which kind it is", node, example)
    kinds = [name for name in node.entries if name in KINDS]
    expression = as_scalar(node.need(kinds[0], "")) if kinds else None
    is_cut = expression and expression.text.count("(") > expression.text.count(")") and node.entries.keys() - CHECK_KEYS
    if expression and is_cut:
        raise Mistake("E203", "a comma ends this check too early", expression, "Put the expression in quotes.")
    errors = report.errors
    check_keys(node, CHECK_KEYS, report)
    if expression is None:
        if report.errors > errors:
            raise Skip
        raise Mistake("E202", f"the check '{key.text}' has no expression", node, example)
    if kinds[1:]:
        message = f"the check '{key.text}' has both '{kinds[0]}' and '{kinds[1]}'"
        raise Mistake("E201", message, node.entries[kinds[1]][0], "Give each a name and a line of its own.")
    return CheckSpec(key, CheckKind(kinds[0]), expression, node.text("doc"))
