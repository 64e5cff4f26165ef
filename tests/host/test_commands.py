"""The promises that hold across both protocols at once."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

from plc import Controller
from tests.support import wait_until
from tests.support.projects import write_project
from tests.workloads.crowd import Usage, soak


def test_a_thousand_presses_from_eight_clients_give_a_thousand_pulses(run_plc, counter):
    run = run_plc(counter, servers="modbus opcua")

    def press(url):
        with Controller.connect(url, counter) as plc:
            for _ in range(125):
                plc.press("panel.up")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(press, [run.modbus_url, run.opcua] * 4))
    with Controller.connect(run.modbus_url, counter) as plc:
        assert (plc["count"], plc["high"]) == (1000, 1000)


def test_no_read_mixes_two_scans_and_each_sees_the_write_that_another_server_answered(run_plc, counter):
    run, done = run_plc(counter, servers="modbus opcua"), threading.Event()

    def read(url):
        seen = set()
        with Controller.connect(url, counter) as plc:
            while not done.is_set() or len(seen) < 50:
                (tick,) = set(plc["ticks"])
                seen.add(tick)

    with (
        ThreadPoolExecutor() as pool,
        Controller.connect(run.modbus_url, counter) as modbus,
        Controller.connect(run.opcua, counter) as opcua,
    ):
        readers = pool.map(read, [run.modbus_url, run.opcua])
        try:
            for number in range(1, 101):
                writer, reader = (modbus, opcua) if number % 2 else (opcua, modbus)
                writer["gain"] = number
                assert reader["gain"] == number
        finally:
            done.set()
        list(readers)


def test_a_read_sees_another_servers_write_when_the_image_is_larger_than_a_sockets_buffer(run_plc, tmp_path):
    ballast = "".join(f"  ballast{number}: {{type: LREAL, size: 30000}}\n" for number in range(6))
    project = write_project(tmp_path, "inputs:\n  gain: {type: INT, modbus: holding 1}\n" + ballast)
    run = run_plc(project, servers="modbus opcua")
    with Controller.connect(run.modbus_url, project) as modbus, Controller.connect(run.opcua, project) as opcua:
        for number in range(1, 31):
            writer, reader = (modbus, opcua) if number % 2 else (opcua, modbus)
            writer["gain"] = number
            assert reader["gain"] == number


def test_a_round_begun_over_modbus_is_finished_over_opc_ua(run_plc):
    run = run_plc("blackjack", "--set", "allow_stacking=true", servers="modbus opcua")
    with Controller.connect(run.modbus_url, "blackjack") as modbus, Controller.connect(run.opcua, "blackjack") as opcua:
        modbus["stack"] = [12, 8, 11, 6, 7]
        modbus.press("command.start")
        modbus.write({"bet": 25, "command.deal": True})
        opcua.run_until(lambda: opcua["can_stand"])
        opcua.press("command.stand")
        opcua.run_until(lambda: opcua["phase"] == 5)
        assert (modbus["outcome"], modbus["player_chips"], modbus["dealer_points"]) == (1, 1025, 24)


def test_a_short_soak_leaves_no_handle_open(fresh_plc):
    run = fresh_plc("blackjack")
    idle = Usage.of(run)
    usage, _ = asyncio.run(soak(run, seconds=6, samples=3))
    assert max(each.handles for each in usage) > idle.handles + 40
    wait_until(lambda: Usage.of(run).handles <= idle.handles + 2, interval=0.2)
    assert Usage.of(run).megabytes < idle.megabytes + 40
    assert "again" not in run.log()
