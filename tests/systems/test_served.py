import asyncio
import re
import socket
from contextlib import closing

import pytest
from asyncua import Client, ua
from pymodbus.client import ModbusTcpClient

from plc import Controller, PlcError
from plc.client.http_client import WebClient, WebError
from plc.core.recording.file import Recording, project_to_json
from plc.core.recording.replay import Replay
from plc.frontend import loader
from tests.support import plc_command, wait_until
from tests.support.forked import QuickController
from tests.systems.examples import MASTER, STATION, with_cycle, write_system

SERVED = """\
name: site
controllers:
  north: {project: station, unit: 1, plant: station/plant.py, modbus: "127.0.0.1:0", opcua: "127.0.0.1:0"}
  meter: {project: station, count: 2, unit: 10}
  master: {project: master, unit: 2, devices: {link: meter1}}
  bad: {project: spinner.yaml, unit: 3}
"""


def modbus(address):
    client = ModbusTcpClient(address[0], port=address[1], retries=0, timeout=20)
    assert client.connect()
    return closing(client)


def own_port(run, role):
    return int(wait_until(lambda: re.search(rf"north: {role}=\S+:(\d+)", run.log()))[1])


@pytest.fixture(scope="module")
def site(module_plc, tmp_path_factory):
    folder = write_system(tmp_path_factory.mktemp("site"), SERVED, with_cycle(STATION, "30ms"))
    run = module_plc(folder, "--faults", "--priority=0", "--watchdog=60s", "--record", folder / "run.jsonl")
    run.folder = folder
    return run


@pytest.fixture
def web(site):
    with WebClient(site.web, site.token) as client:
        yield client


def test_the_gateway_answers_each_member_by_its_unit(site, web):
    with modbus(site.modbus) as client:
        for _ in range(3):
            assert not client.write_coil(0, True, device_id=11).isError()
        assert [client.read_input_registers(2, device_id=unit).registers for unit in (1, 11)] == [[0], [3]]
        assert client.read_input_registers(2, device_id=9).exception_code == 0x0B
        assert client.read_input_registers(9000, device_id=255).registers == [1]
    assert web.read("meter2.presses")["values"] == {"meter2.presses": 3}


def test_a_members_system_block_counts_its_own_scans(site):
    with modbus(site.modbus) as client:
        before, own, after = (client.read_input_registers(9002, count=2, device_id=u).registers[1] for u in (0, 10, 0))
    assert before // 3 <= own <= after // 3


def test_a_member_has_ports_of_its_own_with_plain_names(site):
    with modbus(("127.0.0.1", own_port(site, "modbus"))) as client:
        assert not client.write_register(1, 42, device_id=255).isError()
        assert client.read_holding_registers(1, device_id=10).exception_code == 0x0B

    async def check():
        async with Client(site.opcua) as whole, Client(f"opc.tcp://127.0.0.1:{own_port(site, 'opcua')}") as own:
            assert await whole.get_node("ns=2;s=north.setpoint").read_value() == 42
            await own.get_node("ns=2;s=panel.up").write_value(ua.Variant(True))
            assert await own.get_node("ns=2;s=presses").read_value() == 1
            await whole.get_node("ns=2;s=north.panel.up").write_value(ua.Variant(True))
            assert await own.get_node("ns=2;s=presses").read_value() == 2
            changes = asyncio.Queue()

            class Handler:
                def datachange_notification(self, node, value, data):
                    changes.put_nowait(value)

            await (await own.create_subscription(10, Handler())).subscribe_data_change(own.get_node("ns=2;s=level"))
            assert await changes.get() < await changes.get()

    asyncio.run(asyncio.wait_for(check(), 60))


def test_a_cut_link_shows_on_modbus_and_in_the_log(site, web):
    with modbus(site.modbus) as client:

        def status():
            return client.read_input_registers(9, device_id=2).registers[0]

        wait_until(lambda: status() == 0)
        web.inject("disconnect", link="master.link")
        wait_until(lambda: status() == 2)
        web.clear_faults()
        wait_until(lambda: status() == 0)
    wait_until(lambda: "the device master.link is lost" in site.log())


