"""Parts that hang, rather than die."""

import asyncio
import itertools
import re
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from plc import Controller, PlcError
from plc.client.http_client import WebClient
from plc.host import messages
from plc.host.hang_watch import HangWatch, Verdict
from plc.host.heartbeats import Silence
from plc.host.log_lines import LogFormat
from plc.host.processes import Launcher
from plc.host.roles import ProcessRole
from plc.model.values import SECOND
from tests.protocols.modbus.wire import Client
from tests.support import wait_until
from tests.support.forked import QuickController
from tests.support.hung_disk import PipeAsFile
from tests.support.projects import health, hung, is_gone, processes_of
from tests.workloads.mishaps import KINDS, endure
from tests.workloads.wired_table import POLL_MS, TIMEOUT_MS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals")


def metrics(run):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{run.web}/metrics", timeout=30) as reply:
        return reply.read().decode().splitlines()


def fault_code(run):
    with Client(run.modbus) as client:
        return client.words(4, 9001)[0]


def test_each_kind_of_mishap_under_play_loses_nothing_and_shows_nothing_stale(tmp_path):
    outcome = endure([kind for kind in KINDS if not kind.startswith("pause")], tmp_path, seed=1, runner=QuickController)
    assert outcome.commands and outcome.good_readings and outcome.other_readings
    # However loaded the machine is: a write, a read, the field process and the scan can each use up one timeout.
    assert outcome.oldest_good_input < POLL_MS + 4 * TIMEOUT_MS


def test_hung_servers_are_named_and_replaced_on_their_ports(run_plc, counter):
    run = run_plc(counter, "--watchdog=1m", "--hang-timeout=1m")
    old = processes_of(run)
    with hung(old["modbus"], old["opcua"]):
        with hung(psutil.Process(run.process.pid)):  # so that they stay down for as long as it takes to look
            wait_until(lambda: health(run)[1].get("down") == ["supervisor", "modbus", "opcua"])
            assert health(run)[0] == 503
            assert {'plc_part_up{part="modbus"} 0.0', 'plc_part_up{part="scan"} 1.0'} <= set(metrics(run))
        wait_until(lambda: health(run)[0] == 200)
    with hung(old["web"]):
        wait_until(lambda: "the web process is running" in run.log())
    for url in (run.modbus_url, run.opcua):
        with Controller.connect(url, counter) as plc:
            plc.press("panel.up")
    assert 'plc_server_restarts_total{server="modbus"} 1.0' in metrics(run)
    assert [role for role, process in old.items() if not is_gone(process)] == ["scan"]
    wait_until(lambda: len(psutil.Process(run.process.pid).children()) == 4)


def test_a_server_that_hangs_while_it_starts_is_replaced_too(run_plc, counter):
    run = run_plc(counter, servers="modbus")
    first = processes_of(run)["modbus"]
    first.kill()
    second = wait_until(lambda: (found := processes_of(run).get("modbus")) != first and found, interval=0.001)
    with hung(second):
        wait_until(lambda: is_gone(second) and run.log().rstrip().endswith("the modbus process is running"))
    with Controller.connect(run.modbus_url, counter) as plc:
        plc.press("panel.up")


@pytest.mark.parametrize("priority", [50, 0])
def test_a_replacement_loads_ahead_of_other_programs_and_then_falls_back(run_plc, counter, priority):
    may_hurry = subprocess.run(["nice", "-n", "-10", "nice"], capture_output=True, text=True).stdout.strip() == "-10"
    run, usual = run_plc(counter, f"--priority={priority}", servers="opcua"), psutil.Process().nice()
    first, seen = processes_of(run)["opcua"], set()
    first.kill()
    second = wait_until(lambda: (found := processes_of(run).get("opcua")) != first and found, interval=0.001)
    wait_until(lambda: seen.add(second.nice()) or "the opcua process is running" in run.log())
    assert min(seen) == (-10 if priority and may_hurry else usual)
    assert second.nice() == usual


