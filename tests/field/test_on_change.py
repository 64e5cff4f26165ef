"""`write: on-change` in a running controller, to a second controller and to a device that keeps a list."""

import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from tests.field.devices import Device
from tests.field.quirks import Gateway
from tests.protocols.modbus.wire import refusal
from tests.support import plc_command, wait_until

STATION = """
cycle: 5ms
commands:
  panel: {select: [start, stop], coils: 0, modbus: holding 0}
inputs:
  flag: {type: BOOL, modbus: coil 2}
  level: {type: UINT, modbus: holding 1}
  mark: {type: UINT, modbus: holding 5}
blocks:
  starts: {type: CTU, cu: panel.start, pv: 9999}
  stops: {type: CTU, cu: panel.stop, pv: 9999}
outputs: {started: starts.cv, stopped: stops.cv}
"""
MASTER = """
cycle: 5ms
devices:
  station: {tcp: ":1", poll: 5ms, timeout: 20s, write: on-change}
  heater: {tcp: ":1", poll: 20ms, timeout: 20s, write: on-change, gateway: true, framing: rtu, multiple_writes: true}
  fan: {tcp: ":1", unit: 2, poll: 20ms, timeout: 20s, gateway: true, framing: rtu, request_gap: 1ms}
commands:
  desk: [start, stop, boost]
inputs:
  comfort: {type: UINT, default: 210}
  eco: {type: UINT, default: 170}
  flagged: BOOL
  marked: UINT
  rpm: {type: UINT, field: {device: fan, modbus: input 0}}
blocks:
  stop_number: {type: SEL, g: desk.stop, in0: 0, in1: 2, with: {type: UINT}}
  ticks: {type: ADD, in: [prev ticks, 1], with: {type: UINT}}
outputs:
  start: {from: desk.start, field: {device: station, modbus: coil 0}}
  idle: {from: false, field: {device: station, modbus: coil 1}}
  flag: {from: flagged, field: {device: station, modbus: coil 2}}
  stop: {from: stop_number, field: {device: station, modbus: holding 0}}
  level: {from: ticks, field: {device: station, modbus: holding 1}}
  mark: {from: marked, field: {device: station, modbus: holding 5}}
  day: {from: comfort, safe: 50, field: {device: heater, modbus: holding 0}}
  night: {from: eco, field: {device: heater, modbus: holding 1}}
  boost: {from: desk.boost, safe: false, field: {device: heater, modbus: coil 0}}
  speed: {from: eco, safe: 0, field: {device: fan, modbus: holding 0}}
  limit: {from: comfort, field: {device: fan, modbus: holding 1, write: on-change}}
"""
DAY, NIGHT, PULSE = ("holding", 0, 210), ("holding", 1, 170), [("coil", 0, 1), ("coil", 0, 0)]


