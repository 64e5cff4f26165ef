"""Values as Modbus registers and bits. A value is as memory holds it, so a TIME is in nanoseconds."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import TypeVar

from plc.model.datatypes import DINT, INT, UDINT, UINT, DataType, Kind, Value
from plc.model.program import ByteOrder, Device, ModbusSettings, register_count
from plc.model.values import MILLISECOND, SECOND, BadValue

Order = ModbusSettings | Device | ByteOrder  # each says which word and which byte go first
_Item = TypeVar("_Item")


def arrange(big_endian: Sequence[_Item], order: Order) -> list[_Item]:
    """Puts the bytes of one number in the order in which they are sent. Arranging them again restores them.

    01 02 03 04 becomes 03 04 01 02 with the low word first, and 02 01 04 03 with the low byte first.
    """
    words = [big_endian[at : at + 2] for at in range(0, len(big_endian), 2)]
    if order.low_word_first:
        words.reverse()
    if len(words) == 4 and isinstance(order, ByteOrder) and order.swaps_halves:
        words = words[2:] + words[:2]
    return [byte for word in words for byte in (word[::-1] if order.low_byte_first else word)]


def encode(value: Value, datatype: DataType, order: Order) -> bytes:
    """Two bytes a register. A time or a date past 32 bits shows as the nearest that fits."""
    if datatype.count is not None:
        return b"".join(encode(item, datatype.element, order) for item in value)
    if datatype.kind is Kind.STRING:
        return arrange_text(datatype.pack(value).ljust(2 * register_count(datatype), b"\0"), order)
    if datatype.kind is Kind.TIME:
        units = abs(value) // time_unit(datatype) * (-1 if value < 0 else 1)
        value = min(max(units, carrier_of(datatype).minimum), carrier_of(datatype).maximum)
    return bytes(arrange(struct.pack(">" + carrier_of(datatype).code, value), order))


def decode(data: bytes, datatype: DataType, order: Order) -> Value:
    """Raises `BadValue` where a register holds more than a BOOL or an 8-bit type can."""
    element = datatype.element
    size = 2 * register_count(element)
    pieces = (data[at : at + size] for at in range(0, len(data), size))
    if element.kind is Kind.STRING:
        values = [_decode_text(arrange_text(piece, order).partition(b"\0")[0], element) for piece in pieces]
    elif order.low_word_first or order.low_byte_first or isinstance(order, ByteOrder):
        values = _decode_numbers(b"".join(bytes(arrange(piece, order)) for piece in pieces), element)
    else:
        values = _decode_numbers(data, element)
    return values[0] if datatype.count is None else values


def bit_mask(bit: int, order: Order) -> int:
    """That bit of a register's value, among the register's 16 bits as they are sent."""
    return 1 << (bit ^ 8 if order.low_byte_first else bit)


def to_registers(data: bytes) -> list[int]:
    return list(struct.unpack(f">{len(data) // 2}H", data))


def from_registers(registers: Sequence[int]) -> bytes:
    return struct.pack(f">{len(registers)}H", *registers)


def time_unit(datatype: DataType) -> int:
    """A DATE or a DT travels as seconds since the start of 1970, and a TIME or a TOD as milliseconds."""
    return SECOND if datatype.name in ("DATE", "DT") else MILLISECOND


def carrier_of(datatype: DataType) -> DataType:
    """The type of whole registers that stands for a scalar on the wire."""
    if datatype.kind is Kind.TIME:
        return UDINT if time_unit(datatype) == SECOND else DINT
    if datatype.width == 1:
        return INT if datatype.is_signed else UINT
    return datatype


def arrange_text(data: bytes, order: Order) -> bytes:
    """Text has no high word, so only the byte order applies."""
    return bytes(data[at ^ 1] for at in range(len(data))) if order.low_byte_first else data


def _decode_numbers(big_endian: bytes, datatype: DataType) -> list[Value]:
    carrier = carrier_of(datatype)
    numbers = list(struct.unpack(f">{len(big_endian) // carrier.width}{carrier.code}", big_endian))
    if datatype.kind is Kind.TIME:
        return [number * time_unit(datatype) for number in numbers]
    for number in numbers if datatype.width == 1 else ():
        if not datatype.minimum <= number <= datatype.maximum:
            raise BadValue(f"{number} is outside the range of {datatype}, {datatype.minimum} to {datatype.maximum}")
    return list(map(bool, numbers)) if datatype.kind is Kind.BOOL else numbers


def _decode_text(text: bytes, datatype: DataType) -> str:
    if len(text) >= datatype.width:
        raise BadValue(f"{datatype} holds up to {datatype.width - 1} bytes")
    try:
        return text.decode()
    except UnicodeDecodeError:
        raise BadValue("the text is not UTF-8") from None
