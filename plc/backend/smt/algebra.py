"""Builds terms, and simplifies them on the way. A simplified term has the same value for all values of its variables.

What is left is a small language. There is no `ne`, `gt` or `ge`, `le` compares only reals, and the only operations on
BOOLs are `not`, `and`, `or`, `xor`, `select` and the conversion to a number.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from plc.backend.smt.bounds import bounds_of
from plc.backend.smt.terms import Substitution, Term, fold_up, full_range, plain_type
from plc.ir.operations import COMPARISONS, evaluate
from plc.model.datatypes import BOOL, TIME, DataType, Kind, Value

_COMMUTATIVE = frozenset(("add", "mul", "and", "or", "xor", "eq", "same"))


class Algebra:
    """It keeps each term that it has made, so that it can give the same object again."""

    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Term] = {}
        self.true, self.false = self.constant(BOOL, True), self.constant(BOOL, False)

    def __len__(self) -> int:
        return len(self._made)

    def constant(self, datatype: DataType, value: Value) -> Term:
        is_real = datatype.kind is Kind.REAL
        key = (datatype.name, repr(float(value)) if is_real else value)  # -0 equals 0, and NaN equals nothing
        if (term := self._made.get(key)) is None:
            plain = plain_type(datatype)
            if plain.name != datatype.name or repr(wrapped := plain.wrap(value)) != repr(value):
                term = self.constant(plain, plain.wrap(value))
            else:
                term = Term("const", plain, (), wrapped, full_range(plain) if is_real else (int(value), int(value)))
            self._made[key] = term
        return term

    def op(self, name: str, first: Term, *others: Term) -> Term:
        """For an operation whose result is a BOOL, or else of its operands' type."""
        return self.apply(name, BOOL if name in COMPARISONS or name == "same" else first.type, (first, *others))

    def apply(self, name: str, result: DataType, args: tuple[Term, ...]) -> Term:
        key = (name, result.name, *args)
        if (term := self._made.get(key)) is None:
            term = self._made[key] = self._simplified(name, plain_type(result), args)
        return term

    def not_(self, term: Term) -> Term:
        return self.apply("not", BOOL, (term,))

    def all_of(self, terms: Iterable[Term]) -> Term:
        return reduce(lambda first, second: self.apply("and", BOOL, (first, second)), terms, self.true)

    def any_of(self, terms: Iterable[Term]) -> Term:
        return reduce(lambda first, second: self.apply("or", BOOL, (first, second)), terms, self.false)

    def implies(self, cause: Term, effect: Term) -> Term:
        return self.apply("or", BOOL, (self.not_(cause), effect))

    def select(self, condition: Term, if_true: Term, if_false: Term) -> Term:
        return self.apply("select", if_true.type, (condition, if_true, if_false))

    def convert(self, term: Term, target: DataType) -> Term:
        return self.apply("convert", target, (term,))

    def compare(self, name: str, term: Term, number: Value) -> Term:
        return self.op(name, term, self.constant(term.type, number))

    def _simplified(self, name: str, result: DataType, args: tuple[Term, ...]) -> Term:
        first = args[0]
        if name == "select":
            return self._select(*args)
        if name == "same":
            if first is args[1] or (first.is_constant and args[1].is_constant):
                return self.constant(BOOL, repr(first.value) == repr(args[1].value))
            name = "same" if first.is_real else "eq"
        if all(arg.name == "const" for arg in args):
            return self.constant(result, evaluate(name, result, first.type, [arg.value for arg in args]))
        if name in ("convert", "bitcast"):
            return self._cast(name, result, first)
        if name in _COMMUTATIVE and _comes_later(first, args[1]):
            return self.apply(name, result, args[::-1])
        if first.is_boolean:
            return self._logic(name, *args)
        if name in COMPARISONS:
            return self._comparison(name, *args)
        if first.is_real and name in ("min", "max"):
            return self.select(self.op("lt" if name == "min" else "gt", args[1], first), args[1], first)
        simpler = None if first.is_real or len(args) == 1 else self._arithmetic(name, *args)
        return simpler or self._node(name, result, args)

    def _node(self, name: str, result: DataType, args: tuple[Term, ...]) -> Term:
        if result.kind in (Kind.BOOL, Kind.REAL) or args[-1].is_real:
            return Term(name, result, args, None, full_range(result))
        low, high = bounds_of(name, result, [(arg.low, arg.high) for arg in args])
        return self.constant(result, low) if low == high else Term(name, result, args, None, (low, high))

    def _select(self, condition: Term, if_true: Term, if_false: Term) -> Term:
        if condition.is_constant or if_true is if_false:
            return if_true if condition.value else if_false
        if condition.name == "not":
            return self.select(condition.args[0], if_false, if_true)
        if if_true.name == "select" and if_true.args[0] is condition:
            return self.select(condition, if_true.args[1], if_false)
        if if_false.name == "select" and if_false.args[0] is condition:
            return self.select(condition, if_true, if_false.args[2])
        if if_true is self.true or if_true is condition:
            return self.op("or", condition, if_false)
        if if_false is self.false or if_false is condition:
            return self.op("and", condition, if_true)
        if if_true is self.false:
            return self.op("and", self.not_(condition), if_false)
        if if_false is self.true:
            return self.implies(condition, if_true)
        return self._node("select", if_true.type, (condition, if_true, if_false))

    def _cast(self, name: str, target: DataType, term: Term) -> Term:
        if term.type.name == target.name:
            return term
        if target.kind is Kind.BOOL:
            return self.compare("ne", term, 0)
        is_whole = not term.is_real and target.kind is not Kind.REAL
        if is_whole and name == "bitcast":
            return self.convert(term, target)
        is_second = is_whole and term.name == "convert" and not term.args[0].is_real
        if is_second and (keeps_value(term) or target.width <= term.type.width):
            return self.convert(term.args[0], target)
        return self._node(name, target, (term,))

    def _logic(self, name: str, first: Term, second: Term | None = None) -> Term:
        if second is None:
            if name != "not":
                return self._from_table(name, first)
            return first.args[0] if first.name == "not" else self._node(name, BOOL, (first,))
        if name not in ("and", "or", "xor"):
            return self._from_table(name, first, second)
        if first is second:
            return self.false if name == "xor" else first
        if second.name == "not" and second.args[0] is first:
            return self.constant(BOOL, name != "and")
        if not second.is_constant:
            return self._node(name, BOOL, (first, second))
        if name == "xor":
            return self.not_(first) if second.value else first
        return first if second.value == (name == "and") else second

    def _from_table(self, name: str, *args: Term) -> Term:
        """For the rare operations on BOOLs, such as `lt` and `max`."""
        if name in ("eq", "ne"):
            return self.op("xor", *args) if name == "ne" else self.not_(self.op("xor", *args))

        def table(known: tuple[bool, ...]) -> Term:
            if len(known) == len(args):
                return self.constant(BOOL, evaluate(name, BOOL, BOOL, known))
            return self.select(args[len(known)], table((*known, True)), table((*known, False)))

        return table(())

    def _comparison(self, name: str, first: Term, second: Term) -> Term:
        if name == "ne":
            return self.not_(self.op("eq", first, second))
        if name in ("gt", "ge"):
            return self.op("lt" if name == "gt" else "le", second, first)
        if first.is_real:
            return self._node(name, BOOL, (first, second))
        if name == "le":
            return self.not_(self.op("lt", second, first))
        if first is second or first.low > second.high or (name == "lt" and first.low == second.high):
            return self.constant(BOOL, name == "eq" and first is second)
        if first.high < second.low:
            return self.constant(BOOL, name == "lt")
        simpler = self._with_constant(name, first, second) if first.is_constant or second.is_constant else None
        return simpler or self._node(name, BOOL, (first, second))

    def _with_constant(self, name: str, first: Term, second: Term) -> Term | None:
        number, term = (first, second) if first.is_constant else (second, first)

        def compared(part: Term, value: Value = number.value) -> Term:
            known = self.constant(part.type, value)
            return self.op(name, known, part) if first.is_constant else self.op(name, part, known)

        if term.name == "convert" and keeps_value(term):
            if (inner := term.args[0]).is_boolean:
                return self.select(inner, *(compared(self.constant(term.type, value)) for value in (1, 0)))
            return compared(inner)  # the number is within its bounds, or the bounds would have decided
        if term.name == "select":
            constants = sum(arm.is_constant for arm in term.args[1:])
            # A timer that has just started has an elapsed time of 0, which a proof should see without any arithmetic.
            if constants == 2 or (constants == 1 and term.type is TIME):
                return self.select(term.args[0], *(compared(arm) for arm in term.args[1:]))
        if name == "eq" and term.name == "add" and term.args[1].is_constant:
            return compared(term.args[0], number.value - term.args[1].value)
        return None

    def _arithmetic(self, name: str, first: Term, second: Term) -> Term | None:
        datatype = first.type
        if name in ("min", "max") and (first.high <= second.low or second.high <= first.low or first is second):
            return first if (first.high <= second.low) == (name == "min") else second
        if first is second and name in ("sub", "xor", "and", "or"):
            return first if name in ("and", "or") else self.constant(datatype, 0)
        if name == "sub":
            return self._difference(first, second)
        if not second.is_constant:
            return None
        number = second.value
        if (number == 0 and name in ("add", "or", "xor", "shl", "shr")) or (number == 1 and name in ("mul", "div")):
            return first
        if name == "add" and first.name == "add" and first.args[1].is_constant:
            return self.op("add", first.args[0], self.constant(datatype, first.args[1].value + number))
        if name == "mod" and first.low >= 0 and first.high < number:
            return first
        if name in ("div", "mod") and first.low >= 0 and number > 0 and number & (number - 1) == 0:
            if name == "mod":
                return self.op("and", first, self.constant(datatype, number - 1))
            return self.op("shr", first, self.constant(datatype, number.bit_length() - 1))
        return None

    def _difference(self, first: Term, second: Term) -> Term | None:
        if second.is_constant:
            return self.op("add", first, self.constant(first.type, -second.value))
        if first.name == "add" and second in first.args:
            return first.args[first.args[0] is second]
        if second.name == "select" and first in second.args[1:]:
            return self.select(second.args[0], *(self.op("sub", first, arm) for arm in second.args[1:]))
        return None


class Rewriter:
    """Puts other terms in the place of some. It remembers its work, so that many calls cost no more than one."""

    def __init__(self, algebra: Algebra, substitution: Substitution) -> None:
        self.algebra, self.done = algebra, dict(substitution)

    def __call__(self, term: Term) -> Term:
        if term not in self.done:
            fold_up([term], self.done, self.rebuilt)
        return self.done[term]

    def rebuilt(self, term: Term) -> Term:
        if not term.args:
            return self.algebra.constant(term.type, term.value) if term.is_constant else term
        return self.algebra.apply(term.name, term.type, tuple(map(self.done.__getitem__, term.args)))


def keeps_value(conversion: Term) -> bool:
    """Whether it is from one whole number to another, and cannot wrap."""
    inner, (least, most) = conversion.args[0], full_range(conversion.type)
    return not (inner.is_real or conversion.is_real) and least <= inner.low and inner.high <= most


def _comes_later(first: Term, second: Term) -> bool:
    """A constant comes last."""
    return (first.is_constant, first.serial) > (second.is_constant, second.serial)
