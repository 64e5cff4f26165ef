"""Reads an alarm's keys, as far as they mean the same in a diagram and around an IEC program."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from plc.frontend.yaml import fields
from plc.frontend.yaml.model import Parameters, Term
from plc.frontend.yaml.nodes import Mapping, Node, Scalar, Sequence, as_scalar
from plc.frontend.yaml.reader import read_connection
from plc.ir.alarm_table import Timing
from plc.model.datatypes import LREAL, REAL, TIME, DataType, Kind
from plc.model.diagnostics import without_controls
from plc.model.lazy_dataclasses import dataclass
from plc.model.program.alarms import (
    DEFAULT_MAX_SHELVE,
    DEFAULT_PRIORITY,
    HIGHEST_PRIORITY,
    LIMITS,
    LOWEST_PRIORITY,
    MAX_ALARMS,
    Alarm,
)
from plc.model.report import Mistake, Report, Skip
from plc.model.values import MILLISECOND, SECOND

MAX_MESSAGE = 500
_LONGEST_TIME = 365 * 24 * 3600 * SECOND
_SETTINGS = ("message", "priority", "delay", "off_delay", "first_out", "max_shelve", "unit", "doc")
MACRO_ALARM_KEYS = ("when", "of", *LIMITS, "deadband", "suppress", "ack_when", *_SETTINGS)
ALARM_KEYS = (*MACRO_ALARM_KEYS, "modbus", "ack")
OVERRIDE_KEYS = (*_SETTINGS, "modbus", "ack")  # that the project may give to a macro's alarm
_RISING = ("low_low", "low", "high", "high_high")
_LOGIC_ADVICE = (
    "For a limit, write '{of: level, high: 80}'. Other logic takes a block, or a variable in an IEC program."
)


class Cause(NamedTuple):
    """What an alarm watches."""

    wires: dict[str, Term]  # by key
    limits: tuple[tuple[str, float | None], ...]
    deadband: float
    unit: str  # that the type of its value implies

    @property
    def source(self) -> Term:
        return self.wires.get("when") or self.wires["of"]


@dataclass(frozen=True)
class WireTypes:
    """What a front end knows about the names on wires."""

    is_constant: Callable[[Term], bool]
    type_of: Callable[[Term], DataType]  # raises `Mistake` for an unknown name


def too_many_alarms(where: Node) -> Mistake:
    return Mistake("E105", f"the program has more than the limit of {MAX_ALARMS:,} alarms", where, "Split it.")


def read_cause(settings: Mapping, types: WireTypes, parameters: Parameters, report: Report) -> Cause:
    errors, wires, limits = report.errors, dict[str, Term](), dict[str, float | None]()
    for key in ("suppress", "ack_when"):
        with report:
            if settings.get(key):
                wires[key] = _wire(settings, key, types, wants_number=False)[0]
    key = _kind(settings)
    wires[key], datatype = _wire(settings, key, types, wants_number=key == "of")
    for limit in (each for each in LIMITS if settings.get(each)):
        with report:
            if types.is_constant(_term(settings, limit)):
                limits[limit] = _number(settings.need(limit, ""), datatype, parameters)
            else:
                wires[limit], limits[limit] = _limit_wire(settings, limit, types, datatype), None
    deadband = _number(node, datatype, parameters) if (node := settings.get("deadband")) else 0.0
    if node and deadband < 0:
        raise Mistake("E205", "a deadband cannot be negative", node, "It counts towards the normal range on each side.")
    _check_order(limits, settings)
    if datatype.is_integer:
        _check_reach(limits, deadband, datatype, settings)
    if report.errors > errors:
        raise Skip
    return Cause(wires, tuple(limits.items()), deadband, "ms" if datatype.kind is Kind.TIME else "")


def _kind(settings: Mapping) -> str:
    has_when, has_of = bool(settings.get("when")), bool(settings.get("of"))
    hint = "Write '{when: tripped}' for a BOOL, or '{of: level, high: 80}' for a number."
    if has_when and has_of:
        raise Mistake("E201", "an alarm has 'when' or 'of', and not both", settings.entries["of"][0], hint)
    if not (has_when or has_of):
        raise Mistake("E202", "an alarm needs 'when' or 'of'", settings, hint)
    for key in (*LIMITS, "deadband") if has_when else ():
        if settings.get(key):
            raise Mistake("E201", f"an alarm with 'when' has no '{key}'", settings.entries[key][0], hint)
    if has_of and not any(map(settings.get, LIMITS)):
        raise Mistake("E202", "an alarm with 'of' needs a limit", settings, f"Add one of: {', '.join(LIMITS)}.")
    return "when" if has_when else "of"


def _term(settings: Mapping, key: str) -> Term:
    label, node = settings.entries[key]
    if isinstance(node, Sequence):
        raise Mistake("E203", f"'{key}' takes one wire, and not a list", node, "Write an alarm for each.")
    return read_connection(label, node).terms[0]


def _wire(settings: Mapping, key: str, types: WireTypes, wants_number: bool) -> tuple[Term, DataType]:
    term = _term(settings, key)
    if not term.path and (set(term.text) & set("<>=&|") or " " in term.text):
        raise Mistake("E208", f"'{key}' takes one wire, and '{term.text}' is not one", term.node, _LOGIC_ADVICE)
    datatype = types.type_of(term)
    if datatype.count:
        hint = f"Pick an element, as in '{term.text}[0]', or put the alarm in a macro and repeat that with 'each'."
        raise Mistake("E305", f"'{key}' takes one value, and '{term.text}' has {datatype.count}", term.node, hint)
    is_number = datatype.is_integer or (datatype.kind in (Kind.REAL, Kind.TIME) and not datatype.is_date)
    if not (is_number and not term.inverted if wants_number else datatype.kind is Kind.BOOL):
        hint = "For a BOOL, write 'when'." if wants_number else _LOGIC_ADVICE
        message = (
            f"'{term.node.text.strip()}' is {datatype}, and '{key}' takes a {'number' if wants_number else 'BOOL'}"
        )
        raise Mistake("E304", message, term.node, hint)
    return term, datatype


def _limit_wire(settings: Mapping, key: str, types: WireTypes, watched: DataType) -> Term:
    term, datatype = _wire(settings, key, types, wants_number=True)
    if (datatype.kind is Kind.TIME) != (watched.kind is Kind.TIME):
        message = f"'{term.text}' is {datatype}, and the alarm watches a {watched}"
        raise Mistake("E304", message, term.node, "Convert one of them.")
    return term


def _number(node: Node, watched: DataType, parameters: Parameters) -> float:
    """A REAL's limit is rounded as the REAL is, so that a value of 0.1 is not above a limit of 0.1."""
    if watched.kind is Kind.TIME:
        return float(fields.read_value(node, TIME, parameters) / MILLISECOND)
    number = float(fields.read_value(node, LREAL, parameters))
    number = float(REAL.wrap(number)) if watched == REAL else number
    if not math.isfinite(number):
        raise Mistake("E205", "this needs a finite number", node, "Leave out a limit that is not wanted.")
    return number


