"""The range of an integer operation's result, from the ranges of its operands."""

from __future__ import annotations

from collections.abc import Sequence

from plc.backend.smt.terms import full_range
from plc.model.datatypes import DataType

Bounds = tuple[int, int]


def bounds_of(name: str, result: DataType, operands: Sequence[Bounds]) -> Bounds:
    """The operands are integers or BOOLs. A result that may wrap has the whole range of its type."""
    whole = full_range(result)
    found = _unwrapped(name, result, operands)
    return found if found and whole[0] <= found[0] and found[1] <= whole[1] else whole


def _unwrapped(name: str, result: DataType, operands: Sequence[Bounds]) -> Bounds | None:
    (low, high), (other_low, other_high) = operands[0], operands[-1]
    largest = max(-low, high)
    match name:
        case "select":
            return min(operands[1][0], other_low), max(operands[1][1], other_high)
        case "convert":
            return low, high
        case "add":
            return low + other_low, high + other_high
        case "sub":
            return low - other_high, high - other_low
        case "neg":
            return -high, -low
        case "abs":
            return max(low, -high, 0), largest
        case "mul":
            products = [first * second for first in (low, high) for second in (other_low, other_high)]
            return min(products), max(products)
        case "min":
            return min(low, other_low), min(high, other_high)
        case "max":
            return max(low, other_low), max(high, other_high)
        case "div" if other_low > 0:
            quotients = [_truncated(first, second) for first in (low, high) for second in (other_low, other_high)]
            return min(quotients), max(quotients)
        case "div":
            return (0, high) if min(low, other_low) >= 0 else (-largest, largest)
        case "mod":
            below_divisor = max(-other_low - 1, other_high - 1, 0)
            return max(min(low, 0), -below_divisor), min(max(high, 0), below_divisor)
        case "and" if max(low, other_low) >= 0:
            return 0, min(top for bottom, top in operands if bottom >= 0)
        case "or" | "xor" if min(low, other_low) >= 0:
            return 0, (1 << max(high, other_high).bit_length()) - 1
        case "shr" if low >= 0:
            return 0, high >> min(max(other_low, 0), result.bits)
        case "shl" if low >= 0 and other_high < result.bits:
            return 0, high << max(other_high, 0)
    return None


def _truncated(dividend: int, divisor: int) -> int:
    return dividend // divisor if dividend >= 0 else -(-dividend // divisor)
