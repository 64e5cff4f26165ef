"""The operators, which the standard functions ADD, AND, GT and the like share."""

from __future__ import annotations

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.lowering.emitter import Emitter
from plc.frontend.iec.lowering.rules import Mismatch, coerce, common, plain
from plc.frontend.iec.lowering.values import Value, bad_if, cast, worst
from plc.frontend.iec.standard import text_routines
from plc.frontend.iec.types import ANY_INT, ANY_REAL, DATE, DT, TIME, TOD, Scalar, Text
from plc.model import datatypes

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "MOD": "mod"}
COMPARISONS = {"=": "eq", "<>": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
LOGIC = {"AND": "and", "OR": "or", "XOR": "xor"}
_TIME_RESULTS = {
    **{(operator, moment, TIME): moment for operator in "+-" for moment in (TIME, TOD, DT, DATE)},
    **{("+", TIME, moment): moment for moment in (TOD, DT)},
    **{("-", moment, moment): TIME for moment in (TOD, DT, DATE)},
}


def binary(emitter: Emitter, operator: str, left: Value, right: Value, is_infix: bool = False) -> Value:
    """Raises `Mismatch`."""
    emitter.size += 1
    emitter.steps += 1
    if operator in LOGIC:
        return _logic(operator, left, right)
    if operator in COMPARISONS:
        return _compare(emitter, operator, left, right)
    if operator == "**":
        return _power(left, right)
    if operator in ("/", "MOD"):
        right = emitter.fixed(right)
        if isinstance(right.type, Scalar):
            right = right._replace(quality=worst(right.quality, bad_if(is_zero(right))))
    if any(isinstance(each.type, Scalar) and each.type.is_time for each in (left, right)):
        return _time_arithmetic(operator, left, right)
    result, carrier = common((left, right), f"'{operator}'")
    if not result.is_number:
        raise Mismatch(f"'{operator}' cannot take {result.name}", "Use AND or OR, or convert with BOOL_TO_INT.")
    if result is types.REAL and emitter.dialect == "matiec" and is_infix and _has_double(left, right):
        carrier = datatypes.LREAL
    elif carrier.width < 4:  # as in C and CODESYS, so that `a * b / c` does not overflow halfway
        carrier = datatypes.DINT
    elif carrier.is_integer and result.size == 4 and operator in ("+", "-", "*"):
        carrier = result.data
    expr = ir.op(ARITHMETIC[operator], cast(left.expr, carrier), cast(right.expr, carrier))
    return Value(plain(result), expr, worst(left.quality, right.quality))


def _has_double(*operands: Value) -> bool:
    """matiec writes C, in which a literal like 0.1 is a double, and so is whatever is worked out from one."""
    return any(each.expr.type is datatypes.LREAL for each in operands)


def is_zero(value: Value) -> ir.Expr:
    return ir.op("eq", value.expr, ir.const(value.expr.type, 0))


def unary(operator: str, value: Value) -> Value:
    datatype = value.type
    if isinstance(datatype, Scalar):
        if operator == "NOT" and (datatype is types.BOOL or datatype.is_integer):
            return Value(plain(datatype), ir.op("not", cast(value.expr, datatype.data)), value.quality)
        if operator == "+" and (datatype.is_number or datatype is TIME):
            return value
        if operator == "-" and (datatype.is_number or datatype is TIME):
            carrier = datatypes.DINT if value.expr.type.width < 4 else value.expr.type
            carrier = datatypes.LINT if datatype is ANY_INT else carrier
            return Value(plain(datatype), ir.op("neg", cast(value.expr, carrier)), value.quality)
    raise Mismatch(f"'{operator}' cannot take {datatype.name}")


def _logic(operator: str, left: Value, right: Value) -> Value:
    result = types.BOOL if left.type is right.type is types.BOOL else common((left, right), operator)[0]
    if result is not types.BOOL and not result.is_integer:
        raise Mismatch(f"{operator} cannot take {result.name}", "Put each comparison in parentheses.")
    expr = ir.op(LOGIC[operator], cast(left.expr, result.data), cast(right.expr, result.data))
    return Value(plain(result), expr, worst(left.quality, right.quality))


def _compare(emitter: Emitter, operator: str, left: Value, right: Value) -> Value:
    if isinstance(left.type, Text) and isinstance(right.type, Text):
        emitter.steps += min(left.type.size, right.type.size)
        first = text_routines.compare(emitter.code, left.expr, left.type, right.expr, right.type)
        second: ir.Expr = ir.Const(datatypes.DINT, 0)
    else:
        carrier = common((left, right), f"'{operator}'")[1]
        first, second = cast(left.expr, carrier), cast(right.expr, carrier)
    return Value(types.BOOL, ir.op(COMPARISONS[operator], first, second), worst(left.quality, right.quality))


def _power(base: Value, exponent: Value) -> Value:
    result = common((base, exponent), "'**'")[0]
    if base.type is ANY_INT and exponent.type is ANY_INT and (exponent.number or 0) >= 0:
        result = ANY_INT
    elif not result.is_real:
        result = ANY_REAL
    expr = ir.op("pow", coerce(base, types.LREAL).expr, coerce(exponent, types.LREAL).expr)
    return Value(result, ir.convert(expr, result.data), worst(base.quality, exponent.quality))


def _time_arithmetic(operator: str, left: Value, right: Value) -> Value:
    quality = worst(left.quality, right.quality)
    if operator == "*" and right.type is TIME:
        left, right = right, left
    if isinstance(left.type, Scalar) and isinstance(right.type, Scalar):
        if result := _TIME_RESULTS.get((operator, left.type, right.type)):
            return Value(result, ir.op(ARITHMETIC[operator], left.expr, right.expr), quality)
        if left.type is TIME and right.type.is_number and operator in ("*", "/"):
            carrier = datatypes.LREAL if right.type.is_real else datatypes.TIME
            expr = ir.op(ARITHMETIC[operator], ir.convert(left.expr, carrier), ir.convert(right.expr, carrier))
            return Value(TIME, ir.convert(expr, datatypes.TIME), quality)
        if left.type is right.type is TIME and operator in ("/", "MOD"):
            result = ANY_INT if operator == "/" else TIME
            return Value(result, ir.convert(ir.op(ARITHMETIC[operator], left.expr, right.expr), result.data), quality)
    hint = "Write a duration as T#5s, or convert with TIME_TO_DINT."
    raise Mismatch(f"'{operator}' cannot take {left.type.name} and {right.type.name}", hint)
