"""Modbus and the controller's clock, modes, faults and online change."""

import shutil
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from plc.client.http_client import WebClient, WebError
from tests.protocols.modbus.wire import BENCH, Client, pdu, refusal, registers, write_registers
from tests.support import wait_until

PRESS = pdu(5, 0, 0xFF00)


@pytest.fixture(scope="module")
def bench(module_plc):
    return module_plc(BENCH, "--faults", "--watchdog=2s", servers="modbus web")


@pytest.fixture
def web(bench):
    with WebClient(bench.web, bench.token, timeout=30) as client:
        client.mode("reset")
        client.mode("run")
        yield client
        client.clear_faults()
        client.pause(False)


def test_the_manual_clock(web, client):
    client.write(pdu(6, 4, 1))
    scans = web.pause()
    client.write(pdu(6, 4, 2))
    assert (client.words(4, 2), client.scans()) == ([1], scans)
    client.send(pdu(6, 9000, 0), pdu(6, 9000, 500), pdu(6, 4, 3), pdu(4, 2, 1))
    assert client.replies(4) == [pdu(6, 9000, 0), pdu(6, 9000, 500), pdu(6, 4, 3), b"\4\2" + registers(2)]
    client.write(write_registers(9000, registers(1)))
    assert (client.words(4, 2), client.scans(), client.words(3, 9000)) == ([3], scans + 501, [0])


def test_the_33rd_waiting_press_is_busy_and_delays_no_other_client(bench, web, client):
    web.pause()
    (started,) = client.words(4, 0)
    client.send(*[PRESS] * 33)
    assert client.replies(33) == [PRESS] * 32 + [refusal(PRESS, 6)]
    with Client(bench.modbus) as other:
        other.write(pdu(6, 4, 44))
        other.write(pdu(6, 9000, 1))
        assert other.words(4, 2) == [44]
    client.write(pdu(6, 9000, 100))
    assert client.words(4, 0) == [started + 32]


def test_stop_refuses_writes_and_shows_safe_values(web, client):
    client.write(PRESS)
    web.mode("stop")
    assert (client.words(4, 9000, 2), client.bits(2, 0)) == ([0, 0], [0])
    for write in (PRESS, pdu(5, 0, 0), pdu(6, 4, 1), pdu(6, 9000, 1)):
        assert client.ask(write) == refusal(write, 4)
    web.mode("run")
    assert (client.words(4, 9000), client.bits(2, 0)) == ([1], [1])


def is_reset(web):
    with suppress(WebError):  # until the scan wakes
        return web.mode("reset") == "STOP"


def test_a_stalled_scan_shows_as_a_fault_and_fails_the_waiting_write(web, client):
    client.write(PRESS)
    (started,) = client.words(4, 0)
    web.inject("stall", delay="2.5s")
    assert client.ask(PRESS) == refusal(PRESS, 4)
    assert (client.words(4, 9000, 2), client.bits(2, 0, 4), client.words(4, 20)) == ([2, 1], [0, 0, 0, 0], [2])
    wait_until(lambda: is_reset(web))
    web.mode("run")
    client.write(pdu(6, 4, 0))
    assert client.words(4, 0) == [started]


@pytest.mark.parametrize(("quality", "number"), [("uncertain", 1), ("bad", 2), ("good", 0)])
def test_a_status_register_follows_quality_through_the_logic(web, client, quality, number):
    web.write({"level": 1}, {"level": quality})
    assert client.words(4, 21) == [number]


def test_no_read_mixes_two_scans(bench, web, client):
    def keep_writing():
        with Client(bench.modbus) as writer:
            for level in range(50):
                writer.write(pdu(6, 4, level))

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(keep_writing)
        while not writing.done():
            words = client.words(3, 4, 28)
            assert words[0] == words[-1]
        writing.result()


def test_an_injected_exception_takes_the_place_of_the_request(web, client):
    (started,) = client.words(4, 0)
    web.inject("exception", code=6, count=2)
    assert [client.ask(each) for each in (PRESS, pdu(4, 0, 1))] == [b"\x85\6", b"\x84\6"]
    client.write(pdu(6, 4, 0))
    assert client.words(4, 0) == [started]


