"""What the prover takes each operation to mean, against `plc.ir.operations`."""

import itertools
import math

import numpy as np
import pytest

import tests.proofs.support  # noqa: F401  # isort: split
from plc.backend.smt.addresses import possible_values
from plc.backend.smt.algebra import Algebra, Rewriter
from plc.backend.smt.bounds import bounds_of
from plc.backend.smt.ranges import RangeRewriter
from plc.backend.smt.samples import Samples
from plc.backend.smt.solver import Solver
from plc.backend.smt.terms import subterms, variable
from plc.backend.smt.turns import finished
from plc.ir.operations import LIBM, NAMES, evaluate
from plc.model.datatypes import BOOL, DINT, INT, LINT, LREAL, REAL, SINT, TIME, UINT, ULINT, USINT, Kind
from tests.proofs.trials import ROUNDS, TYPES, alike, chances, edges, operations, some_value, worked_out

DISTINCT = [each for each in TYPES if each.kind is not Kind.BITS]  # those are unsigned integers here
WHOLE = [each for each in DISTINCT if each.kind not in (Kind.BOOL, Kind.REAL)]


def is_free(name, operand):
    return name in LIBM or (name == "mod" and operand.kind is Kind.REAL)


def is_unspecified(name, values):
    """The bits of a NaN. The symbolic memory never asks for them."""
    return name == "bitcast" and values[0] != values[0]


def bounds_around(chance, datatype, value):
    if datatype.kind in (Kind.BOOL, Kind.REAL):
        return None
    low, high = (value + sign * chance.choice((0, 1, 3, 100, 2**20)) for sign in (-1, 1))
    return max(low, 0 if value >= 0 and chance.random() < 0.5 else datatype.minimum), min(high, datatype.maximum)


class Bench:
    """Variables get their values only as a question's assumptions, so that neither side can fold them away."""

    def __init__(self, name, result, types, bounds):
        self.algebra, self.solver = Algebra(), Solver(math.inf)
        self.variables = [variable(each, "operand", limits) for each, limits in zip(types, bounds, strict=True)]
        self.term = self.algebra.apply(name, result, tuple(self.variables))

    def has(self, term, value):
        return self.algebra.op("same", term, self.algebra.constant(term.type, value))

    def allows(self, values, outcome):
        """Whether the result can be that, and whether it can be another."""
        pins, comes = list(map(self.has, self.variables, values)), self.has(self.term, outcome)
        return tuple(self.solver.try_for(100, [*pins, each]) for each in (comes, self.algebra.not_(comes)))


def test_these_tests_know_every_operation():
    assert {name for each in TYPES for name, _, _ in operations(each)} == NAMES


def hard_cases(name, types):
    first = types[0]
    if first.kind is Kind.REAL:
        singles = [(math.nan,), (-0.0,), (-math.inf,), (-2.5,), (first.wrap(2.0**63),)]
        pairs = [(math.nan, 1.0), (1.0, math.nan), (0.0, -0.0), (1.5, -0.0), (math.inf, math.inf)]
        return {1: singles, 2: pairs}.get(len(types), [])
    if len(types) == 2 and first.kind is not Kind.BOOL:
        pairs = [(first.minimum, -1), (-7, 0), (-7, 2), (-1, first.bits), (1, 2**32)]
        return [tuple(each.wrap(value) for each, value in zip(types, pair, strict=True)) for pair in pairs]
    return [(first.wrap(value),) for value in (first.minimum, -1, 2**53 + 2**29 + 1)] if len(types) == 1 else []


@pytest.mark.parametrize("datatype", DISTINCT if ROUNDS > 1 else [BOOL, SINT, UINT, LINT, REAL, LREAL], ids=str)
def test_the_solver_allows_the_result_of_each_operation_and_no_other(datatype):
    (chance, *_), count = chances(f"solver {datatype}", 1), round(ROUNDS)
    for name, result, types in operations(datatype):
        is_dear = name in ("mul", "div", "mod", "sqrt") and datatype.width > (4 if datatype == REAL else 2)
        if ROUNDS <= 1 and (Kind.BITS is result.kind or is_dear):
            continue  # a long run has them
        cases = hard_cases(name, types) + [[some_value(chance, each) for each in types] for _ in range(count)]
        wide = Bench(name, result, types, [None] * len(types))
        benches = [(wide, values) for values in cases]
        for values in cases[-count:] if datatype in WHOLE else ():
            bounds = [bounds_around(chance, *each) for each in zip(types, values, strict=True)]
            benches.append((Bench(name, result, types, bounds), values))
        for bench, values in benches:
            if not is_unspecified(name, values):
                allowed = bench.allows(values, evaluate(name, result, types[0], values))
                assert allowed == (True, is_free(name, datatype)), (name, result.name, values)


