"""Runs pytest as a user would, in a folder of their own."""

import shlex
import shutil

import pytest

from plc.testing.commands import command_line
from tests.protocols.web.support import bearer, fetch
from tests.support import ROOT, plc_command, pytest_command
from tests.support.forked import QuickController
from tests.support.projects import write_project

HEAD = "import pytest\npytestmark = pytest.mark.plc('.')\n"
FAILING = """
def test_fails(plc):
    plc["gain"] = 3
    plc.step(10)
    plc.press("panel.up")
    plc.step(4)
    assert plc["product"] == 4
"""


def run_pytest(folder, text, *flags, afresh=False):
    if text:
        (folder / "test_mine.py").write_text(HEAD + text)
    done = pytest_command(folder, "-rs", "--strict-markers", "-p", "no:cacheprovider", *flags, afresh=afresh)
    return done.stdout + done.stderr


@pytest.mark.parametrize("flags", [[], ["--plc-target=modbus"], ["--plc-target=opcua", "-n2"]], ids=str)
def test_the_blackjack_tests_pass_unchanged_on_each_target(tmp_path, flags):
    """Over the wire each test starts a controller, so two must do. The next test runs all five there."""
    shutil.copy(ROOT / "projects" / "blackjack" / "test_blackjack.py", tmp_path)
    chosen = ["-k", "not stake"] if flags else []
    assert f"\n{2 if flags else 5} passed" in run_pytest(tmp_path, "", *flags, *chosen, afresh=True)


def test_and_against_a_controller_that_is_running_already(tmp_path, run_plc):
    run = run_plc("blackjack", "--set", "allow_stacking=true", servers="modbus opcua")
    shutil.copy(ROOT / "projects" / "blackjack" / "test_blackjack.py", tmp_path)
    assert "\n5 passed" in run_pytest(tmp_path, "", f"--plc-target={run.modbus_url}", "-n2")
    assert "\n5 passed" in run_pytest(tmp_path, "", f"--plc-target={run.opcua}")


@pytest.mark.parametrize("target", ["local", "modbus"])
def test_a_failure_shows_the_last_scans_and_the_seed_and_leaves_a_recording(counter, target):
    output = run_pytest(counter, FAILING, f"--plc-target={target}", "--plc-seed=77")
    table = output[output.index("seed 77") :].splitlines()[1:6]
    assert [line.split() for line in table] == [
        ["scan", "gain", "panel.up", "product"],
        ["1", "3", "0", "0"],
        ["12", "3", "1", "3"],
        ["13", "3", "0", "3"],
        ["16", "3", "0", "3"],
    ]
    (recording,) = (counter / "plc-failures").iterdir()
    assert str(recording) in output
    assert "to scan 16" in plc_command("replay", recording).stdout
    assert plc_command("replay", recording).returncode == 0
    (asking,) = (shlex.split(line) for line in output.splitlines() if line.startswith("  plc why "))
    assert asking[-1] == "product"
    who = "test" if target == "local" else "test (modbus 127.0.0.1:"
    assert f"gain = 3 since scan 1: written by {who}" in plc_command(*asking[1:]).stdout


def test_the_command_that_a_failure_prints_opens_its_recording(counter):
    output = run_pytest(counter, FAILING, "--plc-recordings=Ann's $HOME runs")
    (line,) = (line for line in output.splitlines() if line.startswith("  plc replay "))
    words = shlex.split(line)
    assert words[-2:] == ["--web", "127.0.0.1:0"]
    with QuickController(words[1:]) as server:
        found = fetch(server, "GET", "/api/engineering/why?signal=product", **bearer(server.token)).json
    assert (found["scan"], found["chain"]["value"]) == (16, 3)
    assert {(root["signal"], root["who"]) for root in found["roots"]} == {("gain", "test"), ("panel.up", "test")}


def test_on_windows_that_command_has_double_quotes():
    words = ["plc", "why", r"C:\My runs\a&b.jsonl", "row[2]", r"C:\plain\run-1.jsonl", "127.0.0.1:0"]
    line = r'plc why "C:\My runs\a&b.jsonl" "row[2]" C:\plain\run-1.jsonl 127.0.0.1:0'
    assert command_line(words, is_windows=True) == line


