"""Works out a formula for many scans at once, and says for how long the result holds.

Say that a timer started at 2 s, that it is now 5 s, and that the cycle is 10 ms. In round k from now:

1. The time is the `Line` 5 s + k * 10 ms, and the elapsed time is the line 3 s + k * 10 ms.
2. `elapsed >= 60 s` is false while k < 5,700. So it is a `Brief` false, with `until` = 5,700.
3. `elapsed / 1 s` is `Stairs`, and `TIME_TO_REAL(elapsed)` is a `Curve`. Both move one way only, which is enough to
   find when they pass a limit.
4. Any other operation holds only until one of its operands changes.

A round may be a whole period of a blinker, with waits inside it. A line has a slope for the rounds, and one more for
each depth of such waits. Their lengths are known, and a result must hold throughout them.
"""

from __future__ import annotations

from collections.abc import Sequence

from plc.backend.idle.formulas import Formula, Function
from plc.backend.idle.horizon import Horizon, Unknown
from plc.backend.idle.integer_rules import on_integers
from plc.backend.idle.moving import MOVING, UNKNOWN, Bits, Brief, Line, brief
from plc.backend.idle.real_rules import on_reals
from plc.backend.idle.shortcuts import Noted, greater, lesser
from plc.ir.operations import COMPARISONS
from plc.model.datatypes import BOOL, DataType, Value

_WHOLE = (int, Noted)
_RULE_WORK = 25  # in the time that one formula takes on plain numbers


def apply(horizon: Horizon, formula: Formula, args: Sequence[Value]) -> Value:
    """An operand that does not matter limits nothing: `FALSE AND x` is false for as long as the FALSE lasts."""
    if formula.name == "select":
        condition = args[0]
        if type(condition) is not Brief:
            return args[1] if condition else args[2]
        return _chosen(condition, args[1], args[2]) if condition.value else _chosen(condition, args[2], args[1])
    if formula.type is BOOL and formula.name in ("and", "or"):
        decisive, longest = formula.name == "or", 0
        for arg in args:
            if type(arg) is not Brief:
                if arg == decisive:
                    return decisive
            elif arg.value == decisive:
                longest = greater(longest, arg.until)
        if longest:
            return Brief(decisive, longest)
    return _by_rule(horizon, _operate, formula, args)


def _chosen(condition: Brief, chosen: Value, other: Value) -> Value:
    """The condition does not matter while both are the same, as when a task that is due would change nothing."""
    if chosen is other:
        return chosen
    one, another = (each.value if type(each) is Brief else each for each in (chosen, other))
    by_condition = brief(chosen, condition.until)
    if one is another or (type(one) in _WHOLE and type(another) in _WHOLE and one == another):
        alike = brief(chosen, other.until) if type(other) is Brief else chosen
        return Brief(one, greater(alike.until, by_condition.until)) if type(alike) is Brief else alike
    return by_condition


def as_line(horizon: Horizon, value: Value, form: DataType) -> Value:
    """A line or a plain number, which may be brief."""
    if type(value) is Line or type(value) not in MOVING:
        return value
    return _by_rule(horizon, lambda horizon, form, args: horizon.straight(args[0], form), form, (value,))


def _by_rule(horizon: Horizon, rule: Function, subject: object, args: Sequence[Value]) -> Value:
    """A rule gets no brief values. Its result holds for as long as the horizon then says."""
    until, values = horizon.rounds, []
    for arg in args:
        if type(arg) is Brief:
            until, arg = lesser(until, arg.until), arg.value
        values.append(arg)
    if not until:
        return UNKNOWN
    horizon.until, horizon.work = until, horizon.work + _RULE_WORK * (1 + len(horizon.waits))
    try:
        result = rule(horizon, subject, values)
    except Unknown:
        return UNKNOWN
    return result if horizon.until == horizon.rounds else Brief(result, horizon.until)


def _operate(horizon: Horizon, formula: Formula, args: Sequence[Value]) -> Value:
    name, form = formula.name, formula.args[0].type
    if MOVING.isdisjoint(map(type, args)):
        return formula.function(*args)
    if type(args[0]) is Bits and name == "bitcast":
        return args[0].curve
    if type(args[0]) is Bits or type(args[-1]) is Bits:
        return _operate(horizon, formula, [horizon.straight(arg, form) if type(arg) is Bits else arg for arg in args])
    if name in COMPARISONS:
        return horizon.compare(name, form, *args)
    if name in ("min", "max"):
        return args[1] if horizon.compare("lt" if name == "min" else "gt", form, args[1], args[0]) else args[0]
    if name == "convert" and formula.type is BOOL:
        return horizon.compare("ne", form, args[0], 0)
    rules = on_reals if form.code in "fd" or formula.type.code in "fd" else on_integers
    if (result := rules(horizon, formula, form, *args)) is not None:
        return result
    return formula.function(*[horizon.frozen(arg, each.type) for arg, each in zip(args, formula.args, strict=True)])
