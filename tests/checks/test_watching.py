"""Checks are watched in tests, in a running controller, in `plc sim` and in a replay."""

import shlex

import pytest

from plc import Controller
from plc.client.local_target import local_target
from plc.core.check_failures import CheckLog
from plc.core.engine import Engine
from plc.core.recording.checksums import Checksums
from plc.frontend import loader
from plc.model.sources import Sources
from tests.project.building import build
from tests.support import plc_command, pytest_command, wait_until
from tests.support.projects import write_project

LOGIC = """\
inputs:
  bad_at: {type: DINT, default: 70000, modbus: holding 0}
  odd: {type: BOOL, modbus: coil 0}
blocks:
  count: {type: ADD, in: [prev count, 1], with: {type: DINT}}
alarms: {strange: odd}
"""
PROJECT = LOGIC + "checks:\n  lucky: {never: count = bad_at}\n  sane: {assume: NOT odd}\n"


def started(built):
    target = local_target(Engine(built), 0)
    return Controller(target), target.take_check_failures


def test_one_bad_scan_in_a_long_step_is_noted_with_its_values():
    plc, failures = started(build(PROJECT))
    plc.step(100_000)
    assert list(map(str, failures())) == [
        "the check 'lucky' failed in scan 70000 (never: count = bad_at), with count = 70000, bad_at = 70000"
    ]
    assert failures() == []


def test_a_restore_keeps_what_failed_and_brings_an_assumption_back():
    plc, failures = started(build(PROJECT))
    start = plc.snapshot()
    plc.write({"odd": True, "bad_at": 1})  # in a scan that also raises an alarm
    plc.restore(start)
    plc.force("count.out", 70000)
    plc.step(5)
    assert [(each.check.name, each.scan, each.broken_assumption, each.forced) for each in failures()] == [
        ("lucky", 1, "sane", ()),
        ("sane", 1, "", ()),
        ("lucky", 1, "", ("count.out",)),
    ]


def test_watching_adds_no_signal_and_changes_no_checksum():
    plain, watched = build(LOGIC), build(PROJECT)
    assert (watched.program.signals, len(watched.logic)) == (plain.program.signals, len(plain.body))
    sums = []
    for built in (plain, watched):
        machine = Engine(built).machine(0)
        machine.run(70_001)
        sums.append(Checksums(built.program)(machine.memory))
    assert sums[0] == sums[1]


def test_a_system_watches_its_members_and_its_own_checks_but_not_a_stopped_member():
    system = """
controllers: {fast: fast.yaml, slow: slow.yaml}
checks:
  apart: {never: fast.count = 25 AND slow.count = 2}
  rests: {never: fast.count > 90 AND slow.count > 0}
"""
    slow = "cycle: 100ms\n" + PROJECT.replace("70000", "3")
    files = {"system.yaml": system, "fast.yaml": PROJECT, "slow.yaml": slow}
    plc, failures = started(loader.build(Sources("system.yaml", files={k: v.encode() for k, v in files.items()})))
    plc.force("fast.bad_at", 40)
    plc.step(57)
    plc.stop("slow")
    plc.step(50)
    assert [(each.check.name, each.scan) for each in failures()] == [
        ("apart", 25),
        ("slow.lucky", 30),
        ("fast.lucky", 40),
    ]
    plc.start("slow")
    plc.step()
    assert [(each.check.name, each.scan) for each in failures()] == [("rests", 108)]


def test_a_check_that_chatters_does_not_flood_the_log():
    machine = Engine(build(LOGIC + "checks: {even: {always: count MOD 2 = 0}}")).machine(0)
    log, lines = CheckLog(machine), []
    for _ in range(7000):
        machine.run(1)
        lines += log.lines()
    assert len(lines) == 11
    assert lines[-1].endswith("it began to fail 2991 times")


def test_sim_says_so_on_standard_error(tmp_path):
    done = plc_command("sim", write_project(tmp_path, PROJECT.replace("70000", "3")), "--scans", 5, "--watch", "odd")
    assert (done.returncode, done.stdout.split()) == (0, ["scan,odd", "1,0"])
    assert done.stderr.startswith("warning: the check 'lucky' failed in scan 3 ")


TESTS = """
import pytest
from plc import Controller
pytestmark = pytest.mark.plc(".")

def test_breaks(plc):
    plc["bad_at"] = 5
    plc.step(20)

@pytest.mark.plc(target="modbus")
def test_breaks_over_the_wire(plc):
    plc["bad_at"] = 6
    plc.step(20)

def test_breaks_its_own():
    Controller.load(".").step(100_000)

@pytest.mark.plc(breaks="lucky")
def test_says_so(plc):
    plc["bad_at"] = 1

def test_is_outside_the_assumption(plc):
    plc.write({"odd": True, "bad_at": 1})

@pytest.mark.plc("boiler")
def test_forces_a_bundled_project(plc):
    plc.force("tripped", True)
    plc.force("burner_on", True)
    plc.step()

@pytest.mark.plc(breaks="luky")
def test_misspells(plc):
    pass
"""


def test_a_test_that_breaks_a_check_fails_and_leads_to_the_cause(tmp_path):
    (write_project(tmp_path, PROJECT) / "test_mine.py").write_text(TESTS)
    output = pytest_command(tmp_path, "-p", "no:cacheprovider").stdout
    assert "3 failed, 3 passed, 1 error" in output
    assert "Did you mean 'lucky'?" in output
    for scan in (5, 6, 70000):
        assert f"the check 'lucky' failed in scan {scan} (never: count = bad_at), with count = {scan}" in output
    asking = next(shlex.split(line) for line in output.splitlines() if line.startswith("  plc why "))
    assert "count.out = 5" in plc_command(*asking[1:]).stdout
    replayed = plc_command("replay", asking[2])
    assert (replayed.returncode, "'lucky' failed in scan 5" in replayed.stderr) == (0, True)


@pytest.mark.parametrize("is_system", [False, True])
def test_a_running_controller_logs_a_check_that_an_online_change_brings(run_plc, tmp_path, is_system):
    folder, prefix = write_project(tmp_path / "one", LOGIC), "north." * is_system
    entry = tmp_path / "system.yaml" if is_system else folder / "project.yaml"
    if is_system:
        entry.write_text("controllers: {north: one}\n")
    run = run_plc(entry, servers="web")
    entry.write_text(entry.read_text() + f"checks: {{young: {{always: {prefix}count < 1}}}}\n")
    assert plc_command("load", entry, "--url", run.web).returncode == 0
    wait_until(lambda: "warning: the check 'young' failed in scan" in run.log())
    assert run.stop() == 0
    assert run.log().count("'young' failed") == 1
