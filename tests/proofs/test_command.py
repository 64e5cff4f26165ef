"""What scripts and people get from `plc prove`: its lines, statuses, files and refusals."""

import io
import json
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

from plc.cli import progress
from plc.cli.streams import _Escaping
from plc.model.diagnostics import PlcError
from plc.proofs import timekeeper
from plc.proofs.claims import Status
from plc.proofs.prover import Prover
from plc.proofs.report import lines_of
from tests.proofs.commands import VERDICT, prove, statuses_in
from tests.proofs.support import statuses, task, verdicts, written

VALVE = """
inputs: {up: BOOL, down: BOOL, angle: REAL}
blocks:
  opening: {type: AND, in: [up, not down]}
  closing: {type: AND, in: [down, not up]}
  wave: {type: SIN, in: angle}
checks:
  interlock: {never: opening AND closing}
  alive: {reachable: opening}
"""
OPEN_QUESTION = "wave > 0.5 AND angle = 0.0"  # no run gets there, and a proof leaves SIN free
PUMPS = """
macros:
  Pump:
    inputs: {go: BOOL}
    blocks:
      motor: {type: AND, in: [go, not go]}
    outputs: {runs: motor}
inputs: {go: BOOL}
blocks:
  pump: {type: Pump, each: 2, go: go}
  word: {type: MOVE, in: 4}
"""


@pytest.fixture
def valve(tmp_path):
    written(tmp_path, VALVE)
    return tmp_path


def test_each_check_gets_one_line_and_a_violation_outweighs_an_unknown(valve):
    done = prove(valve, ".", "--never", OPEN_QUESTION, "--never", "up", "--timeout", "1")
    assert sorted(statuses_in(done)) == ["proved", "proved", "unknown", "violated"] and done.returncode == 1
    assert all(VERDICT.match(line) or line.startswith(" ") for line in done.stdout.splitlines())
    assert "to a depth of" in done.stdout and "It depends on SIN" in done.stdout


def test_the_status_is_0_if_all_is_proved_and_3_if_the_time_was_too_short(valve):
    done = prove(valve, ".", "--counterexample", "run.jsonl")
    assert (done.returncode, statuses_in(done)) == (0, ["proved"] * 2)
    assert "run.jsonl was not written" in done.stderr and not (valve / "run.jsonl").exists()
    done = prove(valve, ".", "--check", "interlock", "--never", OPEN_QUESTION, "--timeout", "1ms")
    assert (done.returncode, statuses_in(done)[1:]) == (3, ["unknown"])


def test_a_users_text_stays_text_on_the_screen_and_in_json_and_xml(tmp_path):
    text = "code = '$Nproved <&\"é$1B'\nOR\nviolated"
    written(tmp_path, 'name: "a<b\\nproved"\ninputs: {violated: BOOL, code: {type: STRING, length: 20}}\n')
    done = prove(tmp_path, ".", "--never", text.replace("OR", "AND").replace("é", ""))
    assert statuses_in(done) == ["violated"], done.stderr
    assert "\x1b" not in done.stdout
    done = prove(tmp_path, ".", "--never", text, "--always", "TRUE", "--json", "--junit", "out.xml")
    report = json.loads(done.stdout)
    assert (report["proved"], report["violated"], report["unknown"]) == (1, 1, 0)
    assert report["checks"][1]["claim"] == "never " + " ".join(text.split())
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "0")
    assert '<&"é' in suite.find("testcase/failure").get("message")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--never", "openin"], "Did you mean 'opening'"),
        (["--check", "interloc"], "Did you mean 'interlock'"),
        (["--free", "openin"], "Did you mean 'opening'"),
        (["--timeout", "0"], "a time above 0"),
        (["--junit", "project.yaml"], "a file of the project"),
        (["--counterexample", "none/run.jsonl"], "there is no folder"),
    ],
)
def test_a_mistake_ends_with_2_and_proves_nothing(valve, flags, message):
    done = prove(valve, ".", *flags)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_assumptions_that_contradict_each_other_are_named_and_prove_nothing(valve):
    found = verdicts(valve, assume=["up OR NOT up", "opening", "down"])
    assert [each.status for each in found] == [Status.UNKNOWN] * 2
    assert "the assumptions 'opening' and 'down' contradict each other" in lines_of(found[0])[0]
    assert statuses(valve, assume="NOT down", never="closing") == ["proved"] * 3


