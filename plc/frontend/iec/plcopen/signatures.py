"""How the type of a standard function's result follows from its inputs. Names are in capitals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce

from plc.model.datatypes import SCALARS, Kind, common_type

# A bare number suits whatever it meets.
WHOLE, FRACTION = "ANY_INT", "ANY_REAL"
UNSETTLED = (None, WHOLE, FRACTION)

COMPARISONS = ("GT", "GE", "EQ", "LE", "LT", "NE")
LOGIC = ("AND", "OR", "XOR", "NOT")
_REAL_FUNCTIONS = ("SQRT", "LN", "LOG", "EXP", "EXPT", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN")
_MOMENTS = ("DT", "DATE_AND_TIME", "TOD", "TIME_OF_DAY", "DATE")
_RESULTS = {
    **dict.fromkeys(COMPARISONS, "BOOL"),
    **dict.fromkeys(("LEFT", "RIGHT", "MID", "CONCAT", "INSERT", "DELETE", "REPLACE"), "STRING"),
    **dict.fromkeys(("LEN", "FIND", "TRUNC_INT"), "INT"),
    **dict.fromkeys(("TRUNC", "SIZEOF"), WHOLE),
    **dict.fromkeys(("TIME", "ADD_TIME", "SUB_TIME", "MULTIME", "MUL_TIME", "DIVTIME", "DIV_TIME"), "TIME"),
    **dict.fromkeys(("SUB_DATE_DATE", "SUB_TOD_TOD", "SUB_DT_DT"), "TIME"),
    **dict.fromkeys(("ADD_TOD_TIME", "SUB_TOD_TIME"), "TOD"),
    **dict.fromkeys(("ADD_DT_TIME", "SUB_DT_TIME", "CONCAT_DATE_TOD"), "DT"),
}
_BCD = {"USINT": "BYTE", "UINT": "WORD", "UDINT": "DWORD", "ULINT": "LWORD"}
_CONVERSION = re.compile(r"(?:(\w+?)_)?(?:BCD_)?(?:TO|TRUNC)_(?:BCD_)?(\w+)")


def shares_type(function: str, position: int) -> bool:
    """Whether an input has the type that the function works in. A selector or a count does not."""
    if function in ("SEL", "MUX"):
        return position > 0
    if function in ("SHL", "SHR", "ROL", "ROR", "EXPT"):
        return position == 0
    return function in COMPARISONS or not (function in _RESULTS or _CONVERSION.fullmatch(function))


def input_type(function: str, position: int) -> str | None:
    """The type of an input that always has the same one."""
    if function == "SEL" and position == 0:
        return "BOOL"
    conversion = _CONVERSION.fullmatch(function)
    return conversion[1] if conversion and conversion[1] in SCALARS else None


def result_type(function: str, inputs: Sequence[str | None]) -> str | None:
    if function in _RESULTS:
        return _RESULTS[function]
    if conversion := _CONVERSION.fullmatch(function):
        return _BCD.get(conversion[1], "WORD") if conversion[2] == "BCD" else conversion[2]
    if (typed := function.partition("_")[2]) in SCALARS:  # ADD_INT
        return "BOOL" if function.startswith(COMPARISONS) else typed
    shared = [each for position, each in enumerate(inputs) if shares_type(function, position)]
    if function == "SUB" and shared and all(each in _MOMENTS for each in shared):
        return "TIME"
    found = common(shared)
    if function in _REAL_FUNCTIONS and found not in ("REAL", "LREAL"):
        return FRACTION if found in UNSETTLED else "REAL"
    return found


def common(datatypes: Sequence[str | None]) -> str | None:
    settled = [each for each in datatypes if each and each not in UNSETTLED]
    if not settled:
        return next((each for each in (FRACTION, WHOLE) if each in datatypes), None)
    widest = reduce(_wider, settled)
    return "REAL" if FRACTION in datatypes and widest in SCALARS and SCALARS[widest].is_integer else widest


def _wider(first: str, second: str) -> str:
    if first not in SCALARS or second not in SCALARS:
        return first
    pair = SCALARS[first], SCALARS[second]
    if wide := common_type(*pair):
        return wide.name
    return max(pair, key=lambda each: (each.kind is Kind.TIME, each.kind is Kind.REAL, each.width)).name
