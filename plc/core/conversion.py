"""Carries a value over to a signal that has been declared anew, with another type, other limits or other labels."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from plc.core.declarations import Declaration
from plc.model.datatypes import TIME, Buffer, DataType, Kind, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.values import format_duration, format_value

_MOST_LINES = 100
_ANY_BYTES = "surrogateescape"
_NUMBERS = (Kind.BOOL, Kind.SIGNED, Kind.UNSIGNED, Kind.BITS, Kind.REAL)


class Adjustment(NamedTuple):
    """What became of a value that could not simply be copied. It is put into words outside the scan process."""

    name: str
    old: DataType
    new: DataType
    before: Value = None  # of a scalar
    after: Value = None  # of a scalar; None if it was dropped
    unfit: int = 0  # how many elements the new declaration cannot hold
    rounded: int = 0
    limited: int = 0
    relabelled: int = 0
    cut: int = 0  # elements whose index is gone
    words: str = ""  # in place of all that, what became of a chart

    @property
    def is_dropped(self) -> bool:
        return bool(self.unfit) and self.new.count is None

    @property
    def loses_something(self) -> bool:
        return any((self.unfit, self.rounded, self.limited, self.relabelled, self.cut, self.words))

    def __str__(self) -> str:
        if self.words:
            return self.words
        subject = self.name if self.old == self.new else f"{self.name} ({self.old} is now {self.new})"
        if self.new.count is not None:
            outcomes = (
                (self.limited, "brought within its limits"),
                (self.rounded, "rounded"),
                (self.relabelled, "renumbered"),
                (self.unfit + self.cut, "dropped"),
            )
            told = [f"{count} element{'s' * (count > 1)} {what}" for count, what in outcomes if count]
            return f"{subject} keeps its values" + (f", but for {' and '.join(told)}" if told else "")
        before = _shown(self.before, self.old)
        if self.unfit:
            return f"{subject} cannot hold its old value {before}"
        if not self.loses_something:
            return f"{subject} keeps its value {before}"
        why = "to be within its limits" if self.limited else "to keep its label" if self.relabelled else "by rounding"
        return f"{subject} goes from {before} to {_shown(self.after, self.new)} {why}"


def adjustment_lines(adjustments: Sequence[Adjustment]) -> list[str]:
    """For the log. What loses something comes first, so that a long list of conversions cannot hide it."""
    ordered = sorted(adjustments, key=lambda each: (not each.is_dropped, not each.loses_something))
    lines = [
        f"{'warning: ' * each.loses_something}{'dropped' if each.is_dropped else 'carried over'}: {each}"
        for each in ordered[:_MOST_LINES]
    ]
    if rest := ordered[_MOST_LINES:]:
        losses = sum(each.loses_something for each in rest)
        lines.append(f"{len(rest)} more signals were converted, and {losses} of them lost or changed a value")
    return lines


def _shown(value: Value, datatype: DataType) -> str:
    if datatype.kind is Kind.STRING:
        return f"{value!r:.60}"
    return format_duration(value) if datatype == TIME else format_value(value, datatype)


def can_convert(old: DataType, new: DataType) -> bool:
    """Whether any value of one is a value of the other. A time is no number, since it has a unit."""
    is_same_shape = (old.count is None) == (new.count is None)
    if old.is_date or new.is_date:
        return is_same_shape and (old.name == new.name or (old.name, new.name) == ("DATE", "DT"))
    return is_same_shape and (old.kind is new.kind or (old.kind in _NUMBERS and new.kind in _NUMBERS))


class Carry(Protocol):
    """A step from the old memory to the new that depends on the values."""

    def run(self, old_memory: Buffer, memory: bytearray) -> Adjustment | None: ...


class Conversion(NamedTuple):
    """One signal's way from the old memory to the new. It is planned by name, and run when the values are known."""

    name: str
    old: Declaration
    new: Declaration
    source: int  # the offsets
    target: int

    def run(self, old_memory: Buffer, memory: bytearray) -> Adjustment | None:
        """What does not fit keeps the value that `memory` has."""
        old_type, new_type = self.old.type, self.new.type
        start, values, adjustment = self.fitted(0, _elements(old_type, old_memory, self.source, old_type.length))
        offset = self.target + start * new_type.width
        if adjustment and adjustment.unfit:
            defaults = _elements(new_type, memory, offset, len(values))
            values = [default if value is None else value for value, default in zip(values, defaults, strict=True)]
        memory[offset : offset + len(values) * new_type.width] = _packed(new_type, values)
        return adjustment

    def fitted(self, start: int, values: Sequence[Value]) -> tuple[int, list[Value], Adjustment | None]:
        """For the old elements from position `start`: their new position and values, with None for an unfit one."""
        old, new = self.old, self.new
        skipped, start, count = overlap(old, new, start, len(values))
        kept, tally = list(values[skipped : skipped + count]), _Tally()
        if old.labels != new.labels and old.labels and new.labels:
            kept = _relabelled(kept, old, new, tally)
        if old.type.name != new.type.name:
            kept = _retyped(kept, old.type.element, new.type.element, tally)
        if new.has_other_limits_than(old):
            kept = _limited(kept, new, tally)
        counts = (kept.count(None), tally.rounded, tally.limited, tally.relabelled, len(values) - count)
        if old.type == new.type and not any(counts):
            return start, kept, None
        before, after = (values[0], kept[0]) if new.type.count is None else (None, None)
        return start, kept, Adjustment(self.name, old.type, new.type, before, after, *counts)


