"""What else can happen to a run, systems, the bundled projects, and the command."""

import json

import pytest
from typer.testing import CliRunner

from plc import Controller
from plc.cli.app import app
from plc.core.causes.explanation import USUAL_SIZE, explain
from plc.core.causes.report import report_lines
from plc.core.past.recorded import open_past
from plc.core.requests import ModeCommand, Request, Write
from plc.model.datatypes import Quality
from plc.model.diagnostics import PlcError
from tests.causes.runs import Run, engine_of, links_of

PROJECT = """\
cycle: 10ms
inputs:
  {extra}start: BOOL
  stop: BOOL
  word: STRING
  limit: {{type: INT, retain: true}}
  level: {{type: REAL, status: input 9}}
blocks:
  motor: {{type: RS, s: start, r1: stop}}
  gain: {{type: MOVE, in: {gain}}}
  twice: {{type: MUL, in: [level, 2]}}
outputs:
  running: {{from: motor, safe: false}}
"""
FIRST, SECOND = PROJECT.format(extra="", gain=2), PROJECT.format(extra="spare: LINT\n  ", gain=3)


@pytest.fixture
def run():
    return Run(engine_of(FIRST))


def roots(found):
    return [(root["kind"], root["signal"], root["entered"], root["who"]) for root in found["roots"]]


def explained(controller, folder):
    controller.save_recording(folder / "run.jsonl")
    past = open_past([folder / "run.jsonl"])
    past.index()
    return lambda name, **more: explain(past, name, past.last, past.at(past.last).following, **more)


def why(*arguments):
    return CliRunner().invoke(app, ["why", *map(str, arguments)], catch_exceptions=False).stdout


def test_a_force_is_a_root_while_it_lasts_and_for_what_it_has_latched(run):
    run.force(5, "eve", "start", True).force(8, "sam", "start").to(12)
    assert roots(run.explain("running")) == [("force", "start", 5, "eve")]
    assert roots(run.explain("start")) == [("release", "start", 8, "sam")]
    run.force(13, "eve", "motor.q1", False)
    assert run.why("motor.q1") == ["motor.q1 = false in scan 12: forced by eve after scan 12"]
    assert run.why("motor.q1", 12)[0] == "motor.q1 = true since scan 5"


def test_a_write_under_a_force_shows_after_the_release(run):
    run.force(3, "eve", "limit", 1).write(5, "ann", limit=7).force(8, "sam", "limit").to(9)
    assert roots(run.explain("limit")) == [("write", "limit", 5, "ann")]


def test_a_write_that_changes_nothing(run):
    run.write(3, "ann", limit=7).write(5, "bob", limit=7, stop=False).to(9)
    assert run.why("limit") == ["limit = 7 since scan 3: written by ann; the same value again by bob in scan 5"]
    assert run.why("stop") == ["stop = false from the outset: written by bob in scan 5; it already had that value"]
    assert report_lines(run.explain("stop"))[-1] == "  scan 5: stop = false, written by bob; it already had that value"


def test_field_inputs_and_their_loss(run):
    run.to(2).core.submit(Request((Write("level", (4.0,)),), client="field rack"))
    run.to(5).core.submit(Request((Write("level", (), quality=Quality.BAD),), client="field rack"))
    assert run.to(9).why("twice") == [
        "twice.out = 8 (bad) since scan 3",
        "  level = 4 (bad) since scan 3: read from the field device rack",
        "  twice.out has bad quality since scan 6",
        "    level has bad quality since scan 6: no valid reading from the field device rack",
    ]


def test_a_safe_value_names_who_stopped_the_controller(run):
    run.pulse(3, "decoy", "start").to(9).core.command(ModeCommand.STOP, "sam")
    assert run.why("running") == [
        "running = false in scan 9: its safe value, since the controller was put in STOP by sam after scan 9"
    ]
    assert run.why("running", 9)[0] == "running = true since scan 3"


def test_a_chain_leads_through_an_online_change_that_moves_its_signals(run):
    run.pulse(3, "ann", "start").load(2000, "eve", engine_of(SECOND)).to(2100)
    assert roots(run.explain("running")) == [("write", "start", 3, "ann")]
    assert "crosses an online change" in report_lines(run.explain("running"))[-1]
    assert not any(run.explain(*each)["has_earlier_program"] for each in (("running", 1999), ("gain",)))
    assert roots(run.explain("gain")) == [("online_change", "gain.out", 2000, "eve")]
    assert roots(run.explain("spare")) == [("online_change", "spare", 2000, "eve")]
    assert roots(run.explain("gain", 1999)) == [("constant", "gain.out", None, None)]


