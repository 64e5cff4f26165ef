"""A recording rolls over into parts that each replay alone."""

import os
import shutil
from contextlib import closing
from itertools import pairwise

import pytest

from plc import PlcError
from plc.client.http_client import WebClient
from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.events import Checkpoint, Loaded
from plc.core.recording.as_test import as_test
from plc.core.recording.file import Recording
from plc.core.recording.parts import Part, open_parts, part_of
from plc.core.recording.recorder import Recorder
from plc.core.recording.replay import Replay
from plc.core.requests import Force, Mode, Request, Write
from plc.frontend import loader
from plc.host import rolling_recording
from plc.host.rolling_recording import RollingRecording
from plc.model.datatypes import REAL, Quality
from tests.core.rig import Rig, engine
from tests.host.disk import Lines, files_limited_to
from tests.stored.sample_files import SAMPLES, label, replay_of
from tests.support import plc_command, pytest_command
from tests.support.projects import COUNTER

RELEASED = SAMPLES / "format-1" / "boiler" / "run.jsonl"


class Recorded(Rig):
    """A core whose events go to a recording, as in `plc run`."""

    def __init__(self, path, limit, text=COUNTER):
        super().__init__(engine(text, interpreted=True))
        self.console, self.path = Lines(), path
        self.recording = RollingRecording(path, limit, self.program, 0, bytes(self.core.machine.memory), self.console)

    def play(self, scans):
        for _ in range(scans):
            self.send({"gain": self.core.machine.scans % 97, "level": self.core.machine.scans / 10})
            self.core.scan()
            if self.core.machine.scans % 20 == 0:
                self.core.checkpoint()
            self.write()

    def write(self):
        for event in self.events:
            if isinstance(event, Loaded):
                self.recording.follow(self.program)
            self.recording.note(event)
        self.events.clear()

    def close(self):
        self.core.checkpoint()
        self.write()
        self.recording.close()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "records").mkdir()
    return tmp_path / "records" / "run.jsonl"


def parts_beside(path):
    older = sorted(path.parent.glob("run.*.jsonl"), key=lambda each: int(each.suffixes[0][1:]))
    return [each for each in (*older, path) if part_of(each)]


def verified(*paths):
    recording = open_parts(paths)
    replay = Replay(recording.header, recording)
    replay.run()
    assert replay.verdict.memory == replay.verdict.published == replay.checksums > 0
    return replay


def span(*paths):
    replay = verified(*paths)
    return replay.scans_before, replay.machine.scans


def test_the_parts_stay_within_the_limit_and_the_oldest_go_first(path):
    with closing(Recorded(path, 60_000)) as run:
        for _ in range(1500):
            run.play(1)
            assert sum(each.stat().st_size for each in path.parent.iterdir()) <= 60_000
    spans = list(map(span, parts_beside(path)))
    assert len(spans) > 2 and spans[0][0] > 0 and spans[-1][1] == 1500
    assert all(earlier[1] == later[0] for earlier, later in pairwise(spans))
    assert span(*reversed(parts_beside(path))) == (spans[0][0], 1500)
    assert run.console.having("to stay within --record-limit: run.1.jsonl")


def test_without_a_limit_there_is_one_file(path):
    with closing(Recorded(path, 0)) as run:
        run.play(1000)
    assert (list(path.parent.iterdir()), span(path)) == ([path], (0, 1000))


def test_a_limit_below_one_part_is_named_and_the_newest_part_is_kept(path):
    with closing(Recorded(path, 100)) as run:
        run.play(50)
    assert (len(run.console.having("too small")), list(path.parent.iterdir()), span(path)[1]) == (1, [path], 50)


