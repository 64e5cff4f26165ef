"""Whatever a rule says of many rounds must be what the interpreter's operations give in each of them."""

import math
import os
import random
from contextlib import suppress

from plc.backend.idle import plans
from plc.backend.idle.formulas import FORMS, Formulas, NotANumber, bits_type
from plc.backend.idle.horizon import Horizon
from plc.backend.idle.motion import apply
from plc.backend.idle.moving import MOVING, Bits, Brief, Curve, Line, Stairs, line_of
from plc.backend.idle.plans import Plan
from plc.ir.operations import COMPARISONS, evaluate
from plc.model.datatypes import BOOL, LREAL, REAL, USINT, Kind
from tests.support.quick import trials

CASES = int(os.environ.get("PLC_IDLE_PROGRAMS", 16)) * 40
ROUNDS, WAIT = 24, 3
WHOLE = [each for each in FORMS.values() if each.kind not in (Kind.BOOL, Kind.REAL)]
ARITHMETIC = ["add", "add", "sub", "sub", "mul", "div", "div", "min", "max"]
POINTS = [(round_, wait) for round_ in range(ROUNDS) for wait in range(WAIT)]


class Case:
    """Formulas, each with what the rules make of it, and with its true value at each point."""

    def __init__(self, seed):
        self.chance, self.make, self.horizon = random.Random(seed), Formulas(), Horizon(ROUNDS, 2)
        self.horizon.waits.append((1, WAIT - 1))
        self.claims, self.truths = {}, {}

    def add_line(self, form, same_start=None):
        pick, bits = self.chance.choice, bits_type(form)
        if form is bits:
            start = pick([0, 0, 50, 1000, form.minimum, form.maximum])
        else:
            start = bits.unpack(form.pack(pick([0.0, 1.0, -1.0, 1.5, 100.0, 2.0**24, 2.0**53, -0.1])))
        start, slopes = start + self.chance.randint(-40, 40), (pick([1, 1, -1, 2, -3, 10, 64]), pick([0, 0, 1, -2]))
        start = start if same_start is None else same_start
        line = self.make.input(bits, len(self.claims), 0)
        self.claims[line] = line_of(start, slopes, bits)
        self.truths[line] = [bits.wrap(start + slopes[0] * round_ + slopes[1] * wait) for round_, wait in POINTS]
        if form is not bits:
            self.add("bitcast", form, line)
        return start

    def constant_near(self, formula):
        pick, form = self.chance.choice, formula.type
        if form.kind is Kind.REAL:
            seen = pick(self.truths[formula])
            spacing = math.ulp(seen) * (2**29 if form is REAL else 1)
            value = pick(
                [seen, seen, 0.0, -0.0, 3.0, -0.5, math.inf, *(spacing * each for each in (0.5, 1.5, -2.5, 0.7))]
            )
        else:
            value = pick([pick(self.truths[formula])] * 5 + [0, 1, -1, 2, 3, 7, 10, 12, 16, 60, -5])
        return self.constant(form, form.wrap(value))

    def constant(self, form, value):
        made = self.make.const(form, value)
        self.claims[made], self.truths[made] = value, [value] * len(POINTS)
        return made

    def add_operation(self):
        pick = self.chance.choice
        first = pick([each for each in self.claims if each.name != "const"][-5:])
        form = first.type
        alike = pick([each for each in self.claims if each.type is form])
        pair = self.chance.sample([first, pick([alike, self.constant_near(first), self.constant_near(first)])], 2)
        pair = pair if self.chance.random() < 0.5 else sorted(pair, key=lambda each: each is not first)
        choices = [(pick(sorted(COMPARISONS)), BOOL, *pair), ("convert", pick([*FORMS.values(), REAL]), first)]
        if form is BOOL:
            other = pick(list(self.claims))
            choices += [(pick(["and", "or", "xor"]), BOOL, *pair), ("not", BOOL, first)]
            twin = pick([each for each in self.claims if each.type is other.type])
            choices += [("select", other.type, first, other, each) for each in (twin, self.constant_near(other))]
        else:
            choices += [(pick(ARITHMETIC), form, *pair)] * 4 + [(pick(["neg", "abs"]), form, first)]
        if form.kind is Kind.REAL:
            choices += [(pick(["floor", "trunc", "sqrt"]), form, first), ("bitcast", bits_type(form), first)]
        elif form is not BOOL:
            choices += [(pick(["mod", "mod", "and", "and", "or"]), form, *pair)] * 2
            choices += [(pick(["shr", "shr", "shl"]), form, first, self.constant(USINT, pick([0, 1, 3, 9])))]
            choices += [("bitcast", real, first) for real in (REAL, LREAL) if bits_type(real) is form]
        if form is REAL and self.chance.random() < 0.3:  # as matiec adds a literal
            wide = self.add("convert", LREAL, first)
            for _ in range(pick([1, 1, 2]) if wide in self.claims else 0):
                spacing = math.ulp(self.truths[wide][0])
                nudge = pick([0.5, 1.5, -2.5, 0.7]) * 2**29 + pick([0, 0.3, 0.5, -0.5, 1, 1.5])
                wide = self.add(pick(["add", "sub"]), LREAL, wide, self.constant(LREAL, nudge * spacing))
            choices = [("convert", REAL, wide)] if wide in self.claims else choices
        self.add(*pick(choices))

    def add(self, name, form, *args):
        made = self.make.op(name, form, *args)
        if made.args != args or made in self.claims:
            return made
        claims = [self.claims[arg] for arg in args]
        with suppress(NotANumber):
            is_plain = MOVING.isdisjoint(map(type, claims))
            self.claims[made] = made.function(*claims) if is_plain else apply(self.horizon, made, claims)
            values = zip(*(self.truths[arg] for arg in args), strict=True)
            self.truths[made] = [evaluate(name, form, args[0].type, each) for each in values]
        return made