@pytest.fixture(scope="module")
def plant(module_plc, engineer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("on_change")
    (folder / "station.yaml").write_text(STATION)
    (folder / "master.yaml").write_text(MASTER)
    heater, fan = Device(holding={0: 0, 1: 0}, coil={0: 0}), Device(holding={0: 0, 1: 0}, input={0: 900})
    station = module_plc(folder / "station.yaml", "--watchdog=1m", servers="modbus web")
    with closing(Gateway({1: heater, 2: fan}, rtu=True)) as gateway:
        places = {"station": station.addresses["modbus"], "heater": gateway.address, "fan": gateway.address}
        flags = (f"--device={name}={place}" for name, place in places.items())
        plc = module_plc(folder / "master.yaml", "--watchdog=1m", *flags, servers="web")
        found = SimpleNamespace(plc=plc, web=engineer(plc), station=engineer(station), gateway=gateway)
        found.heater, found.fan, found.project = heater, fan, folder / "master.yaml"
        wait_until(lambda: all(found.web.shows(f"{name}.online") == (True, "good") for name in places))
        yield found
        plc.stop()


def polls(plant, count=4):
    seen = len(plant.heater.requests)
    wait_until(lambda: plant.heater.requests[seen:].count((3, 0, 1)) >= count)


@contextmanager
def expecting(plant, *writes):
    """The heater gets just these writes."""
    seen = len(plant.heater.writes)
    yield
    wait_until(lambda: len(plant.heater.writes) >= seen + len(writes))
    polls(plant)
    assert plant.heater.writes[seen:] == list(writes)


def counted(plant):
    """Once the station has got all that the master has done so far."""
    mark = plant.web.shows("marked")[0] + 1
    plant.web.write({"marked": mark})
    wait_until(lambda: plant.station.shows("mark")[0] == mark)
    return plant.station.shows("started")[0], plant.station.shows("stopped")[0]


def test_at_the_start_each_value_is_written_once(plant):
    polls(plant)
    assert plant.heater.writes == [DAY, NIGHT, ("coil", 0, 0)]
    assert plant.fan.writes.count(("holding", 1, 210)) == 1 < plant.fan.writes.count(("holding", 0, 170))
    assert plant.gateway.accepted == 1


def test_each_press_reaches_another_controller_once(plant):
    """The register beside the command's changes in every scan, and a coil in the same block with every press."""
    started, stopped = counted(plant)
    for press in range(20):
        plant.web.write({"desk.start": True, "flagged": press % 2 == 0})
    for _ in range(10):
        plant.web.write({"desk.stop": True})
    assert counted(plant) == (started + 20, stopped + 10)


def test_a_press_that_a_stopped_controller_refuses_does_not_fire_later(plant):
    before = counted(plant)
    plant.station.mode("stop")
    plant.web.write({"desk.start": True})
    wait_until(lambda: "refuses a write of 'start' to coil 0" in plant.plc.log())
    assert plant.web.shows("station.online") == (True, "good")
    plant.station.mode("run")
    assert counted(plant) == before
    wait_until(lambda: plant.web.shows("station.write_failed") == (False, "good"))
    assert counted(plant) == before


def test_a_change_does_not_write_its_neighbour(plant):
    with expecting(plant, ("holding", 1, 171), NIGHT):
        plant.web.write({"eco": 171})
        plant.web.write({"eco": 170})


def test_a_lost_link_repeats_the_values_and_no_pulse(plant):
    """The first pulse arrives and its reply does not. The second is made while the link is lost."""
    plant.heater.writes.clear()

    def fail_after_a_write(frame):
        plant.gateway.is_on = frame[1] != 15
        return [frame if plant.gateway.is_on else None]

    plant.gateway.pieces = fail_after_a_write
    plant.web.write({"desk.boost": True})
    wait_until(lambda: plant.web.shows("heater.online") == (False, "good"))
    plant.web.write({"desk.boost": True})
    counted(plant)  # the field process has seen the pulse end
    plant.gateway.pieces, plant.gateway.is_on = lambda frame: [frame], True
    wait_until(lambda: plant.web.shows("heater.online") == (True, "good"))
    polls(plant)
    assert sorted(plant.heater.writes) == sorted([*PULSE, DAY, NIGHT])


def test_after_a_closed_connection_only_what_the_device_has_forgotten_is_written(plant):
    with expecting(plant):
        plant.gateway.hang_up()
    with expecting(plant, NIGHT):
        plant.heater.holding[1] = 0
        plant.gateway.hang_up()


def test_a_refused_value_is_tried_again_until_it_is_taken(plant):
    with expecting(plant, ("holding", 1, 5), NIGHT):
        del plant.heater.holding[1]
        plant.web.write({"eco": 5})
        wait_until(lambda: plant.web.shows("heater.write_failed") == (True, "good"))
        plant.heater.holding[1] = 170
        wait_until(lambda: plant.web.shows("heater.write_failed") == (False, "good"))
        plant.web.write({"eco": 170})
    assert plant.plc.log().count("refuses a write of 'night' to holding 1 (exception 02, illegal address)") == 1


def test_a_busy_device_gets_the_pulse_when_it_is_ready(plant, monkeypatch):
    answer, busy = plant.heater.answer, [6, 6]
    monkeypatch.setattr(
        plant.heater, "answer", lambda pdu: refusal(pdu, busy.pop()) if busy and pdu[0] == 15 else answer(pdu)
    )
    with expecting(plant, *PULSE):
        plant.web.write({"desk.boost": True})
    assert busy == []


def test_a_stop_writes_the_safe_values_and_does_not_repeat_the_last_scans_pulse(plant):
    with expecting(plant, PULSE[0], ("holding", 0, 50), PULSE[1]):
        plant.web.pause()
        plant.web.write({"desk.boost": True})
        plant.web.step()
        wait_until(lambda: plant.heater.coil[0])
        plant.web.mode("stop")
    with expecting(plant):
        plant.web.mode("run")
    with expecting(plant, DAY):
        plant.web.pause(False)


def test_an_online_change_keeps_the_waiting_pulses_and_repeats_nothing(plant):
    has_changed = threading.Event()
    plant.project.write_text(MASTER.replace("inputs:", "inputs:\n  first: LREAL"))
    with expecting(plant, *PULSE, *PULSE):
        plant.gateway.pieces = lambda frame: [frame] * (frame[1] != 15 or has_changed.wait(60))
        plant.web.write({"desk.boost": True})
        plant.web.write({"desk.boost": True})
        assert plc_command("load", plant.project, "--url", plant.plc.web).returncode == 0
        has_changed.set()
    assert plant.web.shows("heater.online") == (True, "good")


def test_at_the_end_only_the_safe_values_are_written(plant):
    seen = len(plant.heater.writes)
    assert plant.plc.stop() == 0
    assert (plant.heater.writes[seen:], plant.fan.holding) == ([("holding", 0, 50)], {0: 0, 1: 210})
