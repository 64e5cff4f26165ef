"""The past gives what the run really had, whether it comes from a recording or from a live run's archive."""

import json
import random
from itertools import pairwise

import pytest

from plc.core.events import Checkpoint
from plc.core.past.checkpoints import Checkpoints
from plc.core.past.pace import Pace
from plc.core.past.recorded import open_past
from plc.core.recording.file import Recording
from plc.core.recording.parts import Part
from plc.core.recording.recorded_program import RecordedProgram
from plc.core.recording.recorder import Recorder
from plc.core.recording.replay import Replay
from plc.core.recording.verdict import Mismatch
from plc.core.requests import Mode, Refused
from plc.core.state import capture, stateful
from plc.model.diagnostics import PlcError
from plc.model.program import UnknownSignal
from tests.past.runs import Run, alarm_states
from tests.support import ROOT

SAMPLES = ROOT / "tests/stored/samples"
WATCHED = {
    "mixer": ["edge.q", "panel.up", "scaled.out", "word", "spare", "wait.et", "high.active"],
    "pair": ["left.edge.q", "right.panel.up", "right.scaled.out"],
    "waterworks": ["north.level", "north.run", "master.lowest"],
}


ENGINES = {}


@pytest.fixture(autouse=True)
def _compile_each_program_once(monkeypatch):
    def program(header, event, _engine):
        key = json.dumps([header["format"], event["project"]])
        recorded = RecordedProgram(header, event, ENGINES.get(key))
        ENGINES[key] = recorded.engine
        return recorded

    monkeypatch.setattr("plc.core.past.tape.RecordedProgram", program)


def check_moments(run, past, tries=60):
    places = range(past.first, run.place + 1)
    eventful = [place for place in places if len(run.truth[place]) > 1]
    sought = [past.first, run.place, *eventful, *run.random.choices(places, k=tries)]
    run.random.shuffle(sought)
    for place in sought:
        for after, truth in enumerate(run.truth[place]):
            moment = past.at(place, after)
            assert (moment.scan, moment.mode, moment.forces) == (truth.scan, truth.mode, truth.forces)
            assert moment.program.memory == truth.program.memory
            if run.has_restored or run.first:  # a recording holds such a state by name, without the code's scratch room
                assert capture(stateful(truth.program), moment.memory) == capture(stateful(truth.program), truth.memory)
            else:
                assert moment.memory == truth.memory
                assert alarm_states(moment.alarms) == truth.alarms
            assert (moment.after, moment.following) == (after, len(run.truth[place]) - 1)


def reading(truth, name):
    try:
        signal = truth.program.signal(name)
    except UnknownSignal:
        return None
    return signal.read(truth.memory), signal.quality(truth.memory)


def check_searches(run, past, names):
    places = range(past.first, run.place + 1)
    for name in names:
        seen = [(place, reading(run.truth[place][0], name)) for place in places]
        changes = [place for (_, old), (place, new) in pairwise(seen) if old != new]
        assert [place for place, _ in past.changes(name, past.first, run.place)] == [past.first, *changes]
        for place in [*run.random.choices(places, k=1), *changes[:2], run.place]:
            assert past.last_change(name, place) == max((each for each in changes if each <= place), default=None)
            assert past.next_change(name, place) == min((each for each in changes if each > place), default=None)


@pytest.mark.parametrize(("name", "seed"), [("mixer", 1), ("pair", 3), ("waterworks", 4)])
def test_any_scan_is_as_it_was_in_the_run(name, seed, tmp_path):
    run = Run(name, seed, checkpoints=Checkpoints(8000))
    for _ in range(2):
        check_moments(run, run.wander(8 if name == "waterworks" else 60).live(), tries=10)
    for past in (run.live(), run.recorded(tmp_path)):
        check_moments(run, past, tries=30)
        check_searches(run, past, WATCHED[name])
    assert (past.problem, past.is_verified(run.place)) == ("", True)
    assert past.marks.spread(0, run.place, 10_000) == run.archive.marks.spread(0, run.place, 10_000)


def test_the_random_runs_meet_all_that_they_are_meant_to():
    marks = Run("mixer", 1).wander(60).wander(60).archive.marks.spread(0, 10_000, 10_000)
    texts = " ".join(mark.text for mark in marks)
    assert all(word in texts for word in ("mode FAULT", "mode STOP", "force", "release", "load", "alarm high"))


