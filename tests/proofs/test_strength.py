"""The prover decides what it is meant to, and each bundled check notices a bug that is planted for it."""

import shutil

import pytest

from tests.proofs.support import built, statuses, verdicts, written  # isort: skip

from plc.model.program.checks import CheckKind
from plc.proofs.claims import Status, claim_of
from plc.proofs.formal_view import FormalView
from plc.proofs.rig import Rig
from tests.support import ROOT
from tests.support.quick import QuickRun
from tests.workloads.proof_targets import DEEP_FAULTS, FOLDER

PATIENCE = 200  # seconds, which a loaded machine may need. The benchmark holds them to 60

PLANTED = {
    ("blackjack", "chips_add_up"): ("project.yaml", "pay: ends", "pay: over"),
    ("blackjack", "hole_card_hidden"): ("project.yaml", "    hide: not revealed\n", "    hide: dealing.busy\n"),
    ("blackjack", "no_draw_after_bust"): (
        "project.yaml",
        "command.stand, prev players_turn",
        "command.stand, prev in_round",
    ),
    ("blackjack", "player_can_win"): ("project.yaml", "write: ends, reset: sweep", "write: false, reset: sweep"),
    ("boiler", "off_while_tripped"): ("project.yaml", "burner.stop, unsafe.out, tripped", "burner.stop, unsafe.out"),
    ("mixer", "heats_or_cools"): ("batch.st", "heater(D, T#1s)", "heater(SD, T#1s)"),
    ("mixer", "no_syrup_lost"): ("batch.st", "    syrup(N);", "    syrup(S);"),
    ("waterworks/station", "no_dry_run"): ("project.yaml", "tripped, overfills, dry", "tripped, overfills"),
}


@pytest.mark.parametrize("project", ["blackjack", "boiler", "mixer", "waterworks"])
def test_the_bundled_checks_are_proved(project):
    if project == "blackjack" and QuickRun.is_on:
        pytest.skip("it takes the solver several seconds")
    assert set(statuses(project, timeout=PATIENCE)) == {"proved"}


def test_no_pump_runs_dry_with_eight_pumps_and_a_switch_that_may_fail():
    assert statuses(built(ROOT / "projects/waterworks/station", pumps=8), free="well_low") == ["proved"]


def test_a_check_does_not_depend_on_alarms_and_members_that_it_never_reads():
    system = FormalView(Rig([(build := built("waterworks"))], [claim_of(build.program.checks[0])])).system
    north = build.program.interface.member("north")
    offsets = [state.value.offset for state in system.next if state is not system.started]
    assert system.escapes is system.algebra.false
    assert [offset for offset in offsets if north.base + north.size <= offset < len(build.program.memory)] == []


def test_each_bundled_check_has_its_planted_bug():
    files = (path for path in ROOT.glob("projects/**/*.yaml") if "\nchecks:" in path.read_text(encoding="utf-8"))
    projects = [path.parent.relative_to(ROOT / "projects").as_posix() for path in files]
    checks = {(name, check.name) for name in projects for check in built(ROOT / "projects" / name).program.checks}
    assert checks == set(PLANTED)


@pytest.mark.parametrize(("project", "check"), PLANTED)
def test_a_planted_bug_turns_a_check_to_violated(project, check, tmp_path):
    file, right, wrong = PLANTED[project, check]
    copy = shutil.copytree(ROOT / "projects" / project, tmp_path / "copy")
    text = (copy / file).read_text(encoding="utf-8")
    assert text.count(right) == 1
    written(copy, text.replace(right, wrong), file)
    (verdict,) = verdicts(copy, only=check, timeout=PATIENCE)
    assert verdict.status is Status.VIOLATED
    assert (verdict.witness is None) == (verdict.claim.kind is CheckKind.REACHABLE)


def test_two_greens_never_show_unless_a_reset_is_forgotten(tmp_path):
    both, text = "main_green AND side_green", (FOLDER / "crossing.st").read_text()
    assert statuses(FOLDER / "crossing.st", never=both, reachable="side_green") == ["proved", "proved"]
    assert statuses(written(tmp_path, text.replace("side_green(R); ", "")), never=both) == ["violated"]


@pytest.mark.parametrize("target", DEEP_FAULTS, ids=lambda target: target.check)
def test_a_deep_fault_is_found_by_its_shortest_run(target):
    witness = target.verdict(PATIENCE).witness
    assert witness.scans == target.shortest_run
    assert len(witness.inputs) <= 3


# Each needs another of the prover's means: its variables, its code, and a claim that is always true.
NEEDS = {
    "two timers in step": (
        "run : BOOL; limit_, watch : TON",
        "run := (up OR run) AND NOT down AND NOT limit_.Q;"
        "limit_(IN := run, PT := T#10m); watch(IN := run, PT := T#11m);",
        "NOT watch.Q",
    ),
    "a range": (
        "n : INT",
        "IF up AND n <> 1000 THEN n := n + 1; ELSIF down AND n <> 0 THEN n := n - 1; END_IF;",
        "n < 2000",
    ),
    "parity": ("n : DINT", "IF up THEN n := n + 2; ELSIF down THEN n := n - 6; END_IF;", "n <> 77777"),
    "a sum": (
        "raw : SINT := 100; cut, done : SINT",
        "IF up AND raw > 0 THEN raw := raw - 1; cut := cut + 1; END_IF;"
        "IF down AND cut > 0 THEN cut := cut - 1; done := done + 1; END_IF;",
        "done <= 100",
    ),
    "a ring": (
        "head, tail, n : INT",
        "IF up AND n < 16 THEN head := (head + 1) MOD 16; n := n + 1; END_IF;"
        "IF down AND n > 0 THEN tail := (tail + 1) MOD 16; n := n - 1; END_IF;",
        "n > 0 OR head = tail",
    ),
    "a range that depends on a BOOL": (
        "n : DINT; first, second : BOOL",
        "n := n + 1; IF n = 100 THEN first := TRUE; ELSIF n = 3000 THEN first := FALSE;"
        "ELSIF n = 3300 THEN second := TRUE; ELSIF n = 6000 THEN second := FALSE; n := 0; END_IF;",
        "NOT (first AND second)",
    ),
    "arithmetic on reals": (
        "x : REAL",
        "IF up AND x < 100.0 THEN x := x + 0.5; END_IF; IF down AND x > 0.0 THEN x := x - 0.5; END_IF;",
        "x <= 101.0 AND x >= -1.0",
    ),
}


def _program(folder, variables, code):
    return written(
        folder, f"PROGRAM main VAR_INPUT up, down : BOOL; END_VAR VAR {variables}; END_VAR {code} END_PROGRAM"
    )


@pytest.mark.parametrize("need", NEEDS)
def test_it_finds_the_invariant(need, tmp_path):
    variables, code, claim = NEEDS[need]
    assert statuses(_program(tmp_path, variables, code), always=claim, timeout=PATIENCE) == ["proved"]


def test_it_finds_an_input_that_must_come_in_the_very_scan_in_which_a_long_timer_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("plc.proofs.inquiry._SECONDS_TO_SHRINK", PATIENCE)  # a busy machine needs more
    code = "wait(IN := up, PT := T#10m); ends(CLK := wait.Q); press(CLK := down);"
    program = _program(tmp_path, "wait : TON; ends, press : R_TRIG", code)
    (verdict,) = verdicts(program, never="ends.Q AND press.Q", timeout=PATIENCE)
    assert verdict.witness.inputs == [(1, "up := true"), (60_001, "down := true")]