def test_a_part_begins_with_the_program_forces_qualities_and_mode_of_its_time(path):
    run = Recorded(path, 0)
    run.play(5)
    run.load(engine(COUNTER.replace("product: {type: MUL", "product: {type: ADD"), interpreted=True))
    run.core.submit(Request((Write("scratch", (8,), quality=Quality.BAD), Write("unmapped", (3,)))))
    run.play(5)
    run.force("unmapped", 44)
    run.core.force(Force(run.program.signal("delays[1]"), 5, Quality.UNCERTAIN), "eve")
    run.play(3)
    run.core.enter(Mode.FAULT, reason="too slow")
    run.core.checkpoint()
    run.write()
    path.unlink()
    run.core.enter(Mode.RUN)
    run.force("unmapped")
    run.play(3)
    run.close()
    replay = verified(path)
    assert (replay.scans_before, replay.machine.memory) == (13, run.core.machine.memory)
    assert (run["unmapped"], list(replay.machine.forces)) == (3, ["delays[1]"])
    assert [event["mode"] for event in Recording(path) if event["event"] == "mode"] == ["FAULT", "RUN"]


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("format-1/*/run.jsonl")), ids=label)
def test_any_kind_of_program_can_begin_a_part_at_any_scan(sample, path):
    """A part holds state by name, so this fails if some memory that outlasts a scan has none."""
    recording = Recording(sample)
    today = Engine(loader.build(replay_of(sample).program.sources))
    source, events = Replay(recording.header, recording, today), []
    core, recorder = Core(today.machine(1), events.append), Recorder(today.program)
    for parts in source.play():
        core.repeat(1, parts)
        if core.machine.scans % 7 == 0:
            core.checkpoint()
    core.checkpoint()
    starts = [place for place, event in enumerate(events) if isinstance(event, Checkpoint)]
    lines = list(map(recorder.lines, events))
    for start in starts[len(starts) // 3], starts[len(starts) // 2]:
        path.write_text(recorder.opening(1, events[start], Part("", "", 2, 0)) + "".join(lines[start + 1 :]))
        assert span(path) == (events[start].scan, events[starts[-1]].scan)


@pytest.mark.parametrize(
    "mishap",
    [os.unlink, lambda path: path.write_bytes(b""), lambda path: shutil.rmtree(path.parent)],
    ids=["deleted", "emptied", "folder deleted"],
)
def test_a_lost_file_is_begun_again_from_the_last_checkpoint(path, mishap):
    with closing(Recorded(path, 10**9)) as run:
        run.play(50)
        mishap(path)
        run.play(5)
    assert (list(path.parent.iterdir()), span(path)) == ([path], (40, 55))


def test_a_file_that_was_moved_away_joins_the_next_part(path):
    with closing(Recorded(path, 10**9)) as run:
        run.play(50)
        moved = path.rename(path.with_name("kept.jsonl"))
        run.play(5)
    assert (span(moved), span(moved, path), verified(moved, path).inputs) == ((0, 50), (0, 55), 55)


def test_another_file_that_takes_the_name_is_left_alone(path):
    with closing(Recorded(path, 10**9)) as run:
        run.play(25)
        path.unlink()
        path.write_text("notes")
        run.play(25)
        run.recording.catch_up()
        assert (path.read_text(), len(run.console.having("is not a recording"))) == ("notes", 1)
        path.unlink()
    assert span(path) == (20, 50)


@pytest.mark.parametrize("is_brief", [True, False])
def test_after_a_full_disk_the_recording_goes_on_in_a_new_part(path, monkeypatch, is_brief):
    monkeypatch.setattr(rolling_recording, "MOST_KEPT_BYTES", 100_000 if is_brief else 5000)
    with closing(Recorded(path, 10**9)) as run:
        run.play(30)
        with files_limited_to(path.stat().st_size + 30):
            run.play(5)
        with files_limited_to(100):
            for _ in range(10):
                run.play(10)
                run.recording.catch_up()
        run.recording.catch_up()
        run.play(10)
    first, second = parts_beside(path)
    assert (span(first), span(second)[1], len(run.console.having("error: "))) == ((0, 30), 145, 1)
    if is_brief:
        assert (span(first, second), verified(first, second).inputs) == ((0, 145), 145)
    else:
        assert run.console.having("the scans in between are lost")
        with pytest.raises(PlcError, match="were lost; replay each alone"):
            open_parts([first, second])


def test_a_crash_loop_stays_within_the_limit_and_deletes_only_its_own_parts(path):
    folder = path.parent
    shutil.copy(RELEASED, path)
    (folder / "run.2.jsonl").write_text("notes")
    Recorded(folder / "run.3.jsonl", 0).close()
    (folder / "run.4.jsonl").mkdir()
    for _ in range(30):
        (run := Recorded(path, 20_000)).close()
    own = [each for each in parts_beside(path) if each.name != "run.3.jsonl"]
    assert 10_000 < sum(each.stat().st_size for each in own) <= 20_000
    assert (folder / "run.1.jsonl").read_bytes() == RELEASED.read_bytes()
    assert all((folder / f"run.{number}.jsonl").exists() for number in (2, 3, 4))
    assert run.console.having("neither counts nor deletes these earlier recordings: run.1.jsonl, run.3.jsonl")


def test_a_device_is_never_renamed(path):
    path.symlink_to(os.devnull)
    with closing(Recorded(path, 20_000)) as run:
        run.play(300)
    assert (list(path.parent.iterdir()), run.console) == ([path], [])


def test_parts_that_do_not_belong_together_are_refused(path):
    for _ in range(2):
        with closing(Recorded(path, 150_000)) as run:
            run.play(400)
    first, second, third, *_ = parts_beside(path)
    first.write_bytes(first.read_bytes()[:-200])
    for paths, why in [
        ((first, third), "not consecutive"),
        ((first, first), "not consecutive"),
        ((second, path), "different runs"),
        ((first, RELEASED), "not a part"),
        ((first, second), "is cut off before"),
    ]:
        with pytest.raises(PlcError, match=why):
            verified(*paths)


def test_a_real_is_recorded_short_and_replays_exactly_even_at_its_limit(path):
    with closing(Recorded(path, 0, "inputs:\n  x: {type: REAL, min: 0.1}\n  y: {type: REAL, size: 2}\n")) as run:
        run.core.offer_field_inputs(Request((Write("x", (REAL.wrap(0.1),)), Write("y", (-0.0,))), client="field a"))
        run.send({"y": ["nan", 1 / 3]})
        run.core.step(1)
    assert '[["x",0,[0.1],0],["y",0,[-0.0],0]]' in path.read_text()
    assert verified(path).machine.memory == run.core.machine.memory


def test_a_warm_start_can_become_a_test(counter):
    text = as_test(Recording(SAMPLES / "format-1" / "blackjack" / "warm.jsonl"), "blackjack", counter)
    (counter / "test_warm.py").write_text(text)
    assert pytest_command(counter).returncode == 0


def test_a_part_of_a_real_run_gives_a_trace_a_comparison_and_a_test(run_plc, counter, path):
    run = run_plc(counter, "--record", path, "--record-limit", "100kB", "--clock", "manual", servers="web")
    with WebClient(run.web, run.token) as web:
        web.force("scratch", 3)
        web.write({"unmapped": 1}, {"unmapped": "bad"})
        for number in range(200):
            web.write({"gain": number % 90, "panel.up": True})
            web.step(10)
    run.stop()
    parts = parts_beside(path)
    part, (start, end) = parts[-2], span(parts[-2])
    assert start > 0

    done = plc_command("replay", part, "--csv", "-", "--watch", "count", "--pytest", counter / "test_part.py")
    assert (done.returncode, f"begins after scan {start}" in done.stderr) == (0, True)
    rows = done.stdout.split()
    assert (rows[1], rows[-1]) == (f"{start + 1},{start // 10 + 1}", f"{end - 9},{end // 10}")
    assert pytest_command(counter).returncode == 0
    done = plc_command("replay", *parts, "--against", counter)
    assert (done.returncode, "replayed to scan 2000" in done.stdout) == (0, True)