def value_at(claim, form, point):
    if type(claim) is Line:
        return claim.start + sum(slope * count for slope, count in zip(claim.slopes, point, strict=True))
    if type(claim) is Stairs:
        return value_at(claim.line, form, point) // claim.divisor
    if type(claim) is Curve:
        return claim.function(value_at(claim.line, form, point))
    if type(claim) is Bits:
        real = REAL if form.width == REAL.width else LREAL
        return form.unpack(real.pack(value_at(claim.curve, real, point)))
    return claim


def random_case(seed):
    case = Case(seed)
    form = case.chance.choice([*WHOLE, REAL, REAL, LREAL])
    case.add_line(form)
    case.add_line(form)
    for _ in range(10):
        case.add_operation()
    return case


def checked_kinds(case, seed):
    """Checks each claim, and gives the kinds that it has met."""
    kinds = set()
    for formula, claim in case.claims.items():
        if formula.name == "const":
            continue
        inner, until = (claim.value, claim.until) if type(claim) is Brief else (claim, ROUNDS)
        kinds.add((type(inner), until == ROUNDS))
        for point, truth in zip(POINTS[: until * WAIT], case.truths[formula], strict=False):
            found = value_at(inner, formula.type, point)
            found = formula.type.wrap(found) if type(inner) is Line else found
            assert repr(found) == repr(truth), f"seed {seed}: {formula.name} of {formula.type} at {point}"
    return kinds


def test_a_result_holds_for_as_long_as_its_rule_says():
    kinds = set().union(*(checked_kinds(random_case(seed), seed) for seed in range(trials(CASES))))
    assert {(kind, lasts) for kind in (Line, Stairs, Curve, Bits, bool) for lasts in (True, False)} <= kinds


def test_two_reals_that_start_close_together_are_compared():
    kinds = set()
    for seed in range(trials(CASES // 4)):
        case = Case(seed)
        form = case.chance.choice([REAL, LREAL])
        case.add_line(form, case.add_line(form) + case.chance.choice([0, 0, 9, -30, 80]))
        reals = [each for each in case.claims if each.type is form]
        for name in sorted(COMPARISONS) * (len(reals) == 2):
            case.add(name, BOOL, *case.chance.choices(reals, k=2))
            case.add("sub", form, *case.chance.choices(reals, k=2))
        kinds |= checked_kinds(case, seed)
    assert {(bool, True), (bool, False), (float, True)} <= kinds


def test_a_compiled_plan_gives_what_its_formulas_do(monkeypatch):
    monkeypatch.setattr(plans, "_RUNS_BEFORE_COMPILING", 0)
    for seed in range(trials(CASES // 4)):
        case = random_case(seed)
        cells = [each for each in case.claims if each.name == "input"]
        plain, moving = Plan(cells, list(case.claims)), Plan(cells, list(case.claims))
        fixed = plain.fixed_values(b"")
        with suppress(NotANumber):
            for at in range(0, len(POINTS), 5):
                values = plain.steps.run([*(case.truths[cell][at] for cell in cells), *fixed])
                assert repr(values) == repr([case.truths[each][at] for each in plain.places]), f"seed {seed}"
            for _ in range(2):  # the first run compiles it
                values = moving.steps.run([*(case.claims[cell] for cell in cells), *fixed], case.horizon)
            case.claims = dict(zip(moving.places, values, strict=True))
            checked_kinds(case, seed)
