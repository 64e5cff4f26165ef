"""A scan pays for the work that it really does, and not only for the passes of its loops."""

import pytest

from plc import Controller
from plc.client.local_target import LocalTarget
from plc.core.engine import Engine
from plc.core.requests import ControllerFault, Force
from plc.frontend import loader
from plc.ir import assembly
from plc.model.datatypes import DINT, LINT
from plc.model.program import Header
from plc.model.program.members import members_of
from tests.iec.running import Plc, build, program
from tests.project.building import controller
from tests.stored.sample_files import SAMPLES, label, replay_of
from tests.support import ROOT
from tests.workloads.long_scans import LONG_SCANS, doubling_calls, looping, on_strings


@pytest.fixture
def small_allowance(monkeypatch):
    """A 1,500th of the real one, so that it is soon spent."""
    monkeypatch.setattr(assembly, "_WORK_A_PASS", 1)


def native(text, **options):
    return Controller(LocalTarget(Engine(build(text, **options)), 0))


def test_a_search_that_the_budget_of_passes_allows_is_stopped_and_undone():
    plc = native(on_strings("at := FIND(text, part) + at + 1;"))
    plc["n"] = 1
    with pytest.raises(ControllerFault, match=r"the FOR at main.st:\d+:1 spent the loop budget in scan 2"):
        plc["n"] = 30
    assert (plc.scans, plc["at"]) == (1, 1)


@pytest.mark.parametrize("name", LONG_SCANS)
def test_each_kind_of_slow_work_ends_the_scan_while_passes_are_left(small_allowance, name):
    engine = Engine(build(LONG_SCANS[name], project="{program: main.st, loop_budget: 100000000}"))
    machine, offset = engine.machine(0), engine.program.signal("n").offset
    machine.run(1)
    machine.memory[offset : offset + DINT.size] = DINT.pack(10**7)
    assert machine.runner(1)
    assert LINT.unpack(machine.memory, Header.BUDGET) > 0


CHEAP = {
    "short texts in long variables": ("text, part : STRING(2000);", "text := 'abc'; at := at + FIND(text, 'c');", ""),
    "an arm that is not taken": ("x : LREAL;", f"IF n < 0 THEN {'x := SIN(x);' * 50} END_IF; at := at + 3;", ""),
    "code after CONTINUE": ("x : LREAL;", f"at := at + 3; IF n > 0 THEN CONTINUE; END_IF; {'x := SIN(x);' * 50}", ""),
    "code after RETURN": (
        "",
        "at := at + f(n);",
        f"FUNCTION f : DINT VAR_INPUT n : DINT; END_VAR VAR x : LREAL; END_VAR f := 3; IF n > 0 THEN RETURN; END_IF; "
        f"{'x := SIN(x);' * 50} END_FUNCTION",
    ),
    "remainders of near numbers": ("x : LREAL := 7.0;", "at := at + TO_DINT(x MOD 4.0);", ""),
}


@pytest.mark.parametrize("name", CHEAP)
def test_work_that_is_not_done_is_not_paid_for(small_allowance, name):
    variables, body, before = CHEAP[name]
    plc = native(looping(variables, body, before=before))
    plc["n"] = 4000
    plc.step(9)
    assert plc["at"] == 3 * 4000 * 10


def test_both_engines_fault_at_the_same_pass(small_allowance):
    plc = Plc(looping("a, b : ARRAY[1..150000] OF BYTE;", "a := b; at := i;")).step(n=30)
    ends = []
    for machine in plc.machines:
        machine.memory[plc.program.signal("n").offset] = 100
        ends.append((machine.runner(1), plc.program.signal("at").read(machine.memory)))
    assert ends == [(1, 33)] * 2


def test_a_larger_budget_allows_more_work_and_a_smaller_one_no_less(small_allowance):
    text = on_strings("other := text; at := i;", doublings=10)
    for budget, passes in ((1000, 100), (10**9, 10_000)):
        plc = native(text, project=f"{{program: main.st, loop_budget: {budget}}}")
        plc["n"] = passes
        assert plc["at"] == passes
    with pytest.raises(ControllerFault):
        native(text)["n"] = 10_000


def test_calls_alone_are_stopped_before_they_run():
    before = doubling_calls(26, "x := SIN(x);", "VAR x : LREAL; END_VAR")
    with pytest.raises(ControllerFault, match="the program spent the loop budget in scan 1"):
        native(program("n : INT;", "f26();", before)).step()


def test_blocks_on_large_arrays_pay_too(small_allowance):
    plc = controller("inputs: {a: {type: LREAL, size: 65535}}\nblocks: {sum: {type: ARRAY_SUM, in: a, each: 50}}")
    with pytest.raises(ControllerFault, match=r"the code at project.yaml:2:\d+ spent"):
        plc.step()


def test_a_program_that_cannot_take_long_has_no_code_to_count():
    assert build(program("a, b : STRING;", "a := CONCAT(b, 'x'); b := LEFT(a, FIND(a, 'x'));")).program.loops == []
    assert loader.load("blackjack").program.loops == []


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("format-2/*/run.jsonl")), ids=label)
def test_counting_changes_no_result(monkeypatch, path):
    monkeypatch.setattr(assembly, "worst_cost", lambda *_: 2**63)
    replay = replay_of(path)
    replay.run()
    assert all("the program" in each.loops for each in members_of(replay.program.interface) or [replay.program])
    assert replay.verdict.memory == replay.checksums > 0


def test_a_recording_of_format_1_replays_its_long_scan_and_its_fault():
    """Its first scan does more work than is allowed today, and its third spent the budget of passes."""
    replay = replay_of(ROOT / "tests/recording/samples/recording-1-budget.jsonl")
    replay.run()
    assert (replay.checksums, replay.machine.scans) == (1, 2)
    assert replay.program.signal("at").read(replay.machine.memory) == 40_000
    with pytest.raises(ControllerFault):
        Controller(LocalTarget(Engine(loader.build(replay.program.sources)), 0))["n"] = 40_000


@pytest.mark.parametrize("forced", [0, 31, 32, 64, 69])
def test_a_copy_in_wide_pieces_keeps_a_forced_element(forced):
    plc = Plc(program("a : ARRAY[0..69] OF BYTE; b : ARRAY[0..69] OF BYTE := [70(5)];", "a := b;"))
    for machine in plc.machines:
        machine.force(Force(plc.program.signal(f"a[{forced}]"), 9, None))
    assert plc.step()["a"] == [9 if index == forced else 5 for index in range(70)]