def test_a_pause_of_the_whole_machine_is_nobodys_hang(run_plc, counter):
    run = run_plc(counter, "--clock=manual", "--hang-timeout=2s")
    processes = processes_of(run)
    with hung(psutil.Process(run.process.pid), *processes.values()):
        time.sleep(2.5)
    wait_until(lambda: health(run)[0] == 200)
    with WebClient(run.web, run.token) as web:
        assert (web.step(3), web.status()["restarts"]) == (3, {})


@pytest.mark.parametrize("flags", [[], ["--clock=manual"]])
def test_a_hung_supervisor_is_a_fault_and_no_write_waits_for_it(run_plc, counter, tmp_path, flags):
    run = run_plc(counter, "--state", tmp_path / "state", "--hang-timeout=2s", *flags, servers="modbus web")
    with WebClient(run.web, run.token) as web:
        with hung(psutil.Process(run.process.pid)):
            with pytest.raises(PlcError, match="the supervisor has hung for 2s"):
                web.write({"gain": 5})
            assert (fault_code(run), "supervisor" in web.status()["down"]) == (4, True)
            with pytest.raises(PlcError, match="the mode is STOP, but the supervisor has hung"):
                web.mode("reset")
            with pytest.raises(PlcError, match="cannot run, because the supervisor has hung"):
                web.mode("run")
            with pytest.raises(PlcError, match="the supervisor does not answer"):
                web.backup()
        wait_until(lambda: "error: FAULT" in run.log() and health(run)[0] == 200)
        wait_until(lambda: _takes(web.mode, "run"))
        web.write({"gain": 6})


def _takes(call, *arguments):
    try:
        return call(*arguments)
    except PlcError:
        return None


def test_a_hung_disk_is_a_fault_while_servers_are_still_replaced_and_the_run_can_end(run_plc, counter, tmp_path):
    with PipeAsFile(tmp_path / "audit") as disk:
        flags = ("--state", tmp_path / "state", "--audit", disk.path, "--hang-timeout=2s")
        run = run_plc(counter, *flags, servers="modbus web")
        disk.hang()
        with WebClient(run.web, run.token) as web, pytest.raises(PlcError, match="the disk has not answered for 2s"):
            web.write({"gain": 5})
        wait_until(lambda: health(run)[1].get("down") == ["disk"] and "the disk has not answered" in run.log())
        processes_of(run)["modbus"].kill()
        wait_until(lambda: "the modbus process is running" in run.log())
        assert fault_code(run) == 3
        assert run.stop() == 1
    assert "ends without its last save" in run.log()


@pytest.mark.parametrize("wakes", [False, True])
def test_the_fault_of_a_hung_scan_is_logged_audited_once_and_resumed(run_plc, counter, tmp_path, wakes):
    flags = ("--state", tmp_path / "state", "--resume", "--audit", tmp_path / "audit", "--watchdog=1s")
    run = run_plc(counter, *flags, servers="web")
    with WebClient(run.web, run.token) as web:
        web.write({"gain": 5})
        with hung(processes_of(run)["scan"]):
            wait_until(lambda: re.search(r"error: fault 1 after scan \d+: the scan stalled", run.log()))
            with pytest.raises(PlcError, match="restart the controller"):
                web.mode("reset")
            assert wakes or run.stop() == 1
    if wakes:
        wait_until(lambda: "it fell" in run.log())
        assert run.stop() == 0
    assert (tmp_path / "audit").read_text().count("mode FAULT: the scan stalled") == 1
    again = run_plc(counter, *flags, servers="web")
    with WebClient(again.web, again.token) as web:
        reading = web.read("gain")
    assert (reading["mode"], reading["values"]) == ("FAULT", {"gain": 5})


def test_manual_steps_wait_for_a_slow_disk_in_place_of_filling_memory(run_plc, counter, tmp_path):
    with PipeAsFile(tmp_path / "timing") as disk, ThreadPoolExecutor() as pool:
        run = run_plc(counter, "--clock=manual", "--timing", disk.path, "--hang-timeout=1m", servers="web")
        disk.hang()
        with WebClient(run.web, run.token) as stepper, WebClient(run.web, run.token) as web:
            steps = pool.submit(stepper.step, 100_000_000)
            wait_until(lambda: web.status()["down"] == ["disk"])
            held_at = web.read()["scan"]
            web.write({"gain": 1})  # a round trip through the scan's loop
            assert web.read()["scan"] == held_at
            disk.recover()
            wait_until(lambda: web.read()["scan"] > held_at)
            web.mode("stop")
            assert isinstance(steps.exception(), PlcError)


