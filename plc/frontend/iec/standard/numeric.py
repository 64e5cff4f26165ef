"""Arithmetic, logic, shifts, comparison and selection."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.lowering import operators
from plc.frontend.iec.lowering.rules import Mismatch, coerce, common, plain
from plc.frontend.iec.lowering.values import BAD, Value, cast, worst
from plc.frontend.iec.standard.function import Context, Function
from plc.frontend.iec.types import ANY_INT, ANY_REAL, Scalar, Text
from plc.model import datatypes


def _wrapped(value: Value) -> Value:
    """A function's result has its own type's width, where an operator's may be wider."""
    if isinstance(value.type, Scalar) and value.type is not ANY_INT:
        return value._replace(expr=cast(value.expr, value.type.data))
    return value


def _fold(operator: str, call: Context, *values: Value) -> Value:
    if operator == "/" and isinstance(values[1].type, Scalar):
        values = (values[0], call.emitter.fixed(values[1]))
        call.failed = operators.is_zero(values[1])
    result = values[0]
    for count, value in enumerate(values[1:], 1):
        result = _wrapped(operators.binary(call.emitter, operator, result, value))
        result = result if count % 16 else call.emitter.fixed(result)
    return result


def _chain(operator: str, call: Context, *values: Value) -> Value:
    pairs = pairwise(map(call.emitter.fixed, values))
    return _fold("AND", call, *(operators.binary(call.emitter, operator, *pair) for pair in pairs))


def _scalar(call: Context, value: Value, suits: bool) -> Scalar:
    if not (suits and isinstance(value.type, Scalar)):
        raise Mismatch(f"{call.name} cannot take {value.type.name}", "Convert it first.")
    return plain(value.type)


def _number(call: Context, value: Value) -> Scalar:
    return _scalar(call, value, isinstance(value.type, Scalar) and value.type.is_number)


def integer(call: Context, value: Value) -> Scalar:
    return _scalar(call, value, isinstance(value.type, Scalar) and value.type.is_integer)


def _real(operation: str, call: Context, *values: Value) -> Value:
    kinds = [_number(call, value) for value in values]
    result = common(values, call.name)[0] if any(kind.is_real for kind in kinds) else ANY_REAL
    call.emitter.steps += 20
    expr = ir.op(operation, *(coerce(value, result).expr for value in values))
    return Value(result, expr, reduce(worst, (value.quality for value in values)))


def _abs(call: Context, value: Value) -> Value:
    result = types.TIME if value.type is types.TIME else _number(call, value)
    return _wrapped(Value(result, ir.op("abs", value.expr), value.quality))


def truncate(call: Context, value: Value, result: Scalar = ANY_INT) -> Value:
    return Value(result, ir.convert(_real("trunc", call, value).expr, result.data), value.quality)


def _shift(operation: str, call: Context, value: Value, count: Value) -> Value:
    integer(call, count)
    result = integer(call, value)
    if result is ANY_INT and operation in ("rol", "ror"):
        result = types.DWORD
    expr = ir.op(operation, cast(value.expr, result.data), count.expr)
    return Value(result, expr, worst(value.quality, count.quality))


def _alike(call: Context, values: Sequence[Value]) -> list[Value]:
    """The values in one type, so that `ir.select` can choose between them."""
    if all(isinstance(value.type, Text) for value in values):
        longest = max((value.type for value in values), key=lambda each: each.size)
        return [value._replace(type=longest) for value in values]  # each ends at its own zero byte
    if not isinstance(values[0].type, Scalar):
        return [coerce(value, values[0].type)._replace(type=values[0].type) for value in values]
    result, carrier = common(values, call.name)
    return [Value(result, cast(value.expr, carrier), value.quality) for value in values]


def _choose(condition: ir.Expr, if_true: Value, if_false: Value) -> Value:
    quality = ir.select(condition, if_true.quality, if_false.quality)
    holds_doubt = if_true.holds_doubt or if_false.holds_doubt
    return Value(if_true.type, ir.select(condition, if_true.expr, if_false.expr), quality, holds_doubt)


def _select(call: Context, condition: Value, *values: Value) -> Value:
    if_false, if_true = _alike(call, values)
    chosen = _choose(call.emitter.let(coerce(condition, types.BOOL).expr), if_true, if_false)
    return chosen._replace(quality=worst(chosen.quality, condition.quality))


def _multiplex(call: Context, selector: Value, *given: Value) -> Value:
    integer(call, selector)
    emitter, values = call.emitter, _alike(call, given)
    index = emitter.let(ir.convert(selector.expr, datatypes.ULINT))
    call.failed = ir.op("ge", index, ir.Const(datatypes.ULINT, len(values)))
    zero = ir.const(values[0].expr.type, 0) if isinstance(values[0].type, Scalar) else emitter.nothing(values[0].type)
    chosen = Value(values[0].type, zero, BAD)
    for position, value in enumerate(values):
        chosen = emitter.fixed(_choose(ir.op("eq", index, ir.Const(datatypes.ULINT, position)), value, chosen))
    return chosen._replace(quality=worst(chosen.quality, selector.quality))


