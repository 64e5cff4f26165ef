"""Values as people write and read them. Outside the controller, TIME is in milliseconds, and a date is ISO text."""

from __future__ import annotations

import json
import math
import re
import struct
import sys
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

from plc.model import date_values
from plc.model.datatypes import SCALARS, TIME, DataType, Kind, Value
from plc.model.diagnostics import PlcError

MILLISECOND = 1_000_000
SECOND = 1_000_000_000
CONVERTED_KINDS = (Kind.REAL, Kind.TIME)  # users see the other kinds as memory holds them
_LEAST_NORMAL_REAL, _LARGEST_REAL = 2.0**-126, 2.0**128 - 2.0**104
_FROM_ONE_DIGIT = tuple(f"%.{digits}g" for digits in range(1, 10))
_FROM_SIX_DIGITS = _FROM_ONE_DIGIT[5:]
_REAL = struct.Struct("<f")
_NUMBERS = SCALARS.keys() - {"TIME"}
_RANGES = {name: (scalar.minimum, scalar.maximum) for name, scalar in SCALARS.items()}
_UNITS = {
    "d": 86_400 * SECOND,
    "h": 3600 * SECOND,
    "m": 60 * SECOND,
    "s": SECOND,
    "ms": MILLISECOND,
    "us": 1000,
    "ns": 1,
}
_UNIT_SPELLINGS = {"min": "m", "sec": "s", "µs": "us", "μs": "us", "мс": "ms", "с": "s", "мин": "m", "ч": "h"}
_DURATION_PART = re.compile(r"([0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})\s*([^\W\d_]+)\s*")
_BASED = re.compile(r"([+-]?)(?:(2|8|16)#|0(x))([0-9a-f]{1,64})")
_DECIMAL = re.compile(r"[+-]?([0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(e[+-]?[0-9]{1,3})?")
_NOT_FINITE = re.compile(r"[+-]?\.?(inf|nan|infinity)")
_WORD = re.compile(r"[^\s,;\[\]]+")
_QUOTED = re.compile(r""" "(?:[^"\\]|\\.)*+" | '[^']*+' """, re.VERBOSE)
_QUOTED_LIST = re.compile(rf"\s* \[ \s* (?:(?:{_QUOTED.pattern}) \s*+ (?:[,;]\s*+)?)++ \] \s*", re.VERBOSE)
_TRUTHS = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


class BadValue(PlcError, ValueError):
    """A value that its type cannot hold."""


def parse_duration(text: str) -> int:
    """Nanoseconds from `50ms`, `50 ms`, `T#1m30s` or `1.5s`."""
    body = re.sub(r"^l?t(ime)?#", "", text.strip().lower()).replace("_", "")
    sign = -1 if body.startswith("-") else 1
    body = body[1:] if body.startswith(("+", "-")) else body
    if body == "0":
        return 0
    total, position = Fraction(), 0
    while part := _DURATION_PART.match(body, position):
        unit = _UNITS.get(_UNIT_SPELLINGS.get(part[2], part[2]))
        if unit is None:
            break
        total += Fraction(part[1]) * unit
        position = part.end()
    if not body or position < len(body):
        raise BadValue(f"'{text}' is not a time; write it with a unit, such as 50ms, 2s or 1m30s")
    if total > TIME.maximum:
        raise BadValue(f"'{text}' is longer than TIME can hold (292 years)")
    return sign * round(total)


def format_duration(nanoseconds: int) -> str:
    """In the largest unit that needs no fraction, such as `50ms`."""
    unit = next(unit for unit, length in _UNITS.items() if nanoseconds % length == 0) if nanoseconds else "s"
    return f"{nanoseconds // _UNITS[unit]}{unit}"


def is_plain_number(text: str) -> bool:
    """Only digits, as most numbers are."""
    return len(text) < 20 and text.isascii() and text.isdigit()


def parse_number(text: str) -> Fraction | float | None:
    """The exact value of `12`, `-1.5e3`, `16#FF` or `0xFF`; a float for `inf`, `nan` and `-0.0`; else None."""
    if is_plain_number(text):
        return Fraction(int(text))
    body = text.strip().lower().replace("_", "")
    if based := _BASED.fullmatch(body):
        try:
            return Fraction(int(based[1] + based[4], 16 if based[3] else int(based[2])))
        except ValueError:
            return None
    if _DECIMAL.fullmatch(body):
        return Fraction(body) or (-0.0 if body.startswith("-") else Fraction())
    return float(body.replace(".", "")) if _NOT_FINITE.fullmatch(body) else None


