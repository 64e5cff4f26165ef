"""The string functions. Positions count from 1, and a position or length past either end stops at that end."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from plc import ir
from plc.frontend.iec import types
from plc.frontend.iec.lowering.rules import Mismatch
from plc.frontend.iec.lowering.values import Value, worst
from plc.frontend.iec.standard import text_routines
from plc.frontend.iec.standard.function import Context, Function
from plc.frontend.iec.standard.numeric import integer
from plc.frontend.iec.standard.text_routines import ONE, ZERO
from plc.frontend.iec.types import Text
from plc.model.datatypes import DINT, LINT


class _Piece(NamedTuple):
    address: ir.Expr
    length: ir.Expr

    def before(self, end: ir.Expr) -> _Piece:
        return _Piece(self.address, end)

    def after(self, start: ir.Expr) -> _Piece:
        return _Piece(ir.op("add", self.address, start), ir.op("sub", self.length, start))


def _address(call: Context, value: Value) -> ir.Expr:
    if not isinstance(value.type, Text):
        raise Mismatch(f"{call.name} takes a string here, not {value.type.name}", "Convert it with TO_STRING.")
    call.emitter.size += 10
    call.emitter.steps += value.type.size
    return call.emitter.let(value.expr)


def _whole(call: Context, value: Value) -> _Piece:
    address = _address(call, value)
    return _Piece(address, text_routines.length(call.emitter.code, address, value.type))


def _within(call: Context, number: Value, piece: _Piece, less: int = 0) -> ir.Expr:
    """`number` - `less`, kept between 0 and the piece's length."""
    integer(call, number)
    wide = ir.op("sub", ir.op("max", ir.convert(number.expr, LINT), ir.Const(LINT, less)), ir.Const(LINT, less))
    return call.emitter.let(ir.convert(ir.op("min", wide, ir.convert(piece.length, LINT)), DINT))


def _joined(call: Context, pieces: Sequence[_Piece], *inputs: Value) -> Value:
    emitter = call.emitter
    longest = sum(value.type.length for value in inputs if isinstance(value.type, Text))
    result = emitter.scratch(types.text(min(longest, types.MAX_STRING)))
    used: ir.Expr = ZERO
    for piece in pieces:
        count = emitter.let(ir.op("min", piece.length, ir.op("sub", text_routines.capacity(result.type), used)))
        emitter.code.append(text_routines.copy_part(ir.op("add", result.address, used), piece.address, count))
        used = emitter.let(ir.op("add", used, count))
    return Value(result.type, result.address, reduce(worst, (value.quality for value in inputs)))


def _length(call: Context, text: Value) -> Value:
    return Value(types.ANY_INT, _whole(call, text).length, text.quality)


def _left(call: Context, text: Value, count: Value) -> Value:
    whole = _whole(call, text)
    return _joined(call, [whole.before(_within(call, count, whole))], text, count)


def _right(call: Context, text: Value, count: Value) -> Value:
    whole = _whole(call, text)
    return _joined(call, [whole.after(ir.op("sub", whole.length, _within(call, count, whole)))], text, count)


def _split(call: Context, text: Value, count: Value, position: Value) -> tuple[_Piece, _Piece, _Piece]:
    """What comes before `count` characters from `position`, those, and what comes after."""
    whole = _whole(call, text)
    start = _within(call, position, whole, less=1)
    rest = whole.after(start)
    taken = _within(call, count, rest)
    return whole.before(start), rest.before(taken), rest.after(taken)


def _middle(call: Context, text: Value, count: Value, position: Value) -> Value:
    middle = _split(call, text, count, position)[1]
    exists = ir.op("ge", ir.convert(position.expr, LINT), ir.convert(ONE, LINT))
    return _joined(call, [middle.before(ir.select(exists, middle.length, ZERO))], text, count, position)


def _concatenate(call: Context, *texts: Value) -> Value:
    if [text.type for text in texts] == [types.DATE, types.TOD]:
        return _date_and_time(call, *texts)
    return _joined(call, [_whole(call, text) for text in texts], *texts)


def _date_and_time(call: Context, date: Value, clock: Value) -> Value:
    if (date.type, clock.type) != (types.DATE, types.TOD):
        raise Mismatch(f"{call.name} takes a DATE and a TOD")
    return Value(types.DT, ir.op("add", date.expr, clock.expr), worst(date.quality, clock.quality))


def _insert(call: Context, text: Value, new: Value, position: Value) -> Value:
    whole = _whole(call, text)
    at = _within(call, position, whole)
    return _joined(call, [whole.before(at), _whole(call, new), whole.after(at)], text, new, position)


def _delete(call: Context, text: Value, count: Value, position: Value) -> Value:
    head, _, tail = _split(call, text, count, position)
    return _joined(call, [head, tail], text, count, position)


def _replace(call: Context, text: Value, new: Value, count: Value, position: Value) -> Value:
    head, _, tail = _split(call, text, count, position)
    return _joined(call, [head, _whole(call, new), tail], text, new, count, position)


def _find(call: Context, text: Value, part: Value) -> Value:
    found = text_routines.find(call.emitter.code, _address(call, text), text.type, _address(call, part), part.type)
    call.emitter.steps += text.type.size * part.type.size // 64
    return Value(types.ANY_INT, found, worst(text.quality, part.quality))


FUNCTIONS = {
    "LEN": Function(_length),
    "LEFT": Function(_left, ("IN", "L")),
    "RIGHT": Function(_right, ("IN", "L")),
    "MID": Function(_middle, ("IN", "L", "P")),
    "CONCAT": Function(_concatenate, (), 1),
    "CONCAT_DATE_TOD": Function(_date_and_time, ("IN1", "IN2")),
    "INSERT": Function(_insert, ("IN1", "IN2", "P")),
    "DELETE": Function(_delete, ("IN", "L", "P")),
    "REPLACE": Function(_replace, ("IN1", "IN2", "L", "P")),
    "FIND": Function(_find, ("IN1", "IN2")),
}
