import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from plc.client.http_client import WebClient
from plc.frontend import loader
from plc.model.sources import Sources

SKID = Path(__file__).with_name("skid")
AT_REST = {"level": 12, "setpoint": 50, "manual": False, "by_hand": 0, "purge": False, "dry": False, "turning": False}


@pytest.fixture(scope="module")
def skid(module_plc):
    return module_plc(SKID, servers="web")


@pytest.fixture
def web(skid):
    with WebClient(skid.web, skid.token) as client:
        client.write(AT_REST)
        yield client


def value(web, name):
    return web.read(name)["values"][name]


def opened(page, skid, name):
    page.goto(skid.web)
    page.get_by_role("button", name=name, exact=True).click()
    return page.get_by_role("dialog", name=name)


def press(faceplate, name):
    """By the keyboard, and as a new action: the guard against second taps starts again after Tab."""
    faceplate.page.keyboard.press("Tab")
    faceplate.get_by_role("button", name=name, exact=True).press("Enter")


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_in_manual_the_field_shows_the_output_and_every_entry_takes_effect(page, skid, web):
    faceplate = opened(page, skid, "loop")
    output, bar = faceplate.get_by_role("textbox", name="Output"), faceplate.get_by_role("meter", name="Output")
    expect(output).to_be_disabled()
    press(faceplate, "Manual")
    expect(output).to_be_enabled()
    expect(output).to_have_value("38.0")
    assert value(web, "by_hand") == 0

    enter(output, "0")
    expect(bar).to_have_attribute("aria-valuenow", "0")
    press(faceplate, "Auto")
    expect(output).to_be_disabled()
    web.write({"level": 0})  # the loop moves the valve, and `by_hand` goes stale again
    expect(output).to_have_value("12.0")
    press(faceplate, "Manual")
    expect(output).to_be_enabled()
    output.press("ArrowUp")
    output.press("Enter")
    expect(bar).to_have_attribute("aria-valuenow", "13")

    enter(output, "101")
    expect(faceplate.get_by_role("alert")).to_have_text("The output must be from 0 to 100 %")
    web.write({"purge": True})
    expect(faceplate).to_contain_text("The output is tracking: The line is being purged")
    enter(output, "50")
    expect(faceplate.get_by_role("alert")).to_contain_text("tracking")
    assert (value(web, "valve"), value(web, "by_hand")) == (0, 13)


def test_a_loop_that_copies_its_manual_value_goes_to_manual_without_a_bump(page, skid, web):
    faceplate = opened(page, skid, "heater")
    press(faceplate, "Manual")
    expect(faceplate.get_by_role("status").filter(has_text="Now in manual")).to_be_visible()
    assert (value(web, "heat"), value(web, "automatic")) == (24, False)


def test_a_loop_with_no_tags_is_shown_read_only_and_viewers_learn_nothing_more(page, skid, web):
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
    faceplate = opened(page, skid, "fixed")
    expect(faceplate.get_by_label("Process value", exact=True)).to_have_text("24.0")
    web.write({"level": 15})
    expect(faceplate.get_by_label("Output", exact=True)).to_have_text("20.0")
    expect(faceplate.get_by_label("Setpoint", exact=True)).to_have_text("40.0")
    expect(faceplate.get_by_role("textbox")).to_have_count(0)
    expect(faceplate.get_by_role("button", name="Manual")).to_have_count(0)
    assert "doubled.out" in "".join(heard)
    assert "secret" not in "".join(heard)
    assert [page.request.get(f"{skid.web}/api/values?names={name}").ok for name in ("level", "secret.out")] == [
        True,
        False,
    ]


def test_a_screen_changes_nothing_in_the_program():
    files = {path.name: path.read_bytes() for path in SKID.iterdir()}
    files["project.yaml"] = files["project.yaml"].replace(b"screen: screen.yaml", b"")
    plain, shown = loader.build(Sources("project.yaml", files=files)).program, loader.load(SKID).program
    assert (shown.memory, shown.signals, shown.interface.tags) == (plain.memory, plain.signals, plain.interface.tags)
    assert shown.interface.screen_plan.probed


