"""Guesses at invariants, from what holds in all samples: ranges, parity, sums, differences and exclusive states."""

from __future__ import annotations

import itertools
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import lcm

import numpy as np

from plc.backend.smt.abstraction import Abstraction, Detail
from plc.backend.smt.hindsight import once_started
from plc.backend.smt.samples import Samples
from plc.backend.smt.terms import Term
from plc.backend.smt.unrolling import counters
from plc.model.datatypes import DINT, LINT, TIME, Value

FEW_VALUES = 12  # a number with no more than these is taken for an enumeration
_MOST_NUMBERS, _MOST_RELATED, _MOST_BOOLS = 200, 24, 80
_MOST_EXCLUSIONS = 400


class Guesser:
    def __init__(self, abstraction: Abstraction, samples: Samples) -> None:
        self._system, self._samples, self._algebra = abstraction.system, samples, abstraction.system.algebra
        visible = set(abstraction.visible)
        state = [each for each in self._system.next if each in visible and each is not self._system.started]
        has_times = abstraction.detail >= Detail.TIMES
        self.bools = [each for each in state if each.is_boolean]
        self.numbers = [each for each in state if not each.is_boolean and (has_times or each.type is not TIME)]
        del self.numbers[_MOST_NUMBERS:]
        self._measured = _measured(abstraction) - abstraction.bulk
        self._bulk = abstraction.bulk
        constants = (term.value for term in abstraction.visible if term.is_constant and not term.is_boolean)
        self._landmarks = sorted({0, *(value for value in constants if value == value)})

    def invariants(self) -> list[Term]:
        return once_started(self._system, (*self._fixed_bools(), *self._exclusions(), *self.about_numbers()))

    def about_numbers(self) -> Iterator[Term]:
        yield from self._sums()
        for number in self._quantities():
            yield from self._ranges(number)
        for quantity in self._derived():
            if quantity.type is not TIME or not self._varies(quantity) or self._now() in quantity.args:
                yield from self._limits(quantity, self._samples[quantity])
            elif (
                column := self._samples[quantity]
            ).min() >= 0 or column.max() <= 0:  # others are slow, and seldom true
                yield self._algebra.compare("ge" if column.min() >= 0 else "le", quantity, 0)

    def conditional_facts(self) -> Iterator[Term]:
        """Comparisons that hold whenever some BOOL is true, or whenever it is false, but not always."""
        conditions = [self._samples[each] for each in self.bools[:_MOST_BOOLS]]
        conditions = [each for each in (*conditions, *map(np.invert, conditions)) if each.sum() >= 8]
        quantities = [*self._clocks_and_counts(), *self._derived()]
        for is_exact, quantity in itertools.product((True, False), quantities):
            column = self._samples[quantity]
            for condition in conditions:
                if (column[condition].min() == column[condition].max()) == is_exact:
                    facts = self._limits(quantity, column[condition], most=1)
                    yield from (fact for fact in facts if not self._samples[fact].all())

    def seen_values(self, number: Term) -> list[Value]:
        """Empty unless they are few."""
        values = np.unique(self._samples[number])
        return values.tolist() if len(values) <= FEW_VALUES and not number.is_real else []

    def _quantities(self) -> list[Term]:
        return [each for each in self.numbers if each in self._measured]

    def initial_state(self) -> Term:
        system, algebra = self._system, self._algebra
        initial = (algebra.op("same", each, system.initial[each]) for each in (*self.bools, *self.numbers))
        return algebra.op("or", system.started, algebra.all_of(initial))

    def _fixed_bools(self) -> Iterator[Term]:
        algebra, first_like = (
            self._algebra,
            {0: self._algebra.false, (1 << self._samples.count) - 1: self._algebra.true},
        )
        for state in (each for each in self.bools if each not in self._bulk):
            for literal in (state, algebra.not_(state)):
                if (other := first_like.setdefault(self._samples.mask(literal), literal)) is not literal:
                    yield algebra.op("same", literal, other)
                    break

    def _exclusions(self) -> Iterator[Term]:
        """Two that are both rare would miss each other by chance."""
        algebra, samples = self._algebra, self._samples
        masks = [(each, samples.mask(each)) for each in self.bools if each not in self._bulk][:_MOST_BOOLS]
        pairs = (
            algebra.not_(algebra.op("and", first, second))
            for (first, first_mask), (second, second_mask) in itertools.combinations(masks, 2)
            if not first_mask & second_mask and first_mask.bit_count() * second_mask.bit_count() > samples.count
        )
        return itertools.islice(pairs, _MOST_EXCLUSIONS)

    def _ranges(self, number: Term) -> Iterator[Term]:
        algebra, column = self._algebra, self._samples[number]
        yield from self._limits(number, column)
        if number.is_real:
            return
        if values := self.seen_values(number):
            yield algebra.any_of(algebra.compare("eq", number, value) for value in values)
        distances = np.abs(column.astype(np.int64) - np.int64(column[:1].astype(np.int64)[0]))
        step = int(np.gcd.reduce(distances))
        if (low_bits := (step & -step) - 1) > 0 and number.type is not TIME:
            for mask in {1, low_bits}:
                masked = algebra.op("and", number, algebra.constant(number.type, mask))
                yield algebra.compare("eq", masked, int(column[0]) & mask)
        if step > 2 and step & (step - 1) and number.type.width <= 2 and column.min() >= 0:
            remainder = algebra.op("mod", number, algebra.constant(number.type, step))
            yield algebra.compare("eq", remainder, int(column[0]) % step)

    def _limits(self, quantity: Term, column: np.ndarray, most: int = 2) -> Iterator[Term]:
        """The samples may not have reached the true limit, which is likely to be one of the program's constants."""
        algebra, marks = self._algebra, self._landmarks
        low, high = column.min().item(), column.max().item()
        if low != low:
            return
        if low == high:
            yield algebra.compare("eq", quantity, low)
            if most == 1:
                return
        above, below = bisect_left(marks, high), bisect_right(marks, low)
        for name, seen, near in (("le", high, marks[above : above + most]), ("ge", low, marks[:below][-most:])):
            for limit in (*near, seen) if most > 1 and quantity.type is not TIME else near:
                if quantity.is_real or quantity.low <= limit <= quantity.high:
                    yield algebra.compare(name, quantity, limit)

    def _clocks_and_counts(self) -> list[Term]:
        return [self._age(each) or each for each in self._quantities()[:_MOST_RELATED] if each is not self._now()]

    def _now(self) -> Term | None:
        """Logic time is the only TIME with bounds."""
        return next((each for each in self._system.next if each.type is TIME and each.low == 0), None)

    def _age(self, number: Term) -> Term | None:
        """If it notes when something happened, how long ago that was."""
        if number.type is not TIME or not (now := self._now()):
            return None
        waiting = [self._system.next[number]]
        for term in itertools.islice(waiting, 50):
            if term is self._system.next[now]:
                return self._algebra.op("sub", now, number)
            waiting += term.args[1:] if term.name == "select" else ()
        return None

    def _derived(self) -> Iterator[Term]:
        """Ages, and the differences between two numbers of one type."""
        quantities = self._clocks_and_counts()
        yield from (each for each in quantities if each.args)
        falling = {state for state, step in counters(self._system).items() if step < 0}
        moving = [each for each in quantities if not each.is_real and len(np.unique(self._samples[each])) > 2]
        for first, second in itertools.combinations(moving, 2):
            if first.type is not second.type:
                continue
            if (first in falling) != (second in falling):
                yield self._algebra.op("add", first, second)
                continue
            if first.args and second.args:
                first, second = second.args[1], first.args[1]
            columns = [self._samples[each].astype(float) for each in (first, second)]
            if first.type is TIME or np.ptp(columns[0] - columns[1]) <= 0.55 * sum(map(np.ptp, columns)):
                wide = LINT if first.type.width > 2 else DINT
                pair = (
                    (first, second)
                    if first.type is TIME
                    else (self._algebra.convert(each, wide) for each in (first, second))
                )
                yield self._algebra.op("sub", *pair)

    def _varies(self, term: Term) -> bool:
        column = self._samples[term]
        return bool((column != column[0]).any())

    def _sums(self) -> Iterator[Term]:
        """Equations such as `full + 2 * half + spilt = 100`, among the numbers of one type."""
        by_type: dict[str, list[Term]] = defaultdict(list)
        for number in self._quantities()[:_MOST_RELATED]:
            if not number.is_real and self._varies(number):
                by_type[number.type.name].append(number)
        for numbers in by_type.values():
            for first, second in itertools.combinations(numbers, 2):  # these also hold when the numbers wrap
                for name in ("add", "sub"):
                    if not self._varies(both := self._algebra.op(name, first, second)):
                        yield self._algebra.compare("eq", both, self._samples[both][0].item())
            yield from self._equations(numbers)
            yield from self._congruences(numbers)

    def _congruences(self, numbers: list[Term]) -> Iterator[Term]:
        """In a ring of 16 places, `tail + length - head` is 0 or 16."""
        algebra = self._algebra
        short = [each for each in numbers if 0 <= self._samples[each].min() < self._samples[each].max() < 1 << 12]
        for first, second, third in itertools.permutations(short[:6], 3):
            total = algebra.op("sub", algebra.op("add", first, second), third)
            if first.serial < second.serial and len(values := np.unique(self._samples[total])) == 2:
                yield algebra.any_of(algebra.compare("eq", total, value) for value in values.tolist())

    def _equations(self, numbers: list[Term]) -> Iterator[Term]:
        algebra, independent = self._algebra, list[Term]()
        for number in numbers:
            columns = np.array([self._samples[each] for each in (*independent, number)], float).T
            columns -= columns[0]
            weights = np.linalg.lstsq(columns[:, :-1], columns[:, -1], rcond=None)[0] if independent else []
            ratios = [Fraction(float(weight)).limit_denominator(12) for weight in weights]
            scale = lcm(*(ratio.denominator for ratio in ratios))
            total = algebra.op("mul", number, algebra.constant(number.type, scale))
            for other, ratio in zip(independent, ratios, strict=True):
                part = algebra.op("mul", other, algebra.constant(number.type, int(abs(ratio) * scale)))
                total = algebra.op("sub" if ratio > 0 else "add", total, part)
            if self._varies(total):
                independent.append(number)
            else:
                yield algebra.compare("eq", total, self._samples[total][0].item())


def _measured(abstraction: Abstraction) -> set[Term]:
    """The numbers whose size matters. The others are only passed on, or tested for one value."""
    found: set[Term] = set()
    waiting = [
        arg
        for term in abstraction.visible
        if term.name != "select"
        and not abstraction.is_free(term)
        and not (term.name == "eq" and term.args[1].is_constant)
        for arg in term.args
    ]
    while waiting:
        if (term := waiting.pop()) not in found and not term.is_boolean:
            found.add(term)
            waiting += term.args if term.name == "select" else filter(None, [abstraction.system.next.get(term)])
    return found
