"""Reads days of the week, such as `[mon, wed]`, `[1, 3]` or `mon-fri`, as a byte whose bit 0 is Monday."""

from __future__ import annotations

import re
from contextlib import suppress

from plc.frontend.yaml.checked import CheckedMacro
from plc.frontend.yaml.model import Connection, Term
from plc.frontend.yaml.nodes import Node, Scalar
from plc.model.datatypes import Kind
from plc.model.report import Mistake

_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = {
    spelling: number for number, name in enumerate(_NAMES, 1) for spelling in (name, name[:3], name[:2], str(number))
}


def as_day_bits(connection: Connection, macro: CheckedMacro) -> Connection:
    """One wire, or one value such as `2#11111`, already holds the bits."""
    first, spec = connection.terms[0], macro.spec
    if not connection.is_list and _listed_by_parameter(first, macro) is None:
        is_named = first.path and any(first.path[0] in each for each in (spec.inputs, spec.blocks, macro.parameters))
        if is_named or "#" in first.text:
            return connection
    days = {day for term in connection.terms for day in _days(term, macro)}
    bits = sum(1 << day - 1 for day in days)
    where = first.node
    shown = Scalar(where.file, where.line, where.column, ", ".join(term.node.text for term in connection.terms))
    return Connection(connection.key, [Term(shown, f"BYTE#{bits}")])


def _listed_by_parameter(term: Term, macro: CheckedMacro) -> list[int] | None:
    """A parameter that is a number names a day, and an array several. The zeros that pad an array name none."""
    constant = macro.parameters.get(term.text.casefold())
    if constant is None or constant.type.kind not in (Kind.SIGNED, Kind.UNSIGNED):
        return None
    return [day for day in constant.value if day] if constant.type.count else [constant.value]


def _days(term: Term, macro: CheckedMacro) -> list[int]:
    if term.inverted or term.taken != "now":
        raise _no_day(term.node.text, term.node)
    if (numbers := _listed_by_parameter(term, macro)) is not None:
        return [_day(str(number), term.node) for number in numbers]
    days: list[int] = []
    for item in term.text.split(","):
        ends = [_day(end, term.node) for end in re.split(r"-|–|\.\.", item, maxsplit=1)]
        days += [(ends[0] + step - 1) % 7 + 1 for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


def _day(text: str, where: Node) -> int:
    with suppress(KeyError):
        return _NUMBERS[text.strip().casefold()]
    raise _no_day(text.strip(), where)


def _no_day(text: str, where: Node) -> Mistake:
    hint = "Write mon to sun, or 1 for Monday to 7 for Sunday, as in '[sat, sun]' or 'mon-fri'. Or give one BYTE wire."
    return Mistake("E205", f"'{text}' is not a day of the week", where, hint)