@pytest.mark.parametrize("datatype", [BOOL, *WHOLE], ids=str)
def test_numpy_works_out_whole_numbers_as_the_ir_does(datatype):
    algebra = Algebra()
    for name, result, types in operations(datatype):
        if result.kind is not Kind.REAL and len(types) < 3:
            rows, variables = list(itertools.product(*map(edges, types))), [variable(each, "") for each in types]
            columns = {
                each: np.array(column, each.type.code)
                for each, column in zip(variables, zip(*rows, strict=True), strict=True)
            }
            found = Samples(len(rows), columns)[algebra.apply(name, result, tuple(variables))]
            assert found.tolist() == [evaluate(name, result, datatype, row) for row in rows], (name, result.name)


@pytest.mark.parametrize("datatype", WHOLE, ids=str)
def test_a_result_lies_within_its_bounds(datatype):
    for chance in chances(f"bounds {datatype}", 12):
        for name, result, types in operations(datatype):
            if result in WHOLE and name != "bitcast":
                ends = [sorted(some_value(chance, each) for _ in range(2)) for each in types]
                low, high = bounds_of(name, result, ends)
                inside = [{first, last, chance.randint(first, last), min(max(0, first), last)} for first, last in ends]
                for values in itertools.product(*inside):
                    assert low <= evaluate(name, result, types[0], values) <= high, (name, ends, values)


class Expressions:
    """Random terms that share much, as those must which a rule of the simplifier is to meet. Beside each term are the
    values that the IR gives for what was asked, before any simplifying."""

    CHOICES = {each: list(operations(each)) for each in TYPES}  # noqa: RUF012

    def __init__(self, chance, types, variables, points, names=NAMES):
        self.chance, self.algebra, self.types, self.count = chance, Algebra(), types, len(points)
        self.pool = [(each, [point[each] for point in points]) for each in variables]
        self.choices = [
            each
            for datatype in types
            for each in self.CHOICES[datatype]
            if each[0] in names and {each[1], *each[2]} <= set(types)
        ]
        self.names = sorted({name for name, _, _ in self.choices} - set(LIBM))
        self.names += [name for name in ("select", "add", "sub", "convert", "eq", "lt") * 2 if name in self.names]

    def operand(self, datatype):
        fitting = [each for each in self.pool if each[0].type == datatype and not each[0].is_constant]
        if fitting and self.chance.random() < 0.7:
            return self.chance.choice(fitting[-3:] if self.chance.random() < 0.6 else fitting)
        seen = [value for _, values in fitting[-3:] for value in values]
        value = self.chance.choice(seen) if seen and self.chance.random() < 0.4 else some_value(self.chance, datatype)
        return self.algebra.constant(datatype, value), [value] * self.count

    def grow(self, steps):
        for _ in range(steps):
            name = self.chance.choice(self.names)
            _, result, types = self.chance.choice([each for each in self.choices if each[0] == name])
            terms, columns = zip(*map(self.operand, types), strict=True)
            rows = list(zip(*columns, strict=True))
            if not any(is_unspecified(name, row) for row in rows):
                values = [evaluate(name, result, types[0], row) for row in rows]
                self.pool.append((self.algebra.apply(name, result, terms), values))
        return self

    def assert_kept(self, points, rewrite=lambda term: term):
        terms = [rewrite(term) for term, _ in self.pool]
        ordered = subterms(terms)
        for place, point in enumerate(points):
            found = worked_out(ordered, dict(point))
            for term, (_, values) in zip(terms, self.pool, strict=True):
                assert alike(found[term], values[place]), (term, point)