@pytest.mark.parametrize("seed", [5, 6])
def test_a_warm_start_and_restores_in_which_numbers_repeat(seed, tmp_path):
    earlier = Run("mixer", seed)
    earlier.send({"switch": True, "level": 7.0})
    earlier.scan(33)
    run = Run("mixer", seed, memory=earlier.truth[33][0].memory).wander(90, restores=True)
    past = run.recorded(tmp_path)
    check_moments(run, past)
    check_searches(run, past, ["edge.q", "count.cv"])
    numbers = {place: truths[0].scan for place, truths in run.truth.items()}
    assert past.first == 33
    assert len(set(numbers.values())) < len(numbers)
    for place, scan in numbers.items():
        assert past.scan_of(place) == scan
        assert past.place_of(scan, near=place) == place
        assert past.place_of(scan) == max(each for each in numbers if numbers[each] == scan)


def test_a_time_is_found_though_the_cycle_changes(tmp_path):
    run = Run("mixer")
    for name in ("edited", "mixer", "edited"):
        run.scan(100)
        run.load(name)
    past = run.recorded(tmp_path)
    past.index()
    times = {0: 0, 995: 99, 1000: 100, 1034: 100, 1035: 101, 4500: 200, 4519: 201, 5500: 300}
    for near in (None, 0, 150):
        assert {ms: past.place_at_time(ms * 1_000_000, near) for ms in times} == times
    with pytest.raises(Refused, match="after the last scan"):
        past.place_at_time(9_000_000_000)


def test_what_entered_a_scan_and_the_memory_that_its_code_found(tmp_path):
    run = Run("mixer")
    run.scan(10)
    run.force("switch", True)
    run.send({"level": 4.5, "panel.up": True}, "modbus 10.0.0.7")
    run.scan(300)
    for past in (run.live(), run.recorded(tmp_path)):
        entered = [("engineer", "force switch = 1"), ("modbus 10.0.0.7", "write level = 4.5, press panel.up")]
        before = past.before(11)
        for entries in (past.at(11).entered, before.entered, past.entries(1, 310)):
            assert [(each.client, each.text) for each in entries] == entered
        assert [before.program.signal(name).read(before.memory) for name in ("level", "scaled.out")] == [4.5, 0]
        assert past.at(12).entered == ()
        assert past.last_entry(310, lambda entry: entry.kind == "force").place == 11
        assert past.last_entry(10, lambda entry: True) is None


@pytest.mark.parametrize(
    "sample", ["format-1/blackjack/snapshot", "format-1/fbd/run", "format-2/alarms/run", "format-2/chart-matiec/run"]
)
def test_the_recordings_of_earlier_releases(sample):
    recording = Recording(SAMPLES / f"{sample}.jsonl")
    replay = Replay(recording.header, recording)
    memories = dict(enumerate((bytes(replay.machine.memory) for _ in replay.play()), replay.scans_before + 1))
    past = open_past([recording.path])
    for place in random.Random(0).choices(list(memories), k=15):
        assert past.at(place).memory == memories[place]
    past.index()
    assert (past.last, past.problem, past.verdict.matched) == (max(memories), "", replay.checksums)


def busy_run(scans=450, **settings):
    run = Run("mixer", **settings)
    for _ in range(scans):
        run.send({"level": run.random.random()})
        run.scan()
    return run


def test_a_recording_ends_at_the_last_checksum_that_matched(tmp_path):
    run = busy_run()
    at = next(at for at, line in enumerate(run.lines) if line.startswith('{"scan":250,'))
    run.lines[at] = json.dumps(json.loads(run.lines[at]) | {"presses": [["panel", 1]]}) + "\n"
    past = run.recorded(tmp_path)
    with pytest.raises(Refused, match=r"scans 0 to 200\. It ends there because the checksum after scan 300 does not"):
        past.at(210)
    assert past.at(200).memory == run.truth[200][0].memory


@pytest.mark.parametrize(
    ("spoiled", "problem"),
    [('{"scan":2', ""), ("}{\n", "damaged at line 254"), ('{"scan":251,"event":"input"}\n', "damaged: KeyError")],
)
def test_a_cut_or_damaged_recording_opens_up_to_there(tmp_path, spoiled, problem):
    run = busy_run()
    (path := tmp_path / "cut.jsonl").write_text("".join(run.lines[:253]) + spoiled)
    past = open_past([path])
    past.index()
    assert (past.last, past.outline(10).is_cut) == (250, not problem)
    assert problem in past.problem
    assert past.at(250, after=5).memory == run.truth[250][0].memory
    assert (past.is_verified(200), past.is_verified(201)) == (True, False)


