"""Converts between a tag's values and what stands for them on the wire: another type, a scale and an offset.

The arithmetic is exact, on the scale and offset as the decimals that the user wrote, and rounds once. With a scale of
0.1, the raw 3 is therefore 0.3 and not 0.30000000000000004, which a `max` of 0.3 would refuse.
"""

from __future__ import annotations

import math
import struct
import sys
from fractions import Fraction
from functools import lru_cache

from plc.core.registers import codec
from plc.model.datatypes import DataType, Kind, Quality, Value
from plc.model.program import Encoding
from plc.model.values import BadValue

_LARGEST_REALS = {4: (2 - 2**-23) * 2.0**127, 8: sys.float_info.max}


class Conversion:
    """For one element. Each direction also gives a quality: uncertain if the result is only the nearest that its type
    can hold, and bad if it means nothing."""

    def __init__(self, element: DataType, encoding: Encoding, order: codec.Order) -> None:
        self._element, self._size = element, 2 * encoding.registers
        self._wire = codec.carrier_of(encoding.type) if encoding.type.kind is Kind.TIME else encoding.type
        self._order = encoding.order or order
        self._is_text, self._is_time = element.kind is Kind.STRING, element.kind is Kind.TIME
        self._is_scaled = encoding.is_scaled or self._is_time
        scale, offset = (
            Fraction(repr(number)) * (codec.time_unit(element) if self._is_time else 1)
            for number in (encoding.scale, encoding.offset)
        )
        self._to_value, self._to_raw = _Line(scale, offset), _Line(1 / scale, -offset / scale)
        self._whole_packer = None if self._is_text else _whole_packer(self._wire, self._order)

    def data(self, value: Value) -> tuple[bytes, Quality]:
        if self._is_text:
            whole = value.encode()
            text = whole[: self._wire.width - 1].decode(errors="ignore").encode()
            quality = Quality.GOOD if text == whole else Quality.UNCERTAIN
            return codec.arrange_text(text.ljust(self._size, b"\0"), self._order), quality
        raw, quality = self._converted(value, self._to_raw, self._wire, truncates=self._is_time)
        return codec.encode(raw, self._wire, self._order), quality

    def data_of_memory(self, memory: bytes) -> bytes:
        """The same as `data`, with a short cut for the usual case: a finite number whose raw value fits an integer."""
        value = self._element.unpack(memory)
        if self._whole_packer:
            try:
                return self._whole_packer.pack(self._to_raw.whole(value, self._is_time))
            except (OverflowError, ValueError, struct.error):
                pass
        return self.data(value)[0]

    def value(self, data: bytes) -> tuple[Value, Quality]:
        """Raises `BadValue` where a register holds more than its 8-bit or BOOL wire type can."""
        if self._is_text:
            whole = self._text(data)
            text = whole.decode(errors="replace").replace("\ufffd", "?").encode()
            text = whole if _is_utf8(whole) else text
            kept = text[: self._element.width - 1].decode(errors="ignore")[: self._element.characters]
            return kept, Quality.GOOD if kept.encode() == whole else Quality.UNCERTAIN
        return self._converted(codec.decode(data, self._wire, self._order), self._to_value, self._element)

    def written(self, data: bytes) -> Value:
        """What a client means by this data. Raises `BadValue` if the tag's type cannot hold that."""
        value, quality = self.value(data)
        if not self._is_text:
            if quality is not Quality.GOOD:
                raw = codec.decode(data, self._wire, self._order)
                raise BadValue(f"the raw value {raw} stands for a value that {self._element} cannot hold")
        elif not _is_utf8(self._text(data)):
            raise BadValue("the text is not UTF-8")
        elif len(self._text(data)) >= (width := min(self._element.width, self._wire.width)):
            raise BadValue(f"it holds up to {width - 1} bytes")
        elif quality is not Quality.GOOD:
            raise BadValue(f"it holds up to {self._element.capacity}")
        return value

    def _text(self, data: bytes) -> bytes:
        return codec.arrange_text(data, self._order).partition(b"\0")[0]

    def _converted(self, number: float, line: _Line, to: DataType, truncates: bool = False) -> tuple[Value, Quality]:
        is_real = to.kind is Kind.REAL
        if not math.isfinite(number):
            number = number if line.slope > 0 else -number
            if is_real:
                return number, Quality.GOOD
            return (to.wrap(0), Quality.BAD) if math.isnan(number) else _saturated(number, to)
        if is_real:
            try:
                real = to.wrap(line.real(number) if self._is_scaled else float(number))
            except OverflowError:
                real = math.inf if line.whole(number, truncates=True) > 0 else -math.inf
            if math.isfinite(real):
                return real, Quality.GOOD
            return math.copysign(_LARGEST_REALS[to.width], real), Quality.UNCERTAIN
        return _saturated(line.whole(number, truncates), to)


@lru_cache(maxsize=1024)  # the tags of a map, and the members of a system, mostly share a few encodings
def conversion(element: DataType, encoding: Encoding, order: codec.Order) -> Conversion:
    return Conversion(element, encoding, order)


class _Line:
    """y = (x × slope + intercept) / divisor, in whole numbers, which are ten times quicker than fractions."""

    def __init__(self, slope: Fraction, intercept: Fraction) -> None:
        self._divisor = slope.denominator * intercept.denominator
        self.slope, self._intercept = int(slope * self._divisor), int(intercept * self._divisor)

    def _ratio(self, number: float) -> tuple[int, int]:
        above, below = number.as_integer_ratio()
        return above * self.slope + below * self._intercept, below * self._divisor

    def real(self, number: float) -> float:
        above, below = self._ratio(number)
        return above / below

    def whole(self, number: float, truncates: bool) -> int:
        """The nearest whole number, with ties to even, or else the next one towards zero."""
        above, below = self._ratio(number)
        floor, rest = divmod(above, below)
        if truncates:
            return floor + (floor < 0 < rest)
        return floor + (2 * rest > below or (2 * rest == below and floor % 2 == 1))


def _whole_packer(wire: DataType, order: codec.Order) -> struct.Struct | None:
    """For an integer that fills its registers, and whose bytes are sent in one of the two plain orders."""
    if wire.width < 2 or wire.code not in "hHiIqQ":
        return None
    rising = list(range(wire.width))
    prefix = {tuple(rising): ">", tuple(rising[::-1]): "<"}.get(tuple(codec.arrange(rising, order)))
    return struct.Struct(prefix + wire.code) if prefix else None


def _saturated(number: float, datatype: DataType) -> tuple[Value, Quality]:
    nearest = min(max(number, datatype.minimum), datatype.maximum)
    value = bool(nearest) if datatype.kind is Kind.BOOL else nearest
    return value, Quality.GOOD if nearest == number else Quality.UNCERTAIN


def _is_utf8(text: bytes) -> bool:
    return text.decode(errors="ignore").encode() == text
