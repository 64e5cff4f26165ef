"""A violation's run: what is printed, and its way through `plc replay` and `plc why` into a test."""

import pytest

from tests.proofs.commands import fails_until_mended, inputs_of, prove, violation
from tests.proofs.support import verdicts, written
from tests.support import plc_command, pytest_command

PRESSES = """
commands:
  panel: {select: [arm, fire, safe]}
inputs: {noise: INT, door: BOOL}
blocks:
  armed: {type: RS, s: panel.arm, r1: panel.safe}
  shot: {type: AND, in: [armed, panel.fire]}
  loud: {type: GT, in: [noise, 5]}
outputs:
  bang: {from: shot}
"""
POLLED = """
devices:
  rack: {tcp: "127.0.0.1:1"}
inputs:
  level: {type: INT, field: {device: rack, modbus: input 0}}
  other: {type: INT, field: {device: rack, modbus: input 1}}
blocks:
  pump: {type: GT, in: [level, 50]}
"""
ALARMED = """
inputs: {hot: BOOL}
alarms:
  trip: {when: hot}
blocks:
  calm: {type: AND, in: [trip.active, not trip.unacknowledged]}
"""
DRAWS = """
blocks:
  die: {type: RANDOM, max: 30000}
  a: {type: EQ, in: [die, 1234]}
  b: {type: EQ, in: [die, 4321]}
  c: {type: EQ, in: [die, 777]}
  ab: {type: AND, in: [prev a.out, b]}
  jackpot: {type: AND, in: [prev ab.out, c]}
"""
CALENDAR = """
blocks:
  clock: {type: CLOCK}
  leap: {type: EQ, in: [clock.day, 29]}
  february: {type: EQ, in: [clock.month, 2]}
  odd: {type: AND, in: [leap, february]}
"""
WIRED = """
inputs: {go: BOOL}
blocks:
  stuck: {type: AND, in: [go, not go]}
  motor: {type: AND, in: [stuck, go]}
"""


def program(declarations, body):
    return f"PROGRAM main\nVAR_INPUT {declarations} END_VAR\nVAR_OUTPUT bad : BOOL; END_VAR\n{body}\nEND_PROGRAM\n"


NAN = program("x : REAL;", "bad := NOT (x > 1.0) AND NOT (x <= 1.0);")
TEXT = program("code : STRING(8);", "bad := code = 'a\"$'<b';")

CASES = {
    "presses": (
        PRESSES,
        ["--never", "bang"],
        ["press panel.arm", "press panel.fire"],
        ("panel.fire]", "panel.fire, door]"),
    ),
    "quality": (POLLED, ["--never", "pump AND BAD(level)"], ["level := 100 (bad)"], ("[level, 50]", "[other, 50]")),
    "nan": (NAN, ["--always", "NOT bad"], ["x := nan"], ("NOT (x <= 1.0)", "x > 2.0")),
    "text": (TEXT, ["--never", "bad"], None, ("<b", "<c")),
    "calendar": (CALENDAR, ["--never", "odd"], None, ("29]", "30]")),
    "alarm": (ALARMED, ["--never", "calm"], None, ("not trip.unacknowledged", "not hot")),
    "draws": (DRAWS, ["--never", "jackpot"], ["die draws 1234", "die draws 4321", "die draws 777"], ("777", "-1")),
    "wire": (
        WIRED,
        ["--never", "motor", "--free", "stuck"],
        ["go := true", "stuck.out := true"],
        ("[stuck, go]", "[stuck, go, not go]"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_run_replays_and_becomes_a_test_that_fails_until_the_logic_is_mended(case, tmp_path):
    text, flags, expected, mend = CASES[case]
    name = written(tmp_path, text).name
    found = violation(tmp_path, name, *flags)
    told = [text for _, text in inputs_of(found)]
    assert told == expected if expected else 0 < len(told) <= 3
    assert f"after scan {found['run']['scans']}" in fails_until_mended(tmp_path, name, *mend)


def test_the_projects_own_check_is_watched_by_the_test_and_why_finds_the_presses(tmp_path):
    written(tmp_path, PRESSES + "checks:\n  shut: {never: bang AND NOT door}\n")
    assert inputs_of(violation(tmp_path, ".")) == [(1, "press panel.arm"), (2, "press panel.fire")]
    causes = plc_command("why", "run.jsonl", "bang", cwd=tmp_path).stdout
    assert "panel.arm" in causes and "proof" in causes
    printed = fails_until_mended(tmp_path, "project.yaml", "panel.fire]", "panel.fire, door]")
    assert "the check 'shut' failed in scan 2" in printed


def test_a_polled_input_is_good_where_its_quality_does_not_matter(tmp_path):
    (verdict,) = verdicts(written(tmp_path, POLLED), never="pump")
    assert [each.text for each in verdict.witness.inputs] == ["level := 100"]


def test_a_run_of_255_scans_takes_a_few_lines_on_the_screen_and_in_its_test(tmp_path):
    body = (
        "VAR n : SINT; edge : R_TRIG; END_VAR\nedge(CLK := pulse);\nIF edge.Q THEN n := n + 1; END_IF;\nbad := n < 0;"
    )
    written(tmp_path, program("pulse : BOOL;", body))
    done = prove(tmp_path, "main.st", "--never", "bad", "--counterexample", "run.jsonl")
    assert "(in scan 255)" in done.stdout and len(done.stdout.splitlines()) <= 6
    assert "replayed to scan 255" in plc_command("replay", "run.jsonl", "--pytest", "test_run.py", cwd=tmp_path).stdout
    assert len((tmp_path / "test_run.py").read_text().splitlines()) < 20
    assert "bad is true after scan 255" in pytest_command(tmp_path, "test_run.py").stdout


def test_a_test_claims_nothing_once_the_mended_logic_breaks_an_assumption(tmp_path):
    written(tmp_path, "inputs: {go: BOOL, runs: BOOL}\nblocks:\n  motor: {type: AND, in: [go, go]}\n")
    violation(tmp_path, ".", "--never", "runs", "--assume", "runs = motor")
    fails_until_mended(tmp_path, "project.yaml", "[go, go]", "[go, not go]")


def test_a_run_of_linked_members_names_only_what_matters(tmp_path):
    meter = "cycle: 20ms\ninputs:\n  volts: {type: INT, modbus: holding 0}\n  amps: {type: INT, modbus: holding 1}\n"
    master = """
cycle: 30ms
devices:
  link: {tcp: "127.0.0.1:1"}
inputs:
  volts: {type: INT, field: {device: link, modbus: holding 0}}
  amps: {type: INT, field: {device: link, modbus: holding 1}}
blocks:
  high: {type: GT, in: [volts, 250]}
  much: {type: GT, in: [amps, 10]}
  trip: {type: OR, in: [high, much]}
"""
    written(tmp_path, meter, "meter.yaml")
    written(tmp_path, master, "master.yaml")
    members = (
        "  meter: {project: meter.yaml, unit: 1}\n  master: {project: master.yaml, unit: 2, devices: {link: meter}}\n"
    )
    written(tmp_path, "controllers:\n" + members, "system.yaml")
    found = violation(tmp_path, "system.yaml", "--never", "master.trip AND NOT master.much")
    assert [text for _, text in inputs_of(found)] == ["master.volts := 251"]
    fails_until_mended(tmp_path, "master.yaml", "[high, much]", "[much, much]")
