"""Formulas over the IR's own types and operations. Equal formulas are one object, so `is` compares them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from plc.model.datatypes import LINT, SCALARS, TIME, UDINT, UINT, ULINT, USINT, DataType, Kind, Value

UNSIGNED = {1: USINT, 2: UINT, 4: UDINT, 8: ULINT}
_PLAIN = SCALARS | {"BYTE": USINT, "WORD": UINT, "DWORD": UDINT, "LWORD": ULINT}
_RANGES = {name: (each.minimum, each.maximum) for name, each in _PLAIN.items()}
_serials = itertools.count()


def plain_type(datatype: DataType) -> DataType:
    """Types that differ only in name are one here. TIME stays apart from LINT, since timers get special care."""
    return _PLAIN.get(datatype.name) or (TIME if datatype.kind is Kind.TIME else LINT)


def full_range(datatype: DataType) -> tuple[int, int]:
    return _RANGES[datatype.name]


class Term:
    """A constant, a variable, or one of the operations of `plc.ir.operations`. There is one more operation, `same`,
    which is `eq` but for reals: NaN is the same as NaN, and 0 is not the same as -0.

    An integer lies within `low` and `high`. `value` is a constant's value, or whatever names a variable.
    """

    __slots__ = ("args", "high", "low", "name", "serial", "type", "value")

    def __init__(
        self, name: str, datatype: DataType, args: tuple[Term, ...], value: Value, bounds: tuple[int, int]
    ) -> None:
        self.name, self.type, self.args, self.value = name, datatype, args, value
        self.low, self.high = bounds
        self.serial = next(_serials)  # greater than those of its arguments

    @property
    def is_constant(self) -> bool:
        return self.name == "const"

    @property
    def is_variable(self) -> bool:
        return self.name == "var"

    @property
    def is_boolean(self) -> bool:
        return self.type.kind is Kind.BOOL

    @property
    def is_real(self) -> bool:
        return self.type.kind is Kind.REAL

    @property
    def is_atom(self) -> bool:
        """A comparison of numbers, which is where logic ends and arithmetic begins."""
        return bool(self.args) and self.is_boolean and not self.args[-1].is_boolean

    def __repr__(self) -> str:
        return self._text(4)

    def _text(self, depth: int) -> str:
        if not self.args:
            return f"<{self.value}>" if self.is_variable else repr(self.value)
        return f"{self.name}({', '.join(arg._text(depth - 1) for arg in self.args) if depth else '…'})"


def variable(datatype: DataType, label: object, bounds: tuple[int, int] | None = None) -> Term:
    """Each call gives a new one."""
    datatype = plain_type(datatype)
    return Term("var", datatype, (), label, bounds or full_range(datatype))


def stand_in(term: Term) -> Term:
    """A new variable that can take any value of the term."""
    return Term("var", term.type, (), term.value if term.is_variable else term.name, (term.low, term.high))


def subterms(roots: Iterable[Term], is_leaf: Callable[[Term], bool] | None = None) -> list[Term]:
    """Each once, and after its arguments. It does not look inside a leaf."""
    found = set(roots)
    waiting = list(found)
    while waiting:
        term = waiting.pop()
        if not (is_leaf and is_leaf(term)):
            for arg in term.args:
                if arg not in found:
                    found.add(arg)
                    waiting.append(arg)
    return sorted(found, key=attrgetter("serial"))


def variables_of(roots: Iterable[Term]) -> list[Term]:
    return [term for term in subterms(roots) if term.name == "var"]


def fold_up(roots: Iterable[Term], done: dict[Term, Value], make: Callable[[Term], Value]) -> None:
    """Gives `done` an entry for each root and all below it, from the leaves up. It uses no recursion."""
    for term in subterms(roots, done.__contains__):
        if term not in done:
            done[term] = make(term)


Substitution = Mapping[Term, Term]