def test_a_request_whose_reply_is_dropped_takes_effect(web, client):
    (started,) = client.words(4, 0)
    web.inject("drop", count=1)
    client.send(PRESS, pdu(4, 0, 1))
    assert client.receive() == (2, 1, b"\4\2" + registers(started + 1))


def test_a_late_reply_keeps_its_place(web, client):
    web.inject("late", delay="200ms", count=1)
    began = time.monotonic()
    client.send(pdu(4, 9012, 1), pdu(4, 9013, 1))
    assert client.replies(2) == [b"\4\2\1\2", b"\4\2\3\4"]
    assert time.monotonic() - began >= 0.19


def test_an_injected_disconnect_runs_nothing(bench, web, client):
    (started,) = client.words(4, 0)
    web.inject("disconnect", count=1)
    client.send(PRESS, PRESS)
    assert client.is_closed()
    with Client(bench.modbus) as again:
        again.write(pdu(6, 4, 0))
        assert again.words(4, 0) == [started]


def test_the_same_seed_hits_the_same_requests(web, client):
    def hits():
        web.clear_faults()
        web.inject("exception", probability=0.5, seed=7)
        return [client.ask(pdu(3, 4, 1))[0] for _ in range(40)]

    first = hits()
    assert first == hits() and set(first) == {3, 0x83}


def test_clients_are_listed(web, client):
    name = "modbus {}:{}".format(*client.socket.getsockname())
    wait_until(lambda: name in web.status()["clients"].get("modbus", []))
    client.socket.close()
    wait_until(lambda: name not in web.status()["clients"]["modbus"])


def test_an_online_change_keeps_clients_and_values(run_plc, tmp_path):
    project = shutil.copy(BENCH, tmp_path)
    plc = run_plc(project, "--reload", "--watchdog=1m", servers="modbus")
    with Client(plc.modbus) as client:
        client.write(pdu(6, 4, 25))
        assert client.ask(pdu(3, 40, 1)) == b"\x83\2"
        added = "inputs:\n  added: {type: UINT, default: 77, modbus: holding 40}\n"
        (tmp_path / BENCH.name).write_text(BENCH.read_text().replace("inputs:\n", added))
        wait_until(lambda: client.words(3, 4) == [25] and client.ask(pdu(3, 40, 1)) == b"\3\2\0\x4d")
        client.write(pdu(6, 40, 78))
        assert client.words(3, 40) + client.words(4, 2) == [78, 25]


def test_the_unit_the_orders_and_the_system_block_are_settings(run_plc, tmp_path):
    settings = "modbus: {unit: 7, word_order: low-first, byte_order: low-first, system: 6}\n"
    text = BENCH.read_text().replace("modbus: holding 6", "modbus: holding 50")
    (tmp_path / "project.yaml").write_text(text + settings)
    plc = run_plc(tmp_path, "--clock=manual", servers="modbus")
    with Client(plc.modbus, unit=7) as client, Client(plc.modbus) as wrong:
        assert wrong.ask(pdu(3, 0, 1)) == b"\x83\x0b"
        values = struct.pack("<hHHid", -2, 200, 1, 1500, 0.1)
        for write in (write_registers(8, values), write_registers(2, struct.pack("<fh", 2.5, 5)), pdu(6, 0, 0x0100)):
            client.write(write)
        client.write(pdu(22, 50, 0xFF00, 0x0011))
        client.write(pdu(6, 6, 0x0300))
        assert client.data(3, 8, 9) == values
        assert client.data(3, 50, 2) == struct.pack("<I", 0x1100)
        table = struct.unpack("<HHh6xHHI12xfI", client.data(4, 0, 20))
        assert table == (1, 0, 5, 1, 0, 3, pytest.approx(123.456), 0x01020304)
        assert client.ask(pdu(4, 9000, 1)) == b"\x84\2"
