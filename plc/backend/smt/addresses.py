"""Which addresses a computed one can be.

An index is clamped, as in `base + 2 * select(0 <= i AND i < 10, i, 0)`. Its own bounds are those of `i`, so this looks
at the conditions on the way to it, and finds `range(base, base + 19, 2)`.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from plc.backend.smt.algebra import keeps_value
from plc.backend.smt.bounds import Bounds, bounds_of
from plc.backend.smt.terms import Term, full_range

_MOST_VISITS = 300
_DEEPEST_CHOICE = 6  # a clamp is near the top. A string's length is a chain of hundreds, whose own bounds will do

_Facts = dict[Term, Bounds]


class _Values(NamedTuple):
    """From `low` to `high`, each `residue` plus a multiple of `step`. A step of 0 leaves only the residue."""

    low: int
    high: int
    step: int = 1
    residue: int = 0


def possible_values(term: Term, conditions: Iterable[Term]) -> range:
    """All that the integer can be while the conditions hold, and perhaps more."""
    low, high, step, residue = _Search().values(term, _with_facts({}, conditions))
    return range(low + (residue - low) % step, high + 1, step) if step else range(residue, residue + 1)


def _with_facts(known: _Facts, conditions: Iterable[Term], holds: bool = True) -> _Facts:
    facts, seen = dict(known), set[tuple[Term, bool]]()
    waiting = [(condition, holds) for condition in conditions]
    while waiting and len(seen) < 10 * _MOST_VISITS:
        if (entry := waiting.pop()) in seen:
            continue
        seen.add(entry)
        term, is_true = entry
        if term.name == "not":
            waiting.append((term.args[0], not is_true))
        elif term.name == ("and" if is_true else "or"):
            waiting += [(arg, is_true) for arg in term.args]
        elif term.name == "lt" and not term.args[0].is_real:
            lesser, greater = term.args if is_true else term.args[::-1]
            _narrow(facts, lesser, lesser.low, greater.high - is_true)
            _narrow(facts, greater, lesser.low + is_true, greater.high)
    return facts


def _narrow(facts: _Facts, term: Term, low: int, high: int) -> None:
    known_low, known_high = facts.get(term, (low, high))
    facts[term] = max(low, known_low), min(high, known_high)
    if term.name == "convert" and keeps_value(term):
        _narrow(facts, term.args[0], low, high)


class _Search:
    def __init__(self) -> None:
        self._visits = self._depth = 0

    def values(self, term: Term, facts: _Facts) -> _Values:
        if term.is_constant:
            return _Values(term.low, term.low, 0, term.low)
        self._visits += 1
        found = self._from_operands(term, facts) if self._visits < _MOST_VISITS else None
        found = found or _Values(term.low, term.high)
        low, high = facts.get(term, (term.low, term.high))
        return found._replace(low=max(found.low, low, term.low), high=min(found.high, high, term.high))

    def _from_operands(self, term: Term, facts: _Facts) -> _Values | None:
        if not term.args or term.args[-1].is_real or term.args[-1].is_boolean:
            return None
        if term.name == "select":
            if self._depth == _DEEPEST_CHOICE:
                return None
            self._depth += 1
            first = self.values(term.args[1], _with_facts(facts, term.args[:1]))
            second = self.values(term.args[2], _with_facts(facts, term.args[:1], False))
            self._depth -= 1
            step = gcd(first.step, second.step, first.residue - second.residue)
            return _Values(min(first.low, second.low), max(first.high, second.high), step, first.residue)
        operands = [self.values(arg, facts) for arg in term.args]
        if any(each.low > each.high for each in operands):  # the conditions contradict each other
            return None
        bounds = bounds_of(term.name, term.type, [each[:2] for each in operands])
        if bounds == full_range(term.type):
            return _as_wider(term, facts)
        first, last = operands[0], operands[-1]
        match term.name:
            case "convert":
                tested = _as_wider(term, facts) or first
                return first._replace(low=max(first.low, tested.low), high=min(first.high, tested.high))
            case "add":
                return _Values(*bounds, gcd(first.step, last.step), first.residue + last.residue)
            case "sub":
                return _Values(*bounds, gcd(first.step, last.step), first.residue - last.residue)
            case "mul" if not last.step:
                return _Values(*bounds, abs(first.step * last.residue), first.residue * last.residue)
        return _Values(*bounds)


def _as_wider(term: Term, facts: _Facts) -> _Values | None:
    """An index is tested as a LINT and used as a DINT. Where the first fits into the second, the two are equal."""
    least, most = full_range(term.type)
    for known, (low, high) in facts.items() if term.name == "convert" else ():
        is_wider = known.name == "convert" and known.args == term.args and known.type.width >= term.type.width
        if is_wider and not known.is_real and not term.args[0].is_real and least <= low and high <= most:
            return _Values(low, high)
    return None