def split_typed(text: str) -> tuple[DataType | None, str]:
    """`INT#5` is (INT, "5")."""
    prefix, mark, rest = text.partition("#")
    declared = SCALARS.get(prefix.strip().upper()) if mark else None
    return (declared, rest) if declared else (None, text)


def parse_value(text: str, datatype: DataType) -> Value:
    """A scalar from text, read by its type. A TIME needs its unit."""
    if datatype.kind is Kind.STRING:
        return _fit_string(text, datatype)
    if datatype.kind is Kind.TIME:
        return _date(text, datatype) if datatype.is_date else parse_duration(text)
    body = split_typed(text)[1]
    if datatype.kind is Kind.BOOL:
        truth = _TRUTHS.get(body.strip().lower())
        if truth is None:
            raise BadValue(f"'{text}' is not a BOOL; write true or false")
        return truth
    number = int(body) if is_plain_number(body) else parse_number(body)
    if number is None:
        raise BadValue(f"'{text}' is not a number, which {datatype} needs")
    return _fit_number(number, datatype, text)


def quoted_list(text: str) -> list[str] | None:
    """The elements of `["a b", 'c']`, or None for any other text. Only double quotes have JSON's escapes."""
    if not _QUOTED_LIST.fullmatch(text):
        return None
    try:
        return [json.loads(item, strict=False) if item[0] == '"' else item[1:-1] for item in _QUOTED.findall(text)]
    except ValueError:
        raise BadValue("between double quotes, write a backslash twice, as JSON does") from None


def list_text(items: Sequence[str]) -> str:
    """Their words if those read back as the same elements, and else a list in quotes."""
    words = " ".join(items)
    found = _WORD.findall(words)
    is_plain = found + [""] * (len(items) - len(found)) == list(items)
    return words if is_plain else json.dumps(list(items), ensure_ascii=False)


def setting_text(items: Sequence[str]) -> str:
    """A list as `--set` takes it, for those who are given a parameter's elements one by one."""
    is_plain = all(_WORD.fullmatch(item) and not set(item) & set("'\"") for item in items)
    return f"[{', '.join(items)}]" if is_plain else json.dumps(list(items), ensure_ascii=False)


def from_public(value: object, datatype: DataType) -> Value:
    """Checks a value from Python, JSON, CSV or the command line. A bare number for a TIME is milliseconds."""
    if datatype.count is not None:
        items = (quoted_list(value) or _WORD.findall(value)) if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > datatype.count:
            example = ', such as ["a b", "c"]' * (datatype.kind is Kind.STRING and isinstance(value, str))
            raise BadValue(f"{datatype} takes a list of up to {datatype.count} values{example}")
        return [from_public(item, datatype.element) for item in items] + [datatype.zero] * (datatype.count - len(items))
    if datatype.name == "BOOL" and isinstance(value, bool):
        return value
    if (type(value) is float or type(value) is int) and datatype.name in _NUMBERS:  # as most of a test's writes are
        return _fit_number(value, datatype, value)
    if datatype.kind is Kind.TIME:
        return _date_from_public(value, datatype) if datatype.is_date else _time_from_public(value)
    if isinstance(value, str):
        return parse_value(value, datatype)
    return _fit_number(_plain_number(value, datatype), datatype, value)


def _date_from_public(value: object, datatype: DataType) -> int:
    """A number is milliseconds, as for the dates of Structured Text. Text never is, since `2026` may mean a year."""
    if isinstance(value, str | date | time):
        return _date(value, datatype)
    if isinstance(value, bool) or not isinstance(value, Real | timedelta):
        raise BadValue(f"{value!r} is not a value of type {datatype}")
    try:
        return date_values.checked(_time_from_public(value), datatype, value)
    except ValueError as error:
        raise BadValue(str(error)) from None


def _date(value: str | date | time, datatype: DataType) -> int:
    try:
        if isinstance(value, str):
            return date_values.parse_date(value, datatype)
        return date_values.from_object(value, datatype)
    except ValueError as error:
        raise BadValue(str(error)) from None


