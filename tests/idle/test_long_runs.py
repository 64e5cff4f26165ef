"""Whole days and months, with the usual limits on what an attempt may cost. No test here looks at a clock."""

import json

import pytest

from plc import Controller, PlcError
from plc.core.alarms.tap import PILE
from plc.core.recording.parts import open_parts
from plc.core.recording.replay import Replay
from tests.core.rig import Rig, engine
from tests.workloads import idle_programs as programs

DAY = 8_640_000  # scans


def load(program, folder, skips=True):
    c = Controller.load(programs.written(program, folder))
    if not skips:
        c._target._machine.skipping_code = None
    return c


def real_scans(c):
    return c.scans - c._target.engine.skipper.skipped


def memory(c):
    return c._target._machine.memory


@pytest.mark.parametrize(
    ("program", "count"),
    [
        pytest.param(programs.ONE_TIMER, 1, id="one timer"),
        pytest.param(programs.blinker("1s"), 30 * DAY // 102, id="blinker"),
        pytest.param(programs.HOUR_METER, 720, id="hour meter"),
        pytest.param(programs.TWO_TASKS, 719, id="tasks"),
        pytest.param(programs.THREE_TASKS, 15 * 86_400, id="three tasks"),
        pytest.param(programs.ROTATION, 89, id="rotation"),
        pytest.param(programs.WATERING, 30, id="watering"),
        pytest.param(programs.DAILY, 30, id="daily"),
        pytest.param(programs.SCHEDULE, 22, id="schedule"),
        pytest.param(programs.SCHEDULED_PULSES, 22 * 550, id="pulses"),
        pytest.param(programs.timers(20), 30 * DAY // 502, id="timers"),
    ],
)
def test_a_month_takes_few_real_scans(program, count, tmp_path):
    c = load(program, tmp_path)
    c.run_for("30d")
    assert (c.scans, c["n"]) == (30 * DAY, count)
    assert real_scans(c) < 1000


@pytest.mark.parametrize("program", [programs.TIMER_IN_A_REAL, programs.TRAFFIC_LIGHT, programs.chain(4)], ids=range(3))
def test_memory_is_that_of_every_scan(program, tmp_path):
    quick, plain = load(program, tmp_path), load(program, tmp_path, skips=False)
    start = quick.snapshot()
    quick.run_for("30d")
    assert real_scans(quick) < 1000
    quick.restore(start)
    before = quick._target.engine.skipper.skipped
    quick._target.engine.skipper.balance = 10**7
    for c in (quick, plain):
        c.step(3_000_001)
    assert memory(quick) == memory(plain)
    assert quick._target.engine.skipper.skipped > before + 2_900_000


def test_summer_time_comes_at_its_scan(tmp_path):
    c = load(programs.DAILY, tmp_path)
    c.set_time("2026-03-01T12:00", timezone="Europe/Berlin")
    c.run_for("27d13h59m59s990ms")
    assert (c["n"], c["at2.q"]) == (27, False)
    c.step()
    assert (c["n"], c["at2.q"]) == (28, True)  # the clocks go forward over 02:30
    c.run_for("365d")
    assert c["n"] == 28 + 365
    assert real_scans(c) < 100_000


def test_alarms_come_and_go_at_their_scans(tmp_path):
    quick, plain = load(programs.ALARM, tmp_path), load(programs.ALARM, tmp_path, skips=False)
    quick._target.engine.skipper.balance = 10**7
    for c in (quick, plain):
        c.run_for("20m")
        c.shelve("late", "12h")
        c.run_for("14h")
    assert quick.alarms(history=True) == plain.alarms(history=True)
    assert len(plain.alarms(history=True)) >= 6
    assert memory(quick) == memory(plain)
    assert real_scans(quick) < quick.scans / 20


def test_a_chattering_alarm_is_reported_during_a_long_step():
    blocks = {"flip": {"type": "PULSE_GENERATOR", "period": "40ms", "width": "20ms"}}
    rig = Rig(engine(programs.diagram(blocks, "flip.q", alarms={"noisy": {"when": "flip.q"}})))
    rig.core.step(10_000)
    ends = []
    rig.core._on_event = lambda event: ends.append(rig.core.machine.scans - event.scan)
    rig.core.step(16_000)
    assert len(ends) == 8000
    assert max(ends[5000:]) <= 2 * PILE


def test_a_check_fails_at_its_scan(tmp_path):
    project = json.loads(programs.DAILY) | {"checks": {"few": {"never": "n > 20"}}}
    c = load(json.dumps(project), tmp_path)
    c.run_for("30d")
    [failure] = c._target.take_check_failures()
    assert failure.scan == 20 * DAY + 900_000
    assert real_scans(c) < 1000


def test_a_loop_spends_its_budget_at_its_scan(tmp_path):
    c = load(
        programs.text("t : TON; n : DINT;", "t(IN := TRUE, PT := T#20d); WHILE t.Q DO n := n + 1; END_WHILE;"), tmp_path
    )
    with pytest.raises(PlcError, match=f"spent the loop budget in scan {20 * DAY + 1}"):
        c.run_for("30d")
    assert (c.scans, c["n"], c["t.ET"]) == (20 * DAY, 0, 20 * DAY * 10 - 10)


def test_a_force_holds_through_a_jump(tmp_path):
    c = load(programs.blinker("1h"), tmp_path)
    c.force("t.Q", True)
    c.run_for("10d")
    assert c["n"] == 10 * DAY
    c.release("t.Q")
    c.run_for("10d")
    assert c["n"] == 10 * DAY + 239
    assert real_scans(c) < 1000


def test_a_wait_ends_at_the_first_scan_that_meets_its_condition(tmp_path):
    c = load(programs.DAILY, tmp_path)
    assert c.run_until("n = 20", timeout="30d") == 19 * DAY + 900_000
    assert c.run_until(lambda: c["flush.q"] and c["n"] == 25, timeout="30d") == 5 * DAY
    assert real_scans(c) < DAY


def test_a_recording_replays(tmp_path):
    c = load(programs.blinker("1m"), tmp_path)
    c.run_for("200d")
    c["n"] = 0
    c.run_for("100d")
    c.save_recording(tmp_path / "run.jsonl")
    recording = open_parts([tmp_path / "run.jsonl"])
    replay = Replay(recording.header, recording)
    replay.run()  # which compares the checksums
    assert replay._core.machine.memory == memory(c)


def test_each_member_of_a_system_jumps_by_itself(tmp_path):
    (tmp_path / "lamp.st").write_text(programs.blinker("1h"))
    (tmp_path / "alarm.yaml").write_text(programs.ALARM)
    members = {"lamp": {"project": "lamp.st", "count": 3}, "guard": {"project": "alarm.yaml"}}
    (tmp_path / "system.yaml").write_text(json.dumps({"format": 1, "controllers": members}))
    c = Controller.load(tmp_path / "system.yaml")
    c.stop("lamp3")
    c.force("lamp2.t.Q", False)
    c.run_for("10d")
    assert [c[f"{member}.n"] for member in ("lamp1", "lamp2", "lamp3", "guard")] == [239, 0, 0, 20]
    assert len(c.alarms(history=True)) == 40
    assert sum(part.skipper.skipped for part in c._target.engine.parts) > 0.97 * 3 * c.scans


def test_jumps_that_do_not_pay_are_soon_given_up(tmp_path):
    c = load(programs.THREE_TASKS.replace("T#6h", "T#7m").replace("T#10m)", "T#3m)"), tmp_path)
    c.run_for("10d")
    [jumper] = c._target.engine.skipper._jumpers.values()
    assert 0 < jumper.cost - c._target.engine.skipper.skipped < 0.12 * c.scans


def test_a_busy_program_spends_little_on_attempts(tmp_path):
    c = load(programs.BUSY, tmp_path)
    c.step(1_000_000)
    assert not c._target.engine.skipper._jumpers
    c.step(30_000_000)
    [jumper] = c._target.engine.skipper._jumpers.values()
    assert 0 < jumper.cost < 0.025 * c.scans
    assert real_scans(c) == c.scans