def test_each_test_gets_a_fresh_controller_and_coverage_adds_them_up(counter):
    tests = """
def test_one(plc):
    plc.press("panel.up")
def test_two(plc):
    plc.step()
    assert plc["count"] == 0
"""
    for flags in ([], ["-n2"]):
        output = run_pytest(counter, tests, "--plc-coverage", *flags)
        assert "2 passed" in output
        assert "  alive: never false\n" in output
        assert "  panel.other: never true\n" in output
        assert "panel.up" not in output


def test_a_tests_parameters_add_to_its_modules(tmp_path):
    write_project(
        tmp_path, "parameters: {a: {type: INT, default: 0}, b: {type: INT, default: 0}}\noutputs: {ab: [a, b]}"
    )
    tests = """
pytestmark = pytest.mark.plc(".", parameters={"a": 1, "b": 1})
@pytest.mark.plc(parameters={"b": 2})
def test(plc):
    plc.step()
    assert plc["ab"] == [1, 2]
"""
    assert "1 passed" in run_pytest(tmp_path, tests)


def test_the_project_beside_a_test_is_found_in_any_letter_case(counter):
    (counter / "project.yaml").rename(counter / "Project.YAML")
    (counter / "test_mine.py").write_text(HEAD + "def test(plc): assert plc['count'] == 0")
    assert "1 passed" in run_pytest(counter.parent, "")


def test_what_a_target_cannot_do_skips_with_the_reason(counter):
    tests = """
def test_snapshot(plc):
    plc.snapshot()
def test_reply_fault(plc):
    plc.inject("drop")
"""
    assert "the in-process target cannot inject the fault 'drop'" in run_pytest(counter, tests)
    output = run_pytest(counter, tests, "--plc-target=modbus")
    assert "the modbus target cannot take a snapshot" in output
    assert "1 passed, 1 skipped" in output


@pytest.mark.parametrize("target", ["modbus", "opcua"])
def test_forces_and_faults_work_over_the_wire(counter, target):
    tests = """
from plc import PlcError, Unsupported

def test_faults(plc):
    plc.force("count.cv", 5)
    plc["gain"] = 2
    assert plc["product"] == 10
    plc["level"] = 1
    plc.set_quality("level", "uncertain")
    assert plc.quality("doubled") == "uncertain"
    plc.inject("freeze", signal="level")
    plc.inject("bad_quality", signal="level")
    plc["level"] = 4
    assert (plc["doubled"], plc.quality("doubled")) == (2, "bad")
    plc.clear_faults()
    plc.step()
    assert plc["doubled"] == 8
    plc.write({"delays": [1, 2], "level": 3}, quality={"level": "bad"})
    assert (plc["delays"], plc["doubled"], plc.quality("doubled")) == ([1, 2], 6, "bad")
    with pytest.raises(Unsupported, match="one element"):
        plc.set_quality("delays.1", "bad")
    plc.inject("exception", count=1)
    with pytest.raises(PlcError, match="answered with"):
        plc.step()
    for fault in ("exception", "disconnect"):
        plc.inject(fault, count=1)
        with pytest.raises(PlcError):
            plc["gain"]
        assert plc["gain"] == 2

@pytest.mark.plc(clock="real")
def test_stall(plc):
    plc.inject("stall", delay="3s")
    with pytest.raises(PlcError):
        plc.press("panel.up")
    assert plc.quality("doubled") == "bad"
"""
    output = run_pytest(counter, tests, f"--plc-target={target}")
    assert "2 passed" in output, output


def test_mistakes_are_named_without_a_traceback(counter):
    tests = """
@pytest.mark.plc("nowhere")
def test_project(plc): ...
@pytest.mark.plc(sed=1)
def test_argument(plc): ...
"""
    output = run_pytest(counter, tests)
    assert "no file, folder or bundled project named 'nowhere'" in output
    assert "@pytest.mark.plc takes project, seed" in output
    assert "bench.py" not in output
    assert "--plc-target takes local, modbus" in run_pytest(counter, "", "--plc-target=profibus")


def test_a_run_that_does_not_use_it_loads_nothing_heavy(tmp_path):
    test = "import sys\ndef test(): assert not {'llvmlite', 'yaml', 'plc.client'} & sys.modules.keys()"
    assert "1 passed" in run_pytest(tmp_path, test, afresh=True)
