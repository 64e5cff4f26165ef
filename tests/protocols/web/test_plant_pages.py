"""What the pages show of polled inputs, safe values and the controller's notices, in Chromium."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from plc.protocols.access import Account, Role, hash_password, write_accounts
from tests.field.devices import Device, TcpDevice
from tests.protocols.web.support import CONVEYOR, fetch
from tests.protocols.web.test_pages import engineering
from tests.support import wait_until
from tests.support.projects import hung, processes_of

TANK = """
screen: screen
devices:
  rack: {tcp: 127.0.0.1:0}
inputs:
  level: {type: UINT, modbus: input 0, field: {device: rack, modbus: input 0}}
  setpoint: {type: UINT, default: 60, modbus: holding 0}
  mirror: {type: UINT, modbus: input 1}
blocks:
  low: {type: LT, in1: level, in2: setpoint}
  high: {type: NOT, in: low.out}
outputs:
  pump: {from: low.out, safe: false}
  lamp: {from: low.out}
  alarm: {from: high.out, safe: true}
  valve: {from: setpoint, safe: 25}
"""
LOCATED = """
PROGRAM main
  VAR button AT %IX0.0 : BOOL; lamp AT %QX0.0 : BOOL; END_VAR
  VAR count, step : INT; END_VAR
  lamp := button;
  count := count + step;
