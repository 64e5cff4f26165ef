"""The conditions for overflow, against Python's integers."""

import itertools
import math
import random
from fractions import Fraction

import pytest

from plc import ir
from plc.ir.interpreter import Interpreter
from plc.ir.ranges import Ranges
from plc.library.dialects import DIALECTS
from plc.model.datatypes import BOOL, SCALARS
from tests.hazards.running import diagram, text_program

INTEGERS = [SCALARS[name] for name in ("SINT", "USINT", "INT", "UINT", "DINT", "UDINT", "LINT", "ULINT")]
EXACT = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: int(Fraction(a, b)) if b else 0,
}
NAMES = {"+": "add", "-": "sub", "*": "mul", "/": "div"}


def fits(number, datatype):
    return datatype.minimum <= number <= datatype.maximum


def number(rng, datatype):
    near = rng.choice([0, 0, datatype.minimum, datatype.maximum, 1 << rng.randrange(datatype.bits)])
    near = rng.getrandbits(rng.randrange(1, datatype.bits + 1)) if rng.random() < 0.3 else near
    return datatype.wrap(rng.choice([1, -1]) * near + rng.choice([-1, 0, 0, 1]))


def pairs(rng, first, second, result, count):
    """Every other pair has a product close to a limit."""
    for turn in range(count):
        a, b = number(rng, first), number(rng, second)
        limit = rng.choice([result.minimum, result.maximum])
        yield a, second.wrap(limit // a + rng.choice([-1, 0, 1])) if turn % 2 and a else b


@pytest.mark.parametrize("operator", "+-*")
def test_operands_of_any_types_overflow_when_the_true_result_does_not_fit(operator):
    rng = random.Random(operator)
    for first, second, result in itertools.product(INTEGERS[2:], INTEGERS[2:], INTEGERS[4:]):
        for a, b in pairs(rng, first, second, result, 16):
            left = ir.Const(first, a) if rng.random() < 0.15 else ir.Load(first, 0)
            right = ir.Const(second, b) if rng.random() < 0.15 else ir.Load(second, 8)
            memory = bytearray(first.pack(a).ljust(8, b"\0") + second.pack(b).ljust(9, b"\0"))
            condition = Ranges([]).overflows(NAMES[operator], left, right, result)
            Interpreter([ir.Store(ir.Load(BOOL, 16), condition)]).bind(memory)(1)
            assert memory[16] != fits(EXACT[operator](a, b), result), (first, a, second, b, result)


def check_operators(program, datatype, rng, quote):
    for a, b in pairs(rng, datatype, datatype, datatype, 25):
        true = {sign: exact(a, b) for sign, exact in EXACT.items()}
        wanted = {f"{quote(sign)} overflows {datatype}" for sign, each in true.items() if not fits(each, datatype)}
        wanted |= set() if b else {f"{quote('/')} divides by zero"}
        assert set(program.scan(a=a, b=b)) == wanted, (a, b)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_operators_and_functions_in_each_dialect(dialect):
    rng = random.Random(dialect)
    for datatype in INTEGERS:
        for quote in (lambda sign: f"'a {sign} b'", lambda sign: f"'{NAMES[sign].upper()}(a, b)'"):
            body = "".join(f"r := {quote(sign)[1:-1]};" for sign in EXACT)
            check_operators(text_program(f"a, b, r : {datatype};", body, dialect), datatype, rng, quote)


@pytest.mark.parametrize("datatype", INTEGERS, ids=str)
def test_blocks_of_a_diagram(datatype):
    blocks = "".join(f"  {name}_it: {{type: {name.upper()}, in1: a, in2: b}}\n" for name in NAMES.values())
    program = diagram(f"inputs: {{a: {{type: {datatype}}}, b: {{type: {datatype}}}}}\nblocks:\n{blocks}")
    check_operators(program, datatype, random.Random(1), lambda sign: f"'a {sign} b'")


def test_a_random_formula_is_right_unless_a_flag_says_otherwise():
    rng = random.Random(2)

    def formula(depth):
        if not depth or rng.random() < 0.2:
            leaf = rng.choice("aabbc37")
            return leaf, lambda values: values.get(leaf) if leaf.isalpha() else int(leaf)
        (left, first), (right, second), sign = formula(depth - 1), formula(depth - 1), rng.choice("+-*/")
        return f"({left} {sign} {right})", lambda values: EXACT[sign](first(values), second(values))

    outcomes = set()
    for _ in range(60):
        datatype, (text, exact) = rng.choice(INTEGERS), formula(3)
        program = text_program(f"a, b, c, r : {datatype};", f"r := a + {text} * b;", rng.choice(list(DIALECTS)))
        for _ in range(15):
            values = {name: rng.choice([number(rng, datatype), rng.randrange(1, 6)]) for name in "abc"}
            outcomes.add(is_flagged := bool(program.scan(**values)))
            assert is_flagged or program["r"] == values["a"] + exact(values) * values["b"], (text, datatype, values)
    assert outcomes == {True, False}


@pytest.mark.parametrize("source", INTEGERS, ids=str)
def test_a_conversion_overflows_when_it_changes_the_value(source):
    variables = "".join(f"r{each} : {each};" for each in INTEGERS)
    program = text_program(f"a : {source}; {variables}", "".join(f"r{to} := {source}_TO_{to}(a);" for to in INTEGERS))
    assert len(program.listed) == sum(not (fits(source.minimum, to) and fits(source.maximum, to)) for to in INTEGERS)
    rng = random.Random(3)
    for a in (number(rng, source) for _ in range(30)):
        assert program.scan(a=a) == [f"'{source}_TO_{to}(a)' overflows {to}" for to in INTEGERS if not fits(a, to)]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_real_overflows_when_it_rounds_to_a_number_outside_the_type(dialect):
    def rounded(real):
        away = int(Fraction(real) + Fraction(1 if real > 0 else -1, 2))
        return away if DIALECTS[dialect].rounds_halves_away else round(real)

    for datatype in INTEGERS:
        program = text_program(f"a : LREAL; r : {datatype};", f"r := LREAL_TO_{datatype}(a);", dialect)
        assert program.scan(a=math.nan)
        for limit, step in itertools.product((datatype.minimum, datatype.maximum), (-1, -0.5, 0, 0.5, 1)):
            for real in (math.nextafter(limit + step, way) for way in (-math.inf, limit + step, math.inf)):
                assert bool(program.scan(a=real)) != fits(rounded(real), datatype), (datatype, real)
