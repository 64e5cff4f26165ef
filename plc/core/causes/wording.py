"""Values and times as an explanation shows them."""

from __future__ import annotations

import math
from decimal import Decimal

from plc.core.causes.cells import Aspect, Cell
from plc.model.datatypes import DataType, Kind, Quality, Value
from plc.model.program import Program, Signal, Tag
from plc.model.values import MILLISECOND, SECOND, format_value, to_public

_MOST_ELEMENTS = 8
_LONGEST_TEXT = 80


def duration_text(nanoseconds: int) -> str:
    """Such as `50ms`, `2.5s` or `1h 2m 3s`."""
    sign, left = "-" * (nanoseconds < 0), abs(nanoseconds)
    if 0 < left < SECOND:
        return f"{sign}{(Decimal(left) / MILLISECOND).normalize():f}ms"
    minutes, left = divmod(left, 60 * SECOND)
    parts = zip((*map(Decimal, divmod(minutes, 60)), (Decimal(left) / SECOND).normalize()), "hms", strict=True)
    return sign + (" ".join(f"{count:f}{unit}" for count, unit in parts if count) or "0s")


def json_value(value: Value, datatype: DataType) -> Value:
    """As clients see it, but a text for a date, an infinity or a NaN, which JSON does not have."""
    if datatype.count is not None:
        return [json_value(each, datatype.element) for each in value]
    is_text = datatype.is_date or (datatype.kind is Kind.REAL and not math.isfinite(value))
    return format_value(value, datatype) if is_text else to_public(value, datatype)


def plain_text(value: Value, datatype: DataType) -> str:
    if datatype.kind is Kind.BOOL:
        return "true" if value else "false"
    if datatype.kind is Kind.STRING:
        return f"'{value if len(value) <= _LONGEST_TEXT else value[: _LONGEST_TEXT - 1] + '…'}'"
    if datatype.kind is Kind.TIME and not datatype.is_date:
        return duration_text(value)
    if datatype.kind is Kind.BITS:
        return f"16#{value:0{2 * datatype.width}X}"
    return format_value(value, datatype).removesuffix(".0")


def signal_text(program: Program, signal: Signal, value: Value) -> str:
    """With the name of an enumeration's value, and with a tag's unit."""
    values = [value] if signal.type.count is None else value
    texts = [
        program.value_name(signal, each) or plain_text(each, signal.type.element) for each in values[:_MOST_ELEMENTS]
    ]
    text = texts[0] if signal.type.count is None else f"[{', '.join(texts)}{', …' * (len(values) > len(texts))}]"
    return f"{text} {signal.unit}" if isinstance(signal, Tag) and signal.unit else text


def cell_text(program: Program, cell: Cell, value: Value) -> str:
    if cell.aspect is Aspect.QUALITY:
        return Quality(value).label
    return signal_text(program, cell.signal, value) if cell.bit is None else plain_text(value, cell.type)


def by(client: str) -> str:
    return f" by {client}" if client else ""
