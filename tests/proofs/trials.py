"""What the random tests of the prover share. PLC_PROOF_ROUNDS=20 makes them long, and PLC_PROOF_SEED gives others."""

import math
import os
import random

from plc.ir.operations import COMPARISONS, LIBM, SHIFTS, evaluate
from plc.model.datatypes import BOOL, SCALARS, Kind
from tests.support.quick import trials

ROUNDS, SEED = float(os.environ.get("PLC_PROOF_ROUNDS", 1)), os.environ.get("PLC_PROOF_SEED", "0")
TYPES = list(SCALARS.values())
_ORDER = [*sorted(COMPARISONS), "min", "max"]
_REALS = [
    0.0,
    -0.0,
    0.5,
    1.5,
    -2.5,
    0.1,
    1e-45,
    5e-324,
    127.5,
    -128.5,
    255.5,
    32767.5,
    2.0**24 + 1,
    2.0**31,
    -(2.0**31),
]
_REALS += [2.0**32, 2.0**63, -(2.0**63), 2.0**64, 3.4e38, 1.7e308, -1.0, math.inf, -math.inf, math.nan]


def chances(name, count):
    """A generator for each trial, so that one which fails can be run alone."""
    return [random.Random(f"{name} {SEED} {number}") for number in range(max(1, round(trials(count) * ROUNDS)))]


def edges(datatype):
    if datatype.kind is Kind.BOOL:
        return [False, True]
    if datatype.kind is Kind.REAL:
        return list(map(datatype.wrap, _REALS))
    low, high, bits = datatype.minimum, datatype.maximum, datatype.bits
    ties = [2**24 + 1, 2**53 + 1, 2**53 + 2**29 + 1, 2**63 + 2**39 + 1]  # which a real must round just once
    numbers = [0, 1, -1, 2, 4, 7, -7, bits - 1, bits, 256, 2**32, low, low + 1, high - 1, high, *ties]
    return list(dict.fromkeys(map(datatype.wrap, numbers)))


def some_value(chance, datatype):
    if datatype.kind is Kind.BOOL or chance.random() < 0.5:
        return chance.choice(edges(datatype))
    if chance.random() < 0.7:
        return datatype.wrap(chance.randint(-9, 9) / (2 if datatype.kind is Kind.REAL else 1))
    return datatype.unpack(chance.randbytes(8))


def operations(datatype):
    """Each that the IR has on that type, as its name, its result and the types of its operands."""
    unary, binary = ["not"], [*_ORDER, "and", "or", "xor"]
    if datatype.kind is Kind.REAL:
        unary = ["neg", "abs", "sqrt", "trunc", "floor", *(name for name, count in LIBM.items() if count == 1)]
        binary = [*_ORDER, "add", "sub", "mul", "div", "mod", "pow", "atan2"]
    elif datatype.kind is not Kind.BOOL:
        unary, binary = [*unary, "neg", "abs"], [*binary, "add", "sub", "mul", "div", "mod"]
        yield from ((name, datatype, (datatype, SCALARS[count])) for name in sorted(SHIFTS) for count in _COUNTS)
    yield from ((name, datatype, (datatype,)) for name in unary)
    yield from ((name, BOOL if name in COMPARISONS else datatype, (datatype, datatype)) for name in binary)
    yield "select", datatype, (BOOL, datatype, datatype)
    for target in (each for each in TYPES if each != datatype):
        yield "convert", target, (datatype,)
        if target.width == datatype.width and BOOL not in (target, datatype):
            yield "bitcast", target, (datatype,)


_COUNTS = ("SINT", "UINT", "LINT", "ULINT")


def alike(first, second):
    """NaN is like NaN, and 0 is not like -0."""
    return repr(first) == repr(second) if isinstance(first, float) else first == second


def worked_out(ordered, values):
    """Adds the value of each term to those of the variables, by the IR's own rules, and holds it to its bounds."""
    for term in ordered:
        if term.is_constant:
            values[term] = term.value
        elif term.name == "same":
            values[term] = alike(*map(values.get, term.args))
        elif term.args:
            values[term] = evaluate(term.name, term.type, term.args[0].type, [values[arg] for arg in term.args])
        assert term.is_real or term.low <= values[term] <= term.high, (term, values[term])
    return values
