"""Pieces that the steps of the process blocks share."""

from typing import Any

from plc.library.blocks.define import BAD, convert, quality
from plc.model.datatypes import LREAL
from plc.model.values import SECOND


def seconds(time: Any) -> Any:
    return convert(time, LREAL) / SECOND


def finite(number: Any) -> Any:
    return number - number == 0


def clamped(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


def input_quality(number: Any) -> Any:
    return quality(number) if finite(number) else BAD
