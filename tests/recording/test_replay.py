import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from plc import Controller, PlcError
from plc.client.http_client import WebClient
from plc.core.engine import Engine
from plc.core.recording.as_test import as_test
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay, first_differences
from plc.frontend import loader
from tests.support import plc_command, pytest_command
from tests.support.projects import COUNTER, write_project

SAMPLES = Path(__file__).parent / "samples"


def replayed(path):
    recording = Recording(path)
    replay = Replay(recording.header, recording)
    replay.run()
    return replay


@pytest.fixture
def recording(counter):
    plc = Controller.load(counter)
    plc["gain"] = 2
    plc.step(9)
    plc.press("panel.up")
    plc.press("panel.up")
    plc.force("level", 1.5, quality="uncertain")
    plc.step(5)
    plc.save_recording(counter / "run.jsonl")
    return counter / "run.jsonl"


def test_a_real_time_run_with_four_clients_replays_alone_and_an_edit_is_found_at_its_scan(run_plc, counter, tmp_path):
    path = tmp_path / "run.jsonl"
    run = run_plc(counter, "--record", path)

    def play(seed, url):
        chance = random.Random(seed)
        with Controller.connect(url, counter) as plc:
            for _ in range(40):
                plc["level"] = chance.random()
                plc.write({"gain": chance.randint(1, 100), "panel": chance.choice(["up", "other"])})

    with ThreadPoolExecutor(4) as pool, WebClient(run.web, run.token) as web:
        clients = pool.map(play, range(4), [run.modbus_url, run.opcua] * 2)
        web.force("scratch", 3)
        list(clients)
        web.mode("stop")
        last = web.read("count", "product", "doubled")
    run.stop()
    (counter / "project.yaml").unlink()

    replay = replayed(path)
    assert (replay.machine.scans, replay.inputs) == (last["scan"], 320)
    assert replay.checksums == last["scan"] // 100 + 1
    assert replay.program.signal("product").read(replay.machine.memory) == last["values"]["product"]
    events = list(Recording(path))
    assert len({event["source"] for event in events if event["event"] == "input"}) == 4

    first_up = next(event["scan"] for event in events if event.get("presses") == [["panel", 1]])
    write_project(counter, COUNTER.replace("in0: 0, in1: 1", "in0: 0, in1: 2"))
    done = plc_command("replay", path, "--against", counter)
    assert done.returncode == 1
    assert f"scan {first_up}: step.out is 2, and was 1" in done.stdout
    assert plc_command("replay", path, "--against", write_project(counter)).returncode == 0


def test_a_checksum_on_request_is_in_the_file_when_the_answer_comes(run_plc, counter, tmp_path):
    path = tmp_path / "run.jsonl"
    run = run_plc(counter, "--record", path, "--clock=manual", servers="web")
    with WebClient(run.web, run.token) as web:
        for checksums in range(1, 90):
            web.step()
            assert (web.record_checksum(), path.read_text().count('"event":"checksum"')) == (checksums, checksums)


def test_the_same_seed_and_inputs_give_the_same_memory_in_two_processes():
    script = """
import hashlib, random, sys
from plc import Controller
plc, chance = Controller.load("blackjack", seed=int(sys.argv[1])), random.Random(1)
for _ in range(3000):
    plc.write({"bet": chance.randint(1, 9), "command": chance.choice([1, 3, 4, 5, 6])})
    plc.step(chance.randrange(9))
print(plc["rounds"] > 50, hashlib.sha256(plc.snapshot().memory).hexdigest())
"""
    first, second, other = (subprocess.check_output([sys.executable, "-c", script, seed]) for seed in "778")
    assert first.startswith(b"True")
    assert first == second != other


def test_a_changed_input_fails_the_checksum(recording):
    recording.write_text(recording.read_text().replace('["gain",0,[2]', '["gain",0,[3]'))
    done = plc_command("replay", recording)
    assert (done.returncode, "the checksum after scan 18 does not match" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"scan":1,"event":"weather"}', "the unknown event 'weather' at line 2"),
        ('{"scan":1,"event":["input"]}', r"the unknown event \['input'\] at line 2"),
        ('{"event":"end"}', "damaged at line 2: it needs an 'event' and a 'scan' number"),
        ('{"scan":"1","event":"end"}', "damaged at line 2: it needs an 'event' and a 'scan' number"),
        ('{"scan":1}', "damaged at line 2: it needs an 'event' and a 'scan' number"),
    ],
)
def test_an_event_that_cannot_be_repeated_is_refused_with_its_line(recording, line, message):
    recording.write_text(recording.read_text().replace("\n", f"\n{line}\n", 1))
    with pytest.raises(PlcError, match=message):
        replayed(recording)


def test_a_file_cut_anywhere_replays_up_to_the_cut(recording):
    data = recording.read_bytes()
    scans = []
    for end in range(data.index(b"\n") + 1, len(data), 23):
        recording.write_bytes(data[:end])
        scans.append(replayed(recording).machine.scans)
    assert scans == sorted(scans)
    assert {0, 1, 11, 13} <= set(scans)
    assert "cut off" in plc_command("replay", recording).stdout


