import pytest
from playwright.sync_api import expect

from plc import Controller
from tests.support.forked import QuickController


@pytest.fixture(scope="module")
def drum():
    with QuickController(["plant", "boiler", "--listen", "127.0.0.1:0"]) as plant:
        yield f"--device=drum={plant.addresses['modbus']}"


def press(page, name, role="button"):
    """By the keyboard, which also reaches a button that is blocked. After Tab, no key counts as a second one."""
    page.keyboard.press("Tab")
    page.get_by_role(role, name=name, exact=True).press("Enter")


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_an_operator_sees_why_it_tripped_and_why_a_reset_is_refused(page, run_plc, drum):
    running = run_plc("boiler", drum, servers="web")
    page.goto(running.web)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#burner_state")).to_have_text("Lit")
    for name in "AC":
        press(page, f"Break transmitter {name}", "switch")
    cause = page.get_by_text("Tripped: two transmitters failed")
    expect(cause).to_be_visible()
    for name, refusal in (("Reset", "cannot be reset while two"), ("Start", "cannot start while two")):
        press(page, name)
        expect(page.get_by_role("alert").filter(has_text=refusal)).to_be_visible()

    for name in "AC":
        press(page, f"Break transmitter {name}", "switch")
    expect(page.get_by_role("button", name="Reset")).to_be_enabled()
    expect(cause).to_be_visible()
    press(page, "Reset")
    expect(page.get_by_role("status").filter(has_text="The trip is reset")).to_be_visible()
    expect(cause).to_be_hidden()

    alarms = page.locator("#plc-picture")
    expect(alarms).to_contain_text("The burner has tripped")
    alarms.get_by_role("button", name="Acknowledge all").click()
    expect(alarms.get_by_role("status").filter(has_text="cknowledged")).to_be_visible()
    expect(alarms).not_to_contain_text("The burner has tripped")

    running.stop()
    for name in ("level", "level_a", "steam_flow", "valve_text", "firing"):
        expect(page.locator(f".plc-struck[data-for={name}]")).to_have_attribute("data-quality", "old")
    expect(page.get_by_role("textbox", name="Load")).to_have_attribute("data-old", "")


def test_the_valve_obeys_in_manual_and_stays_there_through_a_restart(page, run_plc, drum, tmp_path):
    def start(device):
        running = run_plc("boiler", device, "--state", tmp_path, servers="web modbus")
        return running, Controller.connect(running.modbus_url, "boiler")

    running, plc = start(drum)
    page.goto(running.web)
    page.get_by_role("button", name="Start").click()
    plc.run_until(lambda: plc["feed_valve"] > 10, timeout="30s")
    press(page, "Manual")
    field, valve = page.get_by_role("textbox", name="Valve"), page.locator("#valve_text")
    expect(field).to_be_enabled()
    position = plc["feed_valve"]
    assert float(field.input_value()) == pytest.approx(position, abs=0.06) == plc["manual_valve"]
    field.press("ArrowUp")
    field.press("Enter")
    plc.run_until(lambda: plc["feed_valve"] != position)
    assert plc["feed_valve"] == pytest.approx(position + 1, abs=1)
    enter(field, "0")
    expect(valve).to_have_text("0 %")

    page.goto(f"{running.web}/panel/")
    enter(page.get_by_role("textbox", name="manual_valve"), "38")
    plc.run_until(lambda: plc["feed_valve"] == 38)

    for end in (QuickController.stop, lambda process: (process.process.kill(), process.stop())):
        plc.close()
        end(running)
        running, plc = start(drum)
        plc.run_until(lambda plc=plc: plc.quality("level") == "good", timeout="30s")
        assert (plc["in_manual"], plc["feed_valve"]) == (True, 38)
    plc.close()
    page.goto(running.web)
    expect(field).to_have_value("38.0")
    expect(page.get_by_role("button", name="Feed flow")).to_have_attribute("data-state", "manual")
