"""Turns the variant that a client writes into values for memory, or says what the client should have sent."""

from __future__ import annotations

import math
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from typing import Any

from asyncua import ua

from plc.model.datatypes import TIME, Kind, Value
from plc.model.moments import DAY, from_datetime, to_datetime
from plc.model.program import Calendar, Tag
from plc.model.values import MILLISECOND, BadValue, from_public
from plc.protocols.opcua.values import Form, Type, variant_type
from plc.protocols.opcua.wire import Bad, Code

_NULL_YEAR = 1601
_LONGEST_EXAMPLE = 60  # characters
_NO_LITERAL = {Type.DateTime: "", Type.LocalizedText: "a ua.LocalizedText", Type.StatusCode: "a ua.StatusCode"}
_PYTHON_TYPES = {Kind.BOOL: "True or False", Kind.REAL: "a float", Kind.TIME: "a float of milliseconds"}


def elements_of(given: ua.Variant, tag: Tag, form: Form) -> list[Any]:
    """The variant's type must be the node's own."""
    expected, kind, value = form.kind, given.VariantType, given.Value
    is_array, is_date = bool(given.is_array), form.kind is Type.DateTime
    if kind == Type.ByteString and expected == Type.Byte and not is_array:
        kind, value, is_array = Type.Byte, list(value or b""), True
    if kind != expected or is_array != (tag.type.count is not None) or len(given.Dimensions or ()) > 1:
        wanted = f"an array of {expected.name}" if tag.type.count else expected.name
        found = f"an array of {kind.name}" if is_array else kind.name
        own = None if expected in _NO_LITERAL else _own_value(value, tag)
        call = f"write_value(ua.Variant({own or 'VALUE'}, ua.VariantType.{expected.name}))"
        if own is None:  # whoever pasted a made-up value would write it to the plant
            call += f", where VALUE is {_NO_LITERAL.get(expected) or _description(tag, is_date)}"
        raise Bad(Code.BadTypeMismatch, f"'{tag.name}' takes {wanted}, not {found}; with asyncua, call {call}")
    return (value or []) if is_array else [value]


def stored_values(elements: list[Any], tag: Tag, form: Form) -> tuple[Value, ...]:
    try:
        return tuple(_stored(item, tag, form) for item in elements)
    except BadValue as error:
        raise Bad(Code.BadOutOfRange, f"'{tag.name}': {error}") from None


def _stored(item: Any, tag: Tag, form: Form) -> Value:
    if form.kind is Type.DateTime:
        return TIME.minimum if form.has_null and item.year <= _NULL_YEAR else _stored_date(item, tag)
    if tag.type.kind is Kind.STRING:
        return from_public((item.Text if form.kind is Type.LocalizedText else item) or "", tag.type.element)
    if tag.type.kind is not Kind.TIME:
        number = item.value if form.kind is Type.StatusCode else item
        return number if form.kind is variant_type(tag.type) else from_public(number, tag.type.element)
    if not abs(item) <= TIME.maximum // MILLISECOND:
        raise BadValue(f"{item} ms does not fit TIME")
    return round(Fraction(item) * MILLISECOND)


def _stored_date(moment: datetime, tag: Tag) -> int:
    time = from_datetime(moment)
    if not TIME.minimum <= time <= TIME.maximum:
        first, last = (to_datetime(end).date() for end in (TIME.minimum + DAY, TIME.maximum))
        raise BadValue(f"{moment.date()} is not from {first} to {last}")
    if tag.calendar is Calendar.DATE and time % DAY:  # cut off, a client's local midnight could become the day before
        raise BadValue(f"a DATE takes midnight UTC, not {moment.time()}")
    return time


def _own_value(value: Any, tag: Tag) -> str | None:
    """Python for the client's value, if only its type was wrong and it is short."""
    items = value if isinstance(value, list) else [value]
    if len(items) == tag.type.length <= _LONGEST_EXAMPLE:
        with suppress(BadValue):
            literals = [_literal(item, tag) for item in items]
            if len(text := repr(literals if tag.type.count else literals[0])) <= _LONGEST_EXAMPLE:
                return text
    return None


def _description(tag: Tag, is_date: bool) -> str:
    element = tag.type.element
    if is_date:
        one = "a datetime at midnight UTC" if tag.calendar is Calendar.DATE else "a datetime"
    elif element.is_integer:
        low = element.minimum if tag.minimum is None else tag.minimum
        high = element.maximum if tag.maximum is None else tag.maximum
        one = f"an int from {low} to {high}"
    else:
        one = _PYTHON_TYPES.get(element.kind) or f"a str that fits {element}"
        scale = MILLISECOND if element.kind is Kind.TIME else 1
        ends = (("at least", tag.minimum), ("at most", tag.maximum))
        one += "".join(f", {words} {end / scale}" for words, end in ends if end is not None)
    return f"a list of {tag.type.count}, each {one}" if tag.type.count else one


def _literal(item: Any, tag: Tag) -> Value:
    """Raises BadValue unless the tag takes it."""
    kind = tag.type.kind
    if not isinstance(item, str if kind is Kind.STRING else int | float):
        raise BadValue("it is another kind of value")
    stored = _stored(item, tag, Form(Type.Double)) if kind is Kind.TIME else from_public(item, tag.type.element)
    if not tag.allows(stored) or (kind is Kind.REAL and not math.isfinite(stored)):
        raise BadValue("it is out of range")
    return float(item) if kind in (Kind.REAL, Kind.TIME) else stored
