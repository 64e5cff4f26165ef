"""A proof that holds only because something is not free, or is assumed, says so."""

import json
from xml.etree import ElementTree

import pytest

from tests.proofs.commands import prove, statuses_in
from tests.proofs.support import task, written

# isort: split
from plc.proofs.claims import Status, Verdict
from plc.proofs.premises import Premises

PRESS = """
inputs: {go: BOOL, guard: BOOL, bar: REAL, oil: REAL}
blocks:
  low: {type: LT, in1: bar, in2: 200.0}
  ram: {type: AND, in: [go, guard, low]}
"""
POLLED = "devices: {rack: {tcp: 127.0.0.1:1}}" + PRESS.replace(
    "bar: REAL", "bar: {type: REAL, field: {device: rack, modbus: input 0}}"
)
TANK = """
FUNCTION_BLOCK Pump
VAR_INPUT run, by_hand : BOOL; END_VAR VAR_OUTPUT runs : BOOL; END_VAR
runs := run OR by_hand;
END_FUNCTION_BLOCK
PROGRAM main
VAR_INPUT dry, start : BOOL; level : INT; END_VAR
VAR_OUTPUT valve, held : BOOL; END_VAR
VAR p : Pump; top : INT := 90; END_VAR
IF top > 100 THEN top := 100; END_IF;
valve := level <= top;
held := (start OR held) AND NOT dry;
p(run := held);
END_PROGRAM
"""


def notes(path, status=Status.PROVED, **flags):
    asked = task(path, **flags)
    return Premises(asked).notes(Verdict(claim, status) for claim in asked.prover().goals)


@pytest.mark.parametrize(
    ("text", "never", "free", "expected"),
    [
        (PRESS, "ram AND NOT GOOD(bar)", (), "the quality of bar is"),
        (PRESS, "BAD(low)", (), "the quality of bar is"),
        (PRESS, "BAD(bar) OR BAD(oil)", "bar", "the quality of oil is"),
        (PRESS, "ram AND NOT guard", (), None),
        (POLLED, "BAD(bar)", (), None),
        (TANK, "p.runs AND dry", (), "write p.by_hand, although"),
        (TANK, "p.runs AND dry", "p.by_hand", None),
        (TANK, "valve AND level > 90", (), "write top, although"),
        (TANK, "held AND dry", (), None),
    ],
    ids=lambda each: each[:24].strip() if isinstance(each, str) else "",
)
def test_a_note_names_just_what_the_check_rests_on(tmp_path, text, never, free, expected):
    found = notes(written(tmp_path, text), never=never, free=free)
    assert [expected in note and never in note for note in found] == [True] if expected else not found


def test_an_unknown_check_rests_on_nothing(tmp_path):
    assert not notes(written(tmp_path, PRESS), Status.UNKNOWN, never="BAD(bar)")


def test_every_report_has_the_notes(tmp_path):
    checks = "checks:\n  sensor: {never: ram AND NOT GOOD(bar)}\n  idle: {never: ram AND NOT guard}\n"
    checks += "  oiled: {assume: oil > 1}"
    written(tmp_path, PRESS + checks)
    written(tmp_path, "of an earlier run", "run.jsonl")
    done = prove(tmp_path, ".", "--json", "--junit", "report.xml", "--counterexample", "run.jsonl")
    assumed, quality, stale = told = json.loads(done.stdout)["notes"]
    assert assumed.endswith("assumption 'oiled'") and quality.startswith("for the check 'sensor', the quality of bar")
    assert "is from before" in stale and done.returncode == 0
    in_junit = ElementTree.parse(tmp_path / "report.xml").findtext("testsuite/system-err")
    assert all(note in done.stderr and note in in_junit for note in told)
    freed = prove(tmp_path, ".", "--free", "bar")
    assert statuses_in(freed) == ["violated", "proved"] and "quality" not in freed.stderr
