"""What the operations on reals make of curves.

Rounding never reverses the order of two numbers, so arithmetic with a fixed number leaves a curve a curve. A sum such
as `t := t + 0.01` is even a line, in the bits of `t`, until it passes the next power of two.
"""

from __future__ import annotations

import math
from contextlib import suppress

from plc.backend.idle.formulas import Formula
from plc.backend.idle.horizon import Horizon, Unknown
from plc.backend.idle.moving import Bits, Curve, Line, are_one
from plc.model.datatypes import LREAL, REAL, DataType, Value

_FRACTION_BITS = {"f": 23, "d": 52}


def on_reals(horizon: Horizon, formula: Formula, form: DataType, first: Value, second: Value = 1.0) -> Value:
    """Gives None where it has no rule."""
    name, function = formula.name, formula.function
    if name == "bitcast" and form.code in "fd":
        return first.line if first.is_bits else Bits(first)
    if name == "bitcast":
        return _real_of(horizon, horizon.straight(first, form), formula)
    if name == "abs" and horizon.compare("gt", form, first, 0.0):
        return first
    if name == "convert" and formula.type is REAL and type(first) is Curve and first.widened:
        real, start = first.widened[0], first.line.start
        with suppress(Unknown):  # the sum was rounded as an LREAL, and by the same amount for each of those REALs
            return _accumulated(horizon, real, first.function(start) - real.function(start), REAL)
    if name in ("convert", "neg", "trunc", "floor") or (name == "abs" and horizon.compare("lt", form, first, 0.0)):
        curve = horizon.curve(first, form)
        inner = curve.function
        result = Curve(curve.line, lambda x: function(inner(x)))
        result.widened = (curve, False) if name == "convert" and formula.type is LREAL and curve.is_bits else None
        return result
    if name == "sub" and are_one(first, second):
        return 0.0
    is_first = type(first) is Curve
    curve, number = (first, second) if is_first else (second, first)
    if name not in ("add", "sub", "mul", "div") or type(number) is Curve or not math.isfinite(number):
        return None
    if name in ("mul", "div") and (number == 0 or (name == "div" and not is_first)):
        return None
    is_sum = name == "add" or (name == "sub" and is_first)
    if is_sum and curve.is_bits:
        with suppress(Unknown):
            return _accumulated(horizon, curve, number if name == "add" else -number, form)
    inner = curve.function
    result = Curve(curve.line, lambda x: function(inner(x), number) if is_first else function(number, inner(x)))
    result.widened = (curve.widened[0], True) if is_sum and curve.widened and not curve.widened[1] else None
    return result


def _real_of(horizon: Horizon, bits: Value, bitcast: Formula) -> Value:
    """Between two powers of two, the reals are evenly spaced, and their bits count them."""
    if type(bits) is not Line:
        return bitcast.function(bits)
    count = 1 << _FRACTION_BITS[bitcast.type.code]
    lowest = bits.start - bits.start % count
    base = bitcast.function(lowest)
    if not math.isfinite(base):
        raise Unknown
    horizon.keep(bits, lowest, lowest + count - 1)
    spacing = bitcast.function(lowest + 1) - base
    return Curve(bits, lambda x: base + (x - lowest) * spacing, is_bits=True)


def _accumulated(horizon: Horizon, real: Curve, number: float, form: DataType) -> Curve:
    """Adding a number moves each of those reals by the same count, unless the sum lies halfway between two."""
    bits, count = real.line, 1 << _FRACTION_BITS[form.code]
    lowest = bits.start - bits.start % count
    places = number / (real.function(lowest + 1) - real.function(lowest))
    if not abs(places) < count or (abs(places) % 1 == 0.5 and any(slope % 2 for slope in bits.slopes)):
        raise Unknown
    odd = bits.start % 2  # a sum that lies halfway goes to the even one
    moved = math.floor(places) + (odd + math.floor(places)) % 2 if abs(places) % 1 == 0.5 else round(places)
    horizon.keep(total := Line(bits.start + moved, bits.slopes), lowest + 1, lowest + count - 1)
    return Curve(total, real.function, is_bits=True)
