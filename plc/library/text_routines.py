"""Loops over the bytes of strings. Each stops at its string's capacity, whatever the bytes are."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from plc import ir
from plc.library.types import MAX_STRING, Type
from plc.model.datatypes import DINT, USINT, DataType

ZERO, ONE = ir.Const(DINT, 0), ir.Const(DINT, 1)
_END = ir.Const(USINT, 0)


def byte(address: ir.Expr, index: ir.Expr) -> ir.Load:
    return ir.Load(USINT, 0, ir.op("add", address, index))


def capacity(datatype: Type) -> ir.Const:
    return ir.Const(DINT, datatype.size - 1)


def _advance(
    code: list[ir.Statement],
    limit: ir.Expr,
    most: int,
    stops: Callable[[list[ir.Statement], ir.Expr], ir.Expr],
    action: Callable[[ir.Expr], list[ir.Statement]] = lambda index: [],
) -> ir.Expr:
    """Counts from 0 until `limit` is reached or `stops` holds, and gives that count. `most` bounds the limit."""
    counter, done, one_pass = ir.Var(DINT, mutable=True), ir.Label(), list[ir.Statement]()
    limit, index = ir.let(code, limit), ir.let(one_pass, counter)
    one_pass.append(ir.If(ir.op("ge", index, limit), [ir.Exit(done)]))
    stopped = stops(one_pass, index)
    one_pass += [ir.If(stopped, [ir.Exit(done)]), *action(index), ir.Assign(counter, ir.op("add", index, ONE))]
    code += [ir.Assign(counter, ZERO), ir.Scope(done, [ir.Loop(one_pass, most=most + 1)])]
    return ir.let(code, counter)


def length(code: list[ir.Statement], address: ir.Expr, datatype: Type) -> ir.Expr:
    return _advance(code, capacity(datatype), datatype.size, lambda _, index: ir.op("eq", byte(address, index), _END))


def _copier() -> ir.Routine:
    target, source, most = ir.Var(DINT), ir.Var(DINT), ir.Var(DINT)
    code: list[ir.Statement] = []
    count = _advance(
        code,
        most,
        MAX_STRING,
        lambda _, index: ir.op("eq", byte(source, index), _END),
        lambda index: [ir.Store(byte(target, index), byte(source, index))],
    )
    return ir.Routine("copy text", [target, source, most], [*code, ir.Store(byte(target, count), _END)], inline=False)


_COPY = _copier()


def copy_part(target: ir.Expr, source: ir.Expr, most: ir.Expr) -> ir.Statement:
    """Copies up to `most` bytes and ends them with a zero."""
    return ir.Call(_COPY, [target, source, most])


def copy(target: ir.Expr, target_type: Type, source: ir.Expr, source_type: Type) -> ir.Statement:
    return copy_part(target, source, ir.op("min", capacity(target_type), capacity(source_type)))


@cache
def _assigner(room: int) -> ir.Routine:
    target, source = ir.Var(DINT), ir.Var(DINT)
    code: list[ir.Statement] = []
    most = ir.select(ir.op("eq", source, ZERO), ZERO, ir.Const(DINT, room))
    count = _advance(code, most, room, lambda _, index: ir.op("eq", byte(source, index), _END))

    def starts_a_character(_: list[ir.Statement], back: ir.Expr) -> ir.Expr:
        high_bits = ir.op("and", byte(source, ir.op("sub", count, back)), ir.Const(USINT, 0xC0))
        return ir.op("ne", high_bits, ir.Const(USINT, 0x80))

    kept = ir.let(code, ir.op("sub", count, _advance(code, count, room, starts_a_character)))

    def write(index: ir.Expr) -> list[ir.Statement]:
        value = ir.select(ir.op("lt", index, kept), byte(source, ir.op("min", index, kept)), _END)
        return [ir.Store(byte(target, index), value)]

    return ir.Routine("assign text", [target, source], [*code, ir.count_to(room + 1, write)], inline=False)


def assign(target: ir.Expr, datatype: DataType, source: ir.Expr) -> ir.Statement:
    """Fills the whole target, so that equal strings have equal bytes. A longer one is cut between two characters.

    The address 0 stands for the empty string.
    """
    return ir.Call(_assigner(datatype.width - 1), [target, source])


def compare(code: list[ir.Statement], first: ir.Expr, first_type: Type, second: ir.Expr, second_type: Type) -> ir.Expr:
    """Below, at or above 0, as the first is before, equal to or after the second."""
    first, second = ir.let(code, first), ir.let(code, second)

    def parts(_: list[ir.Statement], index: ir.Expr) -> ir.Expr:
        own = byte(first, index)
        return ir.op("or", ir.op("ne", own, byte(second, index)), ir.op("eq", own, _END))

    at = _advance(code, ir.op("min", capacity(first_type), capacity(second_type)), first_type.size, parts)
    return ir.let(code, ir.op("sub", ir.convert(byte(first, at), DINT), ir.convert(byte(second, at), DINT)))


def find(code: list[ir.Statement], text: ir.Expr, text_type: Type, part: ir.Expr, part_type: Type) -> ir.Expr:
    """The position of `part` in `text`, from 1, or 0."""
    wanted = length(code, part, part_type)
    starts = ir.let(code, ir.op("add", ir.op("sub", length(code, text, text_type), wanted), ONE))

    def matches(inner: list[ir.Statement], start: ir.Expr) -> ir.Expr:
        rest = ir.let(inner, ir.op("add", text, start))
        same = _advance(
            inner, wanted, part_type.size, lambda _, index: ir.op("ne", byte(rest, index), byte(part, index))
        )
        return ir.op("eq", same, wanted)

    at = _advance(code, starts, text_type.size, matches)
    found = ir.op("and", ir.op("lt", at, starts), ir.op("gt", wanted, ZERO))
    return ir.select(found, ir.op("add", at, ONE), ZERO)