def test_a_restore_and_a_warm_start(run):
    snapshot = run.write(3, "ann", limit=7).to(5).core.snapshot()
    run.write(8, "decoy", limit=9).to(10).core.restore(snapshot, "test")
    assert run.to(7).why("limit") == ["limit = 7 since scan 6: restored from a snapshot"]
    warm = Run(run.engine, bytes(run.core.machine.memory)).to(12)
    assert [roots(warm.explain(name))[0][0] for name in ("limit", "stop")] == ["retained", "initial"]


def test_a_cause_far_back_takes_few_traces(run, monkeypatch):
    from plc.core.causes import scans

    traces, trace = [], scans.Trace
    monkeypatch.setattr(scans, "Trace", lambda *args: traces.append(args) or trace(*args))
    run.pulse(40_000, "ann", "start").pulse(200_000, "decoy", "start").to(340_000)
    assert roots(run.explain("running")) == [("write", "start", 40_000, "ann")]
    assert len(traces) == 2


def test_the_command(run, tmp_path):
    file = run.write(3, "ann\n\x1b[2Jroot", word="<b>\x07").pulse(5, "bob", "start").to(9).save(tmp_path / "run.jsonl")
    assert why(file, "RUNNING") == (
        "Why is running true after scan 9?\n\n"
        "running = true since scan 5  [project.yaml:13]\n"
        "  motor.q1 = true since scan 5  [RS, project.yaml:9]\n"
        "    start = true in scan 5: written by bob\n\n"
        "Root causes:\n"
        "  scan 5: start = true, written by bob\n"
    )
    assert "motor.q1 = true since scan 5  [RS, project.yaml:9] ...\n" in why(file, "running", "--depth", 1)
    assert "running = false" in why(file, "running", "--scan", 4)
    assert r"word = '<b>\x07' since scan 3: written by ann\n\x1b[2Jroot" in why(file, "word")
    assert json.loads(why(file, "word", "--json"))["roots"][0]["who"] == "ann\n\x1b[2Jroot"
    for arguments, message in (
        (["runing"], "Did you mean 'running'"),
        (["running", "--scan", 10], "scans 0 to 9"),
    ):
        with pytest.raises(PlcError, match=message):
            why(file, *arguments)
    for arguments in ([file], ["running", file]):
        with pytest.raises(PlcError, match="the recording and then the signal"):
            why(*arguments)
    file.write_bytes(file.read_bytes()[:-5])
    assert (
        "warning: the recording is cut off after scan 6" in CliRunner().invoke(app, ["why", str(file), "word"]).stderr
    )


def test_blackjack_is_told_in_a_page(tmp_path):
    table = Controller.load("blackjack", seed=1)
    table.press("command.start")
    table.write({"bet": 20, "command.deal": True})
    table.run_until(lambda: table["can_stand"])
    table.press("command.stand")
    table.run_for("1s")
    found = explained(table, tmp_path)("player_chips")
    links = list(links_of(found["chain"]))
    assert len({link["id"] for link in links}) <= USUAL_SIZE
    assert not [link["signal"] for link in links if "$" in link["signal"] or "._" in link["signal"]]
    named = {(root["kind"], root["signal"]) for root in found["roots"]}
    assert named >= {("press", "command.stand"), ("press", "command.deal"), ("write", "bet")}
    draws = [root for root in found["roots"] if root["kind"] == "random"]
    assert len(draws) == sum(card > 0 for card in table["player_cards"] + table["dealer_cards"])


def test_a_chain_crosses_the_links_of_a_system(tmp_path):
    works = Controller.load("waterworks")
    works.set_time("2026-06-01T12:00")
    works.run_for("20s")
    works.press("master.request.fill")
    works.run_for("30s")
    works.inject("disconnect", link="master.south_link")
    works.stop("east")
    works.run_for("80s")
    ask = explained(works, tmp_path)
    lines = [line.strip().partition("  [")[0] for line in report_lines(ask("master.north_running", depth=30))]
    for line in (
        "master.north_running = 1 since scan 30: polled from north, input 2",
        "north.request.fill = true in scan 22: pressed by master, at coil 0",
        "master.request.fill = true in scan 21: pressed by test",
    ):
        assert line in lines
    assert roots(ask("master.alarm")) == [("link", "master.south_link.online", 52, "test")]
    assert roots(ask("master.east_running")) == [("safe", "east.running", 52, "test")]
    assert roots(ask("master.east_mode")) == [("mode", "east.$mode", 52, "test")]
    assert roots(ask("master.north_level"))[0][:2] == ("plant", "north.level")