@pytest.mark.parametrize("name", ["pump[1].motor", "PUMP.1.motor", "pump.1.motor.out", "pump[1].runs"])
def test_free_takes_any_name_that_a_check_may_use(tmp_path, name):
    checks = ["pump[0].motor", "pump[1].motor"]
    assert statuses(written(tmp_path, PUMPS), never=checks, free=name) == ["proved", "violated"]


@pytest.mark.parametrize("name", ["%QX0.1", "main.lamp", "lamp"])
def test_free_takes_a_location(tmp_path, name):
    project = written(
        tmp_path,
        "PROGRAM main\nVAR lamp AT %QX0.1 : BOOL; seen : BOOL; END_VAR\nseen := lamp;\nlamp := FALSE;\nEND_PROGRAM\n",
    )
    assert statuses(project, never="seen") == ["proved"]
    assert statuses(project, never="seen", free=name) == ["violated"]


@pytest.mark.parametrize("name", ["word.2", "NOT go", "go) OR (go", "TRUE", ""])
def test_free_refuses_what_is_no_whole_signal(tmp_path, name):
    with pytest.raises(PlcError, match="--free"):
        statuses(written(tmp_path, PUMPS), never="go", free=[name])


def test_the_time_limit_holds_while_the_prover_is_stuck_in_one_call(valve, monkeypatch):
    release, decide = threading.Event(), Prover.verdicts
    monkeypatch.setattr(timekeeper, "_SLACK", 0)
    monkeypatch.setattr(Prover, "verdicts", lambda self: release.wait() and decide(self))
    keeper = timekeeper.Timekeeper(task(valve, timeout=0.01))
    found = list(keeper.verdicts(lambda progress: None))
    assert [each.status for each in found] == [Status.UNKNOWN] * 2 and keeper.is_working
    assert "--timeout" in lines_of(found[0])[1]
    release.set()
    keeper._thread.join()


def started(folder, *flags):
    command = [sys.executable, "-P", "-m", "plc", "prove", ".", "--never", OPEN_QUESTION, "--timeout", "600", *flags]
    # Tests that a shell runs in the background ignore SIGINT, and a child would inherit that.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    finally:
        signal.signal(signal.SIGINT, earlier)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_keeps_what_was_decided_and_leaves_the_rest_unknown(valve):
    with started(valve, "--junit", "out.xml") as process:
        decided = [process.stdout.readline() for _ in range(2)]
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=60)
    assert VERDICT.findall("".join(decided) + rest) == ["proved", "proved", "unknown"] and "(interrupted)" in rest
    assert process.returncode == 130 and "Traceback" not in errors
    assert ElementTree.parse(valve / "out.xml").find("testsuite").get("errors") == "1"


def test_a_closed_pipe_ends_the_work_quietly_and_is_no_violation(valve):
    with started(valve) as process:
        process.stdout.close()
        assert process.wait(60) == 141
        assert "Error" not in process.stderr.read()


def test_without_z3_the_message_names_the_extra_and_help_needs_no_solver(valve):
    script = (
        "import sys; from plc.cli import app, main\n"
        "assert not {'z3', 'numpy', 'plc.proofs'} & set(sys.modules)\n"
        "sys.modules['z3'] = None; sys.argv = ['plc', 'prove', '.']; main()"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=valve, capture_output=True, text=True)
    assert done.returncode == 2 and "pip install 'kvint-plc[prove]'" in done.stderr


@pytest.mark.parametrize(("is_terminal", "expected"), [(True, "longer\rshort \r      \r"), (False, "longer\n")])
def test_progress_is_one_line_of_a_terminal_and_rare_in_a_log(is_terminal, expected, monkeypatch):
    stream, now = io.StringIO(), [0.0]
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    line = progress.ProgressLine(_Escaping(stream))
    for now[0], text in ((1, "early"), (3, "longer"), (4, "short")):
        line.show(lambda text=text: text)
    line.clear()
    assert stream.getvalue() == expected
