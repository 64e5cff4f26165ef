"""How a device fares, as the logic, clients, the metrics and the status page see it."""

import re
import urllib.request
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from plc import Controller
from plc.core.requests import Refused
from tests.field.devices import Device, TcpDevice
from tests.support import plc_command, wait_until
from tests.support.projects import hung, processes_of

PROJECT = """
devices:
  rack: {tcp: ":1", poll: 20ms, timeout: 2s}
  spare: {tcp: "<b>:1"}
inputs:
  demand: {type: UINT, default: 7}
outputs:
  valve: {from: demand, field: {device: rack, modbus: holding 0}}
  rack_online: {from: rack.online, modbus: discrete 0, status: input 0}
"""


@pytest.fixture(scope="module")
def site(module_plc, engineer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("status")
    (folder / "project.yaml").write_text(PROJECT)
    with closing(TcpDevice(Device(holding={0: 0}))) as line:
        plc = module_plc(folder, f"--device=rack={line.address}", "--watchdog=1m", "--record", folder / "run.jsonl")
        yield SimpleNamespace(plc=plc, web=engineer(plc), line=line, rack=line.device, folder=folder)
        plc.stop()


def until(site, online, write_failed, quality="good"):
    wanted = [(online, quality), (write_failed, quality), (online, quality)]
    wait_until(lambda: [site.web.shows(name) for name in ("rack.online", "rack.write_failed", "rack_online")] == wanted)


def metric(site, name, **labels):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{site.plc.web}/metrics") as reply:
        samples = [each for family in text_string_to_metric_families(reply.read().decode()) for each in family.samples]
    [value] = [each.value for each in samples if (each.name, each.labels) == (name, {"device": "rack", **labels})]
    return value


def test_clients_read_the_signals_and_cannot_write_them(site):
    until(site, True, False)
    assert site.web.shows("spare.online") == (False, "bad")  # nothing polls a device that has no point
    with Controller.connect(site.plc.modbus_url, site.folder) as modbus:
        assert (modbus["rack_online"], modbus.quality("rack_online")) == (True, "good")
    with Controller.connect(site.plc.opcua, site.folder) as opcua:
        assert (opcua["rack.online"], opcua["rack.write_failed"]) == (True, False)
        with pytest.raises(Refused):
            opcua["rack.online"] = False


def test_a_refused_write_and_a_lost_link_show_everywhere(site, page):
    page.goto(f"{site.plc.web}/engineering/#token={site.plc.token}")
    expect(page.get_by_role("application").get_by_text("rack.online").first).to_be_visible()
    page.get_by_role("button", name="Status").click()
    rack, spare = page.locator("#devices li").first, page.locator("#devices li").last
    expect(rack).to_contain_text(re.compile(rf"{site.line.address}, unit 1OnlineLatency[\d.]+ ms"))
    expect(spare).to_contain_text("<b>:1, unit 1Unknown")

    del site.rack.holding[0]
    until(site, True, True)
    refusal = "refuses a write of 'valve' to holding 0 (exception 02, illegal address)"
    expect(rack).to_contain_text(re.compile(rf"Write failed.*Refused writes[1-9].*{re.escape(refusal)}"))
    assert metric(site, "plc_device_write_failed") == 1 <= metric(site, "plc_device_errors_total", kind="refused_write")
    assert 0 < metric(site, "plc_device_latency_seconds_sum") < 2 * metric(site, "plc_device_latency_seconds_count")
    assert site.plc.log().count(refusal) == 1

    site.rack.holding[0], site.line.is_on = 0, False
    expect(rack).to_contain_text(re.compile("LostLatency–.*it closed the connection"))
    assert metric(site, "plc_device_online") == 0 < metric(site, "plc_device_errors_total", kind="link")
    site.line.is_on = True
    until(site, True, False)
    expect(rack.locator(".quality")).to_have_text("Online")

    page.context.set_offline(True)
    expect(rack).to_contain_text("UnknownLatency–")


def test_nothing_is_known_while_the_field_process_is_away(site):
    until(site, True, False)
    parts = processes_of(site.plc)
    with hung(parts["field"]):
        site.rack.tamper = lambda reply: None  # so that its successor learns nothing for a while
        wait_until(lambda: site.web.status()["devices"][0]["online"] is None)
        until(site, False, False, "bad")
    site.rack.tamper = lambda reply: reply
    until(site, True, False)


def test_the_signals_are_recorded(site):
    site.plc.stop()
    done = plc_command("replay", site.folder / "run.jsonl", "--csv=-", "--watch=rack.online,rack.write_failed")
    assert done.returncode == 0, done.stderr
    assert {line.partition(",")[2] for line in done.stdout.lower().splitlines()} >= {"1,0", "1,1", "0,0"}