def test_a_member_stops_and_starts_alone(site, web):
    assert web.mode("stop", "Meter2") == "STOP"
    with modbus(site.modbus) as client:
        assert [client.read_input_registers(9000, device_id=unit).registers[0] for unit in (10, 11)] == [1, 0]
        assert [client.read_discrete_inputs(0, device_id=unit).bits[0] for unit in (10, 11)] == [True, False]
        assert client.write_register(1, 5, device_id=11).exception_code == 4
        assert web.mode("run", "meter2") == "RUN"
        assert not client.write_register(1, 5, device_id=11).isError()
    with pytest.raises(WebError, match="no member 'metre'"):
        web.mode("stop", "metre")


def test_a_fault_stops_one_member_and_refuses_the_write_that_caused_it(site, web):
    with pytest.raises(WebError, match="bad is in FAULT: the WHILE"):
        web.write({"bad.spin": True})
    reading = web.read("bad.n", "meter1.ticks")
    assert (reading["mode"], reading["quality"]) == ("RUN", {"bad.n": "bad", "meter1.ticks": "good"})
    assert [each["mode"] for each in web.status()["members"]] == ["RUN"] * 4 + ["FAULT"]
    wait_until(lambda: "'plc mode reset --member bad' leaves FAULT" in site.log())
    with pytest.raises(WebError, match="Only 'reset' leaves FAULT"):
        web.mode("run", "bad")


def test_a_plants_error_stops_its_member(site, web):
    web.write({"north.panel.other": True})
    wait_until(lambda: "plant.py:6: the plant model failed: ZeroDivisionError" in site.log())
    assert web.status()["members"][0]["mode"] == "FAULT"
    assert web.read("north.level")["quality"] == {"north.level": "bad"}
    assert web.mode("reset", "north") == "STOP"
    web.write({"meter1.setpoint": 1})  # so a scan has passed in which the plant was due
    assert web.status()["members"][0]["mode"] == "STOP"


def test_no_member_says_that_it_runs_while_the_system_is_stopped(site, web):
    web.mode("stop")
    assert [each["mode"] for each in web.status()["members"]] == ["STOP"] * 4 + ["FAULT"]
    assert web.read("meter1.$mode")["values"] == {"meter1.$mode": 0}
    web.mode("run")


def test_the_command_line_presses_a_members_command_by_its_name(site, web):
    done = plc_command("write", "meter1.panel.other", "meter1.setpoint=2", "--url", site.web, "--token", site.token)
    assert (done.returncode, web.read("meter1.others")["values"]) == (0, {"meter1.others": 1})


def test_an_online_change_keeps_the_members_state(site, web):
    def load(text):
        (site.folder / "system.yaml").write_text(text)
        return web.load(project_to_json(loader.load(site.folder).program.sources, {}, None))

    web.write({"meter1.setpoint": 33, "meter2.setpoint": 44})
    with pytest.raises(WebError, match="the unit of meter1 goes from 10 to 20"):
        load(SERVED.replace("unit: 10", "unit: 20"))
    with pytest.raises(WebError, match="needs a new start"):
        load(SERVED.replace(', opcua: "127.0.0.1:0"', ""))
    assert "new members: meter3" in load(SERVED.replace("count: 2", "count: 3"))["changes"]
    with modbus(site.modbus) as client:
        assert [client.read_holding_registers(1, device_id=unit).registers for unit in (11, 12)] == [[44], [0]]


def test_the_whole_run_replays_with_no_other_file(site, web, tmp_path):
    web.write({"master.desk.up": True})
    web.record_checksum()
    web.status()
    (path := tmp_path / "run.jsonl").write_bytes((site.folder / "run.jsonl").read_bytes())
    replay = Replay(Recording(path).header, Recording(path))
    replay.run()
    assert replay.verdict.memory == replay.verdict.published > 0


