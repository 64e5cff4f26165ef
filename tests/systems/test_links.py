import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plc import Controller, PlcError
from plc.client.local_target import local_target
from plc.core.engine import Engine
from plc.core.migrations import current_revision
from plc.core.queue import Backlog
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.core.requests import Refused
from plc.core.state import StoredState, capture, stateful
from plc.core.warm_start import warm_start
from plc.frontend import loader
from tests.systems.examples import MASTER, PAIR, STATION, with_cycle, write_system

MASTER_FIRST = "controllers:\n  master: {project: master, devices: {link: north}}\n  north: station\n"


def pair(folder, *files, **named):
    system = Controller.load(write_system(folder, *files, **named))
    system.run_for("200ms")
    return system


def test_an_input_is_bad_until_its_first_poll_and_then_follows_at_the_poll_period(tmp_path):
    system = Controller.load(write_system(tmp_path))
    assert (system["master.level"], system.quality("master.level"), system["master.link.online"]) == (-1, "bad", False)
    system.step(10)
    system["north.level"] = 2.5
    system.step(8)
    assert (system["master.level"], system.quality("master.level"), system["master.link.online"]) == (0, "good", True)
    system.step()
    assert system["master.level"] == 2.5


@pytest.mark.parametrize(("text", "seen"), [(PAIR, 20), (MASTER_FIRST, 19)])
def test_members_that_are_due_together_scan_in_the_order_written(tmp_path, text, seen):
    assert pair(tmp_path, text)["master.seen"] == seen


def test_nobody_else_writes_a_linked_input(tmp_path):
    with pytest.raises(Refused, match="read-only"):
        pair(tmp_path)["master.level"] = 1


def test_a_wrong_word_order_gives_what_it_would_on_site(tmp_path):
    system = pair(tmp_path, master=MASTER.replace("poll: 100ms", "poll: 100ms, word_order: low-first"))
    assert system["master.ticks"] == 20 << 16


def test_scales_and_bits_go_through_both_maps(tmp_path):
    station = STATION.replace("modbus: input 0}", "modbus: {at: input 0, type: INT, scale: 0.1}}")
    master = MASTER.replace("modbus: input 0, sub", "modbus: input 0, type: INT, scale: 0.01, sub")
    system = pair(tmp_path, PAIR, *(each.replace("coil 5", "holding 9.3") for each in (station, master)))
    system.write({"north.level": -12.34, "master.desk.flick": True})
    system.run_for("100ms")
    assert (system["master.level"], system["north.edges"]) == (pytest.approx(-1.23), 1)


def test_a_wrong_address_makes_only_that_input_bad(tmp_path):
    system = pair(tmp_path, master=MASTER.replace("link, modbus: input 4", "link, modbus: input 6"))
    assert [system.quality(f"master.{name}") for name in ("ticks", "level", "seen")] == ["bad", "good", "bad"]
    assert system["master.link.online"]


def test_a_refused_write_shows_until_one_is_taken(tmp_path):
    system = pair(tmp_path)
    system.write({"master.wanted": 101, "master.desk.up": True})
    system.run_for("300ms")
    assert (system["north.setpoint"], system["north.presses"], system["master.link.write_failed"]) == (0, 1, True)
    system["master.wanted"] = 100
    system.step()
    assert (system["north.setpoint"], system["master.link.write_failed"]) == (100, True)
    system.run_for("1s")
    assert not system["master.link.write_failed"]


@pytest.mark.parametrize("text", [PAIR, MASTER_FIRST])
@pytest.mark.parametrize("cycle", ["1ms", "10ms", "15ms", "70ms"])
def test_each_pulse_arrives_once(tmp_path, text, cycle):
    system = pair(tmp_path, text, with_cycle(STATION, cycle))
    for _ in range(10):
        for button in ("up", "up", "other", "flick"):
            system.press(f"master.desk.{button}")
        system.press("north.panel.up")
    system.run_for("5s")
    assert (system["north.presses"], system["north.others"], system["north.edges"]) == (30, 10, 10)


@pytest.mark.parametrize(("mode", "kept"), [("on-change", 55), ("always", 0)])
def test_an_unchanged_output_is_written_again_only_if_the_device_says_so(tmp_path, mode, kept):
    system = pair(tmp_path, master=MASTER.replace("on-change", mode))
    system["north.setpoint"] = 55
    system.run_for("300ms")
    assert system["north.setpoint"] == kept


def test_a_cut_link_turns_bad_and_catches_up_without_old_commands(tmp_path):
    system = pair(tmp_path)
    system.inject("disconnect", link="master.link")
    system.write({"master.wanted": 40, "master.desk.up": True, "north.level": 3})
    system.run_for("1s")
    assert (system["master.level"], system.quality("master.seen"), system["master.link.online"]) == (-1, "bad", False)
    assert system["north.setpoint"] == 0
    system.clear_faults()
    system.run_for("200ms")
    assert (system["master.level"], system.quality("master.seen"), system["master.link.online"]) == (3, "good", True)
    assert (system["north.setpoint"], system["north.presses"]) == (40, 0)


def test_more_pulses_than_can_wait_are_not_lost_in_silence(tmp_path):
    system, failures = pair(tmp_path, station=with_cycle(STATION, "100ms")), []
    for _ in range(50):
        system.press("master.desk.up")
        failures.append(system["master.link.write_failed"])
    assert (any(failures[:32]), failures[-1]) == (False, True)


