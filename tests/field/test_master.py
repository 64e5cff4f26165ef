"""A running controller polls devices on real sockets and on a serial line."""

import json
import shutil
import time
from pathlib import Path

import psutil
import pytest

from tests.field.rig import INPUTS, RIG, Rig
from tests.protocols.modbus.wire import Client, pdu, rtu_frame
from tests.support import plc_command, wait_until


@pytest.fixture(scope="module")
def shared(module_plc, engineer):
    with Rig(module_plc, engineer, "--faults") as rig:
        yield rig


@pytest.fixture
def rig(shared):
    shared.rack.input, shared.rack.holding = dict(INPUTS), {0: 0, 1: 0}
    shared.rack.tamper, shared.socket.is_on = lambda reply: reply, True
    shared.web.pause(False)
    shared.web.mode("reset")
    shared.web.mode("run")
    shared.web.write({"demand": 50, "run": True})
    shared.until("level", 50)
    shared.until("pressure", 7)
    wait_until(lambda: shared.outputs() == (500, 1, 50))
    return shared


def test_inputs_and_outputs_are_scaled_and_grouped(rig):
    rig.rack.input.update({0: 8000, 1: 0xFFFE, 5: 9})
    rig.until("probes", [1, 9, 3])
    assert rig.web.read("level", "pressure", "door", "speed")["values"] == {
        "level": 25,
        "pressure": -2,
        "door": True,
        "speed": 50,
    }
    rig.web.write({"demand": 12.5})
    wait_until(lambda: rig.rack.holding == {0: 125, 1: 0xFFFE})
    assert set(rig.rack.requests) == {(4, 0, 7), (2, 9, 1), (16, 0, 2), (15, 0, 2)}


def test_polls_come_no_faster_than_their_period(rig):
    began = time.monotonic()
    rig.polls(12)
    assert time.monotonic() - began >= 9 * 0.02


def test_a_client_cannot_write_a_polled_input(rig):
    with Client(rig.plc.modbus) as client:
        assert client.ask(pdu(6, 5, 1)) == b"\x86\2"


def test_a_pulse_of_one_scan_reaches_the_device(rig):
    rig.rack.writes.clear()
    rig.web.write({"panel.kick": True})
    wait_until(lambda: ("coil", 1, 1) in rig.rack.writes and rig.rack.coil[1] == 0)


def test_a_nan_output_is_sent_as_the_safe_value(rig):
    rig.web.write({"demand": "nan"})
    wait_until(lambda: rig.outputs() == (100, 1, 0))


def test_a_reading_past_the_limit_is_uncertain(rig):
    rig.rack.input[0] = 21000
    rig.until("level", 100, "uncertain")


FAILURES = {
    "silence": lambda reply: None,
    "a short reply": lambda reply: reply[:-1],
    "another function": lambda reply: b"\x11" + reply[1:],
    "a gateway's exception": lambda reply: bytes([reply[0] | 0x80, 0x0B]),
}


@pytest.mark.parametrize("failure", [*FAILURES, "hanging up"])
def test_a_lost_link_holds_or_substitutes_and_comes_back(rig, failure):
    if failure in FAILURES:
        rig.rack.tamper = FAILURES[failure]
    else:
        rig.socket.is_on = False
    rig.until("pressure", -1, "bad")
    shown = [rig.web.shows(name) for name in ("level", "probes", "echo", "speed")]
    assert shown == [(50, "bad"), ([1, 2, 3], "bad"), (-1, "bad"), (50, "good")]
    with Client(rig.plc.modbus) as client:
        assert client.words(4, 0) == [2]
        rig.rack.input[0], rig.rack.holding[0] = 16000, 0
        rig.rack.tamper, rig.socket.is_on = lambda reply: reply, True
        rig.until("level", 75)
        assert (client.words(4, 0), rig.rack.holding[0]) == ([0], 500)


def test_stop_makes_outputs_safe_and_the_first_scan_after_it_has_fresh_inputs(rig):
    rig.web.mode("stop")
    wait_until(lambda: rig.outputs() == (100, 0, 0))
    rig.rack.input[1] = 8
    rig.polls()
    rig.web.pause()
    rig.web.mode("run")
    rig.web.step()
    assert rig.web.shows("echo") == (8, "good")
    wait_until(lambda: rig.outputs() == (500, 1, 50))


def test_a_paused_controller_takes_only_the_newest_poll(rig):
    rig.web.pause()
    for value in (1, 2, 7):
        rig.rack.input[1] = value
        rig.polls()
    rig.web.step()
    assert rig.web.shows("pressure") == (7, "good")


