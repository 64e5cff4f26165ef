"""One value on a remote device: where it is, and what its registers mean."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from plc.core.registers import codec
from plc.core.registers.pdus import Extent
from plc.model.datatypes import UINT, DataType, Kind, Quality, Value
from plc.model.program import Device, FieldPoint, Interface, Tag, register_count
from plc.model.values import MILLISECOND, BadValue


class Reading(NamedTuple):
    value: Value  # None holds the last one
    quality: Quality


@dataclass(frozen=True, eq=False)
class Point:
    """A tag, or one element of it. Data is one byte for a bit, and two bytes a register."""

    whole: Tag
    position: int  # in `whole`
    tag: Tag  # the element
    field: FieldPoint
    extent: Extent
    device: Device

    def lost(self) -> Reading:
        substitute = self.field.substitute
        return Reading(None if substitute is None else self.limited(substitute), Quality.BAD)

    def read(self, data: bytes) -> Reading:
        """A value past what the tag can hold becomes the nearest that it can, and uncertain."""
        try:
            number = self._scaled(self._raw(data))
        except BadValue:
            return self.lost()
        value, fits = _nearest(number, self.tag.type)
        if not (math.isfinite(number) and math.isfinite(value)):
            return self.lost()
        limited = self.limited(value)
        return Reading(limited, Quality.GOOD if fits and limited == value else Quality.UNCERTAIN)

    def data(self, value: Value, within_span: bool) -> bytes:
        """A value past what the wire's type can hold, or with `within_span` past `raw`, is sent as the nearest end."""
        wire, raw, scaled = self.field.type, self.field.raw, self.field.scaled
        number = _number(value, self.tag.type)
        if raw and scaled:
            number = _map(number, scaled, raw)
            number = min(max(number, min(raw)), max(raw)) if within_span else number
        sent = _nearest(number, wire)[0]
        return bytes([sent]) if self.extent.table.is_bits else codec.encode(sent, wire, self.device)

    def _raw(self, data: bytes) -> float:
        wire = self.field.type
        if self.extent.table.is_bits:
            return data[0]
        if wire.kind is Kind.BOOL:
            return bool(codec.decode(data, UINT, self.device))
        return _number(codec.decode(data, wire, self.device), wire)

    def _scaled(self, number: float) -> float:
        return _map(number, self.field.raw, self.field.scaled) if self.field.raw and self.field.scaled else number

    def limited(self, value: Value) -> Value:
        if self.tag.minimum is not None and value < self.tag.minimum:
            return self.tag.minimum
        return self.tag.maximum if self.tag.maximum is not None and value > self.tag.maximum else value


def points_of(interface: Interface, device: Device) -> list[Point]:
    points = []
    for tag in interface.tags:
        if (field := tag.field) and field.device == device.name:
            size = register_count(field.type)
            for position, element in enumerate(tag.elements()):
                extent = Extent(field.address.table, field.address.start + position * size, size)
                points.append(Point(tag, position, element, field, extent, device))
    return points


def _map(number: float, source: tuple[float, float], target: tuple[float, float]) -> float:
    """Exact at both ends, so that a full-scale reading is not past the tag's limit."""
    if number == source[1]:
        return target[1]
    return target[0] + (number - source[0]) * (target[1] - target[0]) / (source[1] - source[0])


def _number(value: Value, datatype: DataType) -> float:
    """Scaling sees a TIME as milliseconds."""
    number: float = value / MILLISECOND if datatype.kind is Kind.TIME else value
    return number


def _nearest(number: float, datatype: DataType) -> tuple[Value, bool]:
    """The type's value for a number, and whether the number is within the type's range."""
    if datatype.kind in (Kind.BOOL, Kind.REAL):
        value = datatype.wrap(number)
        return value, math.isfinite(value)
    number = number * MILLISECOND if datatype.kind is Kind.TIME else number
    whole = round(number) if math.isfinite(number) else number
    value = min(max(whole, datatype.minimum), datatype.maximum)
    return value, value == whole
