"""The conversions: A_TO_B, TO_B, and those to and from BCD."""

from __future__ import annotations

import re
from functools import partial

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.literals import DAY, SECOND
from plc.frontend.iec.lowering.rules import Mismatch, coerce
from plc.frontend.iec.lowering.values import Value, cast
from plc.frontend.iec.standard import text_routines
from plc.frontend.iec.standard.function import Context, Function
from plc.frontend.iec.standard.numeric import integer, truncate
from plc.frontend.iec.types import DATE, DT, TIME, TOD, Scalar, Text
from plc.model import datatypes
from plc.model.values import MILLISECOND

_NAME = re.compile(r"(?:(\w+?)_)??(BCD_TO|TO_BCD|TO|TRUNC)(?:_(\w+))?")
_TYPES: dict[str, Scalar | Text] = {
    **types.ELEMENTARY,
    "STRING": types.text(80),
    "WSTRING": types.text(80),
    "CHAR": types.CHAR,
}
_IN_NANOSECONDS = re.compile(r"(^|_)L(TIME|DATE|TOD|DT)")


def find_conversion(name: str) -> Function | None:
    if name in ("TO_BCD", "BCD_TO"):
        return None
    for match in (_NAME.fullmatch(name), re.fullmatch(r"(\w+)_(TO)_(\w+)", name)):
        if match and (match[1] is None or match[1] in (*_TYPES, "ANY")):
            source, target = _TYPES.get(match[1] or ""), _TYPES.get(match[3] or "")
            if target is None and (match[2], match[3]) == ("TO_BCD", None):
                target = types.ANY_INT
            if target is not None and (match[2] == "TO" or (isinstance(target, Scalar) and target.is_integer)):
                return Function(partial(_convert, match[2], source, target))
    return None


def _convert(how: str, source: Scalar | Text | None, target: Scalar | Text, call: Context, value: Value) -> Value:
    if isinstance(source, Scalar) and isinstance(value.type, Scalar) and source.is_integer and value.type.is_integer:
        # INT_TO_REAL(a * b) reads the product as an INT.
        value = Value(source, cast(value.expr, source.data), value.quality)
    elif source is not None:
        value = coerce(value, source)
    if not isinstance(value.type, Scalar | Text):
        raise Mismatch(f"{call.name} cannot take {value.type.name}")
    is_character = (source or value.type) is types.CHAR and isinstance(target, Scalar) and target.is_integer
    if is_character or (target is types.CHAR and isinstance(value.type, Text)):
        first = text_routines.byte(value.expr, text_routines.ZERO)
        value = Value(types.BYTE, ir.convert(first, types.BYTE.data), value.quality)
    if target is types.CHAR and isinstance(value.type, Scalar) and value.type.is_integer:
        return _character(call, value)
    if isinstance(target, Text):
        return _to_text(call, value)
    if how == "TRUNC":
        return truncate(call, value, target)
    if how != "TO":
        integer(call, value)
        digits = Value(types.ULINT, ir.convert(value.expr, datatypes.ULINT), value.quality)
        value = call.helper("FROM_BCD" if how == "BCD_TO" else "INTO_BCD", digits)
    elif isinstance(value.type, Text):
        value = _from_text(call, value, target)
    return Value(target, _scalar(call, value, target), value.quality)


def _character(call: Context, code: Value) -> Value:
    place = call.emitter.scratch(types.CHAR)
    call.emitter.code.append(ir.Store(ir.Load(datatypes.USINT, place.offset), ir.convert(code.expr, datatypes.USINT)))
    return Value(types.CHAR, place.address, code.quality)


def _unit(moment: Scalar, call: Context) -> int:
    """The nanoseconds that 1 stands for."""
    if _IN_NANOSECONDS.search(call.name):
        return 1
    return SECOND if call.emitter.dialect == "matiec" or moment in (DATE, DT) else MILLISECOND


def _scalar(call: Context, value: Value, target: Scalar) -> ir.Expr:
    source, expr, dialect = value.type, value.expr, call.emitter.dialect
    assert isinstance(source, Scalar)
    if source.is_time and target.is_time:
        if source is not DT or target not in (DATE, TOD):
            return expr
        expr, day = call.emitter.let(expr), ir.Const(datatypes.TIME, DAY)
        clock = ir.op("mod", ir.op("add", ir.op("mod", expr, day), day), day)
        return clock if target is TOD else ir.op("sub", expr, clock)
    if source.is_time and target is not types.BOOL:
        carrier = datatypes.LREAL if target.is_real else datatypes.LINT
        expr = ir.op("div", ir.convert(expr, carrier), ir.const(carrier, _unit(source, call)))
    elif target.is_time:
        carrier = datatypes.LREAL if source.is_real else datatypes.LINT
        expr = ir.op("mul", ir.convert(expr, carrier), ir.const(carrier, _unit(target, call)))
    elif source.is_real and target.is_integer and target.size < 8 and dialect is not None:
        # The vendors wrap a real that is too large, and matiec stops an unsigned one at 0.
        stops_at_zero = dialect == "matiec" and not target.data.is_signed
        expr = ir.convert(expr, datatypes.ULINT if stops_at_zero else datatypes.LINT)
    return cast(expr, target.data)


def _to_text(call: Context, value: Value) -> Value:
    source, is_matiec = value.type, call.emitter.dialect == "matiec"
    if not isinstance(source, Scalar):
        return value
    style = Value(types.BOOL, ir.const(datatypes.BOOL, is_matiec))
    if source is types.BOOL:
        return call.helper("BOOL_TEXT", value)
    if source.is_time:
        return call.helper(f"{source.name}_TEXT", value, style)
    if source.is_real:
        digits = 10 if is_matiec else 7 if source is types.REAL else 15
        return call.helper("REAL_TEXT", value, Value(types.INT, ir.Const(datatypes.INT, digits)), style)
    wide = types.LINT if source.data.is_signed else types.ULINT
    number = Value(wide, ir.convert(cast(value.expr, source.data), wide.data), value.quality)
    if is_matiec and source.data.kind is datatypes.Kind.BITS:
        return call.helper("HEX_TEXT", number)
    return call.helper("SIGNED_TEXT" if source.data.is_signed else "UNSIGNED_TEXT", number)


def _from_text(call: Context, value: Value, target: Scalar) -> Value:
    if target is TIME:
        unit = Value(TIME, ir.Const(datatypes.TIME, _unit(TIME, call)))
        return call.helper("READ_TIME", value, unit)
    if target.is_time:
        return call.helper("READ_TOD" if target is TOD else "READ_DT", value)
    return call.helper(
        "READ_BOOL" if target is types.BOOL else "READ_REAL" if target.is_real else "READ_INTEGER", value
    )