def _check_order(limits: dict[str, float | None], settings: Mapping) -> None:
    known = [(key, value) for key in _RISING if (value := limits.get(key)) is not None]
    for (lower, low), (upper, high) in combinations(known, 2):
        if low > high:
            hint = f"From the bottom up, the limits are {', '.join(_RISING)}."
            raise Mistake("E205", f"'{lower}' is above '{upper}'", settings.need(lower, ""), hint)


def _check_reach(limits: dict[str, float | None], deadband: float, watched: DataType, settings: Mapping) -> None:
    hint = (
        f"A {watched} is from {watched.minimum} to {watched.maximum}, and a value that equals a limit is not past it."
    )
    for key, limit in ((key, limit) for key, limit in limits.items() if limit is not None):
        sign, near, far = (
            (1, watched.minimum, watched.maximum) if "high" in key else (-1, watched.maximum, watched.minimum)
        )
        if sign * far <= sign * limit:
            raise Mistake("E205", f"the value can never pass '{key}'", settings.need(key, ""), hint)
        if sign * near > sign * limit - deadband:
            raise Mistake("E205", f"the value can never come back from '{key}'", settings.need(key, ""), hint)


def _priority(node: Node | None, parameters: Parameters) -> int:
    try:
        return fields.read_number(node, LOWEST_PRIORITY, HIGHEST_PRIORITY, parameters) if node else DEFAULT_PRIORITY
    except Mistake as mistake:
        hint = f"Write a number from {LOWEST_PRIORITY} to {HIGHEST_PRIORITY}, which is the most urgent."
        raise Mistake("E205", mistake.problem.message, mistake.problem, hint) from None


def read_alarm(name: str, cause: Cause, settings: Mapping, parameters: Parameters) -> tuple[Alarm, Timing]:
    alarm = Alarm(
        name,
        _message(settings, parameters),
        _priority(settings.get("priority"), parameters),
        cause.source.node.text.strip(),
        cause.limits,
        settings.text("unit", cause.unit),
        _time(settings, "max_shelve", DEFAULT_MAX_SHELVE, parameters),
        read_group(settings),
        "suppress" in cause.wires,
        cell=0,
    )
    delays = (_time(settings, key, 0, parameters) for key in ("delay", "off_delay"))
    return alarm, Timing(cause.deadband, *delays)


def has_group(settings: Mapping) -> bool:
    node = settings.get("first_out")
    return isinstance(node, Scalar) and node.text.strip().casefold() not in ("false", "off", "no")


def read_group(settings: Mapping) -> str:
    """`first_out: true` is a group that needs no name."""
    node = settings.get("first_out")
    if node is None or settings.text("first_out").casefold() in fields.TRUTHS:
        return "first_out" if has_group(settings) else ""
    fields.check_name(as_scalar(node))
    return as_scalar(node).text


def _message(settings: Mapping, parameters: Parameters) -> str:
    text, node = settings.text("message"), settings.get("message")
    named = parameters.get(text.casefold()) if isinstance(node, Scalar) and not node.is_quoted else None
    if named and named.type.kind is Kind.STRING and not named.type.count:
        text = named.value
    if node and len(text) > MAX_MESSAGE:
        raise Mistake("E105", f"a message has at most {MAX_MESSAGE} characters", node, "Put the rest under 'doc'.")
    return without_controls(" ".join(text.split())).encode(errors="replace").decode()


def _time(settings: Mapping, key: str, default: int, parameters: Parameters) -> int:
    node = settings.get(key)
    time: int = fields.read_value(node, TIME, parameters) if node else default
    if node and not 0 <= time <= _LONGEST_TIME:
        raise Mistake("E205", f"'{key}' is out of range", node, "Write 0s to 365d.")
    return time
