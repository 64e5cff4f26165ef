"""The searches for a proof need not be trusted. Here they lie, and no false claim may pass."""

import itertools
import math

import numpy as np
import pytest

from tests.proofs.support import statuses, written  # isort: split

from plc.backend.smt import proof_search
from plc.backend.smt.abstraction import Abstraction, Detail
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.cells import Cell
from plc.backend.smt.certificate import congruences, is_invariant, rules_out_goals
from plc.backend.smt.hindsight import Hindsight
from plc.backend.smt.reduction import Twins, reduced
from plc.backend.smt.samples import Samples
from plc.backend.smt.system import System
from plc.backend.smt.terms import subterms, variable
from plc.backend.smt.turns import finished
from plc.model.datatypes import BOOL, UINT
from plc.proofs.inquiry import Inquiry
from plc.proofs.search import Search
from tests.proofs.trials import worked_out


class Counters:
    """While `go` is true, `n` counts to 9 and `other` to `most`. The goal is that they differ."""

    def __init__(self, most=9, escapes_at=None):
        self.algebra = algebra = Algebra()
        self.go, started, zero = variable(BOOL, "go"), variable(BOOL, "started"), algebra.constant(UINT, 0)
        self.n, self.other = (variable(UINT, Cell(offset, UINT)) for offset in (0, 2))

        def step(count, limit):
            more = algebra.op("add", count, algebra.constant(UINT, 1))
            return algebra.select(algebra.op("and", self.go, algebra.compare("lt", count, limit)), more, count)

        self.system = System(
            algebra,
            {self.n: zero, self.other: zero, started: algebra.false},
            {self.n: step(self.n, 9), self.other: step(self.other, most), started: algebra.true},
            started,
            [algebra.op("ne", self.n, self.other)],
            algebra.true,
            algebra.compare("eq", self.n, escapes_at) if escapes_at else algebra.false,
        )
        self.abstraction = Abstraction(self.system, Hindsight(self.system), Detail.EXACT)
        self.equal = algebra.op("eq", self.n, self.other)

    def keeps(self, *lemmas):
        return finished(is_invariant(self.abstraction, lemmas, [], math.inf), math.inf)

    def is_safe_by(self, *lemmas):
        return finished(rules_out_goals(self.abstraction, lemmas, math.inf), math.inf)


def test_a_true_invariant_passes():
    counters = Counters()
    assert counters.keeps(counters.equal, counters.algebra.compare("le", counters.n, 9))
    assert counters.is_safe_by(counters.equal)
    assert not counters.is_safe_by()


def test_a_lemma_must_hold_at_the_start_and_after_each_scan():
    counters = Counters(most=8)
    compare = counters.algebra.compare
    assert not counters.keeps(compare("ge", counters.n, 1))  # each scan keeps it
    assert not counters.keeps(counters.algebra.false)
    for lemmas in ([counters.equal, compare("le", counters.n, 9)], [compare("le", counters.n, 9), counters.equal]):
        assert not counters.keeps(*lemmas)


def test_a_lemma_may_not_speak_of_an_input():
    counters = Counters(most=8)
    assert not counters.keeps(counters.algebra.not_(counters.go), counters.equal)


def test_a_scan_that_the_terms_do_not_tell_must_be_ruled_out_too():
    counters = Counters(escapes_at=5)
    assert not counters.is_safe_by(counters.equal)


def test_what_is_said_of_a_fact_that_is_left_free_is_true():
    counters = Counters()
    algebra = counters.algebra
    system = counters.system.about(algebra.compare("gt", algebra.op("mul", counters.n, counters.other), 50))
    told = list(congruences(Abstraction(system, Hindsight(system), Detail.LOGIC)))
    assert any(condition is not algebra.false for condition, _, _ in told)
    for terms, point in itertools.product(told, itertools.product((False, True), range(11), range(11))):
        values = worked_out(subterms(terms), dict(zip((counters.go, counters.n, counters.other), point, strict=True)))
        condition, later, earlier = map(values.get, terms)
        assert not condition or later == earlier


def test_twins_are_merged_only_if_they_are_equal():
    algebra, number = Algebra(), variable(UINT, "number")
    double, twins = algebra.op("add", number, number), Twins(algebra, {})
    shifted = [algebra.op(name, number, algebra.constant(UINT, 1)) for name in ("shl", "rol")]
    assert [twins.are_equal(double, each) for each in shifted] == [True, False]


@pytest.mark.parametrize(("most", "pieces"), [(9, 1), (8, 3)])
def test_state_is_merged_only_if_it_stays_equal(most, pieces):
    """The samples say that both counters are always 0."""
    system = Counters(most).system
    samples = Samples(1, {state: np.zeros(1, state.type.code) for state in system.next})
    assert len(finished(reduced(system, samples), math.inf).next) == pieces


LATE = """
PROGRAM main
  VAR_INPUT go : BOOL; END_VAR VAR n : UINT; late : BOOL; END_VAR
  IF go AND n < 50 THEN n := n + 1; END_IF;
  late := late OR n = 50;
END_PROGRAM
"""


def test_searches_that_lie_prove_nothing(tmp_path, monkeypatch):
    """No run is ever found, and each search offers that no state leads to the goal."""
    lies = []

    def lie(abstraction):
        system = abstraction.system
        lies.append([system.algebra.op("eq", *each) for each in system.initial.items() if each[0] != system.started])
        return lies[-1]

    def answer(result):
        yield
        return result

    monkeypatch.setattr(Inquiry, "_take", lambda *arguments, **options: False)
    monkeypatch.setattr(Search, "samples", lambda self: (0, {}))
    monkeypatch.setattr(proof_search, "inductive_part", lambda abstraction, *others: answer(lie(abstraction)))
    monkeypatch.setattr(proof_search.Reachability, "search", lambda self, *others: answer(([], None)))
    path = written(tmp_path, LATE)
    for seconds in (1, 4, 16):  # a busy machine may not get as far as the searches
        assert statuses(path, never="late", timeout=seconds) == ["unknown"]
        if lies:
            break
    assert lies

    monkeypatch.setattr(proof_search, "is_invariant", lambda *arguments: answer(True))
    assert statuses(path, never="late") == ["proved"]  # so it is the certificate that stops them