def test_an_unchanged_output_is_written_again_after_a_cut(tmp_path):
    system = pair(tmp_path)
    system.inject("disconnect", link="master.link")
    system["north.setpoint"] = 55
    system.run_for("200ms")
    system.clear_faults()
    system.run_for("200ms")
    assert system["north.setpoint"] == 0


def test_waiting_commands_arrive_after_a_warm_start(tmp_path):
    system = pair(tmp_path, station=with_cycle(STATION, "100ms"))
    for _ in range(3):
        system.press("master.desk.up")
    engine, memory = system._target._engine, system._target._machine.memory
    state = StoredState(current_revision(), capture([each for each in stateful(engine.program) if each.retain], memory))
    machine = engine.machine(0)
    machine.memory[:] = warm_start(engine.program, 0, state, Backlog([], [])).memory
    machine.run(200)
    assert (system["north.presses"], engine.program.signal("north.presses").read(machine.memory)) == (0, 3)


def test_an_unknown_link_is_named(tmp_path):
    with pytest.raises(PlcError, match=r"no link 'master\.lnk'.*master\.link"):
        pair(tmp_path).inject("disconnect", link="master.lnk")


def test_a_stopped_target_answers_with_safe_values_and_refuses_writes(tmp_path):
    system = pair(tmp_path)
    system.stop("north")
    system["master.wanted"] = 5
    system.run_for("200ms")
    assert (system["master.alive"], system["master.link.online"], system["master.link.write_failed"]) == (0, 1, 1)
    system.start("north")
    system.run_for("1100ms")
    assert (system["master.alive"], system["north.setpoint"], system["master.link.write_failed"]) == (True, 5, False)


def test_a_stopped_master_writes_its_safe_values(tmp_path):
    system = pair(tmp_path)
    system.stop("master")
    system.step(2)
    assert (system["north.setpoint"], system.quality("master.seen")) == (7, "uncertain")


def test_two_groups_of_one_size_are_joined_in_pairs(tmp_path):
    text = "controllers: {n: {project: station, count: 2}, m: {project: master, count: 2, devices: {link: n}}}"
    system = pair(tmp_path, text)
    system.write({"n1.level": 1, "n2.level": 2})
    system.run_for("100ms")
    assert (system["m1.level"], system["m2.level"]) == (1, 2)


MIXED = """\
controllers:
  reader: {project: reader.yaml, devices: {link: north}}
  north: {project: station, plant: station/plant.py}
  master: {project: master, devices: {link: north}}
  bad: spinner.yaml
  last: {project: reader.yaml, devices: {link: master}}
"""
ACTIONS = {
    "press": lambda system: system.press("master.desk.up"),
    "local press": lambda system: system.press("north.panel.up"),
    "write": lambda system: system.write({"master.wanted": system.scans % 120}),
    "spin": lambda system: system.write({"bad.spin": True}),
    "cut": lambda system: system.inject("disconnect", link="master.link"),
    "mend": lambda system: system.clear_faults(),
    "force": lambda system: system.force("north.setpoint", 3),
    "release": lambda system: system.release("north.setpoint"),
    **{f"stop {name}": lambda system, name=name: system.stop(name) for name in ("north", "master")},
    **{f"start {name}": lambda system, name=name: system.start(name) for name in ("north", "master", "bad")},
}


@pytest.fixture(scope="module", params=["with writes", "only reads"])
def mixed(request, tmp_path_factory):
    reader = MASTER.partition("outputs:")[0] + "outputs: {seen: ticks}\n"
    master = MASTER if request.param == "with writes" else reader
    folder = write_system(
        tmp_path_factory.mktemp("mixed"), MIXED, with_cycle(STATION, "30ms"), with_cycle(master, "20ms")
    )
    (folder / "reader.yaml").write_text(reader.replace("100ms", "35ms"))
    return Engine(loader.load(folder)), folder / "run.jsonl"


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(sorted(ACTIONS)), st.integers(0, 25)), max_size=14))
def test_a_run_is_the_same_scan_by_scan_in_one_go_and_replayed(mixed, script):
    engine, path = mixed
    targets = [local_target(engine, 1) for _ in range(2)]
    for target, is_stepped in zip(targets, (True, False), strict=True):
        system = Controller(target)
        for action, scans in script:
            try:
                ACTIONS[action](system)
            except Refused as refusal:
                assert " is in " in str(refusal)
            for count in [1] * scans if is_stepped else [scans]:
                system.step(count)
    system.save_recording(path)
    replay = Replay(Recording(path).header, Recording(path), engine)
    replay.run()
    assert targets[0]._machine.memory == targets[1]._machine.memory == replay.machine.memory


def test_a_snapshot_holds_the_writes_that_are_under_way(tmp_path):
    system = pair(tmp_path, station=with_cycle(STATION, "100ms"))
    for _ in range(3):
        system.press("master.desk.up")
    snapshot, outcomes = system.snapshot(), []
    for _ in range(2):
        outcomes.append(system["north.presses"])
        system.run_for("1s")
        outcomes.append(system["north.presses"])
        system.restore(snapshot)
    assert outcomes == [0, 3, 0, 3]