def test_the_quiet_scans_before_a_damaged_event_can_be_seen(tmp_path):
    run = Run("mixer")
    run.scan(50)
    run.lines.append('{"scan":51,"event":"force"}\n')
    past = run.recorded(tmp_path)
    assert past.at(50, after=1).memory == run.truth[50][0].memory
    assert "damaged" in past.problem


def test_consecutive_parts_are_one_past_and_a_later_one_begins_with_its_forces(tmp_path):
    run = Run("mixer")
    run.force("scaled.out", 5.0)
    run.scan(100)
    recorder, machine, counted = Recorder(run.program), run.core.machine, len(run.lines) - 1
    here = Checkpoint(100, bytes(machine.memory), tuple(machine.forces.values()), machine.unforced_bytes())
    run.send({"level": 3.0})
    run.scan(100)
    first, second = tmp_path / "run.1.jsonl", tmp_path / "run.jsonl"
    first.write_text(recorder.first_line(0, part=Part("run", "id", 1, None)) + "".join(run.lines[1:]))
    second.write_text(recorder.opening(0, here, Part("run", "id", 2, counted)) + "".join(run.lines[counted + 1 :]))
    joined, alone = open_past([second, first]), open_past([second])
    for past in (joined, alone):
        assert [past.at(place).memory for place in (200, 101)] == [run.truth[place][0].memory for place in (200, 101)]
        assert (list(past.at(100).forces), past.at(100).following, past.problem) == (["scaled.out"], 0, "")
    assert ([mark.place for mark in joined.outline(10).marks], alone.first) == ([0], 100)


def test_a_recording_that_is_overwritten_meanwhile_is_not_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("plc.core.past.tape._KEPT_BLOCKS", 1)
    past = busy_run(900).recorded(tmp_path)
    past.index()
    busy_run(900, seed=1).recorded(tmp_path)
    with pytest.raises(PlcError, match="has changed since it was opened"):
        past.at(5)


def test_a_live_replay_that_differs_from_the_run_is_refused():
    run = busy_run(30)
    run.core.machine.memory[run.program.signal("count.cv").offset] += 1  # as a fault of ours might
    run.scan(5)
    for scans in (0, 50):  # by the checksum of the present, and then by a checkpoint
        run.scan(scans)
        with pytest.raises(Mismatch, match="differs from the run"):
            run.live().at(25)
    assert run.live().at(5).mode is Mode.RUN


def test_the_oldest_past_is_dropped_at_the_limit():
    run = busy_run(100, most_bytes=12_000)
    assert (run.live().first, run.archive.outline(100, 10).has_dropped) == (0, False)
    for _ in range(900):
        run.send({"level": run.random.random()})
        run.scan()
    past, outline = run.live(), run.archive.outline(1000, 10)
    assert 0 < past.first == outline.first < 900
    assert outline.has_dropped
    check_moments(run, past, tries=10)
    with pytest.raises(Refused, match=f"there is no scan 3 here: the past has scans {past.first} to 1000"):
        past.at(3)


def test_checkpoints_thin_out_evenly():
    checkpoints = Checkpoints(20_000)
    busy = Run("mixer", work=20_000_000, checkpoints=checkpoints)
    busy.scan(3000)
    gaps = [later.place - earlier.place for earlier, later in pairwise(checkpoints)]
    assert checkpoints.size <= 20_000
    assert (checkpoints[0].place, checkpoints[-1].place) == (0, 3000)
    assert max(gaps) <= 3 * 3000 / len(gaps)


def test_a_search_stays_in_native_code_and_can_be_ended(tmp_path):
    run = Run("mixer")
    run.send({"switch": True})
    run.scan(1)
    run.core.step(300_000)
    run.core.checkpoint()
    (path := tmp_path / "long.jsonl").write_text("".join(run.lines))
    breaths = []
    past = open_past([path], Pace(lambda: breaths.append(1 / (len(breaths) < limit))))
    limit = 5000
    assert past.last_change("edge.q", 300_000) == past.next_change("edge.q", 0) + 1 == 9
    limit = len(breaths) + 3
    with pytest.raises(ZeroDivisionError):
        past.next_change("edge.q", 9)