def _extreme(operation: str, call: Context, *given: Value) -> Value:
    best, *others = _alike(call, given)
    for other in others:
        if isinstance(best.type, Scalar):
            expr = ir.op(operation, best.expr, other.expr)
        else:
            wins = operators.binary(call.emitter, "<" if operation == "min" else ">", other, best)
            expr = ir.select(wins.expr, other.expr, best.expr)
        best = call.emitter.fixed(Value(best.type, expr, worst(best.quality, other.quality)))
    return best


def _limit(call: Context, low: Value, value: Value, high: Value) -> Value:
    in_order = low.number is not None and high.number is not None and low.number <= high.number
    if in_order or call.emitter.dialect != "matiec":
        return _extreme("min", call, _extreme("max", call, value, low), high)
    # Where the limits cross, matiec gives the lower one for an input that is not above it.
    low, value, high = _alike(call, [call.emitter.fixed(each) for each in (low, value, high)])
    limited = _extreme("min", call, value, high)
    is_above = operators.binary(call.emitter, ">", value, low).expr
    return Value(limited.type, ir.select(is_above, limited.expr, low.expr), worst(limited.quality, low.quality))


def _size(_: Context, value: Value) -> Value:
    return Value(ANY_INT, ir.Const(datatypes.LINT, types.data_size(value.type)))


def _bound(upper: bool, call: Context, value: Value, dimension: Value) -> Value:
    datatype = value.type
    for _ in range(min(int(dimension.number or 0), 100) - 1):
        datatype = datatype.element if isinstance(datatype, types.Array) else datatype
    if not isinstance(datatype, types.Array) or (dimension.number or 0) < 1:
        raise Mismatch(f"{call.name} takes an array and the constant number of one of its dimensions")
    return Value(ANY_INT, ir.Const(datatypes.LINT, datatype.high if upper else datatype.low))


_TWO = ("IN1", "IN2")
_REAL_FUNCTIONS = {"LN": "log", "LOG": "log10"} | {
    name: name.lower() for name in ("SQRT", "EXP", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN", "FLOOR")
}
_TIME_FUNCTIONS = {
    **dict.fromkeys(("ADD_TIME", "ADD_TOD_TIME", "ADD_DT_TIME", "ADD_LTIME"), "+"),
    **dict.fromkeys(("SUB_TIME", "SUB_DATE_DATE", "SUB_TOD_TIME", "SUB_TOD_TOD", "SUB_DT_TIME", "SUB_DT_DT"), "-"),
    **dict.fromkeys(("MULTIME", "MUL_TIME"), "*"),
    **dict.fromkeys(("DIVTIME", "DIV_TIME"), "/"),
}
_EXTENSIBLE = {"ADD": "+", "MUL": "*", "AND": "AND", "OR": "OR", "XOR": "XOR"}
_BINARY = {"SUB": "-", "DIV": "/", "MOD": "MOD", "EXPT": "**", "NE": "<>"} | _TIME_FUNCTIONS
_CHAINS = {"GT": ">", "GE": ">=", "EQ": "=", "LE": "<=", "LT": "<"}

FUNCTIONS = {
    **{name: Function(partial(_fold, operator), (), 1) for name, operator in _EXTENSIBLE.items()},
    **{name: Function(partial(_fold, operator), _TWO) for name, operator in _BINARY.items()},
    **{name: Function(partial(_chain, operator), (), 1) for name, operator in _CHAINS.items()},
    **{name: Function(partial(_real, operation)) for name, operation in _REAL_FUNCTIONS.items()},
    **{name: Function(partial(_shift, name.lower()), ("IN", "N"), needs_width=True) for name in ("SHR", "ROL", "ROR")},
    "SHL": Function(partial(_shift, "shl"), ("IN", "N")),
    **{name: Function(partial(_extreme, name.lower()), (), 1) for name in ("MIN", "MAX")},
    "ATAN2": Function(partial(_real, "atan2"), ("Y", "X")),
    "NOT": Function(lambda _, value: operators.unary("NOT", value)),
    "MOVE": Function(lambda _, value: _wrapped(value)),
    "ABS": Function(_abs),
    "TRUNC": Function(truncate),
    "TRUNC_INT": Function(partial(truncate, result=types.INT)),
    "SEL": Function(_select, ("G", "IN0", "IN1")),
    "MUX": Function(_multiplex, ("K",), 0),
    "LIMIT": Function(_limit, ("MN", "IN", "MX")),
    "TIME": Function(lambda _: Value(types.TIME, ir.NOW), ()),  # CODESYS's clock, which here is logic time
    "SIZEOF": Function(_size),
    "LOWER_BOUND": Function(partial(_bound, False), ("ARR", "DIM")),
    "UPPER_BOUND": Function(partial(_bound, True), ("ARR", "DIM")),
}
