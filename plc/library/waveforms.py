"""The values of inputs that move by themselves. Each is worked out from the time alone, so none has state."""

from __future__ import annotations

import math

from plc import ir
from plc.model.datatypes import DINT, LINT, LREAL, ULINT, USINT, DataType, Kind, Value

Code = list[ir.Statement]
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15


def sine(element: DataType, ends: tuple[Value, Value], share: ir.Expr) -> ir.Expr:
    """`share` is how much of the period has passed, from 0 to 1. It starts in the middle, towards the second end."""
    first, second = (end / 2 for end in ends)
    wave = ir.op("sin", ir.op("mul", share, _real(math.tau)))
    return _within(element, ends, ir.op("add", _real(first + second), ir.op("mul", wave, _real(second - first))))


def ramp(code: Code, element: DataType, ends: tuple[Value, Value], share: ir.Expr) -> ir.Expr:
    """Each whole number from the first end to the second gets an equal part of the period."""
    first, second = ends
    share = ir.let(code, share)
    if element.kind is Kind.REAL:
        rest = ir.op("mul", _real(first), ir.op("sub", _real(1), share))
        return _within(element, ends, ir.op("add", rest, ir.op("mul", _real(second), share)))
    # The nudge keeps a step that is due from rounding down to the one before.
    steps = ir.op("floor", ir.op("mul", share, _real((abs(second - first) + 1) * (1 + 2**-50))))
    steps = ir.op("min", ir.convert(steps, ULINT), _whole(abs(second - first)))
    return ir.convert(ir.op("add" if second >= first else "sub", _whole(first), steps), element)


def noise(code: Code, element: DataType, ends: tuple[Value, Value], seed: ir.Expr, draw: ir.Expr) -> ir.Expr:
    """The ULINT `draw` counts through the SplitMix64 sequence of `seed`."""
    bits = ir.let(code, ir.op("add", seed, ir.op("mul", draw, _whole(_GOLDEN_GAMMA))))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = ir.op("xor", bits, ir.op("shr", bits, ir.Const(DINT, shift)))
        bits = ir.let(code, ir.op("mul", mixed, _whole(factor)))
    if element.kind is Kind.REAL:
        share = ir.op("mul", ir.convert(ir.op("shr", bits, ir.Const(DINT, 11)), LREAL), _real(2**-53))
        return ramp(code, element, ends, share)
    return ir.convert(ir.op("add", _whole(min(ends)), _modulo(bits, max(ends) - min(ends) + 1)), element)


def count_between(element: DataType, ends: tuple[Value, Value], step: Value, ticks: ir.Expr) -> ir.Expr:
    """From the first end by the positive `step`, for as long as it does not pass the second, and then again."""
    first, second = ends
    towards = "add" if second >= first else "sub"
    if element.kind is not Kind.REAL:
        steps = _modulo(ticks, abs(second - first) // step + 1)
        return ir.convert(ir.op(towards, _whole(first), ir.op("mul", steps, _whole(step))), element)
    # In binary, ten steps of 0.1 do not quite fit between 0 and 1.
    fitting = min(abs(second - first) / step * (1 + 1e-6), 2.0**64)
    steps = ir.convert(_modulo(ticks, int(fitting) + 1), LREAL)
    return _within(element, ends, ir.op(towards, _real(first), ir.op("mul", steps, _real(step))))


def count_on(element: DataType, start: ir.Expr, limits: tuple[Value, Value], step: Value, ticks: ir.Expr) -> ir.Expr:
    """From `start`. Past one limit it goes on from the other, as a meter does. A real may have infinite limits."""
    low, high = limits
    towards, edge = ("add", low) if step > 0 else ("sub", high)
    if element.kind is not Kind.REAL:
        begun = ir.convert(start, ULINT)
        ahead = ir.op("sub", begun, _whole(edge)) if step > 0 else ir.op("sub", _whole(edge), begun)
        gone = _modulo(ir.op("add", ahead, ir.op("mul", ticks, _whole(abs(step)))), high - low + 1)
        return ir.convert(ir.op(towards, _whole(edge), gone), element)
    value = ir.op("add", ir.convert(start, LREAL), ir.op("mul", ir.convert(ticks, LREAL), _real(step)))
    if math.isfinite(high - low):
        value = ir.op("add", _real(edge), ir.op("mod", ir.op("sub", value, _real(edge)), _real(high - low)))
    return _within(element, limits, value)


def row_at(code: Code, starts: int, rows: int, time: ir.Expr) -> ir.Expr:
    """The last of the `rows` ascending LINTs at the offset `starts` that is not above `time`, found by halving."""
    row: ir.Expr = ir.Const(DINT, 0)
    time = ir.let(code, time)
    for bit in reversed(range((rows - 1).bit_length())):
        later = ir.let(code, ir.op("min", ir.op("add", row, ir.Const(DINT, 1 << bit)), ir.Const(DINT, rows - 1)))
        has_begun = ir.op("le", ir.element(LINT, ir.address(starts), later), time)
        row = ir.let(code, ir.select(has_begun, later, row))
    return row


def _real(number: float) -> ir.Const:
    return ir.const(LREAL, number)


def _whole(number: int) -> ir.Const:
    return ir.const(ULINT, number)


def _modulo(number: ir.Expr, count: int) -> ir.Expr:
    return number if count > ULINT.maximum else ir.op("mod", number, _whole(count))


def _within(element: DataType, ends: tuple[Value, Value], number: ir.Expr) -> ir.Expr:
    """Rounding must not take it past an end."""
    held = USINT if element.kind is Kind.BOOL else element
    low, high = (ir.const(held, end) for end in sorted(ends))
    return ir.convert(ir.op("min", ir.op("max", ir.convert(number, held), low), high), element)
