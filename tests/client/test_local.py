"""What only a controller in this process can do."""

from datetime import timedelta

import pytest

import plc as package
from plc import Controller, PlcError
from tests.support import plc_command
from tests.support.projects import write_project


@pytest.fixture
def plc(counter):
    return Controller.load(counter)


def test_the_public_names():
    assert package.__all__ == ["Controller", "PlcError", "Unsupported"]


def test_a_force_holds_against_logic_and_writes_until_released(plc):
    plc.force("count.cv", 5)
    plc.force("gain", 2)
    plc["gain"] = 9
    assert (plc["gain"], plc["product"]) == (2, 10)
    plc.release("gain")
    plc.step()
    assert (plc["gain"], plc["product"]) == (9, 45)


def test_quality_travels_and_recovers(plc):
    plc["level"] = 2
    plc.set_quality("level", "uncertain")
    assert (plc["doubled"], plc.quality("doubled")) == (4, "uncertain")
    plc["level"] = 3
    assert plc.quality("doubled") == "good"


def test_frozen_and_bad_signals_on_demand(plc):
    plc["level"] = 2
    plc.inject("freeze", signal="doubled.out")
    plc.inject("bad_quality", signal="gain")
    plc["level"] = 5
    assert (plc["doubled"], plc.quality("product")) == (4, "bad")
    plc.clear_faults()
    plc.step()
    assert (plc["doubled"], plc.quality("product")) == (10, "good")


def test_two_faults_on_a_signal_add_up_and_a_snapshot_keeps_them(plc):
    plc["level"] = 2
    plc.inject("bad_quality", signal="level")
    plc.inject("freeze", signal="level")
    snapshot = plc.snapshot()
    for _ in range(2):
        plc["level"] = 5
        assert (plc["doubled"], plc.quality("doubled")) == (4, "bad")
        plc.clear_faults()
        plc.step()
        assert (plc["doubled"], plc.quality("doubled")) == (10, "good")
        plc.restore(snapshot)


@pytest.mark.parametrize("values", [{"delays": [0, 7]}, {"delays.1": 7}, {"delays": [0, 3], "delays.1": 7}])
def test_the_quality_of_an_element_goes_with_the_value_written_beside_it(plc, values):
    plc.write(values, quality={"delays.1": "bad"})
    assert (plc["delays"], plc.quality("delays.0"), plc.quality("delays.1")) == ([0, 7], "good", "bad")


def test_an_array_parameter_takes_a_tuple(tmp_path):
    write_project(tmp_path, "parameters: {p: {type: TIME, size: 2, default: 0}}\noutputs: {out: p}")
    plc = Controller.load(tmp_path, parameters={"p": ("5ms", timedelta(seconds=1))})
    plc.step()
    assert plc["out"] == [5, 1000]


def test_a_snapshot_restores_timers_forces_and_the_clock_and_the_run_still_replays(plc, tmp_path):
    plc.write({"delays.0": "20ms", "switch": True})
    plc.force("gain", 3)
    plc.step(4)
    snapshot = plc.snapshot()
    for _ in range(2):
        assert (plc.scans, plc["gain"]) == (5, 3)
        assert plc.run_until(lambda: plc["late"]) == 6
        plc.release("gain")
        plc.press("panel.up")
        assert plc["count"] == 1
        plc.restore(snapshot)
    plc.step(3)
    plc.save_recording(tmp_path / "run.jsonl")
    assert plc_command("replay", tmp_path / "run.jsonl").returncode == 0


def test_a_bare_timeout_is_seconds(plc):
    with pytest.raises(TimeoutError, match=r"after 0\.1s, at scan 50$"):
        plc.run_until(lambda: False, timeout=0.1)


def test_a_snapshot_of_another_program_is_refused(plc):
    with pytest.raises(PlcError, match="not a snapshot of this program"):
        plc.restore(Controller.load("blackjack").snapshot())


def test_a_plant_steps_before_each_scan(plc):
    class Tank:
        elapsed = 0.0

        def step(self, io, dt):
            self.elapsed += dt
            io["level"] = io["doubled"] + 1 if self.elapsed < 0.007 else None

    plc.attach(tank := Tank())
    plc.step(3)
    assert (plc["level"], plc["doubled"], tank.elapsed) == (7, 14, pytest.approx(0.006))
    plc.step()
    assert (plc["level"], plc.quality("doubled")) == (7, "bad")


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda plc: plc.run_for(2), "needs a unit"),
        (lambda plc: plc.step(-1), "cannot step"),
        (lambda plc: plc.step(1.5), "cannot step"),
        (lambda plc: plc.step(2**70), "cannot step"),
        (lambda plc: plc.press("up"), "the commands are: panel.up"),
        (lambda plc: plc.press("delays.0"), "the commands are: panel.up"),
        (lambda plc: plc.set_quality("level", "poor"), "not a quality"),
        (lambda plc: plc.force("ticks.out", quality="bad"), "always good"),
        (lambda plc: plc["delays.2"], "elements 0 to 1"),
    ],
)
def test_mistakes_are_named(plc, attempt, cause):
    with pytest.raises(PlcError, match=cause):
        attempt(plc)
