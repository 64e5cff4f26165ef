"""DATE and DT as Python's datetime. Memory holds nanoseconds from the start of 1970, which is taken as UTC."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

from plc.model.date_values import DAY as DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_datetime(nanoseconds: int) -> datetime:
    return _EPOCH + timedelta(microseconds=nanoseconds // 1000)


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1) * 1000