def test_damage_gives_a_message_and_never_a_crash(recording):
    header, *events = map(json.loads, recording.read_text().splitlines())
    wrong_values = [None, -1, 1.5, "x", [], [[]], [["gain", -9, [1], 0]], [["gain", 0, ["x"], 0]], {"a": 1}]
    refused = 0
    for event in (header, *events):
        for key, original in list(event.items()):
            for event[key] in wrong_values:
                recording.write_text("".join(json.dumps(line) + "\n" for line in (header, *events)))
                try:
                    replayed(recording)
                except PlcError:
                    refused += 1
            event[key] = original
    assert refused > 100


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("in: [level, 2]}", "in: [prev level, 2]}", "scan 2: doubled.out is 0.0, and was 0.0 (bad)"),
        ("  high: {from: high,", "  tall: {from: high,", "scan 1: high is missing, and was 0"),
    ],
)
def test_a_comparison_finds_a_changed_quality_and_a_tag_that_is_gone(counter, old, new, difference):
    plc = Controller.load(counter)
    plc.step()
    plc.set_quality("level", "bad")
    plc.save_recording(counter / "run.jsonl")
    recording, edited = Recording(counter / "run.jsonl"), write_project(counter, COUNTER.replace(old, new))
    replays = (Replay(recording.header, recording, engine) for engine in (None, Engine(loader.load(edited))))
    assert str(first_differences(*replays)[0]) == f"{difference} in the recording"


def test_csv_and_vcd(recording, tmp_path):
    done = plc_command("replay", recording, "--csv", "-", "--vcd", tmp_path / "run.vcd", "--watch", "panel.up,product")
    assert done.stdout.split() == ["scan,panel.up,product", "1,0,0", "11,1,2", "12,0,2", "13,1,4", "14,0,4"]
    vcd = (tmp_path / "run.vcd").read_text()
    assert "$var wire 1 v0 panel.up $end\n$var wire 16 v1 product $end" in vcd
    assert "#22000\n1v0\nb10 v1\n#24000\n0v0\n" in vcd
    assert vcd.endswith("#38000\n")


@pytest.mark.parametrize("flags", [["--watch", "count"], ["--project", "."], ["--csv", "-", "--vcd", "-"]], ids=str)
def test_a_flag_that_would_do_nothing_or_harm_is_wrong_usage(tmp_path, flags):
    assert plc_command("replay", tmp_path / "run.jsonl", *flags).returncode == 2


def test_the_written_test_keeps_the_quality_of_an_element_and_ends_by_checking_every_output(counter):
    plc = Controller.load(counter)
    plc.set_quality("delays.1", "bad")
    plc["gain"] = 1
    plc.save_recording(counter / "run.jsonl")
    text = as_test(Recording(counter / "run.jsonl"), None, counter)
    assert "quality={'delays[1]': 'bad'}" in text
    assert "assert plc['late'] == False" in text.partition("'gain'")[2]


def test_the_written_test_passes_and_fails_once_the_logic_changes(recording, counter):
    assert plc_command("replay", recording, "--pytest", counter / "test_run.py").returncode == 0

    def verdict():
        return pytest_command(counter).returncode

    assert verdict() == 0
    write_project(counter, COUNTER.replace("product: {type: MUL", "product: {type: ADD"))
    assert verdict() == 1


def test_record_keeps_an_earlier_recording_and_refuses_any_other_file(run_plc, counter, recording):
    before = recording.read_bytes()
    run_plc(counter, "--record", recording, servers="").stop()
    assert (counter / "run.1.jsonl").read_bytes() == before
    with pytest.raises(PlcError, match="exists and is not a recording"):
        run_plc(counter, "--record", counter / "project.yaml", servers="")
    assert (counter / "project.yaml").read_text() == COUNTER


@pytest.mark.parametrize(
    ("name", "checksums", "signal", "value"),
    [
        ("recording-1", 3, "product", 46),  # a warm start, a force, mode changes and an online change
        ("recording-1-blackjack", 1, "rounds", 2),  # much of the block library, whose state is part of the format
        ("recording-1-st", 1, "rounds", 7),  # Structured Text, and a restored snapshot
    ],
)
def test_the_samples_of_each_format_replay(name, checksums, signal, value):
    replay = replayed(SAMPLES / f"{name}.jsonl")
    assert (replay.checksums, replay.program.signal(signal).read(replay.machine.memory)) == (checksums, value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scan,a\n", "is not a recording"),
        ("", "is not a recording"),
        ('{"kind":"kvint-plc recording","format":99}', "later"),
    ],
)
def test_what_is_no_recording_is_named(tmp_path, text, cause):
    (tmp_path / "file").write_text(text)
    done = plc_command("replay", tmp_path / "file")
    assert (done.returncode, cause in done.stderr) == (1, True)
