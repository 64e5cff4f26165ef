"""The strings, dates and simulated inputs of a YAML project, as clients and the command line see them."""

import json
import re
import struct
from datetime import UTC, date, datetime, time

import pytest
from playwright.sync_api import expect
from pymodbus.client import ModbusTcpClient

from plc import Controller
from plc.client.http_client import WebClient
from plc.frontend import loader
from plc.views.fuxa_registers import fuxa_registers
from tests.protocols.web.test_pages import engineering
from tests.support import plc_command

PROJECT = """
opcua: {dates: true}
cycle: 1s
include: pump.st
inputs:
  stamp: {type: DT, default: "2026-03-29T02:00:05", modbus: holding 0}
  day: {type: DATE, default: "2026-03-29", modbus: holding 2}
  start: {type: TOD, default: "06:30", min: "05:00", max: "23:00", modbus: holding 4}
  model: {type: STRING, length: 4, default: KV10, modbus: holding 6}
  wide: {type: DT, size: 2, modbus: {at: holding 10, type: LINT, scale: 0.001}}
  level: {type: INT, simulate: {count: 1}, modbus: holding 20}
blocks:
  clock: {type: CLOCK}
  pump: {type: Pump}
outputs:
  now: {from: clock.now, modbus: input 0}
  echo: {from: model, modbus: input 2}
  state: pump.state
  begins: {from: start, min: "05:00", max: "23:00", safe: "05:00"}
"""
VALUES = {
    "stamp": datetime(2040, 1, 2, 3, 4, 5),
    "day": date(2030, 1, 2),
    "start": time(7, 15, 0, 250_000),
    "model": "ёж",
    "wide": [datetime(1960, 1, 1, 0, 0, 0, 5000), datetime(2200, 1, 1)],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    path = tmp_path_factory.mktemp("dated") / "project.yaml"
    path.write_text(PROJECT, encoding="utf-8")
    path.with_name("pump.st").write_text(
        "TYPE Mode : (Idle, Running); END_TYPE "
        "FUNCTION_BLOCK Pump VAR_OUTPUT state : Mode; END_VAR state := Running; END_FUNCTION_BLOCK"
    )
    return path


@pytest.fixture(scope="module")
def run(module_plc, project):
    return module_plc(project, "--clock=manual", "--start-time=2026-06-01T12:00", "--timezone=UTC")


def modbus_url(run):
    return "modbus://{}:{}".format(*run.modbus)


def test_modbus_carries_seconds_milliseconds_and_exact_text(run):
    host, port = run.modbus
    with WebClient(run.web, run.token) as web, ModbusTcpClient(host, port=port) as client:
        web.write({"stamp": "2026-03-29 02:00:05", "day": "2026-03-29", "start": "6:30", "model": "KV10"})
        web.step(1)
        data = struct.pack(">9H", *client.read_holding_registers(0, count=9).registers)
        midnight = int(datetime(2026, 3, 29, tzinfo=UTC).timestamp())
        assert struct.unpack(">IIi6s", data) == (midnight + 7205, midnight, 23_400_000, b"KV10\0\0")
        assert client.write_registers(2, [0, 1]).exception_code == 3, "a DATE is at midnight"
        assert web.read("stamp", "start")["values"] == {"stamp": "2026-03-29T02:00:05", "start": "06:30:00"}


@pytest.mark.parametrize("server", ["modbus", "opcua"])
def test_the_test_kit_sees_the_same_over_the_wire(run, project, server):
    with Controller.connect(modbus_url(run) if server == "modbus" else run.opcua, project) as c:
        c.write({"stamp": "2000-01-01", "day": "2000-01-01", "start": "05:00", "model": "", "wide": []})
        c.write(VALUES)
        assert {name: c[name] for name in VALUES} == VALUES
        assert (c["echo"], c["now"].date()) == ("ёж", date(2026, 6, 1))


def test_writing_the_value_that_it_has_stops_a_simulated_input(run, project):
    with Controller.connect(modbus_url(run), project) as c:
        c.step(3)
        c["level"] = held = c["level"]
        c.step(3)
        assert c["level"] == held > 0


def test_the_panel_shows_and_takes_them(run, page):
    page.goto(run.web)
    with WebClient(run.web, run.token) as web:
        for name, typed in (("start", "8:05"), ("model", "1,5")):
            page.get_by_label(name, exact=True).fill(typed)
            page.get_by_label(name, exact=True).press("Enter")
            expect(page.get_by_label(name, exact=True)).not_to_have_class(re.compile("edited"))
        web.step(1)
    expect(page.locator("[data-name=begins] output")).to_have_text("08:05:00")
    expect(page.locator("[data-name=echo] output")).to_have_text("1,5")
    expect(page.locator("[data-name=now] output")).to_contain_text("2026-06-01T12:00")
    expect(page.locator("[data-name=start]")).to_contain_text("05:00:00 to 23:00:00")
    expect(page.locator("[data-name=state] output")).to_have_text("Running")
    engineering(page, run)
    for text in ("Running", "08:05:00", re.compile("^2026-06-01T12:00:..$")):
        expect(page.locator("svg").get_by_text(text).first).to_be_visible()


def test_the_tag_list_names_their_types(project):
    tags = {each["name"]: each for each in json.loads(plc_command("tags", project, "--format=json").stdout)}
    assert [tags[name]["type"] for name in ("stamp", "day", "start", "model")] == ["DT", "DATE", "TOD", "STRING(4)"]
    assert (tags["start"]["min"], tags["model"]["count"]) == ("05:00:00", 2)


def test_fuxa_reads_a_date_as_unsigned_seconds(project):
    registers = {each.name: each for each in fuxa_registers(loader.load(project).program.interface)}
    found = [(registers[name].type, registers[name].description) for name in ("stamp", "start")]
    assert found == [("UInt32", "(s since 1970)"), ("Int32", "(ms)")]


def test_sim_reads_and_prints_them(project, tmp_path):
    (tmp_path / "in.csv").write_text("scan;stamp;model\n2;2026-01-02 03:04:05,5;=1,5\n")
    printed = plc_command("sim", project, "--scans=2", "--inputs", tmp_path / "in.csv", "--watch=stamp,echo,now").stdout
    assert printed.splitlines()[1:] == [
        "1,2026-03-29T02:00:05,KV10,1970-01-01T00:00:01",
        '2,2026-01-02T03:04:05.500,"\'=1,5",1970-01-01T00:00:02',
    ]


def test_a_recording_of_them_becomes_a_test_and_a_trace(project, tmp_path):
    c = Controller.load(project, start_time="2026-03-29T01:59:58", timezone="Europe/Berlin")
    c.write(VALUES)
    c.step(3)
    c.save_recording(tmp_path / "run.jsonl")
    plc_command("replay", tmp_path / "run.jsonl", "--pytest", tmp_path / "made.py", "--vcd", tmp_path / "run.vcd")
    made = {}
    exec((tmp_path / "made.py").read_text(encoding="utf-8").replace("@pytest.mark", "# "), made)
    again = Controller.load(project)
    made["test_recorded_run"](again)
    assert again["now"] == datetime(2026, 3, 29, 3, 0, 2)
    assert "r26100250 " in (tmp_path / "run.vcd").read_text(encoding="utf-8")
