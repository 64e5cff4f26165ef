from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from plc import Controller, PlcError
from plc.client.http_client import WebClient, WebError
from plc.core.calendar import TimeSetting
from plc.core.core import Core
from plc.core.engine import Engine
from plc.core.recording.as_test import as_test
from plc.core.recording.file import Recording
from plc.core.recording.replay import Replay
from plc.frontend import loader
from plc.host import wall_calendar
from plc.model.values import SECOND
from tests.support import plc_command, pytest_command, wait_until
from tests.support.projects import write_project

CLOCK = """\
cycle: 1s
blocks:
  clock: {type: CLOCK}
  daily: {type: DAILY, at: "02:30"}
  pulses: {type: CTU, cu: daily.q}
  timer: {type: TON, in: true, pt: 100h}
outputs: {now: clock.now, hour: clock.hour, pulses: pulses.cv, elapsed: timer.et}
"""
BERLIN = "Europe/Berlin"


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "clock", CLOCK)


def now(value):
    return datetime.fromisoformat(str(value)).replace(tzinfo=None)


def replayed(path):
    replay = Replay(Recording(path).header, Recording(path))
    replay.run()
    assert replay.verdict.memory > 0
    return [event for event in Recording(path) if event["event"] == "calendar"]


@pytest.mark.parametrize(
    ("start", "before", "after"),
    [
        ("2026-03-29T00:00", "2026-03-29 01:59:59", "2026-03-29 03:00:00"),
        ("2026-10-25T01:00", "2026-10-25 02:59:59", "2026-10-25 02:00:00"),
    ],
)
def test_the_calendar_steps_with_summer_time_and_timers_do_not(project, tmp_path, start, before, after):
    plc = Controller.load(project, start_time=start, timezone=BERLIN)
    plc.run_for("1h59m59s")
    assert now(plc["now"]) == now(before)
    plc.step()
    assert (now(plc["now"]), plc["elapsed"]) == (now(after), 7_199_000)
    plc.run_for("3h")
    assert plc["pulses"] == 1
    plc.save_recording(tmp_path / "run.jsonl")
    assert [event["scan"] for event in replayed(tmp_path / "run.jsonl")] == [1, 7200]


def test_a_year_in_one_step_has_both_changes(project, tmp_path):
    plc = Controller.load(project, start_time=datetime(2026, 1, 1, tzinfo=ZoneInfo(BERLIN)))
    plc.run_for("365d")
    assert (now(plc["now"]), plc["pulses"]) == (datetime(2027, 1, 1), 365)


def test_the_time_is_set_between_scans_and_a_snapshot_brings_it_back(project):
    plc = Controller.load(project)
    plc.step()
    assert now(plc["now"]) == datetime(1970, 1, 1, 0, 0, 1)
    plc.set_time("2026-03-29 01:59:58", timezone="europe/berlin")
    snapshot = plc.snapshot()
    plc.set_time(datetime(2030, 7, 1, 10, tzinfo=UTC))
    plc.step()
    assert now(plc["now"]) == datetime(2030, 7, 1, 12, 0, 1)
    plc.restore(snapshot)
    plc.step(2)
    assert now(plc["now"]) == datetime(2026, 3, 29, 3)


def test_a_zone_alone_starts_at_the_same_instant(project):
    plc = Controller.load(project, timezone="America/New_York")
    plc.step()
    assert (now(plc["now"]), plc["hour"]) == (datetime(1969, 12, 31, 19, 0, 1), 19)


@pytest.mark.parametrize(
    ("moment", "zone", "message"),
    [
        ("2026-03-29T02:30", BERLIN, "there is no 2026-03-29 02:30:00 in Europe/Berlin: the clocks go forward"),
        ("29.03.2026", None, "not a date and time such as"),
        ("9999-01-01", None, "the years 1969 to 2200"),
        (None, "Berlin", "Did you mean 'Europe/Berlin'"),
        (None, "../../etc/passwd", "there is no time zone"),
    ],
)
def test_a_wrong_time_is_refused(project, moment, zone, message):
    with pytest.raises(PlcError, match=message):
        Controller.load(project, start_time=moment, timezone=zone)


@pytest.mark.parametrize("zone", [BERLIN, UTC, timezone(timedelta(hours=-3, minutes=-30)), None])
def test_a_setting_goes_over_the_wire_as_it_is(zone):
    setting = TimeSetting.read(datetime(2026, 10, 25, 2, 30, fold=1), zone)
    moment, name = setting.as_texts()
    start = wall_calendar.CalendarClock()
    assert TimeSetting.read(moment, name or None).applied_to(start, 0) == setting.applied_to(start, 0)


