"""Programs that are large or hard to follow get a verdict, and cost no more than they must."""

import warnings

import numpy as np
import pytest

from tests.proofs.support import built, statuses, written  # isort: skip

from plc.backend.smt import addresses
from plc.backend.smt.abstraction import Abstraction, Detail
from plc.backend.smt.algebra import Algebra
from plc.backend.smt.guesses import Guesser
from plc.backend.smt.hindsight import Hindsight
from plc.backend.smt.samples import Samples
from plc.backend.smt.terms import subterms, variable
from plc.model.datatypes import BOOL, DINT
from plc.model.program.checks import Check, CheckKind
from plc.proofs.advice import advice_for
from plc.proofs.claims import claim_of
from plc.proofs.formal_view import FormalView
from plc.proofs.rig import Rig

LARGE_ARRAY = """
PROGRAM main
VAR_INPUT place : DINT; value : INT; END_VAR
VAR_OUTPUT old : INT; END_VAR
VAR store : ARRAY[0..99999] OF INT; first : INT := {first}; END_VAR
IF place >= 0 AND place < 100000 THEN old := store[place] + first; store[place] := value {sign} 1; END_IF;
first := first * 1;
END_PROGRAM
"""
LOOPS = """
PROGRAM main
VAR_INPUT step : DINT; END_VAR
VAR_OUTPUT long, short : DINT; END_VAR
VAR i : INT; END_VAR
FOR i := 1 TO 1500 DO long := long * 3 + step; END_FOR;
FOR i := 1 TO 20 DO short := short * 3 + step; END_FOR;
END_PROGRAM
"""


def large_array(folder, first=0, sign="+"):
    return written(folder, LARGE_ARRAY.format(first=first, sign=sign))


def system_of(project, never, patience=60):
    return FormalView(Rig([built(project)], [claim_of(Check("", CheckKind.NEVER, never))]), patience).system


def leaves_a_loop_free(project, expression, patience):
    return any("too many passes" in line for line in advice_for(system_of(project, expression, patience), 0))


def test_the_search_moves_an_input_that_matters_only_through_a_large_array(tmp_path):
    assert statuses(large_array(tmp_path), never="old = 5") == ["violated"]


def test_a_copy_is_the_same_although_the_solver_cannot_follow_it(tmp_path):
    assert statuses(large_array(tmp_path), same_as=large_array(tmp_path / "copy"), timeout=5) == ["proved"]


@pytest.mark.parametrize("change", [{"first": 1}, {"sign": "-"}])
def test_a_copy_with_other_code_or_another_initial_value_differs(tmp_path, change):
    assert statuses(large_array(tmp_path), same_as=large_array(tmp_path / "copy", **change)) == ["violated"]


def test_a_copy_is_not_called_the_same_under_assumptions_that_no_run_keeps(tmp_path):
    path = written(tmp_path, "inputs: {a: BOOL}\noutputs: {q: a}\n")
    assert statuses(path, same_as=path, assume="a AND NOT a") == ["unknown"]


def test_once_time_is_short_only_short_loops_are_unrolled(tmp_path):
    path = written(tmp_path, LOOPS)
    assert leaves_a_loop_free(path, "long = 7", patience=0)
    assert not leaves_a_loop_free(path, "short = 7", patience=0)
    assert not leaves_a_loop_free(path, "long = 7", patience=60)


def test_the_search_for_an_address_does_not_walk_a_long_chain_of_choices(monkeypatch):
    algebra, looks, with_facts = Algebra(), [], addresses._with_facts
    length = algebra.constant(DINT, 254)
    for place in reversed(range(254)):
        length = algebra.select(variable(BOOL, "ends"), algebra.constant(DINT, place), length)
    monkeypatch.setattr(addresses, "_with_facts", lambda *args: looks.append(args) or with_facts(*args))
    assert addresses.possible_values(length, []) == range(255)
    assert len(looks) < 20


def test_samples_of_an_infinite_real_give_guesses_and_no_warning(tmp_path):
    text = "PROGRAM main VAR x : REAL; high : BOOL; END_VAR x := x + 1.0; high := high OR x > 9.0; END_PROGRAM"
    system = system_of(written(tmp_path, text), "high")
    is_high = np.arange(20) < 10
    columns = {each: np.where(is_high, np.inf, 0).astype("f") if each.is_real else is_high for each in system.next}
    guesser = Guesser(Abstraction(system, Hindsight(system), Detail.EXACT), Samples(20, columns))
    with warnings.catch_warnings(action="error"):
        assert list(guesser.conditional_facts())


def test_a_loop_with_costly_passes_gets_few_before_its_summary(tmp_path):
    text = """PROGRAM main VAR_INPUT n : DINT; END_VAR VAR x, k : DINT; i : INT; END_VAR
        k := 0;
        WHILE k < n DO k := k + 1; FOR i := 1 TO 90 DO x := x * 3 + n; END_FOR; END_WHILE;
        END_PROGRAM"""
    products = [term for term in subterms(system_of(written(tmp_path, text), "x = 7", 0).roots) if term.name == "mul"]
    assert 90 <= len(products) < 6 * 90