def _elements(datatype: DataType, memory: Buffer, offset: int, count: int) -> list[Value]:
    """A string may hold bytes that are not UTF-8, and they must come through unchanged."""
    if datatype.kind is not Kind.STRING:
        return list(struct.unpack_from(f"<{count}{datatype.code}", memory, offset))
    texts = struct.unpack_from(datatype.code * count, memory, offset)
    return [text.partition(b"\0")[0].decode(errors=_ANY_BYTES) for text in texts]


def _packed(datatype: DataType, values: list[Value]) -> bytes:
    if datatype.kind is not Kind.STRING:
        return struct.pack(f"<{len(values)}{datatype.code}", *values)
    return b"".join(text.encode(errors=_ANY_BYTES).ljust(datatype.width, b"\0") for text in values)


def overlap(old: Declaration, new: Declaration, start: int, count: int) -> tuple[int, int, int]:
    """Of `count` old elements from position `start`: how many to skip, where the next one goes, and how many go.

    Elements keep their index. From ARRAY[1..5] to ARRAY[3..9], all five give (2, 0, 3).
    """
    position = start if old.first_index is None else start + old.first_index - (new.first_index or 0)
    first, end = max(position, 0), min(position + count, new.type.length)
    return (first - position, first, end - first) if end > first else (0, 0, 0)


@dataclass
class _Tally:
    rounded: int = 0
    limited: int = 0
    relabelled: int = 0


def _relabelled(values: list[Value], old: Declaration, new: Declaration, tally: _Tally) -> list[Value]:
    """A value follows its label. Where the label is gone, the number stays only if it has been given a fresh one."""
    numbers = {label.casefold(): number for number, label in new.labels}
    known = {label.casefold() for _, label in old.labels}
    renamed = {number for number, label in new.labels if label.casefold() not in known}
    moved = {
        number: numbers.get(label.casefold(), number if number in renamed else None)
        for number, label in set(old.labels) - set(new.labels)
    }
    tally.relabelled = sum(moved.get(value) not in (None, value) for value in values)
    return [moved.get(value, value) for value in values]


def _retyped(values: list[Value], old: DataType, new: DataType, tally: _Tally) -> list[Value]:
    if new.kind is Kind.STRING:
        return [text if new.holds(text) else None for text in values]
    if new.kind is Kind.REAL:
        reals = _as_reals(values, new)
        if reals != values:
            tally.rounded = sum(
                r is not None and r != v and not math.isnan(r) for r, v in zip(reals, values, strict=True)
            )
        return reals
    if old.kind is Kind.REAL:
        values = [int(value) if value is not None and float(value).is_integer() else None for value in values]
    least, most, python_type = new.minimum, new.maximum, bool if new.kind is Kind.BOOL else int
    return [python_type(value) if value is not None and least <= value <= most else None for value in values]


def _as_reals(values: list[Value], new: DataType) -> list[Value]:
    if None not in values:
        try:
            whole = new.array(len(values))
            return list(whole.unpack(whole.pack(values)))
        except OverflowError:  # one is too large for REAL
            pass
    reals = [None if value is None else new.wrap(value) for value in values]
    return [None if r is None or (math.isinf(r) and r != v) else r for r, v in zip(reals, values, strict=True)]


def _limited(values: list[Value], new: Declaration, tally: _Tally) -> list[Value]:
    """NaN is within no limit, and has no nearest one."""
    least = -math.inf if new.minimum is None else new.minimum
    most = math.inf if new.maximum is None else new.maximum
    for place in [place for place, value in enumerate(values) if value is not None and not least <= value <= most]:
        value = values[place]
        values[place] = least if value < least else most if value > most else None
        tally.limited += values[place] is not None
    return values