def test_a_member_that_was_stopped_has_the_systems_time(project, tmp_path):
    (tmp_path / "slow.yaml").write_text(CLOCK.replace("1s", "3s"))
    (tmp_path / "system.yaml").write_text("controllers: {quick: clock, slow: slow.yaml}")
    plc = Controller.load(tmp_path, start_time="2026-03-29T01:00", timezone=BERLIN)
    plc.step(4)
    plc.stop("slow")
    plc.step(7201)
    plc.start("slow")
    plc.step()
    assert now(plc["slow.now"]) == now(plc["quick.now"]) == datetime(2026, 3, 29, 4, 0, 6)
    assert plc["slow.elapsed"] == 3000


def test_a_test_made_of_a_recording_sets_the_time(project, tmp_path):
    plc = Controller.load(project, start_time="2026-10-25T02:59:57", timezone=BERLIN)
    plc.step(6)
    plc.save_recording(tmp_path / "run.jsonl")
    text = as_test(Recording(tmp_path / "run.jsonl"), None, tmp_path)
    exec(text, names := {})
    names["test_recorded_run"](Controller.load(project))
    assert text.count("set_time") == 2


@pytest.mark.parametrize(("start", "follows"), [(None, True), ("2026-01-01", False)])
def test_a_step_of_the_systems_clock_is_followed_unless_a_time_was_chosen(project, monkeypatch, start, follows):
    clocks = {"wall": 1_800_000_000 * SECOND, "monotonic": 50 * SECOND}
    monkeypatch.setattr(wall_calendar.time, "time_ns", lambda: clocks["wall"])
    monkeypatch.setattr(wall_calendar.time, "perf_counter_ns", lambda: clocks["monotonic"])
    events = []
    core = Core(Engine(loader.load(project)).machine(0), events.append)
    calendar = wall_calendar.WallCalendar(core, TimeSetting.read(start, "UTC"))

    def shown_after(seconds, step=0.0):
        clocks["monotonic"] += seconds * SECOND
        clocks["wall"] += int((seconds + step) * SECOND)
        calendar.follow(clocks["monotonic"])
        core.scan()
        return core.machine.interface.tag("now").read(core.machine.memory) // SECOND

    first = shown_after(1)
    assert (shown_after(1, step=0.1) - first, len(events)) == (1, 1)
    assert shown_after(1, step=-3600) - first == (2 - 3600 if follows else 2)
    assert shown_after(60) - first == (62 - 3600 if follows else 62)  # as after a STOP


def test_sim_takes_a_start_time_and_a_zone(project):
    done = plc_command(
        "sim", project, "--scans=2", "--watch=hour", "--start-time=2026-03-29T01:59:58", "--timezone", BERLIN
    )
    assert done.stdout.split() == ["scan,hour", "1,1", "2,3"]
    done = plc_command("sim", project, "--scans=2", "--start-time=2026-03-29T02:00:00", "--timezone", BERLIN)
    assert (done.returncode, "--start-time" in done.stderr) == (2, True)


def test_a_run_follows_the_machines_clock_and_zone_and_replays(project, run_plc, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "XYZ-5:45")
    write_project(project, CLOCK.replace("1s", "10ms"))
    run = run_plc(project, "--record", tmp_path / "run.jsonl", "--audit", tmp_path / "audit", servers="web")

    def shown():
        return now(web.read("now")["values"]["now"])

    with WebClient(run.web, run.token) as web:
        there = datetime.now(timezone(timedelta(hours=5, minutes=45))).replace(tzinfo=None)
        assert abs(shown() - there) < timedelta(minutes=1)
        with pytest.raises(WebError, match="the clocks go forward"):
            web.set_time("2026-03-29T02:30", BERLIN)
        web.set_time("2026-03-29T01:59:59.9", BERLIN)
        wait_until(lambda: shown().hour == 3 and shown().year == 2026)
    run.stop()
    assert len(replayed(tmp_path / "run.jsonl")) == 3
    assert "set the calendar to 2026-03-29 01:59:59.900000 Europe/Berlin" in (tmp_path / "audit").read_text()


@pytest.mark.parametrize("target", ["local", "opcua"])
def test_the_marker_sets_the_time_on_any_target(project, target):
    (project / "test_it.py").write_text(
        f"import pytest\n@pytest.mark.plc('.', start_time='2026-03-29T01:59:58', timezone='{BERLIN}')\n"
        "def test_it(plc):\n    plc.step(2)\n    assert plc['hour'] == 3\n"
        "    plc.set_time('2026-07-01T08:00')\n    plc.step()\n    assert plc['hour'] == 8\n"
    )
    done = pytest_command(project, f"--plc-target={target}")
    assert "1 passed" in done.stdout, done.stdout