def test_a_stalled_scan_makes_outputs_safe(rig):
    rig.web.inject("stall", delay="2.5s")
    wait_until(lambda: rig.outputs() == (100, 0, 0))
    wait_until(lambda: "FAULT" in rig.plc.log())
    wait_until(lambda: rig.web.mode("reset") == "STOP")


def test_a_released_input_follows_the_device_again(rig):
    rig.web.force("pressure", 99)
    rig.rack.input[1] = 8
    rig.polls()
    assert rig.web.shows("echo")[0] == 99
    rig.web.release()
    rig.until("pressure", 8)


def test_a_refused_address_spoils_only_its_own_point(rig):
    del rig.rack.input[2], rig.rack.input[5], rig.rack.holding[1]
    rig.until("probes[1]", 2, "bad")
    rig.rack.input.update({1: 8, 6: 4})
    rig.web.write({"demand": 20})
    rig.until("probes[2]", 4)
    rig.until("pressure", 8)
    wait_until(lambda: rig.rack.holding[0] == 200)
    rig.rack.refused_functions.add(6)
    rig.web.write({"demand": 30})
    wait_until(lambda: rig.rack.holding[0] == 300)
    rig.rack.input[5] = 6
    rig.until("probes", [1, 6, 4])


def test_a_dead_field_process_is_replaced(rig):
    (field,) = (child for child in psutil.Process(rig.plc.process.pid).children() if child.cmdline()[-1] == "field")
    field.kill()
    rig.until("pressure", -1, "bad")
    rig.until("pressure", 7)


def test_a_run_from_its_start_to_its_end(run_plc, engineer, tmp_path):
    project, record = shutil.copy(RIG, tmp_path), tmp_path / "run.jsonl"
    with Rig(run_plc, engineer, "--reload", "--watchdog=1m", "--record", record, project=project, is_on=False) as rig:
        assert (rig.web.shows("level"), rig.web.shows("pressure")) == ((0, "bad"), (-1, "bad"))
        wait_until(lambda: "the device 'rack' at 127.0.0.1" in rig.plc.log())
        rig.socket.is_on = True
        rig.until("level", 50)
        rig.polls(5)
        rig.socket.hang_up()  # as a device does with an idle connection
        rig.polls(5)
        added = "inputs:\n  extra: {type: UINT, field: {device: rack, modbus: input 3}}\n"
        rig.rack.input[3] = 33
        Path(project).write_text(RIG.read_text().replace("inputs:\n", added))
        wait_until(lambda: rig.web.read()["values"].get("extra") == 33)
        rig.polls()
        assert rig.outputs() == (500, 1, 50)
        rig.drive.tamper = lambda reply: reply[:-1] if reply[0] == 3 else reply
        rig.until("speed", 50, "bad")
    assert rig.outputs() == (100, 0, 0)
    events = [json.loads(line) for line in record.read_text().splitlines()]
    polled = [[write[0] for write in event["writes"]] for event in events if event.get("source") == "field rack"]
    lost, back = ["rack.online", "rack.write_failed"], ["level", "pressure", "probes", "door", "rack.online"]
    assert [names for names in polled if names != ["extra"]] == [lost, back]
    assert plc_command("replay", record).returncode == 0


def test_two_units_share_a_serial_line(run_plc, engineer):
    pytest.importorskip("pty")
    with Rig(run_plc, engineer, "--watchdog=1m", serial=True) as rig:
        rig.until("level", 50)
        rig.until("speed", 50)
        wait_until(lambda: rig.outputs() == (500, 1, 50))
        del rig.bus.units[2]
        rig.until("speed", 50, "bad")
        rig.rack.input[0] = 16000
        rig.until("level", 75)
        rig.bus.before_reply = rtu_frame(b"\4\x0e" + bytes(14), unit=9)
        rig.bus.units[2] = rig.drive
        rig.until("speed", 50)
        assert rig.web.shows("level") == (75, "good")
        rig.web.mode("stop")
        wait_until(lambda: rig.outputs() == (100, 0, 0))
        assert not rig.bus.damaged


def test_an_unknown_device_is_named():
    done = plc_command("run", RIG, "--device=rak=127.0.0.1:0", "--modbus=off", "--opcua=off", "--web=off")
    assert done.returncode == 1
    assert "'rak'" in done.stderr and "rack" in done.stderr