@pytest.mark.parametrize("protocol", ["modbus", "opcua"])
def test_the_test_kit_drives_a_system_over_the_wire(run_plc, tmp_path, protocol):
    folder = write_system(tmp_path, station=with_cycle(STATION, "30ms"))
    run = run_plc(folder, "--clock=manual", servers=protocol)
    with Controller.connect(run.opcua if protocol == "opcua" else run.modbus_url, folder) as system:
        for count in (1, 2):
            system.press("north.panel.up")
            assert (system["north.presses"], system.scans) == (count, 6 * count - 3)
        system.press("master.desk.up")
        system.run_for("200ms")
        assert (system["north.presses"], system.mode("north"), system.quality("master.level")) == (3, "RUN", "good")


def test_values_are_retained_and_a_stopped_member_stays_so_only_with_resume(run_plc, tmp_path):
    folder, found = write_system(tmp_path / "site", SERVED), []
    for flags in ([], ["--resume"], []):
        run = run_plc(folder, "--state", tmp_path / "state", "--no-member-ports", *flags, servers="web")
        with WebClient(run.web, run.token) as web:
            found.append(list(web.read("meter2.$mode", "meter2.presses.cv")["values"].values()))
            if len(found) == 1:
                web.write({"meter2.panel.up": True})
                web.mode("stop", "meter2")
        run.process.kill()
        run.process.wait()
        wait_until(lambda run=run: not is_listening(run))
    assert found == [[1, 0], [0, 1], [1, 1]]


def is_listening(run):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", int(run.web.rpartition(":")[2])))


def test_a_busy_port_and_a_broken_plant_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        text = f"controllers: {{a: {{project: station, modbus: ':{taken.getsockname()[1]}'}}}}"
        with pytest.raises(PlcError, match=r"the member a cannot listen on 127\.0\.0\.1:\d+: Address already in use"):
            QuickController.run(write_system(tmp_path, text), servers=())
    (write_system(tmp_path, SERVED) / "station/plant.py").write_text("import nothing_of_the_kind")
    with pytest.raises(PlcError, match=r"plant\.py:1: the plant model failed: ModuleNotFoundError"):
        QuickController.run(tmp_path, "--no-member-ports", servers=())


def test_a_member_that_starts_again_does_not_repeat_its_last_pulse(run_plc, tmp_path):
    master = MASTER.replace("{from: desk.up,", "{from: desk.up, safe: false,")
    station = run_plc(write_system(tmp_path, "controllers: {a: master}", master=master) / "station", servers="modbus")
    run = run_plc(tmp_path, f"--device=a.link={station.addresses['modbus']}", "--clock=manual", servers="web")
    with WebClient(run.web, run.token) as web, modbus(station.modbus) as client:
        wait_until(lambda: web.step() and web.read("a.link.online")["values"]["a.link.online"])
        web.write({"a.desk.up": True, "a.wanted": 1})
        web.step()
        wait_until(lambda: client.read_input_registers(2).registers == [1])
        web.mode("stop", "a")
        web.mode("run", "a")
        web.write({"a.wanted": 2})
        web.step()
        wait_until(lambda: client.read_holding_registers(1).registers == [2])
        assert client.read_input_registers(2).registers == [1]


def test_a_members_other_devices_are_polled_over_the_network(run_plc, tmp_path):
    folder = write_system(tmp_path, "controllers: {a: master, b: master}")
    station = run_plc(folder / "station", servers="modbus")
    run = run_plc(folder, f"--device=b.link={station.addresses['modbus']}", servers="web")
    with WebClient(run.web, run.token) as web, modbus(station.modbus) as client:
        wait_until(lambda: web.read("b.link.online")["values"]["b.link.online"])
        web.write({"b.wanted": 12})
        wait_until(lambda: client.read_holding_registers(1).registers == [12])
        assert web.read("a.level", "b.level")["quality"] == {"a.level": "bad", "b.level": "good"}
        web.mode("stop", "b")
        wait_until(lambda: client.read_holding_registers(1).registers == [7])
