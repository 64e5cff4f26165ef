"""One value on a remote device: where it is, and what its registers mean."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

from plc.core.registers import codec
from plc.core.registers.conversion import Conversion, conversion
from plc.core.registers.pdus import Extent
from plc.model import date_values
from plc.model.datatypes import UINT, DataType, Kind, Quality, Value
from plc.model.lazy_dataclasses import dataclass
from plc.model.program import Address, Device, FieldPoint, Interface, Tag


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

    @property
    def address(self) -> Address:
        bit = None if self.field.address.bit is None else self.field.address.plus(self.position).bit
        return Address(self.extent.table, self.extent.start, bit)

    @property
    def is_on_change(self) -> bool:
        return self.device.on_change if self.field.on_change is None else self.field.on_change

    @cached_property
    def mask(self) -> int:
        """For a bit of a register, that bit among the register's 16 as they are sent. For any other point, 0."""
        bit = self.address.bit
        return 0 if bit is None else codec.bit_mask(bit, self._order)

    @property
    def _order(self) -> codec.Order:
        return self.field.order or self.device

    @cached_property
    def _conversion(self) -> Conversion | None:
        encoding = self.field.encoding
        is_needed = encoding.is_scaled or encoding.type.kind is Kind.STRING
        return conversion(self.tag.type, encoding, self._order) if is_needed else None

    def lost(self) -> Reading:
        substitute = self.field.substitute
        return Reading(None if substitute is None else self.limited(substitute), Quality.BAD)

    def read(self, data: bytes) -> Reading:
        """A value past what the tag can hold becomes the nearest that it can, and uncertain."""
        try:
            value, quality = self._conversion.value(data) if self._conversion else self._value(data)
            if self.tag.type.is_date:
                date_values.checked(value, self.tag.type, value)
        except ValueError:
            return self.lost()
        if quality is Quality.BAD or (isinstance(value, float) and not math.isfinite(value)):
            return self.lost()
        limited = self.limited(value)
        return Reading(limited, quality if limited == value else Quality.UNCERTAIN)

    def _value(self, data: bytes) -> tuple[Value, Quality]:
        number = self._scaled(self._raw(data))
        value, fits = _nearest(number, self.tag.type)
        return value, Quality.GOOD if fits else Quality.UNCERTAIN if math.isfinite(number) else Quality.BAD

    def data(self, value: Value, within_span: bool) -> bytes:
        """A value past what the wire's type can hold, or with `within_span` past `raw`, is sent as the nearest end."""
        if self.mask:
            return (self.mask if value else 0).to_bytes(2)
        if self._conversion:
            return self._conversion.data(value)[0]
        wire, raw, scaled = self.field.type, self.field.raw, self.field.scaled
        number = _number(value, self.tag.type)
        if raw and scaled:
            number = _map(number, scaled, raw)
            number = min(max(number, min(raw)), max(raw)) if within_span else number
        sent = _nearest(number, wire)[0]
        return bytes([sent]) if self.extent.table.is_bits else codec.encode(sent, wire, self._order)

    def _raw(self, data: bytes) -> float:
        wire = self.field.type
        if self.extent.table.is_bits:
            return data[0]
        if self.mask:
            return bool(int.from_bytes(data) & self.mask)
        if wire.kind is Kind.BOOL:
            return bool(codec.decode(data, UINT, self._order))
        return _number(codec.decode(data, wire, self._order), wire)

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
            size = field.encoding.registers
            for position, element in enumerate(tag.elements()):
                extent = Extent(field.address.table, field.address.plus(position * size).start, size)
                points.append(Point(tag, position, element, field, extent, device))
    return points


def is_nan(value: Value) -> bool:
    """For a value of any type, even a string."""
    return isinstance(value, float) and math.isnan(value)


def _map(number: float, source: tuple[float, float], target: tuple[float, float]) -> float:
    """Exact at both ends, so that a full-scale reading is not past the tag's limit."""
    if number == source[1]:
        return target[1]
    return target[0] + (number - source[0]) * (target[1] - target[0]) / (source[1] - source[0])


def _number(value: Value, datatype: DataType) -> float:
    """Scaling sees a time or a date in its unit on the wire."""
    number: float = value / codec.time_unit(datatype) if datatype.kind is Kind.TIME else value
    return number


def _nearest(number: float, datatype: DataType) -> tuple[Value, bool]:
    """The type's value for a number, and whether the number is within the type's range."""
    if datatype.kind in (Kind.BOOL, Kind.REAL):
        value = datatype.wrap(number)
        return value, math.isfinite(value)
    number = number * codec.time_unit(datatype) if datatype.kind is Kind.TIME else number
    whole = round(number) if math.isfinite(number) else number
    value = min(max(whole, datatype.minimum), datatype.maximum)
    return value, value == whole