def _time_from_public(value: object) -> Value:
    if isinstance(value, timedelta):
        return _fit_number(value // timedelta(microseconds=1) * 1000, TIME, value)
    number = parse_number(value) if isinstance(value, str) else _plain_number(value, TIME)
    if number is None:
        return parse_duration(str(value))
    if -(2**63) < number < 2**63:
        number = round(Fraction(number) * MILLISECOND)
    return _fit_number(number, TIME, value)


def _plain_number(value: object, datatype: DataType) -> float:
    """Other numbers, such as NumPy's, become an int or a float."""
    if datatype.kind is not Kind.STRING:
        if isinstance(value, (int, float)):
            return value
        if isinstance(value, Real):
            return int(value) if isinstance(value, Integral) else float(value)
    raise BadValue(f"{value!r} is not a value of type {datatype}")


def to_public(value: Value, datatype: DataType) -> Value:
    """The value as users see it: TIME in milliseconds, a date as Python's, and a REAL as its shortest decimal."""
    if datatype.count is not None:
        element = datatype.element
        return [to_public(item, element) for item in value] if datatype.kind in CONVERTED_KINDS else list(value)
    if datatype.kind is Kind.TIME:
        if datatype.is_date:
            return date_values.to_object(value, datatype)
        return value / MILLISECOND if value % MILLISECOND else value // MILLISECOND
    return _shortest_decimal(value) if datatype.kind is Kind.REAL and datatype.width == 4 else value


def _shortest_decimal(real: float) -> float:
    """The number with the fewest digits that a REAL stores as this one."""
    if abs(real) <= _LARGEST_REAL:
        # A normal REAL keeps any six digits, so a shorter decimal shows as six with zeros at the end.
        for form in _FROM_SIX_DIGITS if abs(real) >= _LEAST_NORMAL_REAL else _FROM_ONE_DIGIT:
            if _REAL.unpack(_REAL.pack(candidate := float(form % real)))[0] == real:
                return candidate
    return real


def format_value(value: Value, datatype: DataType) -> str:
    """The text of a CSV cell, which `from_public` reads back. An array of strings needs `list_text` for that."""
    if datatype.count is not None:
        return " ".join(format_value(item, datatype.element) for item in value)
    if datatype.is_date:
        return date_values.format_date(value, datatype)
    if datatype.kind is Kind.TIME:
        return f"{Decimal(value).scaleb(-6).normalize():f}"
    return str(int(value) if datatype.kind is Kind.BOOL else to_public(value, datatype))


def spreadsheet_text(text: str) -> str:
    """Users' text for a CSV cell, marked so that a spreadsheet does not run it as a formula."""
    return "'" + text if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else text


def _fit_number(number: Fraction | float, datatype: DataType, written: object) -> Value:
    is_finite = not isinstance(number, float) or math.isfinite(number)
    if datatype.code in "fd":
        fits_a_double = not is_finite or -sys.float_info.max <= number <= sys.float_info.max
        rounded = datatype.wrap(float(number)) if fits_a_double else math.inf
        if is_finite and math.isinf(rounded):
            raise BadValue(f"{written} is too large for {datatype}")
        return rounded
    if not is_finite or number != int(number):
        raise BadValue(f"{written} is not a whole number, which {datatype} needs")
    least, most = _RANGES[datatype.name]
    if not least <= number <= most:
        raise BadValue(f"{written} is outside the range of {datatype}, {least} to {most}")
    return bool(number) if datatype.name == "BOOL" else int(number)


def _fit_string(text: str, datatype: DataType) -> str:
    if "\0" in text or not datatype.holds(text):
        raise BadValue(f"{datatype} holds up to {datatype.capacity} of text, with no zero byte")
    return text.encode(errors="replace").decode()


def parse_endpoint(text: str) -> tuple[str, int]:
    """`HOST:PORT`, with an IPv6 host in brackets. With no host it is loopback."""
    host, _, port = text.strip().rpartition(":")
    if not (port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 65_536):
        raise BadValue(f"'{text}' is not HOST:PORT with a port from 0 to 65535")
    return host.strip("[]") or "127.0.0.1", int(port)


def format_endpoint(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
