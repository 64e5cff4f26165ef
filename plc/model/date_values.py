"""The values of DATE, TOD and DT as ISO text and as Python's objects. None of them has a time zone.

Memory holds nanoseconds: from the start of 1970 for a DATE or a DT, and from midnight for a TOD.
"""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta

from plc.model.datatypes import DATE, DT, TOD, DataType

_SECOND = 10**9
DAY = 86_400 * _SECOND
_EPOCH = datetime(1970, 1, 1)
EXAMPLES = {DATE: "2026-03-29", TOD: "02:00 or 02:00:30.5", DT: "2026-03-29T02:00:00"}
PREFIXES = {
    **dict.fromkeys(("D", "DATE"), DATE),
    **dict.fromkeys(("TOD", "TIME_OF_DAY"), TOD),
    **dict.fromkeys(("DT", "DATE_AND_TIME"), DT),
}
_DATE = r"(?P<year>[0-9]{4})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,2})"
_CLOCK = r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,9}))?)?"
_ZONE = r" ?(?P<zone>Z|[+-][0-9]{2}(?::?[0-9]{2})?)?"
_FORMS = {
    DATE: re.compile(_DATE),
    TOD: re.compile(_CLOCK + _ZONE),
    DT: re.compile(f"{_DATE}(?:[T-]| +){_CLOCK}{_ZONE}"),
}
_NO_ZONE = "has a time zone, and the controller's dates and times are local; leave the zone out"


def written_type(text: str) -> DataType | None:
    """The type that a text such as `02:00` or `DT#2026-03-29-02:00:00` looks like."""
    prefix, mark, _ = text.strip().upper().partition("#")
    if mark:
        return PREFIXES.get(prefix)
    return next((datatype for datatype, form in _FORMS.items() if form.fullmatch(prefix)), None)


def parse_date(text: str, datatype: DataType) -> int:
    """A date alone is also a DT, at midnight. Raises `ValueError` with the reason."""
    written = written_type(text)
    body = text.strip().upper().rpartition("#")[2]
    forms = (_FORMS[each] for each in ([TOD] if datatype == TOD else [DT, DATE]))
    found = next(filter(None, (form.fullmatch(body) for form in forms)), None) if written else None
    if found is None:
        raise ValueError(f"'{text}' is not a {datatype}; write it like {EXAMPLES[datatype]}")
    parts = {"year": "1970", "month": "1", "day": "1"} | found.groupdict("")
    if parts.get("zone"):
        raise ValueError(f"'{text}' {_NO_ZONE}")
    year, month, day, hour, minute, second = (
        int(parts.get(name) or 0) for name in ("year", "month", "day", "hour", "minute", "second")
    )
    try:
        whole = datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise ValueError(f"there is no such {'time of day' if datatype == TOD else 'date'} as '{text}'") from None
    return checked(_nanoseconds(whole) + int(parts.get("fraction", "").ljust(9, "0")), datatype, text)


def from_object(value: date | time, datatype: DataType) -> int:
    """Raises `ValueError` with the reason."""
    if isinstance(value, time) != (datatype == TOD):
        raise ValueError(f"{value!r} is not a value of type {datatype}")
    if isinstance(value, time):
        moment = datetime.combine(_EPOCH, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if moment.tzinfo is not None:
        raise ValueError(f"{value} {_NO_ZONE}")
    return checked(_nanoseconds(moment), datatype, value)


def checked(nanoseconds: int, datatype: DataType, written: object) -> int:
    """Raises `ValueError` unless it is a value of the type."""
    if datatype == TOD and not 0 <= nanoseconds < DAY:
        raise ValueError(f"{written} is not a time of day, which is from 00:00 to before 24:00")
    if not DT.minimum <= nanoseconds <= DT.maximum:
        raise ValueError(f"{written} is outside the range of {datatype}, 1677-09-22 to 2262-04-11")
    if datatype == DATE and nanoseconds % DAY:
        raise ValueError(f"{written} has a time of day, which a DATE cannot hold")
    return nanoseconds


def to_object(nanoseconds: int, datatype: DataType) -> date | time:
    """To the microsecond."""
    moment = _EPOCH + timedelta(microseconds=nanoseconds // 1000)
    return moment.date() if datatype == DATE else moment.time() if datatype == TOD else moment


def format_date(nanoseconds: int, datatype: DataType) -> str:
    """With milliseconds, microseconds or nanoseconds, if it has them."""
    fraction = nanoseconds % _SECOND
    digits = f".{fraction:09}".removesuffix("000").removesuffix("000") if fraction and datatype != DATE else ""
    return to_object(nanoseconds - fraction, datatype).isoformat() + digits


def _nanoseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1) * 1000