def test_a_motor_says_why_it_cannot_start(page, skid, web):
    faceplate = opened(page, skid, "pump")
    pump, start = page.get_by_role("button", name="pump", exact=True), faceplate.get_by_role("button", name="Start")
    press(faceplate, "Start")
    expect(pump).to_have_attribute("data-state", "starting")
    web.write({"turning": True})
    expect(page.locator(".plc-fp-badge", has_text="Running · manual")).to_be_visible()

    web.write({"dry": True, "turning": False})
    expect(start).to_be_disabled()
    expect(faceplate).to_contain_text("Start is not possible: The sump is <b>dry</b>")
    web.write({"dry": False, "overload": True})
    expect(pump).to_have_attribute("data-state", "failed")
    expect(faceplate).to_contain_text("The pump has failed")
    press(faceplate, "Reset")
    expect(faceplate.locator(".plc-fp-outcome")).to_have_text("Reset is not possible: The motor protection has tripped")
    web.write({"overload": False})
    expect(faceplate).to_contain_text("The cause has gone")
    expect(faceplate.locator(".plc-fp-outcome")).to_be_empty()
    press(faceplate, "Reset")
    expect(pump).to_have_attribute("data-state", "stopped")
    press(faceplate, "Auto")
    expect(faceplate).to_contain_text("Start is not possible: The mode is auto")


def test_in_fault_nothing_is_said_of_interlocks(page, skid, web):
    def in_fault(text):
        message = json.loads(text)
        if message["type"] == "state":
            message |= {"mode": "FAULT", "quality": dict.fromkeys(message["quality"], "bad")}
        return json.dumps(message)

    def relay(socket):
        socket.connect_to_server().on_message(lambda text: socket.send(in_fault(text)))

    page.route_web_socket("**/api/live*", relay)
    faceplate = opened(page, skid, "pump")
    expect(faceplate.locator(".plc-fp-status")).to_have_text("Unknown")
    expect(faceplate.locator(".plc-fp-remarks")).to_be_empty()
    for name in ("pump", "loop"):
        expect(page.locator(f".plc-fp-badge[data-for={name}]")).to_have_text("Unknown")


def test_by_keyboard_a_valve_gets_a_pulse_and_escape_goes_back(page, skid, web):
    page.goto(skid.web)
    inlet = page.get_by_role("button", name="inlet")
    inlet.focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")  # an impatient second one
    faceplate = page.get_by_role("dialog", name="inlet")
    expect(faceplate).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(faceplate.locator(".plc-fp-outcome")).to_have_text("Open was accepted")
    assert (value(web, "open_button"), inlet.get_attribute("data-state")) == (False, "opening")
    page.keyboard.press("Escape")
    expect(inlet).to_be_focused()
    expect(faceplate).to_have_count(0)
    web.write({"close_button": True})
    web.write({"close_button": False})


def test_on_a_phone_it_fits_and_a_double_tap_presses_nothing(page, skid, web):
    page.set_viewport_size({"width": 320, "height": 568})
    faceplate = opened(page, skid, "loop")
    for part in ("Manual", "Close"):
        box = faceplate.get_by_role("button", name=part).bounding_box()
        assert (box["x"] + box["width"] <= 320, box["y"] + box["height"] <= 568, box["height"] >= 44) == (True,) * 3
    faceplate = opened(page, skid, "inlet")
    button = faceplate.get_by_role("button", name="Open").bounding_box()
    page.reload()
    inlet = page.get_by_role("button", name="inlet")
    expect(inlet).to_have_attribute("data-state", "closed")
    inlet.evaluate("node => (node.setAttribute('y', 0), node.setAttribute('height', 500))")  # under the button to be
    page.mouse.dblclick(button["x"] + 40, button["y"] + 20)
    expect(faceplate.get_by_role("button", name="Open")).to_be_enabled()
    expect(faceplate.locator(".plc-fp-outcome")).to_be_empty()
    assert value(web, "inlet.out") is False


def test_bad_and_old_values_are_marked(page, skid, web):
    sockets = []
    page.route_web_socket(
        "**/api/live*", lambda socket: sockets or (sockets.append(socket), socket.connect_to_server())
    )
    faceplate = opened(page, skid, "loop")
    level = faceplate.get_by_label("Process value", exact=True)
    page.request.post(f"{skid.web}/api/write", data={"quality": {"level": "bad"}})
    expect(level).to_have_text("Bad")
    expect(page.locator(".plc-fp-badge[data-for=loop]")).to_have_text("Auto · bad PV")
    web.write({"level": 12})
    expect(level).to_have_text("12.0")

    sockets[0].close()
    expect(faceplate).to_contain_text("These values are old")
    expect(level).to_have_css("text-decoration-line", "line-through")
    expect(faceplate.get_by_role("textbox", name="Setpoint")).to_be_disabled()
    expect(faceplate.get_by_role("button", name="Manual")).to_be_disabled()
    expect(page.locator(".plc-fp-badge[data-for=loop]")).to_contain_text("old")