END_PROGRAM
"""
LAYOUTS = {
    "flow": "",
    "row": "body { display: flex; margin: 0 }",
    "absolute": "h1 { position: absolute; top: 0; margin: 0 }",
    "fixed": "h1 { position: fixed; top: var(--plc-banner-height, 0px); margin: 0 }",
    "full": "html, body { height: 100%; margin: 0; overflow: hidden } h1 { height: 100%; margin: 0 }",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("tank")
    (made / "project.yaml").write_text(TANK)
    (made / "screen").mkdir()
    (made / "screen/own.js").write_text('import { connect } from "/hmi/client.js"; connect();')
    for name, css in {"index": "", **LAYOUTS}.items():
        html = f'<!doctype html><style>{css}</style><h1>Tank</h1><script type="module" src="own.js"></script>'
        (made / f"screen/{name}.html").write_text(html)
    accounts = {"anna": Account("anna", Role.ENGINEER, hash_password("sesame"))}
    write_accounts(made / "users.json", accounts)
    return made


@pytest.fixture(scope="module")
def tank(module_plc, folder):
    with closing(TcpDevice(Device(input={0: 42}))) as rack:
        flags = ("--faults", "--allow-anonymous-writes", "--users", folder / "users.json")
        yield module_plc(folder, f"--device=rack={rack.address}", *flags, servers="web")


@pytest.fixture
def client(tank):
    with WebClient(tank.web, tank.token, timeout=60) as opened:
        wait_until(lambda: opened.mode("reset") and opened.mode("run") == "RUN")
        yield opened


def rows(page, section):
    return page.locator(f"#{section} .row b")


def test_a_polled_input_is_not_offered_for_writing(page, tank, client):
    assert [tag["name"] for tag in client.project()["tags"] if tag["writable"]] == ["setpoint", "mirror"]
    page.goto(f"{tank.web}/panel/")
    expect(page.locator("[data-name=level] output")).to_have_text("42")
    expect(page.locator("[data-name=level] :is(input, button)")).to_have_count(0)
    expect(rows(page, "inputs")).to_have_text(["level", "setpoint", "mirror", "rack.online", "rack.write_failed"])
    expect(page.locator("#variables")).to_be_hidden()
    engineering(page, tank).get_by_role("button", name="Tags").click()
    expect(page.locator("tr[data-name=level] td").nth(3)).to_have_text("read")
    page.locator("tr[data-name=level]").click()
    expect(page.get_by_role("button", name="Force")).to_be_visible()
    expect(page.get_by_role("button", name="Write", exact=True)).to_have_count(0)


def test_with_no_field_a_polled_input_is_written_from_the_panel(page, run_plc, folder):
    controller = run_plc(folder, "--no-field", servers="web")
    page.goto(f"{controller.web}/panel/")
    page.get_by_label("level").fill("70")
    page.keyboard.press("Enter")
    wait_until(lambda: fetch(controller, "GET", "/api/values").json["values"]["level"] == 70)


def test_an_imported_program_keeps_its_variables_apart_from_its_inputs(page, run_plc, tmp_path):
    (tmp_path / "main.st").write_text(LOCATED)
    page.goto(run_plc(tmp_path / "main.st", servers="web").web)
    expect(rows(page, "inputs")).to_have_text(["button"])
    expect(rows(page, "settings")).to_have_text(["step"])
    expect(rows(page, "variables")).to_have_text(["count"])


def test_the_diagram_shows_what_a_stalled_scan_leaves_stale(page, run_plc, folder):
    with closing(TcpDevice(Device(input={0: 42}))) as rack:
        controller = run_plc(folder, f"--device=rack={rack.address}", "--watchdog=1m", servers="web")
        engineering(page, controller)
        expect(page.locator(".net.on[data-signal='low.out']").first).to_be_attached()
        expect(page.locator(".net.bad")).to_have_count(0)
        with hung(processes_of(controller)["scan"]):
            for name in ("level", "low.out", "high.out"):
                expect(page.locator(f".net.bad[data-signal='{name}']").first).to_be_attached()
            expect(page.locator(".net.bad[data-signal='setpoint']")).to_have_count(0)
        expect(page.locator(".net.bad")).to_have_count(0)


@pytest.mark.parametrize("mode", ["STOP", "FAULT"])
def test_a_flag_shows_the_safe_value_in_force(page, tank, client, mode):
    marks = engineering(page, tank).locator(".box.output:has(.safe-value:visible)")
    expect(page.locator(".net.on[data-signal='low.out']").first).to_be_attached()
    expect(marks).to_have_count(0)
    client.mode("stop") if mode == "STOP" else client.inject("stall", delay="3s")
    expect(page.locator("#mode")).to_have_text(mode)
    expect(marks).to_have_count(3)
    assert sorted(marks.all_text_contents()) == ["alarmsafe 1", "pumpsafe 0", "valvesafe 25"]
    if mode == "FAULT":
        expect(page.locator("#plc-banner")).to_contain_text("FAULT")
        expect(page.locator("#plc-banner button")).to_be_hidden()
    wait_until(lambda: "FAULT" in tank.log() or mode == "STOP")
    wait_until(lambda: client.mode("reset") and client.mode("run") == "RUN")
    expect(marks).to_have_count(0)


def test_a_coil_shows_the_safe_value_in_force(page, run_plc, tmp_path):
    (tmp_path / "rung.xml").write_bytes(CONVEYOR.with_name("rung.xml").read_bytes())
    (tmp_path / "project.yaml").write_text("program: rung.xml\noutputs:\n  lamp: {safe: true}")
    engineering(page, run_plc(tmp_path, "--start-mode=stop", servers="web"))
    expect(page.locator(".coil .safe-value:visible")).to_have_text("safe 1")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_banner_covers_nothing_of_a_screen(page, tank, client, layout):
    page.set_viewport_size({"width": 320, "height": 600})  # where its text takes two lines
    page.goto(f"{tank.web}/{layout}.html")
    title, banner = page.locator("h1"), page.locator("#plc-banner")
    before = title.bounding_box()
    client.mode("stop")
    expect(banner).to_contain_text("STOP")
    wait_until(lambda: title.bounding_box()["y"] >= banner.bounding_box()["height"] > 40)
    box = title.bounding_box()
    assert (box["x"], banner.bounding_box()["y"]) == (before["x"], 0) and box["y"] + box["height"] <= 600
    client.mode("run")
    wait_until(lambda: title.bounding_box() == before)


def test_an_engineer_with_the_token_is_not_asked_to_sign_in_while_offline(page, run_plc, folder):
    controller = run_plc(folder, "--no-field", "--users", folder / "users.json", servers="web")
    engineering(page, controller)
    controller.stop()
    expect(page.locator("#plc-banner")).to_contain_text("No connection")
    expect(page.locator("#plc-banner button")).to_be_hidden()


def test_the_sign_out_button_lies_in_the_header(page, tank, client):
    page.goto(f"{tank.web}/engineering/")
    page.get_by_role("button", name="Sign in as an engineer").click()
    page.get_by_label("Name", exact=True).fill("anna")
    page.get_by_label("Password").fill("sesame")
    page.keyboard.press("Enter")
    for path in ("engineering", "panel"):
        expect(button := page.get_by_role("button", name="Sign out anna")).to_be_visible()
        page.goto(f"{tank.web}/{path}/")
        expect(button).to_be_visible()
        wait_until(lambda: button.bounding_box()["y"] < page.locator("header").bounding_box()["height"])