@pytest.mark.parametrize("flag", ["--clock=manual", "--start-mode=stop"])
def test_a_scan_that_hangs_while_none_is_due_is_a_fault_too(run_plc, counter, flag):
    run = run_plc(counter, flag, "--hang-timeout=1s", "--watchdog=1s", servers="web")
    with WebClient(run.web, run.token) as web:
        with hung(processes_of(run)["scan"]):
            with pytest.raises(PlcError, match="the scan stalled"):
                web.mode("run")
            assert health(run) == (503, {"healthy": False, "mode": "FAULT", "scan": 0, "down": ["scan"]})
        wait_until(lambda: "FAULT after scan 0: the scan stalled" in run.log())
        assert wait_until(lambda: _takes(web.mode, "reset")) == "STOP"


@pytest.mark.parametrize(("work", "allowed"), [("import time; time.sleep(600)", 600), ("while True: pass", 0)])
def test_a_deadlock_and_an_endless_loop_are_hangs(work, allowed):
    with subprocess.Popen([sys.executable, "-c", work]) as process:
        try:
            watch = HangWatch(process.pid, Silence(memoryview(bytes([1, *bytes(7)])).cast("q"), 0))
            assert wait_until(lambda: watch.look(time.perf_counter_ns(), False, allowed) is Verdict.HUNG, interval=0.1)
        finally:
            process.kill()


def test_long_work_on_a_large_program_is_no_hang():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            watch = HangWatch(process.pid, Silence(memoryview(bytes([1, *bytes(7)])).cast("q"), 0))
            start = time.perf_counter_ns()
            minute = {watch.look(start + tenth * SECOND // 10, False, 600) for tenth in range(600)}
        finally:
            process.kill()
    assert minute == {Verdict.WELL}


@pytest.mark.parametrize(("work", "verdict"), [("while True: pass", Verdict.WELL), ("input()", Verdict.HUNG)])
def test_a_start_that_waits_for_a_helper_is_a_hang_only_if_the_helper_does_nothing(work, verdict):
    """On a slow machine, the first start of the OPC UA server waits half a minute for the standard nodes."""
    waiting = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {work!r}])"
    with subprocess.Popen([sys.executable, "-c", waiting], stdin=subprocess.PIPE) as process:
        (helper,) = wait_until(psutil.Process(process.pid).children)
        try:
            watch = HangWatch(process.pid, Silence(memoryview(bytes([1, *bytes(7)])).cast("q"), 0))
            halves = itertools.count(time.perf_counter_ns(), SECOND // 2)
            if verdict is Verdict.HUNG:
                assert wait_until(lambda: watch.look(next(halves), True, 0) is verdict)
            else:
                for spent in (helper.cpu_times() for _ in range(60)):
                    wait_until(lambda spent=spent: helper.cpu_times() != spent)
                    assert watch.look(next(halves), True, 0) is verdict
        finally:
            helper.kill()


def test_a_child_is_joined_even_if_the_loop_is_held_up_just_as_it_connects():
    """As on a loaded machine, a wait then runs out in the same turn of the loop in which the connection is found."""

    async def join():
        errors, loop = [], asyncio.get_running_loop()
        loop.set_exception_handler(lambda _, context: errors.append(context))
        child = Launcher(LogFormat.TEXT).launch(ProcessRole.FIELD)

        def hold_up():
            time.sleep(0.6)
            wait_until(lambda: psutil.Process(child.process.pid).net_connections("unix"))

        try:
            loop.call_later(0.001, hold_up)
            await asyncio.wait_for(child.join(messages.SERVER_TO_SUPERVISOR, print), 30)
            await asyncio.sleep(0.05)
            return errors, child.ended.is_set()
        finally:
            child.kill()

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        assert runner.run(join()) == ([], False)
