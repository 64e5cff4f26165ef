"""What each operation means. The interpreter and constant folding use this; the native code is tested against it.

add sub mul neg abs min max    integers and TIME wrap
div mod                        truncate; 0 for a zero divisor, also for reals
and or xor not                 on BOOL and on integers
shl shr rol ror                the count is any integer; shr fills with zeros; a shift past the width, or by a negative
                               count, gives 0
eq ne lt le gt ge              give BOOL
select                         (condition, if true, if false)
convert                        integers wrap; a real rounds ties to even and saturates, and NaN gives 0; to BOOL means
                               "not zero"; TIME counts as its nanoseconds
bitcast                        the same bytes as another type of the same width
trunc floor sqrt pow and the functions in LIBM    on reals, worked out in double precision
"""

from __future__ import annotations

import ctypes
import math
import operator
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from plc.model.datatypes import DataType, Kind, Value

# The number of arguments of each C function that the code may call.
LIBM = dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "log10"), 1) | {"pow": 2, "atan2": 2}
COMPARISONS = frozenset(("eq", "ne", "lt", "le", "gt", "ge"))
SHIFTS = frozenset(("shl", "shr", "rol", "ror"))

_PLAIN: dict[str, Callable[..., Value]] = {
    **{name: getattr(operator, name) for name in (*COMPARISONS, "add", "sub", "mul", "neg", "abs", "xor")},
    "and": operator.and_,
    "or": operator.or_,
    "min": lambda first, second: second if second < first else first,
    "max": lambda first, second: second if second > first else first,
    "select": lambda condition, chosen, other: chosen if condition else other,
    "sqrt": lambda number: math.nan if number < 0 else math.sqrt(number),
}
NAMES = frozenset((*_PLAIN, *LIBM, *SHIFTS, "div", "mod", "not", "convert", "bitcast", "trunc", "floor"))


@cache
def c_function(name: str) -> Any:
    """A function on doubles from the system's maths library."""
    try:
        function = getattr(ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None), name)
    except AttributeError:
        from ctypes.util import find_library

        function = getattr(ctypes.CDLL(find_library("m")), name)
    function.restype = ctypes.c_double
    return function


def evaluate(name: str, result: DataType, operand: DataType, args: Sequence[Value]) -> Value:
    """`operand` is the type of the first argument."""
    if name in _PLAIN:
        return result.wrap(_PLAIN[name](*args))
    if name == "convert":
        return _convert(args[0], operand, result)
    if name == "not":
        return not args[0] if result.kind is Kind.BOOL else result.wrap(~args[0])
    if name in ("div", "mod"):
        return result.wrap(_divide(name, result, *args))
    if name in SHIFTS:
        return result.wrap(_shift(name, result.bits, *args))
    if name == "bitcast":
        return result.unpack(operand.pack(args[0]))
    return result.wrap(c_function(name)(*map(ctypes.c_double, args)))


def _divide(name: str, datatype: DataType, dividend: Value, divisor: Value) -> Value:
    if divisor == 0:
        return 0
    if datatype.kind is Kind.REAL:
        return dividend / divisor if name == "div" else c_function("fmod")(*map(ctypes.c_double, (dividend, divisor)))
    quotient = abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)
    return quotient if name == "div" else dividend - quotient * divisor


def _shift(name: str, bits: int, value: int, count: int) -> int:
    value %= 1 << bits
    if name in ("rol", "ror"):
        left = (count if name == "rol" else -count) % bits
        return value << left | value >> bits - left
    if not 0 <= count < bits:
        return 0
    return value << count if name == "shl" else value >> count


def _convert(value: Value, source: DataType, target: DataType) -> Value:
    if source.kind is Kind.REAL and target.kind not in (Kind.REAL, Kind.BOOL):
        return 0 if math.isnan(value) else round(min(max(value, target.minimum), target.maximum))
    if target.kind is Kind.REAL and source.kind is not Kind.REAL and target.width == 4:
        # Rounding to a double first would round twice; a sticky low bit keeps the second rounding right.
        dropped = max(0, abs(value).bit_length() - 53)
        kept = abs(value) >> dropped | (abs(value) % (1 << dropped) != 0)
        value = math.copysign(kept << dropped, value)
    return target.wrap(value)
