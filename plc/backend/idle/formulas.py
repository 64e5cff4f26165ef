"""Expressions with no statements around them. Equal ones are one object, so each is worked out once."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Sequence

from plc.ir.operations import COMPARISONS, evaluate
from plc.model.datatypes import BOOL, LREAL, SCALARS, UDINT, ULINT, DataType, Kind, Value

Function = Callable[..., Value]
# One type for each form in memory, so that `is` compares them: a TIME is a LINT here, and a WORD is a UINT.
FORMS = {each.code: each for each in reversed(SCALARS.values())}
_BITS_OF = {"f": UDINT, "d": ULINT}
_FEW = 8


class NotANumber(Exception):
    """The bits of a NaN are wanted, and Python need not give those that the native code does."""


class Formula:
    """`name` is an operation of the IR, or `const`, or `input` for what memory holds at `offset` before the scan.

    `now` is its value in the next scan. It only guides choices, and no result rests on it.
    """

    __slots__ = ("args", "function", "name", "now", "number", "offset", "type")
    function: Function
    offset: int

    def __init__(self, number: int, name: str, datatype: DataType, args: tuple[Formula, ...], now: Value) -> None:
        self.number, self.name, self.type, self.args, self.now = number, name, datatype, args, now


def bits_type(datatype: DataType) -> DataType:
    """Memory holds a real as the integer of its bits, which can be compared exactly."""
    return _BITS_OF.get(datatype.code) or FORMS[datatype.code]


class Formulas:
    """Makes them, and folds what is constant. Each has a higher number than its arguments."""

    def __init__(self) -> None:
        self.known: dict[tuple[object, ...], Formula] = {}
        self.true, self.false = self.const(BOOL, True), self.const(BOOL, False)

    def _add(
        self, key: tuple[object, ...], name: str, form: DataType, args: tuple[Formula, ...], now: Value
    ) -> Formula:
        made = self.known[key] = Formula(len(self.known), name, form, args, now)
        return made

    def const(self, datatype: DataType, value: Value) -> Formula:
        key = datatype.code, repr(value) if datatype.code in _BITS_OF else value
        return self.known.get(key) or self._add(key, "const", FORMS[datatype.code], (), value)

    def input(self, form: DataType, offset: int, now: Value) -> Formula:
        key = "input", form.code, offset
        made = self.known.get(key) or self._add(key, "input", form, (), now)
        made.offset = offset
        return made

    def call(self, function: Function, form: DataType, *args: Formula) -> Formula:
        made = self._add((len(self.known),), "call", form, args, function(*[arg.now for arg in args]))
        made.function = function
        return made

    def op(self, name: str, form: DataType, *args: Formula) -> Formula:
        key = name, form.code, args
        if found := self.known.get(key):
            return found
        if found := self._shorter(name, form, args):
            self.known[key] = found
            return found
        function = function_for(name, form, args[0].type)
        try:
            now = function(*[arg.now for arg in args])
            if args[0].name == args[-1].name == "const":
                return self.const(form, now)
        except NotANumber:
            now = 0
        made = self._add(key, name, form, args, now)
        made.function = function
        return made

    def _shorter(self, name: str, form: DataType, args: tuple[Formula, ...]) -> Formula | None:
        first, last = args[0], args[-1]
        if name == "select":
            if first.name == "const":
                return args[1] if first.now else last
            return last if args[1] is last else None
        if name in ("convert", "bitcast") and first.type is form:
            return first
        if name == "bitcast" and first.name == "bitcast" and first.args[0].type is form:
            return first.args[0]
        if name == "bitcast" and first.name == "select":
            condition, *arms = first.args  # so that a real which is only kept or passed on is never taken apart
            return self.op("select", form, condition, *(self.op(name, form, arm) for arm in arms))
        if name in ("and", "or"):
            for one, other in (args, args[::-1]):
                if one.name == "const" and (form is BOOL or not one.now):
                    return one if bool(one.now) == (name == "or") else other
        return None

    def both(self, first: Formula, second: Formula) -> Formula:
        return self.op("and", BOOL, first, second)

    def either(self, first: Formula, second: Formula) -> Formula:
        return self.op("or", BOOL, first, second)

    def select(self, condition: Formula, if_true: Formula, if_false: Formula) -> Formula:
        return self.op("select", if_true.type, condition, if_true, if_false)

    def given(self, formula: Formula, known: dict[Formula, Formula]) -> Formula:
        """A simpler formula for those scans in which each key of `known` has its constant value."""
        new, oldest = dict(known), min(each.number for each in known)
        for each in sorted(reachable([formula], oldest=oldest).difference(known), key=lambda each: each.number):
            args = tuple([new.get(arg, arg) for arg in each.args])
            if args != each.args and each.name != "call":
                new[each] = self.op(each.name, each.type, *args)
        return new.get(formula, formula)

    def viewed_as(self, form: DataType, value: Formula) -> Formula:
        """The same bytes as another type. Between integers, it may have fewer of them."""
        if value.type is form:
            return value
        if form.kind is Kind.REAL:
            return self.op("bitcast", form, self.viewed_as(bits_type(form), value))
        if value.type.kind is Kind.REAL:
            return self.viewed_as(form, self.op("bitcast", bits_type(value.type), value))
        return self.op("convert", form, value)


def reachable(
    roots: Sequence[Formula], following: dict[Formula, Formula] | None = None, oldest: int = 0
) -> set[Formula]:
    """The roots and all that they are made of. With `following`, an input leads on to the formula that it gives.

    It leaves out those with a number below `oldest`.
    """
    found, waiting = set(roots), list(roots)
    while waiting:
        formula = waiting.pop()
        for each in (following[formula],) if following and formula in following else formula.args:
            if each not in found and each.number >= oldest:
                found.add(each)
                waiting.append(each)
    return found


def few_values(formula: Formula) -> set[int]:
    """All that an address can be, if it comes from an index that was checked against a low limit. Otherwise none."""
    name, args = formula.name, formula.args
    if name == "const":
        return {formula.now}
    values: set[int] = set()
    if name in ("add", "mul"):
        firsts, seconds = few_values(args[0]), few_values(args[1])
        values = {formula.function(first, second) for first in firsts for second in seconds}
    elif name == "select" and args[0].name == "lt" and args[1].name == "convert" and args[2].name == "const":
        (index, limit), converted = args[0].args, args[1]
        if converted.args == (index,) and index.type is ULINT and limit.name == "const" and limit.now <= _FEW:
            values = {*map(converted.function, range(limit.now)), args[2].now}
    return values if len(values) <= _FEW else set()


_functions: dict[tuple[str, str, str], Function] = {}


def function_for(name: str, result: DataType, operand: DataType) -> Function:
    key = name, result.code, operand.code
    if key not in _functions:
        _functions[key] = _quick(name, result, operand) or (lambda *args: evaluate(name, result, operand, args))
    return _functions[key]


def _quick(name: str, result: DataType, operand: DataType) -> Function | None:
    """The common operations, in a tenth of the time that `evaluate` takes."""
    if name in COMPARISONS or name in ("and", "or", "xor"):
        return getattr(operator, f"__{name}__")  # type: ignore[no-any-return]
    if name == "select":
        return lambda condition, chosen, other: chosen if condition else other
    if name == "bitcast":
        return _reinterpretation(result, operand)
    if result is BOOL:
        return {"not": operator.not_, "convert": bool}.get(name)
    if result is LREAL and name in ("add", "sub", "mul", "convert"):
        return float if name == "convert" else getattr(operator, name)
    if Kind.REAL in (result.kind, operand.kind):
        return None
    low, width, size = result.minimum, result.bits, 1 << result.bits
    on_integers: dict[str, Function] = {
        "add": lambda first, second: (first + second - low) % size + low,
        "sub": lambda first, second: (first - second - low) % size + low,
        "mul": lambda first, second: (first * second - low) % size + low,
        "div": lambda top, under: top // under if top >= 0 < under else evaluate(name, result, result, (top, under)),
        "mod": lambda top, under: top % under if top >= 0 < under else evaluate(name, result, result, (top, under)),
        "convert": lambda number: (number - low) % size + low,
        "shl": lambda bits, count: ((bits << count) - low) % size + low if 0 <= count < width else 0,
        "shr": lambda bits, count: ((bits % size >> count) - low) % size + low if 0 <= count < width else 0,
        "min": min,
        "max": max,
    }
    return on_integers.get(name)


def _reinterpretation(result: DataType, operand: DataType) -> Function:
    pack, unpack = struct.Struct(operand.code).pack, struct.Struct(result.code).unpack

    def reinterpret(value: Value) -> Value:
        if value != value:
            raise NotANumber
        return unpack(pack(value))[0]

    return reinterpret
