import signal
import socket
import struct
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pymodbus.client import ModbusTcpClient

from plc import Controller, PlcError
from plc.client.http_client import WebClient
from tests.support import wait_until
from tests.support.projects import COUNTER, processes_of, write_project


def system_block(run):
    with ModbusTcpClient(run.modbus[0], port=run.modbus[1]) as client:
        return client.read_input_registers(9000, count=14).registers


def test_stop_shows_safe_values_refuses_writes_and_drops_what_waits(run_plc, counter):
    run = run_plc(counter, "--clock", "manual", servers="modbus web")
    with WebClient(run.web, run.token) as web, Controller.connect(run.modbus_url, counter) as plc:
        plc.step()
        web.write({"panel.up": True})
        assert web.mode("stop") == "STOP"
        assert (plc["alive"], system_block(run)[0]) == (False, 0)
        with pytest.raises(PlcError, match="exception 04"):
            plc["gain"] = 1
        web.mode("run")
        plc.step(5)
        assert (plc["alive"], plc["count"], plc["gain"], plc.scans) == (True, 0, 0, 6)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_stalled_scan_is_a_fault_that_clients_can_read_and_brings_no_burst(run_plc, counter):
    run = run_plc(counter, "--watchdog", "1s")
    scan = processes_of(run)["scan"]
    with (
        WebClient(run.web, run.token) as web,
        Controller.connect(run.modbus_url, counter) as modbus,
        Controller.connect(run.opcua, counter) as opcua,
        ThreadPoolExecutor() as pool,
    ):
        scan.send_signal(signal.SIGSTOP)
        wait_until(lambda: scan.status() == "stopped")
        before = modbus.scans
        with pytest.raises(PlcError, match="exception 04"):
            pool.submit(modbus.press, "panel.up").result()
        assert system_block(run)[:2] == [2, 1]
        wait_until(lambda: opcua.quality("count") == "bad")
        assert (modbus["alive"], modbus.quality("doubled")) == (False, "bad")

        scan.send_signal(signal.SIGCONT)
        wait_until(lambda: "FAULT after scan" in run.log())
        assert modbus.scans <= before + 1
        with pytest.raises(PlcError, match="Only 'reset' leaves FAULT"):
            wait_until(lambda: web.status()["mode"] == "FAULT") and web.mode("run")
        assert web.mode("reset") == "STOP"
        web.mode("run")
        modbus.step(5)
        assert (modbus["alive"], modbus["count"], opcua.quality("count")) == (True, 0, "good")


def test_a_press_that_was_refused_in_a_stall_does_not_fire_when_the_scan_wakes(run_plc, tmp_path):
    project = write_project(tmp_path, COUNTER.replace("cycle: 2ms", "cycle: 100ms"))
    audit = tmp_path / "audit.jsonl"
    run = run_plc(project, "--faults", "--watchdog", "1s", "--audit", audit, servers="modbus web")
    with WebClient(run.web, run.token) as web, socket.create_connection(run.modbus) as client:
        client.sendall(b"".join(struct.pack(">HHHBBHH", n, 0, 6, 1, 6, 0, 1 + n % 2) for n in range(30)))
        with client.makefile("rb") as replies:
            taken = [replies.read(replies.read(7)[5] - 1)[0] == 6]
            web.inject("stall", delay="1500ms")
            taken += [replies.read(replies.read(7)[5] - 1)[0] == 6 for _ in range(29)]
        wait_until(lambda: "FAULT after scan" in run.log())
        assert not all(taken)
        assert audit.read_text().count("press panel") == sum(taken)


def test_an_endless_loop_is_a_fault_that_names_it(run_plc, tmp_path):
    project = write_project(tmp_path, "program: main.st\nloop_budget: 1000\n")
    (project / "main.st").write_text(
        "PROGRAM main VAR spin : BOOL; n : DINT; END_VAR\nWHILE spin DO n := n + 1; END_WHILE;\nEND_PROGRAM\n"
    )
    run = run_plc(project, servers="modbus web")
    with WebClient(run.web, run.token) as web:
        with pytest.raises(PlcError, match=r"FAULT: .*WHILE.*main.st:2"):
            web.write({"spin": True})
        assert system_block(run)[:2] == [2, 2]
        assert web.read("n", "spin")["values"] == {"n": 0, "spin": False}


def test_faults_on_demand_are_off_unless_enabled(run_plc, counter):
    run = run_plc(counter, servers="web")
    with WebClient(run.web, run.token) as web, pytest.raises(PlcError, match="--faults"):
        web.inject("stall", delay="5s")


def test_an_unknown_fault_or_mode_is_refused_and_changes_nothing(run_plc, counter):
    run = run_plc(counter, "--faults", "--clock", "manual", servers="web")
    with WebClient(run.web, run.token) as web:
        web.inject("freeze", signal="gain")
        for kind in ("freez", "clear_faults", ""):
            with pytest.raises(PlcError, match="there is no fault"):
                web.inject(kind)
        with pytest.raises(PlcError, match="always good"):
            web.inject("bad_quality", signal="ticks.out")
        with pytest.raises(PlcError, match="run, stop or reset"):
            web.mode("quit")
        assert (web.status()["forced"], web.status()["mode"]) == (["gain"], "RUN")
        web.clear_faults()
        assert web.status()["forced"] == []
