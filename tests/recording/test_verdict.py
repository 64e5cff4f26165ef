import json

import pytest

from plc import Controller, PlcError
from plc.client.http_client import WebClient
from plc.core.recording.checksums import PublishedChecksum
from plc.model.datatypes import INT, string
from plc.model.program import Signal
from tests.stored.sample_files import SAMPLES, replay_of
from tests.support import plc_command

BLOCKS = {number: SAMPLES / f"format-{number}" / "blocks" / "run.jsonl" for number in (1, 2)}


def events_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def first(events, kind):
    return next(event for event in events if event.get("event") == kind)


@pytest.fixture
def saved(tmp_path):
    def save(events):
        (tmp_path / "edited.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
        return tmp_path / "edited.jsonl"

    return save


def finished(path):
    replay = replay_of(path)
    replay.run()
    return replay


def findings(path):
    replay = finished(path)
    return replay.verdict.findings(replay.machine.scans)


def test_the_command_lists_what_it_verified():
    done = plc_command("replay", BLOCKS[2])
    assert (done.returncode, done.stdout.splitlines()[1:]) == (
        0,
        [
            "verified: the published values and their quality, at 5 of 5 checksums",
            "verified: the values of all signals and block state, at 5 of 5 checksums",
        ],
    )
    assert "not verified: quality, which a recording of format 1 does not check" in findings(BLOCKS[1])


@pytest.mark.parametrize("number", BLOCKS)
def test_a_recording_that_is_cut_before_its_first_checksum_is_exported_and_fails(number, tmp_path):
    data = BLOCKS[number].read_bytes()
    (tmp_path / "cut.jsonl").write_bytes(data[: data.index(b'"event":"checksum"')])
    done = plc_command("replay", tmp_path / "cut.jsonl", "--csv", tmp_path / "cut.csv")
    assert (done.returncode, "it has no checksum" in done.stderr) == (1, True)
    assert "nothing is verified" in done.stdout and "match" not in done.stdout
    assert len((tmp_path / "cut.csv").read_text().splitlines()) > 20


def test_the_scans_after_the_last_checksum_are_named_as_unverified(saved):
    events = events_of(BLOCKS[2])
    kept = [*events[: events.index(first(events, "checksum")) + 1], {"scan": 131, "event": "end"}]
    assert findings(saved(kept))[-1] == "not verified: the last 30 scans"


def test_scans_that_a_snapshot_undoes_are_verified_in_format_2_and_named_in_format_1():
    old, new = (findings(path.with_name("snapshot.jsonl")) for path in BLOCKS.values())
    assert "that a restored snapshot undid" in old[-1]
    assert [line for line in new if line.startswith("not")] == []


@pytest.mark.parametrize(
    ("key", "cause"), [("published", "a published value or its quality"), ("memory", "another signal differs")]
)
def test_each_checksum_is_compared(saved, key, cause):
    events = events_of(BLOCKS[2])
    events[-1][key] ^= 1
    with pytest.raises(PlcError, match=rf"does not match \(4 did before\).*{cause}"):
        finished(saved(events))


def test_each_program_of_an_online_change_has_its_own_fingerprint(saved):
    events = events_of(BLOCKS[2])
    first(events, "load")["layout"] = "another"
    verdict = finished(saved(events)).verdict
    assert (verdict.published, verdict.memory) == (5, 1)


def test_a_changed_quality_alone_is_a_mismatch(counter, saved):
    plc = Controller.load(counter)
    plc.set_quality("level", "bad")
    plc.save_recording(counter / "run.jsonl")
    events = events_of(counter / "run.jsonl")
    assert finished(saved(events)).checksums == 1
    first(events, "input")["writes"][0][3] = 1
    with pytest.raises(PlcError, match="a published value or its quality differs"):
        finished(saved(events))


def test_a_snapshot_brings_back_the_quality_of_variables_that_no_scan_writes_again(tmp_path):
    text = "PROGRAM main VAR n, share : INT; go : BOOL; END_VAR IF go THEN share := 100 / n; END_IF; END_PROGRAM"
    (tmp_path / "main.st").write_text(text)
    plc = Controller.load(tmp_path / "main.st")
    good = plc.snapshot()
    plc["go"] = True
    bad = plc.snapshot()
    for snapshot, quality in ((good, "good"), (bad, "bad"), (good, "good")):
        plc.restore(snapshot)
        assert plc.quality("share") == quality
    plc.save_recording(tmp_path / "run.jsonl")
    assert finished(tmp_path / "run.jsonl").verdict.published == 4


def test_a_tag_that_is_gone_is_a_mismatch(saved):
    events = events_of(BLOCKS[2])
    events[0]["published"]["lost"] = "INT"
    with pytest.raises(PlcError, match="published 'lost' as INT"):
        finished(saved(events))


def test_a_program_with_no_tags_and_another_layout_is_not_verified(tmp_path, saved):
    (tmp_path / "project.yaml").write_text("blocks: {ticks: {type: ACCUMULATOR}}")
    Controller.load(tmp_path).save_recording(tmp_path / "run.jsonl")
    events = events_of(tmp_path / "run.jsonl")
    finished(saved(events)).verdict.require_verified()
    events[0]["layout"] = "another"
    with pytest.raises(PlcError, match="not verified"):
        finished(saved(events)).verdict.require_verified()


def test_a_stored_value_of_the_wrong_size_is_named(saved):
    events = events_of(BLOCKS[2])
    events[0]["state"] = {"n": ["INT", "01"]}
    with pytest.raises(PlcError, match="the stored value of 'n' is damaged"):
        replay_of(saved(events))


def test_the_published_checksum_covers_only_what_clients_see():
    plain = PublishedChecksum([Signal("text", string(3), 0), Signal("n", INT, 4)])
    moved = PublishedChecksum([Signal("text", string(3), 3), Signal("n", INT, 0, quality_offset=2)])
    assert plain(b"a\0\0\0\7\0") == plain(b"a\0xy\7\0other") == moved(b"\7\0\0a\0\0\0")
    assert plain(b"a\0\0\0\7\0") not in (plain(b"ax\0\0\7\0"), moved(b"\7\0\3a\0\0\0"))


def test_a_controller_that_is_stopped_while_forced_records_what_replays(run_plc, counter):
    run = run_plc(counter, "--record", counter / "run.jsonl", "--clock=manual", servers="web")
    with WebClient(run.web, run.token) as web:
        web.step(3)
        web.force("level", 2.5, "uncertain")
        web.mode("stop")
    run.stop()
    assert finished(counter / "run.jsonl").verdict.published == 1