def random_points(chance, types, count):
    """Variables, some with narrow bounds, and values for them."""
    variables = []
    for datatype in types * 2:
        bounds = bounds_around(chance, datatype, some_value(chance, datatype)) if chance.random() < 0.7 else None
        variables.append(variable(datatype, len(variables), bounds))

    def value(term):
        if term.is_real or term.is_boolean:
            return some_value(chance, term.type)
        near = min(max(some_value(chance, term.type), term.low), term.high)
        return chance.choice((term.low, term.high, near, chance.randint(term.low, term.high)))

    return variables, [{each: value(each) for each in variables} for _ in range(count)]


def test_simplifying_keeps_the_value():
    for chance in chances("algebra", 150):
        types = [BOOL, *chance.sample([SINT, USINT, INT, UINT, DINT, LINT, ULINT, TIME, REAL, LREAL], 2)]
        variables, points = random_points(chance, types, 6)
        made = Expressions(chance, types, variables, points).grow(60)
        made.assert_kept(points)
        known = {each: made.algebra.constant(each.type, points[0][each]) for each in chance.sample(variables, 2)}
        made.assert_kept(points[:1], Rewriter(made.algebra, known))


def test_two_conversions_in_a_row_keep_the_value():
    algebra = Algebra()
    for first, second, third in itertools.product([BOOL, SINT, USINT, INT, UINT, LINT, ULINT, REAL], repeat=3):
        if second in (first, third):
            continue
        source = variable(first, "source")
        ordered = subterms([term := algebra.convert(algebra.convert(source, second), third)])
        for value in edges(first):
            wanted = evaluate("convert", third, second, [evaluate("convert", second, first, [value])])
            assert alike(worked_out(ordered, {source: value})[term], wanted), (term, value)


def test_the_solver_agrees_on_whole_expressions():
    for chance in chances("formulas", 8):
        types = [BOOL, *chance.sample([SINT, USINT, INT, UINT, DINT], 2)]
        variables, points = random_points(chance, types, 3)
        made, solver = Expressions(chance, types, variables, points).grow(40), Solver(math.inf)
        for place in range(len(points)):
            facts = [made.algebra.compare("eq", term, values[place]) for term, values in made.pool]
            pins, others = facts[: len(variables)], made.algebra.all_of(facts)
            assert [solver.try_for(100, [*pins, each]) for each in (others, made.algebra.not_(others))] == [True, False]


def test_a_comparison_keeps_its_value_as_ranges():
    names, rewritten = {"add", "sub", "mul", "neg", "min", "max", "convert", "select", "eq", "lt", "ge", "not"}, 0
    for chance in chances("ranges", 120):
        types = [*chance.sample(WHOLE, 2), BOOL]
        low = min(some_value(chance, types[0]), types[0].maximum - 20)
        source = variable(types[0], "source", (low, low + 20))
        points = [{source: low + step} for step in range(21)]
        made = Expressions(chance, types, [source], points, names).grow(30)
        made.assert_kept(points, rewrite := RangeRewriter(made.algebra))
        rewritten += any(rewrite(term) is not term for term, _ in made.pool)
    assert rewritten


def test_an_address_is_among_its_possible_values():
    names = {"add", "sub", "mul", "min", "convert", "select", "lt", "le", "and", "or", "not", "mod", "shr"}
    narrowed = 0
    for chance in chances("addresses", 150):
        types = [BOOL, DINT, chance.choice((SINT, UINT, LINT, ULINT))]
        variables, points = random_points(chance, types, 5)
        pool = Expressions(chance, types, variables, points, names).grow(50)
        for place in range(len(points)):
            facts = [
                term if values[place] else pool.algebra.not_(term) for term, values in pool.pool if term.is_boolean
            ]
            for term, values in (each for each in pool.pool[-25:] if not each[0].is_boolean):
                found = possible_values(term, chance.sample(facts, len(facts) // 2))
                assert values[place] in found, (term, points[place])
                narrowed += found != range(term.low, term.high + 1)
    assert narrowed > 100


def test_a_solver_still_answers_rightly_after_its_time_ran_out():
    algebra, solver, (first, second) = Algebra(), Solver(math.inf), (variable(ULINT, name) for name in "ab")
    product = algebra.op("mul", algebra.op("mul", first, second), algebra.op("add", first, second))
    solver.require(algebra.compare("eq", product, 30), algebra.compare("eq", first, 2))
    solver.try_for(0.001)
    questions = ([algebra.compare("eq", second, value)] for value in (3, 4))
    assert [finished(solver.decide(each), math.inf) for each in questions] == [True, False]
